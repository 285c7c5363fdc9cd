"""The array arithmetic behind Mesh's methods."""

from collections.abc import Iterable, Mapping
from itertools import groupby

import numpy as np

from builder_api.core.arguments import Vector
from builder_api.core.arrays import Array, sealed, unit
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


def smooth_normals(points: Array, triangles: Array) -> Array:
    """Each vertex's normal: the mean of its triangles', weighted by area."""
    a, b, c = points.T.astype(np.float64)[:, triangles.T].transpose(1, 0, 2)
    (ux, uy, uz), (vx, vy, vz) = b - a, c - a
    faces = (uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx)
    sums = [np.bincount(triangles.ravel(), axis.repeat(3), len(points)) for axis in faces]
    return unit(np.stack(sums, axis=1).astype(np.float64))


def strongest_four(weights_by_joint: Mapping[int, Array], vertex_count: int) -> tuple[Array, Array]:
    """The joints and weights arrays of a mesh."""
    table = np.zeros((vertex_count, max(4, len(weights_by_joint))), np.float32)
    numbers = np.zeros(table.shape[1], np.uint16)
    for column, (joint, weights) in enumerate(weights_by_joint.items()):
        table[:, column], numbers[column] = weights, joint
    if (table < 0).any():
        raise ScriptError("A skin weight cannot be negative.")
    columns = np.argsort(-table, axis=1, kind="stable")[:, :4]
    shares = np.take_along_axis(table, columns, axis=1)
    totals = shares.sum(axis=1, keepdims=True)
    return sealed(numbers[columns] * (shares > 0)), sealed(shares / np.where(totals > 0, totals, 1))


def merge_neighbours(submeshes: Iterable[Submesh]) -> tuple[Submesh, ...]:
    runs = groupby(submeshes, lambda submesh: (submesh.name, submesh.slot))
    return tuple(Submesh(name, slot, sum(submesh.count for submesh in run)) for (name, slot), run in runs)
