"""Fewer triangles."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core.arguments import number
from builder_api.core.arrays import Array, sealed
from builder_api.core.memo import memoised
from builder_api.kernels import weld
from builder_api.kernels.collapse import GONE, SEAM_LOOKS, collapse
from builder_api.values.mesh_ops.rebuild import slot_numbers, split_vertices, take_vertices, with_triangles
from builder_api.values.mesh_ops.shading import shade

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh

_TRAIT_WEIGHT = 0.02  # a whole change of colour or joint counts as this share of the mesh's size


@memoised
def simplify(mesh: Mesh, ratio: float) -> Mesh:
    """Keep about `ratio` of its triangles: `statue.simplify(0.25)`. Seams stay closed.

    Tiny open pieces, such as tufts, vanish where that changes the shape least. No other piece does.
    The vertices that are left are original ones, with their own skin weights and morphs.
    """
    wanted = round(number(ratio, "ratio", 0, 1) * len(mesh.triangles))
    if wanted == len(mesh.triangles):
        return mesh
    slots = None
    if len(mesh.slots) > 1:
        mesh, slots = split_vertices(mesh, slot_numbers(mesh).repeat(3))
    low, high = np.array(mesh.bounds)
    size = float((high - low).max()) or 1.0
    motion = _motion(mesh, size)
    # Vertices that touch but move apart, as lips do, are not one place.
    places, at_place = weld.weld_columns(mesh.positions, None if motion is None else (motion * 4096).round())
    looks, at_look = _variants(places, at_place, mesh.uvs, mesh.uvs2, mesh.colors, slots)
    normals, at_normal = _variants(places, at_place, mesh.normals)
    traits = [motion, None if mesh.colors is None else mesh.colors * _TRAIT_WEIGHT, np.zeros((len(places), 0))]
    vertices = mesh.triangles.ravel().astype(np.intp)
    corners = [np.take(by_vertex.astype(np.uint32), vertices) for by_vertex in (places, looks, normals)]
    a, b, c = corners[0].reshape(-1, 3).T
    if len(proper := np.flatnonzero((a != b) & (b != c) & (c != a))) < len(a):
        sound = (3 * proper[:, None] + np.arange(3)).ravel()
        vertices, corners = vertices[sound], [it[sound] for it in corners]
    points = (np.take(mesh.positions, at_place, axis=0) - low.astype(np.float32)) / size
    collapse(points, np.hstack([it for it in traits if it is not None])[at_place], corners, wanted)
    kept = np.flatnonzero(corners[0] != GONE)
    place, look, normal = (column[kept] for column in corners)
    on_seam = look >= SEAM_LOOKS
    look[on_seam] = looks[vertices[look[on_seam] - SEAM_LOOKS]]
    triangles, firsts = weld.weld_columns(place, look, normal)
    place, look, normal = place[firsts], look[firsts], normal[firsts]
    fewer = with_triangles(take_vertices(mesh, at_place[place], triangles), triangles, proper[kept[::3] // 3])
    seen = {name: getattr(mesh, name) for name in ("uvs", "uvs2", "colors")}
    changes = {name: sealed(array[at_look[look]]) for name, array in seen.items() if array is not None}
    fewer = structs.replace(fewer, normals=sealed(mesh.normals[at_normal[normal]]), **changes)
    return shade(fewer, 0) if _is_faceted(mesh) else fewer


def _variants(places: Array, at_place: Array, *arrays: Array | None) -> tuple[Array, Array]:
    """Numbers that are the same for vertices with one place and the same values, and a vertex for each number."""
    shared = np.flatnonzero(np.bincount(places)[places] > 1)
    groups, firsts = weld.weld_columns(*(array[shared] for array in (places, *arrays) if array is not None))
    numbers = places.copy()
    numbers[shared] = len(at_place) + groups
    return numbers, np.concatenate([at_place, shared[firsts]])


def _motion(mesh: Mesh, size: float) -> Array | None:
    """Three numbers for each vertex, which differ about as much as the ways in which the vertices can move."""
    if mesh.weights is None and not mesh.morphs:
        return None
    chance, motion = np.random.default_rng(0), np.zeros_like(mesh.positions)
    if mesh.skeleton and mesh.weights is not None:
        ways = chance.normal(0, _TRAIT_WEIGHT, (len(mesh.skeleton.names), 3))
        motion += np.einsum("ij,ijk->ik", mesh.weights, ways[mesh.joints])
    for morph in mesh.morphs:
        motion[morph.vertices] += morph.offsets * chance.uniform(0.1, 0.2) / size
    return motion


def _is_faceted(mesh: Mesh) -> bool:
    def is_flat(triangles: Array) -> bool:
        first, second, third = mesh.normals[triangles.T]
        return bool(np.abs([first - second, first - third]).max() < 1e-3)

    return is_flat(mesh.triangles[::97]) and is_flat(mesh.triangles)  # a sample settles most at once
