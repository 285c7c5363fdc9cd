"""Drawn shapes, white unless coloured, on a transparent picture. Places are UVs, and lengths shares of the width.

Their edges are antialiased, or fade over `softness`.
"""

import numpy as np

from builder_api.core.arguments import Pair, number, pair
from builder_api.core.arrays import Array
from builder_api.core.color import Color
from builder_api.core.memo import memoised
from builder_api.kernels.drawing import outline_distances
from builder_api.ops.outlines import Points, point_rows
from builder_api.ops.texture.patterns import Size
from builder_api.values.texture import Texture
from builder_api.values.texture_ops.paint import Paint, constant, painted
from builder_api.values.texture_ops.resampling import pixel_size


def disc(
    size: Size, at: Pair = (0.5, 0.5), radius: float = 0.45, *, color: Color = "white", softness: float = 0
) -> Texture:
    """A filled circle: `b.disc(128, radius=0.3, color="red")`."""
    return _shape(size, np.array([pair(at, "at")] * 2), number(radius, "radius", 0), False, color, softness)


def rectangle(
    size: Size, start: Pair, end: Pair, *, rounding: float = 0, color: Color = "white", softness: float = 0
) -> Texture:
    """A filled rectangle between two corners: `b.rectangle(128, (0.1, 0.3), (0.9, 0.7), rounding=0.1)`."""
    (width, height), (low, high) = pixel_size(size), np.sort([pair(start, "start"), pair(end, "end")], axis=0)
    aspect = np.array([1, width / height])
    radius = min(number(rounding, "rounding", 0), float(((high - low) / aspect).min()) / 2)
    (left, top), (right, bottom) = low + radius * aspect, high - radius * aspect
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
    return _shape(size, corners, radius, True, color, softness)


def polygon(size: Size, outline: Points, *, color: Color = "white", softness: float = 0) -> Texture:
    """A filled outline of UVs: `b.polygon(128, b.star(0.45, 0.2, at=(0.5, 0.5)))`."""
    corners = point_rows(outline, "The outline", 2, 3, closed=True)
    return _shape(size, np.vstack([corners, corners[:1]]), 0, True, color, softness)


def line(
    size: Size,
    points: Points,
    width: float = 0.02,
    *,
    closed: bool = False,
    color: Color = "white",
    softness: float = 0,
) -> Texture:
    """A stroke with round ends through UVs: `b.line(128, b.curve(points), 0.05)`."""
    path = point_rows(points, "points", 2, 1)
    path = np.vstack([path, path[0 if closed else -1]])
    return _shape(size, path, number(width, "width", 0) / 2, False, color, softness)


@memoised
def _shape(size: Size, points: Array, radius: float, filled: bool, color: Color, softness: float) -> Texture:
    (width, height), paint = pixel_size(size), constant(color)
    radius, fade = radius * width, max(number(softness, "softness", 0) * width, 1)
    distances = np.full((height, width), 1e12, np.float32)
    outline_distances(distances, points * (width, height), radius + fade, filled)

    def formula(distance: Paint) -> Paint:
        cover = np.clip((radius - distance.color) / fade + 0.5, 0, 1 if filled else min(2 * radius, 1))
        return Paint(paint.color, paint.alpha * (cover * cover * (3 - 2 * cover) if fade > 1 else cover))

    return Texture(painted(formula, distances[:, :, None]))
