"""Edge-matched ground tiles. What crosses an edge is drawn from that edge's own place, so both its tiles agree."""

import numpy as np
from msgspec import Struct

from builder_api.core import limits
from builder_api.core.arguments import number
from builder_api.core.arrays import Array, sealed
from builder_api.core.memo import memoised
from builder_api.generators.terrain.areas import Area, Border, Region
from builder_api.generators.terrain.places import Places, cells_between, chances, grid_number, length, seed_of, settle

_SIDES = ("back", "right", "front", "left")
_OUTWARD = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])
_STEPS = 6  # strokes from an edge to the tile's hub


class Tile(Struct, frozen=True):
    """One tile, from `tiles.tile`. Its sides are "back" (toward -Z), "right", "front" and "left"."""

    seed: int
    """Its own, for whatever varies from tile to tile."""
    edges: dict[str, float]
    """For each side, a number from 0 to 1 that the tile across it shares."""
    exits: dict[str, tuple[float, float]]
    """For each side that a path crosses, the (x, z) where it does, in metres from the tile's middle."""


class Tiles(Struct, frozen=True):
    """An endless grid of tiles, `size` metres wide, which paths join: `b.Tiles(size=1, linked=0.4, seed=7)`."""

    size: float = 1.0
    linked: float = 0.5
    """The share of edges that a path crosses. A larger one adds paths, and keeps the crossings that there are."""
    seed: int = 0

    def __post_init__(self) -> None:
        linked = number(self.linked, "linked", 0, 1)
        settle(self, size=length(self.size, "size"), linked=linked, seed=seed_of(self.seed))

    def tile(self, column: int, row: int) -> Tile:
        """The tile about x = `column * size`, z = `row * size`: `tiles.tile(4, -2).exits`."""
        cell = np.array([(grid_number(column, "column"), grid_number(row, "row"))])
        (is_open,), (crossings,), (shared,) = _edges(self, cell)
        places = (crossings * self.size).tolist()
        return Tile(
            int(_own_draws(self, cell)[0, 2] * 2**31),
            dict(zip(_SIDES, shared.tolist(), strict=True)),
            {side: (x, z) for side, (x, z), crossed in zip(_SIDES, places, is_open, strict=True) if crossed},
        )

    def paths(self, width: float, *, edge: float = 0.05, ragged: float = 0) -> Area:
        """The winding paths of all tiles, `width` metres wide: `tiles.paths(0.3)`. The rest is as in `b.area`."""
        return Area(_Paths(self, Border.checked(length(width, "width", 0) / 2, edge, ragged, self.seed)))


class _Paths(Region, frozen=True):
    tiles: Tiles
    border: Border

    def weights(self, places: Places) -> Array:
        return self.border.around(_strokes(self.tiles, _cells_near(places, self.tiles.size, self.border.reach)), places)


def _cells_near(places: Places, size: float, reach: float) -> Array:
    """(column, row) of every tile that may have a path within reach, and perhaps of others."""
    columns, rows, rings = np.rint(places.xs / size), np.rint(places.zs / size), int(reach // size) + 1
    if not rows.size:
        return np.zeros((0, 2), np.int64)
    low, high = (np.array([columns.min(), rows.min()]) - rings, np.array([columns.max(), rows.max()]) + rings + 1)
    in_all, around_each = np.prod(high - low), len(rows) * (2 * rings + 1) ** 2
    if len(columns) == 1 or in_all <= around_each:
        limits.TERRAIN_TILES.check(in_all, "The area of paths")
        return cells_between(low, high)
    limits.TERRAIN_TILES.check(around_each, "The area of paths")
    around = cells_between(np.full(2, -rings), np.full(2, rings + 1))
    return np.unique((np.column_stack([columns, rows]).astype(np.int64)[:, None] + around).reshape(-1, 2), axis=0)


def _edges(tiles: Tiles, cells: Array) -> tuple[Array, Array, Array]:
    """For each side of each tile: whether a path crosses, where in tiles from the middle, and a number to share."""
    halves = (2 * cells[:, None] + _OUTWARD).reshape(-1, 2)
    draws = chances(halves[:, 0], halves[:, 1], tiles.seed, 3).reshape(-1, 4, 3)
    crossings = _OUTWARD / 2 + (_OUTWARD == 0) * (draws[..., 1:2] - 0.5) * 0.44
    return draws[..., 0] < tiles.linked, crossings, draws[..., 2]


def _own_draws(tiles: Tiles, cells: Array) -> Array:
    return chances(2 * cells[:, 0], 2 * cells[:, 1], tiles.seed, 3)


@memoised
def _strokes(tiles: Tiles, cells: Array) -> Array:
    """Curves that leave each crossing square to its edge, and meet at a hub. Two of them make one smooth bend."""
    is_open, crossings, _ = _edges(tiles, cells)
    inner = crossings - 0.24 * _OUTWARD
    total = sum(inner[:, side] * is_open[:, side, None] for side in range(4))
    count, drift = is_open.sum(axis=1, keepdims=True), (_own_draws(tiles, cells)[:, :2] - 0.5) * 0.24
    hubs = np.where(count > 1, total / np.maximum(count, 1), 0) + drift
    owners, sides = np.nonzero(is_open)
    start, guide, hub = crossings[owners, sides], inner[owners, sides], hubs[owners]
    t = np.linspace(0, 1, _STEPS + 1)[:, None, None]
    rest, approach = 1 - t, (guide + drift[owners] + hub) / 2
    curves = rest * rest * (rest * start + 3 * t * (start + guide) / 2) + t * t * (3 * rest * approach + t * hub)
    world = (curves + cells[owners]) * tiles.size
    return sealed(np.concatenate([world[:-1], world[1:]], axis=2))
