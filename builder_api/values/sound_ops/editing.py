"""Cutting, moving, looping and resampling."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core.arguments import number, whole
from builder_api.core.arrays import sealed
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.values.sound_ops.samples import HIGHEST_RATE, blank, conformed, read_at, with_samples

if TYPE_CHECKING:
    from builder_api.values.sound import Sound


@memoised
def trim(sound: Sound, start: float = 0, end: float | None = None) -> Sound:
    """The stretch between two times in seconds: `take.trim(0.5, 2)`. Past its own end there is silence."""
    start = number(start, "start", 0, sound.seconds)
    first, last = (
        round(time * sound.rate) for time in (start, sound.seconds if end is None else number(end, "end", start))
    )
    result, kept = blank(last - first, sound.channels, sound.rate), sound.samples[first:last]
    result[: len(kept)] = kept
    return with_samples(sound, result)


@memoised
def delayed(sound: Sound, seconds: float) -> Sound:
    """With so many seconds of silence first: `click + thud.delayed(0.1)`."""
    wait = round(number(seconds, "seconds", 0) * sound.rate)
    result = blank(wait + len(sound.samples), sound.channels, sound.rate)
    result[wait:] = sound.samples
    return with_samples(sound, result)


@memoised
def repeat(sound: Sound, count: int) -> Sound:
    """So many times in a row: `tick.repeat(4)`."""
    count = whole(count, "count", 0)
    result = blank(count * len(sound.samples), sound.channels, sound.rate)
    result.reshape(count, *sound.samples.shape)[:] = sound.samples
    return with_samples(sound, result)


@memoised
def reverse(sound: Sound) -> Sound:
    """Backwards: `crash.reverse()`."""
    return with_samples(sound, sound.samples.take(np.arange(len(sound.samples) - 1, -1, -1), axis=0))


@memoised
def looped(sound: Sound, overlap: float = 0.25) -> Sound:
    """Fade its last `overlap` seconds into its first, so that it repeats with no seam: `wind.looped(0.5)`.

    It gets shorter by that much.
    """
    frames = round(number(overlap, "overlap", 0) * sound.rate)
    if 2 * frames > len(sound.samples):
        raise ScriptError(f"overlap must be at most half of the sound's {sound.seconds:g} seconds, not {overlap:g}.")
    length = len(sound.samples) - frames
    result, head, tail = sound.samples[:length].copy(), sound.samples[:frames], sound.samples[length:]
    # Unlike stretches add by power, and like ones by amplitude. Either way the level must stay even.
    power = np.sqrt(np.square(head, dtype=float).sum() * np.square(tail, dtype=float).sum())
    likeness = max(np.multiply(head, tail, dtype=float).sum() / power, 0) if power else 0
    angle = np.linspace(0, np.pi / 2, frames, endpoint=False)[:, None]
    result[:frames] = (head * np.sin(angle) + tail * np.cos(angle)) / np.sqrt(1 + likeness * np.sin(2 * angle))
    return with_samples(sound, result)


@memoised
def speed(sound: Sound, factor: float) -> Sound:
    """Play it faster and higher, like a tape, where 2 is an octave up: `howl.speed(0.8)`."""
    return with_samples(sound, read_at(sound.samples, number(factor, "factor", 0.01, 100), sound.rate))


@memoised
def resampled(sound: Sound, rate: int) -> Sound:
    """The same sound at another number of frames a second: `step.resampled(22050)`."""
    rate = whole(rate, "rate", 1000, HIGHEST_RATE)
    return structs.replace(sound, samples=sealed(conformed(sound, rate, sound.channels)), rate=rate)
