"""An animation."""

from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct

from builder_api.core import limits
from builder_api.core.arguments import number, one_of
from builder_api.core.arrays import Array, check_array, seal_fields
from builder_api.core.errors import ScriptError

Path: TypeAlias = Literal["translation", "rotation", "scale", "morph"]

# Where each of a joint's paths lies in a row of Skeleton.rest.
COLUMNS: dict[Path, slice] = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}
_WIDTHS: dict[Path, int] = {"translation": 3, "rotation": 4, "scale": 3, "morph": 1}


class Channel(Struct, frozen=True, eq=False):
    """Keys for one property of one joint, or for the weight of one morph. Rotations are quaternions."""

    joint: str
    """The joint's name or, where `path` is "morph", the morph's."""
    path: Path
    times: Array
    values: Array
    interpolation: Literal["linear", "step"] = "linear"

    def __post_init__(self) -> None:
        seal_fields(self, ("times", "values"))

    def at(self, time: float) -> Array:
        """The value at a time in seconds. The first and the last key hold beyond their own."""
        after = int(np.searchsorted(self.times, np.float32(time), side="right"))
        first: Array = self.values[max(after - 1, 0)].astype(np.float64)
        if after in (0, len(self.times)) or self.interpolation == "step":
            return first
        second = self.values[after].astype(np.float64)
        start, end = self.times[after - 1 : after + 1].tolist()
        along = (time - start) / (end - start)
        shares = np.array([1 - along, along])
        if self.path == "rotation":
            second *= np.copysign(1, first @ second)
            if (angle := np.arccos(min(first @ second, 1))) > 1e-3:
                shares = np.sin(shares * angle) / np.sin(angle)
        return np.asarray(shares @ [first, second])

    def check(self) -> None:
        """Raise if these are not usable keys."""
        subject = f'The {self.path} of "{self.joint}"'
        check_array(self.times, subject, (None,))
        check_array(self.values, subject, (len(self.times), _WIDTHS[one_of(self.path, tuple(_WIDTHS), "path")]))
        if not len(self.times) or self.times[0] < 0 or (self.times[1:] <= self.times[:-1]).any():
            raise ScriptError(f"{subject} needs at least one key, at rising times from 0 on.")


class Clip(Struct, frozen=True, eq=False):
    """Joints moving and morphs changing over time. Make one with `b.clip`."""

    channels: tuple[Channel, ...]
    seconds: float

    def check(self) -> None:
        """Raise if this is not a usable clip."""
        limits.CLIP_SECONDS.check(number(self.seconds, "The clip's seconds", 0), "The clip")
        for channel in self.channels:
            channel.check()

    def __repr__(self) -> str:
        return f"<Clip of {self.seconds:g} s>"
