"""Fewer triangles, by sliding vertices onto their neighbours: those that change the shape least first."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from builder_api.core.arrays import Array, cross
from builder_api.kernels import weld
from builder_api.kernels.arguments import Floats1, Floats2, Ints1, OutBytes1, OutDoubles2, OutFloats1, OutWords1, Words1
from builder_api.kernels.charts import facing
from builder_api.kernels.jit import inlined, kernel
from builder_api.kernels.threads import in_parallel, side_by_side
from builder_api.kernels.weld import following

Place = Any  # a uint32, since numba tests every signed index for being negative
Fan = tuple[Array, Array, Array]  # the corners at a place, and the places that follow and precede each

GONE = np.uint32(0xFFFFFFFF)
SEAM_LOOKS = 1 << 30
_RIM, _SEAM = 1, 2
_BUCKETS, _ENDLESS = 1 << 10, 0x7F800000 >> 21  # of a float32's leading bits
_PATCHES, _WORTH_PATCHES = 4, 2000  # the same on every machine, so that the result is too
_SCRAP, _MOST_DROPPED = 0.002, 0.6  # of the whole area
_SCRAP_COST = 0.05
_MOST_AROUND = 1 << 12  # triangles; a place with more waits until its neighbours have gone


def collapse(points: Array, traits: Array, corners: Sequence[Array], wanted: int) -> None:
    """Rewrite three uint32 arrays: each corner's place, look and normal. A lost triangle's places become GONE.

    Where looks differ there is a seam, which moves only along itself while there is a choice. A look on a seam becomes
    SEAM_LOOKS plus the number of a corner that had it. `points` are about 1 across, and differences in `traits` count
    as distances.
    """
    (places, looks, normals), count = corners, len(points)
    points, traits = np.ascontiguousarray(points, np.float32), np.ascontiguousarray(traits, np.float32)
    jobs = lambda: _planes(points, places), lambda: weld.twins(places.view(np.int32).reshape(-1, 3), count)
    (quadrics, heads, links), twins = side_by_side(jobs, 5 * len(places))
    kinds = _hold_cuts(quadrics, points, places, looks, twins)
    # A place's cost mostly rises as its neighbours go, so it is worked out again only when it seems low enough.
    costs, limit = np.zeros(count, np.float32), 0.0
    surplus, stuck_at, lost = len(places) // 3 - wanted, -1, [0] * _PATCHES

    scraps = _Scraps(points, places, twins)

    def sweep(start: int, stop: int, quota: int) -> int:
        mesh = points, traits, quadrics, kinds, places, looks, normals, heads, links
        return _sweep(*mesh, costs, limit, 0.6 if stuck_at < 0 else 0.1, start, stop, quota)

    def patches(first: int, end: int) -> None:
        for i in range(first, end):
            lost[i] = sweep(count * i // _PATCHES, count * (i + 1) // _PATCHES, surplus // _PATCHES - 1)

    while surplus > 0:
        if surplus > _WORTH_PATCHES:
            in_parallel(patches, _PATCHES, 50 * surplus)
            surplus -= sum(lost)
        surplus -= sweep(0, count, surplus)
        limit = _limit(costs, (surplus + 1) // 2)
        if dropped := scraps.drop(places, costs, limit, surplus):
            surplus -= dropped
            limit = min(limit, _limit(costs, (surplus + 1) // 2))
        if limit == np.inf:  # all are stuck, but some may have been freed since they were looked at
            if surplus == stuck_at:
                break
            costs[:], limit, stuck_at = 0, 0.0, surplus


class _Scraps:
    """Tiny open pieces, such as tufts of fur. Sliding cannot take their last triangles, so they go whole."""

    def __init__(self, points: Array, places: Array, twins: Array) -> None:
        self._costs = np.zeros(0)
        if not len(rim := places[twins < 0]):
            return
        triangles = places.reshape(-1, 3)
        self._by_place = weld.components(len(points), triangles[:, :2].ravel(), triangles[:, 1:].ravel())
        if not self._by_place.any():
            return
        self._by_triangle, (a, b, c) = self._by_place[triangles[:, 0]], points.take(triangles.T, axis=0)
        facings = cross(b - a, c - a)
        areas = np.bincount(self._by_triangle, np.sqrt(np.einsum("ij,ij->i", facings, facings)))
        is_scrap = (np.bincount(self._by_place[rim], None, len(areas))[: len(areas)] > 0) & (
            areas < _SCRAP * areas.sum()
        )
        self._pieces = np.flatnonzero(is_scrap)[np.argsort(areas[is_scrap], kind="stable")]
        # As a move's: the area, times the square of how far it strays.
        may_go = areas[self._pieces].cumsum() <= _MOST_DROPPED * areas.sum()
        self._costs = _SCRAP_COST * areas[self._pieces][may_go] ** 2

    def drop(self, places: Array, costs: Array, limit: float, quota: int) -> int:
        """The smallest that cost no more than `limit`, until `quota` triangles are lost. Gives how many were."""
        if quota <= 0 or not (count := np.searchsorted(self._costs, limit, "right")):
            return 0
        is_dropped = np.zeros(self._by_place.max() + 1, bool)
        sizes = np.bincount(self._by_triangle[places[::3] != GONE], None, len(is_dropped))[self._pieces[:count]]
        count = min(count, np.searchsorted(sizes.cumsum(), quota) + 1)
        is_dropped[self._pieces[:count]] = True
        places.reshape(-1, 3)[is_dropped[self._by_triangle]], costs[is_dropped[self._by_place]] = GONE, np.inf
        self._pieces, self._costs = self._pieces[count:], self._costs[count:]
        return int(sizes[:count].sum())


@kernel
def _sweep(
    points: Floats2, traits: Floats2, quadrics: OutDoubles2, kinds: OutBytes1, places: OutWords1, looks: OutWords1,
    normals: OutWords1, heads: OutWords1, links: OutWords1, costs: OutFloats1, limit: float, least_cosine: float,
    start: int, stop: int, quota: int,
) -> int:  # fmt: skip
    """Make the moves that cost no more than `limit`, until `quota` triangles are lost. Gives how many were.

    Only triangles with all their places from `start` to `stop` change, so other stretches can be swept meanwhile.
    """
    fan = (np.empty(_MOST_AROUND, np.uint32), np.empty(_MOST_AROUND, np.uint32), np.empty(_MOST_AROUND, np.uint32))
    marks, stamp, lost = np.zeros(len(points), np.uint32), 0, 0
    for signed in range(start, stop):
        p = np.uint32(signed)
        if costs[p] > limit or lost >= quota:
            continue
        size, lowest, highest = _gather(fan, places, heads, links, p)
        refused = np.float32(-1)
        while start <= lowest and highest < stop:
            costs[p], q = _cheapest_move(points, traits, quadrics, kinds[p], looks, fan, size, p, refused)
            if costs[p] > limit:
                break
            stamp += 2
            if _may_move(points, places, heads, links, fan, size, marks, stamp, p, q, least_cosine):
                lost += _move(places, looks, normals, heads, links, fan, size, q)
                for i in range(11):
                    quadrics[q, i] += quadrics[p, i]
                kinds[q] |= kinds[p]
                heads[p], costs[p] = GONE, np.inf
                break
            refused = costs[p]
    return lost


@kernel
def _limit(costs: Floats1, needed: int) -> float:
    """The cost up to which moves are made in the next round."""
    tallies, bits = np.zeros((4, _BUCKETS), np.int32), costs.view(np.uint32)
    for place in range(len(bits)):  # in turns, or each would wait for the last, as most fall in one bucket
        tallies[place & 3, (bits[place] >> 21) & (_BUCKETS - 1)] += 1
    counts = tallies[0] + tallies[1] + tallies[2] + tallies[3]
    movable = counts[:_ENDLESS].sum()
    if not movable:
        return np.inf
    bucket, wanted = 0, min(needed, movable * 2 // 5 + 1) - counts[0]
    while wanted > 0:
        bucket += 1
        wanted -= counts[bucket]
    return float(np.full(1, (bucket + 1 << 21) - 1, np.uint32).view(np.float32)[0])


@inlined
def _add_plane(quadrics: Array, p: int, x: float, y: float, z: float, offset: float, weight: float) -> None:
    a, b, c, d = weight * x, weight * y, weight * z, 2 * offset
    terms = (a * x, b * y, c * z, 2 * a * y, 2 * a * z, 2 * b * z, a * d, b * d, c * d, weight * offset**2, weight)
    for i in range(11):
        quadrics[p, i] += terms[i]


@inlined
def _plane(points: Array, places: Array, first: int) -> tuple[float, float, float, float, float]:
    """A triangle's normal, its offset and its weight."""
    x, y, z = facing(points, places[first], places[first + 1], places[first + 2])
    area, p = np.sqrt(x * x + y * y + z * z), places[first]
    x, y, z = x / (area + 1e-300), y / (area + 1e-300), z / (area + 1e-300)
    return x, y, z, -(x * points[p, 0] + y * points[p, 1] + z * points[p, 2]), area


@kernel
def _planes(points: Floats2, places: Words1) -> tuple[Array, Array, Array]:
    """For each place: the squared distance to its planes as ten terms, then their weight; and the first of its
    corners, each of which links to the next."""
    heads, links = np.full(len(points), GONE), np.empty(len(places), np.uint32)
    quadrics = np.zeros((len(points), 11))
    for first in range(0, len(places), 3):
        x, y, z, level, area = _plane(points, places, first)
        for corner in range(first, first + 3):
            p = places[corner]
            links[corner], heads[p] = heads[p], corner
            _add_plane(quadrics, p, x, y, z, level, area)
    return quadrics, heads, links


@kernel
def _hold_cuts(quadrics: OutDoubles2, points: Floats2, places: Words1, looks: OutWords1, twins: Ints1) -> Array:
    """A plane that stands on each edge of a rim or a seam holds the line in place. Gives what each place lies on."""
    kinds, is_cut = np.zeros(len(points), np.uint8), np.zeros(len(places), np.bool_)
    for first in range(0, len(places), 3):
        for i in range(3):
            edge, end, twin = first + i, first + (i + 1) % 3, twins[first + i]
            other = np.uint32(twin)
            if twin < 0 or looks[other] != looks[end] or looks[edge] != _others(looks, other)[0]:
                p, q, (x, y, z, _, _) = places[edge], places[end], _plane(points, places, first)
                dx, dy, dz = points[q, 0] - points[p, 0], points[q, 1] - points[p, 1], points[q, 2] - points[p, 2]
                length, is_cut[edge] = np.sqrt(dx * dx + dy * dy + dz * dz) + 1e-30, True
                a, b, c = (dy * z - dz * y) / length, (dz * x - dx * z) / length, (dx * y - dy * x) / length
                offset = -(a * points[p, 0] + b * points[p, 1] + c * points[p, 2])
                for place in (p, q):
                    _add_plane(quadrics, place, a, b, c, offset, length * length * (8.0 if twin < 0 else 0.5))
                    kinds[place] |= _RIM if twin < 0 else _SEAM
    # The two sides of a seam may happen to agree at a vertex, and must still be told apart.
    for start in np.flatnonzero(is_cut):
        corner = int(start)
        while True:
            looks[corner], arriving = SEAM_LOOKS + start, following(following(corner))
            if is_cut[arriving]:
                break
            corner = twins[arriving]
    return kinds


@inlined
def _gather(fan: Fan, places: Array, heads: Array, links: Array, p: Place) -> tuple[int, int, int]:
    """Fill the fan. Gives its size, and its lowest and highest place. Lost corners leave the list on the way."""
    corners, afters, befores = fan
    size, lowest, highest, corner, heads[p] = 0, p, p, heads[p], GONE
    while corner != GONE:
        onward = links[corner]
        if places[corner] != GONE:
            links[corner], heads[p] = heads[p], corner
            at, (after, before) = size & (_MOST_AROUND - 1), _others(places, corner)
            corners[at], afters[at], befores[at] = corner, after, before
            size, lowest, highest = size + 1, min(lowest, after, before), max(highest, after, before)
        corner = onward
    return size * (size <= _MOST_AROUND), lowest, highest


@inlined
def _others(places: Array, corner: Place) -> tuple[int, int]:
    turn = np.uint32(corner % np.uint32(3))
    return places[np.uint32(corner + 1 - 3 * (turn == 2))], places[np.uint32(corner - 1 + 3 * (turn == 0))]


@inlined
def _cheapest_move(
    points: Array,
    traits: Array,
    quadrics: Array,
    kind: int,
    looks: Array,
    fan: Fan,
    size: int,
    p: Place,
    above: np.float32,
) -> tuple[np.float32, int]:
    """The cost and the target of the cheapest move that costs more than `above`."""
    best, target, weight = np.float32(np.inf), p, quadrics[p, 10]
    for i in range(2 * size if kind & _RIM else size):
        q = fan[1][np.uint32(i)] if i < size else fan[2][np.uint32(i - size)]
        x, y, z = points[q, 0], points[q, 1], points[q, 2]
        error = x * (quadrics[p, 0] * x + quadrics[p, 3] * y + quadrics[p, 4] * z + quadrics[p, 6])
        error += y * (quadrics[p, 1] * y + quadrics[p, 5] * z + quadrics[p, 7])
        error += z * (quadrics[p, 2] * z + quadrics[p, 8]) + quadrics[p, 9]
        length = (x - points[p, 0]) ** 2 + (y - points[p, 1]) ** 2 + (z - points[p, 2]) ** 2
        # Where shape does not decide, short edges go first. No two costs are quite the same.
        extra = length * (1e-5 + 1e-9 * (i & 63))
        for trait in range(traits.shape[1]):
            extra += (traits[p, trait] - traits[q, trait]) ** 2
        cost = np.float32(abs(error) + extra * (weight + 1e-12))
        if kind and cost < best:
            shared, drags_seam = _crossing(looks, fan, size, q)
            cost += np.float32(np.inf if kind & _RIM and shared != 1 else drags_seam * 0.25 * length * weight)
        is_better = (cost > above) & (cost < best)
        best, target = cost if is_better else best, q if is_better else target
    return best, target


@inlined
def _crossing(looks: Array, fan: Fan, size: int, q: int) -> tuple[int, bool]:
    """How many triangles of a fan reach `q`, and whether some look at its middle has not just one to become at `q`."""
    corners, afters, befores = fan
    shared, one, other, theirs, drags_seam = 0, GONE, GONE, GONE, False
    for i in range(size):
        if q in (afters[i], befores[i]):
            there = looks[_corner_at(fan, i, q)]
            drags_seam |= looks[corners[i]] == other and there != theirs
            shared, one, other, theirs = shared + 1, other, looks[corners[i]], there
    for i in range(size):
        drags_seam |= looks[corners[i]] != one and looks[corners[i]] != other
    return shared, drags_seam


@inlined
def _corner_at(fan: Fan, i: int, q: int) -> int:
    corner = following(int(np.int64(fan[0][i])))
    return corner if fan[1][i] == q else following(corner)


@inlined
def _may_move(
    points: Array, places: Array, heads: Array, links: Array, fan: Fan, size: int, marks: Array, stamp: int, p: Place,
    q: int, least_cosine: float,
) -> bool:  # fmt: skip
    """No triangle may turn far, no two sheets may join, and nothing may vanish."""
    shared = common = 0
    for i in range(size):
        a, b = fan[1][i], fan[2][i]
        marks[a] = marks[b] = stamp
        x, y, z = facing(points, a, b, p)
        u, v, w = facing(points, a, b, q)
        before, agreement, is_lost = x * x + y * y + z * z, x * u + y * v + z * w, (a == q) | (b == q)
        shared += is_lost
        if (
            (not is_lost)
            & (before > 0)
            & (agreement * abs(agreement) <= least_cosine**2 * before * (u * u + v * v + w * w))
        ):
            return False
    corner = heads[q]
    while corner != GONE:
        if places[corner] != GONE:
            size += 1
            for other in _others(places, corner):
                common += marks[other] == stamp
                marks[other] = stamp + 1
        corner = links[corner]
    return 0 < common <= shared and size - 2 * shared >= (3 if shared > 1 else 1)


@inlined
def _move(places: Array, looks: Array, normals: Array, heads: Array, links: Array, fan: Fan, size: int, q: int) -> int:
    """Corners take the look and the normal that their neighbours across the lost edge had. Gives the triangles lost."""
    (corners, afters, befores), lost = fan, 0
    for i in range(size):
        corner = corners[i]
        if (afters[i] == q) | (befores[i] == q):
            there, look, normal = _corner_at(fan, i, q), looks[corner], normals[corner]
            for j in range(size):
                looks[corners[j]] = looks[there] if looks[corners[j]] == look else looks[corners[j]]
                normals[corners[j]] = normals[there] if normals[corners[j]] == normal else normals[corners[j]]
            places[corner] = places[there] = places[_corner_at(fan, i, afters[i] + befores[i] - q)] = GONE
            lost += 1
        else:
            places[corner], links[corner], heads[q] = q, heads[q], corner
    return lost
