"""A mesh and its pose on the GPU."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from builder_api.core.arrays import Array
from builder_api.playback.frame import Frame
from builder_api.render.buffers import GpuTexture, VertexArray
from builder_api.render.framing import morphed, skinned_points
from builder_api.render.gl import gl
from builder_api.values.mesh import EMPTY_MESH, Mesh
from builder_api.values.tangents import Tangents, mikk_tangents

SKIN_UNIT = 1

_ATTRIBUTES = ("positions", "normals", "uvs", "colors", "joints", "weights", "uvs2")  # in the shader's order
_MORPHED = _ATTRIBUTES[:2]
_SMALLEST_CHUNK, _MOST_CHUNKS = 512, 128
_ENOUGH_POINTS = 4000


class Patch(NamedTuple):
    """One slot's triangles, in runs that can be drawn in any order. Neighbours in a mesh tend to lie close together."""

    triangles: Array
    firsts: Array
    counts: Array
    middles: Array

    @property
    def whole(self) -> tuple[Array, Array]:
        """As one run."""
        return self.firsts[:1], self.counts.sum(keepdims=True)

    @staticmethod
    def of(positions: Array, triangles: Array, first: int) -> "Patch":
        size = max(_SMALLEST_CHUNK, -(-len(triangles) // _MOST_CHUNKS))
        starts = np.arange(0, len(triangles), size)
        counts = np.minimum(size, len(triangles) - starts)
        samples = starts[:, None] + counts[:, None] * np.arange(8) // 8
        return Patch(triangles, first + starts, counts, positions[triangles[samples, 0]].mean(axis=1))


class Shape:
    """`set` says what is wanted, and `upload` sends what has changed."""

    def __init__(self) -> None:
        self.mesh = EMPTY_MESH
        self.bounds = EMPTY_MESH.bounds
        self.version = 0
        """Counts the changes of mesh and pose."""
        self.vertices = VertexArray()
        self.patches: dict[str, Patch] = {}
        self._frame, self._morphed = Frame(), EMPTY_MESH
        self._uploaded, self._uploaded_morph, self._uploaded_version = EMPTY_MESH, EMPTY_MESH, 0
        self._tangents: Tangents | None = None
        self._skin = GpuTexture()

    def set(self, mesh: Mesh, frame: Frame) -> None:
        is_reshaped = mesh is not self.mesh or frame.morphs != self._frame.morphs
        if is_reshaped or not np.array_equal(frame.skin, self._frame.skin):  # type: ignore[arg-type]
            self.version += 1
        if is_reshaped:
            self._morphed = morphed(mesh, frame)
        if mesh is not self.mesh:
            self.bounds = mesh.bounds
        self.mesh, self._frame = mesh, frame

    def upload(self, *, with_tangents: bool) -> None:
        if self.mesh is not self._uploaded or (with_tangents and self._tangents is None):
            self._tangents = mikk_tangents(self.mesh) if with_tangents else None
            self._upload_attributes(_ATTRIBUTES)
            self.vertices.set_attribute(len(_ATTRIBUTES), self._tangents.tangents if self._tangents else None)
            self._upload_triangles(self._tangents.triangles if self._tangents else self.mesh.triangles)
        elif self._morphed is not self._uploaded_morph:
            self._upload_attributes(_MORPHED)
        if self.mesh.skeleton and self.version != self._uploaded_version:
            skin = self._frame.skin
            changes = np.zeros((len(self.mesh.skeleton.names), 4, 4)) if skin is None else skin - np.eye(4)
            self._skin.fill(changes[:, :3].astype(np.float32), gl.GL_RGBA32F, gl.GL_NEAREST, gl.GL_CLAMP_TO_EDGE)
        self._uploaded, self._uploaded_morph, self._uploaded_version = self.mesh, self._morphed, self.version

    def bind_skin(self) -> None:
        self._skin.bind(SKIN_UNIT)

    def points(self) -> Array:
        """Where each uploaded vertex is now."""
        return self._per_vertex(skinned_points(self._morphed, self._frame.skin))

    def some_points(self) -> Array:
        """Enough of `points` to tell how far the pose reaches."""
        step = 1 if self._frame.skin is None else 1 + len(self.mesh.positions) // _ENOUGH_POINTS
        return skinned_points(self._morphed, self._frame.skin, step)

    def _per_vertex(self, rows: Array) -> Array:
        return rows.take(self._tangents.sources, axis=0) if self._tangents else rows

    def _upload_attributes(self, names: tuple[str, ...]) -> None:
        for location, name in enumerate(names):
            rows = getattr(self._morphed, name)
            self.vertices.set_attribute(location, None if rows is None else self._per_vertex(rows))

    def _upload_triangles(self, triangles: Array) -> None:
        """Each slot's are put together, to be drawn in one call."""
        by_slot, first = defaultdict(list), 0
        for submesh in self.mesh.submeshes:
            by_slot[submesh.slot].append(triangles[first : first + submesh.count])
            first += submesh.count
        if len(by_slot) > 1:
            triangles = np.concatenate([run for runs in by_slot.values() for run in runs])
        self.vertices.set_triangles(triangles)
        self.patches, first, positions = {}, 0, self._per_vertex(self.mesh.positions)
        for slot, runs in by_slot.items():
            if count := sum(map(len, runs)):
                self.patches[slot] = Patch.of(positions, triangles[first : first + count], first)
                first += count
