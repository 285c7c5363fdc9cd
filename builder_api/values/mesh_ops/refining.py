"""Finer and smoother meshes. Both sides of a seam are treated alike, so that what is closed stays closed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.arguments import whole
from builder_api.core.arrays import Array
from builder_api.core.memo import memoised
from builder_api.kernels import weld
from builder_api.values.mesh_ops.rebuild import places_of, with_cuts
from builder_api.values.mesh_ops.shading import with_fresh_normals, with_positions
from builder_api.values.pieces import Morph

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh

_QUARTERS = np.array([(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)])  # 0 to 2 are corners, and 3 to 5 the edges' middles


@memoised
def subdivide(mesh: Mesh, levels: int = 1, *, smooth: bool = False) -> Mesh:
    """Cut each triangle into four, `levels` times over. With `smooth`, the surface rounds off as it goes.

    Coarse triangles round off the most. For tighter corners, subdivide it plainly first.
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
        planes = _planes(values, firsts)
        for factor in (0.5, -0.53) * rounds:  # Taubin's: the second step undoes the shrinking of the first
            planes += factor * pull * (web.around(planes) / np.maximum(web.degrees, 1) - planes)
        return np.stack(list(planes), axis=1).take(places, axis=0)

    return _reshaped(mesh, rule, mesh)


class _Web:
    """The edges between places."""

    def __init__(self, triangles: Array, count: int) -> None:
        self.count, self.twins, triangles = count, weld.twins(triangles, count), triangles.astype(np.intp)
        self.starts, self.ends, self.opposites = (np.roll(triangles, -turn, axis=1).ravel() for turn in range(3))
        rim = np.array([self.starts, self.ends])[:, self.twins < 0]
        self.rim_starts, self.rim_ends = rim.ravel(), rim[::-1].ravel()
        self.degrees, self.rim_degrees = (np.bincount(it, None, count) for it in (self.starts, self.rim_starts))

    def around(self, planes: Array, *, rim: bool = False) -> Array:
        """The sum of each place's neighbours."""
        starts, ends = (self.rim_starts, self.rim_ends) if rim else (self.starts, self.ends)
        return self.sums(starts, planes.take(ends, axis=1))

    def sums(self, places: Array, planes: Array) -> Array:
        return np.array([np.bincount(places, axis, self.count) for axis in planes], np.float64)


def _planes(values: Array, firsts: Array) -> Array:
    """(axis, place), from a row for each vertex."""
    return np.array(values.take(firsts, axis=0).T, np.float64, order="C")


def _loop_rule(coarse: Mesh, cut_edges: Array) -> Callable[[Array], Array]:
    """Loop's subdivision, from values at the coarse vertices to values at those and at the cuts."""
    places, firsts = places_of(coarse)
    web = _Web(places[coarse.triangles], len(firsts))
    twins = web.twins[cut_edges]
    a, b = web.starts[cut_edges], web.ends[cut_edges]
    c, d = np.where(twins < 0, a, web.opposites[cut_edges]), np.where(twins < 0, b, web.opposites[twins])
    # More than two triangles may meet at an edge, and all must agree on its middle.
    same, first = weld.weld_columns(np.minimum(a, b), np.maximum(a, b))
    share = np.where(web.degrees > 3, 3 / 8, 3 / 16 * web.degrees)
    edges, pulls, evening = _evening(web, _planes(coarse.positions, firsts))
    beside = web.ends[edges], web.opposites[edges], web.opposites[web.twins[edges]]

    def rule(values: Array) -> Array:
        planes = _planes(values, firsts)
        evened = web.sums(web.starts[edges], pulls * sum(planes[:, it] for it in beside) / 3)
        around = (1 - evening) * web.around(planes) / np.maximum(web.degrees, 1) + evening * evened
        inner = (1 - share) * planes + share * around
        rim = 0.75 * planes + 0.25 * web.around(planes, rim=True) / np.maximum(web.rim_degrees, 1)
        middles = (3 * (planes.take(a, 1) + planes.take(b, 1)) + (planes.take(c, 1) + planes.take(d, 1))) / 8
        both = np.where(web.rim_degrees > 0, rim, inner).take(places, 1), middles.take(first[same], 1)
        return np.stack(list(np.concatenate(both, axis=1)), axis=1)

    return rule


def _evening(web: _Web, points: Array) -> tuple[Array, Array, Array]:
    """Edges, each one's share in the pull on its start, and how far those shares replace equal ones at each place.

    A place with other than six edges is pulled unlike the cuts beside it, which would ripple the rim of a cylinder.
    Where its shortest edges form a line through it, it follows the triangles along those, as their cuts do.
    """
    edges = np.flatnonzero(((web.degrees > 3) & (web.degrees != 6) & (web.rim_degrees == 0))[web.starts])
    starts = web.starts[edges]
    arms = points[:, web.ends[edges]] - points[:, starts]
    lengths = np.maximum(np.linalg.norm(arms, axis=0), 1e-30)
    pulls = lengths**-4
    pulls /= np.bincount(starts, pulls, web.count)[starts]
    lopsidedness = np.linalg.norm(web.sums(starts, arms * (pulls / lengths)), axis=0)
    return edges, pulls, np.clip(3 - 4 * lopsidedness, 0, 1) * (np.bincount(starts, None, web.count) > 0)


def _reshaped(mesh: Mesh, rule: Callable[[Array], Array], source: Mesh) -> Mesh:
    """With positions and morphs that a linear rule makes from those of `source`."""
    offsets = {morph.name: rule(morph.dense(len(source.positions))[0]) for morph in source.morphs}
    morphs = tuple(Morph.sparse(name, moves, np.zeros_like(moves)) for name, moves in offsets.items())
    moved = structs.replace(with_positions(mesh, rule(source.positions)), morphs=morphs)
    return with_fresh_normals(moved, places_of(moved)[0])


def _quartered(mesh: Mesh) -> tuple[Mesh, Array]:
    """Also gives an edge for each added vertex."""
    froms, tos = mesh.triangles.ravel(), np.roll(mesh.triangles, -1, axis=1).ravel()
    ends = np.stack([np.minimum(froms, tos), np.maximum(froms, tos)], axis=1)
    groups, firsts = weld.weld_columns(ends)
    triangles = np.hstack([mesh.triangles, len(mesh.positions) + groups.reshape(-1, 3)])[:, _QUARTERS]
    origins = np.arange(len(mesh.triangles)).repeat(4)
    return with_cuts(mesh, ends.take(firsts, axis=0), np.full(len(firsts), 0.5), triangles, origins), firsts
