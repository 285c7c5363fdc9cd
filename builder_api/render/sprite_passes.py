"""Draws one frame of a sprite: the light's maps once, and from them its plan and its views in every direction."""

import math
from collections.abc import Iterator

import numpy as np

from builder_api.core.arrays import Array
from builder_api.render.buffers import Sheets, VertexArray
from builder_api.render.camera import Camera
from builder_api.render.gl import gl, set_depth
from builder_api.render.program import Program, Programs
from builder_api.render.sprite_framing import BORDER, Framing
from builder_api.render.surfaces import Scene, Surfaces
from builder_api.values.sprite import PLAN_BYTES, POWER_OCTAVES, VIEW_BYTES
from builder_api.values.sprite_layout import LIGHT_PITCH, LIGHTS

_SLANT = math.cos(math.radians(LIGHT_PITCH)), math.sin(math.radians(LIGHT_PITCH))
_CONSTANTS = f"const float POWER_OCTAVES = {POWER_OCTAVES:f}, BORDER = {BORDER};\nconst vec2 SLANT = vec2{_SLANT};\n"
_MOST_ROWS = 1024  # of views that are drawn at once, one above the other
_UNITS = {"colors": 10, "forms": 11, "reflections": 12, "numbers": 13, "depths": 14, "overhead": 15}

# The nine overhead maps lie in one picture, three by three.
_CELLS = np.tile(np.diag([1 / 3, 1 / 3, 1, 1]), (LIGHTS + 1, 1, 1))
_CELLS[:, 1, 3], _CELLS[:, 0, 3] = np.divide(np.divmod(np.arange(LIGHTS + 1), 3), 3)
_TO_CLIP = np.array([[2, 0, 0, -1], [0, 2, 0, -1], [0, 0, 2, -1], [0, 0, 0, 1]])


class SpritePasses:
    """Each pass draws all its copies of the object in one call. Pictures come back as batches for `Cutouts`."""

    def __init__(self, programs: Programs) -> None:
        self.surfaces = Surfaces(programs)
        self._programs, self._no_vertices = programs, VertexArray()
        self._overhead, self._drawn = Sheets(0, depth=True), Sheets(4, depth=True)
        self._views, self._plan = Sheets(6, depth=False), Sheets(3, depth=False)

    def draw_overhead(self, framing: Framing) -> None:
        """It comes first in each frame."""
        self._overhead.begin((3 * _overhead_side(framing),) * 2)
        set_depth(gl.GL_LESS, write=True)
        self.surfaces.shape.vertices.set_copies(_CELLS @ framing.to_overhead @ framing.from_pivot)
        self.surfaces.draw_casters(_TO_CLIP)

    def plan(self, framing: Framing) -> tuple[Array, Array]:
        layout = framing.layout
        self._plan.begin((layout.plan_side,) * 2)
        program = self._finishing(framing, plan=True)
        program.set(side=float(layout.plan_side), spread=layout.scale / layout.plan_scale)
        program.set(ground=framing.to_overhead[0, 2, 3])
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)
        words = self._plan.read().view(np.uint32)[..., 0]
        return _batch(words, words.any(axis=0)[None], PLAN_BYTES)

    def views(self, framing: Framing) -> Iterator[tuple[Array, Array]]:
        layout = framing.layout
        side, at_once = layout.width, max(_MOST_ROWS // layout.width, 1)
        texel = layout.scale / (np.abs(framing.to_overhead[:, (0, 1), (0, 2)]).min() * _overhead_side(framing))
        for first in range(0, layout.directions, at_once):
            yaws = layout.yaws[first : first + at_once]
            self._draw_views(framing, yaws)
            self._views.begin((side, side * len(yaws)))
            self._drawn.bind_textures(_UNITS["colors"])
            self._finishing(framing).set(
                side=float(side),
                rows=float(side * len(yaws)),
                anchor=layout.anchor,
                reach=np.multiply(layout.depths[::-1], layout.scale),
                turns=np.radians([yaws[0], 360 / layout.directions]),
                tilt=(math.cos(math.radians(layout.pitch)), math.sin(math.radians(layout.pitch))),
                ease=(1.6 * texel + 0.3, -framing.to_overhead[0, 2, 1] * (texel + 0.5) / layout.scale),
            )
            gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)
            pixels = self._views.read()
            yield _batch(pixels.view(np.uint32), pixels[0, ..., 3].reshape(len(yaws), side, side) > 0, VIEW_BYTES)

    def _draw_views(self, framing: Framing, yaws: tuple[float, ...]) -> None:
        """At twice the size, with the first at the top."""
        layout, vertices = framing.layout, self.surfaces.shape.vertices
        width, height, (far, near) = layout.width, layout.height * len(yaws), layout.depths
        cameras = [Camera(yaw=yaw, pitch=layout.pitch, orthographic=True) for yaw in yaws]
        copies = np.tile(np.eye(4), (len(yaws), 1, 1))
        copies[:, :3, :3] = [camera.axes for camera in cameras]
        copies[:, 1, 3] = np.arange(len(yaws)) * (-layout.height / layout.scale)
        copies = copies @ framing.from_pivot
        projection = np.diag([2 * layout.scale / width, 2 * layout.scale / height, -2 / (near - far), 1])
        projection[:3, 3] = (
            2 * layout.anchor[0] / width - 1,
            1 - 2 * layout.anchor[1] / height,
            (near + far) / (near - far),
        )
        scene = Scene(cameras[0], projection, _CONSTANTS, {"view": np.eye(4)}, antialiased=False)

        self._drawn.begin((2 * width, 2 * height))
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        vertices.set_copies(copies)
        self.surfaces.draw_opaque(scene)
        if self.surfaces.has_blended:
            for camera, copy in zip(cameras, copies, strict=True):  # each has an order of its own
                vertices.set_copies(copy[None])
                self.surfaces.draw_blended(scene._replace(camera=camera))
            vertices.set_copies(copies)
            self.surfaces.draw_blended_depth(projection)

    def _finishing(self, framing: Framing, *, plan: bool = False) -> Program:
        set_depth(None)
        gl.glDisable(gl.GL_CULL_FACE)
        self._no_vertices.bind()
        self._overhead.bind_textures(_UNITS["overhead"])
        from_pixels = np.diag([*[1 / framing.layout.scale] * 3, 1])
        program = self._programs.use("sprite_finish", _CONSTANTS, plan=plan)
        program.set(to_overhead=_CELLS @ framing.to_overhead @ from_pixels, **_UNITS)
        return program


def _overhead_side(framing: Framing) -> int:
    return min(max(2 * framing.layout.width, 128), 1280)


def _batch(words: Array, kept: Array, channels: int) -> tuple[Array, Array]:
    """`words` has four bytes for each target and pixel."""
    cells = np.ascontiguousarray(words.reshape(len(words), -1).take(np.flatnonzero(kept), axis=1).T)
    return kept, cells.view(np.uint8)[:, :channels]
