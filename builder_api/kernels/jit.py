"""Kernels: functions that numba compiles once for each machine, and that a process loads when it first calls them.

numba's own cache would have a sandboxed worker read and write a folder. Here machine code is plain bytes instead,
which the host can serve like any file. A kernel checks no index, so its caller must.
"""

import inspect
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from itertools import starmap
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar

import numpy as np

from builder_api.kernels import store
from builder_api.kernels.arguments import ArrayKind

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_unregistered: list[tuple[Callable[..., Any], bool]] = []
_loading = threading.RLock()


def helper(function: F) -> F:
    """A function that kernels may call."""
    _unregistered.append((function, False))
    return function


def inlined(function: F) -> F:
    """A helper for inner loops. It allocates nothing, so its arrays need no reference counts, which are slow."""
    _unregistered.append((function, True))
    return function


@contextmanager
def _from_store(name: str) -> Iterator[bytes]:
    yield store.read(name) or Kernel.by_name[name].compile()


class Kernel(Generic[P, T]):
    """Each argument is annotated as int, float, bool, or one of the arrays in `arguments`."""

    by_name: ClassVar[dict[str, "Kernel[..., Any]"]] = {}
    source: ClassVar[Callable[[str], AbstractContextManager[bytes]]] = _from_store
    """Gives a kernel's machine code, for as long as that takes to load. A worker has its own."""

    def __init__(self, function: Callable[P, T]) -> None:
        self.name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
        self._function = function
        self._entry: Callable[..., T] | None = None
        Kernel.by_name[self.name] = self

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        entry = self._entry or self.load()
        return entry(*starmap(_fit, zip(args, self._kinds, strict=True)), **kwargs)

    def load(self) -> Callable[..., T]:
        with _loading:
            if self._entry is None:
                with Kernel.source(self.name) as code:
                    from numba.core.compiler import CompileResult
                    from numba.core.registry import cpu_target
                    from numba.core.runtime import rtsys

                    rtsys.initialize(cpu_target.target_context)
                    self._loaded = CompileResult._rebuild(cpu_target.target_context, *pickle.loads(code))
                    self._entry = self._loaded.entry_point
            assert self._entry
            return self._entry

    def compile(self) -> bytes:
        """Its machine code, which is also stored."""
        import numba
        from numba.core.serialize import dumps
        from numba.extending import register_jitable

        while _unregistered:
            function, is_inlined = _unregistered.pop()
            register_jitable(error_model="numpy", forceinline=is_inlined, _nrt=not is_inlined)(function)
        types = tuple(
            numba.types.Array(numba.from_dtype(np.dtype(kind.dtype)), kind.dimensions, "C", not kind.is_written)
            if isinstance(kind, ArrayKind)
            else numba.typeof(kind())
            for kind in self._kinds
        )
        dispatcher = numba.njit(**_OPTIONS)(self._function)
        dispatcher.compile(types)
        code: bytes = dumps(dispatcher.overloads[types]._reduce())
        store.write(self.name, code)
        return code

    @cached_property
    def _kinds(self) -> list[Any]:
        hints = (parameter.annotation for parameter in inspect.signature(self._function).parameters.values())
        return [getattr(hint, "__metadata__", [hint])[0] for hint in hints]


kernel = Kernel


def _fit(value: Any, kind: Any) -> Any:
    """Machine code takes on trust what it is given."""
    if not isinstance(kind, ArrayKind):
        return kind(value)
    array = value if kind.is_written else np.ascontiguousarray(value, kind.dtype)
    if array.ndim != kind.dimensions or array.dtype != kind.dtype or (kind.is_written and not array.flags.carray):
        raise TypeError(f"A kernel needs {kind}.")
    return array
