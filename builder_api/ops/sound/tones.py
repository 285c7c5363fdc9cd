"""Oscillators. Each plays only those harmonics that the rate can hold at the pitch of the moment."""

import math
from functools import cache
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core.arguments import number, one_of
from builder_api.core.arrays import Array, sealed, to_array
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.kernels import audio
from builder_api.values.sound import Sound
from builder_api.values.sound_ops.moving import Course, Moving, course_of, cycles_along, frequency_course, values_along
from builder_api.values.sound_ops.samples import RATE, blank, read_at

Wave: TypeAlias = Literal["sine", "triangle", "saw", "square"]

_TABLE = 16384  # long enough for straight lines between its samples
_HARMONICS = 1024  # to the top of hearing from a pitch of 20 Hz
_MOST_OVERSAMPLING = 16


def room_for(seconds: float) -> Array:
    return blank(number(seconds, "seconds", 0) * RATE, 1, RATE)


def silence(seconds: float) -> Sound:
    """Nothing, for so many seconds: `b.silence(0.5)`."""
    return Sound(sealed(room_for(seconds)), RATE)


def tone(seconds: float, pitch: Moving = 440, wave: Wave = "sine") -> Sound:
    """A "sine", "triangle", "saw" or "square" wave at `pitch` hertz: `b.tone(0.3, {0: 880, 0.3: 220}, "saw")`."""
    return _tone(number(seconds, "seconds"), frequency_course(pitch, "pitch"), one_of(wave, get_args(Wave), "wave"))


def wavetable(seconds: float, pitch: Moving, cycle: ArrayLike) -> Sound:
    """Repeat one `cycle` of your own samples at `pitch` hertz: `b.wavetable(1, 110, [1, 1, -1, 0, 0.5, -1])`."""
    samples = to_array(cycle, "cycle", (None,))
    if len(samples) < 2:
        raise ScriptError("cycle needs at least two samples.")
    return _tone(number(seconds, "seconds"), frequency_course(pitch, "pitch"), samples)


def fm(seconds: float, pitch: Moving = 440, ratio: float = 1, index: Moving = 1) -> Sound:
    """A sine at `pitch` hertz, modulated by one at `ratio` times that: `b.fm(2, 400, 1.4, {0: 6, 2: 0})`.

    There are about `index` + 1 sidebands on each side. A ratio that is no simple fraction sounds like metal.
    """
    settings = frequency_course(pitch, "pitch"), number(ratio, "ratio", 0, 1000), course_of(index, "index", 0, 1000)
    return _fm(number(seconds, "seconds"), *settings)


@memoised
def _tone(seconds: float, pitch: Course, wave: Wave | Array) -> Sound:
    result = room_for(seconds)
    tables = _named_tables(wave) if isinstance(wave, str) else _cycle_tables(wave)
    audio.oscillate(*tables, cycles_along(pitch, len(result), RATE), result[:, 0])
    return Sound(sealed(result), RATE)


@memoised
def _fm(seconds: float, pitch: Course, ratio: float, index: Course) -> Sound:
    frames = len(room_for(seconds))
    depth = np.abs(values_along(index, frames, RATE))
    sidebands = depth + 3 * np.cbrt(depth) + 1  # beyond so many, they are 70 dB down
    top = float((np.abs(cycles_along(pitch, frames, RATE)) * (1 + ratio * sidebands)).max(initial=0))
    # At a higher rate, whatever folds back lands where the way down filters it out.
    if (times := math.ceil(top + 0.5)) > _MOST_OVERSAMPLING:
        raise ScriptError(f"Its sidebands reach {top * RATE:,.0f} Hz, far past hearing. Lower the ratio or the index.")
    fine, rate = blank(frames * times, 1, RATE * times), RATE * times
    audio.modulate(cycles_along(pitch, len(fine), rate), ratio, values_along(index, len(fine), rate), fine[:, 0])
    return Sound(sealed(read_at(fine, times, RATE)), RATE)


@cache
def _named_tables(wave: Wave) -> tuple[Array, Array]:
    n = np.arange(1, 2 if wave == "sine" else _HARMONICS + 1)
    sines = {"triangle": np.sin(n * np.pi / 2) / n**2, "square": n % 2 / n}.get(wave, (-1.0) ** (n + 1) / n)
    return _tables(-1j * sines / sines[0] * (8 / np.pi**2 if wave == "triangle" else 1))


@memoised
def _cycle_tables(cycle: Array) -> tuple[Array, Array]:
    harmonics = np.fft.rfft(cycle)[1:] * 2 / len(cycle)
    harmonics[-1] /= 2 - len(cycle) % 2  # at half the cycle's rate, a harmonic has no mirror image
    return _tables(harmonics[:_HARMONICS])


def _tables(harmonics: Array) -> tuple[Array, Array]:
    """The cycle with more and more of its harmonics, a quarter of an octave apart; and the highest pitch for each."""
    steps = np.arange(math.ceil(4 * math.log2(len(harmonics))) + 1)
    counts = np.array([0, *sorted({int(2 ** (step / 4)) for step in steps})])
    spectra = np.append(0, harmonics) * (np.arange(len(harmonics) + 1) <= counts[:, None])
    tables = np.fft.irfft(spectra.astype(np.complex64), _TABLE) * (_TABLE / 2)
    tables /= max(np.abs(tables).max(), 1)
    return sealed(np.column_stack([tables, tables[:, 0]])), sealed(0.5 / np.maximum(counts, 0.5))
