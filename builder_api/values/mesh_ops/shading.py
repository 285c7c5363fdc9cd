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
from builder_api.values.pieces import Attachment, Morph

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh

_NEARNESS = 4  # a vertex twice as far away counts a 256th as much


@memoised
def shade(mesh: Mesh, angle: float = 40) -> Mesh:
    """Shade it smooth, but for edges that turn more than `angle` degrees. 0 is flat, and 180 all smooth."""
    least = math.cos(math.radians(number(angle, "angle", 0, 180))) - 1e-6
    places, firsts = places_of(mesh)
    if angle == 180:
        return with_fresh_normals(mesh, places)
    fans = _smooth_fans(mesh, weld.twins(places.take(mesh.triangles), len(firsts)), least)
    return with_fresh_normals(*split_vertices(mesh, fans))


def _smooth_fans(mesh: Mesh, twins: Array, least: float) -> Array:
    """A number for each corner, shared across edges whose faces have at least this cosine between them."""
    edges = np.flatnonzero(twins > np.arange(len(twins), dtype=np.int32)).astype(np.int32)
    facing = geometry.face_normals(mesh.positions, mesh.triangles)
    edges = edges[np.einsum("ij,ij->i", facing.take(edges // 3, 0), facing.take(twins[edges] // 3, 0)) >= least]
    del facing
    following, others = weld.all_following(len(twins)), twins[edges]
    links = np.concatenate([edges, following[edges]]), np.concatenate([following[others], others])
    return weld.components(len(twins), *links)


def moved_to(mesh: Mesh, positions: Array) -> Mesh:
    """With its vertices moved, and normals that follow. What was smooth stays smooth, and what was sharp, sharp."""
    groups, _ = weld.weld_columns(mesh.positions, (mesh.normals * 256).round())
    return with_fresh_normals(with_positions(mesh, positions), groups)


def with_positions(mesh: Mesh, positions: Array) -> Mesh:
    """Each attachment point moves as the vertices nearest to it do. The normals stay."""

    def carried(point: Attachment) -> Attachment:
        arms = mesh.positions - np.array(point.position)
        squares = np.einsum("ij,ij->i", arms, arms) + 1e-30
        pulls = (squares.min() / squares) ** _NEARNESS
        offset = pulls @ (positions - mesh.positions) / pulls.sum()
        return structs.replace(point, position=tuple((offset + point.position).tolist()))

    points = tuple(map(carried, mesh.attachments)) if len(positions) else mesh.attachments
    return structs.replace(mesh, positions=sealed(positions.astype(np.float32)), attachments=points)


def with_fresh_normals(mesh: Mesh, groups: Array) -> Mesh:
    """Normals from the triangles, the same for all vertices of a group."""

    def normals_at(positions: Array) -> Array:
        sums = geometry.summed_normals(positions, mesh.triangles, groups)
        lacking = np.flatnonzero(np.einsum("ij,ij->i", sums, sums) == 0)
        sums[lacking] = mesh.normals[lacking]
        return unit(sums).astype(np.float32)

    normals = normals_at(mesh.positions)
    offsets = {morph.name: morph.dense(len(groups))[0] for morph in mesh.morphs}
    morphs = (
        Morph.sparse(name, moves, normals_at(mesh.positions + moves) - normals) for name, moves in offsets.items()
    )
    return structs.replace(mesh, normals=sealed(normals), morphs=tuple(morphs))
