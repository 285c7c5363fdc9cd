"""Automatic skin weights.

Each vertex goes to the nearest bone that it can reach without leaving its own piece of the mesh. Each joint's weight
then fades out from the border of its region, along the surface, so it crosses no gap. A piece with no bone in it, such
as an eye or a belt, copies the weights of the piece that it sits on.
"""

from collections.abc import Sequence

import numpy as np

from builder_api.core.arrays import Array, cross, sealed, unit
from builder_api.core.memo import memoised
from builder_api.kernels import skinning, weld
from builder_api.kernels.nearest import nearest
from builder_api.values import geometry
from builder_api.values.bones import bones_of
from builder_api.values.skeleton import Skeleton

_SPOTS = 4096  # on a surface, for loose pieces to find it by
_VOTERS = 2048


@memoised
def automatic_weights(
    positions: Array, triangles: Array, skeleton: Skeleton, joints: Sequence[int], blend: float
) -> tuple[Array, Array]:
    """The joints and weights arrays of a checked mesh."""
    if not len(positions):
        return geometry.strongest_four({}, 0)
    places, firsts = weld.weld_columns(_snapped(positions))
    surface = _Surface(positions[firsts], places[triangles])
    bones, owners = bones_of(skeleton, joints, surface.sight)
    chosen = surface.bones_under(bones)
    is_loose = chosen < 0
    can_borrow = geometry.face_areas(
        surface.points, held := surface.triangles[~is_loose[surface.triangles[:, 0]]]
    ).any()
    chosen[is_loose] = skinning.nearest_bones(surface.points[is_loose], bones)
    numbers, shares = surface.blended(bones, owners, chosen, blend)
    if can_borrow and is_loose.any():
        corners, mix = surface.hosts(np.flatnonzero(is_loose), held)
        borrowed = numbers[corners].reshape(-1, 12), (shares[corners] * mix[:, :, None]).reshape(-1, 12)
        numbers[is_loose], shares[is_loose] = geometry.merged_skin(*borrowed)
    return sealed(numbers[places]), sealed(shares[places])


def _snapped(positions: Array) -> Array:
    """So that the two sides of a seam meet even where rounding has parted them."""
    low, high = np.array(geometry.bounds(positions))
    cell = 1e-5 * ((high - low).max() or 1)
    return np.asarray(((positions - low) / cell + 0.382).astype(np.int32))  # off the round numbers that models lie on


class _Surface:
    """A mesh with its seams closed, as a graph."""

    def __init__(self, points: Array, triangles: Array) -> None:
        self.points, self.triangles = points, triangles
        froms, tos = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
        self._pieces = weld.components(len(points), froms, tos)
        rim = weld.twins(triangles, len(points)) < 0
        froms, tos = np.append(froms, tos[rim]), np.append(tos, froms[rim])
        order = np.argsort(froms.astype(np.int64) << 32 | tos)
        self._froms, self._tos = froms[order], tos[order]
        self._starts = np.searchsorted(self._froms, np.arange(len(points) + 1)).astype(np.int32)
        spans = np.take(points, self._froms, axis=0) - np.take(points, self._tos, axis=0)
        self._lengths = np.sqrt(np.einsum("ij,ij->i", spans, spans))
        normals = geometry.summed_normals(points, triangles, np.arange(len(points)))
        normals = unit(normals) * (np.abs(normals) > 1e-6).any(axis=1, keepdims=True)  # a two-sided card has none
        self.sight = skinning.Sight(points, normals.astype(np.float32), self._pieces, triangles)

    def bones_under(self, bones: Array) -> Array:
        """Each vertex's bone, or -1 throughout a piece that holds none."""
        seen = self.sight.bones_under(np.arange(len(self.points)), bones)
        # An ear or a fold sees no bone, or only a far one. It takes that of a neighbour who has a shorter way.
        costs = skinning.bone_distances(self.points, bones, np.maximum(seen, 0))
        costs[seen < 0] = np.inf
        return np.asarray(seen[skinning.spread(self._starts, self._tos, self._lengths, costs, np.inf)])

    def blended(self, bones: Array, owners: Array, chosen: Array, blend: float) -> tuple[Array, Array]:
        radii, joints = skinning.bone_distances(self.points, bones, chosen), owners[chosen]
        # In these steps, a weight has faded out after a distance of 1.
        steps = self._lengths / np.maximum(blend * (radii[self._froms] + radii[self._tos]) / 2, 1e-12)
        borders = np.flatnonzero(joints[self._froms] != joints[self._tos])
        inner, outer = self._froms[borders], self._tos[borders]

        def clearance(ours: Array, theirs: Array) -> Array:
            """How far from the border, which is exact beside a straight limb."""
            squares = skinning.bone_distances(self.points[ours], bones, chosen[theirs]) ** 2 - radii[ours] ** 2
            return np.asarray(np.sqrt(np.abs(squares)) + 1e-12)

        beyond = clearance(outer, inner)
        first_steps = steps[borders] * beyond / (beyond + clearance(inner, outer))
        numbers, shares = np.zeros((len(joints), 5), np.uint16), np.zeros((len(joints), 5), np.float32)
        numbers[:, 0], shares[:, 0] = joints, 1.0001
        for joint in np.unique(joints[inner]):
            costs, leaving = np.where(joints == joint, np.float32(-1), np.float32(1)), joints[inner] == joint
            np.minimum.at(costs, outer[leaving], first_steps[leaving])
            skinning.spread(self._starts, self._tos, steps, costs, 1)
            reached = np.flatnonzero((costs >= 0) & (costs < 1))
            weights, weakest = (1 - costs[reached]) ** 2, shares[reached].argmin(axis=1)
            wins = weights > shares[reached, weakest]
            numbers[reached[wins], weakest[wins]], shares[reached[wins], weakest[wins]] = joint, weights[wins]
        # Less the fifth, a weight is at 0 by the time that it drops out of the strongest four.
        numbers, shares = geometry.merged_skin(numbers, shares - shares.min(axis=1, keepdims=True))
        return numbers.copy(), shares.copy()

    def hosts(self, loose: Array, held: Array) -> tuple[Array, Array]:
        """For each loose vertex, a spot on the held piece that its own piece is closest to: corners and shares."""
        draws = (np.arange(0.5, _SPOTS)[:, None] * [1 / _SPOTS, 0.7548776662, 0.5698402910]) % 1
        corners, shares = geometry.random_spots(self.points, held, draws)
        spots, under = np.einsum("ij,ijk->ik", shares, self.points[corners]), self._pieces[corners[:, 0]]
        pieces = self._pieces[loose]
        voters = np.union1d(
            np.unique(pieces, return_index=True)[1], np.arange(0, len(loose), len(loose) // _VOTERS + 1)
        )
        votes = nearest(self.points[loose[voters]], spots)
        gaps = np.linalg.norm(self.points[loose[voters]] - spots[votes], axis=1)
        pairs, ballots = np.unique(np.stack([pieces[voters], under[votes]], axis=1), axis=0, return_inverse=True)
        ranked = pairs[np.argsort(np.bincount(ballots.ravel(), 1 / (gaps + 0.1 * gaps.mean() + 1e-12)), kind="stable")]
        host_of = np.zeros(pieces.max() + 1, int)
        host_of[ranked[:, 0]] = ranked[:, 1]  # the last, with the most votes, stays
        found = np.zeros(len(loose), int)
        for host in np.unique(host_of[pieces]):
            guests, offered = host_of[pieces] == host, np.flatnonzero(under == host)
            found[guests] = offered[nearest(self.points[loose[guests]], spots[offered])]
        return corners[found], _shares_under(self.points[loose], self.points[corners[found]].astype(np.float64))


def _shares_under(points: Array, triangles: Array) -> Array:
    """How much of each corner makes the spot of its triangle that lies under a point, or near to that."""
    facing = cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    spokes = triangles - points[:, None]
    areas = np.einsum("ijk,ik->ij", cross(spokes[:, [1, 2, 0]], spokes[:, [2, 0, 1]]), facing).clip(1e-60)
    return np.asarray((areas / areas.sum(axis=1, keepdims=True)).astype(np.float32))
