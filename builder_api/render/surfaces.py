"""Draws a mesh in its materials."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core.arrays import Array
from builder_api.core.color import Rgba
from builder_api.playback.frame import Frame
from builder_api.render.camera import Camera
from builder_api.render.coats import MAP_UNITS, Coat, Paintwork, paintwork
from builder_api.render.gl import enabled, gl, only_depth, set_depth, switch
from builder_api.render.look import Look
from builder_api.render.maps import Maps
from builder_api.render.program import Program, Programs
from builder_api.render.shape import SKIN_UNIT, Patch, Shape
from builder_api.render.sorting import far_to_near
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.slots import materials_for

_SOLID = 0.998
_CASTS_SHADOW = 0.5


class Scene(NamedTuple):
    """What all the passes of a frame share."""

    camera: Camera
    view_projection: Array
    lights: str
    uniforms: Mapping[str, ArrayLike]
    antialiased: bool
    shadowed: bool = False


class Surfaces:
    def __init__(self, programs: Programs, *, oversampled: bool = False) -> None:
        self.shape = Shape()
        self._programs, self._maps = programs, Maps(oversampled=oversampled)
        self._materials: dict[str, Material] = {}
        self._paint: dict[str, Paintwork] = {}
        self._painted_for: object = None
        self._vertex_alpha = False
        self._holes = 0  # counts the changes of materials that light may pass through
        self._told: dict[Program, Scene] = {}

    @property
    def is_lit(self) -> bool:
        return any(coat.is_lit for paint in self._paint.values() for coat in paint.coats)

    @property
    def has_blended(self) -> bool:
        return bool(self._slots(blended=True))

    @property
    def silhouette(self) -> object:
        """Changes when the shadows may have."""
        return self.shape.version, self._holes

    def set(self, mesh: Mesh, materials: Mapping[str, Material], frame: Frame) -> None:
        if mesh is not self.shape.mesh:
            self._vertex_alpha = mesh.colors is not None and bool((mesh.colors[:, 3] < 1).any())
        self.shape.set(mesh, frame)
        self._materials = frame.shaded(materials_for(mesh, materials))

    def prepare(self, look: Look) -> None:
        """Upload what has changed, and what this look needs. Call it before drawing."""
        traits = {"vertex_alpha": self._vertex_alpha, "has_second_uvs": self.shape.mesh.uvs2 is not None}
        if (
            wanted := (self._materials, traits, look.show, look.unlit, look.basic, look.small, look.sprite)
        ) != self._painted_for:
            before, self._painted_for = self._paint, wanted
            self._paint = {slot: paintwork(material, look, **traits) for slot, material in self._materials.items()}
            self._maps.keep_only(m for paint in self._paint.values() for c in paint.coats for m in c.maps.values())
            self._holes += any(paint.base.mode != "opaque" for paint in (*before.values(), *self._paint.values()))
        self.shape.upload(with_tangents=any(c.needs_tangents for paint in self._paint.values() for c in paint.coats))

    def draw_opaque(self, scene: Scene) -> None:
        for paint, patch in self._slots(blended=False):
            # Near ones first, so that what they hide is never shaded. No one order suits several copies.
            order = np.argsort(patch.middles @ -scene.camera.axes[2], kind="stable")
            runs = patch.whole if self.shape.vertices.copies else (patch.firsts[order], patch.counts[order])
            switch(gl.GL_CULL_FACE, not paint.double_sided)
            set_depth(gl.GL_LESS, write=True)
            if paint.base.mode == "opaque":
                self._use(paint.base, scene)
                self.shape.vertices.draw_triangles(*runs)
            else:
                soft_edges = (gl.GL_SAMPLE_ALPHA_TO_COVERAGE, gl.GL_SAMPLE_ALPHA_TO_ONE) if scene.antialiased else ()
                with enabled(*soft_edges):
                    for coat in paint.coats:  # a layer fills the holes beneath it
                        cut = coat._replace(mode="cutout", cutoff=max(coat.cutoff, paint.base.cutoff))
                        self._use(cut, scene, discards=True, soft=scene.antialiased)
                        self.shape.vertices.draw_triangles(*runs)
            set_depth(gl.GL_EQUAL, blend=True)
            for layer in paint.layers:
                self._use(layer, scene, discards=True)
                self.shape.vertices.draw_triangles(*runs)

    def draw_blended(self, scene: Scene) -> None:
        if not (slots := self._slots(blended=True)):
            return
        # Their fully opaque pixels go into the depth buffer, which orders even cards that cross.
        set_depth(gl.GL_LESS, write=True, blend=True)
        for paint, patch in slots:
            switch(gl.GL_CULL_FACE, not paint.double_sided)
            self._draw_above(_SOLID, paint, patch, scene.view_projection)
        groups, two_sided = [patch.triangles for _, patch in slots], [paint.double_sided for paint, _ in slots]
        order = far_to_near(self.shape.points(), groups, two_sided, scene.camera)
        self.shape.vertices.set_triangles(order.triangles, "sorted")
        set_depth(gl.GL_LEQUAL, blend=True)
        gl.glDisable(gl.GL_CULL_FACE)
        in_use = None
        for group, first, count in order.runs:
            paint = slots[group][0]
            for coat in paint.coats:
                if coat is not in_use:
                    self._use(in_use := coat, scene, discards=coat is not paint.base)
                self.shape.vertices.draw_triangles([first], [count], "sorted")

    def draw_solid(self, view_projection: Array, ink: Rgba = (0.0, 0.0, 0.0, 0.0)) -> None:
        """Every triangle in one premultiplied colour, whatever its material."""
        if self.shape.patches:
            self._program(plain=True).set(view_projection=view_projection, ink=ink)
            gl.glDisable(gl.GL_CULL_FACE)
            self.shape.vertices.draw_triangles([0], [len(self.shape.mesh.triangles)])

    def draw_blended_depth(self, view_projection: Array) -> None:
        """The depth of what is see-through, where it hides more than it shows."""
        set_depth(gl.GL_LESS, write=True, blend=True)
        for paint, patch in self._slots(blended=True):
            switch(gl.GL_CULL_FACE, not paint.double_sided)
            self._draw_above(_CASTS_SHADOW, paint, patch, view_projection)

    def draw_casters(self, view_projection: Array, *, roughly: bool = False) -> None:
        """The depth of whatever stops light. `roughly` halves the work, but lets light through from behind."""
        gl.glDisable(gl.GL_CULL_FACE)
        solid = []
        for slot, patch in self.shape.patches.items():
            paint = self._paint[slot]
            if paint.base.mode == "opaque":
                solid.append(patch.whole)
            else:
                least = paint.base.cutoff if paint.base.mode == "cutout" else _CASTS_SHADOW
                self._draw_above(least, paint, patch, view_projection)
        if solid:
            switch(gl.GL_CULL_FACE, roughly)
            self._program(plain=True).set(view_projection=view_projection)
            self.shape.vertices.draw_triangles(*np.hstack(solid))

    def _slots(self, *, blended: bool) -> list[tuple[Paintwork, Patch]]:
        pairs = ((self._paint[slot], patch) for slot, patch in self.shape.patches.items())
        return [(paint, patch) for paint, patch in pairs if (paint.base.mode == "blend") == blended]

    def _draw_above(self, alpha: float, paint: Paintwork, patch: Patch, view_projection: Array) -> None:
        """The depth of the pixels that have at least this alpha."""
        for coat in paint.coats:
            if coat.opacity >= alpha:
                reading = {name: coat.features.get(name, False) for name in ("color_map", "bordered")}
                program = self._program(plain=True, cutout=True, colored=self._vertex_alpha, **reading)
                program.set(view_projection=view_projection, coverage=(0, alpha, 0, 1), **coat.uniforms)
                self._bind_maps(coat)
                with only_depth():
                    self.shape.vertices.draw_triangles(*patch.whole)

    def _use(self, coat: Coat, scene: Scene, *, discards: bool = False, soft: bool = False) -> None:
        lights, shadowed = (scene.lights, scene.shadowed) if coat.is_lit or coat.features["sprite"] else ("", False)
        colored = self.shape.mesh.colors is not None
        program = self._program(lights, colored=colored, shadowed=shadowed, cutout=discards, **coat.features)
        if self._told.get(program) is not scene:
            self._told[program] = scene
            program.set(view_projection=scene.view_projection, **scene.uniforms)
        program.set(coverage=(coat.mode == "blend", coat.cutoff, soft, coat.mode != "opaque"), **coat.uniforms)
        self._bind_maps(coat)

    def _program(self, constants: str = "", /, **features: bool) -> Program:
        features |= {"skinned": bool(self.shape.mesh.skeleton), "copied": self.shape.vertices.copies > 0}
        program = self._programs.use("surface", constants, **features)
        if self.shape.mesh.skeleton:
            program.set(skin=SKIN_UNIT)
            self.shape.bind_skin()
        return program

    def _bind_maps(self, coat: Coat) -> None:
        for name, each in coat.maps.items():
            self._maps.bind(each, MAP_UNITS[name])
