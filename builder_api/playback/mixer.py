"""What is heard, as a pure function of the timeline. It runs in a client's process, so it uses no kernel."""

import math
from collections.abc import Mapping

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array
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


class Mixer:
    """Frame n is what sounds at the time `n * speed / RATE`. What it keeps between blocks only saves time."""

    def __init__(self, timeline: Timeline, speed: float = 1.0) -> None:
        self.timeline, self.speed = timeline, speed
        self._version = -1
        self._chunks: dict[int, tuple[Array, float]] = {}

    def block(self, first: int, count: int) -> Array:
        """(count, 2) float32 from frame `first` on. Where it would be too loud, it is turned down beforehand."""
        if self._version != self.timeline.version:
            self._version, self._chunks = self.timeline.version, {}
        low, high = first // _CHUNK, (first + count) // _CHUNK + 1
        numbers = range(low + 1 - len(_MEMORY), high + 1)
        self._chunks = {number: self._chunks.get(number) or self._chunk(number) for number in numbers}
        needs = np.array([need for _, need in self._chunks.values()])
        edges = (np.lib.stride_tricks.sliding_window_view(needs, len(_MEMORY)) ** _MEMORY[::-1]).min(axis=1)
        gains = (edges[:-1, None] + np.diff(edges)[:, None] * (_FRAMES / _CHUNK)).reshape(-1, 1)
        mixed = np.concatenate([self._chunks[number][0] for number in range(low, high)]) * gains
        return np.asarray(mixed[first - low * _CHUNK :][:count], np.float32)

    def _chunk(self, number: int) -> tuple[Array, float]:
        """The plain sum, and the most gain that it can take."""
        score, frames = self.timeline.score, number * _CHUNK + _FRAMES
        voices = sounds_between(self.timeline, *(frames[[0, -1]] * (self.speed / RATE)).tolist())
        total = np.zeros((_CHUNK, 2))
        # As in `audible`, the loops and the newest are kept. Those that are dying away come on top.
        voices.sort(key=lambda span: (span.stop == span.end, span.loops, span.start))
        for span in voices[-2 * limits.VOICES.most :]:
            total += self._voice(score.sounds, span, frames)
        peak, level = np.abs(total).max(), math.sqrt(np.square(total).mean())
        return total, 1 / max(peak / CEILING, level / LOUDEST, 1.0)

    def _voice(self, sounds: Mapping[str, Sound], span: Span, frames: Array) -> Array | float:
        if (sound := sounds.get(span.name)) is None or not len(sound.samples):  # new parts have just arrived
            return 0.0
        since = frames - math.ceil(span.start * RATE / self.speed - 1e-6)
        samples = in_channels(_read(sound, since, self.speed * sound.rate / RATE, span.loops), 2)
        level = span.amount * (since >= 0)
        if span.stop < span.end:
            level = level * np.clip((span.stop - frames * (self.speed / RATE)) / RELEASE + 1, 0, 1)
        return np.asarray(samples * level[:, None])


def sounds_between(timeline: Timeline, since: float, until: float) -> list[Span]:
    if until < 0 or not timeline.score.sounds:
        return []
    return [span for span in timeline.spans(max(since, 0.0), until) if span.kind == "sound" and span.amount]


def _read(sound: Sound, frames: Array, step: float, loops: bool) -> Array:
    def at(places: Array) -> Array:
        found = sound.samples.take(places % len(sound.samples), axis=0)
        if not loops and (places.flat[0] < 0 or places.flat[-1] >= len(sound.samples)):
            found[(places < 0) | (places >= len(sound.samples))] = 0
        return np.asarray(found)

    if step == 1:
        return at(frames)
    cells, between = np.divmod(frames * step, 1)
    shapes = sinc_shapes(len(_TAPS), 1024, 0.45 / min(max(step, 1), 4))
    weights = shapes[(between * (len(shapes) - 1) + 0.5).astype(np.intp)]
    return np.asarray((weights[:, None] @ at(cells.astype(np.int64)[:, None] + _TAPS))[:, 0])
