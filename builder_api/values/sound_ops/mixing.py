"""Adding and multiplying sounds. The result has the highest rate and the most channels among them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core.arguments import number
from builder_api.core.arrays import sealed
from builder_api.core.memo import memoised
from builder_api.values.sound_ops.loudness import gain
from builder_api.values.sound_ops.moving import is_sound
from builder_api.values.sound_ops.samples import blank, conformed, with_samples

if TYPE_CHECKING:
    from builder_api.values.sound import Sound


@memoised
def laid_out(starts: tuple[float, ...], *sounds: Sound) -> Sound:
    """The sum of at least one sound, each from its own time in seconds."""
    rate, channels = max(sound.rate for sound in sounds), max(sound.channels for sound in sounds)
    placed = [(round(start * rate), sound) for start, sound in zip(starts, sounds, strict=True)]
    result = blank(max(first + round(sound.seconds * rate) for first, sound in placed), channels, rate)
    for first, sound in placed:
        samples = conformed(sound, rate, channels)[: len(result) - first]
        result[first : first + len(samples)] += samples
    return structs.replace(sounds[0], samples=sealed(result), rate=rate)


def add(sound: Sound, other: Sound | float) -> Sound:
    """`a + b` mixes two sounds, and `a * b` is ring modulation, as long as the shorter: `voice * b.tone(1, 60)`.

    A number shifts or scales the samples, which makes a setting that moves: `440 + 8 * b.tone(1, 5)` is a vibrato.
    """
    if is_sound(other):
        return laid_out((0, 0), sound, other)
    return with_samples(sound, sound.samples + np.float32(number(other, "What is added to a sound")))


def subtract(sound: Sound, other: Sound | float) -> Sound:
    return add(sound, gain(other, -1) if is_sound(other) else -number(other, "What is taken from a sound"))


def subtract_from(sound: Sound, other: float) -> Sound:
    return add(gain(sound, -1), other)


def multiply(sound: Sound, other: Sound | float) -> Sound:
    return _product(sound, other) if is_sound(other) else gain(sound, other)


@memoised
def _product(sound: Sound, other: Sound) -> Sound:
    rate = max(sound.rate, other.rate)
    first, second = (
        conformed(it, rate, 1 if it.channels == 1 else max(sound.channels, other.channels)) for it in (sound, other)
    )
    return structs.replace(sound, samples=sealed(first[: len(second)] * second[: len(first)]), rate=rate)
