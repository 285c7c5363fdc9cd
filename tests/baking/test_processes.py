"""Kills, Ctrl+C, two bakes at once, a terminal and a cluster, all real."""

import fcntl
import os
import pty
import signal
import socket
import struct
import subprocess
import sys
import termios
from concurrent.futures import ThreadPoolExecutor

import pytest

from preview.batch import cluster
from preview.batch.bake.bakery import Settings, bake
from preview.batch.jobs import Runner, Site
from preview.cli.main import main
from tests.baking.support import BLUE, RED, color_of, files_in, slow_swatch, swatch
from tests.support import MOBS, children, is_running, until

ENDLESS = slow_swatch(10**15)


def started(media, out, **streams):
    command = [*MOBS, "bake", media.root, "-o", out, "-j", "1", "--timeout", "600"]
    return subprocess.Popen(command, text=True, stdout=subprocess.PIPE, **streams)


def test_a_second_bake_waits_and_takes_over_from_one_that_is_killed(media, tmp_path):
    out = tmp_path / "out"
    for name, text in {"a": swatch(), "b": ENDLESS, "c": swatch()}.items():
        media.write(text, f"{name}.py")
    with started(media, out) as first:
        try:
            until((out / "a.pack").exists, 60)
            workers = children(first.pid)
            second = started(media, out, stderr=subprocess.PIPE)
            assert second.stderr.readline().startswith("Waiting for another bake")
            (out / ".mobs-bake/0.unfinished").write_text("half")
            media.write(swatch("'blue'"), "b.py.new").replace(media.scripts / "d.py")
            (media.scripts / "b.py").unlink()
        finally:
            first.kill()
    assert second.communicate(timeout=60) == (f"{out}: 2 baked, 1 unchanged\n", "")
    assert [color_of(out / name) for name in files_in(out)] == [RED, RED, BLUE]
    assert not list(out.rglob("*.unfinished"))
    until(lambda: not any(map(is_running, workers)))


def test_a_terminal_gets_a_bar_and_ctrl_c_keeps_what_is_done(media, tmp_path):
    media.write(swatch(), "a.py")
    media.write(ENDLESS, "b.py")
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    with started(media, tmp_path / "out", stderr=terminal) as process, open(screen, "rb", 0) as shown:  # noqa: PTH123
        os.close(terminal)
        try:
            text = b""
            while b"1/2" not in text:
                text += shown.read(1000)
            until((tmp_path / "out/a.pack").exists)
            workers = children(process.pid)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 130
        finally:
            process.kill()
        assert b"Traceback" not in shown.read(100_000)
    assert files_in(tmp_path / "out") == ["a.pack"]
    assert workers and not any(map(is_running, workers))


def outline_of(library, script):
    return library.outline(script).parts


def test_a_cluster_bakes_everything_though_a_worker_is_killed(media, tmp_path, monkeypatch):
    from distributed import LocalCluster

    out, names = tmp_path / "out", [f"thing{number}" for number in range(8)]
    for name in names:
        media.write(slow_swatch(2_000_000), f"{name}.py")
    media.write("def sprite():\n    return 1 / 0", "wrong.py")
    quiet = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    quiet["scheduler_kwargs"]["dashboard"] = False
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, local_directory=tmp_path / "dask", **quiet) as studio,
        ThreadPoolExecutor() as thread,
    ):
        settings = Settings(scheduler=studio.scheduler_address)
        baking = thread.submit(bake, media.root, out, settings)
        until(lambda: len(list(out.glob("*.pack"))) >= 1 or baking.done(), 90)
        busy = until(lambda: [it.name for it in list(studio.scheduler.workers.values()) if it.processing])
        victim = studio.workers[busy[0]].pid
        os.kill(victim, signal.SIGKILL)
        assert len(files_in(out)) < len(names)
        tally = baking.result(90)
        assert (sorted(tally.baked), tally.failed) == ([f"{name}.pack" for name in names], ["wrong.pack"])
        assert {color_of(out / name) for name in tally.baked} == {RED}
        assert not is_running(victim)

        with Runner(studio.scheduler_address) as runner:
            runner.submit(Site(tmp_path / "unshared"), outline_of, "thing0.py")
            assert "Every machine needs the media root" in str(next(runner.outcomes()).error)
            studio.scale(0)
            until(lambda: not studio.scheduler.workers, 60)
            runner.submit(Site(media.root), outline_of, "thing0.py")
            with monkeypatch.context() as patch, pytest.raises(ConnectionError, match="has had no worker"):
                patch.setattr(cluster, "NO_WORKER_SECONDS", 0.1)
                next(runner.outcomes())
            studio.close()
            with pytest.raises(ConnectionError, match="has gone away"):
                next(runner.outcomes())


def test_a_cluster_that_cannot_be_used_is_named(media, tmp_path, monkeypatch, capsys):
    media.write(swatch())
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        command = ["bake", str(media.root), "-o", str(tmp_path / "out"), "--scheduler"]
        assert main([*command, address]) == 1
        assert capsys.readouterr().err == f'mobs bake: No Dask scheduler answers at "{address}".\n'
        assert main([*command, ""]) == 1
        assert "is not the address of a Dask scheduler" in capsys.readouterr().err
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert main([*command, address]) == 1
        assert 'pip install "mobs-preview[cluster]"' in capsys.readouterr().err
