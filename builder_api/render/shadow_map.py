"""The key light's shadow, on the object itself and on the floor."""

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core.arrays import Array, unit
from builder_api.render.buffers import DepthTarget, VertexArray
from builder_api.render.camera import Camera
from builder_api.render.gl import enabled, gl, set_depth
from builder_api.render.program import Programs
from builder_api.render.surfaces import Surfaces
from builder_api.values.geometry import bounds

_UNIT = 2
_MARGIN = 1.08
TO_CLIP = np.array([[2, 0, 0, -1], [0, 2, 0, -1], [0, 0, 2, -1], [0, 0, 0, 1]])


class ShadowMap:
    def __init__(self, programs: Programs, side: int) -> None:
        self._programs, self._side = programs, side
        self._depths: DepthTarget | None = None
        self._no_vertices = VertexArray()
        self._axes, self._to_map = np.eye(3), np.eye(4)

    def update(self, surfaces: Surfaces, to_light: Array, *, roughly: bool) -> None:
        across = unit(np.cross([(0.0, 1.0, 0.0)], to_light) + np.array([1e-9, 0, 0]))[0]
        self._axes = np.array([across, np.cross(to_light, across), -to_light])
        low, high = np.array(bounds(surfaces.shape.some_points() @ self._axes.T.astype(np.float32)))
        # One scale for all three axes, so that a step along a normal is a step in texels.
        size = _MARGIN * float((high - low).max()) or 1.0
        self._to_map = np.eye(4)
        self._to_map[:3] = np.column_stack([self._axes / size, 0.5 - (low + high) / (2 * size)])
        self._depths = self._depths or DepthTarget(self._side)
        self._depths.bind()
        set_depth(gl.GL_LESS, write=True)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        gl.glPolygonOffset(1.0, 8.0)
        with enabled(gl.GL_POLYGON_OFFSET_FILL):
            surfaces.draw_casters(TO_CLIP @ self._to_map, roughly=roughly)

    def bind(self, camera: Camera) -> dict[str, ArrayLike]:
        """The uniforms to read it with."""
        if self._depths:
            self._depths.bind_texture(_UNIT)
        for_normals = np.eye(4)
        for_normals[:3, :3] = self._axes @ camera.axes.T
        return {
            "shadow_map": _UNIT,
            "shadow_texel": 1 / self._side,
            "to_shadow_map": self._to_map,
            "normal_to_shadow_map": for_normals,
        }

    def draw_on_floor(self, floor: float, strength: float, camera: Camera, view_projection: Array) -> None:
        """The map's square, slid along the light until it lies on the floor."""
        light, onto_floor = self._axes[2], np.eye(4)
        onto_floor[:3] -= np.outer(light / light[1], (0, 1, 0, -floor))
        placing = view_projection @ onto_floor @ np.linalg.inv(self._to_map)
        self._programs.use("shadow", cast=True).set(placing=placing, strength=strength, **self.bind(camera))
        self._no_vertices.bind()
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)
