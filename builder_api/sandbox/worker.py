"""The process that scripts run in."""

import contextvars
import faulthandler
import gc
import signal
import sys
import time
import typing
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import msgspec

from builder_api.core import limits, memo
from builder_api.core.errors import ScriptError
from builder_api.core.parameters import Value
from builder_api.kernels.jit import Kernel
from builder_api.sandbox import child, os_wall, wire
from builder_api.sandbox.failures import Interrupted, PartFailedError, failure_from
from builder_api.sandbox.guards import Guards
from builder_api.sandbox.importer import MissingFileError
from builder_api.sandbox.messages import Area, Done, Job, NeedFile, NeedKernel, NeedPart, Read, Ready, Supply, ToWorker
from builder_api.sandbox.run import Run
from builder_api.script.forms import as_returned
from builder_api.script.levels import full_part, level_of, reduced
from builder_api.script.parts import PARTS, kind_of


class _Values(dict[str, Value]):
    """Tells of the first read of each, so that the host knows at once which other objects this build cannot serve."""

    def __init__(self, values: dict[str, Value], tell: Callable[[str], None]) -> None:
        super().__init__(values)
        self._unread, self._tell = set(values), tell

    def __getitem__(self, name: str) -> Value:
        if name in self._unread:
            self._unread.remove(name)
            self._tell(name)
        return super().__getitem__(name)


class Worker:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._held: memo.ByteCache[tuple[str, bytes]] = memo.ByteCache(128 * limits.MB)
        self._scripts: dict[str, Supply] = {}
        self._in_script = False
        self._stop_wanted = False
        self._set_aside = 0.0  # processor time that the job in progress is not charged for

    def serve(self) -> None:
        modules = len(sys.modules)
        while True:
            job, payload = wire.receive(self._incoming, Job)
            self._stop_wanted = False
            if not job.cache:
                memo.operations.clear()
            self._do(job, payload)
            if modules != (modules := len(sys.modules)):
                gc.freeze()  # or the collection after each later job would go through all that was just imported

    def interrupt(self, *_: object) -> None:
        self._stop_wanted = True
        if self._in_script:
            raise Interrupted

    def interruptible(self, work: Callable[[], Any]) -> Any:
        with self._interrupts(True):
            return work()

    def read_script(self, name: str) -> bytes:
        key, held = self._held.get(("script", name)) or ("", b"")
        if (known := self._scripts.get(name)) and (known.failure or known.key == key):
            return _checked(known, held)
        return self._file("script", name)

    def read(self, path: str) -> bytes:
        return self._file("media", path)

    def listing(self, folder: str) -> list[str]:
        return msgspec.json.decode(self._file("listing", folder), type=list[str])

    def part(self, name: str) -> Any:
        supply, payload = self._ask(name, lambda have: NeedPart(name, have))
        if supply.failure:
            raise PartFailedError(supply.failure)
        return as_returned(wire.unpack(payload, kind_of(name)), supply.form)

    @contextmanager
    def kernel(self, name: str) -> Iterator[bytes]:
        with self._interrupts(False), self._not_charged():
            wire.send(self._outgoing, NeedKernel(name))
            try:
                yield wire.receive(self._incoming, Supply)[1]
            finally:
                wire.send(self._outgoing, Ready())

    def _do(self, job: Job, given: bytes = b"") -> None:
        wire.send(self._outgoing, Ready())  # from here on, this process's death is this job's failure
        began, outer, self._scripts = time.process_time() - self._set_aside, self._scripts, job.scripts
        if job.part in PARTS:
            job.values = _Values(job.values, self._tell_read)
        work = partial(self._reduce, job.part, given) if level_of(job.part) else Run(job, self).finish
        # A context of its own, so that a script's np.errstate ends with it.
        done, payload = contextvars.Context().run(work)
        done.processor_seconds, self._scripts = time.process_time() - self._set_aside - began, outer
        del work
        # typing remembers subscripts, and would compare the next script's with this one's objects.
        for forget in typing._cleanups:  # type: ignore[attr-defined]
            forget()
        gc.collect()  # whatever the script left behind must finish in its own time, not in the next script's
        wire.send(self._outgoing, done, payload)

    def _reduce(self, part: str, full: bytes) -> tuple[Done, wire.Chunks]:
        value = wire.unpack(full, kind_of(full_part(part)))
        try:
            return Done(), wire.pack(self.interruptible(lambda: reduced(value, level_of(part))))
        except BaseException as error:
            return Done(failure=failure_from(error, Guards(), ()), spent=isinstance(error, MemoryError)), ()

    def _tell_read(self, name: str) -> None:
        with self._interrupts(False):
            wire.send(self._outgoing, Read(name))

    def _file(self, area: Area, path: str) -> bytes:
        return _checked(*self._ask((area, path), lambda have: NeedFile(area, path, have)))

    def _ask(self, name: Any, need: Callable[[str], object]) -> tuple[Supply, bytes]:
        with self._interrupts(False):
            key, held = self._held.get(name) or ("", b"")
            wire.send(self._outgoing, need(key))
            answer, payload = wire.receive(self._incoming, ToWorker)
            while isinstance(answer, Job):
                with self._not_charged():
                    self._do(answer)
                answer, payload = wire.receive(self._incoming, ToWorker)
            if answer.failure or answer.key == key:
                return answer, held
            self._held.put(name, (answer.key, payload), len(payload))
            return answer, payload

    @contextmanager
    def _not_charged(self) -> Iterator[None]:
        before, began = self._set_aside, time.process_time()
        try:
            yield
        finally:
            self._set_aside = before + time.process_time() - began

    @contextmanager
    def _interrupts(self, allowed: bool) -> Iterator[None]:
        """An interrupt in the middle of a message would garble it, so there it waits."""
        before, self._in_script = self._in_script, allowed
        try:
            if allowed and self._stop_wanted:
                raise Interrupted
            yield
        finally:
            self._in_script = before
        if before and self._stop_wanted:
            raise Interrupted


def _checked(supply: Supply, content: bytes) -> bytes:
    if supply.failure:
        raise (MissingFileError if supply.failure.missing else ScriptError)(supply.failure.message)
    return content


def confine() -> list[str]:
    """Set the memory limit and raise the second wall. Returns what this system could not do."""
    if sys.platform == "win32":
        os_wall.limit_windows_memory(limits.WORKER_MEMORY)
    else:
        import resource

        for limit, most in (
            (resource.RLIMIT_DATA, limits.WORKER_MEMORY),
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_FSIZE, 16 * limits.MB),  # standard error is a file
        ):
            with suppress(ValueError):  # it is lower already
                resource.setrlimit(limit, (most, most))
    sys.dont_write_bytecode = True
    # The folder that holds builder_api may be a checkout or a game, with anything else in it.
    package = Path(__file__).parents[1]
    code = [Path(entry) for entry in sys.path if Path(entry) != package.parent or Path(entry).name == "site-packages"]
    packages = ("numpy", "PIL", "pillow.libs", "numba", "llvmlite", "soundfile.py", "_soundfile.py", "_soundfile_data")
    code += [Path(entry, name) for entry in sys.path for name in packages]
    libraries = map(Path, ("/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache", f"{sys.base_prefix}/lib"))
    return os_wall.raise_wall([package, *code, *libraries])


def main() -> None:
    incoming, outgoing = child.connect()
    worker = Worker(incoming, outgoing)
    Kernel.source = worker.kernel
    faulthandler.enable()
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, worker.interrupt)
        faulthandler.register(signal.SIGUSR2, all_threads=False)
    gaps = confine()
    gc.freeze()
    with suppress(EOFError, BrokenPipeError):
        wire.send(outgoing, Ready(tuple(gaps)))
        worker.serve()
