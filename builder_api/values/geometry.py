"""The array arithmetic behind Mesh's methods."""

from collections.abc import Iterable, Mapping
from itertools import groupby

import numpy as np

from builder_api.core.arguments import Vector
from builder_api.core.arrays import Array, sealed
from builder_api.core.errors import ScriptError
from builder_api.values.pieces import Submesh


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
    facing, areas, _ = _faces(points, triangles)
    return np.ascontiguousarray((facing / np.where(areas > 0, 2 * areas, 1)).T)


def face_areas(points: Array, triangles: Array) -> Array:
    return _faces(points, triangles)[1]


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
    facing, areas, edges = _faces(points, triangles)
    angles = np.arctan2(2 * areas, -np.einsum("ijk,ijk->jk", edges, edges[:, [2, 0, 1]]))
    angles /= np.where(areas > 0, 2 * areas, 1)
    corners = groups[triangles.T].ravel()
    sums = [np.bincount(corners, (angles * axis).ravel(), len(points))[groups] for axis in facing]
    return np.stack(sums, axis=1).astype(np.float64)


def _faces(points: Array, triangles: Array) -> tuple[Array, Array, Array]:
    """Normals at twice the length of the area (axis, triangle), the areas, and the edges (axis, edge, triangle)."""
    corners = np.take(points.T.astype(np.float64), triangles.T, axis=1)
    edges = corners[:, [1, 2, 0]] - corners
    (ux, uy, uz), (vx, vy, vz) = edges[:, 0], edges[:, 1]
    facing = np.array([uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx])
    return facing, np.sqrt(np.einsum("ij,ij->j", facing, facing)) / 2, edges


def strongest_four(weights_by_joint: Mapping[int, Array], vertex_count: int) -> tuple[Array, Array]:
    """The joints and weights arrays of a mesh."""
    table = np.zeros((vertex_count, max(4, len(weights_by_joint))), np.float32)
    numbers = np.zeros(table.shape[1], np.uint16)
    for column, (joint, weights) in enumerate(weights_by_joint.items()):
        table[:, column], numbers[column] = weights, joint
    if (table < 0).any():
        raise ScriptError("A skin weight cannot be negative.")
    return _strongest(np.broadcast_to(numbers, table.shape), table)


def merged_skin(joints: Array, weights: Array) -> tuple[Array, Array]:
    """The same, from rows of any length, in which a joint may stand more than once."""
    order = np.argsort(joints, axis=1, kind="stable")
    joints, weights = np.take_along_axis(joints, order, axis=1), np.take_along_axis(weights, order, axis=1)
    for column in range(1, joints.shape[1]):
        repeated = weights[:, column - 1] * (joints[:, column] == joints[:, column - 1])
        weights[:, column] += repeated
        weights[:, column - 1] -= repeated
    return _strongest(joints, weights)


def _strongest(joints: Array, weights: Array) -> tuple[Array, Array]:
    columns = np.argsort(-weights, axis=1, kind="stable")[:, :4]
    shares = np.take_along_axis(weights, columns, axis=1)
    totals = shares.sum(axis=1, keepdims=True)
    chosen = np.take_along_axis(joints, columns, axis=1) * (shares > 0)
    return sealed(chosen), sealed(shares / np.where(totals > 0, totals, 1))


def merge_neighbours(submeshes: Iterable[Submesh]) -> tuple[Submesh, ...]:
    runs = groupby(submeshes, lambda submesh: (submesh.name, submesh.slot))
    return tuple(Submesh(name, slot, sum(submesh.count for submesh in run)) for (name, slot), run in runs)
