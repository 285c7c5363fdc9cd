"""Filters and echo."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from builder_api.core.arguments import Vector, number
from builder_api.core.arrays import Array
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.kernels import audio
from builder_api.values.sound_ops.moving import Course, Moving, cycles_along, frequency_course
from builder_api.values.sound_ops.samples import blank, with_samples

if TYPE_CHECKING:
    from builder_api.values.sound import Sound

_FAINTEST_ECHO = 1e-3


def lowpass(sound: Sound, cutoff: Moving, resonance: float = 0.707) -> Sound:
    """Dull it by 12 dB an octave above `cutoff` hertz: `saw.lowpass({0: 4000, 1: 200}, 5)`.

    `resonance` is the filter's Q, and its gain at the cutoff. Above 0.707 it has a peak there.
    """
    return _filtered(sound, frequency_course(cutoff, "cutoff"), _damping(resonance), (1, 0, 0))


def highpass(sound: Sound, cutoff: Moving, resonance: float = 0.707) -> Sound:
    """Thin it by 12 dB an octave below `cutoff` hertz: `noise.highpass(3000)`."""
    return _filtered(sound, frequency_course(cutoff, "cutoff"), _damping(resonance), (0, 0, 1))


def bandpass(sound: Sound, pitch: Moving, resonance: float = 2) -> Sound:
    """Keep a band `pitch / resonance` hertz wide, at its own level: `clicks.bandpass(800, 40)` rings like wood."""
    damping = _damping(resonance)
    return _filtered(sound, frequency_course(pitch, "pitch"), damping, (0, damping, 0))


def notch(sound: Sound, pitch: Moving, resonance: float = 2) -> Sound:
    """Take out a band `pitch / resonance` hertz wide: `recording.notch(50)`."""
    return _filtered(sound, frequency_course(pitch, "pitch"), _damping(resonance), (1, 0, 1))


def resonate(sound: Sound, levels: Mapping[float, float], resonance: float = 20) -> Sound:
    """Ring a body that has these levels at these pitches, each a `bandpass`: `tap.resonate({430: 1, 1190: 0.6})`."""
    if not isinstance(levels, Mapping) or not levels:
        raise ScriptError("levels must be a dict of levels by their hertz, such as {430: 1, 1190: 0.6}.")
    modes = [(number(pitch, "A pitch", 1), number(level, "A level")) for pitch, level in levels.items()]
    return _rung(sound, np.array(modes), _damping(resonance))


@memoised
def _rung(sound: Sound, modes: Array, damping: float) -> Sound:
    pitches, levels = modes[modes[:, 0] < sound.rate / 2].T
    angles, result = math.tau * pitches / sound.rate, np.zeros(sound.samples.shape, np.float32)
    widths = np.sin(angles) * damping / 2
    audio.ring(sound.samples, (np.array([levels * widths, 2 * np.cos(angles), widths - 1]) / (1 + widths)).T, result)
    return with_samples(sound, result)


def _damping(resonance: float) -> float:
    return 1 / number(resonance, "resonance", 0.05, 10_000)


@memoised
def _filtered(sound: Sound, cutoff: Course, damping: float, shares: Vector) -> Sound:
    result = np.zeros(sound.samples.shape, np.float32)
    audio.sweep_filter(sound.samples, cycles_along(cutoff, len(result), sound.rate), damping, np.array(shares), result)
    return with_samples(sound, result)


@memoised
def echo(sound: Sound, delay: float = 0.25, feedback: float = 0.4, damping: float = 0) -> Sound:
    """Repeat it every `delay` seconds, each time `feedback` times as loud: `shout.echo(0.3, 0.5)`.

    It lasts until the echoes are 60 dB down. With a `damping` up to 1, each is duller than the last.
    """
    frames = max(round(number(delay, "delay", 1e-5) * sound.rate), 1)
    feedback, damping = number(feedback, "feedback", -0.999, 0.999), number(damping, "damping", 0, 1)
    repeats = math.ceil(math.log(_FAINTEST_ECHO, abs(feedback))) if feedback else 0
    result = blank(len(sound.samples) + frames * repeats, sound.channels, sound.rate)
    result[: len(sound.samples)] = sound.samples
    if repeats:
        audio.feed_back(frames, feedback, 0.95 * math.sqrt(damping), result)
    return with_samples(sound, result)
