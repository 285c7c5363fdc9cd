"""The lines that joints move: from each joint to each of its children, or onwards from one that has none."""

from collections.abc import Sequence

import numpy as np

from builder_api.core.arguments import Vector
from builder_api.core.arrays import Array
from builder_api.kernels import skinning
from builder_api.values.skeleton import Skeleton

_STUB = 0.1  # of the parent's bone: enough for a last joint to win all that lies beyond it
_SHORTENED = 0.01  # so that the vertices outside a bend, which are equally near to both bones, part halfway


def bones_of(skeleton: Skeleton, joints: Sequence[int], points: Array) -> tuple[Array, Array]:
    """Bones as rows of two points, and the joint that moves each. A last joint's points into the surface beyond it."""
    pivots, parents = skeleton.pivots, np.array(skeleton.parents)
    children = np.flatnonzero(np.isin(parents, joints))
    children = children[(pivots[children] != pivots[parents[children]]).any(axis=1)]
    leaves = np.setdiff1d(joints, parents[children])
    behind = pivots[np.where(parents[leaves] < 0, leaves, parents[leaves])]
    owners = np.concatenate([parents[children], leaves])
    heads, tails = pivots[owners], np.vstack([pivots[children], pivots[leaves] + _STUB * (pivots[leaves] - behind)])
    if len(points) and len(leaves):
        nearest = skinning.nearest_bones(points, _shortened(heads, tails))
        counts = np.bincount(nearest, minlength=len(owners))
        sums = np.stack([np.bincount(nearest, column, len(owners)) for column in points.T], axis=1)
        grown = np.flatnonzero((np.arange(len(owners)) >= len(children)) & (counts > 0))
        tails[grown] = sums[grown] / counts[grown, None]
    return _shortened(heads, tails), owners


def nearest_joint(skeleton: Skeleton, joints: Sequence[int], place: Vector) -> int:
    bones, owners = bones_of(skeleton, joints, np.zeros((0, 3)))
    return int(owners[skinning.nearest_bones(np.array([place]), bones)[0]])


def _shortened(heads: Array, tails: Array) -> Array:
    margins = _SHORTENED * (tails - heads)
    return np.stack([heads + margins, tails - margins], axis=1).astype(np.float32)
