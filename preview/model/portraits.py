"""The picture of one variation, which knows its size in metres."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs
from PIL import Image

from builder_api.core.arrays import Array
from builder_api.library import MediaLibrary
from builder_api.render.camera import Camera
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh

USUAL_VIEW = Camera(yaw=28, pitch=16, orthographic=True)
_MARGIN = 1  # pixels, for the antialiased edge


class Box(NamedTuple):
    """Rightwards and downwards."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom


class Portrait(NamedTuple):
    pixels: Array
    """RGBA, and no larger than the object."""
    extent: Box | None
    """What they cover, in metres from the object's origin. None if there is nothing to draw."""

    def scaled(self, width: float, height: float) -> Image.Image:
        """With a filter that stays sharp when the size changes only a little, as it mostly does."""
        size = max(round(width), 1), max(round(height), 1)
        return Image.fromarray(self.pixels).resize(size, Image.Resampling.LANCZOS)


def extent_of(points: Array, view: Camera) -> Box:
    right, up = view.axes[:2].astype(np.float32) @ points.T
    return Box(float(right.min()), -float(up.max()), float(np.ptp(right)), float(np.ptp(up)))


def portray(
    library: MediaLibrary, mesh: Mesh, materials: dict[str, Material], view: Camera, room: tuple[int, int]
) -> Portrait:
    """As large as fits in `room`, and without perspective, so that portraits can be brought to one scale."""
    box = extent_of(mesh.positions, view) if len(mesh.triangles) else Box(0, 0, 0, 0)
    pixel = max(box.width / room[0], box.height / room[1])
    if not pixel:
        return Portrait(np.zeros((1, 1, 4), np.uint8), None)
    width, height = (max(round(side / pixel), 1) + 2 * _MARGIN for side in (box.width, box.height))
    right, down = box.left + box.width / 2, box.top + box.height / 2
    near = float(np.mean(mesh.bounds, axis=0) @ view.axes[2])
    x, y, z = (np.array([right, -down, near]) @ view.axes).tolist()
    camera = replace(view, target=(x, y, z), orthographic=True)
    camera = replace(camera, distance=camera.distance * height * pixel / 2 / camera.half_height)
    at_rest = structs.replace(mesh, skeleton=None, joints=None, weights=None, morphs=(), attachments=(), creatures=())
    picture = library.draw(at_rest, materials, (width, height), camera)
    return Portrait(
        picture.rgba8, Box(right - width * pixel / 2, down - height * pixel / 2, width * pixel, height * pixel)
    )
