"""The host's end of a child process: starting it, talking to it and stopping it."""

import importlib.util
import logging
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from builder_api.core import limits
from builder_api.core.child_setup import make_polite
from builder_api.sandbox import wire
from builder_api.sandbox.messages import Ready, ToHost

log = logging.getLogger("builder_api")

_PACKAGES = (
    *("numpy", "msgspec", "xxhash", "PIL", "RestrictedPython", "OpenGL", "platformdirs"),
    *("numba", "llvmlite", "manifold3d", "_soundfile_data", "cffi", "builder_api"),
)
_TICK = 0.02
_GRACE = 0.1
_START_SECONDS = 60

POLITE, PATIENT, IDLE = 5, 10, 19
_WINDOWS_PRIORITIES = {**dict.fromkeys((POLITE, PATIENT), "BELOW_NORMAL_PRIORITY_CLASS"), IDLE: "IDLE_PRIORITY_CLASS"}

TUNING = {
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # Keeping freed memory spares each build thousands of page faults.
    "MALLOC_MMAP_THRESHOLD_": str(32 * limits.MB),
    "MALLOC_TRIM_THRESHOLD_": str(64 * limits.MB),
}


class ChildGoneError(Exception):
    """The process has ended, or was ended for talking nonsense. `last_words` is the end of its standard error."""

    def __init__(self, cause: str, last_words: str) -> None:
        super().__init__(cause)
        self.last_words = last_words

    def script_lines(self) -> list[tuple[str, int]]:
        """The (file, line) of script code in a dumped traceback, innermost first."""
        found = re.findall(r'File "script:(.+?)", line (\d+)', self.last_words)
        return [(name.encode().decode("unicode_escape", "replace"), int(line)) for name, line in found]


def bare_environment() -> dict[str, str]:
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    return {**kept, **TUNING, "PYTHONUTF8": "1", "PYTHONHASHSEED": "0"}


class ChildProcess:
    """Reads block. A supervising thread interrupts, and then kills, a child that should stop."""

    def __init__(self, module: str, environment: Mapping[str, str], niceness: int = 0) -> None:
        """With a `niceness` it gives way to others. At IDLE, it gets only the time that nothing else wants."""
        self._niceness = niceness
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._changed = threading.Condition()
        self._should_stop: Callable[[], bool] | None = None
        self._closed = self._ready = False
        self._start_error: OSError | None = None
        # -S and -P: neither the working folder nor start-up hooks, where anyone's files may lie, reach the child.
        # All that is imported stays, so the collector is kept from going through it.
        code = f"import gc, sys; gc.disable(); sys.path += sys.argv[2:]; from {module} import main"
        code += "; gc.freeze(); gc.enable(); main()"
        command = [sys.executable, "-S", "-P", "-c", code, str(os.getpid()), *_package_folders()]
        with self._changed:
            threading.Thread(target=self._supervise, args=(command, environment), name=module, daemon=True).start()
            self._changed.wait()
        if self._start_error:
            self._errors.close()
            raise ChildGoneError(f"could not be started: {self._start_error}", "")

    @property
    def is_alive(self) -> bool:
        return not self._closed and self._process.poll() is None

    def wait_until_ready(self) -> None:
        if not self._ready:
            deadline = time.monotonic() + _START_SECONDS
            with self.supervised(lambda: time.monotonic() > deadline):
                message, _ = self.receive()
            if not isinstance(message, Ready):
                raise self.dismiss("spoke out of turn")
            self._ready = True
            _warn_once(message.gaps)

    @contextmanager
    def supervised(self, should_stop: Callable[[], bool]) -> Iterator[None]:
        with self._changed:
            outer, self._should_stop = self._should_stop, should_stop
            self._changed.notify()
        try:
            yield
        finally:
            with self._changed:
                self._should_stop = outer

    def send(self, message: object, payload: wire.Chunks = ()) -> None:
        assert self._process.stdin
        try:
            wire.send(self._process.stdin, message, payload)
        except (OSError, ValueError):
            raise self.dismiss() from None

    def receive(self) -> tuple[Any, bytes]:
        assert self._process.stdout
        try:
            return wire.receive(self._process.stdout, ToHost)
        except wire.WireError as error:
            raise self.dismiss(f"sent something unreadable ({error})") from None
        except (EOFError, OSError, ValueError):
            raise self.dismiss() from None

    def dismiss(self, cause: str = "") -> ChildGoneError:
        """End the process, and say what became of it."""
        if not cause:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(0.5)
            status = self._process.returncode
            name = signal.strsignal(-status) if status and status < 0 else f"status {status}"
            cause = f"was killed or crashed ({name})"
        last_words = ""
        with suppress(ValueError):  # closed already
            self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - 16 * limits.KB))
            last_words = self._errors.read().decode(errors="replace")
        self.close()
        return ChildGoneError(cause, last_words)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._process.kill()
        self._process.wait()
        for file in (self._process.stdin, self._process.stdout, self._errors):
            with suppress(OSError):
                assert file
                file.close()

    def _supervise(self, command: list[str], environment: Mapping[str, str]) -> None:
        # Linux ends the child when the thread that started it ends, so this one starts it, and stays.
        with self._changed:
            self._changed.notify()
            try:
                self._process = self._start(command, environment)
            except OSError as error:
                self._start_error = error
                return
            while not self._closed:
                self._changed.wait(_TICK if self._should_stop else None)
                if self._should_stop and self._should_stop():
                    self._stop()

    def _start(self, command: list[str], environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=environment,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0)
            | getattr(subprocess, _WINDOWS_PRIORITIES.get(self._niceness, ""), 0),
        )
        if self._niceness:
            make_polite(process.pid, self._niceness, idle=self._niceness == IDLE)
        if sys.platform == "linux":
            import fcntl

            for pipe in (process.stdin, process.stdout):
                with suppress(OSError):  # a user's share of large pipes is limited
                    assert pipe
                    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, limits.MB)
        return process

    def _stop(self) -> None:
        """Ask first, which keeps the child's caches. A bare `except:` or a long C call does not hear it."""
        for name, patience in (("SIGUSR1", _GRACE), ("SIGUSR2", _TICK)):  # the second dumps its traceback
            if self._ready and hasattr(signal, name):
                self._process.send_signal(getattr(signal, name))
                self._changed.wait_for(lambda: self._closed or not self._should_stop, patience)
                if not (self._should_stop and self._should_stop()):
                    return
        self._process.kill()


@cache
def _package_folders() -> list[str]:
    specs = filter(None, map(importlib.util.find_spec, _PACKAGES))
    return list(dict.fromkeys(str(Path(str(spec.origin)).parents[1]) for spec in specs))


@cache
def _warn_once(gaps: tuple[str, ...]) -> None:
    if gaps:
        level = logging.WARNING if sys.platform == "linux" else logging.INFO
        log.log(level, "Scripts run behind the language wall, but not all of the system's. %s", " ".join(gaps))
