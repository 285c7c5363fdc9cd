"""Matrices act on column vectors. Quaternions are (x, y, z, w). Angles are degrees."""

import math

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core.arrays import Array


def translation(offset: ArrayLike) -> Array:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def rotation(x: float, y: float, z: float) -> Array:
    """The 3x3 matrix that turns about the fixed X, then Y, then Z axis."""
    # Rounding makes quarter turns exact.
    sx, cx, sy, cy, sz, cz = (
        round(wave(math.radians(angle)), 15) for angle in (x, y, z) for wave in (math.sin, math.cos)
    )
    return np.array(
        [
            [cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz],
            [cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz],
            [-sy, sx * cy, cx * cy],
        ]
    )


def quaternions(angles: Array) -> Array:
    """Rows of angles, meant as in `rotation`, as rows of quaternions."""
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.radians(angles.T) / 2), np.cos(np.radians(angles.T) / 2)
    x, y = sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz
    z, w = cx * cy * sz - sx * sy * cz, cx * cy * cz + sx * sy * sz
    return np.stack([x, y, z, w], axis=1)


def compose(trs: Array) -> Array:
    """Rows of translation (3), quaternion (4) and scale (3) as 4x4 matrices."""
    x, y, z, w = trs[:, 3:7].T
    turns = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    matrices = np.zeros((len(trs), 4, 4))
    matrices[:, :3, :3] = np.moveaxis(np.array(turns), 2, 0) * trs[:, None, 7:]
    matrices[:, :3, 3] = trs[:, :3]
    matrices[:, 3, 3] = 1
    return matrices


def normal_matrix(linear: Array) -> tuple[Array, bool]:
    """What a 3x3 matrix does to normals (up to length), and whether it mirrors. A flattening one works too."""
    (a, b, c), (d, e, f), (g, h, i) = linear.tolist()
    cofactors = np.array(
        [
            [e * i - f * h, f * g - d * i, d * h - e * g],
            [c * h - b * i, a * i - c * g, b * g - a * h],
            [b * f - c * e, c * d - a * f, a * e - b * d],
        ]
    )
    mirrors = bool(linear[0] @ cofactors[0] < 0)
    return cofactors / ((np.abs(cofactors).max() or 1) * (-1 if mirrors else 1)), mirrors


def apply(matrix: Array, points: ArrayLike) -> Array:
    moved: Array = np.asarray(points) @ matrix[:3, :3].T + matrix[:3, 3]
    return moved
