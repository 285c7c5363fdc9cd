"""Distances to lines, from which shapes are drawn."""

import numpy as np

from builder_api.kernels.arguments import Doubles2, Floats3, OutFloats2
from builder_api.kernels.jit import inlined, kernel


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
    """Lower the texels near edges to their distance in space.

    A row of `edges` has both ends in space, both ends in texels, and how many texels around it to look at.
    """
    height, width = out.shape
    for i in range(len(edges)):
        x, y, z, u, v, reach = edges[i, 0], edges[i, 1], edges[i, 2], edges[i, 6], edges[i, 7], edges[i, 10]
        dx, dy, dz, du, dv = edges[i, 3] - x, edges[i, 4] - y, edges[i, 5] - z, edges[i, 8] - u, edges[i, 9] - v
        for row in _clipped(min(v, v + dv) - reach, max(v, v + dv) + reach, height):
            for column in _beside(row - v, u, du, dv, reach, width):
                a, b, c = positions[row, column, 0] - x, positions[row, column, 1] - y, positions[row, column, 2] - z
                along = min(max((a * dx + b * dy + c * dz) / (dx * dx + dy * dy + dz * dz + 1e-30), 0.0), 1.0)
                distance = np.sqrt((a - dx * along) ** 2 + (b - dy * along) ** 2 + (c - dz * along) ** 2)
                out[row, column] = min(out[row, column], distance)
