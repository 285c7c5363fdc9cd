"""Icospheres, capsules and tori."""

from itertools import combinations

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.arguments import number, whole
from builder_api.core.arrays import sealed, unit
from builder_api.core.memo import memoised
from builder_api.ops.mesh.lathe import revolve
from builder_api.values.mesh import Mesh


def icosphere(radius: float, levels: int = 3) -> Mesh:
    """A ball of even triangles: 20 of them, times four for each level. `b.icosphere(0.4, 2)`."""
    ball = _unit_icosphere(whole(levels, "levels", 0, 12))
    return structs.replace(ball, positions=sealed(ball.positions * number(radius, "radius", 0)))


@memoised
def _unit_icosphere(levels: int) -> Mesh:
    limits.TRIANGLES.check(20 * 4**levels, "The icosphere")
    angles, heights = np.arange(10) * np.pi / 5, np.resize([0.5, -0.5], 10)
    points = unit(np.vstack([np.stack([np.sin(angles), heights, -np.cos(angles)], axis=1), [(0, 1, 0), (0, -1, 0)]]))
    near = points @ points.T > 0.4
    faces = [(a, b, c) for a, b, c in combinations(range(12), 3) if near[a, b] and near[b, c] and near[c, a]]
    ball = Mesh.from_arrays(points, [face if np.linalg.det(points[[*face]]) > 0 else face[::-1] for face in faces])
    for _ in range(levels):
        ball = ball.subdivide()
        points = sealed(unit(ball.positions))
        ball = structs.replace(ball, positions=points, normals=points)
    ball = ball.project_cylinder().named("icosphere")
    return ball.with_uvs(np.stack([ball.uvs[:, 0], np.arccos(ball.positions[:, 1].clip(-1, 1)) / np.pi], axis=1))


def capsule(radius: float, height: float, segments: int = 32, rings: int = 8) -> Mesh:
    """An upright pill about the origin, `height` from tip to tip, with `rings` in each end: `b.capsule(0.2, 1)`."""
    radius, rings = number(radius, "radius", 0), whole(rings, "rings", 1, 100_000)
    reach = max(number(height, "height", 0) / 2 - radius, 0)
    angles = np.linspace(0, np.pi / 2, rings + 1)
    upper = np.stack([np.cos(angles), np.sin(angles)], axis=1).round(15)
    normals = np.vstack([upper[::-1] * [1, -1], upper])
    return revolve("capsule", normals * radius + np.repeat([(0, -reach), (0, reach)], rings + 1, 0), normals, segments)


def torus(radius: float, thickness: float, segments: int = 48, sides: int = 16) -> Mesh:
    """A ring lying flat about the origin. `radius` is to the middle of its tube, and `thickness` the tube's width."""
    radius, sides = number(radius, "radius", 0), whole(sides, "sides", 3, 100_000)
    angles = 2 * np.pi * (np.arange(sides + 1) % sides) / sides
    normals = -np.stack([np.cos(angles), np.sin(angles)], axis=1).round(15)
    return revolve(
        "torus", normals * number(thickness, "thickness", 0, 2 * radius) / 2 + [radius, 0], normals, segments
    )
