"""Finer and smoother meshes. Both sides of a seam are treated alike, so that what is closed stays closed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.arguments import Axis, axis_number, whole
from builder_api.core.arrays import Array, sealed
from builder_api.core.memo import memoised
from builder_api.kernels import weld
from builder_api.values.mesh_ops.rebuild import mix_vertices, places_of, with_triangles
from builder_api.values.mesh_ops.shading import with_fresh_normals
from builder_api.values.pieces import Morph

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh

# The pieces of a triangle, by which edges are cut (a bit each). 0 to 2 are its corners, and 3 to 5 the cuts.
_WAYS = ("012", "032 312", "014 042", "314 034 042", "015 512", "035 312 325", "425 145 015", "035 314 542 345")
_PIECES = np.array([[list(map(int, piece)) for piece in [*way.split(), "000", "000", "000"][:4]] for way in _WAYS])
_PIECE_COUNTS = np.array([len(way.split()) for way in _WAYS])


@memoised
def subdivide(mesh: Mesh, levels: int = 1, *, smooth: bool = False) -> Mesh:
    """Cut each triangle into four, `levels` times over. With `smooth`, the surface rounds off as it goes."""
    levels = whole(levels, "levels", 0, 12)
    limits.TRIANGLES.check(len(mesh.triangles) * 4**levels, "The subdivided mesh")
    for _ in range(levels):
        finer, ends = _cut_edges(mesh, np.full(mesh.triangles.size, 0.5))
        mesh = _reshaped(finer, _loop_rule(mesh, ends), mesh) if smooth else finer
    return mesh


@memoised
def sliced(mesh: Mesh, count: int, axis: Axis = "y") -> Mesh:
    """Add edges that cut it into `count` even slices along an axis, without changing its shape."""
    count, along = whole(count, "count", 1, 4096), axis_number(axis)
    low, high = (corner[along] for corner in mesh.bounds)
    # The middle first, then the quarters: in each round, a triangle meets one plane at most.
    for level in reversed(range((count - 1).bit_length() * (high > low))):
        heights = (mesh.positions[:, along].astype(np.float64) - low) * (count / (high - low))
        start, end = heights[mesh.triangles].ravel(), heights[mesh.triangles[:, [1, 2, 0]]].ravel()
        plane = (np.floor((start + end) / 2 / 2 ** (level + 1)) * 2 + 1) * 2**level
        crosses = np.minimum(plane - np.minimum(start, end), np.maximum(start, end) - plane) > 0.01
        shares = np.divide(plane - start, end - start, out=np.zeros(len(plane)), where=crosses)
        mesh = _cut_edges(mesh, shares, heights)[0]
    return mesh


@memoised
def smooth(mesh: Mesh, rounds: int = 3) -> Mesh:
    """Ease its bumps and corners, and shade it smooth. It hardly shrinks, and the rim of an opening stays put."""
    rounds = whole(rounds, "rounds", 0, 1000)
    places, firsts = places_of(mesh)
    web = _Web(places[mesh.triangles], len(firsts))
    pull = (web.rim_degrees == 0) & (web.degrees > 0)

    def rule(values: Array) -> Array:
        values = values[firsts].astype(np.float64)
        for factor in (0.5, -0.53) * rounds:  # Taubin's: the second step undoes the shrinking of the first
            values += factor * pull * (web.around(values) / np.maximum(web.degrees, 1) - values)
        return values[places]

    return _reshaped(mesh, rule, mesh)


class _Web:
    """The edges between places."""

    def __init__(self, triangles: Array, count: int) -> None:
        self.count, self.starts, self.ends = count, triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
        self.twins = weld.twins(triangles, count)
        rim = np.array([self.starts, self.ends])[:, self.twins < 0]
        self.rim_starts, self.rim_ends = rim.ravel(), rim[::-1].ravel()
        self.degrees, self.rim_degrees = (np.bincount(s, None, count)[:, None] for s in (self.starts, self.rim_starts))

    def around(self, values: Array, *, rim: bool = False) -> Array:
        """The sum of each place's neighbours."""
        starts, ends = (self.rim_starts, self.rim_ends) if rim else (self.starts, self.ends)
        return np.stack([np.bincount(starts, axis[ends], self.count) for axis in values.T], axis=1)


def _loop_rule(coarse: Mesh, cut_edges: Array) -> Callable[[Array], Array]:
    """Loop's subdivision, from values at the coarse vertices to values at those and at the cuts."""
    places, firsts = places_of(coarse)
    web = _Web(places[coarse.triangles], len(firsts))
    opposite = places[coarse.triangles[:, [2, 0, 1]]].ravel()
    twins = web.twins[cut_edges]
    a, b = web.starts[cut_edges], web.ends[cut_edges]
    c, d = np.where(twins < 0, a, opposite[cut_edges]), np.where(twins < 0, b, opposite[twins])
    # More than two triangles may meet at an edge, and all must agree on its middle.
    same, first = weld.weld_columns(np.minimum(a, b), np.maximum(a, b))
    share = np.where(web.degrees > 3, 3 / 8, 3 / 16 * web.degrees)

    def rule(values: Array) -> Array:
        values = values[firsts].astype(np.float64)
        inner = (1 - share) * values + share * web.around(values) / np.maximum(web.degrees, 1)
        rim = 0.75 * values + 0.25 * web.around(values, rim=True) / np.maximum(web.rim_degrees, 1)
        middles = 3 / 8 * (values[a] + values[b]) + 1 / 8 * (values[c] + values[d])
        return np.concatenate([np.where(web.rim_degrees > 0, rim, inner)[places], middles[first[same]]])

    return rule


def _reshaped(mesh: Mesh, rule: Callable[[Array], Array], source: Mesh) -> Mesh:
    """With positions and morphs that a linear rule makes from those of `source`."""
    offsets = {morph.name: rule(morph.dense(len(source.positions))[0]) for morph in source.morphs}
    morphs = tuple(Morph.sparse(name, moves, np.zeros_like(moves)) for name, moves in offsets.items())
    moved = structs.replace(mesh, positions=sealed(rule(source.positions).astype(np.float32)), morphs=morphs)
    return with_fresh_normals(moved, places_of(moved)[0])


def _cut_edges(mesh: Mesh, shares: Array, heights: Array | None = None) -> tuple[Mesh, Array]:
    """Cut each edge whose share is above 0, so far along it. Also gives an edge for each added vertex."""
    count, cut = len(mesh.positions), np.flatnonzero(shares > 0)
    ends = np.stack([mesh.triangles.ravel()[cut], mesh.triangles[:, [1, 2, 0]].ravel()[cut]], axis=1)
    groups, firsts = weld.weld_columns(np.sort(ends, axis=1))
    ends, along = ends[firsts], shares[cut[firsts]]
    if heights is not None:  # measured from the lower end, so that both sides of a seam round alike
        start, end = heights[ends].T
        plane = np.round(start + (end - start) * along)
        ends = np.where((start > end)[:, None], ends[:, ::-1], ends)
        along = (plane - np.minimum(start, end)) / np.abs(end - start)
    middles = np.zeros(len(shares), np.int64)
    middles[cut] = count + groups
    ways = (shares > 0).reshape(-1, 3) @ [1, 2, 4]
    origins, pieces = np.nonzero(np.arange(4) < _PIECE_COUNTS[ways, None])
    limits.TRIANGLES.check(len(origins), "The mesh")
    triangles = np.hstack([mesh.triangles, middles.reshape(-1, 3)])[origins[:, None], _PIECES[ways[origins], pieces]]
    sources, along = np.vstack([np.arange(count).repeat(2).reshape(-1, 2), ends]), np.pad(along, (count, 0))
    finer = mix_vertices(mesh, sources, np.stack([1 - along, along], axis=1), triangles)
    return with_triangles(finer, triangles, origins), cut[firsts]
