"""An animation."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct, structs

from builder_api.core import limits
from builder_api.core.arguments import Names, instance, names, number, one_of, text
from builder_api.core.arrays import Array, check_array, seal_fields
from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.values import curves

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

    @staticmethod
    def of(name: str, path: Path, times: Array, values: Array, *, is_stepped: bool = False) -> "Channel":
        """From numbers of any precision. Two keys at one time make a jump."""
        return Channel(name, path, curves.rising(times), values.astype(np.float32), "step" if is_stepped else "linear")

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

    def at(self, time: float | Array) -> Array:
        """A row of four for each channel; or, of a single channel, for each of some times."""
        bits = np.asarray(np.maximum(time, 0.0) + 0.0, np.float32).view(np.int32)
        after = self._order.searchsorted(self._starts + bits, "right")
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

    def retimed(self, seconds: float) -> "Clip":
        """Faster or slower, so that it takes `seconds`: `walk.retimed(0.6)`."""
        limits.CLIP_SECONDS.check(length := number(seconds, "seconds", 1e-3), "The clip")
        factor = length / self.seconds if self.seconds else 1
        channels = (_rekeyed(it, it.times * np.float64(factor), it.values) for it in self._played().values())
        return Clip(tuple(channels), length, _moved(self.events, 0, factor, length))

    def trimmed(self, start: float = 0, end: float | None = None) -> "Clip":
        """The stretch between two times in seconds: `attack.trimmed(0.2, 0.9)`."""
        start = number(start, "start", 0, self.seconds)
        end = self.seconds if end is None else number(end, "end", start, self.seconds)
        events = [event for event in self.events if start <= event.at <= end]
        channels = tuple(_stretch(channel, start, end) for channel in self._played().values())
        return Clip(channels, end - start, _moved(events, -start, 1, end - start))

    def reversed(self) -> "Clip":
        """Played backwards: `close = open.reversed()`."""
        channels = []
        for channel in self._played().values():
            values = channel.values[::-1]
            if channel.interpolation == "step":  # a key holds until the next, which is now the one before
                values = np.vstack([values[1:], values[-1]])
            channels.append(_rekeyed(channel, np.float32(self.seconds) - channel.times[::-1], values))
        return Clip(tuple(channels), self.seconds, _moved(self.events[::-1], self.seconds, -1, self.seconds))

    def then(self, other: "Clip", blend: float = 0) -> "Clip":
        """This and then another, with `blend` seconds between them to glide: `crouch.then(jump, blend=0.1)`.

        What only one of the two moves holds its nearest key during the other.
        """
        start = self.seconds + number(blend, "blend", 0)
        length = start + instance(other, Clip, "other").seconds
        channels = self._played()
        for key, second in other._played().items():
            first = channels.get(key)
            channels[key] = _joined(first, second, start) if first else _rekeyed(second, second.times + start)
        whole = Clip(tuple(channels.values()), length, self.events + _moved(other.events, start, 1, length))
        whole.check()
        return whole

    def only(self, moved: Names) -> "Clip":
        """With just these joints, morphs or slots moving: `wave.only(rig.below("shoulder.L"))`."""
        wanted = self._among_moved(moved)
        return structs.replace(self, channels=tuple(it for it in self.channels if it.joint in wanted))

    def without(self, moved: Names) -> "Clip":
        """With these joints, morphs or slots left alone: `walk.without("head")`."""
        unwanted = self._among_moved(moved)
        return structs.replace(self, channels=tuple(it for it in self.channels if it.joint not in unwanted))

    def _among_moved(self, given: Names) -> set[str]:
        """A clip seldom moves every joint of a limb, so only names that all miss are a mistake."""
        listed, known = names(given, "joint"), dict.fromkeys(channel.joint for channel in self.channels)
        if listed and known.keys().isdisjoint(listed):
            raise ScriptError(f'The clip does not move "{listed[0]}".{did_you_mean(listed[0], known, "It moves")}')
        return set(listed)

    def _played(self) -> dict[tuple[str, Path], Channel]:
        """The channels that count, each with keys at the clip's start and end, and none beyond."""
        self.check()
        return {(it.joint, it.path): _stretch(it, 0, self.seconds) for it in self.channels}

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


def sampled(channel: Channel, times: Array) -> Array:
    """A checked channel's value at each of some times."""
    return Keys([channel]).at(times.astype(np.float64))[:, : WIDTHS[channel.path]]


def _rekeyed(channel: Channel, times: Array, values: Array | None = None) -> Channel:
    values = channel.values if values is None else values
    return Channel.of(channel.joint, channel.path, times, values, is_stepped=channel.interpolation == "step")


def _stretch(channel: Channel, start: float, end: float) -> Channel:
    ends = np.array([start, end], np.float32)
    if start == channel.times[0] == 0 and ends[1] == channel.times[-1]:
        return channel
    first, last = sampled(channel, ends)
    if ends[0] == ends[1]:
        return _rekeyed(channel, np.zeros(1), first[None])
    inside = (channel.times > ends[0]) & (channel.times < ends[1])
    times = np.concatenate([[0], channel.times[inside] - np.float64(start), [end - start]])
    return _rekeyed(channel, times, np.vstack([first, channel.values[inside], last]))


def _joined(first: Channel, second: Channel, start: float) -> Channel:
    if first.interpolation != second.interpolation:
        first, second = _gliding(first), _gliding(second)
    limits.KEYS.check(len(first.times) + len(second.times), "A channel")
    early, kept = np.unique(np.minimum(first.times, curves.just_before(np.array(start))), return_index=True)
    return _rekeyed(first, np.append(early, second.times + start), np.vstack([first.values[kept], second.values]))


def _gliding(channel: Channel) -> Channel:
    """The same motion in linear keys."""
    if channel.interpolation != "step":
        return channel
    times = np.stack([curves.just_before(channel.times), channel.times], axis=1).ravel()
    return Channel.of(channel.joint, channel.path, times[1:], channel.values.repeat(2, axis=0)[:-1])


def _moved(events: Sequence[Event], offset: float, factor: float, seconds: float) -> tuple[Event, ...]:
    return tuple(structs.replace(event, at=min(offset + event.at * factor, seconds)) for event in events)
