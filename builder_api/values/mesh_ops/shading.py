"""Normals."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core.arguments import number
from builder_api.core.arrays import Array, sealed, unit
from builder_api.core.memo import memoised
from builder_api.kernels import weld
from builder_api.values import geometry
from builder_api.values.mesh_ops.rebuild import places_of, split_vertices
from builder_api.values.pieces import Morph

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh


@memoised
def shade(mesh: Mesh, angle: float = 40) -> Mesh:
    """Shade it smooth, but for edges that turn more than `angle` degrees. 0 is flat, and 180 all smooth."""
    least = math.cos(math.radians(number(angle, "angle", 0, 180))) - 1e-6
    places, firsts = places_of(mesh)
    if angle == 180:
        return with_fresh_normals(mesh, places)
    twins = weld.twins(places[mesh.triangles], len(firsts))
    edges = np.flatnonzero(twins > np.arange(len(twins)))
    facing = geometry.face_normals(mesh.positions, mesh.triangles)
    edges = edges[np.einsum("ij,ij->i", facing[edges // 3], facing[twins[edges] // 3]) >= least]
    following = weld.all_following(len(twins))
    links = np.concatenate([[edges, following[twins[edges]]], [following[edges], twins[edges]]], axis=1)
    return with_fresh_normals(*split_vertices(mesh, weld.components(len(twins), *links)))


def moved_to(mesh: Mesh, positions: Array) -> Mesh:
    """With its vertices moved, and normals that follow. What was smooth stays smooth, and what was sharp, sharp."""
    groups, _ = weld.weld_columns(mesh.positions, (mesh.normals * 256).round())
    return with_fresh_normals(structs.replace(mesh, positions=sealed(positions.astype(np.float32))), groups)


def with_fresh_normals(mesh: Mesh, groups: Array) -> Mesh:
    """Normals from the triangles, the same for all vertices of a group."""

    def normals_at(positions: Array) -> Array:
        sums = geometry.summed_normals(positions, mesh.triangles, groups)
        return unit(np.where(sums.any(axis=1, keepdims=True), sums, mesh.normals)).astype(np.float32)

    normals = normals_at(mesh.positions)
    offsets = {morph.name: morph.dense(len(groups))[0] for morph in mesh.morphs}
    morphs = (
        Morph.sparse(name, moves, normals_at(mesh.positions + moves) - normals) for name, moves in offsets.items()
    )
    return structs.replace(mesh, normals=sealed(normals), morphs=tuple(morphs))
