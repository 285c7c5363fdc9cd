"""Following a clock with a stream of sound."""

import math
import time

import numpy as np

from builder_api.core.arrays import Array
from builder_api.playback.clock import Clock
from builder_api.playback.mixer import Mixer, sounds_between
from builder_api.playback.timeline import Timeline
from builder_api.values.sound_ops.samples import RATE

# In real seconds.
_LAG = 0.025  # enough for a device that asks a little early
_MOST_LAG = 0.5  # enough for a device to open
_JUMP = 0.02
_SMOOTHING = np.linspace(1, 0, 128, dtype=np.float32)[:, None]


class Needle:
    """It plays only what the clock has passed, so a signal, which is sent at the clock's time, never loses its start.

    Hence it stops where the clock does. It catches up during silences. Use it from one thread at a time.
    """

    def __init__(self, timeline: Timeline, clock: Clock) -> None:
        self._timeline, self._clock, self._mixer = timeline, clock, Mixer(timeline)
        self.place = clock.now
        """The time of the next frame to play."""
        self._seen = self.place, time.monotonic(), clock.speed
        self._flows = False
        self._last, self._volume = np.zeros(2, np.float32), 0.0

    @property
    def pace(self) -> float:
        """How fast the clock is going."""
        return 0.0 if self._clock.paused or self._clock.now >= self._clock.limit else self._clock.speed

    def follow(self) -> float:
        """Go with the clock if it has jumped, or is far ahead. Gives its time."""
        (before, then, speed), pace, now = self._seen, self.pace, self._clock.now
        self._seen = now, time.monotonic(), self._clock.speed if pace else 0.0
        if not 0 <= now - before <= (self._seen[1] - then + _JUMP) * max(speed, pace):
            self.place, self._flows = now - _LAG * pace, False
        elif now - self.place > _MOST_LAG * (pace or self._mixer.speed):
            since = now - _MOST_LAG / 2 * pace
            starts = [span.start for span in sounds_between(self._timeline, since, now) if span.start >= since]
            self.place, self._flows = min([now - _LAG * pace, *starts]), False
        return now

    def pass_over(self) -> None:
        """Leave unplayed all that the clock has passed."""
        self.place, self._flows = self.follow(), False

    def play(self, count: int, volume: float = 1.0) -> Array:
        """The next (count, 2) samples."""
        now, pace, flowed = self.follow(), self.pace, self._flows
        if pace and pace != self._mixer.speed:
            self._mixer, flowed = Mixer(self._timeline, pace), False
        step = self._mixer.speed / RATE
        if pace:
            self._skip_silence(now - count * step - _LAG * pace)
        first, block = math.floor(self.place / step + 1e-3), np.zeros((count, 2), np.float32)
        ready = max(math.floor(now / step) - first, 0)
        if pace and ready < count + (0 if flowed else _LAG * RATE / 2):
            ready = 0  # wait for a whole block, and after a gap for some to spare
        if ready := min(ready, count):
            volumes = np.linspace(self._volume if flowed else volume, volume, ready)
            block[:ready] = self._mixer.block(first, ready) * volumes[:, None]
            self.place = (first + ready) * step
        self._flows, self._volume = ready == count, volume
        if not (flowed and ready):
            _glide(block, self._last)
        if 0 < ready < count:
            _glide(block[ready:], block[ready - 1])
        self._last = block[-1].copy()
        return block

    def _skip_silence(self, until: float) -> None:
        if self.place < until:
            starts = [span.start for span in sounds_between(self._timeline, self.place, until)]
            self.place = max(self.place, min([until, *starts]))


def _glide(block: Array, start: Array) -> None:
    """Take the click out of a break in the stream."""
    if start.any():
        head = block[: len(_SMOOTHING)]
        head += (start - head) * _SMOOTHING[: len(head)]
