"""Finer and smoother meshes. Both sides of a seam are treated alike, so that what is closed stays closed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.arguments import whole
from builder_api.core.arrays import Array, sealed
from builder_api.core.memo import memoised
from builder_api.kernels import weld
from builder_api.values.mesh_ops.rebuild import places_of, with_cuts
from builder_api.values.mesh_ops.shading import with_fresh_normals
from builder_api.values.pieces import Morph

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh

_QUARTERS = np.array([(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)])  # 0 to 2 are corners, and 3 to 5 the edges' middles


@memoised
def subdivide(mesh: Mesh, levels: int = 1, *, smooth: bool = False) -> Mesh:
    """Cut each triangle into four, `levels` times over. With `smooth`, the surface rounds off as it goes.

    That suits even triangles, such as an icosphere's. To round a box or a cylinder, subdivide it and then `smooth` it.
    """
    levels = whole(levels, "levels", 0, 12)
    limits.TRIANGLES.check(len(mesh.triangles) * 4**levels, "The subdivided mesh")
    for _ in range(levels):
        finer, ends = _quartered(mesh)
        mesh = _reshaped(finer, _loop_rule(mesh, ends), mesh) if smooth else finer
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


def _quartered(mesh: Mesh) -> tuple[Mesh, Array]:
    """Also gives an edge for each added vertex."""
    ends = np.sort(np.stack([mesh.triangles.ravel(), mesh.triangles[:, [1, 2, 0]].ravel()], axis=1), axis=1)
    groups, firsts = weld.weld_columns(ends)
    triangles = np.hstack([mesh.triangles, len(mesh.positions) + groups.reshape(-1, 3)])[:, _QUARTERS]
    origins = np.arange(len(mesh.triangles)).repeat(4)
    return with_cuts(mesh, ends[firsts], np.full(len(firsts), 0.5), triangles, origins), firsts
