"""A cache bounded in bytes, and memoising on top of it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np
from msgspec import Struct, structs

from builder_api.core.keys import content_key
from builder_api.core.limits import MB

P = ParamSpec("P")
T = TypeVar("T")

_ENTRY_OVERHEAD = 1024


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
    """Remember a pure operation's immutable results by the content of its arguments."""
    name = f"{operation.__module__}.{operation.__qualname__}"

    @wraps(operation)
    def remembering(*args: P.args, **kwargs: P.kwargs) -> T:
        key = content_key(name, args, kwargs)
        result = operations.get(key)
        if result is None:
            result = operation(*args, **kwargs)
            operations.put(key, result, size_of(result))
        return cast(T, result)

    return remembering
