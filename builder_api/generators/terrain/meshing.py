"""A segment's surface, and the walls that make a block of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from builder_api.core.arguments import number
from builder_api.core.arrays import Array, sealed
from builder_api.core.memo import memoised
from builder_api.generators.terrain.lattice import vertex_planes
from builder_api.ops.mesh.grids import grid_triangles
from builder_api.values.mesh import Mesh
from builder_api.values.pieces import DEFAULT_SLOT, Submesh

if TYPE_CHECKING:
    from builder_api.generators.terrain.segments import Segment

_OUTWARD = np.array([(0, 0, 1), (1, 0, 0), (0, 0, -1), (-1, 0, 0)])


@memoised
def mesh(segment: Segment) -> Mesh:
    """Its surface, about the origin, with UVs from 0 to 1: `segment.mesh().translate(*segment.origin)`."""
    (heights, along_x, along_z, _), side = vertex_planes(segment), segment.cells + 1
    shares = np.arange(side) / segment.cells
    positions, normals, uvs = (np.empty((side * side, width), np.float32) for width in (3, 3, 2))
    uvs[:, 0], uvs[:, 1] = np.tile(shares, side), shares.repeat(side)
    offsets = (shares - 0.5) * segment.width
    positions[:, 0], positions[:, 1], positions[:, 2] = np.tile(offsets, side), heights.ravel(), offsets.repeat(side)
    up = 1 / np.sqrt(1 + along_x * along_x + along_z * along_z)
    for axis, part in enumerate((-along_x * up, up, -along_z * up)):
        normals[:, axis] = part.ravel()
    triangles = sealed(grid_triangles(side, side).astype(np.uint32))
    whole = Submesh("terrain", DEFAULT_SLOT, len(triangles))
    return Mesh(sealed(positions), triangles, sealed(normals), sealed(uvs), (whole,))


def rim(segment: Segment) -> Array:
    """The (x, y, z) points around its mesh, counter-clockwise from above, starting at the front left."""
    return _edges(segment)[:, :-1].reshape(-1, 3)


@memoised
def walls(segment: Segment, height: float) -> Mesh:
    """Four walls from its rim down to a `height` in metres, or up to it, as for water: `segment.walls(-5)`.

    They face outward. On each, U runs to the right, and V from 0 at the top to 1.
    """
    edges, side = _edges(segment), segment.cells + 1
    ends = edges.copy()
    ends[..., 1] = number(height, "height")
    top_first = [ends, edges] if ends[0, 0, 1] > edges[..., 1].mean() else [edges, ends]
    return Mesh.from_arrays(
        np.stack(top_first, axis=1).reshape(-1, 3),
        (grid_triangles(2, side) + 2 * side * np.arange(4)[:, None, None]).reshape(-1, 3),
        normals=_OUTWARD.repeat(2 * side, axis=0),
        uvs=np.tile(np.stack(np.meshgrid(np.linspace(0, 1, side), (0, 1)), axis=2).reshape(-1, 2), (4, 1)),
    ).named("walls")


def _edges(segment: Segment) -> Array:
    """The front, right, back and left, each from left to right as seen from outside."""
    points = mesh(segment).positions.reshape(segment.cells + 1, -1, 3)
    return np.stack([points[-1], points[::-1, -1], points[0, ::-1], points[:, 0]])
