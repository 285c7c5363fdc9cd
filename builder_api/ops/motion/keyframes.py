"""Clips from keyframes."""

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np

from builder_api.core import arguments, limits, transforms
from builder_api.core.arguments import Vector
from builder_api.core.arrays import Array
from builder_api.core.errors import ScriptError
from builder_api.values.clip import Channel, Clip, Path

Ease: TypeAlias = Literal["linear", "smooth", "in", "out", "step"]

_CURVES: dict[Ease, Callable[[Array], Array]] = {
    "linear": lambda t: t,
    "step": lambda t: t,
    "smooth": lambda t: t * t * (3 - 2 * t),
    "in": lambda t: t * t,
    "out": lambda t: t * (2 - t),
}
_EASED_STEPS = 24
_DEGREES_A_STEP = 15


def keys(
    joint: str,
    *,
    rotate: Mapping[float, Vector] | None = None,
    translate: Mapping[float, Vector] | None = None,
    scale: Mapping[float, Vector | float] | None = None,
    ease: Ease = "linear",
) -> Clip:
    """A clip that moves one joint from its rest pose through {seconds: (x, y, z)} keys.

    `b.keys("lid", rotate={0: (0, 0, 0), 0.6: (-100, 0, 0)}, ease="smooth")`. Angles are as in `mesh.rotate`,
    and 0 to 360 is a whole turn.
    """
    name, ease = arguments.text(joint, "joint"), arguments.one_of(ease, tuple(_CURVES), "ease")
    given: dict[Path, Mapping[float, Vector | float] | None]
    given = {"translation": translate, "rotation": rotate, "scale": scale}
    channels = tuple(_channel(name, path, frames, ease) for path, frames in given.items() if frames is not None)
    if not channels:
        raise ScriptError("keys needs rotate, translate or scale, as in rotate={0: (0, 0, 0), 1: (90, 0, 0)}.")
    return Clip(channels, max(float(str(channel.times[-1])) for channel in channels))


def clip(clips: Iterable[Clip], seconds: float | None = None) -> Clip:
    """Clips played together, for as long as the longest or for `seconds`: `b.clip([b.keys(...), b.keys(...)])`."""
    listed = [clips] if isinstance(clips, Clip) else [arguments.instance(c, Clip, "Each item in clip") for c in clips]
    longest = max((item.seconds for item in listed), default=0.0)
    length = longest if seconds is None else arguments.number(seconds, "seconds", 0)
    limits.CLIP_SECONDS.check(length, "The clip")
    return Clip(tuple(channel for item in listed for channel in item.channels), length)


def _channel(joint: str, path: Path, frames: Mapping[float, Vector | float], ease: Ease) -> Channel:
    if not isinstance(frames, Mapping) or not frames:
        raise ScriptError(f"The keys for the {path} must be a dict of {{seconds: (x, y, z)}}, with at least one key.")
    rows = sorted(
        (
            arguments.number(time, "A key's time", 0),
            *arguments.vector((value,) * 3 if path == "scale" and np.isscalar(value) else value, "A key"),
        )
        for time, value in frames.items()
    )
    limits.CLIP_SECONDS.check(rows[-1][0], "The clip")
    samples = [np.array(rows[:1])]
    for start, end in pairwise(np.array(rows)):
        steps = 1 if ease in ("linear", "step") else _EASED_STEPS
        if path == "rotation" and ease != "step":  # quaternions take the short way round, so keep them close
            turn = arguments.number(np.abs(end - start)[1:].max(), "The turn between two keys", 0, 360_000)
            steps = max(steps, math.ceil(turn / _DEGREES_A_STEP))
        along = np.linspace(0, 1, steps + 1)[1:, None]
        samples.append(start + (end - start) * np.hstack([along, *[_CURVES[ease](along)] * 3]))
    table = np.concatenate(samples)
    times, distinct = np.unique(table[:, 0].astype(np.float32), return_index=True)
    values = transforms.quaternions(table[distinct, 1:]) if path == "rotation" else table[distinct, 1:]
    return Channel(joint, path, times, values.astype(np.float32), "step" if ease == "step" else "linear")
