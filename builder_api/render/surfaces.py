"""A mesh and its materials on the GPU."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core.arrays import Array
from builder_api.core.color import to_linear
from builder_api.core.keys import content_key
from builder_api.render.buffers import GpuTexture, VertexArray
from builder_api.render.gl import gl, integer, switch
from builder_api.render.program import Programs
from builder_api.script.parts import OTHER_SLOTS
from builder_api.values.material import Material
from builder_api.values.mesh import EMPTY_MESH, Mesh
from builder_api.values.texture import Texture

_ATTRIBUTES = ("positions", "normals", "uvs", "colors", "joints", "weights")  # in the shader's order
_SMALLEST_CHUNK, _MOST_CHUNKS = 512, 128


class _Map(NamedTuple):
    texture: GpuTexture
    has_alpha: bool
    key: str

    @staticmethod
    def of(texture: Texture, key: str) -> "_Map":
        step = -(-max(texture.width, texture.height) // integer(gl.GL_MAX_TEXTURE_SIZE))
        uploaded = GpuTexture()
        uploaded.fill(texture.rgba8[::step, ::step], gl.GL_SRGB8_ALPHA8, gl.GL_LINEAR_MIPMAP_LINEAR, gl.GL_REPEAT)
        return _Map(uploaded, texture.has_alpha, key)


class _Chunks(NamedTuple):
    """One slot's triangles in runs that can be drawn in any order. Neighbours in a mesh tend to lie close together."""

    firsts: Array
    counts: Array
    middles: Array

    @staticmethod
    def of(positions: Array, triangles: Array, first: int, count: int) -> "_Chunks":
        size = max(_SMALLEST_CHUNK, -(-count // _MOST_CHUNKS))
        firsts = np.arange(first, first + count, size)
        counts = np.minimum(size, first + count - firsts)
        samples = firsts[:, None] + counts[:, None] * np.arange(8) // 8
        return _Chunks(firsts, counts, positions[triangles[samples, 0]].mean(axis=1))


class Surfaces:
    def __init__(self, programs: Programs) -> None:
        self.mesh = EMPTY_MESH
        self._programs = programs
        self._vertices = VertexArray()
        self._skin = GpuTexture()
        self._chunks: dict[str, _Chunks] = {}
        self._materials: dict[str, Material] = {}
        self._maps: dict[Texture, _Map] = {}
        self._vertex_alpha = False

    def set_mesh(self, mesh: Mesh) -> None:
        """Each slot's triangles are put together, to be drawn in one call."""
        self.mesh = mesh
        for location, name in enumerate(_ATTRIBUTES):
            self._vertices.set_attribute(location, getattr(mesh, name))
        by_slot, first = defaultdict(list), 0
        for submesh in mesh.submeshes:
            by_slot[submesh.slot].append(mesh.triangles[first : first + submesh.count])
            first += submesh.count
        runs = [run for runs in by_slot.values() for run in runs]
        triangles = np.concatenate(runs) if len(by_slot) > 1 else mesh.triangles
        self._vertices.set_triangles(triangles)
        self._chunks, first = {}, 0
        for slot, runs in by_slot.items():
            if count := sum(map(len, runs)):
                self._chunks[slot] = _Chunks.of(mesh.positions, triangles, first, count)
                first += count
        self._vertex_alpha = mesh.colors is not None and bool((mesh.colors[:, 3] < 1).any())

    def set_materials(self, materials: Mapping[str, Material]) -> None:
        """Call this after `set_mesh` too."""
        own, rest = dict(self.mesh.materials), materials.get(OTHER_SLOTS)
        self._materials = {slot: materials.get(slot) or rest or own.get(slot) or Material() for slot in self._chunks}
        needed = {m.color for m in self._materials.values() if isinstance(m.color, Texture)}
        # A rebuilt part holds new objects, but often the same pixels, and hashing is far quicker than uploading.
        uploaded, before = {known.key: known for known in self._maps.values()}, self._maps
        self._maps = {}
        for texture in needed:
            key = before[texture].key if texture in before else content_key(texture)
            self._maps[texture] = uploaded[key] = uploaded.get(key) or _Map.of(texture, key)
        for key in uploaded.keys() - {known.key for known in self._maps.values()}:
            uploaded[key].texture.delete()

    def set_pose(self, skin: Array | None) -> None:
        if self.mesh.skeleton:
            changes = np.zeros((len(self.mesh.skeleton.names), 4, 4)) if skin is None else skin - np.eye(4)
            self._skin.fill(changes[:, :3].astype(np.float32), gl.GL_RGBA32F, gl.GL_NEAREST, gl.GL_CLAMP_TO_EDGE)

    def draw(self, *, see_through: bool, unlit: bool, view: Array, **camera: ArrayLike) -> None:
        """Either the opaque slots or the others."""
        for slot, material in self._materials.items():
            mapped = self._maps[material.color] if isinstance(material.color, Texture) else None
            factor = material.color_factor
            if see_through != (factor[3] < 1 or self._vertex_alpha or bool(mapped and mapped.has_alpha)):
                continue
            program = self._programs.use(
                "surface", skinned=bool(self.mesh.skeleton), textured=bool(mapped), colored=self.mesh.colors is not None
            )
            finish = (material.roughness, material.metal, unlit or material.unlit, see_through)
            program.set(base_color=factor, emissive=to_linear(material.emissive)[:3], finish=finish, **camera)
            program.set(view=view, color_map=0, skin=1)
            if mapped:
                mapped.texture.bind(0)
            self._skin.bind(1)
            switch(gl.GL_CULL_FACE, not material.double_sided)
            # Near ones first, so that what they hide is never shaded. What is see-through needs the far ones first.
            chunks = self._chunks[slot]
            order = np.argsort(chunks.middles @ view[2, :3] * (1 if see_through else -1), kind="stable")
            self._vertices.draw_triangles(chunks.firsts[order], chunks.counts[order])

    def draw_depth(self, view_projection: Array) -> None:
        program = self._programs.use("surface", skinned=bool(self.mesh.skeleton), depth_only=True)
        program.set(view_projection=view_projection, skin=1)
        self._skin.bind(1)
        gl.glDisable(gl.GL_CULL_FACE)
        self._vertices.draw_triangles([0], [len(self.mesh.triangles)])
