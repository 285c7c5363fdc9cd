"""A cache bounded in bytes, and memoising on top of it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np
from msgspec import Struct, structs

from builder_api.core.keys import content_key
from builder_api.core.limits import MB

P = ParamSpec("P")
T = TypeVar("T")

_ENTRY_OVERHEAD = 1024
_ALWAYS_PLAIN = {type(None), bool, float, bytes, np.float32, np.float64, np.int32, np.int64, np.bool_}


class ByteCache(Generic[T]):
    """Forgets the least recently used entries to stay within a budget. Safe across threads."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.used = 0
        self._entries: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: T, size: int) -> None:
        size += _ENTRY_OVERHEAD
        with self._lock:
            if key in self._entries:
                self.used -= self._entries.pop(key)[1]
            if size > self.budget:
                return
            self._entries[key] = (value, size)
            self.used += size
            while self.used > self.budget:
                self.used -= self._entries.popitem(last=False)[1][1]

    def clear(self, chosen: Callable[[Any], bool] = lambda _: True) -> None:
        """Forget every entry, or those with chosen keys."""
        with self._lock:
            for key in list(filter(chosen, self._entries)):
                self.used -= self._entries.pop(key)[1]


def size_of(value: object) -> int:
    """The bytes in a value's arrays and text."""
    if value is None or type(value) in (float, bool, int):
        return 8
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, str | bytes):
        return len(value)
    if isinstance(value, Struct):
        return size_of(structs.astuple(value))
    if isinstance(value, dict):
        return size_of(tuple(value.items()))
    return sum(map(size_of, value)) if isinstance(value, tuple | list) else 8


operations: ByteCache[Any] = ByteCache(512 * MB)


def memoised(operation: Callable[P, T]) -> Callable[P, T]:
    """Remember a pure operation's immutable results by the content of its arguments.

    Values among the arguments are checked before it runs, since a kernel would trust a wrong index.
    """
    name = f"{operation.__module__}.{operation.__qualname__}"

    @wraps(operation)
    def remembering(*args: P.args, **kwargs: P.kwargs) -> T:
        given = (*args, *kwargs.values())
        key = content_key(name, args, kwargs) if _is_plain(given) else None
        result = operations.get(key)
        if result is None:
            for value in given:
                if isinstance(value, Struct) and hasattr(value, "check"):
                    value.check()
            result = operation(*args, **kwargs)
            if key:
                operations.put(key, result, size_of(result))
        return cast(T, result)

    return remembering


def _is_plain(values: Iterable[Any]) -> bool:
    """Whether their content says all about them. A script's own class could look like one number and act as another."""
    for value in values:
        kind = type(value)
        if kind in _ALWAYS_PLAIN:
            continue
        if kind is str:
            is_plain = value.isprintable()
        elif kind is int:
            is_plain = value.bit_length() < 64
        elif kind is np.ndarray:
            is_plain = value.dtype.kind in "biuf"
        elif isinstance(value, Struct):
            is_plain = _is_plain(structs.astuple(value))
        else:
            is_plain = kind in (tuple, list) and _is_plain(value)
        if not is_plain:
            return False
    return True
