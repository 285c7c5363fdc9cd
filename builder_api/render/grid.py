"""The ground grid and the box of bounds. Plain lines cost software GL a fraction of a full-screen shader."""

import math

import numpy as np

from builder_api.core.arrays import Array
from builder_api.render.buffers import VertexArray
from builder_api.render.camera import Camera, corners_of
from builder_api.render.gl import gl
from builder_api.render.program import Programs
from builder_api.values.mesh import Bounds

_AXIS_COLORS = [(0.9, 0.38, 0.4, 0.6), (0.5, 0.78, 0.42, 0.6), (0.38, 0.6, 0.95, 0.6)]
_MINOR, _MAJOR = 0.055, 0.13
_BOX_COLOR = (0.95, 0.72, 0.35, 0.9)
_BOX_EDGES = [(corner, corner | axis) for axis in (1, 2, 4) for corner in range(8) if not corner & axis]


def grid_reach(camera: Camera) -> float:
    return 3.2 * camera.half_height


def grid_step(camera: Camera) -> float:
    """The metres between fine lines. Every tenth is stronger."""
    return float(10 ** math.floor(math.log10(camera.half_height / 2.2)))


class Grid:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._lines = VertexArray()

    def draw(self, camera: Camera, floor: float, view_projection: Array) -> None:
        # Seen edge on, the floor would be one line, so a flat view gets an upright grid behind the object.
        facing = int(np.abs(camera.axes[2]).argmax()) if camera.orthographic else 1
        reach, step, middle = grid_reach(camera), grid_step(camera), np.array(camera.target, float)
        if facing == 1:
            middle[1] = floor
        strength = min(1.0, 16 * step / camera.half_height) ** 2  # fine lines fade as they crowd
        ends, colors = [], []
        first, second = (axis for axis in range(3) if axis != facing)
        for along, across in ((first, second), (second, first)):
            numbers = np.arange(math.ceil((middle[across] - reach) / step), (middle[across] + reach) / step)
            offsets = numbers * step - middle[across]
            lines = np.tile(middle, (len(numbers), 2, 1))
            lines[:, :, across] += offsets[:, None]
            lines[:, :, along] += np.sqrt(np.maximum(reach**2 - offsets**2, 0))[:, None] * (-1, 1)
            tints = np.ones((len(numbers), 4))
            tints[:, 3] = np.where(numbers % 10 == 0, _MAJOR, _MINOR * strength)
            tints[numbers == 0] = _AXIS_COLORS[along]
            ends.append(lines.reshape(-1, 3))
            colors.append(tints.repeat(2, axis=0))
        self._draw_lines(np.concatenate(ends), np.concatenate(colors), view_projection, (*middle, 1 / reach))

    def draw_box(self, box: Bounds, view_projection: Array) -> None:
        low, high = np.array(box)
        clearance = (high - low).max() / 500  # a box's own faces would hide the lines
        ends = (corners_of(box) + corners_of(((-1, -1, -1), (1, 1, 1))) * clearance)[np.ravel(_BOX_EDGES)]
        self._draw_lines(ends, np.tile(_BOX_COLOR, (len(ends), 1)), view_projection, (0, 0, 0, 0))

    def _draw_lines(self, ends: Array, colors: Array, view_projection: Array, fade: tuple[float, ...]) -> None:
        self._lines.set_attribute(0, ends.astype(np.float32))
        self._lines.set_attribute(1, colors.astype(np.float32))
        self._programs.use("grid").set(view_projection=view_projection, fade=fade)
        gl.glDrawArrays(gl.GL_LINES, 0, len(ends))
