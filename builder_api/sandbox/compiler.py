"""The process that compiles kernels. It runs no script. Once nobody is waiting, it compiles the rest and ends."""

import importlib
import os
import pkgutil
import queue
import threading
from contextlib import suppress

from builder_api import kernels
from builder_api.kernels import store
from builder_api.kernels.jit import Kernel
from builder_api.kernels.shortcuts import take_shortcuts
from builder_api.sandbox import child, wire
from builder_api.sandbox.messages import Done, NeedKernel, Ready

_QUIET_SECONDS = 3.0  # a script that needed one kernel will soon ask for the next
_FIRST_REQUEST_SECONDS = 0.2
# Slow to compile and commonly needed, but late in a build: while one compiler serves the script, others start here.
_FIRST = ("charts.flatten", "baking.cover", "packing", "noise", "pixels", "baking.interpolate", "skinning", "collapse")


def missing_kernels() -> list[str]:
    for module in pkgutil.iter_modules(kernels.__path__):
        importlib.import_module(f"{kernels.__name__}.{module.name}")
    early = [name for start in _FIRST for name in Kernel.by_name if name.startswith(start)]
    return [name for name in dict.fromkeys([*early, *Kernel.by_name]) if not store.read(name)]


def compiled(name: str, *, wait: bool = True) -> bytes:
    """Without `wait`, nothing if another process is at it."""
    with store.claimed(name, wait=wait) as is_ours:
        return (store.read(name) or Kernel.by_name[name].compile()) if is_ours else b""


def compile_all() -> None:
    if missing := missing_kernels():
        take_shortcuts()
        for name in missing:
            compiled(name, wait=False)


def main() -> None:
    incoming, outgoing = child.connect()
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()

    def listen() -> None:
        with suppress(EOFError):
            while True:
                requests.put(wire.receive(incoming, NeedKernel)[0].name)

    threading.Thread(target=listen, daemon=True).start()
    missing, patience = missing_kernels(), _FIRST_REQUEST_SECONDS
    take_shortcuts()
    wire.send(outgoing, Ready())
    while True:
        try:
            name = requests.get(timeout=patience)
        except queue.Empty:
            if not missing:
                os._exit(0)
            compiled(missing.pop(0), wait=False)
            patience = 0
        else:
            wire.send(outgoing, Done(), [compiled(name)])
            patience = _QUIET_SECONDS


if __name__ == "__main__":
    compile_all()
