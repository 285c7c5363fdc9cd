"""Shapes that are turned about the Y axis."""

import math
from functools import lru_cache

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.arguments import number, whole
from builder_api.core.arrays import Array, sealed, to_array
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.ops.outlines import Points
from builder_api.values.mesh import Mesh
from builder_api.values.pieces import DEFAULT_SLOT, Submesh

_SMALL_SPHERE = 10_000  # quads


def lathe(profile: Points, segments: int = 32, *, sharp: float = 50) -> Mesh:
    """Turn an outline of (radius, y) points about the Y axis: `b.lathe([(0, 0), (0.2, 0), (0.1, 0.5), (0, 0.5)])`.

    An end at radius 0 is closed. The outline may run up or down. Corners of more than `sharp` degrees stay crisp.
    """
    points = to_array(list(profile), "The profile", (None, 2), np.float64)
    tiny = 1e-9 * np.abs(points).max(initial=0)  # sin(pi) is meant as 0
    if (points[:, 0] < -tiny).any():
        raise ScriptError(f"A radius in the profile cannot be negative, but one is {points[:, 0].min():g}.")
    points = np.where((np.abs(points) <= tiny) & [True, False], 0.0, points)
    points = np.concatenate([points[:1], points[1:][(np.abs(np.diff(points, axis=0)) > tiny).any(axis=1)]])
    if len(points) < 2:
        raise ScriptError("The profile needs at least two different (radius, y) points.")
    radius, y = points.T
    if np.dot(radius[1:] ** 2 + radius[1:] * radius[:-1] + radius[:-1] ** 2, np.diff(y)) < 0:
        points = points[::-1]  # its volume was negative, so it would be inside out
    return revolve("lathe", *_outline_normals(points, number(sharp, "sharp", 0, 180)), segments)


def cylinder(radius: float, height: float, segments: int = 32) -> Mesh:
    """An upright, closed cylinder centred on the origin: `b.cylinder(0.1, 0.8)`."""
    r, top = number(radius, "radius", 0), number(height, "height", 0) / 2
    points = [(0, -top), (r, -top), (r, -top), (r, top), (r, top), (0, top)]
    return revolve("cylinder", np.array(points), np.array([(0, -1), (1, 0), (0, 1)]).repeat(2, axis=0), segments)


def cone(radius: float, height: float, segments: int = 32) -> Mesh:
    """A closed cone with its tip up, reaching `height / 2` above and below the origin: `b.cone(0.2, 0.5)`."""
    r, top = number(radius, "radius", 0), number(height, "height", 0) / 2
    slope = math.atan2(r, 2 * top)
    normals = np.array([(0, -1), (math.cos(slope), math.sin(slope))]).repeat(2, axis=0)
    return revolve("cone", np.array([(0, -top), (r, -top), (r, -top), (0, top)]), normals, segments)


def sphere(radius: float, segments: int = 32, rings: int = 16) -> Mesh:
    """A ball centred on the origin, with `segments` around it and `rings` from pole to pole: `b.sphere(0.3)`."""
    segments, rings = whole(segments, "segments", 3), whole(rings, "rings", 2)
    ball = (_small_unit_sphere if segments * rings <= _SMALL_SPHERE else _large_unit_sphere)(segments, rings)
    return structs.replace(ball, positions=sealed(ball.positions * number(radius, "radius", 0)))


def _unit_sphere(segments: int, rings: int) -> Mesh:
    limits.TRIANGLES.check(2 * segments * (rings - 1), "The sphere")
    angles = np.linspace(0, np.pi, rings + 1)
    points = np.stack([np.sin(angles), -np.cos(angles)], axis=1).round(15)
    return revolve("sphere", points, points, segments)


_small_unit_sphere = lru_cache(32)(_unit_sphere)  # scripts make hundreds, and a content key would double their cost
_large_unit_sphere = memoised(_unit_sphere)


def _outline_normals(points: Array, sharp: float) -> tuple[Array, Array]:
    """The points, with sharp corners listed twice, and the outward direction at each."""
    steps = np.diff(points, axis=0)
    edges = steps[:, ::-1] * [1, -1] / np.hypot(*steps.T)[:, None]
    before, after = np.concatenate([edges[:1], edges]), np.concatenate([edges, edges[-1:]])
    threshold = math.cos(math.radians(min(sharp, 179))) - 1e-9
    if np.allclose(points[0], points[-1]) and edges[0] @ edges[-1] >= threshold:  # a ring, smooth where it closes
        before[0], after[-1] = edges[-1], edges[0]
    for end in (0, -1):
        pole = np.array([0, np.sign(before[end, 1])])
        if points[end, 0] == 0 and before[end] @ pole >= math.cos(math.radians(sharp / 2)):  # a dome, not a tip
            before[end] = after[end] = pole
    crisp = (before * after).sum(axis=1) < threshold
    mean = before + after
    mean /= np.maximum(np.hypot(*mean.T), 1e-12)[:, None]
    pairs = np.stack([np.where(crisp[:, None], before, mean), after], axis=1)
    return points.repeat(1 + crisp, axis=0), pairs[np.stack([np.ones_like(crisp), crisp], axis=1)]


def revolve(name: str, points: Array, normals: Array, segments: int) -> Mesh:
    """From (radius, y) points with the outside to their right, and the normal at each."""
    segments = whole(segments, "segments", 3)
    lengths = np.hypot(*np.diff(points, axis=0).T)
    # A band's quads have two triangles each, but one vanishes where an edge of the band lies on the axis.
    halves = np.stack([points[:-1, 0] > 0, points[1:, 0] > 0], axis=1) & (lengths > 0)[:, None]
    limits.TRIANGLES.check(int(halves.sum()) * segments, f"The {name}")
    columns = segments + 1
    limits.VERTICES.check(len(points) * columns, f"The {name}")

    # The seam is at the back, so that a texture's middle faces the front.
    angles = 2 * np.pi * (np.arange(columns) % segments) / segments
    around = np.zeros((2, columns, 3))
    around[0, :, 0], around[0, :, 2], around[1, :, 1] = -np.sin(angles).round(15), -np.cos(angles).round(15), 1
    positions, turned = ((rows @ around.reshape(2, -1)).reshape(-1, 3).astype(np.float32) for rows in (points, normals))
    uvs = np.empty((len(points), columns, 2), np.float32)
    uvs[..., 0] = np.arange(columns) / segments
    along = np.concatenate([[0], lengths.cumsum()])
    uvs[..., 1] = 1 - along[:, None] / (along[-1] or 1)

    band, half = np.nonzero(halves)
    shapes = np.array([(0, 1, columns), (1, columns + 1, columns)])[half] + (band * columns)[:, None]
    triangles = (shapes[:, None, :] + np.arange(segments)[:, None]).reshape(-1, 3).astype(np.uint32)
    submeshes = (Submesh(name, DEFAULT_SLOT, len(triangles)),)
    return Mesh(sealed(positions), sealed(triangles), sealed(turned), sealed(uvs.reshape(-1, 2)), submeshes)
