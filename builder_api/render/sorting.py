"""The order in which see-through triangles must be drawn."""

from typing import NamedTuple

import numpy as np

from builder_api.core.arrays import Array
from builder_api.render.camera import Camera

_FEW = 200  # triangles; so few are large, and a depth alone does not order them
_MOST_RUNS = 160  # each costs a change of material


class Order(NamedTuple):
    triangles: Array
    """Far ones first."""
    runs: list[tuple[int, int, int]]
    """The group, the first triangle and the number of triangles."""


def far_to_near(points: Array, groups: list[Array], two_sided: list[bool], camera: Camera) -> Order:
    """Sort the triangles of several groups together. A run is of one group, and faces one way."""
    triangles, sizes = np.concatenate(groups), list(map(len, groups))
    middle = points[triangles[0, 0]]
    scale = float(np.abs(points - middle).max()) or 1.0  # to unit size, which the tolerances are for
    eye = camera.eye
    eye[:3] = (eye[:3] - eye[3] * middle) / (scale if eye[3] else 1)
    corners = ((points - middle) / scale).take(triangles.T, axis=0)
    normals = np.cross(corners[1] - corners[0], corners[2] - corners[0])
    faces_eye = np.einsum("ij,ij->i", normals, eye[:3] - eye[3] * corners[0]) > 0
    seen = np.flatnonzero(faces_eye | np.repeat(two_sided, sizes))
    kinds = (2 * np.repeat(np.arange(len(groups)), sizes) + faces_eye)[seen]

    # Backs by their furthest corner and fronts by their nearest: that is exact for any convex shell.
    nearness = (corners @ camera.axes[2].astype(np.float32))[:, seen]
    order = np.argsort(np.where(faces_eye[seen], nearness.max(axis=0), nearness.min(axis=0)))
    if 1 < len(order) <= _FEW:
        order = order[_by_what_hides_what(corners[:, seen[order]].astype(np.float64), eye)]
    elif np.count_nonzero(np.diff(kinds[order])) > _MOST_RUNS:
        order = order[_in_slabs(kinds[order])]
    kinds = kinds[order]
    firsts = np.flatnonzero(np.diff(kinds, prepend=-1))
    runs = zip((kinds[firsts] // 2).tolist(), firsts.tolist(), np.diff(firsts, append=len(kinds)).tolist(), strict=True)
    return Order(triangles[seen[order]], list(runs))


def _in_slabs(kinds: Array) -> Array:
    """Fewer runs: within each thin slab of depth, a kind's triangles go together, at their mean depth."""
    count, places = int(kinds.max()) + 1, np.arange(len(kinds))
    slabs = max(_MOST_RUNS // int(np.count_nonzero(np.bincount(kinds))), 8)
    bins = places * slabs // len(kinds) * count + kinds
    means = np.bincount(bins, places) / np.maximum(np.bincount(bins), 1)
    return np.argsort(np.argsort(np.argsort(means)).astype(np.int32)[bins], kind="stable")


def _by_what_hides_what(corners: Array, eye: Array) -> list[int]:
    """Each triangle after all that it covers, and otherwise in the order given. Exact unless triangles cross."""
    to_eye, edges = eye[:3] - eye[3] * corners, np.roll(corners, -1, axis=0) - corners
    normals = np.cross(edges[0], edges[1])
    facing = np.sign(np.einsum("ij,ij->i", normals, to_eye[0]))[:, None]

    def lies_beyond(directions: Array, through: Array) -> Array:
        """At [i, j]: whether all of triangle j is on the side of triangle i's plane that its direction points to."""
        directions = directions / np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-30)
        heights = (directions @ corners.transpose(0, 2, 1)).min(axis=0)
        return np.asarray(heights > np.einsum("ij,ij->i", directions, through)[:, None] - 1e-6)

    apart = np.any([lies_beyond(facing * np.cross(edges[side], to_eye[side]), corners[side]) for side in range(3)], 0)
    is_nearer = lies_beyond(-facing * normals, corners[0]) | lies_beyond(facing * normals, corners[0]).T
    covers = is_nearer & ~is_nearer.T & ~apart & ~apart.T
    waiting, order = covers.sum(axis=1), []
    for _ in covers:
        order.append(chosen := int(waiting.argmin()))  # none waits at 0 only in a cycle, which this breaks
        waiting -= covers[:, chosen]
        waiting[chosen] = 2 * len(covers)
    return order
