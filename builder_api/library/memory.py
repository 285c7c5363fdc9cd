"""The parts in memory: one copy of each, and as many kept for later as the budget has room for."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any
from weakref import WeakValueDictionary

from builder_api.core.keys import bytes_key
from builder_api.library.result import Body, load
from builder_api.script.levels import full_part

_OVERHEAD = 1024  # bytes of Python objects around a value or a record


class Charge:
    """Counts against the budget for as long as anything holds it."""

    __slots__ = ("_memory", "_size")

    def __init__(self, memory: "Memory", size: int) -> None:
        self._memory, self._size = memory, size + _OVERHEAD
        memory.make_room(self._size)

    def __del__(self) -> None:
        self._memory.used -= self._size  # no lock, since the collector may come upon a thread that holds it


class Memory:
    """What objects in sight are showing counts too, but only what is merely kept can be given up."""

    def __init__(self, budget: int) -> None:
        self.budget, self.used = budget, 0
        self._bodies: WeakValueDictionary[tuple[str, str], Body] = WeakValueDictionary()
        self._kept: OrderedDict[Hashable, Callable[[], object] | None] = OrderedDict()
        self._lock = threading.Lock()

    def body(self, part: str, payload: bytes) -> Body:
        """Raises ValueError if the bytes are not a sound part."""
        name = full_part(part), (key := bytes_key(payload))
        if (body := self._bodies.get(name)) is None:
            body = Body(load(part, payload), payload, key, Charge(self, len(payload)))
            with self._lock:
                body = self._bodies.setdefault(name, body)
        return body

    def keep(self, thing: Hashable, evict: Callable[[], object] | None = None) -> None:
        """Hold on to it until it is the least recently used and room is needed. `evict` is then called."""
        with self._lock:
            self._kept[thing] = evict
            self._kept.move_to_end(thing)

    def forget(self, thing: Hashable) -> None:
        with self._lock:
            self._kept.pop(thing, None)

    def forget_all(self, chosen: Callable[[Any], bool] = lambda _: True) -> None:
        with self._lock:
            for thing in list(filter(chosen, self._kept)):
                del self._kept[thing]

    def make_room(self, size: int = 0) -> None:
        """Give up what is merely kept until `size` more bytes fit, or nothing is left to give up. Then count them."""
        while True:
            with self._lock:
                if self.used + size <= self.budget or not self._kept:
                    self.used += size
                    return
                evict = self._kept.popitem(last=False)[1]
            if evict:
                evict()
