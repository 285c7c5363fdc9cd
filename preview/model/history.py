"""Undo and redo."""

from collections import deque
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

State = TypeVar("State")

_MOST_STEPS = 500


class Step(NamedTuple, Generic[State]):
    title: str
    before: State
    after: State


class History(Generic[State]):
    """States are compared by `repr`, since to ==, 1 and True are the same."""

    def __init__(self) -> None:
        self._done: deque[Step[State]] = deque(maxlen=_MOST_STEPS)
        self._undone: list[Step[State]] = []
        self._gesture: object = None

    @property
    def to_undo(self) -> str | None:
        return self._done[-1].title if self._done else None

    @property
    def to_redo(self) -> str | None:
        return self._undone[-1].title if self._undone else None

    def note(self, title: str, before: State, after: State, gesture: object = None) -> None:
        """Changes in a row with the same `gesture` make one step."""
        if repr(before) == repr(after):
            return
        if gesture is not None and gesture is self._gesture:
            before = self._done.pop().before
        self._undone.clear()
        self._gesture = None
        if repr(before) != repr(after):  # a drag may have come back to where it began
            self._done.append(Step(title, before, after))
            self._gesture = gesture

    def undo(self) -> State | None:
        if not self._done:
            return None
        self._gesture = None
        self._undone.append(step := self._done.pop())
        return step.before

    def redo(self) -> State | None:
        if not self._undone:
            return None
        self._done.append(step := self._undone.pop())
        return step.after

    def revise(self, change: Callable[[State], State]) -> None:
        """Alter every state. A step that then does nothing is dropped."""
        self._gesture = None
        for steps in (self._done, self._undone):
            revised = [Step(step.title, change(step.before), change(step.after)) for step in steps]
            steps.clear()
            steps.extend(step for step in revised if repr(step.before) != repr(step.after))
