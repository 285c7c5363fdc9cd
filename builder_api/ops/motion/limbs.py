"""Two-bone inverse kinematics."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from builder_api.core import arguments, turns
from builder_api.core.arguments import Vector
from builder_api.core.arrays import Array, cross, unit
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.ops.motion.posing import Poses, lineage
from builder_api.ops.motion.tracks import SAMPLES_A_SECOND, Ease, Timing, Track, sample_times
from builder_api.values import curves
from builder_api.values.clip import Clip
from builder_api.values.skeleton import Skeleton

_STRAIGHT = 1e-3  # of a limb's length: a middle joint nearer than this to the line gives no way to bend


class Limb(Struct, frozen=True):
    """An arm or a leg, for `b.reach` and `b.gait`. Make one with `b.limb`."""

    end: str
    middle: str | None = None
    top: str | None = None
    bend: Vector | None = None


def limb(end: str, middle: str | None = None, top: str | None = None, *, bend: Vector | None = None) -> Limb:
    """Two bones, where an end joint's name does not say enough: `b.limb("paw", "knee", "hip", bend=(0, 0, -1))`.

    `middle` and `top` are the parents of `end` and `middle` unless given, and any joints between them stay stiff.
    `bend` is the way that the middle joint points. Without it the limb bends as it does at rest; if straight, forwards.
    """
    joints = arguments.name_or_none(middle, "middle joint"), arguments.name_or_none(top, "top joint")
    return Limb(arguments.text(end, "end"), *joints, None if bend is None else arguments.vector(bend, "bend"))


def reach(
    skeleton: Skeleton,
    end: str | Limb,
    target: Track[Vector] | Vector,
    *,
    pole: Track[Vector] | Vector | None = None,
    level: bool = False,
    softness: float = 0.03,
    over: Clip | None = None,
    ease: Ease = "linear",
    loop: bool = False,
    seconds: float | None = None,
    rate: float = SAMPLES_A_SECOND,
) -> Clip:
    """A clip that bends the two bones above a joint to take it to a point: a fixed one, keys or a function of time.

    `b.reach(rig, "hand.L", {0: (0.3, 1, 0.1), 1: (0.2, 1.5, 0.4)}, pole=(1, 1, -1))`. The elbow points to `pole`.
    The limb slows down as it straightens, over `softness` of its length. With `level` the joint keeps the tilt that it
    has at rest. `over` is a clip that moves the body meanwhile, and is part of the result.
    """
    if over is not None and seconds is None:
        seconds = arguments.instance(over, Clip, "over").seconds or None
    timing = Timing(ease, loop, seconds, rate)
    tables = [
        timing.table(it if callable(it) or hasattr(it, "keys") else {0: it}, name, arguments.vector)  # type: ignore[arg-type]
        for name, it in (("target", target), ("pole", pole))
        if it is not None or name == "target"
    ]
    length = timing.length(max(times[-1] for times, _ in tables))
    corners = np.concatenate([times for times, _ in tables]).astype(np.float32)
    jumps = curves.just_before(corners) if ease == "step" else corners
    times = np.unique(np.concatenate([sample_times(length, rate), corners, jumps]).astype(np.float32)).astype(
        np.float64
    )
    times = times[times <= np.float32(length)]
    paths = [_along(*table, times, is_stepped=ease == "step") for table in tables]
    return _reached(
        skeleton, end, over, times, paths, arguments.number(softness, "softness", 0, 0.5), bool(level), length
    )


@memoised
def _reached(
    skeleton: Skeleton,
    end: str | Limb,
    over: Clip | None,
    times: Array,
    paths: list[Array],
    softness: float,
    is_level: bool,
    seconds: float,
) -> Clip:
    """`paths` are the target's and, if there is one, the pole's."""
    poses, (targets, *poles) = Poses(skeleton, times, over), paths
    solve(poses, joints_of(skeleton, end), targets, poles[0] if poles else None, softness, is_level=is_level)
    return poses.clip(seconds)


class Joints(NamedTuple):
    """A limb in one skeleton."""

    top: int
    middle: int
    end: int
    bend: Vector | None


def joints_of(skeleton: Skeleton, given: str | Limb) -> Joints:
    named = given if isinstance(given, Limb) else limb(given)
    found = [skeleton.index(named.end)]
    for name in (named.middle, named.top):
        above, lower = lineage(skeleton, found[-1])[1:], skeleton.names[found[-1]]
        if name is None and not above:
            raise ScriptError(
                f'The limb that ends in "{named.end}" needs two joints above it, but "{lower}" is a root.'
            )
        found.append(above[0] if name is None else skeleton.index(name))
        if found[-1] not in above:
            raise ScriptError(f'"{lower}" does not hang from "{name}". Name a limb\'s joints from its end upwards.')
    return Joints(found[2], found[1], found[0], None if named.bend is None else arguments.vector(named.bend, "bend"))


def solve(
    poses: Poses, joints: Joints, targets: Array, poles: Array | None = None, softness: float = 0, *, is_level: bool
) -> None:
    """Bend the limb in its own plane, as a hinge does, and then swing that plane to the target and the pole."""
    top, middle, end = (poses.places(joint) for joint in joints[:3])
    upper, lower = np.linalg.norm(middle - top, axis=1), np.linalg.norm(end - middle, axis=1)
    if not (upper.all() and lower.all()):
        name = poses.skeleton.names[joints.end]
        raise ScriptError(f'The limb that ends in "{name}" has two joints in one place. Name others with b.limb.')
    line, aim, length = unit(end - top), unit(targets - top), upper + lower
    wanted = poles - top if poles is not None else None if joints.bend is None else np.tile(joints.bend, (len(top), 1))
    straight_on = _sideways(
        line, (0, 0, 1) if wanted is None else wanted[0], _sideways(line, (0, 0, 1), _any_side(line))
    )
    side = _sideways(line, (middle - top) / length[:, None], straight_on, _STRAIGHT)
    hinge = cross(line, side)

    span = _softened(np.linalg.norm(targets - top, axis=1) / length, softness) * length
    span = np.maximum(span, np.abs(upper - lower) + 1e-9 * length)
    lift = _corner(upper, span, lower) - _angle(middle - top, line, side)
    drop = -_corner(lower, span, upper) - _angle(end - middle, line, side)

    swing = turns.about(_sideways(line, cross(line, aim), hinge), np.arccos(_dot(line, aim).clip(-1, 1)))
    if wanted is not None:
        swung = turns.applied(swing, side)
        twist = _angle(_sideways(aim, wanted, swung), swung, cross(aim, swung))
        swing = turns.product(turns.about(aim, twist), swing)
    poses.turn(joints.middle, turns.about(hinge, drop - lift))
    poses.turn(joints.top, turns.product(swing, turns.about(hinge, lift)))
    if is_level:
        at_rest = turns.axes_of(poses.at_rest[joints.end])
        poses.turn(joints.end, turns.of_matrices(at_rest @ turns.axes_of(poses.matrices(joints.end)).swapaxes(1, 2)))


def _along(times: Array, values: Array, at: Array, *, is_stepped: bool) -> Array:
    if is_stepped:
        return values[np.searchsorted(times[1:].astype(np.float32), at, "right")]
    return np.stack([np.interp(at, times, column) for column in values.T], axis=1)


def _softened(shares: Array, softness: float) -> Array:
    """A limb's span as a share of its length. Along a parabola, the middle joint comes to rest at a finite speed."""
    beyond = np.clip(shares - 1 + softness, 0, 2 * softness)
    return np.asarray(np.minimum(shares, 1 + softness) - beyond**2 / (4 * softness or 1))


def _dot(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", first, second))


def _angle(vectors: Array, zero: Array, quarter: Array) -> Array:
    return np.asarray(np.arctan2(_dot(vectors, quarter), _dot(vectors, zero)))


def _corner(first: Array, second: Array, opposite: Array) -> Array:
    return np.asarray(np.arccos(np.clip((first**2 + second**2 - opposite**2) / (2 * first * second), -1, 1)))


def _sideways(lines: Array, ways: Array | Vector, otherwise: Array, least: float = 1e-7) -> Array:
    """The part of each way that is at right angles to its line, at length 1."""
    across = ways - lines * (lines * ways).sum(axis=1, keepdims=True)
    return np.where(np.linalg.norm(across, axis=1, keepdims=True) > least, unit(across), otherwise)


def _any_side(lines: Array) -> Array:
    """For lines along Z."""
    return unit(cross(lines, (1, 0, 0)))
