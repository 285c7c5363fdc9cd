"""A crown as a cloud of leaves, which gives soft normals and shade without a ray being cast."""

import numpy as np

from builder_api.core.arrays import Array, unit
from builder_api.generators.plants.branching import UP, Shoots

_CELLS = 20
_MARGIN = 3


class Canopy:
    """The density of all the sprigs, whichever of them are drawn."""

    def __init__(self, sprigs: Shoots) -> None:
        points = sprigs.along(np.arange(len(sprigs.length))[:, None], np.array([0.25, 0.6, 0.9]))[0].reshape(-1, 3)
        weights = np.repeat(sprigs.length**2, 3) + 1e-12
        middle = np.average(points, axis=0, weights=weights)
        reach = 2.1 * np.sqrt(np.average((points - middle) ** 2, axis=0, weights=weights)) + 0.01
        self._cell = (2 * reach / (_CELLS - 2 * _MARGIN)).astype(np.float32)
        self._middle = middle.astype(np.float32)
        cells, shares = self._corners(points)
        counts = np.bincount(cells.ravel(), (shares * weights).ravel(), _CELLS**3).reshape((_CELLS,) * 3)
        clumps, whole = _blurred(counts, 0.9), _blurred(counts, 2.6)
        outward = -np.stack([*np.gradient(0.7 * clumps + whole, *self._cell)], axis=-1) * self._cell.mean()
        overhead = np.cumsum(clumps[:, ::-1], axis=1)[:, ::-1] - clumps
        light = np.exp(-0.11 * overhead - 0.75 * np.maximum(whole - 0.62, 0))
        self._field = np.concatenate([outward, light[..., None]], axis=-1).reshape(-1, 4).astype(np.float32)

    def at(self, points: Array) -> tuple[Array, Array]:
        """For (n, 3) points: the way out of the foliage, and how much daylight arrives, from 0 to 1."""
        cells, shares = self._corners(points)
        found = np.einsum("kn,knc->nc", shares, self._field.take(cells, axis=0))
        return unit(found[:, :3] + 0.05 * unit(points - self._middle) + 0.09 * UP), found[:, 3]

    def _corners(self, points: Array) -> tuple[Array, Array]:
        """The eight cells around each point, and their shares of it."""
        place = np.clip((points - self._middle) / self._cell + (_CELLS - 1) / 2, 0, _CELLS - 1.001).T
        low = place.astype(np.intp)
        x, y, z = np.stack([1 - (place - low), place - low], axis=1).astype(np.float32)
        steps = np.array([_CELLS**2, _CELLS, 1]) @ np.indices((2, 2, 2)).reshape(3, 8)
        cells = (low[0] * _CELLS + low[1]) * _CELLS + low[2] + steps[:, None]
        return cells, (x[:, None, None] * y[:, None] * z).reshape(8, -1)


def _blurred(counts: Array, cells: float) -> Array:
    """Scaled so that the average leaf is in a density of 1."""
    spread = np.exp(-0.5 * (np.subtract.outer(np.arange(_CELLS), np.arange(_CELLS)) / cells) ** 2)
    density = counts
    for _ in range(3):
        density = np.tensordot(density, spread, (0, 0))
    return np.asarray(density / np.average(density, weights=counts))
