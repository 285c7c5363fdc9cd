"""What breaks through a wolf's coat. Each comes with the vertices of the body that its own should move with."""

import random

import numpy as np

import builder_api as b
from lib.canine_pelt import OPEN_FLANK
from lib.fields import Array, near, point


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
    at = body.positions
    flank = at[(body.normals[:, 0] > 0.2) & (near(at, (0.13, y, z), (0.12, 1.2 * height, length)) > 0.3)]

    def terms(points: Array) -> Array:
        up, ahead = points[:, 1] - y, points[:, 2] - z
        return np.column_stack([np.ones(len(points)), up, ahead, up * up, up * ahead, ahead * ahead])

    bulge = np.linalg.lstsq(terms(flank), flank[:, 0])[0]

    def onto_flank(points: Array) -> Array:
        up = points[:, 1] / height
        shortened = points[:, 1] * (1.1 - 0.45 * (points[:, 2] / length) ** 2)
        bent = np.column_stack([points[:, 0], y + shortened, z + points[:, 2] + 0.025 * up**2 + 0.01 * up])
        bent[:, 0] += terms(bent) @ bulge + 0.01 - 0.02 * up**4
        return bent

    rib = b.lathe([(0.0095 - 0.003 * up**2, height * up) for up in np.linspace(-1, 1, 7)], 6)
    cage = rib.row(6, (0, 0, 0.29 * length)).translate(z=-0.75 * length).deform(onto_flank).mirror()
    return cage.named("ribs").slot("bone"), _nearest(body, cage.positions)


def _nearest(body: b.Mesh, points: Array) -> Array:
    return np.asarray((np.einsum("ij,ij->i", body.positions, body.positions) - 2 * points @ body.positions.T).argmin(1))
