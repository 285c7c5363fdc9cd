"""The process that compiles kernels. It runs no script. Once nobody is waiting, it compiles the rest and ends."""

import importlib
import os
import pkgutil
import queue
import sys
import threading
from contextlib import suppress

from builder_api import kernels
from builder_api.kernels import store
from builder_api.kernels.jit import Kernel
from builder_api.sandbox import child, wire
from builder_api.sandbox.messages import Done, NeedKernel, Ready

_QUIET_SECONDS = 3.0  # a script that needed one kernel will soon ask for the next


def missing_kernels() -> list[str]:
    for module in pkgutil.iter_modules(kernels.__path__):
        importlib.import_module(f"{kernels.__name__}.{module.name}")
    return [name for name in Kernel.by_name if not store.read(name)]


def main() -> None:
    incoming, outgoing = child.connect()
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()

    def listen() -> None:
        with suppress(EOFError):
            while True:
                requests.put(wire.receive(incoming, NeedKernel)[0].name)

    if sys.platform != "win32":
        os.nice(10)
    threading.Thread(target=listen, daemon=True).start()
    missing, patience = missing_kernels(), _QUIET_SECONDS
    wire.send(outgoing, Ready())
    while True:
        try:
            name = requests.get(timeout=patience)
        except queue.Empty:
            if not missing:
                os._exit(0)
            if not store.read(name := missing.pop()):
                Kernel.by_name[name].compile()
            patience = 0
        else:
            wire.send(outgoing, Done(), [store.read(name) or Kernel.by_name[name].compile()])
            patience = _QUIET_SECONDS
