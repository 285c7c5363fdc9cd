"""New vertices and triangles from old ones, with all that they carry: UVs, colours, skin weights, morphs, slots."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.arrays import Array, sealed, unit
from builder_api.kernels.weld import weld_columns
from builder_api.values import geometry
from builder_api.values.pieces import VERTEX_ARRAYS, Morph, Submesh

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh


def take_vertices(mesh: Mesh, source: Array, triangles: Array) -> Mesh:
    """Vertex i is a copy of vertex `source[i]`. The submeshes stay as they are."""
    limits.VERTICES.check(len(source), "The mesh")
    arrays = {name: sealed(np.take(array, source, axis=0)) for name, array in vertex_arrays(mesh).items()}
    morphs = tuple(take_morph(morph, source, len(mesh.positions)) for morph in mesh.morphs)
    return structs.replace(mesh, triangles=sealed(triangles.astype(np.uint32).reshape(-1, 3)), morphs=morphs, **arrays)


def take_morph(morph: Morph, source: Array, vertex_count: int) -> Morph:
    rows = np.full(vertex_count, -1, np.int32)
    rows[morph.vertices] = np.arange(len(morph.vertices))
    moved = np.flatnonzero((rows := rows[source]) >= 0)
    return Morph(morph.name, moved.astype(np.uint32), morph.offsets[rows[moved]], morph.normal_offsets[rows[moved]])


def mix_vertices(mesh: Mesh, sources: Array, shares: Array, triangles: Array) -> Mesh:
    """Vertex i is the mean of the vertices `sources[i]`, weighted by `shares[i]`."""
    limits.VERTICES.check(len(sources), "The mesh")
    shares = shares.astype(np.float32)

    def mixed(array: Array) -> Array:
        # Column by column, so that equal rows give equal bits, and seams stay closed.
        terms = (np.take(array, vertices, axis=0) * shares[:, i, None] for i, vertices in enumerate(sources.T))
        return sum(terms, np.zeros((len(sources), array.shape[1]), np.float32))

    arrays = {name: mixed(array) for name, array in vertex_arrays(mesh).items() if name not in ("joints", "weights")}
    arrays["normals"] = unit(arrays["normals"])
    if mesh.joints is not None and mesh.weights is not None:
        rows = (len(sources), 4 * sources.shape[1])
        weights = mesh.weights.take(sources, axis=0) * shares[:, :, None]
        arrays["joints"], arrays["weights"] = geometry.merged_skin(
            mesh.joints.take(sources, axis=0).reshape(rows), weights.reshape(rows)
        )
    morphs = tuple(Morph.sparse(morph.name, *map(mixed, morph.dense(len(mesh.positions)))) for morph in mesh.morphs)
    arrays["triangles"] = triangles.astype(np.uint32).reshape(-1, 3)
    return structs.replace(mesh, morphs=morphs, **{name: sealed(array) for name, array in arrays.items()})


def with_cuts(mesh: Mesh, edges: Array, shares: Array, triangles: Array, origins: Array) -> Mesh:
    """With a vertex added so far along each edge, and with other triangles as in `with_triangles`."""
    limits.VERTICES.check((count := len(mesh.positions)) + len(edges), "The mesh")
    cuts = mix_vertices(mesh, edges, np.stack([1 - shares, shares], axis=1), triangles[:0])
    arrays = {name: sealed(np.concatenate([old, getattr(cuts, name)])) for name, old in vertex_arrays(mesh).items()}
    morphs = tuple(
        Morph(
            old.name,
            np.concatenate([old.vertices, new.vertices + count]),
            np.concatenate([old.offsets, new.offsets]),
            np.concatenate([old.normal_offsets, new.normal_offsets]),
        )
        for old, new in zip(mesh.morphs, cuts.morphs, strict=True)
    )
    return with_triangles(structs.replace(mesh, morphs=morphs, **arrays), triangles, origins)


def vertex_arrays(mesh: Mesh) -> dict[str, Array]:
    return {name: array for name in VERTEX_ARRAYS if (array := getattr(mesh, name)) is not None}


def submesh_numbers(mesh: Mesh) -> Array:
    """The submesh that each triangle is in."""
    return np.arange(len(mesh.submeshes)).repeat([submesh.count for submesh in mesh.submeshes])


def slot_numbers(mesh: Mesh) -> Array:
    """The place of each triangle's slot in `mesh.slots`."""
    numbers = {slot: number for number, slot in enumerate(mesh.slots)}
    return np.array([numbers[submesh.slot] for submesh in mesh.submeshes], np.int32)[submesh_numbers(mesh)]


def with_triangles(mesh: Mesh, triangles: Array, origins: Array) -> Mesh:
    """Other triangles. `origins` rises, and names the old triangle that each lies in the submesh of."""
    ends = np.searchsorted(origins, np.cumsum([0, *(submesh.count for submesh in mesh.submeshes)]))
    counted = zip(mesh.submeshes, np.diff(ends).tolist(), strict=True)
    submeshes = geometry.merge_neighbours(Submesh(old.name, old.slot, count) for old, count in counted if count)
    slots = {submesh.slot for submesh in submeshes}
    materials = tuple(own for own in mesh.materials if own[0] in slots)
    triangles = sealed(triangles.astype(np.uint32).reshape(-1, 3))
    return structs.replace(mesh, triangles=triangles, submeshes=submeshes, materials=materials)


def keep_triangles(mesh: Mesh, kept: Array) -> Mesh:
    """Only the triangles that a mask marks, and the vertices that they use."""
    fewer = with_triangles(mesh, mesh.triangles.compress(kept, axis=0), np.flatnonzero(kept))
    used = np.zeros(len(mesh.positions), bool)
    used[fewer.triangles] = True
    return take_vertices(fewer, np.flatnonzero(used), (used.cumsum() - 1).take(fewer.triangles))


def split_vertices(mesh: Mesh, by_corner: Array) -> tuple[Mesh, Array]:
    """A vertex for each different value that its corners have. Also gives the value of each new vertex."""
    corners = mesh.triangles.ravel()
    groups, firsts = weld_columns(corners, by_corner)
    return take_vertices(mesh, corners.take(firsts), groups), by_corner.take(firsts, axis=0)


def places_of(mesh: Mesh) -> tuple[Array, Array]:
    """Seams closed: each vertex's place, and the first vertex at each place."""
    return weld_columns(mesh.positions)
