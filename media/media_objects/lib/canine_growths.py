"""What breaks through a wolf's coat. Each comes with the vertices of the body that its own should move with."""

import random

import numpy as np

import builder_api as b
from lib.canine_pelt import OPEN_FLANK
from lib.fields import Array, point


def icicles(body: b.Mesh, size: float) -> tuple[b.Mesh, Array]:
    """Crystals along the back, which are tallest on the withers."""
    crystal = b.lathe([(0.1, -0.2), (0.15, 0.55), (0, 1)], 5).shade(0)
    heights = crystal.positions[:, 1:2].clip(0, 1)
    crystal = crystal.with_colors(np.array([0.3, 0.62, 0.9]) + heights * np.array([0.7, 0.38, 0.1]))
    chance, shards = random.Random(3), []
    for z, height in ((0.36, 0.13), (0.29, 0.2), (0.21, 0.22), (0.13, 0.17), (0.04, 0.13), (-0.06, 0.1), (-0.16, 0.07)):
        for side in (-1, 0, 1):
            root = _nearest(body, np.array([[0.065 * side, 0.84 + 0.25 * z - 0.05 * abs(side), z - 0.02 * side]]))[0]
            shard = crystal.scale(size * height * chance.uniform(0.8, 1.1) * (1 - 0.3 * abs(side)))
            shard = shard.rotate(y=chance.uniform(0, 72)).rotate(
                chance.uniform(-45, -25), 0, chance.gauss(-30 * side, 7)
            )
            shards.append((shard.translate(*point(body.positions[root])), root))
    roots = np.repeat([root for _, root in shards], len(crystal.positions))
    return b.combine([shard for shard, _ in shards]).named("icicles").slot("ice"), roots


def bones(body: b.Mesh) -> tuple[b.Mesh, Array]:
    """Ribs across each open flank."""
    (_, y, z), (_, height, length) = OPEN_FLANK
    ribs, roots = [], []
    for side in (1, -1):
        flank = np.flatnonzero((side * body.normals[:, 0] > 0.2) & (side * body.positions[:, 0] > 0))
        for along in np.linspace(-0.75, 0.7, 6):
            down = np.linspace(1, -1, 7) * (1.1 - 0.45 * along**2)
            line = np.column_stack([y + height * down, z + length * along + 0.025 * down**2 + 0.01 * down])
            under = flank[np.square(body.positions[flank, 1:] - line[:, None]).sum(axis=2).argmin(axis=1)]
            widths = np.polyval(np.polyfit(down, body.positions[under, 0], 2), down)
            path = np.column_stack([widths + side * 0.008 * (1 - 2 * down**4), line])
            ribs.append(b.tube([point(it) for it in path], [0.007, 0.0095, 0.006], 6))
            roots.append(under[np.square(ribs[-1].positions[:, None] - path).sum(axis=2).argmin(axis=1)])
    return b.combine(ribs).named("ribs").slot("bone"), np.concatenate(roots)


def _nearest(body: b.Mesh, points: Array) -> Array:
    return np.asarray((np.einsum("ij,ij->i", body.positions, body.positions) - 2 * points @ body.positions.T).argmin(1))
