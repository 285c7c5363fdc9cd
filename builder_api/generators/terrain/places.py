"""Places on the ground, and the fields that everything else is made of."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct, structs
from numpy.typing import DTypeLike

from builder_api.core.arguments import Pair, number, pair, whole
from builder_api.core.arrays import Array, sealed, to_array
from builder_api.core.errors import ScriptError
from builder_api.kernels import landforms
from builder_api.kernels.threads import in_parallel

FARTHEST = 1e9
"""Metres from the origin, where doubles are still finer than a micron."""
FINEST = 1e-3

_BAND = 140_000  # places
_STRIP, _FEW_STROKES = 512, 64


class Places(Struct, frozen=True, eq=False):
    """Rows of places in the world, as the kernels of `landforms` take them: a grid, or a list in one column."""

    xs: Array
    zs: Array

    @staticmethod
    def grid(xs: Array, zs: Array) -> "Places":
        return Places(xs[None], zs)

    @staticmethod
    def listed(points: Array) -> "Places":
        return Places(points[:, :1].copy(), points[:, 1].copy())

    def filled(self, value: float) -> Array:
        return np.full(self.shape, value, np.float32)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.zs), self.xs.shape[1]


def world_points(points: Any, name: str, width: int = 2) -> Array:
    """Rows of doubles, from those or from one point."""
    is_one = isinstance(points, tuple | list | np.ndarray) and len(points) > 0 and np.isscalar(points[0])
    rows = to_array([points] if is_one else points, name, (None, width), np.float64)
    if np.abs(rows).max(initial=0) > FARTHEST:
        raise ScriptError(f"{name} must lie within {FARTHEST:,.0f} metres of the origin.")
    return rows


def length(value: Any, name: str, least: float = FINEST) -> float:
    return number(value, name, least, FARTHEST)


def grid_number(value: Any, name: str) -> int:
    return whole(value, name, -FARTHEST, FARTHEST)


def seed_of(value: Any) -> int:
    return whole(value, "seed") % 2**32


def interval(value: Any, name: str, widest: Pair) -> Pair:
    """(low, high), of which either may be None for no bound."""
    if value is None:
        return widest
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise ScriptError(f"{name} must be (low, high). Either may be None, for no bound.")
    low, high = pair([bound if given is None else given for given, bound in zip(value, widest, strict=True)], name)
    if low > high:
        raise ScriptError(f"{name} runs from {low:g} down to {high:g}. Put the lower number first.")
    return low, high


def settle(value: Struct, **checked: object) -> None:
    """Replace the fields of a new value with their checked forms."""
    for name, field in checked.items():
        structs.force_setattr(value, name, field)


def in_bands(places: Places, field: Callable[[Places], Array], dtype: DTypeLike = np.float32) -> Array:
    """A field at all places, worked out a few rows at a time: fresh memory costs more than the arithmetic does."""
    out, is_grid = np.empty(places.shape, dtype), len(places.xs) == 1
    step = max(_BAND // out.shape[1], 1)

    def work(begin: int, end: int) -> None:
        for start in range(begin, end, step):
            rows = slice(start, min(start + step, end))
            out[rows] = field(Places(places.xs if is_grid else places.xs[rows], places.zs[rows]))

    in_parallel(work, len(out), out.shape[1])
    return sealed(out)


def fractal(places: Places, size: float, octaves: int, seed: int, ridged: bool = False) -> Array:
    out = np.empty(places.shape, np.float32)
    landforms.fractal(out, places.xs, places.zs, size, whole(octaves, "octaves", 1, 12), seed, ridged)
    return out


def distances(places: Places, strokes: Any, limit: float, *, filled: bool = False) -> Array:
    out, rows = np.empty(places.shape, np.float32), np.reshape(strokes, (-1, 4))
    if len(places.xs) < _STRIP or len(rows) < _FEW_STROKES:
        landforms.distances(out, places.xs, places.zs, rows, limit, filled)
        return out
    # A list of places goes in level strips, so that each place meets only the strokes that come near its own.
    order, (lows, highs) = np.argsort(places.zs), np.sort(rows[:, 1::2]).T
    for start in range(0, len(order), _STRIP):
        zs = places.zs[strip := order[start : start + _STRIP]]
        near, found = (lows <= zs[-1] + 1.1 * limit) & (highs >= zs[0] - 1.1 * limit), out[strip]
        landforms.distances(found, places.xs[strip], zs, rows.compress(near, axis=0), limit, filled)
        out[strip] = found
    return out


def eased(values: Array, zero: float, one: float) -> Array:
    """Smoothly from 0 where a value is `zero` to 1 where it is `one`."""
    out = np.empty(values.shape, np.float32)
    landforms.eased(out.reshape(-1), values.reshape(-1), zero, one)
    return out


def cells_between(low: Array, high: Array) -> Array:
    """Every (column, row) from `low` up to, but not including, `high`."""
    return np.asarray(np.indices((high - low).astype(np.int64).tolist()).reshape(2, -1).T + low.astype(np.int64))


def chances(columns: Array, rows: Array, seed: int, count: int) -> Array:
    """For each cell of an endless grid, `count` numbers from 0 up to 1 that depend on nothing else: (n, count)."""
    bits = np.full((len(columns), 1), seed, np.uint64)
    for part in (columns[:, None], rows[:, None], np.arange(count)):  # SplitMix64, once for each
        bits = bits + part.astype(np.int64).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
        bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        bits ^= bits >> np.uint64(31)
    return np.asarray((bits >> np.uint64(32)) / 2**32)
