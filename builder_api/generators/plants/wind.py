"""Swaying in the wind, by a rig that fits any plant."""

import math

import numpy as np
from msgspec import structs

from builder_api.core.arguments import instance, number
from builder_api.core.memo import memoised
from builder_api.ops.motion.keyframes import clip, keys
from builder_api.ops.motion.skeleton import joint, skeleton
from builder_api.values.clip import Clip
from builder_api.values.mesh import Mesh

_BOUGHS = tuple(f"bough{n + 1}" for n in range(6))
_KEYS = 32


@memoised
def wind_rig(plant: Mesh) -> Mesh:
    """A plant that stands on the origin, skinned for `b.sway`: `b.wind_rig(b.tree("willow"))`."""
    x, y, z = instance(plant, Mesh, "plant").positions.T
    distance = np.hypot(x, z)
    height, reach = float(y.max(initial=1e-6)), float(distance.max(initial=1e-6))
    boughs = [joint(name, (0, 0.55 * height, 0), "stem") for name in _BOUGHS]
    rig = skeleton([joint("root"), joint("stem", parent="root"), boughs])

    # Weights depend on the place alone, so that no leaf parts from its twig.
    rise = np.clip(y / height, 0, 1)
    loose = distance / reach * np.minimum(5 * rise, 1)
    sector, onward = np.divmod((np.arctan2(x, z) / math.tau + 1) * len(_BOUGHS), 1)
    joints = np.stack([0 * sector, 0 * sector + 1, 2 + sector % len(_BOUGHS), 2 + (sector + 1) % len(_BOUGHS)], axis=1)
    weights = np.stack([(1 - loose) * (1 - rise), (1 - loose) * rise, loose * (1 - onward), loose * onward], axis=1)
    return structs.replace(
        plant,
        skeleton=rig,
        joints=np.where(weights > 0, joints, 0).astype(np.uint16),
        weights=weights.astype(np.float32),
        attachments=tuple(structs.replace(it, joint=int(it.position[1] > height / 2)) for it in plant.attachments),
    )


@memoised
def sway(angle: float = 2, seconds: float = 5) -> Clip:
    """A loop in which a `b.wind_rig` leans by up to `angle` degrees, and its boughs nod: `b.sway(6, seconds=2.5)`."""
    angle, seconds = number(angle, "angle", 0, 45), number(seconds, "seconds", 0.1, 600)
    times = np.linspace(0, seconds, _KEYS + 1)
    turn = math.tau * (np.arange(_KEYS + 1) % _KEYS) / _KEYS

    def moved(name: str, *angles: np.ndarray) -> Clip:
        rows = (angle * np.stack(angles, axis=1)).tolist()
        return keys(name, rotate={float(time): (x, y, z) for time, (x, y, z) in zip(times, rows, strict=True)})

    lean = moved("stem", 0.3 * np.sin(2 * turn), 0 * turn, 0.8 * np.sin(turn) + 0.2 * np.sin(3 * turn))
    nods = [
        moved(name, 0.7 * np.sin(2 * turn + 2.4 * n), 0.8 * np.sin(3 * turn + n), 0.7 * np.sin(3 * turn + 4.1 * n))
        for n, name in enumerate(_BOUGHS)
    ]
    return clip([lean, *nods])
