"""When each foot of a gait lands, and the path that it takes."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from builder_api.core.arrays import Array
from builder_api.values import curves


class Footfall(Struct, frozen=True):
    """Times are shares of a cycle."""

    phase: float
    """When it lands."""
    duty: float
    """How long it stays down."""
    lift: float
    limp: float

    @staticmethod
    def of(phase: float, duty: float, lift: float, limp: float) -> "Footfall":
        """A sore foot is down for less time, and drags."""
        return Footfall(round(phase % 1, 6) % 1, duty * (1 - 0.4 * limp), lift * (1 - 0.6 * limp), limp)

    def advance(self, times: Array) -> Array:
        """How far it is ahead of its place under the body, in strides. It leaves and meets the ground at its speed."""
        front, speed = np.array(self.duty / 2), np.array(self.duty - 1)
        swinging = curves.hermite(-front, front, speed, speed, self._swing(times))
        return np.where(self._since(times) <= self.duty, front - self._since(times), swinging)

    def height(self, times: Array) -> Array:
        return np.asarray(self.lift * np.sin(np.pi * self._swing(times)))

    def sag(self, times: Array) -> Array:
        """From 0 to 1: how far the body gives way over it."""
        return np.asarray(self.limp * (1 + np.cos(2 * np.pi * (self._since(times) - self.duty / 2))) ** 2 / 4)

    def _since(self, times: Array) -> Array:
        return (times - self.phase) % 1

    def _swing(self, times: Array) -> Array:
        return np.maximum(self._since(times) - self.duty, 0) / (1 - self.duty)


def phases_of(feet: Array, phase: Callable[[int, int, int], float]) -> list[float]:
    """From where the feet stand. `phase` takes a side (0 is left), a row from the back, and the number of rows."""
    sides = (feet[:, 0] < (feet[:, 0].min() + feet[:, 0].max()) / 2).astype(int)
    rows = np.zeros(len(feet), int)
    for side in (0, 1):
        own = np.flatnonzero(sides == side)
        rows[own[np.argsort(feet[own, 2], kind="stable")]] = np.arange(len(own))
    return [phase(int(side), int(row), int(rows.max()) + 1) for side, row in zip(sides, rows, strict=True)]
