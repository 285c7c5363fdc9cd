"""What is heard, as a pure function of the timeline. It runs in a client's process, so it uses no kernel."""

import math
from typing import NamedTuple

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array
from builder_api.playback.player import audible
from builder_api.playback.spans import RELEASE, Span
from builder_api.playback.timeline import Timeline
from builder_api.values.sound import Sound
from builder_api.values.sound_ops.samples import RATE, in_channels, sinc_shapes

CEILING = 0.95
LOUDEST = 0.35  # root mean square, 9 dB below full scale

# All is worked out in chunks on a fixed grid, so that it never depends on how it is asked for.
_CHUNK = 512
_FRAMES = np.arange(_CHUNK)
# How much of a chunk's need for less gain is still felt: at its own start, at its end, and then less and less.
_MEMORY = np.array([1, 1, 1, *np.linspace(1, 0, 10, endpoint=False)])
_TAPS = np.arange(-7, 9)


class _Voice(NamedTuple):
    sound: Sound
    start: float
    volume: float
    loops: bool
    cut: float | None
    """When it was cut short, if that is by the chunk's end."""


class _Chunk(NamedTuple):
    voices: list[_Voice]
    samples: Array
    """Their plain sum."""
    most_gain: float


class Mixer:
    """Frame n is what sounds at the time `n * speed / RATE`. What it keeps between blocks only saves time."""

    def __init__(self, timeline: Timeline, speed: float = 1.0) -> None:
        self.timeline, self.speed = timeline, speed
        self._version = -1
        self._chunks: dict[int, _Chunk] = {}

    def block(self, first: int, count: int) -> Array:
        """(count, 2) float32 from frame `first` on. Where it would be too loud, it is turned down beforehand."""
        low, high = first // _CHUNK, (first + count) // _CHUNK + 1
        self._prepare(range(low + 1 - len(_MEMORY), high + 1))
        needs = np.array([chunk.most_gain for chunk in self._chunks.values()])
        edges = (np.lib.stride_tricks.sliding_window_view(needs, len(_MEMORY)) ** _MEMORY[::-1]).min(axis=1)
        gains = (edges[:-1, None] + np.diff(edges)[:, None] * (_FRAMES / _CHUNK)).reshape(-1, 1)
        mixed = np.concatenate([self._chunks[number].samples for number in range(low, high)]) * gains
        return np.asarray(mixed[first - low * _CHUNK :][:count], np.float32)

    def _prepare(self, numbers: range) -> None:
        """After a signal, only the chunks whose voices it changed are mixed again."""
        version, chunks = self.timeline.version, self._chunks
        if doubtful := [number for number in numbers if version != self._version or number not in chunks]:
            spans = sounds_between(self.timeline, self._times(doubtful[0])[0], self._times(doubtful[-1])[1])
            for number in doubtful:
                voices = self._voices(spans, *self._times(number))
                if number not in chunks or chunks[number].voices != voices:
                    chunks[number] = self._mixed(voices, number * _CHUNK + _FRAMES)
        self._version, self._chunks = version, {number: chunks[number] for number in numbers}

    def _times(self, number: int) -> tuple[float, float]:
        return number * _CHUNK * self.speed / RATE, (number + 1) * _CHUNK * self.speed / RATE

    def _voices(self, spans: list[Span], since: float, until: float) -> list[_Voice]:
        """Those that are dying away come on top of the limit."""
        sounds = self.timeline.score.sounds
        ending = [span for span in spans if span.start <= until and span.stop <= until and since <= span.end]
        return [
            _Voice(sound, it.start, it.amount, it.loops, it.stop if it.stop <= until and it.stop < it.end else None)
            for it in (*audible(spans, until), *ending[-limits.VOICES.most :])
            if (sound := sounds.get(it.name)) and len(sound.samples)  # new parts may have just arrived
        ]

    def _mixed(self, voices: list[_Voice], frames: Array) -> _Chunk:
        total = np.zeros((_CHUNK, 2))
        for sound, start, volume, loops, cut in voices:
            since = frames - math.ceil(start * RATE / self.speed - 1e-6)
            level = volume * (since >= 0)
            if cut is not None:
                level = level * np.clip((cut - frames * (self.speed / RATE)) / RELEASE + 1, 0, 1)
            samples = _read(sound.samples, since, self.speed * sound.rate / RATE, loops)
            total += in_channels(samples, 2) * level[:, None]
        peak, loudness = np.abs(total).max(), math.sqrt(np.square(total).mean())
        return _Chunk(voices, total, 1 / max(peak / CEILING, loudness / LOUDEST, 1.0))


def sounds_between(timeline: Timeline, since: float, until: float) -> list[Span]:
    if until < 0 or not timeline.score.sounds:
        return []
    return [span for span in timeline.spans(max(since, 0.0), until) if span.kind == "sound" and span.amount]


def _read(samples: Array, frames: Array, step: float, loops: bool) -> Array:
    """The samples at `frames * step`, which rise."""
    cells, taps = np.floor(frames * step).astype(np.int64)[:, None], _TAPS if step != 1 else np.zeros(1, np.int64)
    near = samples.take(cells % len(samples) + taps, axis=0, mode="wrap")
    if not loops and (cells[0, 0] + taps[0] < 0 or cells[-1, 0] + taps[-1] >= len(samples)):
        near[(cells + taps < 0) | (cells + taps >= len(samples))] = 0
    if step != 1:
        shapes = sinc_shapes(len(taps), 1024, 0.45 / min(max(step, 1), 4))
        near = shapes.take(((frames * step - cells[:, 0]) * (len(shapes) - 1) + 0.5).astype(np.intp), 0)[:, None] @ near
    return np.asarray(near[:, 0])
