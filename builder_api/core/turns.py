"""Quaternions (x, y, z, w) in the last axis, one or a stack of them."""

import numpy as np

from builder_api.core.arrays import Array, cross


def product(second: Array, first: Array) -> Array:
    """The turn `first`, followed by `second`."""
    (a, b, c, d), (x, y, z, w) = ([it[..., i] for i in range(4)] for it in (second, first))
    vector = d * x + a * w + b * z - c * y, d * y + b * w + c * x - a * z, d * z + c * w + a * y - b * x
    return np.stack([*vector, d * w - a * x - b * y - c * z], axis=-1)


def about(axes: Array, radians: Array) -> Array:
    """A turn for each angle, about axes of length 1."""
    return np.concatenate([axes * np.sin(radians / 2)[:, None], np.cos(radians / 2)[:, None]], axis=1)


def applied(turns: Array, vectors: Array) -> Array:
    twice = 2 * cross(turns[..., :3], vectors)
    return np.asarray(vectors + turns[..., 3:] * twice + cross(turns[..., :3], twice))


def of_matrices(matrices: Array) -> Array:
    """The rotation nearest to each 3x3 matrix."""
    (a, b, c), (d, e, f), (g, h, i) = matrices.reshape(-1, 3, 3).astype(np.float64).transpose(1, 2, 0)
    # For a true rotation, each row is the quaternion times four of one of its components.
    rows = np.array(
        [
            [1 + a - e - i, b + d, c + g, h - f],
            [b + d, 1 - a + e - i, f + h, c - g],
            [c + g, f + h, 1 - a - e + i, d - b],
            [h - f, c - g, d - b, 1 + a + e + i],
        ]
    )
    best = rows[rows.diagonal().argmax(axis=1), :, np.arange(len(a))]
    return np.asarray(best / np.linalg.norm(best, axis=1, keepdims=True)).reshape(*matrices.shape[:-2], 4)


def axes_of(matrices: Array) -> Array:
    """The 3x3 rotation in each matrix, without its scale. A mirror counts as a negative scale."""
    linear = matrices[..., :3, :3]
    lengths = np.sqrt(np.einsum("...ij,...ij->...j", linear, linear))
    axes = linear / np.where(lengths > 0, lengths, 1)[..., None, :]
    if np.abs(axes.swapaxes(-1, -2) @ axes - np.eye(3)).max(initial=0) > 1e-6:  # sheared or flattened
        after, _, before = np.linalg.svd(linear)
        axes = after @ before
    return np.asarray(axes * np.sign(np.linalg.det(axes))[..., None, None])


def unbroken(turns: Array) -> Array:
    """A sequence with the signs that keep each turn nearest to the one before."""
    flips = np.where(np.einsum("ij,ij->i", turns[1:], turns[:-1]) < 0, -1, 1)
    return np.asarray(turns * np.append(1, flips.cumprod())[:, None])
