"""Polygons as OBJ, PLY, STL and 3D Studio files hold them, and the way from those to a Mesh."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.arrays import Array, check_array, check_indices, sealed, unit
from builder_api.core.color import to_linear
from builder_api.core.errors import ScriptError
from builder_api.kernels.polygons import triangulate
from builder_api.kernels.weld import weld, weld_columns
from builder_api.values.geometry import merge_neighbours
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.shading import with_fresh_normals
from builder_api.values.pieces import DEFAULT_SLOT, Submesh

NO_FACES = "It has no faces. Points and lines alone make no surface."
UNDER_VERTEX_COLORS = Material((1, 1, 1))  # a colour's name would load Pillow

_SHARP_ANGLE = 30  # for a file that says nothing about its shading


class Run(NamedTuple):
    """The polygons from `first` to the next run's."""

    first: int
    name: str = "mesh"
    slot: str = DEFAULT_SLOT


class Attribute(NamedTuple):
    values: Array
    rows: Array
    """The row of `values` for each corner, or -1."""


class Polygons(NamedTuple):
    points: Array
    """(n, 3) float32, in the file's own order."""
    corners: Array
    """The points of all polygons, one polygon after another."""
    sizes: Array
    runs: Sequence[Run] = (Run(0),)
    uvs: Attribute | None = None
    """With V up, as all these formats have it."""
    normals: Attribute | None = None
    colors: Attribute | None = None
    """sRGB and alpha."""
    smoothing: Array | None = None
    """A number for each corner. Those at one point with the same number share a normal, if the file gives none."""

    def split(self) -> tuple[Mesh, Array]:
        """Triangles, with vertices split at seams, and the corner that each vertex came from.

        Normals that the file lacks are zero. Points that no polygon uses are dropped.
        """
        totals = np.maximum(self.sizes - 2, 0).cumsum()
        ends = [int(totals[at - 1]) if at else 0 for at in (*(run.first for run in self.runs), len(totals))]
        if not ends[-1]:
            raise ScriptError(NO_FACES)
        limits.TRIANGLES.check(ends[-1], "It")
        check_indices(self.corners, "A face", len(self.points), "vertices")
        check_array(self.points, "The list of vertices", (None, 3))
        vertices, firsts = self._vertices()
        triangles, fewest = vertices, self.sizes.min()
        if fewest < 3 or len(self.corners) > 3 * len(self.sizes):
            triangles = vertices.take(triangulate(self.points, self.corners, self.sizes))
        if fewest < 3:
            used, triangles = np.unique(triangles, return_inverse=True)
            firsts = firsts[used]
        uvs = _gathered(self.uvs, firsts, (0, 1))
        uvs[:, 1] = 1 - uvs[:, 1]
        colors = self.colors and sealed(to_linear(_gathered(self.colors, firsts, (1, 1, 1, 1)).clip(0, 1)))
        spans = zip(self.runs, ends, ends[1:], strict=False)
        return Mesh(
            sealed(self.points.take(self.corners.take(firsts), axis=0)),
            sealed(triangles.reshape(-1, 3).astype(np.uint32)),
            sealed(_gathered(self.normals, firsts, (0, 0, 0))),
            sealed(uvs),
            merge_neighbours(Submesh(run.name, run.slot, end - start) for run, start, end in spans if end > start),
            colors=colors,
        ), firsts

    def to_mesh(self, materials: Mapping[str, Material] | None = None) -> Mesh:
        mesh, firsts = self.split()
        squares = np.einsum("ij,ij->i", mesh.normals, mesh.normals)
        given = np.count_nonzero(is_given := (squares > 0) & (squares < np.inf))
        if self.smoothing is None and not given:
            mesh = mesh.shade(_SHARP_ANGLE)
        elif given < len(squares):
            groups, _ = weld_columns(self.corners[firsts], None if self.smoothing is None else self.smoothing[firsts])
            normals = np.where(is_given[:, None], unit(mesh.normals), with_fresh_normals(mesh, groups).normals)
            mesh = structs.replace(mesh, normals=sealed(normals))
        plain = UNDER_VERTEX_COLORS if self.colors else None
        own = ((slot, (materials or {}).get(slot, plain)) for slot in mesh.slots)
        return structs.replace(with_unit_normals(mesh), materials=tuple((slot, it) for slot, it in own if it))

    def _vertices(self) -> tuple[Array, Array]:
        """Each corner's vertex, and each vertex's first corner."""
        attributes = (self.uvs, self.normals, self.colors)
        seams = [given.rows for given in attributes if given and given.rows is not self.corners]
        if self.smoothing is not None:
            seams.append(self.smoothing)
        if seams:
            return weld(np.array([self.corners, *seams], np.int32).view(np.uint32).T)
        firsts = np.full(len(self.points), -1)  # with no seams, the vertices keep the file's order
        firsts[self.corners] = np.arange(len(self.corners))
        is_used = firsts >= 0
        return (is_used.cumsum() - 1).take(self.corners), firsts[is_used]


def with_unit_normals(mesh: Mesh) -> Mesh:
    """Those that point nowhere come from the triangles. A file's numbers may be too large or small to square."""
    squares = (mesh.normals * mesh.normals) @ np.ones(3, np.float32)
    if squares.min() > 1 - 1e-5 and squares.max() < 1 + 1e-5:
        return mesh
    if squares.min() > 1e-20 and squares.max() < np.inf:
        return structs.replace(mesh, normals=sealed(mesh.normals / np.sqrt(squares)[:, None]))
    normals = np.nan_to_num(mesh.normals, posinf=0, neginf=0).astype(np.float64)
    if (is_lacking := ~normals.any(axis=1)).any():
        fresh = with_fresh_normals(mesh, np.arange(len(normals))).normals[is_lacking]
        normals[is_lacking] = np.nan_to_num(fresh, posinf=0, neginf=0)
    return structs.replace(mesh, normals=sealed(unit(normals).astype(np.float32)))


def corner_smoothing(groups: Array, sizes: Array) -> Array:
    """`Polygons.smoothing` from each polygon's group. 0 is flat."""
    return np.where(groups == 0, -2 - np.arange(len(groups)), groups).repeat(sizes)


def _gathered(attribute: Attribute | None, corners: Array, default: tuple[int, ...]) -> Array:
    """`default` also stands for what exporters write where they divided by zero."""
    filler = np.array([default], np.float32)
    if attribute is None:
        return filler.repeat(len(corners), axis=0)
    values = np.concatenate([attribute.values, filler], dtype=np.float32)
    if not math.isfinite(np.vdot(values, values)):
        values = np.where(np.isfinite(values), values, filler)
    return values.take(attribute.rows.take(corners), axis=0)
