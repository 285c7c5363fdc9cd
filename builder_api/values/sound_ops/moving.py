"""Settings that can move while a sound plays, such as a pitch or a cutoff."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias, TypeGuard

import numpy as np

from builder_api.core.arguments import number
from builder_api.core.arrays import LARGEST, Array
from builder_api.core.errors import ScriptError, describe
from builder_api.kernels import audio
from builder_api.values.sound_ops.samples import HIGHEST_RATE, conformed

if TYPE_CHECKING:
    from builder_api.values.sound import Sound

Moving: TypeAlias = "float | Mapping[float, float] | Mapping[int, float] | Sound"
"""A number, values by their time in seconds, or a sound whose samples are the values."""
Course: TypeAlias = "Array | Sound"
"""A checked Moving that can be memoised: rows of (seconds, value), or the sound."""


def is_sound(thing: object) -> TypeGuard[Sound]:
    from builder_api.values.sound import Sound

    return isinstance(thing, Sound)


def course_of(given: object, name: str, low: float = -LARGEST, high: float = LARGEST) -> Course:
    if is_sound(given):
        if not len(given.samples):
            raise ScriptError(f"{name} cannot follow a sound with no samples.")
        return given
    if isinstance(given, list | tuple | np.ndarray) or (isinstance(given, Mapping) and not given):
        wanted = "a number, a Sound, or a dict of values by their seconds, such as {0: 880, 0.5: 220}"
        raise ScriptError(f"{name} must be {wanted}, not {describe(given) if len(given) else 'empty'}.")
    points = given.items() if isinstance(given, Mapping) else [(0, given)]
    return np.array(sorted((number(at, f"A time in {name}", 0), number(it, name, low, high)) for at, it in points))


def frequency_course(given: object, name: str) -> Course:
    return course_of(given, name, 0, HIGHEST_RATE)


def values_along(course: Course, frames: int, rate: int, *, by_ratio: bool = False) -> Array:
    """One value, or one for each frame. The last value holds."""
    if not isinstance(course, np.ndarray):
        values = conformed(course, course.rate, 1)[:, 0]
        if course.rate != rate:  # by straight lines, since a sharp filter would ring at both ends
            values = np.interp(np.arange(frames) * (course.rate / rate), np.arange(len(values)), values)
        return np.pad(values[:frames], (0, max(frames - len(values), 0)), "edge").astype(np.float32, copy=False)
    values = np.zeros(frames if len(course) > 1 else 1, np.float32)
    audio.trace(course * (rate, 1), by_ratio, values)
    return values


def cycles_along(course: Course, frames: int, rate: int) -> Array:
    """A frequency in cycles a frame. It glides evenly through the octaves."""
    return values_along(course, frames, rate, by_ratio=True) / np.float32(rate)
