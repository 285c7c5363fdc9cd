"""A sound's waveform and spectrogram, at a cost that hardly grows with its length."""

from typing import NamedTuple

import numpy as np

from builder_api.core.arrays import Array
from builder_api.core.text import counted
from builder_api.values.sound import Sound

LOWEST = 40.0  # hertz
QUIETEST = -100.0  # decibels, where a sine at full scale is 0

_ROWS = 256
_SHADES = np.array([(26, 27, 31), (44, 34, 92), (128, 44, 116), (216, 84, 82), (244, 174, 84), (255, 248, 214)])


class SoundView(NamedTuple):
    start: float
    stop: float
    extremes: Array
    """(columns, 2): the lowest and the highest sample of any channel."""
    decibels: Array
    """(rows, columns). The rows rise by even ratios from `lowest` to `highest` hertz."""
    lowest: float
    highest: float

    @property
    def colors(self) -> Array:
        """The spectrogram as (rows, columns, 3) uint8."""
        stops = np.linspace(QUIETEST, -10, len(_SHADES))
        return np.stack([np.interp(self.decibels, stops, shade) for shade in _SHADES.T], axis=2).astype(np.uint8)


def view_of(sound: Sound, start: float, stop: float, columns: int = 768) -> SoundView:
    """Of a stretch in seconds, cut to what the sound has."""
    samples = sound.samples if len(sound.samples) else np.zeros((1, 1), np.float32)
    first = min(max(int(start * sound.rate), 0), len(samples) - 1)
    shown = samples[first : max(int(stop * sound.rate) + 1, first + 1)]
    edges = np.linspace(0, len(shown), min(columns, len(shown)) + 1).astype(np.intp)
    extremes = [it.reduceat(shown.ravel(), edges[:-1] * shown.shape[1]) for it in (np.minimum, np.maximum)]
    lowest, highest = min(LOWEST, sound.rate / 20), sound.rate / 2
    window = 512 if len(shown) < sound.rate / 2 else 1024 if len(shown) < 4 * sound.rate else 2048
    powers = _powers(samples, first + (edges[:-1] + edges[1:]) // 2, window)
    bins = np.geomspace(lowest, highest, _ROWS + 1) / highest * (len(powers) - 1)
    decibels = 10 * np.log10(np.maximum(_in_bands(powers, bins), 10 ** (QUIETEST / 10)))
    times = first / sound.rate, (first + len(shown)) / sound.rate
    return SoundView(*times, np.column_stack(extremes), decibels, lowest, highest)


def format_of(sound: Sound) -> str:
    channels = {1: "mono", 2: "stereo"}.get(sound.channels) or counted(sound.channels, "channel")
    return f"{sound.seconds:.2f} s, {channels}, {sound.rate / 1000:g} kHz"


def _powers(samples: Array, centres: Array, window: int) -> Array:
    """(bins, centres), of the loudest channel, so that channels in opposite phase do not cancel."""
    places = centres[:, None] + np.arange(window) - window // 2
    taper = (np.hanning(window) * (4 / window) * ((places >= 0) & (places < len(samples)))).astype(np.float32)
    places, loudest = places.clip(0, len(samples) - 1), np.zeros((len(centres), window // 2 + 1))
    for channel in samples.T:
        np.maximum(loudest, np.abs(np.fft.rfft(channel[places] * taper)), out=loudest)
    return np.asarray(loudest.T**2)


def _in_bands(powers: Array, edges: Array) -> Array:
    """The strongest bin of each band. Bands that are narrower than a bin lie between two."""
    cells, along = np.divmod((edges[:-1] + edges[1:]) / 2, 1)
    below, above = powers[cells.astype(np.intp)], powers[cells.astype(np.intp) + 1]
    strongest = np.maximum.reduceat(powers, np.round(edges[:-1]).astype(np.intp))
    return np.where(np.diff(edges)[:, None] < 1, below + (above - below) * along[:, None], strongest)
