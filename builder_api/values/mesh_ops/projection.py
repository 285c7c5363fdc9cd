"""UVs by projection. Each takes `second=True` to set the second UV set."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core.arguments import Axis, Pair, axis_number, number, pair
from builder_api.core.arrays import Array
from builder_api.core.memo import memoised
from builder_api.kernels import charts, packing, weld
from builder_api.kernels.polygons import across
from builder_api.values import geometry
from builder_api.values.coating import with_maps
from builder_api.values.material import Material
from builder_api.values.mesh_ops.rebuild import places_of, split_vertices

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh

_SIDES = np.concatenate([np.eye(3), -np.eye(3)])
_RIGHT, _UP = across(_SIDES)
_SMALLEST = 1e-9


def project_plane(mesh: Mesh, axis: Axis = "z", size: float | Pair | None = None, *, second: bool = False) -> Mesh:
    """UVs as seen from along an axis. The texture covers it once, or `size` metres about its middle."""
    side = axis_number(axis)
    flat = mesh.positions @ np.stack([_RIGHT[side], -_UP[side]], axis=1)
    low, high = (flat.min(axis=0), flat.max(axis=0)) if len(flat) else np.zeros((2, 2))
    span = np.maximum(high - low, _SMALLEST) if size is None else pair(size, "size", _SMALLEST)
    return mesh.with_uvs((flat - (low + high) / 2) / span + 0.5, second=second)


@memoised
def project_box(mesh: Mesh, size: float | Pair = 1, *, second: bool = False) -> Mesh:
    """UVs from whichever of six sides each triangle faces. The texture repeats every `size` metres."""
    sides = geometry.face_normals(mesh.positions, mesh.triangles) @ _SIDES.T * [1, 1.002, 1.001, 1, 1.002, 1.001]
    mesh, side = split_vertices(mesh, sides.argmax(axis=1).repeat(3))
    flat = [np.einsum("ij,ij->i", mesh.positions, way[side]) for way in (_RIGHT, -_UP)]
    return mesh.with_uvs(np.stack(flat, axis=1) / pair(size, "size", _SMALLEST), second=second)


@memoised
def project_cylinder(mesh: Mesh, axis: Axis = "y", *, second: bool = False) -> Mesh:
    """UVs that wrap a texture once around an axis through its middle, and from end to end. The seam is behind."""
    along, (low, high) = axis_number(axis), np.array(mesh.bounds)
    points = (mesh.positions - (low + high) / 2)[mesh.triangles]
    right, front = points @ _RIGHT[along], points @ -_UP[along]
    us = np.arctan2(right, front) / (2 * np.pi) + 0.5
    on_axis = np.hypot(right, front) <= 1e-6 * (high - low).max()
    highest = np.where(on_axis, 0, us).max(axis=1, keepdims=True)
    us += highest - us > 0.5  # across the seam
    others = (us * ~on_axis).sum(axis=1, keepdims=True) / np.maximum((~on_axis).sum(axis=1, keepdims=True), 1)
    us = np.where(on_axis, others, us)
    us -= us.min(axis=1, keepdims=True) >= 1 - 1e-6
    vs = 0.5 - points[..., along] / max(high[along] - low[along], _SMALLEST)
    return with_corner_uvs(mesh, np.stack([us, vs], axis=2), second)


@memoised
def unwrap(mesh: Mesh, *, gap: float = 0.006, second: bool = False) -> Mesh:
    """Lay its whole surface out in one atlas, with no overlap and an even scale, ready to be painted.

    `gap` is the space between pieces, as a share of the atlas's width. It narrows if they are many or thin.
    The mesh's own maps keep their look by moving to the second UV set, if that is free. No triangle is cut, so a long
    pole wastes most of the atlas unless it is `sliced` first.
    """
    gap = number(gap, "gap", 0.0005, 0.1)
    if not len(mesh.triangles):
        return mesh.with_uvs(np.zeros_like(mesh.uvs), second=second)
    if not second and mesh.uvs2 is None and any(it.maps or it.layers for _, it in mesh.materials):
        materials = tuple((slot, _on_second_uvs(material)) for slot, material in mesh.materials)
        mesh = structs.replace(mesh, uvs2=mesh.uvs, materials=materials)
    places, firsts = places_of(mesh)
    twins = weld.twins(places[mesh.triangles], len(firsts))
    flat, order, starts = charts.flatten(mesh.positions, mesh.triangles, twins)
    return with_corner_uvs(mesh, packing.pack(flat, order, starts, gap), second)


def _on_second_uvs(material: Material) -> Material:
    moved = with_maps(material, lambda it: structs.replace(it, sampler=structs.replace(it.sampler, second_uvs=True)))
    return structs.replace(moved, layers=tuple(map(_on_second_uvs, material.layers)))


def with_corner_uvs(mesh: Mesh, uvs: Array, second: bool) -> Mesh:
    mesh, by_vertex = split_vertices(mesh, uvs.astype(np.float32).reshape(-1, 2))
    return mesh.with_uvs(by_vertex, second=second)
