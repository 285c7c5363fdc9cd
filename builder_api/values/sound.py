"""A sound."""

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from builder_api.core import limits
from builder_api.core.arguments import whole
from builder_api.core.arrays import Array, check_array, seal_fields, to_array


class Sound(Struct, frozen=True, eq=False):
    """Samples at a rate. Make one with `b.Sound.from_samples`."""

    samples: Array
    """(frames, channels) float32, from -1 to 1."""
    rate: int

    def __post_init__(self) -> None:
        seal_fields(self, ("samples",))

    @staticmethod
    def from_samples(samples: ArrayLike, rate: int = 44100) -> "Sound":
        """From (frames,) or (frames, channels) numbers between -1 and 1, at `rate` frames a second."""
        array, rate = np.atleast_1d(samples), whole(rate, "rate", 1)
        limits.SOUND_SECONDS.check(len(array) / rate, "The sound")
        return Sound(to_array(array[:, None] if array.ndim == 1 else array, "samples", (None, None)), rate)

    @property
    def channels(self) -> int:
        return int(self.samples.shape[1])

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def check(self) -> None:
        """Raise if this is not a usable sound."""
        check_array(self.samples, "The sound", (None, None))
        whole(self.rate, "The sound's rate", 1, 384_000)
        limits.SOUND_SECONDS.check(self.seconds, "The sound")

    def __repr__(self) -> str:
        return f"<Sound of {self.seconds:g} s>"
