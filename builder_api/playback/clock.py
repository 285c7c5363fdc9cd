"""Playback time."""

import time


class Clock:
    """Seconds since it was made, not counting pauses."""

    def __init__(self) -> None:
        self._state = (time.monotonic(), False)  # the origin, or while paused the time itself

    @property
    def now(self) -> float:
        mark, paused = self._state
        return mark if paused else time.monotonic() - mark

    @property
    def paused(self) -> bool:
        return self._state[1]

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._state = (self.now if paused else time.monotonic() - self.now, paused)
