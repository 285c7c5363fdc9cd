"""A skeleton drawn over its mesh: a dot at each joint, and a wedge from there to each child."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.render.buffers import VertexArray
from builder_api.render.gl import gl, set_depth
from builder_api.render.program import Programs
from builder_api.values.skeleton import Skeleton


class Bones:
    def __init__(self, programs: Programs) -> None:
        self._programs, self._vertices = programs, VertexArray()

    def draw(self, rig: Skeleton, skin: Array | None, view_projection: Array, size: tuple[int, int]) -> None:
        rest = np.linalg.pinv(rig.inverse_bind)[:, :, 3:]
        joints = (rest if skin is None else skin @ rest)[:, :3, 0].astype(np.float32)
        children = np.flatnonzero(np.array(rig.parents) >= 0)
        starts = np.vstack([joints[np.array(rig.parents)[children]], joints])
        self.draw_wedges(starts, np.vstack([joints[children], joints]), view_projection, size, 1.0)

    def draw_wedges(
        self, starts: Array, ends: Array, view_projection: Array, size: tuple[int, int], bold: float
    ) -> None:
        """One with no length is a dot."""
        self._vertices.set_attribute(0, starts, per_instance=True)
        self._vertices.set_attribute(1, ends, per_instance=True)
        self._programs.use("bones").set(view_projection=view_projection, half_size=np.divide(size, 2), bold=bold)
        set_depth(None, blend=True)
        gl.glDisable(gl.GL_CULL_FACE)
        gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, len(starts))
