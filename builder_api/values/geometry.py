"""The array arithmetic behind Mesh's methods."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from builder_api.core.arguments import Vector
from builder_api.core.arrays import Array, sealed
from builder_api.core.errors import ScriptError
from builder_api.values.pieces import Submesh

_LAST_JOINT = 0xFFFF
_BATCH = 500_000  # triangles; the work on each takes 300 bytes, and the largest mesh must fit in a worker


def shifted(points: Array, offset: Vector) -> Array:
    # A column at a time is several times faster than broadcasting over rows of three.
    moved = points.copy()
    for axis, distance in enumerate(offset):
        if distance:
            moved[:, axis] += distance
    return sealed(moved)


def bounds(points: Array) -> tuple[Vector, Vector]:
    if not len(points):
        return (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)
    x, y, z = np.ascontiguousarray(points.T)
    return (float(x.min()), float(y.min()), float(z.min())), (float(x.max()), float(y.max()), float(z.max()))


def face_normals(points: Array, triangles: Array) -> Array:
    """Each triangle's unit normal, or zeros if it has no area."""
    normals = np.empty((len(triangles), 3))
    for batch, facing, areas, _ in _faces(points, triangles):
        normals[batch] = (facing / np.where(areas > 0, 2 * areas, 1)).T
    return normals


def face_areas(points: Array, triangles: Array) -> Array:
    return np.concatenate([areas for _, _, areas, _ in _faces(points, triangles)])


def random_spots(points: Array, triangles: Array, draws: Array) -> tuple[Array, Array]:
    """For rows of three numbers from 0 to 1, spots evenly over a surface: three vertices, and a share of each."""
    areas = np.cumsum(face_areas(points, triangles))
    if not len(areas) or not areas[-1]:
        return triangles[:0], np.zeros((0, 3))
    root = np.sqrt(draws[:, 1])
    shares = np.stack([1 - root, root * (1 - draws[:, 2]), root * draws[:, 2]], axis=1)
    return triangles[np.searchsorted(areas, draws[:, 0] * areas[-1])], shares


def summed_normals(points: Array, triangles: Array, groups: Array) -> Array:
    """For each vertex, the sum of the normals of the triangles around its group, each weighted by its angle there."""
    sums, groups = np.zeros((len(points), 3)), groups.astype(np.intp)
    for batch, facing, areas, edges in _faces(points, triangles):
        inner = np.array([np.einsum("ij,ij->j", edges[:, corner], edges[:, corner - 1]) for corner in range(3)])
        angles = np.arctan2(2 * areas, -inner)
        angles /= np.where(areas > 0, 2 * areas, 1)
        corners = groups.take(triangles[batch].T).ravel()
        for total, axis in zip(sums.T, facing, strict=True):
            total += np.bincount(corners, (angles * axis).ravel(), len(points))
    return sums.take(groups, axis=0)


def _faces(points: Array, triangles: Array) -> Iterator[tuple[slice, Array, Array, Array]]:
    """For each batch: normals of twice the area (axis, triangle), the areas, and the edges (axis, edge, triangle)."""
    planar = np.ascontiguousarray(points.T, np.float64)
    for first in range(0, len(triangles) or 1, _BATCH):
        corners = planar.take(triangles[batch := slice(first, first + _BATCH)].T, axis=1)
        edges = np.empty_like(corners)
        for corner in range(3):
            np.subtract(corners[:, corner - 2], corners[:, corner], out=edges[:, corner])
        (ux, uy, uz), (vx, vy, vz) = edges[:, 0], edges[:, 1]
        facing = np.array([uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx])
        yield batch, facing, np.sqrt(np.einsum("ij,ij->j", facing, facing)) / 2, edges


def strongest_four(weights_by_joint: Mapping[int, Array], vertex_count: int) -> tuple[Array, Array]:
    """The joints and weights arrays of a mesh."""
    ranks = np.zeros((4, vertex_count), np.int64)
    for joint, weights in weights_by_joint.items():
        moved = np.flatnonzero(weights != 0)
        if (shares := weights[moved]).min(initial=0) < 0:
            raise ScriptError("A skin weight cannot be negative.")
        best = ranks.take(moved, axis=1)
        _rank(best, joint, shares)
        for row, ranked in zip(ranks, best, strict=True):
            row[moved] = ranked
    return _ranked_skin(ranks)


def merged_skin(joints: Array, weights: Array) -> tuple[Array, Array]:
    """The same, from short rows in which a joint may stand more than once."""
    numbers, shares = np.ascontiguousarray(joints.T, np.uint16), np.array(weights.T, np.float32, order="C")
    ranks = np.zeros((4, len(joints)), np.int64)
    for column, (joint, share) in enumerate(zip(numbers, shares, strict=True)):
        repeated = shares[column + 1 :] * (numbers[column + 1 :] == joint)
        shares[column + 1 :] -= repeated
        _rank(ranks, joint, share + repeated.sum(axis=0))
    return _ranked_skin(ranks)


def _rank(ranks: Array, joints: Array | int, weights: Array) -> None:
    """Keep four falling rows of numbers, each a weight's bits, which rise with it, and then its joint's."""
    entry = weights.astype(np.float32).view(np.int32).astype(np.int64) << 16 | _LAST_JOINT - joints
    for row in ranks:
        weaker = np.minimum(row, entry)
        np.maximum(row, entry, out=row)
        entry = weaker


def _ranked_skin(ranks: Array) -> tuple[Array, Array]:
    shares = (ranks >> 16).astype(np.int32).view(np.float32)
    totals, joints = shares.sum(axis=0), ~ranks.astype(np.uint16) * (shares > 0)
    return sealed(np.stack(list(joints), axis=1)), sealed(np.stack(list(shares / np.where(totals > 0, totals, 1)), 1))


def merge_neighbours(submeshes: Iterable[Submesh]) -> tuple[Submesh, ...]:
    merged: list[Submesh] = []
    for it in submeshes:
        if merged and (last := merged[-1]).name == it.name and last.slot == it.slot:
            merged[-1] = Submesh(it.name, it.slot, last.count + it.count)
        else:
            merged.append(it)
    return tuple(merged)
