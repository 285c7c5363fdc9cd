"""Particles, as squares that face the camera: one instanced draw for each emitter."""

from collections.abc import Sequence

import numpy as np

from builder_api.core.arrays import Array
from builder_api.playback.particles import Particles
from builder_api.render.buffers import VertexArray
from builder_api.render.gl import gl
from builder_api.render.maps import Map, Maps
from builder_api.render.program import Programs

_UNIT = 3  # one of those that materials bind anew for every draw
_MOST_PICTURES = 16


class Billboards:
    def __init__(self, programs: Programs) -> None:
        self._programs, self._vertices, self._maps = programs, VertexArray(), Maps()
        self._pictures: list[Map] = []

    def draw(self, sprays: Sequence[Particles], view: Array, projection: Array) -> None:
        """Those that cover go first, from far to near. Those that glow need no order."""
        needed = list(dict.fromkeys(Map(each.texture, "see-through") for each in sprays if each.texture))
        if any(picture not in self._pictures for picture in needed):
            self._pictures = list(dict.fromkeys([*needed, *self._pictures[:_MOST_PICTURES]]))
            self._maps.keep_only(self._pictures)
        gl.glDisable(gl.GL_CULL_FACE)
        toward = view[2, :3].astype(np.float32)
        shown = [each for each in sprays if len(each.rows)]
        for each in sorted(shown, key=lambda it: (it.additive, float(it.rows[len(it.rows) // 2, :3] @ toward))):
            rows = each.rows if each.additive else each.rows[np.argsort(each.rows[:, :3] @ toward, kind="stable")]
            for location, columns in enumerate((rows[:, :4], rows[:, 4:8], rows[:, 8:])):
                self._vertices.set_attribute(location, columns, per_instance=True)
            program = self._programs.use("particles", textured=each.texture is not None)
            program.set(view=view, projection=projection, additive=float(each.additive), picture=_UNIT)
            if each.texture:
                self._maps.bind(Map(each.texture, "see-through"), _UNIT)
            behind = gl.GL_ONE if each.additive else gl.GL_ONE_MINUS_SRC_ALPHA
            gl.glBlendFuncSeparate(gl.GL_ONE, behind, gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
            gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, len(rows))
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
