"""Distances to lines, from which shapes are drawn."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Doubles2, Floats3, OutFloats2
from builder_api.kernels.jit import inlined, kernel

_ON_AN_EDGE = 2.0  # texels


@inlined
def _clipped(low: float, high: float, size: int) -> range:
    return range(int(min(max(low, 0.0), size)), int(min(max(high + 1, 0.0), size)))


@inlined
def _beside(below: float, x: float, dx: float, dy: float, reach: float, width: int) -> range:
    """The columns that may be within reach of a line, in the row so far below its start."""
    early, late = (0.0, 1.0) if dy == 0 else ((below - reach) / dy, (below + reach) / dy)
    early, late = x + dx * min(max(early, 0.0), 1.0), x + dx * min(max(late, 0.0), 1.0)
    return _clipped(min(early, late) - reach, max(early, late) + reach, width)


@kernel
def outline_distances(out: OutFloats2, points: Doubles2, reach: float, filled: bool) -> None:
    """Lower each pixel to its distance from a line through points, within `reach`. Inside a filled one, negate it."""
    height, width = out.shape
    crossings = np.zeros((height if filled else 0, width + 1), np.int16)
    for i in range(len(points) - 1):
        x, y = points[i, 0] - 0.5, points[i, 1] - 0.5
        dx, dy = points[i + 1, 0] - points[i, 0], points[i + 1, 1] - points[i, 1]
        for row in _clipped(min(y, y + dy) - reach, max(y, y + dy) + reach, height):
            for column in _beside(row - y, x, dx, dy, reach, width):
                along = min(max(((column - x) * dx + (row - y) * dy) / (dx * dx + dy * dy + 1e-30), 0.0), 1.0)
                distance = np.sqrt((column - x - dx * along) ** 2 + (row - y - dy * along) ** 2)
                out[row, column] = min(out[row, column], distance)
            if filled and (y <= row) != (points[i + 1, 1] - 0.5 <= row):
                crossings[row, int(min(max(x + dx * (row - y) / dy + 1, 0.0), width))] += 1 if dy > 0 else -1
    for row in range(len(crossings)):
        winding = 0
        for column in range(width):
            winding += crossings[row, column]
            out[row, column] *= -1 if winding else 1


@kernel
def edge_distances(out: OutFloats2, positions: Floats3, edges: Doubles2) -> None:
    """Lower the texels near edges to their distance in space. A row has both ends in space, then both in texels.

    The texels on an edge note it, and each then tries those that its neighbours have noted.
    """
    height, width = out.shape
    noted = np.full((height + 2, width + 2), -1, np.int32)
    for i in range(len(edges)):
        u, v, du, dv = edges[i, 6], edges[i, 7], edges[i, 8] - edges[i, 6], edges[i, 9] - edges[i, 7]
        for row in _clipped(min(v, v + dv) - _ON_AN_EDGE, max(v, v + dv) + _ON_AN_EDGE, height):
            for column in _beside(row - v, u, du, dv, _ON_AN_EDGE, width):
                _try_edge(out, noted, positions, edges, i, row, column)
    for sweep in range(4):
        down, across = 1 - 2 * (sweep & 1), 1 - 2 * ((sweep + 1) >> 1 & 1)
        for step in range(height):
            row = step if down > 0 else height - 1 - step
            for place in range(width):
                column = place if across > 0 else width - 1 - place
                for i in (noted[row + 1 - down, column + 1], noted[row + 1, column + 1 - across]):
                    if i >= 0 and i != noted[row + 1, column + 1]:
                        _try_edge(out, noted, positions, edges, i, row, column)


@inlined
def _try_edge(out: Array, noted: Array, positions: Array, edges: Array, i: int, row: int, column: int) -> None:
    x, y, z = edges[i, 0], edges[i, 1], edges[i, 2]
    dx, dy, dz = edges[i, 3] - x, edges[i, 4] - y, edges[i, 5] - z
    a, b, c = positions[row, column, 0] - x, positions[row, column, 1] - y, positions[row, column, 2] - z
    along = min(max((a * dx + b * dy + c * dz) / (dx * dx + dy * dy + dz * dz + 1e-30), 0.0), 1.0)
    square = (a - dx * along) ** 2 + (b - dy * along) ** 2 + (c - dz * along) ** 2
    if square < out[row, column] ** 2:
        out[row, column], noted[row + 1, column + 1] = np.sqrt(square), i
