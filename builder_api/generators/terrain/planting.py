"""Plants and props. The world has one possible spot in each cell of an endless grid, whatever it is cut into."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.arguments import Pair, instance, number, pair
from builder_api.core.arrays import Array, sealed
from builder_api.core.memo import memoised
from builder_api.generators.terrain.areas import Area, area_or_none, weights_of
from builder_api.generators.terrain.ground import heights_of, rises_of
from builder_api.generators.terrain.lattice import lattice, mesh_heights
from builder_api.generators.terrain.layers import Range, range_of, tangents
from builder_api.generators.terrain.places import Places, cells_between, chances, length, seed_of
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.copies import copies_at, copy_count, turns_about

if TYPE_CHECKING:
    from builder_api.generators.terrain.segments import Segment

_JITTER = 0.8  # of a cell, which keeps two spots a fifth of the spacing apart


@memoised
def spots(
    segment: Segment,
    spacing: float,
    seed: int = 0,
    *,
    share: float = 1,
    heights: Range = None,
    slopes: Range = None,
    within: Area | None = None,
) -> Array:
    """The (x, y, z) in the world of its places about `spacing` metres apart: `segment.spots(6, slopes=(0, 30))`.

    Only `share` of them are taken, and only where the conditions of a `b.Layer` hold. A larger share adds to them.
    """
    return sealed(_chosen(segment, spacing, seed, share, heights, slopes, within)[0])


@memoised
def scatter(
    segment: Segment,
    plant: Mesh,
    spacing: float,
    seed: int = 0,
    *,
    share: float = 1,
    heights: Range = None,
    slopes: Range = None,
    within: Area | None = None,
    size: float | Pair = 1,
    variety: float = 0,
) -> Mesh:
    """An upright copy on its mesh at each of its `spots`: `segment.scatter(pine, 6, size=(0.7, 1.3))`.

    Each is turned at random, and its vertex colours are darkened by up to `variety`, from 0 to 1.
    """
    points, draws = _chosen(segment, spacing, seed, share, heights, slopes, within)
    copy_count(instance(plant, Mesh, "plant"), len(points))
    offsets, (smallest, largest) = points - segment.origin, sorted(pair(size, "size", 0))
    offsets[:, 1] = mesh_heights(segment, offsets[:, ::2])
    frames = turns_about(draws[:, 0] * 2 * np.pi, 1) * (smallest + (largest - smallest) * draws[:, 1, None, None])
    copies = copies_at(plant, frames, offsets)
    if not number(variety, "variety", 0, 1):
        return copies
    shades = np.ones((len(points), 4), np.float32)
    shades[:, :3] -= variety * (0.7 * draws[:, 2:3] + 0.3 * draws[:, 3:])  # mostly alike, so hues shift a little
    colors = shades.repeat(len(plant.positions), axis=0)
    return structs.replace(copies, colors=sealed(colors if copies.colors is None else colors * copies.colors))


def _chosen(
    segment: Segment, spacing: float, seed: int, share: float, heights: Range, slopes: Range, within: Area | None
) -> tuple[Array, Array]:
    """The spots, and six more random numbers for each."""
    spacing, corners = length(spacing, "spacing"), lattice(segment, 1)
    limits.TERRAIN_SPOTS.check((segment.width / spacing) ** 2, f"At a spacing of {spacing:g}, the segment")
    low, high = np.array([corners.xs[0], corners.zs]).T
    cells = cells_between(low // spacing, high // spacing + 1)
    draws = chances(cells[:, 0], cells[:, 1], seed_of(seed), 10)
    points = (cells + 0.5 + _JITTER * (draws[:, :2] - 0.5)) * spacing

    # A segment has its left and back edges, and leaves the other two to its neighbours.
    kept = np.flatnonzero(
        ((low <= points) & (points < high)).all(axis=1) & (draws[:, 2] < number(share, "share", 0, 1))
    )
    if area := area_or_none(within):
        kept = kept[draws[kept, 3] < weights_of(area, Places.listed(points[kept]))[:, 0]]
    levels, (lowest, highest) = np.zeros(len(points)), range_of(heights, "heights")
    levels[kept] = heights_of(segment.terrain, Places.listed(points[kept]))[:, 0]
    kept = kept[(lowest <= levels[kept]) & (levels[kept] <= highest)]
    if slopes is not None:
        rises, (least, most) = rises_of(segment.terrain, points[kept]), tangents(range_of(slopes, "slopes"))
        kept = kept[(least <= rises) & (rises <= most)]
    return np.column_stack([points[kept, 0], levels[kept], points[kept, 1]]), draws[kept, 4:]
