"""Blending morph targets, with normals that follow."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Floats1, Floats2, OutFloats2, Words1, Words2
from builder_api.kernels.jit import inlined, kernel


@inlined
def _add_faces(sums: Array, positions: Array, faces: Array) -> None:
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        x, y, z = positions[a, 0], positions[a, 1], positions[a, 2]
        ux, uy, uz = positions[b, 0] - x, positions[b, 1] - y, positions[b, 2] - z
        vx, vy, vz = positions[c, 0] - x, positions[c, 1] - y, positions[c, 2] - z
        x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
        for corner in range(3, 6):
            group = faces[face, corner]
            sums[group, 0] += x
            sums[group, 1] += y
            sums[group, 2] += z


@inlined
def _turn(normals: Array, vertex: int, rest: Array, sums: Array, group: int) -> None:
    """Turn a normal as the surface around it has turned, so that a modeller's own shading survives."""
    ax, ay, az = np.float64(rest[group, 0]), np.float64(rest[group, 1]), np.float64(rest[group, 2])
    bx, by, bz = np.float64(sums[group, 0]), np.float64(sums[group, 1]), np.float64(sums[group, 2])
    if ax == bx and ay == by and az == bz:
        return
    before, after = np.sqrt(ax * ax + ay * ay + az * az), np.sqrt(bx * bx + by * by + bz * bz)
    if not 0 < after < np.inf:
        return
    bx, by, bz = bx * (1 / after), by * (1 / after), bz * (1 / after)
    ax, ay, az = ax * (1 / before), ay * (1 / before), az * (1 / before)
    agreement = 1 + ax * bx + ay * by + az * bz
    if agreement > 1e-6:  # else it had no area, or is turned right over
        x, y, z = normals[vertex, 0], normals[vertex, 1], normals[vertex, 2]
        along = x * ax + y * ay + z * az
        back = (along + x * bx + y * by + z * bz) / agreement
        bx = x - back * (ax + bx) + 2 * along * bx
        by = y - back * (ay + by) + 2 * along * by
        bz = z - back * (az + bz) + 2 * along * bz
    normals[vertex, 0], normals[vertex, 1], normals[vertex, 2] = bx, by, bz


@kernel
def facing(sums: OutFloats2, positions: Floats2, faces: Words2) -> None:
    """Add each face's normal, weighted by its area, to three rows. A face is three vertices and then their groups."""
    _add_faces(sums, positions, faces)


@kernel
def blend(
    positions: OutFloats2,
    normals: OutFloats2,
    weights: Floats1,
    starts: Words1,
    vertices: Words1,
    offsets: Floats2,
    faces: Words2,
    groups: Words1,
    rest: Floats2,
) -> None:
    """Morph a base's positions and normals in place. `rest` is what `facing` gave for it.

    Target t has the rows from `starts[t]` to `starts[t + 1]` of `vertices` and `offsets`.
    """
    for target in range(len(weights)):
        weight = weights[target]
        if weight != 0:
            moved, moves = vertices[starts[target] : starts[target + 1]], offsets[starts[target] :]
            for row in range(len(moved)):
                vertex = moved[row]
                positions[vertex, 0] += weight * moves[row, 0]
                positions[vertex, 1] += weight * moves[row, 1]
                positions[vertex, 2] += weight * moves[row, 2]
    sums = np.zeros((len(rest), 3), np.float32)
    _add_faces(sums, positions, faces)
    for vertex in range(len(groups)):
        _turn(normals, vertex, rest, sums, groups[vertex])
