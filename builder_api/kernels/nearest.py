"""Nearest points."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Floats2
from builder_api.kernels.jit import kernel


def nearest(points: Array, candidates: Array) -> Array:
    """For each point, the number of the nearest candidate. There must be one."""
    order = np.argsort(candidates[:, 0], kind="stable")
    return np.asarray(order[_sweep(points, candidates[order])])


@kernel
def _sweep(points: Floats2, candidates: Floats2) -> Array:
    """The candidates are sorted by x, so the search can stop once x alone is too far."""
    found = np.zeros(len(points), np.int32)
    for i in range(len(points)):
        low, high, best = 0, len(candidates), np.inf
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if candidates[middle, 0] < points[i, 0] else (low, middle)
        for start, stop, step in ((low, len(candidates), 1), (low - 1, -1, -1)):
            for j in range(start, stop, step):
                distance = (candidates[j, 0] - points[i, 0]) ** 2
                if distance > best:
                    break
                distance += (candidates[j, 1] - points[i, 1]) ** 2 + (candidates[j, 2] - points[i, 2]) ** 2
                if distance < best:
                    best, found[i] = distance, j
    return found
