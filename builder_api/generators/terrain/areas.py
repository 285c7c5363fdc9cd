"""Parts of the ground with soft edges, which confine modifiers, layers and plants."""

from statistics import NormalDist
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from builder_api.core import limits
from builder_api.core.arguments import instance, number
from builder_api.core.arrays import Array, sealed
from builder_api.core.errors import ScriptError
from builder_api.generators.terrain.places import (
    FINEST,
    Places,
    distances,
    eased,
    fractal,
    length,
    seed_of,
    world_points,
)

_NOISE_DEVIATION = 0.27  # of four octaves


class Region(Struct, frozen=True, tag=True):
    """What an area is made of."""

    def weights(self, places: Places) -> Array:
        raise NotImplementedError


class Area(Struct, frozen=True):
    """Part of the ground, from `b.area`, `b.patches` or `tiles.paths`. Join them with `|`, `&` and `~`."""

    region: Region

    def __post_init__(self) -> None:
        if not isinstance(self.region, Region):
            raise ScriptError("Make an Area with b.area, b.patches or tiles.paths.")

    def at(self, points: ArrayLike) -> Array:
        """From 0 outside it to 1 inside, at each (x, z): `lake.at([(0, 0), (5, 2)])`."""
        return weights_of(self, Places.listed(world_points(points, "points")))[:, 0]

    def __or__(self, other: "Area") -> "Area":
        return Area(_Joined(self, instance(other, Area, "What is joined to an area"), is_union=True))

    def __and__(self, other: "Area") -> "Area":
        return Area(_Joined(self, instance(other, Area, "What is joined to an area"), is_union=False))

    def __invert__(self) -> "Area":
        return Area(_Outside(self))


def area_or_none(within: Any) -> Area | None:
    return None if within is None else instance(within, Area, "within")


def weights_of(area: Area, places: Places) -> Array:
    return area.region.weights(places)


class Border(Struct, frozen=True):
    """How far an area reaches from its strokes."""

    radius: float
    edge: float
    ragged: float
    seed: int

    @staticmethod
    def checked(radius: Any, edge: Any, ragged: Any, seed: Any) -> "Border":
        return Border(length(radius, "radius", 0), length(edge, "edge"), length(ragged, "ragged", 0), seed_of(seed))

    @property
    def reach(self) -> float:
        """Beyond this, no noise can bring a place inside."""
        return 1.01 * (self.radius + self.edge) + 2.5 * self.ragged

    def around(self, strokes: Any, places: Places, *, filled: bool = False) -> Array:
        away = distances(places, strokes, self.reach, filled=filled)
        if self.ragged:
            away += fractal(places, max(4 * self.ragged, FINEST), 3, self.seed) * np.float32(self.ragged)
        return eased(away, self.radius + self.edge, self.radius)


class _Outline(Region, frozen=True):
    strokes: Array
    is_filled: bool
    border: Border

    def weights(self, places: Places) -> Array:
        return self.border.around(self.strokes, places, filled=self.is_filled)


class _Patches(Region, frozen=True):
    size: float
    share: float
    softness: float
    seed: int

    def weights(self, places: Places) -> Array:
        if self.share in (0, 1):
            return places.filled(self.share)
        level, half = NormalDist(0, _NOISE_DEVIATION).inv_cdf(self.share), self.softness / 2 + 1e-4
        return eased(fractal(places, self.size, 4, self.seed), level + half, level - half)


class _Joined(Region, frozen=True):
    first: Area
    second: Area
    is_union: bool

    def weights(self, places: Places) -> Array:
        join = np.maximum if self.is_union else np.minimum
        return np.asarray(join(weights_of(self.first, places), weights_of(self.second, places)))


class _Outside(Region, frozen=True):
    inside: Area

    def weights(self, places: Places) -> Array:
        return np.asarray(1 - weights_of(self.inside, places))


def area(
    points: ArrayLike, radius: float = 0, *, closed: bool = False, edge: float = 1, ragged: float = 0, seed: int = 0
) -> Area:
    """The ground within `radius` metres of an (x, z), a line of them or a `closed` outline: `b.area((5, 0), 3)`.

    It fades out over `edge` metres more. Noise moves its border in and out by about `ragged` metres.
    """
    corners = world_points(points, "points")
    limits.TERRAIN_POINTS.check(len(corners), "The area")
    if len(corners) < (3 if closed else 1):
        raise ScriptError("An area needs an (x, z) point, and a closed one needs three.")
    strokes = np.hstack([corners, np.roll(corners, -1, axis=0)])[: None if closed or len(corners) == 1 else -1]
    return Area(_Outline(sealed(strokes), bool(closed), Border.checked(radius, edge, ragged, seed)))


def patches(size: float, share: float = 0.5, *, softness: float = 0.2, seed: int = 0) -> Area:
    """Endless blotches about `size` metres across, over about `share` of the ground: `woods = b.patches(30, 0.4)`.

    Their edges run from crisp, at a `softness` of 0, to cloudy at 1.
    """
    share, softness = number(share, "share", 0, 1), number(softness, "softness", 0, 1)
    return Area(_Patches(length(size, "size"), share, softness, seed_of(seed)))
