"""From matrices back to the translation, rotation and scale that a node holds."""

import numpy as np

from builder_api.core import turns
from builder_api.core.arrays import Array, unit
from builder_api.core.errors import ScriptError

AT_REST = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0)


def finite(matrices: Array) -> Array:
    if not np.isfinite(matrices).all():
        raise ScriptError("A node or a skin has a matrix with NaN in it, or with numbers that are too large.")
    return matrices


def quaternion_of(turn: Array) -> Array:
    """The rotation nearest to a 3x3 matrix."""
    return turns.of_matrices(turn)


def decomposed(matrix: Array) -> Array:
    """A row for `transforms.compose`. Any shear is lost, and glTF allows a node none."""
    linear = matrix[:3, :3]
    scale = np.linalg.norm(linear, axis=0) * [-1 if np.linalg.det(linear) < 0 else 1, 1, 1]
    return np.concatenate([matrix[:3, 3], quaternion_of(finite(linear / np.where(scale == 0, 1, scale))), scale])


def turned(first: Array, quaternions: Array) -> Array:
    """Each row's rotation followed by that of `first`."""
    return unit_quaternions(turns.product(first, quaternions))


def unit_quaternions(rows: Array) -> Array:
    """A row of zeros turns nothing."""
    largest = np.abs(rows).max(axis=1, keepdims=True)
    if not 1e-9 < largest.min(initial=1) <= largest.max(initial=1) < 1e9:  # or their squares may not fit
        rows = np.where(largest == 0, np.array([0, 0, 0, 1], rows.dtype), rows / np.where(largest == 0, 1, largest))
    return unit(rows)
