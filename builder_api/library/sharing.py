"""Finding a build that somebody else already has, or is making."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from weakref import WeakValueDictionary

from builder_api.core.parameters import Value
from builder_api.library.files import FileName, FileView
from builder_api.library.result import Result, Shape

MOST_SHAPES = 32
_MOST_SUSPECTS, _SUSPECT_SECONDS = 64, 60.0


class Flight:
    """One part on its way. A script is deterministic, so values that agree on all that it has read so far would have
    come to the same place. Their owners wait, even if it hangs, until it ends or reads a value on which they differ.
    """

    def __init__(self, family: "Family", part: str, values: Mapping[str, Value]) -> None:
        self.family, self.part, self.values = family, part, values
        self.is_overdue = False
        self.names: frozenset[str] = frozenset()
        self.files: dict[FileName, str] = {}
        self.made_from: set[str] = set()
        self.began = self.started = time.monotonic()
        """`started` is moved on by the time spent on anything but this part."""
        self.result: Result | None = None
        """Held here until those who waited have fetched it."""
        self._waiting: dict[Hashable, tuple[Mapping[str, Value], Callable[[], object]]] | None = {}
        self._lock = threading.Lock()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    def agrees(self, values: Mapping[str, Value], names: Iterable[str] | None = None) -> bool:
        return all(values.get(name) == self.values.get(name) for name in (self.names if names is None else names))

    def note_reads(self, names: Iterable[str]) -> None:
        with self._lock:
            new = (self.values.keys() & names) - self.names
            self.names |= new
            waiting = self._waiting if new and self._waiting else {}
            parted = [waiting.pop(who)[1] for who, (values, _) in list(waiting.items()) if not self.agrees(values, new)]
        for wake in parted:
            wake()

    def call_back(self, who: Hashable, values: Mapping[str, Value], wake: Callable[[], object]) -> None:
        """Call `wake` when there is no more reason to wait, which may be now."""
        with self._lock:
            if self._waiting is not None and self.agrees(values):
                self._waiting[who] = values, wake
                return
        wake()

    def end(self) -> None:
        with self._lock:
            waiting, self._waiting = self._waiting or {}, None
        for _, wake in waiting.values():
            wake()


class Family:
    """The builds of one part from one text of a script. It lives as long as any of them is held."""

    def __init__(self, script: str, key: str) -> None:
        self.script, self.key = script, key
        self.shapes: tuple[Shape, ...] = ()
        """What a part reads depends on the values, so there may be several."""
        self.seconds = 0.0
        """What the latest good build took."""
        self.landings = 0
        self._results: WeakValueDictionary[str, Result] = WeakValueDictionary()
        self._flights: tuple[Flight, ...] = ()
        self._suspects: list[tuple[float, dict[str, Value]]] = []  # when overdue builds were given up, and their reads
        self._lock = threading.Lock()

    @property
    def is_doubtful(self) -> bool:
        """Whether it may hang at some values."""
        is_recent = self._suspects and self._suspects[-1][0] > time.monotonic() - _SUSPECT_SECONDS
        return bool(is_recent) or any(flight.is_overdue for flight in self._flights)

    def will_be_overdue(self, values: Mapping[str, Value]) -> bool:
        return self.is_doubtful and any(reads.items() <= values.items() for _, reads in self._suspects)

    def held(self, values: Mapping[str, Value], view: FileView, is_good: Callable[[Result], bool]) -> Result | None:
        found = (self._results.get(shape.key(values, view)) for shape in self.shapes)
        return next((result for result in found if result and is_good(result)), None)

    def add(self, result: Result) -> None:
        with self._lock:
            self._results[result.record.inputs] = result
            if result.record.shape not in self.shapes:
                self.shapes = (result.record.shape, *self.shapes)[:MOST_SHAPES]
            if not result.error:
                self.seconds = result.record.seconds

    def take_off(self, own: Flight, view: FileView, since: float | None, landings: int) -> Flight | None:
        """`own` if it is to be built, or a flight begun after `since` to wait for; with no `since`, never that.

        None if another has begun or landed since `landings` was read, so that the caller must look again.
        """
        flights = self._flights
        if since is not None and flights:
            # A value that every build has read will be read by these too, so there is no need to wait and see.
            always = set.intersection(*(set(shape.names) for shape in self.shapes)) if self.shapes else set()
            for other in flights:
                is_alike = other.began >= since and other.agrees(own.values, always | other.names)
                if is_alike and all(view.read(file).key == key for file, key in other.files.copy().items()):
                    return other
        with self._lock:
            if flights is not self._flights or landings != self.landings:
                return None
            self._flights = (*flights, own)
            return own

    def land(self, flight: Flight) -> None:
        with self._lock:
            self._flights = tuple(other for other in self._flights if other is not flight)
            self.landings += 1
            if flight.result or flight.is_overdue:
                self._suspects = [it for it in self._suspects if not it[1].items() <= flight.values.items()]
            if flight.is_overdue and not flight.result:
                reads = {name: flight.values[name] for name in flight.names}
                self._suspects = [*self._suspects, (time.monotonic(), reads)][-_MOST_SUSPECTS:]
        flight.end()
