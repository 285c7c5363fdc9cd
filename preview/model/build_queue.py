"""Which script the browser builds next, so that slow and hanging ones hold up no others."""

import threading
from collections.abc import Collection, Iterable
from typing import NamedTuple

_PATIENCE = 3.0  # seconds, doubled each time that a build is set aside


class Turn(NamedTuple):
    name: str
    set_aside: int
    """How often that has happened to it."""
    is_patient: bool
    """The patient lane puts rows in view before all others. The other lanes put untried scripts first."""

    @property
    def patience(self) -> float:
        return float(_PATIENCE * 2**self.set_aside)


class BuildQueue:
    """Safe across threads."""

    def __init__(self) -> None:
        self.in_view: Collection[str] = ()
        self._waiting: dict[str, int] = {}
        self._running: set[str] = set()
        self._changed = threading.Condition()

    def __contains__(self, name: str) -> bool:
        with self._changed:
            return name in self._waiting or name in self._running

    @property
    def is_idle(self) -> bool:
        with self._changed:
            return not (self._waiting or self._running)

    def add(self, names: Iterable[str]) -> None:
        with self._changed:
            self._waiting |= {name: 0 for name in names if name not in self}
            self._changed.notify_all()

    def keep_only(self, names: Collection[str]) -> None:
        with self._changed:
            self._waiting = {name: count for name, count in self._waiting.items() if name in names}

    def take(self, *, is_patient: bool) -> Turn:
        """Blocks until there is one."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting)
            name = min(self._waiting, key=lambda name: self._rank(name, self._waiting[name], is_patient))
            self._running.add(name)
            return Turn(name, self._waiting.pop(name), is_patient)

    def is_outranked(self, turn: Turn) -> bool:
        """Whether another should have the lane, now that this one has used up its patience."""
        with self._changed:
            own = self._rank(turn.name, turn.set_aside + 1, turn.is_patient)
            return any(self._rank(name, count, turn.is_patient) < own for name, count in self._waiting.items())

    def finish(self, turn: Turn, *, is_done: bool) -> None:
        with self._changed:
            self._running.discard(turn.name)
            if not is_done:
                self._waiting[turn.name] = turn.set_aside + 1
                self._changed.notify_all()

    def _rank(self, name: str, set_aside: int, is_patient: bool) -> tuple[int, int]:
        is_hidden = name not in self.in_view
        return (is_hidden, set_aside) if is_patient else (set_aside, is_hidden)
