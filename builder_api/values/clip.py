"""An animation."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct, structs

from builder_api.core import limits
from builder_api.core.arguments import Names, instance, names, number, one_of, text
from builder_api.core.arrays import Array, check_array, seal_fields
from builder_api.core.errors import ScriptError

Path: TypeAlias = Literal["translation", "rotation", "scale", "morph", "glow", "tint"]

# Where each of a joint's paths lies in a row of Skeleton.rest.
COLUMNS: dict[Path, slice] = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}
WIDTHS: dict[Path, int] = {"translation": 3, "rotation": 4, "scale": 3, "morph": 1, "glow": 1, "tint": 4}


class Channel(Struct, frozen=True, eq=False):
    """Keys for one property of one joint, morph or material. Rotations are quaternions.

    A glow multiplies the material's own, and so does a tint, which is sRGB and alpha.
    """

    joint: str
    """The joint's name; or the morph's; or, for a glow or a tint, the slot's, with "*" for all."""
    path: Path
    times: Array
    values: Array
    interpolation: Literal["linear", "step"] = "linear"

    def __post_init__(self) -> None:
        seal_fields(self, ("times", "values"))

    def at(self, time: float) -> Array:
        """The value at a time in seconds. The first and the last key hold beyond their own."""
        self.check()
        if time >= self.times[-1]:
            return np.array(self.values[-1], np.float64)
        return Keys([self]).at(time)[0, : self.values.shape[1]]

    def check(self) -> None:
        """Raise if these are not usable keys."""
        subject = f'The {self.path} of "{self.joint}"'
        check_array(self.times, subject, (None,))
        check_array(self.values, subject, (len(self.times), WIDTHS[one_of(self.path, tuple(WIDTHS), "path")]))
        if not len(self.times) or self.times[0] < 0 or (self.times[1:] <= self.times[:-1]).any():
            raise ScriptError(f"{subject} needs at least one key, at rising times from 0 on.")


class Keys:
    """Channels laid end to end, so that all are sampled in one step."""

    def __init__(self, channels: Sequence[Channel]) -> None:
        counts = np.array([len(channel.times) for channel in channels])
        self._lasts = counts.cumsum() - 1
        self._firsts = self._lasts + 1 - counts
        self._times = np.concatenate([channel.times for channel in channels], dtype=np.float32)
        # A float32's bits rise with it, so these numbers order the keys by channel, and then exactly by time.
        self._starts = np.arange(len(channels), dtype=np.int64) << 32
        self._order = self._starts.repeat(counts) + np.abs(self._times).view(np.int32)
        self._values = np.zeros((len(self._times), 4), np.float32)
        for first, channel in zip(self._firsts, channels, strict=True):
            self._values[first : first + len(channel.values), : channel.values.shape[1]] = channel.values
        self._glides = np.array([channel.interpolation != "step" for channel in channels])
        self._turns = np.array([channel.path == "rotation" for channel in channels])

    def at(self, time: float) -> Array:
        """A row of four for each channel."""
        after = self._order.searchsorted(self._starts + np.float32(max(time, 0.0) + 0.0).view(np.int32), "right")
        before, after = np.maximum(after - 1, self._firsts), np.minimum(after, self._lasts)
        start, first, second = (
            it.astype(np.float64) for it in (self._times[before], self._values[before], self._values[after])
        )
        along = np.clip((time - start) / np.maximum(self._times[after] - start, 1e-30), 0, 1) * self._glides
        agreement = np.einsum("ij,ij->i", first, second)
        angle, shares = np.maximum(np.arccos(np.minimum(np.abs(agreement), 1)), 1e-6), np.array([1 - along, along])
        early, late = np.where(self._turns, np.sin(shares * angle) / np.sin(angle), shares)
        late *= np.where(self._turns & (agreement < 0), -1, 1)  # the short way round
        return np.asarray(first * early[:, None] + second * late[:, None])


class Event(Struct, frozen=True):
    """A moment in a clip, with what it starts by name."""

    at: float
    name: str
    sounds: tuple[str, ...] = ()
    particles: tuple[str, ...] = ()


class Clip(Struct, frozen=True, eq=False):
    """Joints, morphs and materials changing over time. Make one with `b.keys` or `b.clip`."""

    channels: tuple[Channel, ...]
    seconds: float
    events: tuple[Event, ...] = ()

    def with_event(self, at: float, name: str, sound: Names = None, particles: Names = None) -> "Clip":
        """Mark a moment, which plays these each time the clip passes it: `walk.with_event(0.4, "step", "thud")`."""
        time = number(at, "An event's time", 0, self.seconds)
        event = Event(time, text(name, "name"), names(sound, "sound"), names(particles, "particles"))
        return structs.replace(self, events=(*self.events, event))

    def check(self) -> None:
        """Raise if this is not a usable clip."""
        limits.CLIP_SECONDS.check(number(self.seconds, "The clip's seconds", 0), "The clip")
        limits.CUES.check(len(self.events), "The clip")
        for event in self.events:
            number(instance(event, Event, "An event").at, "An event's time", 0, self.seconds)
        for channel in self.channels:
            channel.check()

    def __repr__(self) -> str:
        return f"<Clip of {self.seconds:g} s>"
