"""The lines that joints move: from each joint to each of its children, or onwards from one that has none."""

from collections.abc import Sequence

import numpy as np

from builder_api.core.arguments import Vector
from builder_api.core.arrays import Array
from builder_api.kernels import skinning
from builder_api.values.skeleton import Skeleton

_STUB = 0.1  # of the parent's bone: enough for a last joint to win all that lies beyond it
_SHORTENED = 0.01  # so that the vertices outside a bend, which are equally near to both bones, part halfway
_GROWTH_ROUNDS, _GUIDES = 3, 2000  # in which last joints find their way, and the most vertices that guide them
_BRANCH = 0.2  # of a bone that branches off: a limb starts inside the trunk, and must not claim it


def bones_of(skeleton: Skeleton, joints: Sequence[int], sight: skinning.Sight | None = None) -> tuple[Array, Array]:
    """Bones as rows of two points, and the joint that moves each. A last joint's points into the surface beyond it."""
    pivots, parents = skeleton.pivots, np.array(skeleton.parents)
    children = np.flatnonzero(np.isin(parents, joints))
    children = children[(pivots[children] != pivots[parents[children]]).any(axis=1)]
    leaves = np.setdiff1d(joints, parents[children])
    behind = pivots[np.where(parents[leaves] < 0, leaves, parents[leaves])]
    owners = np.concatenate([parents[children], leaves])
    heads, tails = pivots[owners], np.vstack([pivots[children], pivots[leaves] + _STUB * (pivots[leaves] - behind)])
    branches = (parents[owners] >= 0) & (np.bincount(parents + 1)[parents[owners] + 1] > 1)
    heads += _BRANCH * (tails - heads) * (branches & np.isin(parents[owners], joints))[:, None]
    for _ in range(_GROWTH_ROUNDS if sight and len(leaves) else 0):
        assert sight
        guides = np.arange(0, len(sight.points), len(sight.points) // _GUIDES + 1)
        seen = sight.bones_under(guides, _shortened(heads, tails))
        seen, points = seen[seen >= 0], sight.points[guides[seen >= 0]]
        counts = np.bincount(seen, minlength=len(owners))
        sums = np.stack([np.bincount(seen, column, len(owners)) for column in points.T], axis=1)
        grown = np.flatnonzero((np.arange(len(owners)) >= len(children)) & (counts > 0))
        tails[grown] = sums[grown] / counts[grown, None]
    return _shortened(heads, tails), owners


def nearest_joint(skeleton: Skeleton, joints: Sequence[int], place: Vector) -> int:
    bones, owners = bones_of(skeleton, joints)
    return int(owners[skinning.nearest_bones(np.array([place]), bones)[0]])


def _shortened(heads: Array, tails: Array) -> Array:
    margins = _SHORTENED * (tails - heads)
    return np.stack([heads + margins, tails - margins], axis=1).astype(np.float32)
