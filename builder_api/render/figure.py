"""A mannequin, 1.8 m tall, to judge an object's size by."""

from functools import cache, lru_cache

import numpy as np

from builder_api.core.arrays import Array
from builder_api.render.camera import Camera
from builder_api.values.material import Material
from builder_api.values.mesh import Bounds, Mesh

MATERIAL = Material("#aeb4be", roughness=0.55)

_GAP = 0.15
_AROUND = 20
# Level sections from the top down: height, the middle's x and z, half the width, half the depth.
_HEAD = (
    (1.8, 0, 0.005, 0, 0),
    (1.8, 0, 0.005, 0.045, 0.055),
    (1.75, 0, 0.005, 0.083, 0.103),
    (1.67, 0, 0.015, 0.079, 0.1),
    (1.6, 0, 0.035, 0.058, 0.072),
    (1.565, 0, 0.06, 0.032, 0.035),
    (1.565, 0, 0.06, 0, 0),
)
_TRUNK = (
    (1.66, 0, -0.005, 0, 0),
    (1.62, 0, -0.005, 0.05, 0.052),
    (1.535, 0, -0.012, 0.048, 0.052),
    (1.5, 0, -0.015, 0.12, 0.072),
    (1.465, 0, -0.01, 0.205, 0.09),
    (1.35, 0, 0.008, 0.178, 0.128),
    (1.22, 0, 0.008, 0.152, 0.11),
    (1.11, 0, 0.005, 0.132, 0.093),
    (0.99, 0, -0.005, 0.168, 0.113),
    (0.9, 0, -0.01, 0.165, 0.112),
    (0.84, 0, -0.005, 0.07, 0.06),
    (0.84, 0, -0.005, 0, 0),
)
_ARM = (
    (1.48, 0.175, -0.01, 0, 0),
    (1.48, 0.18, -0.01, 0.04, 0.04),
    (1.42, 0.205, -0.01, 0.06, 0.062),
    (1.27, 0.228, -0.018, 0.046, 0.052),
    (1.15, 0.245, -0.022, 0.034, 0.037),
    (1.08, 0.257, -0.012, 0.043, 0.045),
    (0.9, 0.275, 0.02, 0.021, 0.026),
    (0.86, 0.279, 0.026, 0.02, 0.028),
    (0.81, 0.283, 0.033, 0.021, 0.05),
    (0.73, 0.277, 0.04, 0.013, 0.036),
    (0.7, 0.27, 0.042, 0.008, 0.02),
    (0.7, 0.27, 0.042, 0, 0),
)
_LEG = (
    (1.04, 0.07, 0, 0, 0),
    (1.0, 0.075, -0.003, 0.075, 0.08),
    (0.86, 0.092, 0, 0.09, 0.1),
    (0.68, 0.1, 0.008, 0.072, 0.08),
    (0.5, 0.105, 0.005, 0.047, 0.052),
    (0.38, 0.11, -0.018, 0.062, 0.067),
    (0.2, 0.113, -0.02, 0.037, 0.04),
    (0.095, 0.115, -0.022, 0.028, 0.035),
    (0.06, 0.118, 0.01, 0.038, 0.075),
    (0.03, 0.125, 0.055, 0.05, 0.135),
    (0, 0.125, 0.055, 0.05, 0.135),
    (0, 0.125, 0.055, 0, 0),
)


def figure_beside(box: Bounds, floor: float, camera: Camera) -> Mesh:
    """On the floor at the box's left. In a flat view from the side it steps behind, so that neither hides the other."""
    (left, _, back), (right, _, front) = box
    half_width, _, toes = _mannequin().bounds[1]
    if camera.orthographic and abs(camera.axes[2, 0]) > 0.9:
        return _standing_at((left + right) / 2, floor, back - _GAP - toes)
    return _standing_at(left - _GAP - half_width, floor, (back + front) / 2)


@lru_cache(1)  # the same object, so that it is not uploaded again
def _standing_at(x: float, y: float, z: float) -> Mesh:
    return _mannequin().translate(x, y, z)


@cache
def _mannequin() -> Mesh:
    pairs = (np.array(limb) * (1, side, 1, 1, 1) for limb in (_ARM, _LEG) for side in (1, -1))
    angles, steps = np.linspace(0, 2 * np.pi, _AROUND, endpoint=False), np.arange(_AROUND)
    points: list[Array] = []
    triangles, first = [], 0
    for sections in (np.array(_HEAD), np.array(_TRUNK), *pairs):
        y, x, z, width, depth = _rounded(_rounded(sections)).T[..., None]
        rings = np.stack(np.broadcast_arrays(x + width * np.sin(angles), y, z + depth * np.cos(angles)), axis=2)
        starts = first + _AROUND * np.arange(len(rings) - 1)[:, None]
        here, beside = starts + steps, starts + np.roll(steps, -1)
        corners = (here, here + _AROUND, beside, beside, here + _AROUND, beside + _AROUND)
        triangles.append(np.stack(corners, axis=2).reshape(-1, 3))
        points.append(rings.reshape(-1, 3))
        first += len(points[-1])
    return Mesh.from_arrays(np.concatenate(points), np.concatenate(triangles))


def _rounded(sections: Array) -> Array:
    """Chaikin's corner cutting."""
    cuts = np.stack([3 * sections[:-1] + sections[1:], sections[:-1] + 3 * sections[1:]], axis=1) / 4
    return np.vstack([sections[:1], cuts.reshape(-1, 5)[1:-1], sections[-1:]])
