"""Cutting triangles along level planes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from builder_api.core import limits
from builder_api.core.arguments import Axis, axis_number, whole
from builder_api.core.arrays import Array
from builder_api.core.memo import memoised
from builder_api.kernels.weld import weld_columns
from builder_api.values.mesh_ops.rebuild import with_cuts

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh

_NEAR = 0.01  # of a slice; a vertex this close to a plane counts as on it


@memoised
def sliced(mesh: Mesh, count: int, axis: Axis = "y") -> Mesh:
    """Add edges that cut it into `count` even slices along an axis, without changing its shape."""
    count, along = whole(count, "count", 1, 4096), axis_number(axis)
    low, high = (corner[along] for corner in mesh.bounds)
    if count == 1 or high == low or not len(mesh.triangles):
        return mesh
    heights = (mesh.positions[:, along].astype(np.float64) - low) * (count / (high - low))
    a, b, c = heights.take(mesh.triangles.T)
    is_cut = np.ceil(np.minimum(np.minimum(a, b), c) + _NEAR) <= np.floor(np.maximum(np.maximum(a, b), c) - _NEAR)
    crossed, whole_ones = np.flatnonzero(is_cut), np.flatnonzero(~is_cut)
    edges, shares, pieces, origins = _cut(mesh.triangles.take(crossed, axis=0), heights, len(whole_ones))
    origins = np.concatenate([whole_ones, crossed[origins]])
    order = np.argsort(origins, kind="stable")
    triangles = np.concatenate([mesh.triangles.take(whole_ones, axis=0), pieces]).take(order, axis=0)
    return with_cuts(mesh, edges, shares, triangles, origins[order])


def _cut(triangles: Array, heights: Array, other_count: int) -> tuple[Array, Array, Array, Array]:
    """At each whole height. Gives each cut's edge and how far along it is; then the pieces, and each one's triangle."""
    a, b, c = heights.take(triangles.T)
    ranks = np.stack([1 * (a > b) + (a > c), 1 * (b >= a) + (b > c), 1 * (c >= a) + (c >= b)], axis=1)
    rises = (ranks < ranks[:, [1, 2, 0]]).ravel()
    # Each edge from its lower end, so that both sides of a seam round alike.
    ends = np.stack([triangles.ravel(), triangles[:, [1, 2, 0]].ravel()], axis=1).astype(np.int64)
    ends = np.where(rises[:, None], ends, ends[:, ::-1])
    same, firsts = weld_columns(ends)
    bottoms, tops = heights[ends[firsts].T]
    lowest = np.ceil(bottoms + _NEAR)
    cuts = np.maximum(np.floor(tops - _NEAR) - lowest + 1, 0).astype(np.int64)
    limits.TRIANGLES.check(other_count + len(triangles) + int(cuts[same].sum()), "The sliced mesh")
    edges, steps = _counted(cuts)
    planes = lowest[edges] + steps

    # Two ways lead up a triangle, and each step up either one makes a piece with the other's last vertex.
    sides, steps = _counted(cuts[same] + 1)
    is_last, added = steps == cuts[same[sides]], len(heights) + (cuts.cumsum() - cuts)[same[sides]] + steps
    start, end = np.where(steps == 0, ends[sides, 0], added - 1), np.where(is_last, ends[sides, 1], added)
    end_ranks = np.maximum(ranks, ranks[:, [1, 2, 0]]).ravel()[sides]
    order = np.lexsort((end_ranks, np.concatenate([heights, planes])[end], sides // 3))
    start, end, is_right, origins = start[order], end[order], rises[sides[order]], sides[order] // 3
    across = np.take_along_axis(triangles, ranks.argmin(axis=1)[:, None], axis=1)[origins, 0].astype(np.int64)
    places = np.arange(len(order))
    latest = [np.maximum.accumulate(np.where(is_right == side, places, -1)) for side in (False, True)]
    other = np.where(is_right, *latest)
    has_begun = (other >= 0) & (origins[other] == origins)
    across = np.where(has_begun, end[other], across)
    kept = (across != start) & (across != end)
    pieces = np.where(is_right, [start, end, across], [end, start, across]).T[kept]
    shares = (planes - bottoms[edges]) / (tops - bottoms)[edges]
    return ends[firsts[edges]], shares, pieces, origins[kept]


def _counted(counts: Array) -> tuple[Array, Array]:
    """Each index as often as its count says, and which of those times it is."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
