"""From a script's keys, or its function of time, to a channel."""

import math
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core import arguments, limits, transforms, turns
from builder_api.core.arrays import Array
from builder_api.core.errors import ScriptError, describe
from builder_api.values import curves
from builder_api.values.clip import Channel, Path

T = TypeVar("T")
Track: TypeAlias = Mapping[float, T] | Callable[[float], T]
Ease: TypeAlias = Literal[
    "linear", "step", "cubic", "smooth", "in", "out", "anticipate", "overshoot", "bounce", "elastic"
]

SAMPLES_A_SECOND = 60
_DEGREES_A_STEP = 15
_TOLERANCE = 1e-4  # of a quaternion, or of how far any other value ranges


def _anticipating(t: Array) -> Array:
    return np.asarray(t * t * (2.7 * t - 1.7))


def _bouncing(t: Array) -> Array:
    """A fall, and three bounces that are each a quarter as high as the last."""
    arcs = [(0, 0), (6, 3 / 4), (9, 15 / 16), (10.5, 63 / 64)]
    return np.asarray(np.min([((11 * t - middle) / 4) ** 2 + top for middle, top in arcs], axis=0))


# Each curve, and the number of steps that follow it closely enough.
_EASINGS: dict[Ease, tuple[Callable[[Array], Array], int]] = {
    "linear": (lambda t: t, 1),
    "step": (lambda t: t, 1),
    "smooth": (lambda t: t * t * (3 - 2 * t), 24),
    "in": (lambda t: t * t, 24),
    "out": (lambda t: t * (2 - t), 24),
    "anticipate": (_anticipating, 48),
    "overshoot": (lambda t: 1 - _anticipating(1 - t), 48),
    "bounce": (_bouncing, 88),
    "elastic": (lambda t: 1 - (1 - t) ** 4 * np.cos(6 * np.pi * t), 96),
}


class Timing(NamedTuple):
    """How tracks are read. Its fields are a script's arguments, not yet checked."""

    ease: Ease
    loop: bool
    seconds: float | None
    rate: float = SAMPLES_A_SECOND

    def table(
        self, track: Track[Any], subject: str, read: Callable[[Any, str], ArrayLike], *, are_angles: bool = False
    ) -> tuple[Array, Array]:
        """Times, and a row for each. `read` checks one value."""
        arguments.one_of(self.ease, ("cubic", *_EASINGS), "ease")
        if callable(track):
            if self.seconds is None:
                raise ScriptError(f"The {subject} is a function of time, so give its length too, as in seconds=2.")
            times = sample_times(self.length(0), self.rate)
            rows = [read(track(time), f"The {subject} at {time:g} s") for time in times.tolist()]
            return times, np.array(rows, np.float64).reshape(len(times), -1)
        if not isinstance(track, Mapping) or not track:
            raise ScriptError(
                f"The keys for the {subject} must be a dict of {{seconds: value}} with at least one key, "
                f"or a function of time, not {describe(track)}."
            )
        frames = {arguments.number(time, "A key's time", 0): read(value, "A key") for time, value in track.items()}
        times = np.array(sorted(frames))
        limits.CLIP_SECONDS.check(times[-1], "The clip")
        values = np.array([frames[time] for time in times], np.float64).reshape(len(times), -1)
        if self.loop and self.length(times[-1]) > times[-1]:
            times, values = np.append(times, self.length(0)), np.vstack([values, values[0]])
        return self._eased(times, values, are_angles)

    def channel(self, name: str, path: Path, track: Track[Any], read: Callable[[Any, str], ArrayLike]) -> Channel:
        times, values = self.table(track, path, read, are_angles=path == "rotation")
        if path == "rotation":
            values = transforms.quaternions(values)
        elif path in ("glow", "tint"):  # an easing may overshoot
            values = values.clip(0, 1 if path == "tint" else None)
        if callable(track):
            times, values = thinned(path, times, values)
        return Channel.of(name, path, times, values, is_stepped=self.ease == "step" and not callable(track))

    def length(self, last_key: float) -> float:
        """The clip's seconds."""
        # Through text, so that a float32 gives 0.1 and not 0.10000000149.
        length = float(str(last_key)) if self.seconds is None else arguments.number(self.seconds, "seconds", 0)
        limits.CLIP_SECONDS.check(length, "The clip")
        return length

    def _eased(self, times: Array, values: Array, are_angles: bool) -> tuple[Array, Array]:
        fewest = np.ones(len(times) - 1)
        if are_angles and self.ease != "step":  # quaternions take the short way round, so keep them close
            angles = np.abs(np.diff(values, axis=0)).max(axis=1)
            arguments.number(angles.max(initial=0), "The turn between two keys", 0, 360_000)
            fewest = np.maximum(np.ceil(angles / _DEGREES_A_STEP), 1)
        if self.ease == "cubic":
            slopes = _slopes(times, values, self.loop)
            return curves.spline(times, values, slopes, slopes, _TOLERANCE * curves.extent(values), fewest)
        curve, steps = _EASINGS[self.ease]
        times, before, after, along = curves.subdivided(times, np.maximum(fewest, steps))
        return times, values[before] + (values[after] - values[before]) * curve(along)


def sample_times(seconds: float, rate: float) -> Array:
    count = math.ceil(seconds * arguments.number(rate, "rate", 1) - 1e-9)
    limits.KEYS.check(count, "A channel")
    return np.linspace(0, seconds, count + 1)


def thinned(path: Path, times: Array, values: Array, tolerance: float = _TOLERANCE) -> tuple[Array, Array]:
    """Without the keys that their neighbours imply."""
    if path == "rotation":
        values = turns.unbroken(values)
    kept = curves.needed(times, values, tolerance * (1 if path == "rotation" else curves.extent(values)))
    return times[kept], values[kept]


def _slopes(times: Array, values: Array, loops: bool) -> Array:
    """At each key, that of the parabola through it and its neighbours. The ends are at rest, unless they meet."""
    if len(times) < 2:
        return np.zeros_like(values)
    spans = np.diff(times)[:, None]
    rates = np.diff(values, axis=0) / spans
    earlier_spans, earlier_rates = np.roll(spans, 1, axis=0), np.roll(rates, 1, axis=0)
    slopes = (earlier_rates * spans + rates * earlier_spans) / (spans + earlier_spans)
    slopes[0] *= bool(loops)
    return np.vstack([slopes, slopes[0]])
