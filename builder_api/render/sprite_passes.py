"""Draws one frame of a sprite: the light's maps once, and from them its plan and its views in every direction."""

import math
from collections.abc import Iterator, Mapping
from typing import TypeAlias

import numpy as np

from builder_api.core.arrays import Array
from builder_api.playback.frame import Frame
from builder_api.render import sprite_mesh
from builder_api.render.buffers import Sheets, VertexArray
from builder_api.render.camera import Camera
from builder_api.render.gl import gl, only_depth, set_depth
from builder_api.render.look import Look
from builder_api.render.program import Program, Programs
from builder_api.render.shadow_map import TO_CLIP
from builder_api.render.sprite_framing import BORDER, Framing
from builder_api.render.surfaces import Scene, Surfaces
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.slots import OTHER_SLOTS, materials_for
from builder_api.values.sprite import PLAN_BYTES, POWER_OCTAVES, VIEW_BYTES
from builder_api.values.sprite_layout import LIGHT_PITCH, LIGHTS

Batch: TypeAlias = tuple[Array, Array]  # as `Cutouts.of` takes them

_CHANNELS, _SHAPE_ONLY = Look(small=True, sprite=True), Look(unlit=True)
_SHADOW_CELL, _SHORTEST_WALL = 1.5, 3.0  # pixels
_SLANT = math.cos(math.radians(LIGHT_PITCH)), math.sin(math.radians(LIGHT_PITCH))
_CONSTANTS = f"const float POWER_OCTAVES = {POWER_OCTAVES:f}, BORDER = {BORDER};\nconst vec2 SLANT = vec2{_SLANT};\n"
_MOST_ROWS, _MOST_TRIANGLES = 1024, 2_000_000  # of views that are drawn at once, one above the other
_UNITS = {"lights": 2, "colors": 10, "forms": 11, "reflections": 12, "numbers": 13, "depths": 14, "overhead": 15}

# The nine overhead maps lie in one picture, three by three.
_CELLS = np.tile(np.diag([1 / 3, 1 / 3, 1, 1]), (LIGHTS + 1, 1, 1))
_CELLS[:, 1, 3], _CELLS[:, 0, 3] = np.divide(np.divmod(np.arange(LIGHTS + 1), 3), 3)


class SpritePasses:
    """Call `show`, and for each frame `pose`, `views` and `plan`. A pass draws all its copies in one call."""

    _framing: Framing
    _subjects: dict[Surfaces, tuple[Mesh, Mapping[str, Material], Look]]

    def __init__(self, programs: Programs) -> None:
        self._surfaces, self._casters, self._walls = (Surfaces(programs, oversampled=True) for _ in range(3))
        self._walls.shape.vertices.copied_as = gl.GL_LINES
        self._programs, self._no_vertices = programs, VertexArray()
        self._overhead, self._drawn = Sheets(0, depth=True), Sheets(4, depth=True)
        self._views, self._plan = Sheets(6, depth=True), Sheets(3, depth=False)
        self._overhead_of: object = None

    def show(self, framing: Framing, mesh: Mesh, materials: Mapping[str, Material], *, basic: bool = False) -> None:
        pixel, materials = 1 / framing.layout.scale, materials_for(mesh, materials)
        # Only what has holes needs its pictures to cast a shadow.
        solid = {slot: Material(alpha=it.alpha) for slot, it in materials.items() if it.alpha_mode == "opaque"}
        self._framing, self._overhead_of = framing, None
        self._subjects = {
            self._surfaces: (sprite_mesh.outermost_first(mesh), materials, _CHANNELS._replace(basic=basic)),
            self._casters: (sprite_mesh.coarse(mesh, _SHADOW_CELL * pixel, solid), materials | solid, _SHAPE_ONLY),
            self._walls: (sprite_mesh.walls(mesh, _SHORTEST_WALL * pixel), {OTHER_SLOTS: Material()}, _SHAPE_ONLY),
        }

    def pose(self, frame: Frame) -> None:
        for surfaces, (mesh, materials, look) in self._subjects.items():
            surfaces.set(mesh, materials, frame)
            surfaces.prepare(look)
        if self._overhead_of != self._casters.silhouette:
            self._draw_overhead()
            self._overhead_of = self._casters.silhouette

    def views(self) -> Iterator[Batch]:
        layout, triangles = self._framing.layout, len(self._surfaces.shape.mesh.triangles)
        at_once = max(min(_MOST_ROWS // layout.height, _MOST_TRIANGLES // (triangles or 1)), 1)
        for first in range(0, layout.directions, at_once):
            yaws = layout.yaws[first : first + at_once]
            self._draw_views(yaws)
            self._finish_views(yaws)
            pixels = self._views.read()
            yield _batch(pixels, pixels[0, ..., 3].reshape(len(yaws), layout.height, layout.width) > 0, VIEW_BYTES)

    def plan(self) -> Batch:
        layout = self._framing.layout
        self._plan.begin((layout.plan_side,) * 2)
        program = self._finishing(plan=True)
        program.set(side=float(layout.plan_side), spread=layout.scale / layout.plan_scale)
        program.set(ground=self._framing.to_overhead[0, 2, 3])
        set_depth(None)
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)
        pixels = self._plan.read()
        return _batch(pixels, pixels.view(np.uint32)[..., 0].max(axis=0, keepdims=True) > 0, PLAN_BYTES)

    def _draw_overhead(self) -> None:
        copies = _CELLS @ self._framing.to_overhead @ self._framing.from_pivot
        self._overhead.begin((3 * self._framing.overhead_side,) * 2)
        set_depth(gl.GL_LESS, write=True)
        self._casters.shape.vertices.set_copies(copies)
        self._casters.draw_casters(TO_CLIP)
        self._walls.shape.vertices.set_copies(copies[LIGHTS:])
        self._walls.draw_solid(TO_CLIP)

    def _finish_views(self, yaws: tuple[float, ...]) -> None:
        layout, to_overhead, overhead_side = self._framing
        sizes = {"side": float(layout.width), "rows": float(layout.height * len(yaws))}
        self._views.begin((layout.width, layout.height * len(yaws)))
        self._drawn.bind_textures(_UNITS["colors"])
        # Software GL works through pixels that are discarded, but skips those that fail the depth test.
        self._finishing(outline=True).set(**sizes)
        set_depth(gl.GL_LESS, write=True)
        with only_depth():
            gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)
        texel = layout.scale / (np.abs(to_overhead[:, (0, 1), (0, 2)]).min() * overhead_side)
        self._finishing().set(
            **sizes,
            anchor=layout.anchor,
            reach=np.multiply(layout.depths[::-1], layout.scale),
            turns=np.radians([yaws[0], 360 / layout.directions]),
            tilt=(math.cos(math.radians(layout.pitch)), math.sin(math.radians(layout.pitch))),
            ease=(1.3 * texel + 0.3, -to_overhead[0, 2, 1] * (0.6 * texel + 0.3) / layout.scale),
        )
        set_depth(gl.GL_EQUAL)
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)

    def _draw_views(self, yaws: tuple[float, ...]) -> None:
        """At twice the size, with the first at the top."""
        layout, vertices = self._framing.layout, self._surfaces.shape.vertices
        width, height, (far, near) = layout.width, layout.height * len(yaws), layout.depths
        cameras = [Camera(yaw=yaw, pitch=layout.pitch, orthographic=True) for yaw in yaws]
        copies = np.tile(np.eye(4), (len(yaws), 1, 1))
        copies[:, :3, :3] = [camera.axes for camera in cameras]
        copies[:, 1, 3] = np.arange(len(yaws)) * (-layout.height / layout.scale)
        copies = copies @ self._framing.from_pivot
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
        self._surfaces.draw_opaque(scene)
        if self._surfaces.has_blended:
            for camera, copy in zip(cameras, copies, strict=True):  # each has an order of its own
                vertices.set_copies(copy[None])
                self._surfaces.draw_blended(scene._replace(camera=camera))
            vertices.set_copies(copies)
            self._surfaces.draw_blended_depth(projection)

    def _finishing(self, **features: bool) -> Program:
        gl.glDisable(gl.GL_CULL_FACE)
        self._no_vertices.bind()
        self._overhead.bind_textures(_UNITS["overhead"])
        self._overhead.bind_for_comparing(_UNITS["lights"])
        from_pixels = np.diag([*[1 / self._framing.layout.scale] * 3, 1])
        program = self._programs.use("sprite_finish", _CONSTANTS, **features)
        program.set(to_overhead=_CELLS @ self._framing.to_overhead @ from_pixels, **_UNITS)
        return program


def _batch(pixels: Array, kept: Array, channels: int) -> Batch:
    words = pixels.view(np.uint32).reshape(len(pixels), -1).take(np.flatnonzero(kept), axis=1)
    return kept, np.ascontiguousarray(words.T).view(np.uint8)[:, :channels]
