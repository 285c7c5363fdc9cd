"""Playback time."""

import math
import time
from typing import NamedTuple


class _Setting(NamedTuple):
    reading: float
    at: float
    speed: float = 1.0
    paused: bool = False
    limit: float = math.inf


class Clock:
    """Seconds of playback since it was made. Setting any of its properties keeps the others."""

    def __init__(self) -> None:
        self._setting = _Setting(0.0, time.monotonic())

    @property
    def now(self) -> float:
        reading, at, speed, paused, limit = self._setting
        return reading if paused else min(reading + (time.monotonic() - at) * speed, max(limit, reading))

    @now.setter
    def now(self, seconds: float) -> None:
        self._setting = self._setting._replace(reading=max(seconds, 0.0), at=time.monotonic())

    @property
    def paused(self) -> bool:
        return self._setting.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._setting = self._from_now()._replace(paused=paused)

    @property
    def speed(self) -> float:
        return self._setting.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._setting = self._from_now()._replace(speed=max(speed, 0.0))

    @property
    def limit(self) -> float:
        """A time at which it waits."""
        return self._setting.limit

    @limit.setter
    def limit(self, seconds: float) -> None:
        self._setting = self._from_now()._replace(limit=seconds)

    def _from_now(self) -> _Setting:
        return self._setting._replace(reading=self.now, at=time.monotonic())
