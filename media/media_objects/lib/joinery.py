"""Planks and rails for the furniture."""

import math
import random

import numpy as np

import builder_api as b

Point = tuple[float, float]

TILE = 0.7  # metres of wood that its texture covers


def grained(piece: b.Mesh, chance: random.Random) -> b.Mesh:
    """With the grain along X. No two pieces come from the same place in the tree, or are quite the same colour."""
    piece = piece.project_box(TILE)
    shade, warmth = chance.uniform(0.76, 0.92), chance.uniform(0.95, 1)
    cut = piece.with_uvs(piece.uvs + np.array([chance.random(), chance.random()]))
    return cut.with_colors((shade, shade * warmth, shade * warmth**2))


def plank(length: float, height: float, depth: float, chance: random.Random) -> b.Mesh:
    """A board along X, whose eased edges have worn pale."""
    board = grained(b.box(length, height, depth, bevel=0.005), chance)
    on_edge = np.abs(board.normals).max(axis=1, keepdims=True) < 0.9
    assert board.colors is not None
    return board.with_colors(np.where(on_edge, 1, board.colors[:, :3] ** (1 / 2.2)))


def between(piece: b.Mesh, start: Point, end: Point) -> b.Mesh:
    """Something that lies along X, moved to lie between two (x, z) places."""
    (x0, z0), (x1, z1) = start, end
    return piece.rotate(y=math.degrees(math.atan2(z0 - z1, x1 - x0))).translate((x0 + x1) / 2, 0, (z0 + z1) / 2)


def rail(start: Point, end: Point, height: float, thickness: float, chance: random.Random) -> b.Mesh:
    """A board on edge between two (x, z) places."""
    return between(plank(math.dist(start, end), height, thickness, chance), start, end)
