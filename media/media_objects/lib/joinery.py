"""Planks, rails and curves for the furniture."""

import math
import random
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

import builder_api as b

Point = tuple[float, float]


def curve(points: Sequence[Point], rounds: int = 2) -> list[Point]:
    """A smooth line near the points, made by cutting its corners."""
    line = list(points)
    for _ in range(rounds):
        cuts = [(r + (s - r) * t, y + (z - y) * t) for (r, y), (s, z) in pairwise(line) for t in (0.25, 0.75)]
        line = [line[0], *cuts, line[-1]]
    return line


def bar(outline: Sequence[Point], length: float) -> b.Mesh:
    """A convex outline of (z, y) points, counter-clockwise as seen from the left, drawn out along X."""
    left, right = ([(x, y, z) for z, y in outline] for x in (-length / 2, length / 2))
    faces = [left, right[::-1]] + [[left[i], left[i - 1], right[i - 1], right[i]] for i in range(len(outline))]
    positions = [corner for face in faces for corner in face]
    starts = np.cumsum([0] + [len(face) for face in faces])
    triangles = [(first, i, i + 1) for first, end in pairwise(starts) for i in range(first + 1, end - 1)]
    return b.Mesh.from_arrays(positions, triangles)


def plank(length: float, height: float, depth: float, bevel: float = 0.004) -> b.Mesh:
    """A board along X, with its long edges eased."""
    z, y = depth / 2, height / 2
    half = [(z - bevel, -y), (z, bevel - y), (z, y - bevel), (z - bevel, y)]
    return bar(half + [(-z, -y) for z, y in half], length)


def rail(start: Point, end: Point, height: float, thickness: float) -> b.Mesh:
    """A board on edge between two (x, z) places."""
    (x0, z0), (x1, z1) = start, end
    board = plank(math.dist(start, end), height, thickness).rotate(y=math.degrees(math.atan2(z0 - z1, x1 - x0)))
    return board.translate((x0 + x1) / 2, 0, (z0 + z1) / 2)


def shaded(board: b.Mesh, chance: random.Random) -> b.Mesh:
    """No two boards are quite the same colour."""
    shade, warmth = chance.uniform(0.82, 1), chance.uniform(0.95, 1)
    return board.with_colors((shade, shade * warmth, shade * warmth**2))
