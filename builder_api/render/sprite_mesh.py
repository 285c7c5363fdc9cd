"""A mesh made cheap to draw many times over, at a small size and from all sides."""

from collections.abc import Collection, Mapping

import numpy as np
from msgspec import structs

from builder_api.core.arrays import Array, sealed
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.rebuild import slot_numbers
from builder_api.values.pieces import Submesh

_LEVELS = 8  # few, so that neighbours stay together and share their vertices


def area(mesh: Mesh) -> float:
    return float(_lengths(_triangles(mesh)[1]).sum() / 2 * np.ptp(mesh.bounds, axis=0).max() ** 2)


def outermost_first(mesh: Mesh) -> Mesh:
    """Triangles that face outwards from far out hide the others from any side, and what is hidden is not shaded."""
    if not len(mesh.triangles):
        return mesh
    (corners, normals), slots = _triangles(mesh), slot_numbers(mesh)
    areas = _lengths(normals) + np.float32(1e-20)
    outward = np.einsum("ij,ij->j", corners, normals) / areas
    cover = np.bincount(slots, np.maximum(outward, 0) * areas) / (np.bincount(slots, areas) + 1e-20)
    # Small triangles cost little to shade, and stay in their order.
    levels = np.where(areas > 2e-4, (0.9 - outward) * (_LEVELS / 1.8), _LEVELS).astype(np.uint8)
    order = np.argsort(levels, kind="stable")
    ranked = np.argsort(-cover, kind="stable")
    return _listing(mesh, {mesh.slots[slot]: mesh.triangles[order[slots[order] == slot]] for slot in ranked})


def coarse(mesh: Mesh, cell: float, solid: Collection[str]) -> Mesh:
    """For shadows: in the `solid` slots, vertices that share a cell and move together become one."""
    if not len(mesh.triangles):
        return mesh
    columns = list(((mesh.positions - np.array(mesh.bounds[0], np.float32)) / cell).astype(np.uint64).T)
    if mesh.joints is not None and mesh.weights is not None:
        columns.append(mesh.joints[np.arange(len(mesh.joints)), mesh.weights.argmax(axis=1)] + mesh.weights.any(axis=1))
    for morph in mesh.morphs:
        columns.append(np.zeros(len(mesh.positions), np.uint64))
        columns[-1][morph.vertices] = np.round(morph.offsets / cell).astype(np.int64) @ (1, 1 << 16, 1 << 32)
    keys = np.zeros(len(mesh.positions), np.uint64)
    for column in columns:
        keys = (keys ^ column) * np.uint64(0x9E3779B97F4A7C15)
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    merged, slots = firsts[groups].astype(np.uint32)[mesh.triangles], slot_numbers(mesh)
    a, b, c = merged.T
    is_left = (a != b) & (b != c) & (c != a)
    is_rod = ~is_left & (_spans(mesh) > 4 * cell)  # merging would leave nothing of a thin pole
    merged[is_rod], is_left = mesh.triangles[is_rod], is_left | is_rod
    runs = {
        name: merged[is_left & (slots == slot)] if name in solid else mesh.triangles[slots == slot]
        for slot, name in enumerate(mesh.slots)
    }
    return _listing(mesh, runs)


def walls(mesh: Mesh, least: float) -> Mesh:
    """The upright triangles of at least this length, which have no area from above, but are in the way.

    Each is listed as its three edges, in two rows.
    """
    if not len(mesh.triangles):
        return mesh
    normals = _triangles(mesh)[1]
    is_wall = (np.abs(normals[1]) < 0.1 * _lengths(normals)) & (_spans(mesh) > least)
    return _listing(mesh, {mesh.slots[0]: mesh.triangles[is_wall][:, (0, 1, 1, 2, 2, 0)].reshape(-1, 3)})


def _spans(mesh: Mesh) -> Array:
    """The longest side of each triangle's box."""
    corners = np.ascontiguousarray(mesh.positions.T).take(mesh.triangles.T, axis=1)
    return np.asarray((corners.max(axis=1) - corners.min(axis=1)).max(axis=0))


def _listing(mesh: Mesh, by_slot: Mapping[str, Array]) -> Mesh:
    submeshes = tuple(Submesh(slot, slot, len(triangles)) for slot, triangles in by_slot.items())
    return structs.replace(mesh, triangles=sealed(np.concatenate(list(by_slot.values()))), submeshes=submeshes)


def _triangles(mesh: Mesh) -> tuple[Array, Array]:
    """Planar, in a box of size 1 about the origin: a corner of each, and its normal, as long as twice its area."""
    low, high = np.array(mesh.bounds, np.float32)[..., None]
    points = (np.ascontiguousarray(mesh.positions.T) - (low + high) / 2) / ((high - low).max() or 1)
    first, second, third = (points.take(column, axis=1) for column in mesh.triangles.T)
    return first, np.cross(second - first, third - first, axis=0)


def _lengths(planar: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", planar, planar)))
