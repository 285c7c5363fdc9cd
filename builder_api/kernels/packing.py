"""Packing charts into a square. Each drops onto those before it, the largest first, and settles by its own outline."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Floats2, Ints1
from builder_api.kernels.jit import helper, inlined, kernel
from builder_api.kernels.weld import following

_CAREFUL = 120  # charts that try every place and turn; the rest fill up row by row
_ATTEMPTS = 5


def pack(flat: Array, order: Array, starts: Array, gap: float) -> Array:
    """What `charts.flatten` gives, as a UV for each corner."""
    gap = min(gap, 0.1 / np.sqrt(len(starts)))
    sizes, outlines, bounds = _outlines(flat, order, starts)
    longest = float(sizes.max()) or 1.0
    ranking = np.argsort(-(sizes[:, 0] + longest / 100) * (sizes[:, 1] + sizes[:, 0] / 10), kind="stable")
    columns = round(max(1 / gap, 400))
    most = (1 - 2 * gap - 4 / columns) / longest
    scale = min(most, np.sqrt(0.8 / (float(np.prod(sizes, axis=1, dtype=np.float64).sum()) or 1)))
    best: tuple[float, float, Array, float] | None = None
    for _ in range(_ATTEMPTS):
        places, height = _drop(flat, outlines, bounds, sizes, ranking, scale, gap, columns)
        if best is None or scale / max(height, 1) > best[0]:
            best = scale / max(height, 1), scale, places, max(height, 1)
        if 0.97 < height < 1.01 or (height < 1 and scale == most):
            break
        scale = min(most, scale / height**0.55)
    assert best
    return _placed(flat, order, starts, sizes, *best[1:])


@kernel
def _outlines(flat: Floats2, order: Ints1, starts: Ints1) -> tuple[Array, Array, Array]:
    """Each chart's size, and the edges that may be on its outline: all of them, but for those that a twin cancels."""
    sizes, bounds = np.zeros((len(starts) - 1, 2), np.float32), np.zeros(len(starts), np.int32)
    edges, found, capacity = np.empty(len(flat), np.int32), 0, 16
    while capacity < 2 * len(flat):
        capacity *= 2
    bits, table, kept = flat.view(np.uint32), np.full(capacity, -1, np.int32), np.ones(len(flat), np.bool_)
    for chart in range(len(sizes)):
        for t in order[starts[chart] : starts[chart + 1]]:
            for edge in range(3 * t, 3 * t + 3):
                end = following(edge)
                sizes[chart, 0], sizes[chart, 1] = (
                    max(sizes[chart, 0], flat[edge, 0]),
                    max(sizes[chart, 1], flat[edge, 1]),
                )
                mixed = (bits[edge, 0] + bits[end, 0]) * 0x9E3779B1 + (bits[edge, 1] + bits[end, 1]) * 0x85EBCA6B
                place = (np.int64(mixed) >> 20) & (capacity - 1)
                other, table[place] = table[place], edge
                if other >= 0 and _is_at(flat, other, end) and _is_at(flat, following(other), edge):
                    kept[edge] = kept[other] = False
                    table[place] = -1
        for t in order[starts[chart] : starts[chart + 1]]:
            for edge in range(3 * t, 3 * t + 3):
                edges[found] = edge
                found += kept[edge]
        bounds[chart + 1] = found
    return sizes, edges, bounds


@inlined
def _is_at(flat: Array, first: int, second: int) -> bool:
    return bool(flat[first, 0] == flat[second, 0] and flat[first, 1] == flat[second, 1])


@inlined
def _turned(flat: Array, corner: int, width: float, height: float, turns: int) -> tuple[float, float]:
    """A corner of a chart that has had so many quarter turns, and again starts at (0, 0)."""
    u, v = np.float64(flat[corner, 0]), np.float64(flat[corner, 1])
    if turns & 2:
        u, v = width - u, height - v
    return (height - v, u) if turns & 1 else (u, v)


@helper
def _profile(
    out: Array, flat: Array, edges: Array, size: Array, turns: int, scale: float, gap: float, columns: int
) -> int:
    """The chart's near and far side in each column, widened by half the gap. Gives the number of columns."""
    reach = gap / 2 * columns
    count = int(size[turns & 1] * scale * columns + 2 * reach) + 1
    out[0, :count], out[1, :count] = np.inf, -np.inf
    for edge in edges:
        u, v = _turned(flat, edge, size[0], size[1], turns)
        end_u, end_v = _turned(flat, following(edge), size[0], size[1], turns)
        if end_u < u:
            u, v, end_u, end_v = end_u, end_v, u, v
        u, end_u = u * scale * columns + reach, end_u * scale * columns + reach
        slope = (end_v - v) / (end_u - u) if end_u > u else 0.0
        for x in range(max(int(u - reach), 0), min(int(end_u + reach) + 1, count)):
            first = v + slope * max(x - reach - u, 0.0)
            last = end_v - slope * max(end_u - (x + 1 + reach), 0.0)
            out[0, x] = min(out[0, x], min(first, last) * scale - gap / 2)
            out[1, x] = max(out[1, x], max(first, last) * scale + gap / 2)
    return count


@kernel
def _drop(
    flat: Floats2,
    outlines: Ints1,
    bounds: Ints1,
    sizes: Floats2,
    ranking: Ints1,
    scale: float,
    gap: float,
    columns: int,
) -> tuple[Array, float]:
    """Each chart's (u, v, quarter turns) in a strip of width 1, and the length of strip that they take."""
    places, skyline = np.zeros((len(sizes), 3), np.float32), np.zeros(columns, np.float32)
    profiles, rests = np.empty((4, 2, columns), np.float32), np.empty(columns, np.float32)
    cursor, level = 0, -1.0
    for rank, chart in enumerate(ranking):
        edges, size = outlines[bounds[chart] : bounds[chart + 1]], sizes[chart]
        best, best_x, best_y, best_turns, best_count = np.inf, 0, 0.0, 0, 0
        for turns in range(4 if rank < _CAREFUL else 1):
            count = _profile(profiles[turns], flat, edges, size, turns, scale, gap, columns)
            near, room = profiles[turns, 0], columns - count + 1
            if rank >= _CAREFUL:
                level = skyline.min() if level < 0 else level
                while True:
                    if cursor >= room:
                        cursor, level = 0, level + (size[1] * scale + gap) / 2
                    best_x, best_y, best_count = cursor, gap / 2, count
                    for i in range(count):
                        best_y = max(best_y, skyline[cursor + i] - near[i])
                    cursor += 1
                    if best_y <= level + gap:
                        break
                break
            rests[:room] = gap / 2
            filled = under = 0.0
            for i in range(count):
                below, bottom = skyline[i : i + room], near[i]
                for x in range(room):
                    rests[x] = max(rests[x], below[x] - bottom)
                filled, under = filled + min(bottom, 1.0), under + skyline[i]
            for x in range(room):
                # Low is good, and so is leaving little empty beneath.
                cost = rests[x] + 0.6 * size[1 - (turns & 1)] * scale + 1.5 * (rests[x] + (filled - under) / count)
                if cost < best:
                    best, best_x, best_y, best_turns, best_count = cost, x, rests[x], turns, count
                under += skyline[min(x + count, columns - 1)] - skyline[x]
        for i in range(best_count):
            skyline[best_x + i] = max(skyline[best_x + i], best_y + profiles[best_turns, 1, i])
        places[chart, 0], places[chart, 1], places[chart, 2] = best_x / columns + gap / 2, best_y, best_turns
    return places, max(float(skyline.max()), gap)


@kernel
def _placed(
    flat: Floats2, order: Ints1, starts: Ints1, sizes: Floats2, scale: float, places: Floats2, side: float
) -> Array:
    uvs = np.empty(flat.shape, np.float32)
    for chart in range(len(sizes)):
        for t in order[starts[chart] : starts[chart + 1]]:
            for corner in range(3 * t, 3 * t + 3):
                u, v = _turned(flat, corner, sizes[chart, 0], sizes[chart, 1], int(places[chart, 2]))
                uvs[corner, 0] = (places[chart, 0] + u * scale) / side
                uvs[corner, 1] = (places[chart, 1] + v * scale) / side
    return uvs
