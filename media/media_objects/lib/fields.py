"""Numbers from 0 to 1 for each of many points, to shape and paint by."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Point: TypeAlias = tuple[float, float, float]


def rise(values: Array, start: float, end: float) -> Array:
    """Smoothly from 0 at `start` to 1 at `end`, which may be the lower."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def near(points: Array, at: Point, radii: Point) -> Array:
    """1 in the middle of an ellipsoid, a half at its surface, and 0 a little beyond."""
    x, y, z = ((along - middle) / radius for along, middle, radius in zip(points.T, at, radii, strict=True))
    return rise(x * x + y * y + z * z, 1.8, 0.2)


def blend(values: Array, other: float | Array, share: Array) -> Array:
    return np.asarray(values + (other - values) * share)


def unit(ways: Array) -> Array:
    return np.asarray(ways / np.sqrt(np.einsum("ij,ij->i", ways, ways) + 1e-12)[:, None])


def on_left(points: Array) -> Array:
    """Folded onto the side of +X, so that one formula serves both sides."""
    return np.column_stack([np.abs(points[:, 0]), points[:, 1:]])


def point(numbers: Array) -> Point:
    x, y, z = numbers.tolist()
    return x, y, z
