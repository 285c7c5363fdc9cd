"""Blending morph targets, with normals that follow.

Rows of three are laid flat, and indexed by unsigned numbers, since only then does the compiler use vector steps.
"""

from typing import Any

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Floats1, OutFloats1, Words1
from builder_api.kernels.jit import inlined, kernel

_Y, _Z, _ROW = np.uint64(1), np.uint64(2), np.uint64(3)
_ONE, _TWO = np.float32(1), np.float32(2)
_TURNED_OVER = np.float32(0.01)  # 1 + the cosine of a turn that has no clear axis


@inlined
def _row(rows: Array, number: int) -> tuple[Any, Any, Any]:
    at = _ROW * np.uint64(number)
    return rows[at], rows[at + _Y], rows[at + _Z]


@inlined
def _put(rows: Array, number: int, values: tuple[float, float, float]) -> None:
    at = _ROW * np.uint64(number)
    rows[at], rows[at + _Y], rows[at + _Z] = values


@inlined
def _add(rows: Array, number: int, x: float, y: float, z: float) -> None:
    old = _row(rows, number)
    _put(rows, number, (old[0] + x, old[1] + y, old[2] + z))


@inlined
def _sum_faces(sums: Array, positions: Array, triangles: Array, links: Array) -> None:
    sums[:] = 0
    for triangle in range(len(triangles) // 3):
        a, b, c = _row(triangles, triangle)
        (x, y, z), (ux, uy, uz), (vx, vy, vz) = _row(positions, a), _row(positions, b), _row(positions, c)
        ux, uy, uz, vx, vy, vz = ux - x, uy - y, uz - z, vx - x, vy - y, vz - z
        x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
        _add(sums, a, x, y, z)
        _add(sums, b, x, y, z)
        _add(sums, c, x, y, z)
    for at in range(0, len(links), 2):
        x, y, z = _row(sums, links[at])
        _add(sums, links[at + 1], x, y, z)
    for at in range(0, len(links), 2):
        _put(sums, links[at], _row(sums, links[at + 1]))


@inlined
def _turn(sums: Array, normals: Array, rest: Array) -> None:
    """Replace each sum by the normal, turned as the surface has turned, so that a modeller's shading survives."""
    for vertex in range(len(sums) // 3):
        (x, y, z), (ax, ay, az), (bx, by, bz) = _row(normals, vertex), _row(rest, vertex), _row(sums, vertex)
        before, after = _ONE / np.sqrt(ax * ax + ay * ay + az * az), _ONE / np.sqrt(bx * bx + by * by + bz * bz)
        is_new = ((ax != bx) | (ay != by) | (az != bz)) & (after > 0) & (after < np.float32(1e18))
        ax, ay, az, bx, by, bz = ax * before, ay * before, az * before, bx * after, by * after, bz * after
        agreement, along = _ONE + ax * bx + ay * by + az * bz, x * ax + y * ay + z * az
        back, forth = (along + x * bx + y * by + z * bz) / agreement, _TWO * along
        tx, ty, tz = (
            x - back * (ax + bx) + forth * bx,
            y - back * (ay + by) + forth * by,
            z - back * (az + bz) + forth * bz,
        )
        if (agreement > _TURNED_OVER) & (before < np.float32(1e18)):
            bx, by, bz = tx, ty, tz
        _put(sums, vertex, (bx if is_new else x, by if is_new else y, bz if is_new else z))


@kernel
def facing(sums: OutFloats1, positions: Floats1, triangles: Words1, links: Words1) -> None:
    """For each vertex, the sum of the normals of the triangles around it, weighted by their areas.

    A pair in `links` is a vertex, and the first of the vertices that it shares a normal with.
    """
    _sum_faces(sums, positions, triangles, links)


@kernel
def blend(
    points: OutFloats1,
    positions: OutFloats1,
    turned: OutFloats1,
    weights: Floats1,
    runs: Words1,
    offsets: Floats1,
    source: Words1,
    triangles: Words1,
    links: Words1,
    normals: Floats1,
    rest: Floats1,
) -> None:
    """Morph a base's points in place, and give each vertex its position and its turned normal.

    A row of `runs` is a target, a first point, and how many points in a row take the next rows of `offsets`.
    Vertex v is at the point `source[v]`; with no `source`, `positions` must be `points` itself.
    `rest` is what `facing` gave for the base.
    """
    taken = np.uint64(0)
    for run in range(len(runs) // 3):
        target, first, count = _row(runs, run)
        weight, start, size = weights[target], _ROW * np.uint64(first), _ROW * np.uint64(count)
        if weight != 0:
            for at in range(size):
                points[start + np.uint64(at)] += weight * offsets[taken + np.uint64(at)]
        taken += size
    for vertex in range(len(source)):
        _put(positions, vertex, _row(points, source[vertex]))
    _sum_faces(turned, positions, triangles, links)
    _turn(turned, normals, rest)
