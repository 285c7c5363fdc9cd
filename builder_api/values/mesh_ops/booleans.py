"""Joining, cutting and intersecting closed meshes. Each part of the result keeps what its own surface carried."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Never, NoReturn

import numpy as np
from msgspec import structs

from builder_api.core.arguments import instance
from builder_api.core.arrays import Array, cross, sealed
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.kernels import solids
from builder_api.kernels.nearest import nearest
from builder_api.kernels.weld import twins, weld_columns
from builder_api.values.mesh_ops.joining import joined
from builder_api.values.mesh_ops.rebuild import mix_vertices, places_of, submesh_numbers, with_triangles
from builder_api.values.pieces import Morph

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh


def union(mesh: Mesh, other: Mesh) -> Mesh:
    """`a | b`: one solid from both, with nothing left inside. Both must be closed."""
    return _boolean(mesh, "|", instance(other, type(mesh), "The right side of |"))


def difference(mesh: Mesh, other: Mesh) -> Mesh:
    """`a - b`: with `b` cut away. The cut has the slot and the UVs of `b`."""
    return _boolean(mesh, "-", instance(other, type(mesh), "The right side of -"))


def intersection(mesh: Mesh, other: Mesh) -> Mesh:
    """`a & b`: what is inside both."""
    return _boolean(mesh, "&", instance(other, type(mesh), "The right side of &"))


def refuse_adding(mesh: Mesh, other: Never) -> NoReturn:
    raise ScriptError("Meshes cannot be added. Put them together with b.combine([a, b]), or fuse them with a | b.")


@memoised
def _boolean(left: Mesh, operation: solids.Operation, right: Mesh) -> Mesh:
    border = len(left.triangles)
    operands = _solid(left, 0, f"left of {operation}"), _solid(right, border, f"right of {operation}")
    points, triangles, faces = solids.boolean(operands[0], operation, operands[1])
    # Two points may be one in float32, which leaves triangles with no area.
    places, firsts = weld_columns(points.astype(np.float32))
    a, b, c = places[triangles.T]
    order = np.flatnonzero((a != b) & (b != c) & (c != a))
    order = order[np.argsort(faces[order], kind="stable")]
    triangles, faces = triangles[order], faces[order]

    cutter = structs.replace(right, normals=-right.normals, attachments=(), creatures=())
    both = joined([left, cutter if operation == "-" else right])
    sources, at = both.triangles.take(faces, axis=0).repeat(3, axis=0), triangles.ravel()
    shares = _shares(points, at, both.positions, sources)
    # Corners that lie at one vertex, or on one edge between the same two, become one vertex.
    a, b, c = ((sources + 1) * (shares > 0)).T
    least, most = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    vertices, corners = weld_columns(places.take(at), least, a + b + c, most)
    mixed = with_triangles(mix_vertices(both, sources[corners], shares[corners], vertices), vertices, faces)
    place = places[triangles.ravel()[corners]]
    mixed = structs.replace(mixed, positions=sealed(points[firsts[place]].astype(np.float32)))
    return _moving_together(mixed, place, faces[corners // 3] < border, left, right)


def _solid(mesh: Mesh, first_face: int, side: str) -> Any:
    places, firsts = places_of(mesh)
    found = solids.solid(mesh.positions[firsts], places[mesh.triangles], first_face)
    if found is None:
        rim = np.flatnonzero(twins(places[mesh.triangles], len(firsts)) < 0) // 3
        names = dict.fromkeys(f'"{mesh.submeshes[number].name}"' for number in np.unique(submesh_numbers(mesh)[rim]))
        raise ScriptError(
            f"The mesh on the {side} is not closed, so it has no inside: there are openings in "
            f"{', '.join(list(names)[:8]) or 'it'}. Use pick or drop to cut only what is closed, or use b.combine."
        )
    if found.volume() < -1e-9 * found.surface_area() ** 1.5:
        raise ScriptError(f"The mesh on the {side} is inside out. Turn it with .flip().")
    return found


def _shares(points: Array, at: Array, positions: Array, sources: Array) -> Array:
    """How much of each of its three sources makes each corner. Away from the cut, it is just one of them."""
    places, _ = weld_columns(np.concatenate([positions, points.astype(np.float32)]))
    is_there = places.take(sources) == places[len(positions) :].take(at)[:, None]
    shares: Array = is_there.astype(np.float64)
    between = np.flatnonzero(shares @ np.ones(3) != 1)
    shares[between] = _barycentric(points[at[between]], positions[sources[between]].astype(np.float64))
    return shares


def _barycentric(points: Array, corners: Array) -> Array:
    arms = corners - points[:, None]
    facing = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.maximum(np.einsum("ijk,ik->ij", cross(arms[:, [1, 2, 0]], arms[:, [2, 0, 1]]), facing), 0)
    areas *= areas > 1e-6 * areas.sum(axis=1, keepdims=True)
    nearest_corner = np.arange(3) == np.einsum("ijk,ijk->ij", arms, arms).argmin(axis=1)[:, None]
    areas = np.where(areas.any(axis=1, keepdims=True), areas, nearest_corner)
    return np.asarray(areas / areas.sum(axis=1, keepdims=True))


def _moving_together(mesh: Mesh, places: Array, is_left: Array, left: Mesh, right: Mesh) -> Mesh:
    """Skin and morphs agree along the cut, so that it never opens. A side that had none follows the cut."""

    def leaders(left_moves: bool, right_moves: bool) -> Array:
        leads = is_left == left_moves
        at_place = np.full(len(places) and places.max() + 1, -1)
        at_place[places[leads]] = np.flatnonzero(leads)
        found = np.where(leads | (at_place[places] < 0), np.arange(len(places)), at_place[places])
        cut, rest = np.flatnonzero(~leads & (at_place[places] >= 0)), np.flatnonzero(at_place[places] < 0)
        cut = cut if len(cut) else np.flatnonzero(leads)
        if len(cut) and not (left_moves and right_moves):
            found[rest] = found[cut[nearest(mesh.positions[rest], mesh.positions[cut])]]
        return found

    if mesh.joints is not None and mesh.weights is not None:
        source = leaders(bool(left.skeleton), bool(right.skeleton))
        mesh = structs.replace(mesh, joints=sealed(mesh.joints[source]), weights=sealed(mesh.weights[source]))
    names = [{morph.name for morph in side.morphs} for side in (left, right)]
    cases = {morph.name: (morph.name in names[0], morph.name in names[1]) for morph in mesh.morphs}
    sources = {case: leaders(*case) for case in set(cases.values())}
    dense = {morph.name: morph.dense(len(places)) for morph in mesh.morphs}
    morphs = (Morph.sparse(name, offsets[sources[cases[name]]], turns) for name, (offsets, turns) in dense.items())
    return structs.replace(mesh, morphs=tuple(morphs))
