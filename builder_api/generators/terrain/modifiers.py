"""The steps that shape a terrain. Each changes heights in place."""

import numpy as np
from msgspec import Struct

from builder_api.core.arguments import Pair
from builder_api.core.arrays import Array, check_array, sealed
from builder_api.core.errors import ScriptError
from builder_api.generators.terrain.areas import Area, weights_of
from builder_api.generators.terrain.places import FINEST, Places, distances, eased, fractal
from builder_api.kernels import landforms

_CRATER_SKIRT = 1.8  # radii


class Modifier(Struct, frozen=True, tag=True):
    def apply(self, heights: Array, places: Places) -> None:
        raise NotImplementedError


class Hills(Modifier, frozen=True):
    """A smooth surface through control points."""

    humps: Array
    reach: float

    @staticmethod
    def through(points: Array, base: float, reach: float | None) -> "Hills":
        across, down = (points[:, None, axis] - points[:, axis] for axis in (0, 2))
        apart = np.sqrt(across * across + down * down)
        nearest = np.where(np.eye(len(points), dtype=bool), np.inf, apart).min(axis=1)
        if nearest.min() < FINEST:
            x, _, z = points[nearest.argmin()]
            raise ScriptError(f"Two control points lie at x = {x:g}, z = {z:g}. Remove one.")
        if reach is None and len(points) == 1:
            raise ScriptError("One control point needs a reach: how many metres its slopes run.")
        reach = reach or 2.5 * float(nearest.max())
        if reach > 1000 * nearest.min():
            raise ScriptError("reach is over 1,000 times the least distance between control points. Shorten it.")
        humps = points.copy()
        humps[:, 1] = np.linalg.solve(landforms.hump(apart / reach), points[:, 1] - base)
        return Hills(sealed(humps), reach)

    def apply(self, heights: Array, places: Places) -> None:
        check_array(self.humps, "The control points", (None, 3), np.float64)
        landforms.add_humps(heights, places.xs, places.zs, self.humps, self.reach)


class Noise(Struct, frozen=True):
    size: float
    octaves: int
    seed: int
    is_ridged: bool


class Lift(Modifier, frozen=True):
    """By `amount`, times whichever of the others are given."""

    amount: float
    within: Area | None
    above: Pair | None
    noise: Noise | None = None

    def apply(self, heights: Array, places: Places) -> None:
        lift = places.filled(1) if self.above is None else eased(heights, *self.above)
        lift *= np.float32(self.amount)
        if self.noise:
            lift *= fractal(places, self.noise.size, self.noise.octaves, self.noise.seed, self.noise.is_ridged)
        if self.within:
            lift *= weights_of(self.within, places)
        heights += lift


class Level(Modifier, frozen=True):
    height: float
    within: Area

    def apply(self, heights: Array, places: Places) -> None:
        weights = weights_of(self.within, places)
        heights *= 1 - weights
        heights += weights * np.float32(self.height)


class Crater(Modifier, frozen=True):
    at: Pair
    radius: float
    depth: float
    rim: float

    def apply(self, heights: Array, places: Places) -> None:
        away = distances(places, (*self.at, *self.at), 1.01 * _CRATER_SKIRT * self.radius)
        near = away < _CRATER_SKIRT * self.radius
        radii = away[near] / np.float32(self.radius)
        skirt, bowl = eased(radii, _CRATER_SKIRT, 1), 1 - eased(radii * radii, 0, 1)
        heights[near] += np.float32(self.rim) * skirt * skirt - np.float32(self.depth + self.rim) * bowl
