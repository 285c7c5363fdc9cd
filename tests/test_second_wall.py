"""The system's wall alone: unrestricted Python, in a process that has confined itself as a worker does."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from builder_api.sandbox.process import bare_environment
from tests.support import CHECKOUT, children, cube

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the second wall")

PROGRAM = """
import json, os, resource, socket, subprocess, sys, threading
from builder_api.sandbox.worker import confine
names, attempts = json.loads(sys.argv[1])
globals().update(names)
outcomes = {"gaps": confine() if sys.argv[2] == "confined" else []}
def attempt(code):
    try:
        exec(code, globals())
        outcomes[code] = "done"
    except PermissionError:
        outcomes[code] = "refused"
    except ValueError as error:
        outcomes[code] = "refused" if "not allowed" in str(error) else str(error)
for code in attempts:
    thread = threading.Thread(target=attempt, args=(code,))
    thread.start()
    thread.join()
print(json.dumps(outcomes))
"""
FORBIDDEN = [
    "open(CANARY).read()",
    "os.listdir(FOLDER)",
    "open(README).read()",
    "open(f'/proc/{TEST}/cmdline').read()",
    "open(CANARY, 'a').write('x')",
    "open(FOLDER + '/new', 'w')",
    "os.truncate(CANARY, 0)",
    "os.chmod(CANARY, 0o600)",
    "os.utime(CANARY)",
    "os.mkdir(FOLDER + '/folder')",
    "os.symlink(CANARY, FOLDER + '/link')",
    "os.unlink(CANARY)",
    "socket.socket().connect(('127.0.0.1', TCP))",
    "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "socket.socket(socket.AF_UNIX).connect(UNIX)",
    "os.fork() or os._exit(0)",
    "subprocess.run([sys.executable, '-c', ''])",
    "os.kill(TEST, 0)",
    "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
]


@pytest.mark.parametrize("mode", ["confined", "free"])
def test_the_wall_is_what_stops_each_attempt(tmp_path, mode):
    canary = tmp_path / "canary"
    canary.write_text("secret")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        names = {
            "CANARY": str(canary),
            "FOLDER": str(tmp_path),
            "README": str(CHECKOUT / "README.md"),
            "TEST": os.getpid(),
        }
        names |= {"TCP": tcp.getsockname()[1], "UDP": udp.getsockname()[1], "UNIX": unix.getsockname()}
        needed = "import fractions, numpy.random, PIL.PngImagePlugin"
        command = [sys.executable, "-P", "-c", PROGRAM, json.dumps([names, [*FORBIDDEN, needed]]), mode]
        outcomes = json.loads(
            subprocess.run(command, env=bare_environment(), stdout=subprocess.PIPE, check=True).stdout
        )
        if gaps := outcomes.pop("gaps"):
            pytest.skip(f"this kernel cannot raise the whole wall: {gaps}")
        assert outcomes == dict.fromkeys(FORBIDDEN, "refused" if mode == "confined" else "done") | {needed: "done"}
        if mode == "confined":
            for listener, take in ((tcp, tcp.accept), (unix, unix.accept), (udp, lambda: udp.recv(1))):
                listener.setblocking(False)
                with pytest.raises(BlockingIOError):
                    take()
            assert canary.read_text() == "secret"
            assert sorted(path.name for path in tmp_path.iterdir()) == ["canary", "s"]


def test_a_real_worker_is_confined_and_has_a_bare_environment(media, library, monkeypatch):
    monkeypatch.setenv("STUDIO_PASSWORD", "secret")
    media.write(cube())
    others = set(children())
    library.build("thing.py", "mesh")
    (worker,) = set(children()) - others
    status = Path(f"/proc/{worker}/status").read_text()
    assert "NoNewPrivs:\t1" in status
    assert "Seccomp:\t2" in status
    environment = Path(f"/proc/{worker}/environ").read_text().split("\0")
    assert "PYTHONHASHSEED=0" in environment
    assert "STUDIO_PASSWORD=secret" not in environment
