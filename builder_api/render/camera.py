"""A camera that orbits a target."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from builder_api.core.arguments import Vector
from builder_api.core.arrays import Array
from builder_api.core.transforms import rotation
from builder_api.values.geometry import bounds
from builder_api.values.mesh import Bounds

# name: (yaw, pitch). All but the first are drawn without perspective.
VIEWS = {
    "perspective": (32.0, 22.0),
    "front": (0.0, 0.0),
    "side": (90.0, 0.0),
    "top": (0.0, 90.0),
    "back": (180.0, 0.0),
    "left": (-90.0, 0.0),
    "right": (90.0, 0.0),
    "bottom": (0.0, -90.0),
}
_HALF_VIEW = math.tan(math.radians(16))
_NEAREST, _FURTHEST = 1e-5, 1e17


@dataclass(frozen=True)
class Camera:
    """Places on screen are measured from its middle, rightwards and upwards, in halves of its height."""

    target: Vector = (0.0, 0.4, 0.0)
    yaw: float = VIEWS["perspective"][0]
    pitch: float = VIEWS["perspective"][1]
    distance: float = 4.0
    orthographic: bool = False

    @cached_property
    def axes(self) -> Array:
        """Rows: rightwards, upwards, and towards the viewer."""
        return rotation(-self.pitch, self.yaw, 0).T

    @property
    def half_height(self) -> float:
        """Half of what the screen shows from bottom to top, in metres at the target."""
        return self.distance * _HALF_VIEW

    @property
    def eye(self) -> Array:
        """In homogeneous coordinates: without perspective, it is infinitely far away."""
        if self.orthographic:
            return np.append(self.axes[2], 0)
        return np.append(self.target + self.axes[2] * self.distance, 1)

    @property
    def is_usable(self) -> bool:
        """For one that was read from a file."""
        return (
            0 < self.distance < 1e30
            and abs(self.pitch) <= 90
            and all(abs(it) < 1e30 for it in (*self.target, self.yaw))
        )

    def with_view(self, name: str) -> "Camera":
        return replace(self, yaw=VIEWS[name][0], pitch=VIEWS[name][1], orthographic=name != "perspective")

    def orbited(self, yaw: float, pitch: float) -> "Camera":
        return replace(
            self, yaw=(self.yaw + yaw) % 360, pitch=min(max(self.pitch + pitch, -90), 90), orthographic=False
        )

    def panned(self, right: float, up: float) -> "Camera":
        """The object moves that far across the screen."""
        x, y, z = (self.target - np.array([right, up]) @ self.axes[:2] * self.half_height).tolist()
        return replace(self, target=(x, y, z))

    def zoomed(self, factor: float, right: float = 0, up: float = 0) -> "Camera":
        """Nearer for a factor below 1. What lies at (right, up), as deep as the target, stays there."""
        distance = min(max(self.distance * factor, _NEAREST), _FURTHEST)
        share = distance / self.distance - 1
        return replace(self.panned(right * share, up * share), distance=distance)

    def framing(self, points: Array, aspect: float, fill: float = 0.72) -> "Camera":
        """From the same direction, with the points in the middle and taking up `fill` of the screen."""
        middle = np.mean(bounds(points), axis=0)
        right, up, near = self.axes @ (points - middle).T
        reach = np.maximum(np.abs(right) / aspect, np.abs(up)) / (_HALF_VIEW * fill)
        distance = float((reach + (0 if self.orthographic else near)).max(initial=0))
        x, y, z = middle.tolist()
        return replace(self, target=(x, y, z), distance=max(distance, _NEAREST) if distance else Camera.distance)

    def view_matrix(self) -> Array:
        matrix = np.eye(4)
        matrix[:3, :3] = self.axes
        matrix[:3, 3] = -matrix[:3, :3] @ self.target - (0, 0, self.distance)
        return matrix

    def projection(self, aspect: float, reach: float) -> Array:
        """Everything within `reach` of the target is drawn."""
        far = self.distance + reach
        if self.orthographic:
            near, size = self.distance - reach, self.half_height
            depth = [0, 0, -2 / (far - near), -(far + near) / (far - near)]
            return np.array([[1 / (size * aspect), 0, 0, 0], [0, 1 / size, 0, 0], depth, [0, 0, 0, 1]])
        near = max(self.distance - reach, self.distance / 50)
        depth = [0, 0, -(far + near) / (far - near), -2 * far * near / (far - near)]
        return np.array([[1 / (_HALF_VIEW * aspect), 0, 0, 0], [0, 1 / _HALF_VIEW, 0, 0], depth, [0, 0, -1, 0]])


def corners_of(box: Bounds) -> Array:
    return np.array(list(product(*zip(*box, strict=True))))
