"""An animation."""

from typing import Literal, TypeAlias

from msgspec import Struct

from builder_api.core import limits
from builder_api.core.arguments import number
from builder_api.core.arrays import Array, check_array, seal_fields
from builder_api.core.errors import ScriptError

Path: TypeAlias = Literal["translation", "rotation", "scale"]

# Where each path lies in a row of Skeleton.rest.
COLUMNS: dict[Path, slice] = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}


class Channel(Struct, frozen=True, eq=False):
    """Keys for one property of one joint. Rotations are quaternions."""

    joint: str
    path: Path
    times: Array
    values: Array
    interpolation: Literal["linear", "step"] = "linear"

    def __post_init__(self) -> None:
        seal_fields(self, ("times", "values"))

    def check(self) -> None:
        """Raise if these are not usable keys."""
        subject = f'The {self.path} of "{self.joint}"'
        check_array(self.times, subject, (None,))
        check_array(self.values, subject, (len(self.times), 4 if self.path == "rotation" else 3))
        if not len(self.times) or self.times[0] < 0 or (self.times[1:] <= self.times[:-1]).any():
            raise ScriptError(f"{subject} needs at least one key, at rising times from 0 on.")


class Clip(Struct, frozen=True, eq=False):
    """Joints moving over time. Make one with `b.clip`."""

    channels: tuple[Channel, ...]
    seconds: float

    def check(self) -> None:
        """Raise if this is not a usable clip."""
        limits.CLIP_SECONDS.check(number(self.seconds, "The clip's seconds", 0), "The clip")
        for channel in self.channels:
            channel.check()

    def __repr__(self) -> str:
        return f"<Clip of {self.seconds:g} s>"
