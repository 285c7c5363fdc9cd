"""MikkTSpace tangents, the frame that bakers and engines assume for a normal map.

Vectors here are planar, (3, n), which numpy works through several times faster than rows of three.
"""

from typing import NamedTuple

import numpy as np

from builder_api.core.arrays import Array
from builder_api.values.mesh import Mesh


class Tangents(NamedTuple):
    sources: Array
    """(n,) uint32: the mesh's vertex behind each new one. The mesh's own come first, in order, then the copies."""
    triangles: Array
    """(m, 3) uint32, in the mesh's order."""
    tangents: Array
    """(n, 4) float32. `cross(normal, xyz) * w` points up the picture, as in glTF."""


def mikk_tangents(mesh: Mesh) -> Tangents:
    """Unit tangents along the first UV set's U. A vertex is split on a mirror seam, and where fans only touch."""
    count, corners = len(mesh.positions), np.array(mesh.triangles.T, np.intp, order="C")
    # At about unit size, so that float32 holds the squares of a mesh of any scale.
    points = (mesh.positions / (np.abs(mesh.positions).max(initial=0) or 1)).T.take(corners, axis=1)
    normals = _unit(np.ascontiguousarray(mesh.normals.T))
    edges = [points[:, (corner + 1) % 3] - points[:, corner] for corner in range(3)]
    u, v = mesh.uvs.T.astype(np.float64).take(corners, axis=1)
    area = (u[2] - u[0]) * (v[1] - v[0]) - (u[1] - u[0]) * (v[2] - v[0])  # positive if the picture is not mirrored
    along_u = _unit(((v[0] - v[2]) * edges[0] + (v[0] - v[1]) * edges[2]) * np.sign(area)).astype(np.float32)

    shares = np.empty((3, *corners.shape), np.float32)
    for corner in range(3):
        normal = normals.take(corners[corner], axis=1)
        cosine = -_dot(_across(edges[corner], normal), _across(edges[corner - 1], normal))
        shares[:, corner] = _across(along_u, normal) * np.arccos(cosine.clip(-1, 1))

    # A triangle with no area in UV space goes along with its neighbours.
    welded, leaning = _welded(mesh)[corners], np.sign(area)
    of_neighbours = np.bincount(welded.ravel(), np.tile(leaning, 3))[welded].sum(axis=0)
    is_mirrored = np.where(leaning, leaning, of_neighbours) < 0
    fans, vertices = _fans(2 * welded + is_mirrored), corners.ravel()

    # A vertex stays with one of its fans, and is copied for each of the others. Unused ones get an empty fan.
    own_fans = np.full(count, len(fans))
    own_fans[vertices] = fans
    moved = np.flatnonzero(own_fans[vertices] != fans)
    copies, numbers = np.unique(fans[moved] * count + vertices[moved], return_inverse=True)
    vertices[moved] = count + numbers
    sources, their_fans = np.append(np.arange(count), copies % count), np.append(own_fans, copies // count)

    sums = np.array([np.bincount(fans, axis.ravel(), len(fans) + 1)[their_fans] for axis in shares], np.float64)
    tangents = np.empty((len(sources), 4), np.float32)
    tangents[:, :3] = _or_any_across(sums, normals.take(sources, axis=1)).T
    tangents[:, 3] = np.where(np.append(np.tile(is_mirrored, 3), False)[their_fans], -1, 1)
    return Tangents(sources.astype(np.uint32), np.ascontiguousarray(vertices.reshape(3, -1).T, np.uint32), tangents)


def _fans(corners: Array) -> Array:
    """For each of (3, m) corners, one corner that stands for all those at its vertex that shared edges connect."""
    starts, ends, places = corners.ravel(), np.roll(corners, -1, axis=0).ravel(), np.arange(corners.size)
    edges = 2 * (np.minimum(starts, ends) * (starts.max(initial=0) + 1) + np.maximum(starts, ends)) + (starts > ends)
    order = np.argsort(edges)
    opposed = np.flatnonzero(edges[order[1:]] == edges[order[:-1]] ^ 1)
    here, there = order[opposed], order[opposed + 1]
    following, onward = np.roll(places, -corners.shape[1]), places.copy()
    onward[here], onward[there] = following[there], following[here]
    # Steps that double in length reach the end of an open fan, and the lowest corner of a closed one.
    lowest = places
    for _ in range(int(np.bincount(starts).max(initial=0)).bit_length()):
        lowest, onward = np.minimum(lowest, lowest[onward]), onward[onward]
    return lowest[onward]


def _welded(mesh: Mesh) -> Array:
    """A number for each vertex, shared by those with the same position, normal and UV."""
    words = (np.hstack([mesh.positions, mesh.normals, mesh.uvs]) + np.float32(0)).view(np.uint64)  # without -0
    keys = np.zeros(len(words), np.uint64)
    for column in words.T:  # sorting one 64-bit hash is far quicker than sorting rows
        for _ in range(2):
            keys = (keys ^ (keys >> np.uint64(31)) ^ column) * np.uint64(0x9E3779B97F4A7C15)
    return np.unique(keys, return_inverse=True)[1]


def _or_any_across(sums: Array, normals: Array) -> Array:
    """The sums at unit length. Where the UVs gave no direction, any across the normal will do."""
    lost = _dot(sums, sums) < 1e-12
    sums[:, lost] = np.eye(3)[:, (np.abs(normals[0, lost]) > 0.9) * 2]
    return _across(sums, normals)


def _across(vectors: Array, normals: Array) -> Array:
    return _unit(vectors - normals * _dot(vectors, normals))


def _unit(vectors: Array) -> Array:
    """Zero stays zero."""
    lengths = np.sqrt(_dot(vectors, vectors))
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def _dot(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->j", first, second))
