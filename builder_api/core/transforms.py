"""Matrices act on column vectors. Quaternions are (x, y, z, w). Angles are degrees."""

import math

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core.arrays import Array


def _turn_terms() -> Array:
    """How much each product of two of a quaternion's components adds to each entry of its matrix."""
    terms = np.zeros((4, 4, 3, 3))
    for one, two, three in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        terms[two, two, one, one] = terms[three, three, one, one] = terms[three, 3, one, two] = -2
        terms[one, two, one, two] = terms[one, two, two, one] = terms[three, 3, two, one] = 2
    return terms.reshape(16, 9)


_TURN_TERMS, _UNTURNED = _turn_terms(), np.eye(3).ravel()


def translation(offset: ArrayLike) -> Array:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def rotation(x: float, y: float, z: float) -> Array:
    """The 3x3 matrix that turns about the fixed X, then Y, then Z axis."""
    (sx, cx), (sy, cy), (sz, cz) = _waves(x), _waves(y), _waves(z)
    return np.array(
        [
            [cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz],
            [cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz],
            [-sy, sx * cy, cx * cy],
        ]
    )


def _waves(angle: float) -> tuple[float, float]:
    """The sine and the cosine, which are exact at quarter turns."""
    sine, cosine = math.sin(math.radians(angle)), math.cos(math.radians(angle))
    return (sine, cosine) if angle % 90 else (float(round(sine)), float(round(cosine)))


def quaternions(angles: Array) -> Array:
    """Rows of angles, meant as in `rotation`, as rows of quaternions."""
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.radians(angles.T) / 2), np.cos(np.radians(angles.T) / 2)
    x, y = sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz
    z, w = cx * cy * sz - sx * sy * cz, cx * cy * cz + sx * sy * sz
    return np.stack([x, y, z, w], axis=1)


def compose(trs: Array) -> Array:
    """Rows of translation (3), quaternion (4) and scale (3) as 4x4 matrices."""
    turns = trs[:, 3:7]
    matrices = np.zeros((len(trs), 4, 4))
    linear = (turns[:, :, None] * turns[:, None]).reshape(-1, 16) @ _TURN_TERMS + _UNTURNED
    matrices[:, :3, :3] = linear.reshape(-1, 3, 3) * trs[:, None, 7:]
    matrices[:, :3, 3] = trs[:, :3]
    matrices[:, 3, 3] = 1
    return matrices


def normal_matrix(linear: Array) -> tuple[Array, bool]:
    """What a 3x3 matrix does to normals (up to length), and whether it mirrors. A flattening one works too."""
    (a, b, c), (d, e, f), (g, h, i) = linear.tolist()
    rows = [
        (e * i - f * h, f * g - d * i, d * h - e * g),
        (c * h - b * i, a * i - c * g, b * g - a * h),
        (b * f - c * e, c * d - a * f, a * e - b * d),
    ]
    mirrors = a * rows[0][0] + b * rows[0][1] + c * rows[0][2] < 0
    largest = max(map(abs, rows[0] + rows[1] + rows[2])) or 1
    return np.array(rows) / (-largest if mirrors else largest), mirrors


def apply(matrix: Array, points: ArrayLike) -> Array:
    moved: Array = np.asarray(points) @ matrix[:3, :3].T + matrix[:3, 3]
    return moved
