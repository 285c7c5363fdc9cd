"""Clips from keyframes, or from functions of time."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import structs

from builder_api.core import arguments, limits
from builder_api.core.arguments import Vector
from builder_api.core.color import Color, rgba
from builder_api.core.errors import ScriptError
from builder_api.ops.motion.posing import Poses
from builder_api.ops.motion.tracks import SAMPLES_A_SECOND, Ease, Timing, Track
from builder_api.values.clip import COLUMNS, Channel, Clip, Path
from builder_api.values.skeleton import Skeleton


def keys(
    joint: str,
    *,
    rotate: Track[Vector] | None = None,
    translate: Track[Vector] | None = None,
    scale: Track[Vector | float] | None = None,
    ease: Ease = "linear",
    loop: bool = False,
    seconds: float | None = None,
    rate: float = SAMPLES_A_SECOND,
    skeleton: Skeleton | None = None,
) -> Clip:
    """A clip that moves one joint through {seconds: (x, y, z)} keys, or by a function of time for `seconds`.

    `b.keys("lid", rotate={0: (0, 0, 0), 0.6: (-100, 0, 0)}, ease="smooth")`. Angles are as in `mesh.rotate`,
    and 0 to 360 is a whole turn. For a loaded model give its `skeleton`: keys then count from its rest pose, in the
    model's axes and metres.
    """
    name, timing = arguments.text(joint, "joint"), Timing(ease, loop, seconds, rate)
    given: dict[Path, Track[Vector] | Track[Vector | float] | None]
    given = {"translation": translate, "rotation": rotate, "scale": scale}
    channels = [
        timing.channel(name, path, track, arguments.triple if path == "scale" else arguments.vector)
        for path, track in given.items()
        if track is not None
    ]
    if not channels:
        raise ScriptError("keys needs rotate, translate or scale, as in rotate={0: (0, 0, 0), 1: (90, 0, 0)}.")
    return _timed(channels if skeleton is None else [_from_rest(it, skeleton) for it in channels], timing)


def morph_keys(
    name: str,
    weights: Track[float],
    *,
    ease: Ease = "linear",
    loop: bool = False,
    seconds: float | None = None,
    rate: float = SAMPLES_A_SECOND,
) -> Clip:
    """A clip that takes a morph through {seconds: weight} keys: `b.morph_keys("blink", {0: 0, 0.1: 1, 0.2: 0})`."""
    timing = Timing(ease, loop, seconds, rate)
    return _timed([timing.channel(arguments.text(name, "name"), "morph", weights, arguments.number)], timing)


def material_keys(
    slot: str = "*",
    *,
    glow: Track[float] | None = None,
    tint: Track[Color] | None = None,
    ease: Ease = "linear",
    loop: bool = False,
    seconds: float | None = None,
    rate: float = SAMPLES_A_SECOND,
) -> Clip:
    """A clip that multiplies the glow or the tint of one slot's material, or with "*" of all.

    `b.material_keys("eyes", glow={0: 1, 0.5: 4}, tint={0: "white", 0.5: "red"})`.
    """
    name, timing, channels = arguments.text(slot, "slot"), Timing(ease, loop, seconds, rate), []
    if glow is not None:
        channels.append(timing.channel(name, "glow", glow, lambda value, subject: arguments.number(value, subject, 0)))
    if tint is not None:
        channels.append(timing.channel(name, "tint", tint, lambda value, _: rgba(value)))
    if not channels:
        raise ScriptError("material_keys needs glow or tint, as in glow={0: 1, 0.5: 4}.")
    return _timed(channels, timing)


def clip(clips: Iterable[Clip], seconds: float | None = None) -> Clip:
    """Clips played together, for as long as the longest or for `seconds`: `b.clip([b.keys(...), b.keys(...)])`.

    Where two move the same property of a joint, the later wins. Events beyond the end are dropped.
    """
    listed = [clips] if isinstance(clips, Clip) else [arguments.instance(c, Clip, "Each item in clip") for c in clips]
    length = Timing("linear", False, seconds).length(max((item.seconds for item in listed), default=0.0))
    events = tuple(dict.fromkeys(event for item in listed for event in item.events if event.at <= length))
    limits.CUES.check(len(events), "The clip")
    return Clip(tuple(channel for item in listed for channel in item.channels), length, events)


def _timed(channels: Sequence[Channel], timing: Timing) -> Clip:
    return Clip(tuple(channels), timing.length(max(channel.times[-1] for channel in channels)))


def _from_rest(channel: Channel, skeleton: Skeleton) -> Channel:
    poses = Poses(skeleton, channel.times)
    change = {"translation": poses.move, "rotation": poses.turn, "scale": poses.scale}[channel.path]
    joint = skeleton.index(channel.joint)
    change(joint, channel.values)
    return structs.replace(channel, values=poses.rows(joint)[:, COLUMNS[channel.path]].astype(np.float32))
