"""Carrying a body over its feet for one cycle of a gait."""

import numpy as np
from msgspec import Struct

from builder_api.core import turns
from builder_api.core.arguments import Vector
from builder_api.core.arrays import Array, cross
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.ops.motion.footfalls import Footfall
from builder_api.ops.motion.limbs import Limb, joints_of, solve
from builder_api.ops.motion.posing import Poses, lineage
from builder_api.values.clip import Clip
from builder_api.values.skeleton import Skeleton

_SAMPLES = 96  # in a cycle
_STRAIGHTEST = 0.985  # of a leg's length: a knee that straightens fully snaps
_EASY_CROUCH, _DEEPEST_CROUCH = 0.06, 0.5  # of the height of the hips over the feet
_SAG = 0.08  # of that height, over a lame leg
_UP = np.array([0.0, 1.0, 0.0])


class Carriage(Struct, frozen=True):
    """How the body moves, in checked numbers that mean what they do in `gait`."""

    seconds: float
    stride: float | None
    direction: Vector
    on_the_spot: bool
    duty: float
    bob: float
    beats: int
    rock: float
    crouch: float


@memoised
def cycle(skeleton: Skeleton, limbs: list[Limb], steps: list[Footfall], body: Carriage, over: Clip | None) -> Clip:
    legs = [joints_of(skeleton, limb) for limb in limbs]
    roots = sorted({lineage(skeleton, leg.top)[-1] for leg in legs})
    corners = [(step.phase + share) % 1 for step in steps for share in (0, step.duty)]
    shares = np.unique(np.append(np.linspace(0, 1, _SAMPLES + 1), corners).round(5))
    poses = Poses(skeleton, shares * body.seconds, over)
    rest = poses.at_rest[:, :3, 3]
    homes, way = rest[[leg.end for leg in legs]], np.array(body.direction)
    stature = max(float((rest[[leg.top for leg in legs]] - homes)[:, 1].mean()), 0)

    # A walker vaults over its planted leg, and a runner sinks into it.
    sunk = steps[0].phase + body.duty / 2 if body.beats == 2 else min(step.phase for step in steps) + body.duty / 2
    wave = np.cos(2 * np.pi * body.beats * (shares - sunk)) * (1 if body.duty >= 0.5 and body.beats == 2 else -1)
    rise = body.bob * (wave - 1) / 2 - body.crouch - _SAG * stature * np.max([it.sag(shares) for it in steps], axis=0)
    pitch = turns.about(cross(_UP, way)[None], -np.radians(body.rock) * np.cos(2 * np.pi * (shares - sunk)))
    middle = rest[[leg.top for leg in legs]].mean(axis=0)
    for root in roots:
        arm = poses.places(root) - middle
        poses.move(root, rise[:, None] * _UP + turns.applied(pitch, arm) - arm)
        if body.rock:
            poses.turn(root, pitch)

    tops, middles, ends = (np.array([poses.places(leg[:3][part]) for leg in legs]) for part in range(3))
    reaches = _STRAIGHTEST * (np.linalg.norm(middles - tops, axis=2) + np.linalg.norm(ends - middles, axis=2))
    lifted = homes[:, None] + np.array([step.height(shares) for step in steps])[:, :, None] * _UP
    advances = np.array([step.advance(shares) for step in steps])[:, :, None] * way

    hanging, ahead = (np.moveaxis(it, 2, 0).copy() for it in (tops - lifted, advances))

    def crouch_for(stride: float) -> float:
        """How far the body must sink for every foot to reach."""
        x, y, z = hanging - stride * ahead
        room = reaches**2 - x * x - z * z
        return max(float((y - np.sqrt(room)).max()), 0) if room.min() >= 0 else np.inf

    def longest_stride(crouch: float, most: float) -> float:
        low = 0.0
        for _ in range(16):
            low, most = ((low + most) / 2, most) if crouch_for((low + most) / 2) <= crouch else (low, (low + most) / 2)
        return low

    stride, deepest = body.stride, _DEEPEST_CROUCH * stature
    if stride is None:
        sweep = min(0.75 * reaches.min(), _spacing(homes, way))
        stride = longest_stride(min(crouch_for(0) + _EASY_CROUCH * stature, deepest), sweep / body.duty)
    if (crouch := crouch_for(stride)) > deepest:
        if not (most := longest_stride(deepest, stride)):
            raise ScriptError("The legs cannot keep their feet on the ground. Bend their knees more in the skeleton.")
        raise ScriptError(
            f"The legs are too short for a stride of {stride:g} m. Keep it under {most:.3g} m, or lower the duty."
        )
    travel = shares[:, None] * way * (0 if body.on_the_spot else stride)
    for root in roots:
        poses.move(root, travel - crouch * _UP)
    for leg, targets in zip(legs, lifted + stride * advances + travel, strict=True):
        solve(poses, leg, targets, is_level=True)
    return poses.clip(body.seconds)


def _spacing(feet: Array, way: Array) -> float:
    """How far a foot can sweep before it meets one that stands in line with it."""
    gaps = feet[:, None] - feet
    ahead = gaps @ way
    return 0.8 * float(ahead[ahead > 0.9 * np.linalg.norm(gaps, axis=2)].min(initial=np.inf))
