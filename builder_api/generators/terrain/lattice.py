"""Where a segment's vertices and pixels lie, and what the ground is like there."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from builder_api.core.arrays import Array, sealed
from builder_api.core.memo import memoised
from builder_api.generators.terrain.ground import heights_of
from builder_api.generators.terrain.places import Places

if TYPE_CHECKING:
    from builder_api.generators.terrain.segments import Segment

AROUND = 3
"""How many cells each way count as a vertex's surroundings."""


def lattice(segment: Segment, steps: int, margin: int = 0) -> Places:
    """From edge to edge in so many steps, and `margin` more beyond.

    Each place is one whole number over another, so that a neighbour arrives at the very same double.
    """
    counts = 2 * segment.span * np.arange(-margin, steps + 1 + margin)
    xs, zs = (((2 * it - segment.span) * steps + counts) / (2 * steps) for it in (segment.column, segment.row))
    return Places.grid(xs * segment.size, zs * segment.size)


@memoised
def vertex_planes(segment: Segment) -> Array:
    """For each vertex: its height, the rise along X and along Z, and the mean height around it."""
    wide, side = heights_of(segment.terrain, lattice(segment, segment.cells, AROUND)), segment.cells + 1
    inner, before, after = (slice(AROUND + shift, AROUND + shift + side) for shift in (0, -1, 1))
    rate = np.float32(segment.cells / (2 * segment.width))
    # Added one by one, since a running sum would round differently in each segment.
    rows = np.add.reduce([wide[shift : shift + side] for shift in range(2 * AROUND + 1)])
    around = np.add.reduce([rows[:, shift : shift + side] for shift in range(2 * AROUND + 1)])
    along_x, along_z = wide[inner, after] - wide[inner, before], wide[after, inner] - wide[before, inner]
    return sealed(np.stack([wide[inner, inner], along_x * rate, along_z * rate, around / (2 * AROUND + 1) ** 2]))


def mesh_heights(segment: Segment, points: Array) -> Array:
    """The height of the segment's triangles, at (x, z) from its middle."""
    heights, cells = vertex_planes(segment)[0], (points / segment.width + 0.5) * segment.cells
    corners = np.clip(np.floor(cells), 0, segment.cells - 1).astype(np.intp)
    (column, row), (u, v) = corners.T, (cells - corners).T
    between = np.where(u > v, heights[row, column + 1], heights[row + 1, column])
    first, last = heights[row, column], heights[row + 1, column + 1]
    return np.asarray(first + np.maximum(u, v) * (between - first) + np.minimum(u, v) * (last - between))
