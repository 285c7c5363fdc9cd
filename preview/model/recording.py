"""The parameter values that the user has set: for the whole timeline, or from some time on."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from builder_api.core.parameters import Value
from builder_api.library import GameObject
from preview.model.history import History
from preview.model.scenario import Change, Scenario

_SHORTEST_STEP = 0.1  # seconds; a drag is recorded no more finely


class State(NamedTuple):
    """What undo puts back."""

    first: dict[str, Value]
    changes: list[Change]
    preset: str | None


class Recording:
    """Keeps a game object's appearance at what it is for the time that is shown."""

    def __init__(self, game_object: GameObject) -> None:
        self._object = game_object
        self.is_on = False
        self.first: dict[str, Value] = dict(sorted(game_object.appearance.items()))
        """The values before any change."""
        self.changes: list[Change] = []
        """In order of time. The list is replaced, never altered."""
        self.preset: str | None = None
        """The one that the values started from."""
        self.history: History[State] = History()

    def load(self, first: Mapping[str, Value], changes: Iterable[Change], time: float) -> None:
        """A new timeline, into which undo brings none of the old one's changes."""
        self.replace(first, changes, time)
        self.history.revise(lambda state: state._replace(changes=self.changes))

    def replace(self, first: Mapping[str, Value], changes: Iterable[Change], time: float) -> None:
        self.first, self.changes = dict(sorted(first.items())), sorted(changes, key=lambda change: change.time)
        self.follow(time)

    @contextmanager
    def step(self, title: str, gesture: object = None) -> Iterator[None]:
        """What is done inside is undone together, and with the step before if that had the same `gesture`."""
        before = State(self.first, self.changes, self.preset)
        yield
        self.history.note(title, before, State(self.first, self.changes, self.preset), gesture)

    def saved_as(self, preset: str) -> None:
        """Undo and redo come back to these values under that name."""
        now, self.preset = State(self.first, self.changes, self.preset), preset
        self.history.revise(lambda state: state._replace(preset=preset) if state == now else state)

    def rename_preset(self, old: str, new: str) -> None:
        self.preset = new if self.preset == old else self.preset
        self.history.revise(lambda state: state._replace(preset=new) if state.preset == old else state)

    def restore(self, state: State | None, time: float) -> None:
        if state:
            self.preset = state.preset
            self.replace(state.first, state.changes, time)

    def set_throughout(self, values: Mapping[str, Value], replacing: Collection[str], time: float) -> None:
        """Whatever was set or recorded for the names in `replacing` is forgotten."""

        def without(old: Mapping[str, Value]) -> dict[str, Value]:
            return {name: value for name, value in old.items() if name not in replacing}

        changes = (Change(change.time, rest) for change in self.changes if (rest := without(change.appearance)))
        self.replace(without(self.first) | dict(values), changes, time)

    def record(self, values: Mapping[str, Value], time: float) -> None:
        new, changes = Change(time, dict(values)), list(self.changes)
        last = next((change for change in reversed(changes) if change.time <= time), None)
        if last and (
            last.time == time or (time - last.time < _SHORTEST_STEP and last.appearance.keys() == values.keys())
        ):
            changes.remove(last)
            new = Change(last.time, last.appearance | new.appearance)
        self.replace(self.first, [*changes, new], time)

    def follow(self, time: float) -> None:
        values = Scenario(script="", appearance=self.first, changes=self.changes).appearance_at(time)
        if repr(values) != repr(self._object.appearance):  # to ==, 1 and True are the same
            self._object.appearance = values
