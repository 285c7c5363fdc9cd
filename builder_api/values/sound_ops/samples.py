"""Making room for samples, and changing their rate and channels."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.arrays import Array, sealed
from builder_api.kernels import audio

if TYPE_CHECKING:
    from builder_api.values.sound import Sound

RATE = 44100
HIGHEST_RATE = 384_000


def check_size(frames: float, channels: int, rate: int) -> None:
    limits.SOUND_SECONDS.check(frames / rate, "The sound")
    limits.SOUND_CHANNELS.check(channels, "The sound")
    limits.SOUND_SAMPLES.check(frames * channels, "The sound")


def blank(frames: float, channels: int, rate: int) -> Array:
    check_size(frames, channels, rate)
    return np.zeros((round(frames), channels), np.float32)


def with_samples(sound: Sound, fresh: Array) -> Sound:
    return structs.replace(sound, samples=sealed(fresh))


def in_channels(samples: Array, channels: int) -> Array:
    """As mono or stereo, or with further channels that are silent. Mono, and any beyond two, go to both sides."""
    own = samples.shape[1]
    if own == channels:
        return samples
    if channels == 1:
        return np.asarray(sum(samples.T) / own)[:, None]
    result = np.zeros((len(samples), channels), samples.dtype)
    if own == 1:
        result[:, 0] = result[:, 1] = samples[:, 0]
    else:
        result[:, :own] = samples[:, :channels]
        if own > channels:
            result[:, :2] += samples[:, channels:].sum(axis=1, keepdims=True) / 2
    return result


@lru_cache(16)
def sinc_shapes(width: int, places: int, cutoff: float) -> Array:
    """Low-pass pulses. Row r of `places + 1` peaks r / places of a frame after column `width / 2 - 1`."""
    offsets = np.arange(width) - (width / 2 - 1) - np.linspace(0, 1, places + 1)[:, None]
    window = np.i0(8 * np.sqrt(np.maximum(1 - (2 * offsets / width) ** 2, 0)))  # Kaiser's, for 80 dB
    shapes = np.sinc(2 * cutoff * offsets) * window
    return sealed((shapes / shapes.sum(axis=1, keepdims=True)).astype(np.float32))


def read_at(samples: Array, step: float, rate: int) -> Array:
    """A frame for every `step` of these, to be played at `rate`. What would then be too high is left out."""
    if step == 1:
        return samples
    result, stretch = blank(len(samples) / step, samples.shape[1], rate), max(step, 1.0)
    width = 2 * math.ceil(24 * stretch)
    shapes = sinc_shapes(width, math.ceil(128 / stretch), 0.45 / stretch)
    padded, read = np.zeros(len(samples) + 2 * width, np.float32), np.zeros(len(result), np.float32)
    for channel in range(samples.shape[1]):
        padded[width // 2 - 1 :][: len(samples)] = samples[:, channel]
        audio.interpolate(padded, step, shapes, read)
        result[:, channel] = read
    return result


def conformed(sound: Sound, rate: int, channels: int) -> Array:
    check_size(sound.seconds * rate, channels, rate)
    return in_channels(read_at(sound.samples, sound.rate / rate, rate), channels)
