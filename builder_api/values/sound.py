"""A sound."""

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from builder_api.core.arguments import whole
from builder_api.core.arrays import Array, check_array, seal_fields, to_array
from builder_api.core.errors import ScriptError
from builder_api.values.sound_ops import editing, filters, loudness, mixing
from builder_api.values.sound_ops.samples import HIGHEST_RATE, RATE, check_size


class Sound(Struct, frozen=True, eq=False):
    """Samples at a rate. Make one with `b.tone`, `b.noise_sound`, `b.load_sound` or `b.Sound.from_samples`."""

    samples: Array
    """(frames, channels) float32. Full scale is from -1 to 1."""
    rate: int

    def __post_init__(self) -> None:
        seal_fields(self, ("samples",))

    @staticmethod
    def from_samples(samples: ArrayLike, rate: int = RATE) -> "Sound":
        """From (frames,) or (frames, channels) numbers between -1 and 1, at `rate` frames a second."""
        array, rate = np.atleast_1d(samples), whole(rate, "rate", 1, HIGHEST_RATE)
        array = array[:, None] if array.ndim == 1 else array
        check_size(len(array), array.shape[1], rate)
        return Sound(to_array(array, "samples", (None, array.shape[1] or 1)), rate)

    @property
    def channels(self) -> int:
        return int(self.samples.shape[1])

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    @property
    def peak(self) -> float:
        """The size of its largest sample."""
        return float(max(self.samples.max(initial=0), -self.samples.min(initial=0)))

    gain = loudness.gain
    envelope = loudness.envelope
    adsr = loudness.adsr
    decay = loudness.decay
    fade = loudness.fade
    normalized = loudness.normalized
    pan = loudness.pan
    mono = loudness.mono

    lowpass = filters.lowpass
    highpass = filters.highpass
    bandpass = filters.bandpass
    notch = filters.notch
    resonate = filters.resonate
    echo = filters.echo

    trim = editing.trim
    delayed = editing.delayed
    repeat = editing.repeat
    reverse = editing.reverse
    looped = editing.looped
    speed = editing.speed
    resampled = editing.resampled

    __add__ = __radd__ = mixing.add
    __sub__ = mixing.subtract
    __rsub__ = mixing.subtract_from
    __mul__ = __rmul__ = mixing.multiply
    __array_ufunc__ = None  # so that numpy's numbers leave the operators to us

    def check(self) -> None:
        """Raise if this is not a usable sound."""
        check_array(self.samples, "The sound", (None, None))
        if not self.channels:
            raise ScriptError("A sound needs at least one channel.")
        check_size(len(self.samples), self.channels, whole(self.rate, "The sound's rate", 1, HIGHEST_RATE))

    def __repr__(self) -> str:
        return f"<Sound of {self.seconds:g} s>"
