"""Shaping a sound's level, and its place between left and right."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from builder_api.core.arguments import number
from builder_api.core.arrays import Array
from builder_api.core.memo import memoised
from builder_api.values.sound_ops.moving import Course, Moving, course_of, values_along
from builder_api.values.sound_ops.samples import blank, conformed, with_samples

if TYPE_CHECKING:
    from builder_api.values.sound import Sound


def gain(sound: Sound, factor: Moving) -> Sound:
    """Multiply it by a factor that can move, where 0.5 is 6 dB down: `hum.gain(0.5)`, or `hum * 0.5`."""
    return _gain(sound, course_of(factor, "The gain"))


@memoised
def _gain(sound: Sound, factor: Course, by_ratio: bool = False) -> Sound:
    factors = values_along(factor, len(sound.samples), sound.rate, by_ratio=by_ratio)
    return with_samples(sound, sound.samples * factors[:, None])


def envelope(sound: Sound, levels: Mapping[float, float]) -> Sound:
    """Follow levels by their seconds, and end at the last of them: `wind.envelope({0: 0, 0.2: 1, 1: 0})`."""
    points = course_of(levels, "levels")
    return _gain(sound.trim(0, points[-1, 0]) if isinstance(points, np.ndarray) and len(points) > 1 else sound, points)


def adsr(sound: Sound, attack: float = 0.01, decay: float = 0.1, sustain: float = 0.7, release: float = 0.2) -> Sound:
    """Rise, fall to the level `sustain`, hold, and die away over its last `release` seconds: `note.adsr(0.05)`."""
    rise, fall, level = number(attack, "attack", 0), number(decay, "decay", 0), number(sustain, "sustain", 0)
    let_go = max(sound.seconds - number(release, "release", 0), 0)
    points = np.array([(0, 0), (rise, 1), (rise + fall, level)])
    ending = [(let_go, np.interp(let_go, points[:, 0], points[:, 1])), (sound.seconds, 0)]
    return _gain(sound, np.vstack([points[points[:, 0] <= let_go], ending]))


def decay(sound: Sound, seconds: float, attack: float = 0.002) -> Sound:
    """Die away like something struck, by 60 dB in `seconds` after rising for `attack`: `bell.decay(1.5)`."""
    rise, fall = number(attack, "attack", 0), number(seconds, "seconds", 1e-4)
    return _gain(sound, np.array([(0, 0), (rise, 1), (rise + 2 * fall, 1e-6), (rise + 3 * fall, 0)]), True)


def fade(sound: Sound, start: float = 0.005, end: float = 0.005) -> Sound:
    """Fade in over its first `start` seconds and out over its last `end`, so that it has no click: `clip.fade()`."""
    rise, fall = number(start, "start", 0), number(end, "end", 0)
    share = min(sound.seconds / (rise + fall), 1) if rise + fall else 1
    return adsr(sound, rise * share, 0, 1, fall * share)


@memoised
def normalized(sound: Sound, peak: float = 0.9) -> Sound:
    """Scale it so that its largest sample is `peak`: `mix.normalized(0.5)`. Silence stays silent."""
    wanted, own = number(peak, "peak", 0), sound.peak
    return with_samples(sound, sound.samples * np.float32(wanted / own)) if own > 1e-20 else sound


def pan(sound: Sound, place: Moving) -> Sound:
    """Put it in stereo, from -1 (left) to 1 (right), at even power: `arrow.pan({0: -1, 0.5: 1})`.

    Of a stereo sound, it turns the far side down.
    """
    return _pan(sound, course_of(place, "place", -1, 1))


@memoised
def _pan(sound: Sound, place: Course) -> Sound:
    angle = (values_along(place, len(sound.samples), sound.rate).clip(-1, 1) + 1) * np.float32(np.pi / 4)
    result = blank(len(sound.samples), 2, sound.rate)
    source = conformed(sound, sound.rate, min(sound.channels, 2))
    sides: tuple[Array, Array] = np.cos(angle), np.sin(angle)
    for side, share in enumerate(sides):
        result[:, side] = source[:, -side] * (share if sound.channels == 1 else np.minimum(share * 2**0.5, 1))
    return with_samples(sound, result)


@memoised
def mono(sound: Sound) -> Sound:
    """The mean of its channels: `recording.mono()`."""
    return with_samples(sound, conformed(sound, sound.rate, 1))
