"""Targets, and finding one by comparing a shape with its base."""

import numpy as np
from msgspec import Struct

from builder_api.core.arrays import Array, sealed
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.kernels.weld import weld_columns
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.rebuild import take_vertices

SAME_ORDER = 'Export both with "keep vertex order".'
_RESHAPED_COPY = "Make it from the base by steps that only move vertices, such as deform, displace and scale."


class Target(Struct, frozen=True, eq=False):
    """The points of a base that move, in rising order, and how far they go at weight 1."""

    vertices: Array
    offsets: Array

    @staticmethod
    def sparse(offsets: Array) -> "Target":
        """From a row for every point."""
        x, y, z = offsets.T
        moved = np.flatnonzero((x != 0) | (y != 0) | (z != 0))
        return Target(sealed(moved.astype(np.uint32)), sealed(offsets.take(moved, axis=0).astype(np.float32)))


class Shape(Struct, frozen=True, eq=False):
    """Points in the order that their author gave them, and polygons: the points of each in turn, and their sizes."""

    points: Array
    corners: Array
    sizes: Array | None = None
    """None if they are all triangles."""

    @staticmethod
    def of(mesh: Mesh) -> "Shape":
        return Shape(mesh.positions, mesh.triangles.ravel())

    def edges(self) -> Array:
        """The same for the same faces, in whatever order they are listed, and from whichever corner."""
        sizes = np.full(len(self.corners) // 3, 3) if self.sizes is None else self.sizes[self.sizes > 0]
        ends, following = sizes.cumsum(), np.arange(1, len(self.corners) + 1)
        following[ends - 1] = ends - sizes
        return np.sort(self.corners.astype(np.int64) << 32 | self.corners[following])


class Base(Struct, frozen=True, eq=False):
    """A mesh, and the shape that its vertices were split from at seams and sharp edges."""

    mesh: Mesh
    shape: Shape
    source: Array
    """The point of each vertex, as uint32."""

    @staticmethod
    def of(mesh: Mesh) -> "Base":
        return Base(mesh, Shape.of(mesh), sealed(np.arange(len(mesh.positions), dtype=np.uint32)))


def offsets_between(base: Shape, shape: Shape, base_name: str, name: str, cure: str = SAME_ORDER) -> Array:
    """How far each point has moved. A shape that is not a reshaped copy of the base is refused."""
    if len(shape.points) != len(base.points):
        raise ScriptError(f"{name} has {len(shape.points):,} vertices but {base_name} has {len(base.points):,}. {cure}")
    if not np.array_equal(base.corners, shape.corners) and not np.array_equal(base.edges(), shape.edges()):
        raise ScriptError(f"{name} has the {len(base.points):,} vertices of {base_name}, but other faces. {cure}")
    return np.asarray(shape.points - base.points)


def target_of_mesh(base: Base, reshaped: Mesh, name: str) -> Target:
    return _compared(Shape.of(base.mesh), Shape.of(reshaped), base.source, len(base.shape.points), name)


@memoised
def _compared(base: Shape, shape: Shape, source: Array, point_count: int, name: str) -> Target:
    offsets = np.zeros((point_count, 3), np.float32)
    offsets[source] = offsets_between(base, shape, "the base", f'The target "{name}"', _RESHAPED_COPY)
    return Target.sparse(offsets)


@memoised
def smoothed(base: Base) -> Base:
    """All smooth, and split only where UVs or colours differ."""
    mesh = base.mesh
    vertices, firsts = weld_columns(base.source, mesh.uvs, mesh.colors)
    joined = take_vertices(mesh, firsts, vertices[mesh.triangles]).shade(180)
    return Base(joined, base.shape, sealed(base.source[firsts]))
