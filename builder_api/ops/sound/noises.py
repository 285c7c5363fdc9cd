"""Noise, and clicks."""

import math
from typing import Literal, TypeAlias, get_args

import numpy as np

from builder_api.core.arguments import number, one_of, whole
from builder_api.core.arrays import sealed
from builder_api.core.memo import memoised
from builder_api.kernels import audio
from builder_api.ops.sound.tones import room_for
from builder_api.values.sound import Sound
from builder_api.values.sound_ops.moving import Course, Moving, course_of, cycles_along
from builder_api.values.sound_ops.samples import RATE, sinc_shapes

NoiseColor: TypeAlias = Literal["white", "pink", "brown", "blue", "violet"]

_LEVEL = 0.22  # root mean square, low enough for the peaks to stay within full scale
_CORNERS = 10.0 * 4.0 ** np.arange(7)  # hertz. Low-pass filters two octaves apart add up to an even slope.
_MOST_CLICKS = 20_000  # a second


def _chance(seed: int) -> "np.random.Generator":
    return np.random.default_rng(whole(seed, "seed") % 2**64)


@memoised
def noise_sound(seconds: float, color: NoiseColor = "white", seed: int = 0) -> Sound:
    """Noise: "brown" rumbles, "pink" rushes, "white", "blue" and "violet" hiss: `b.noise_sound(2, "pink")`.

    Each colour tilts 3 dB an octave further up than the one before.
    """
    color, result = one_of(color, get_args(NoiseColor), "color"), room_for(seconds)
    samples = result[:, 0]
    _chance(seed).random(dtype=np.float32, out=samples)
    samples -= 0.5
    if color in ("pink", "blue", "brown"):
        corners = _CORNERS[:1] * 2 if color == "brown" else _CORNERS
        audio.tilt(1 - np.exp(-math.tau * corners / RATE), corners**-0.5, samples)
    if color in ("blue", "violet"):
        samples[1:] = np.diff(samples)
    if power := np.square(samples).sum(dtype=float):
        samples *= _LEVEL * math.sqrt(len(samples) / power)
    return Sound(sealed(result.clip(-1, 1)), RATE)


@memoised
def drift(seconds: float, per_second: float = 5, seed: int = 0) -> Sound:
    """A setting that wanders between -1 and 1, and turns so often: `wind.gain(1 + 0.5 * b.drift(4, 2))`."""
    result, per_second = room_for(seconds), number(per_second, "per_second", 0.001, 1000)
    turns = _chance(seed).uniform(-1, 1, math.ceil(len(result) / RATE * per_second) + 2)
    cells, along = np.divmod(np.arange((len(turns) - 1) * 8) / 8, 1)  # a curve of eight straight lines between two
    values = np.interp(cells + along**2 * (3 - 2 * along), np.arange(len(turns)), turns)
    audio.trace(np.column_stack([(cells + along) * RATE / per_second, values]), False, result[:, 0])
    return Sound(sealed(result), RATE)


def impulses(seconds: float, per_second: Moving = 20, jitter: float = 1, spread: float = 0, seed: int = 0) -> Sound:
    """Clicks to ring a filter with, from evenly spaced (`jitter` 0) to at random (1): `b.impulses(2, 30, spread=1)`.

    With a `spread` of 1, most are faint and a few are loud, like a fire's.
    """
    density = course_of(per_second, "per_second", 0, _MOST_CLICKS)
    return _impulses(seconds, density, number(jitter, "jitter", 0, 1), number(spread, "spread", 0, 1), seed)


@memoised
def _impulses(seconds: float, per_second: Course, jitter: float, spread: float, seed: int) -> Sound:
    result = room_for(seconds)
    density = cycles_along(per_second, len(result), RATE).clip(0, _MOST_CLICKS / RATE)
    expected = np.broadcast_to(density, len(result)).sum(dtype=float)
    # In pairs, so that a longer or denser sound keeps the clicks that it had.
    waits, sizes = _chance(seed).random((int(expected + 8 * math.sqrt(expected)) + 16, 2), np.float32).T
    gaps = 1 - jitter - jitter * np.log1p(-waits)
    gaps[0] *= jitter  # an even train starts at once
    shapes = sinc_shapes(32, 512, 0.42)
    audio.place_clicks(density, gaps, 0.02 ** (spread * np.sqrt(sizes)), shapes, result[:, 0])
    return Sound(sealed(result), RATE)
