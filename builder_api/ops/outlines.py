"""Curves and outlines: rows of points, to turn, extrude, sweep or draw."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from builder_api.core import limits
from builder_api.core.arguments import Pair, number, pair, whole
from builder_api.core.arrays import Array, rolled, sealed, to_array
from builder_api.core.errors import ScriptError, describe
from builder_api.kernels.polygons import signed_area

Points: TypeAlias = Iterable[Sequence[float]] | Array


def circle(radius: float | Pair, segments: int = 32, *, at: Pair = (0, 0)) -> Array:
    """The (x, y) outline of a circle, or with two radii of an ellipse: `b.circle(0.2, 6)` is a hexagon."""
    count = whole(segments, "segments", 3, limits.TRIANGLES.most)
    angles = np.arange(count) * 2 * np.pi / count
    return sealed(
        np.stack([np.cos(angles), np.sin(angles)], axis=1).round(15) * pair(radius, "radius") + pair(at, "at")
    )


def star(radius: float, inner: float, points: int = 5, *, at: Pair = (0, 0)) -> Array:
    """The (x, y) outline of a star, with one point toward +Y: `b.star(0.5, 0.2)`."""
    rays = circle(1, 2 * whole(points, "points", 2, 100_000))[:, ::-1] * [-1, 1]
    return sealed(rays * np.resize([number(radius, "radius"), number(inner, "inner")], (len(rays), 1)) + pair(at, "at"))


def curve(points: Points, steps: int = 8, *, closed: bool = False) -> Array:
    """A smooth line through 2D or 3D points, with `steps` between each two: `b.curve([(0, 0), (1, 2), (2, 0)])`."""
    knots, steps = point_rows(points, "points", None, 2, closed=closed), whole(steps, "steps", 1)
    limits.VERTICES.check(len(knots) * steps, "The curve")
    ends = (knots[-1], knots[0], knots[1]) if closed else (2 * knots[0] - knots[1], 2 * knots[-1] - knots[-2])
    padded = np.concatenate([ends[:1], knots, ends[1:]])
    # Centripetal Catmull-Rom, which makes no loop between unevenly spaced points.
    chords = np.diff(padded, axis=0)
    spans = np.einsum("ij,ij->i", chords, chords)[:, None] ** 0.25
    slopes = (chords[:-1] / spans[:-1] * spans[1:] + chords[1:] / spans[1:] * spans[:-1]) / (spans[:-1] + spans[1:])
    t = np.arange(steps) / steps
    shares = np.array([np.ones(steps), t * t * (3 - 2 * t), t * (1 - t) ** 2, t * t * (t - 1)])
    terms = np.array([padded[1:-2], chords[1:-1], slopes[:-1] * spans[1:-1], slopes[1:] * spans[1:-1]])
    line = shares.T @ terms.transpose(1, 0, 2)
    return sealed(np.concatenate([line.reshape(-1, knots.shape[1]), knots[:0] if closed else knots[-1:]]))


def point_rows(points: Points, name: str, width: int | None, least: int, *, closed: bool = False) -> Array:
    """Checked points, without any that repeats the one before."""
    if not isinstance(points, Iterable):
        raise ScriptError(f"{name} must be a list of points, not {describe(points)}.")
    rows = to_array(points if isinstance(points, np.ndarray) else list(points), name, (None, width), np.float64)
    is_new = np.abs(rows - rolled(rows, -1)).max(axis=1, initial=0) > 1e-9 * np.abs(rows).max(initial=0)
    is_new[-1:] |= not closed
    if is_new.sum() < least:
        raise ScriptError(f"{name} needs at least {least} different points.")
    return np.asarray(rows[is_new])


def outline_rows(points: Points, name: str) -> Array:
    """A checked, closed (x, y) outline, counter-clockwise whichever way it was written."""
    rows = point_rows(points, name, 2, 3, closed=True)
    return rows if signed_area(rows) >= 0 else rows[::-1]
