"""Fewer triangles, by sliding vertices onto their neighbours: in rounds, those that change the shape least first."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Floats2, Ints1, OutInts2
from builder_api.kernels.charts import facing
from builder_api.kernels.jit import helper, inlined, kernel
from builder_api.kernels.weld import following, group_by

_RIM, _SEAM = 1, 2
_BUCKETS = 1 << 12


@kernel
def collapse(points: Floats2, traits: Floats2, corners: OutInts2, twins: Ints1, wanted: int) -> tuple[Array, Array]:
    """The corners that are left, and the number that each of their triangles had.

    A row of `corners` is (place, look, normal). Where looks differ at a place there is a seam, which moves only along
    itself for as long as there is a choice. `points` are about 1 across. Differences in `traits` count as distances.
    """
    count = len(points)
    origins = np.arange(len(corners) // 3).astype(np.int32)
    quadrics, kinds = _quadrics(points, corners, twins)
    refused = np.full(count, -1, np.float32)  # the cost of the last move that a place could not make
    costs, targets = np.empty(count, np.float32), np.empty(count, np.int32)
    marks, stamp = np.zeros(count, np.int64), 0
    while len(origins) > wanted:
        left, places = len(origins), corners[:, 0].copy()
        starts, fans = group_by(places, count)
        _choose(costs, targets, points, traits, quadrics, kinds, refused, corners, starts, fans)
        movers = _ranked(costs, targets)
        if not len(movers):
            break
        locked = np.zeros(count, np.bool_)
        for p in movers[: max(min(len(movers) * 2 // 3, left - wanted), len(movers) // 16 + 1)]:
            q = targets[p]
            if left <= wanted:
                break
            if locked[p] or locked[q]:
                continue
            stamp += 2
            if not _may_move(points, corners, starts, fans, marks, stamp, p, q):
                refused[p] = costs[p]
                continue
            left -= _move(corners, fans[starts[p] : starts[p + 1]], refused, q)
            for i in range(quadrics.shape[1]):
                quadrics[q, i] += quadrics[p, i]
            locked[p] = locked[q] = True
            kinds[q] |= kinds[p]
        kept = 0
        for t in range(len(origins)):
            if corners[3 * t, 0] >= 0:
                origins[kept] = origins[t]
                for i in range(3):
                    for j in range(3):
                        corners[3 * kept + i, j] = corners[3 * t + i, j]
                kept += 1
        corners, origins = corners[: 3 * kept], origins[:kept]
    return corners, origins


@inlined
def _add_plane(quadrics: Array, p: int, x: float, y: float, z: float, offset: float, weight: float) -> None:
    terms = (x * x, y * y, z * z, 2 * x * y, 2 * x * z, 2 * y * z, 2 * x * offset, 2 * y * offset, 2 * z * offset)
    for i in range(9):
        quadrics[p, i] += weight * terms[i]
    quadrics[p, 9] += weight * offset * offset
    quadrics[p, 10] += weight


@helper
def _quadrics(points: Array, corners: Array, twins: Array) -> tuple[Array, Array]:
    """For each place, the squared distance to its planes as ten terms, then their weight; and what it lies on."""
    quadrics, kinds = np.zeros((len(points), 11)), np.zeros(len(points), np.uint8)
    for first in range(0, len(corners), 3):
        x, y, z = facing(points, corners[first, 0], corners[first + 1, 0], corners[first + 2, 0])
        area = np.sqrt(x * x + y * y + z * z)
        if area > 0:
            x, y, z = x / area, y / area, z / area
        for edge in range(first, first + 3):
            p, q, twin = corners[edge, 0], corners[following(edge), 0], twins[edge]
            _add_plane(quadrics, p, x, y, z, -(x * points[p, 0] + y * points[p, 1] + z * points[p, 2]), area)
            is_seam = corners[edge, 1] != corners[following(twin % len(corners)), 1]
            if twin < 0 or is_seam or corners[twin, 1] != corners[following(edge), 1]:
                # A plane that stands on the edge holds the line in place.
                dx, dy, dz = points[q, 0] - points[p, 0], points[q, 1] - points[p, 1], points[q, 2] - points[p, 2]
                length = np.sqrt(dx * dx + dy * dy + dz * dz) + 1e-30
                a, b, c = (dy * z - dz * y) / length, (dz * x - dx * z) / length, (dx * y - dy * x) / length
                offset = -(a * points[p, 0] + b * points[p, 1] + c * points[p, 2])
                for end in (p, q):
                    _add_plane(quadrics, end, a, b, c, offset, length * length * (8.0 if twin < 0 else 0.5))
                    kinds[end] |= _RIM if twin < 0 else _SEAM
    return quadrics, kinds


@inlined
def _choose(
    costs: Array, targets: Array, points: Array, traits: Array, quadrics: Array, kinds: Array, refused: Array,
    corners: Array, starts: Array, fans: Array,
) -> None:  # fmt: skip
    """Each place's cheapest move, or the target -1."""
    for p in range(len(points)):
        best, target = np.float32(np.inf), -1
        for place in range(starts[p], starts[p + 1]):
            corner = fans[place]
            for _ in range(2 if kinds[p] & _RIM else 1):
                corner = following(corner)
                q = corners[corner, 0]
                x, y, z = points[q, 0], points[q, 1], points[q, 2]
                error = x * (quadrics[p, 0] * x + quadrics[p, 3] * y + quadrics[p, 4] * z + quadrics[p, 6])
                error += y * (quadrics[p, 1] * y + quadrics[p, 5] * z + quadrics[p, 7])
                error += z * (quadrics[p, 2] * z + quadrics[p, 8]) + quadrics[p, 9]
                length = (x - points[p, 0]) ** 2 + (y - points[p, 1]) ** 2 + (z - points[p, 2]) ** 2
                # Where shape does not decide, short edges go first. No two costs are quite the same.
                extra = length * (1e-5 + 1e-9 * (q * 7 % 61))
                for i in range(traits.shape[1]):
                    extra += (traits[p, i] - traits[q, i]) ** 2
                cost = np.float32(abs(error) + extra * (quadrics[p, 10] + 1e-12))
                if kinds[p] and cost < best:
                    shared, drags_seam = _crossing(corners, fans[starts[p] : starts[p + 1]], q)
                    if kinds[p] & _RIM and shared != 1:
                        continue
                    cost += np.float32(drags_seam * 0.25 * length * quadrics[p, 10])
                if refused[p] < cost < best:
                    best, target = cost, q
        costs[p], targets[p] = best, target


@inlined
def _corner_at(corners: Array, corner: int, q: int) -> int:
    """The corner of the same triangle that is at `q`, or -1."""
    first = corner - corner % 3
    for other in range(first, first + 3):
        if corners[other, 0] == q:
            return other
    return -1


@inlined
def _crossing(corners: Array, fan: Array, q: int) -> tuple[int, bool]:
    """How many triangles of a fan reach `q`, and whether another has a look that none of those has."""
    shared, one, other = 0, -1, -1
    for corner in fan:
        if _corner_at(corners, corner, q) >= 0:
            shared, one, other = shared + 1, other, corners[corner, 1]
    drags_seam = False
    for corner in fan:
        drags_seam |= corners[corner, 1] != one and corners[corner, 1] != other
    return shared, drags_seam


@helper
def _ranked(costs: Array, targets: Array) -> Array:
    """The places that can move, from cheap to dear to within a few per cent."""
    movers = np.flatnonzero(targets >= 0)
    bits = costs.view(np.uint32)
    keys = np.empty(len(movers), np.int32)
    for i, p in enumerate(movers):
        keys[i] = (bits[p] >> 19) & (_BUCKETS - 1)
    ranked = group_by(keys, _BUCKETS)[1]
    for i in range(len(ranked)):
        ranked[i] = movers[ranked[i]]
    return ranked


@inlined
def _may_move(
    points: Array, corners: Array, starts: Array, fans: Array, marks: Array, stamp: int, p: int, q: int
) -> bool:
    """No triangle may turn over, no two sheets may join, and nothing may vanish."""
    shared = remaining = common = 0
    for corner in fans[starts[p] : starts[p + 1]]:
        if corners[corner, 0] == p:
            a, b = corners[following(corner), 0], corners[following(following(corner)), 0]
            marks[a] = marks[b] = stamp
            if a == q or b == q:
                shared += 1
                continue
            remaining += 1
            x, y, z = facing(points, p, a, b)
            u, v, w = facing(points, q, a, b)
            before = x * x + y * y + z * z
            if before > 0 and x * u + y * v + z * w <= 0.2 * np.sqrt(before * (u * u + v * v + w * w)):
                return False
    for corner in fans[starts[q] : starts[q + 1]]:
        if corners[corner, 0] == q:
            remaining += 1
            for other in (corners[following(corner), 0], corners[following(following(corner)), 0]):
                if marks[other] == stamp:
                    marks[other], common = stamp + 1, common + 1
    return 0 < common <= shared and remaining - shared >= (3 if shared > 1 else 1)


@inlined
def _move(corners: Array, fan: Array, refused: Array, q: int) -> int:
    """Corners take the look and the normal that their neighbours across the lost edge had. Gives the triangles lost."""
    lost = 0
    for corner in fan:
        there = _corner_at(corners, corner, q)
        if there >= 0:
            for column in (1, 2):
                old = corners[corner, column]
                for other in fan:
                    if corners[other, column] == old:
                        corners[other, column] = corners[there, column]
            for gone in range(corner - corner % 3, corner - corner % 3 + 3):
                refused[corners[gone, 0]], corners[gone, 0] = -1, -1
            lost += 1
    for corner in fan:
        if corners[corner, 0] >= 0:
            corners[corner, 0] = q
            refused[corners[following(corner), 0]] = -1
    return lost
