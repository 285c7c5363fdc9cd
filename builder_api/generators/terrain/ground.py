"""The shape of endless ground."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from builder_api.core import limits
from builder_api.core.arguments import Pair, instance, number, one_of, pair, whole
from builder_api.core.arrays import Array
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.generators.terrain.areas import Area, area_or_none
from builder_api.generators.terrain.modifiers import Crater, Hills, Level, Lift, Modifier, Noise
from builder_api.generators.terrain.places import (
    FARTHEST,
    FINEST,
    Places,
    in_bands,
    length,
    seed_of,
    settle,
    world_points,
)

if TYPE_CHECKING:
    from builder_api.generators.terrain.segments import Segment

_SLOPE_STEP = 0.05  # metres


class Terrain(Struct, frozen=True):
    """Endless ground, from `b.terrain`. Each method gives a new one, changed in that order. Lengths are metres."""

    base: float = 0.0
    modifiers: tuple[Modifier, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.modifiers, tuple) or not all(isinstance(it, Modifier) for it in self.modifiers):
            raise ScriptError("Make a Terrain with b.terrain, and change it with its methods.")
        settle(self, base=_height(self.base, "base"))

    def roughened(
        self,
        amount: float,
        size: float,
        octaves: int = 6,
        seed: int = 0,
        *,
        kind: Literal["fractal", "ridged"] = "fractal",
        within: Area | None = None,
        above: Pair | None = None,
    ) -> Terrain:
        """With bumps of about `amount` metres, the largest `size` metres across: `land.roughened(3, 40)`.

        "fractal" goes up and down; "ridged" only adds, in sharp crests. `within` and `above` are as in `raised`.
        """
        is_ridged = one_of(kind, ("fractal", "ridged"), "kind") == "ridged"
        noise = Noise(length(size, "size"), whole(octaves, "octaves", 1, 12), seed_of(seed), is_ridged)
        return _then(self, Lift(_height(amount, "amount"), area_or_none(within), _fade_in(above), noise))

    def raised(self, amount: float, within: Area | None = None, *, above: Pair | None = None) -> Terrain:
        """Lifted by `amount` metres, or lowered: `land.raised(-2, b.area(river, 1.5))`.

        With `above`, the change grows from nothing at one height to all at the other. Close heights make a cliff.
        """
        return _then(self, Lift(_height(amount, "amount"), area_or_none(within), _fade_in(above)))

    def levelled(self, height: float, within: Area) -> Terrain:
        """Flat at `height` metres in an area: `land.levelled(4, b.area((10, 0), 6, edge=3))`."""
        return _then(self, Level(_height(height, "height"), instance(within, Area, "within")))

    def cratered(self, at: Pair, radius: float, depth: float, *, rim: float | None = None) -> Terrain:
        """With a bowl `depth` metres deep about an (x, z): `land.cratered((0, 0), 8, 3)`.

        At `radius` stands a rim, which is a quarter of the depth high unless given.
        """
        depth, middle = _height(depth, "depth"), world_points(pair(at, "at"), "at")[0].tolist()
        crest = depth / 4 if rim is None else _height(rim, "rim")
        return _then(self, Crater((middle[0], middle[1]), length(radius, "radius"), depth, crest))

    def heights(self, points: ArrayLike) -> Array:
        """Its height in metres at each (x, z): `land.heights([(0, 0), (5, 2)])`."""
        return heights_of(self, Places.listed(world_points(points, "points")))[:, 0]

    def slopes(self, points: ArrayLike) -> Array:
        """Its slope in degrees from level at each (x, z): `land.slopes([(0, 0), (5, 2)])`."""
        return np.asarray(np.degrees(np.arctan(rises_of(self, world_points(points, "points")))))

    def segment(self, column: int = 0, row: int = 0, size: float = 64, *, cells: int = 64, span: int = 1) -> Segment:
        """The square of `size` metres about x = `column * size`, z = `row * size`: `land.segment(3, -2).mesh()`.

        Its mesh is `cells` across. With a `span` of 3 it takes in the eight around it as well.
        """
        from builder_api.generators.terrain.segments import Segment

        return Segment(self, column, row, size, cells, span)


@memoised
def terrain(points: ArrayLike = (), *, base: float = 0, reach: float | None = None) -> Terrain:
    """Smooth ground through (x, height, z) control points, in metres: `b.terrain([(0, 9, 0), (20, 2, 5)])`.

    `reach` metres from them all it is level, at `base`. By default that is 2.5 times the widest gap to a neighbour.
    """
    level, controls = Terrain(base), world_points(points, "points", 3)
    limits.TERRAIN_POINTS.check(len(controls), "The terrain")
    if not len(controls):
        return level
    return _then(level, Hills.through(controls, level.base, None if reach is None else length(reach, "reach")))


def heights_of(land: Terrain, places: Places) -> Array:
    def shaped(band: Places) -> Array:
        heights = band.filled(land.base)
        for modifier in land.modifiers:
            modifier.apply(heights, band)
        return heights

    return in_bands(places, shaped)


def rises_of(land: Terrain, points: Array) -> Array:
    """The tangent of the slope at each point."""
    steps = np.array([(0, 0), (_SLOPE_STEP, 0), (0, _SLOPE_STEP)])
    here, east, south = heights_of(land, Places.listed((points + steps[:, None]).reshape(-1, 2))).reshape(3, -1)
    return np.asarray(np.sqrt((east - here) ** 2 + (south - here) ** 2) / _SLOPE_STEP)


def _then(land: Terrain, modifier: Modifier) -> Terrain:
    return Terrain(land.base, (*land.modifiers, modifier))


def _height(value: Any, name: str) -> float:
    return number(value, name, -FARTHEST, FARTHEST)


def _fade_in(above: Any) -> Pair | None:
    if above is None:
        return None
    none, whole_amount = pair(above, "above")
    return none, whole_amount if abs(whole_amount - none) >= FINEST else none + FINEST
