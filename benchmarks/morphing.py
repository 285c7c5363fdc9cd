"""Fifty morphs with normals, beside numpy applying one target at a time."""

from collections.abc import Iterator

import numpy as np

import builder_api as b
from benchmarks.contest import Contest
from builder_api.core.arrays import Array

_TARGET = 10.0
_COUNT, _WHOLE_BODY = 50, 4  # as in MakeHuman, a few move everything, and the rest about a twentieth each


def _offsets(points: Array) -> Iterator[Array]:
    random = np.random.default_rng(1)
    for number in range(_COUNT):
        distances = np.linalg.norm(points - points[random.integers(len(points))], axis=1)
        reach = 3 if number < _WHOLE_BODY else np.quantile(distances, 0.05)
        yield (np.clip(1 - distances / reach, 0, 1)[:, None] ** 2 * random.normal(0, 0.02, 3)).astype(np.float32)


def contests() -> Iterator[Contest]:
    base = b.sphere(1, 204, 102)
    offsets = {f"t{number}": moves for number, moves in enumerate(_offsets(base.positions))}
    shapes = {name: b.Mesh.from_arrays(base.positions + moves, base.triangles) for name, moves in offsets.items()}
    morpher = b.morpher(base, shapes)
    weights = dict(zip(offsets, np.linspace(-0.5, 1.5, _COUNT).tolist(), strict=True))
    sparse = {name: (moved := np.flatnonzero(moves.any(axis=1)), moves[moved]) for name, moves in offsets.items()}
    corners = np.ascontiguousarray(base.triangles.T, np.intp)

    def with_numpy() -> tuple[Array, Array]:
        positions = base.positions.copy()
        for name, (moved, moves) in sparse.items():
            positions[moved] += weights[name] * moves
        first, second, third = positions[corners]
        facing = np.cross(second - first, third - first)
        normals = np.stack(
            [np.bincount(corners.ravel(), np.tile(axis, 3), len(positions)) for axis in facing.T], axis=1
        )
        return positions, normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)

    def shortfall() -> str:
        ours, (positions, normals) = morpher.apply(weights), with_numpy()
        agrees = np.allclose(ours.positions, positions, atol=1e-5)
        return "" if agrees and np.quantile((ours.normals * normals).sum(axis=1), 0.02) > 0.999 else "another result"

    name = f"{_COUNT} morphs and normals, {len(base.positions):,} vertices"
    yield Contest(name, "numpy", _TARGET, lambda: morpher.apply(weights), with_numpy, shortfall)
