"""A creature's blobs, drawn as outlines over its mesh, with the links between them."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.render.bones import Bones
from builder_api.render.buffers import VertexArray
from builder_api.render.gl import gl, set_depth
from builder_api.render.program import Programs
from builder_api.values.anatomy import END, START
from builder_api.values.mesh import Mesh

# In the order of ROLES: a colour, and whether it is hatched.
_STYLES = np.array([(1, 0.9, 0.3, 0), (0.35, 1, 0.5, 0), (0.75, 0.55, 1, 0), (1, 0.15, 0.3, 1)], np.float32)


class Balls:
    def __init__(self, programs: Programs, links: Bones) -> None:
        self._programs, self._links, self._vertices = programs, links, VertexArray()

    def draw(self, mesh: Mesh, skin: Array | None, view_projection: Array, size: tuple[int, int]) -> None:
        for at_rest in mesh.creatures:
            it = at_rest if skin is None or mesh.skeleton is None else at_rest.posed(mesh.skeleton, skin)
            starts, ends = it.points[:, START], it.points[:, END]
            columns = (starts, np.column_stack([ends, it.tapers]), *it.axes.transpose(2, 0, 1), _STYLES[it.roles])
            for location, rows in enumerate(columns):
                self._vertices.set_attribute(location, rows, per_instance=True)
            self._programs.use("balls").set(view_projection=view_projection, half_size=np.divide(size, 2))
            set_depth(None, blend=True)
            gl.glDisable(gl.GL_CULL_FACE)
            gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, len(starts))
            froms, tos = np.vstack([ends[it.parents[1:]], starts, starts]), np.vstack([starts[1:], ends, starts])
            self._links.draw_wedges(froms, tos, view_projection, size, 0.55)
