"""A soft shadow on the floor: crisp where the object touches it, wider and fainter under what stands higher."""

from functools import cache

import numpy as np

from builder_api.core.arrays import Array
from builder_api.render.buffers import GpuTexture, Target, VertexArray
from builder_api.render.gl import gl, set_depth
from builder_api.render.program import Programs
from builder_api.render.surfaces import Surfaces
from builder_api.values.mesh import Bounds

_SIDE = 160
_MARGIN = 0.42  # of the object's size
# In units of that size: the height below which things count, how far their shadow spreads; then how dark it is.
_LAYERS = ((0.03, 0.012, 0.55), (0.25, 0.045, 0.35), (4.0, 0.11, 0.5))


class ContactShadow:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._heights = Target()
        self._darkness = GpuTexture()
        self._no_vertices = VertexArray()
        self._square: tuple[float, float, float] | None = None

    def update(self, surfaces: Surfaces, bounds: Bounds, floor: float) -> None:
        low, high = np.array(bounds)
        size = float((high - low).max())
        if not size or not len(surfaces.shape.mesh.triangles):
            self._square = None
            return
        (x, _, z), half = (low + high) / 2, size * (0.5 + _MARGIN)
        bottom, span = floor - size / 100, 4 * size
        from_below = [
            [1 / half, 0, 0, -x / half],
            [0, 0, 1 / half, -z / half],
            [0, 2 / span, 0, -2 * bottom / span - 1],
        ]
        self._heights.bind((_SIDE, _SIDE))
        set_depth(gl.GL_LESS, write=True)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        surfaces.draw_solid(np.array([*from_below, [0, 0, 0, 1]]))
        heights = self._heights.read(depth=True) * 4

        light = np.ones((_SIDE, _SIDE), np.float32)
        for height, spread, darkness in _LAYERS:
            blur = _blur(spread)
            light *= 1 - darkness * (blur @ np.clip(2 - 2 * heights / height, 0, 1) @ blur)
        pixels = (255.5 - 255 * light).astype(np.uint8)[:, :, None]
        self._darkness.fill(pixels, gl.GL_R8, gl.GL_LINEAR, gl.GL_CLAMP_TO_EDGE)
        self._square = (x, z, half)

    def draw(self, floor: float, strength: float, view_projection: Array) -> None:
        if self._square:
            x, z, half = self._square
            square = [[2 * half, 0, 0, x - half], [0, 0, 0, floor], [0, 2 * half, 0, z - half], [0, 0, 0, 1]]
            self._programs.use("shadow").set(placing=view_projection @ square, strength=strength, darkness=0)
            self._darkness.bind(0)
            self._no_vertices.bind()
            gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)


@cache
def _blur(spread: float) -> Array:
    """A matrix that blurs columns from the left, and rows from the right."""
    places = np.linspace(0, 1 + 2 * _MARGIN, _SIDE) / spread
    weights = np.exp(-0.5 * (places[:, None] - places) ** 2)
    weights /= weights[_SIDE // 2].sum()
    return np.where(weights > 1e-6, weights, 0).astype(np.float32)  # denormal numbers are slow
