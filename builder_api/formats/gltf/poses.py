"""From matrices back to the translation, rotation and scale that a node holds."""

import numpy as np

from builder_api.core.arrays import Array, unit

AT_REST = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0)


def quaternion_of(turn: Array) -> Array:
    """The rotation nearest to a 3x3 matrix."""
    (a, b, c), (d, e, f), (g, h, i) = turn.tolist()
    # For a true rotation, each row is the quaternion times four of one of its components.
    rows = np.array(
        [
            [1 + a - e - i, b + d, c + g, h - f],
            [b + d, 1 - a + e - i, f + h, c - g],
            [c + g, f + h, 1 - a - e + i, d - b],
            [h - f, c - g, d - b, 1 + a + e + i],
        ]
    )
    best = rows[rows.diagonal().argmax()]
    return np.asarray(best / np.linalg.norm(best))


def decomposed(matrix: Array) -> Array:
    """A row for `transforms.compose`. Any shear is lost, and glTF allows a node none."""
    linear = matrix[:3, :3]
    scale = np.linalg.norm(linear, axis=0) * [-1 if np.linalg.det(linear) < 0 else 1, 1, 1]
    return np.concatenate([matrix[:3, 3], quaternion_of(linear / np.where(scale == 0, 1, scale)), scale])


def turned(first: Array, quaternions: Array) -> Array:
    """Each row's rotation followed by that of `first`."""
    x, y, z, w = first
    return unit_quaternions(quaternions @ np.array([[w, -z, y, x], [z, w, -x, y], [-y, x, w, z], [-x, -y, -z, w]]).T)


def unit_quaternions(rows: Array) -> Array:
    """A row of zeros turns nothing."""
    return unit(np.where(rows.any(axis=1, keepdims=True), rows, np.array([0, 0, 0, 1], rows.dtype)))
