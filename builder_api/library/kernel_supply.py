"""Machine code for workers: from the disk, or from a process that compiles it."""

import logging
import os
import re
import threading
from collections.abc import Callable

from builder_api.kernels import store
from builder_api.library.pool import Pool
from builder_api.sandbox.messages import NeedKernel
from builder_api.sandbox.process import PATIENT, ChildGoneError, ChildProcess

log = logging.getLogger("builder_api")


_COMPILERS = min(os.cpu_count() or 1, 4)


class KernelSupply:
    def __init__(self) -> None:
        self._compilers = Pool(lambda: ChildProcess("builder_api.sandbox.compiler", os.environ, PATIENT), _COMPILERS)
        self._compiled: dict[str, bytes] = {}  # in case the disk takes nothing
        self._lock = threading.Lock()

    def get(self, name: str, on_wait: Callable[[], None]) -> bytes:
        if not re.fullmatch(r"\w+\.\w+", name, re.ASCII):
            raise ChildGoneError("asked for a kernel that Mobs does not have", "")
        if code := self._compiled.get(name) or store.read(name):
            return code
        on_wait()
        with self._lock:
            if not self._compiled:
                log.info("Compiling Mobs's kernels for this machine. That is needed only once.")
            try:
                self._compiled[name] = self._compile(name)
            except ChildGoneError:  # it may have just finished its work, and ended
                self._compiled[name] = self._compile(name)
            return self._compiled[name]

    def close(self) -> None:
        self._compilers.close()

    def _compile(self, name: str) -> bytes:
        with self._compilers.borrow() as compiler:
            if not self._compiled:  # those that are not asked compile ahead
                self._compilers.fill(_COMPILERS)
            compiler.send(NeedKernel(name))
            return compiler.receive()[1]
