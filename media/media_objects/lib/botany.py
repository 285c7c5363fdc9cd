"""The pieces of small plants, many at a time."""

import numpy as np

import builder_api as b

GOLDEN_ANGLE = 137.508


def sheets(points: np.ndarray, normals: np.ndarray | None = None) -> b.Mesh:
    """From (sheets, rows, columns, 3) points. Each sheet has a whole texture, with its first row at the bottom."""
    count, rows, columns, _ = points.shape
    at = np.arange(count * rows * columns).reshape(count, rows, columns)
    near, far = at[:, :-1], at[:, 1:]
    corners = [near[..., :-1], near[..., 1:], far[..., 1:], near[..., :-1], far[..., 1:], far[..., :-1]]
    uvs = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(1, 0, rows)), axis=-1).reshape(-1, 2)
    return b.Mesh.from_arrays(
        points.reshape(-1, 3),
        np.stack(corners, axis=-1).reshape(-1, 3),
        normals=None if normals is None else normals.reshape(-1, 3),
        uvs=np.tile(uvs, (count, 1)),
    )


def rosette(lengths: np.ndarray, rises: np.ndarray, arch: float, width: float, *, rows: int, fold: float) -> b.Mesh:
    """Blades that spiral out from the origin. Each leaves it `rises` degrees above level, and sinks by `arch`.

    `width` is a share of the length, and `fold` raises the edges. None goes below the origin.
    """
    along = np.linspace(0, 1, rows)
    slope = np.radians(rises[:, None] - arch * along)
    out, up = ((np.cumsum(it, axis=1) - it) * lengths[:, None] / (rows - 1) for it in (np.cos(slope), np.sin(slope)))
    side = (lengths * width)[:, None, None] * np.array([0.5, 0, -0.5])
    lift = fold * np.abs(side)
    out, up = out[..., None] - lift * np.sin(slope)[..., None], up[..., None] + lift * np.cos(slope)[..., None]
    turn = np.radians(GOLDEN_ANGLE * np.arange(len(lengths)))[:, None, None]
    x, z = out * np.sin(turn) + side * np.cos(turn), out * np.cos(turn) - side * np.sin(turn)
    # Those that lie on the ground are stacked, so that none flickers through another.
    floor = 0.002 * lengths.max() * np.arange(len(lengths))[:, None, None] * along[:, None]
    return sheets(np.stack([x, np.maximum(up, floor + lift * along[:, None]), z], axis=-1))


def over_a_ball(count: int, lowest: float = -1) -> np.ndarray:
    """Directions spread evenly, from straight up to a height of `lowest`."""
    y = 1 - (1 - lowest) * (np.arange(count) + 0.5) / count
    turn = np.radians(GOLDEN_ANGLE * np.arange(count))
    return np.stack([np.sqrt(1 - y * y) * np.sin(turn), y, np.sqrt(1 - y * y) * np.cos(turn)], axis=1)
