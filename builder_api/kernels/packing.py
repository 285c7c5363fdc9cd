"""Packing charts into a square. From the largest down, each takes the first place that its outline fits."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Floats1, Floats2, Ints1
from builder_api.kernels.jit import helper, inlined, kernel
from builder_api.kernels.weld import following

_CAREFUL = 32  # charts that search the whole strip, in all four turns
_GAP_SHARE = 0.11  # of the atlas, at most
_STRIP = 2  # the length of the strip that charts are tried in, whose width is 1


def pack(flat: Array, order: Array, starts: Array, gap: float) -> Array:
    """What `charts.flatten` gives, as a UV for each corner."""
    sizes, outlines, bounds = _outlines(flat, order, starts)
    longest = float(sizes.max()) or 1.0
    scale = np.sqrt(0.85 / (float(np.prod(sizes, axis=1, dtype=np.float64).sum()) or 1))
    scale = min(scale, 1 / longest)
    gap = min(gap, _GAP_SHARE / (float(sizes.sum()) * scale + 1), 0.2 / np.sqrt(len(sizes)))
    bulks = sizes[:, 0] * (sizes[:, 1] + sizes[:, 0] / 10)
    ranking, cells = np.argsort(-bulks, kind="stable"), round(min(max(1 / gap, 400), 10_000))
    most = (1 - 2 * gap - 4 / cells) / longest
    scale = min(scale, most)
    attempts: list[tuple[float, Array, float]] = []
    while len(attempts) < (6 if len(sizes) < 100 else 3):
        places, length = _fit(flat, outlines, bounds, sizes, ranking, bulks, scale, gap, cells)
        if length < _STRIP:
            attempts.append((scale, places, max(length, 1)))
        if 0.96 < length < 1.03 or (length < 1 and scale == most):
            break
        scale = min(most, scale / length**0.5)
    return _placed(flat, order, starts, sizes, *max(attempts, key=lambda attempt: attempt[0] / attempt[2]))


@kernel
def _outlines(flat: Floats2, order: Ints1, starts: Ints1) -> tuple[Array, Array, Array]:
    """Each chart's size, and the edges that may be on its outline: all of them, but for those that a twin cancels."""
    sizes, bounds = np.zeros((len(starts) - 1, 2), np.float32), np.zeros(len(starts), np.int32)
    edges, found, capacity = np.empty(len(flat), np.int32), 0, 16
    while capacity < 2 * len(flat):
        capacity *= 2
    bits, table, kept = flat.view(np.uint32), np.full(capacity, -1, np.int32), np.ones(len(flat), np.bool_)
    charts = np.empty(len(order), np.int32)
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
                other, table[place], charts[t] = table[place], edge, chart
                if (
                    other >= 0
                    and charts[other // 3] == chart
                    and _is_at(flat, other, end)
                    and _is_at(flat, following(other), edge)
                ):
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
def _fit(
    flat: Floats2, outlines: Ints1, bounds: Ints1, sizes: Floats2, ranking: Ints1, bulks: Floats1, scale: float,
    gap: float, cells: int,
) -> tuple[Array, float]:  # fmt: skip
    """Each chart's (u, v, quarter turns) in the strip, and the length of it that they take."""
    # Down each column: how many cells are free from here on, or the negative of how many are taken.
    depth = min(2 * cells, 30_000)
    runs = np.empty((_STRIP * cells, depth + 1), np.int16)
    for x in range(len(runs)):
        for y in range(depth + 1):
            runs[x, y] = depth - y
    places, profile = np.zeros((len(sizes), 3), np.float32), np.empty((2, cells), np.float32)
    spans, start, bulk, length = np.empty((4, 2, cells), np.int32), 0, np.inf, 0
    for rank, chart in enumerate(ranking):
        if rank < _CAREFUL or bulks[chart] < 0.6 * bulk:  # else it would hardly fit where the last one did not
            start, bulk = 0, bulks[chart]
        best, best_x, best_y, best_turns, best_count = 2 * len(runs), -1, 0, 0, 0
        for turns in range(4 if rank < _CAREFUL or len(sizes) < 3 * _CAREFUL else 2):
            edges = outlines[bounds[chart] : bounds[chart + 1]]
            count = _profile(profile, flat, edges, sizes[chart], turns, scale, gap, cells)
            for i in range(count):
                near, far = min(profile[0, i], 1.0) + gap / 2, max(profile[1, i], -gap) + gap / 2
                spans[turns, 0, i], spans[turns, 1, i] = int(max(near, 0.0) * depth), int(far * depth) + 1
            x, y = _first_fit(runs, spans[turns], count, start, min(best - count // 2, len(runs) - count))
            if x >= 0:
                best, best_x, best_y, best_turns, best_count = x + count // 2, x, y, turns, count
        if best_x < 0:
            return places, float(_STRIP)
        for i in range(best_count):
            _take(runs[best_x + i], best_y + spans[best_turns, 0, i], best_y + spans[best_turns, 1, i])
        places[chart, 0], places[chart, 1] = best_x / cells + gap / 2, best_y / depth + gap / 2
        places[chart, 2], start, length = best_turns, best_x, max(length, best_x + best_count)
    return places, length / cells


@inlined
def _first_fit(runs: Array, spans: Array, count: int, start: int, stop: int) -> tuple[int, int]:
    room, hardest = runs.shape[1] - 1, count // 2
    for i in range(count):
        room = min(room, runs.shape[1] - 1 - spans[1, i])
    for x in range(start, stop, 1 + count // 16):
        y, passed, i = 0, 0, hardest
        while y <= room:
            free = runs[np.uint32(x + i), np.uint32(y + spans[0, i])] if spans[1, i] > spans[0, i] else 0
            if free < spans[1, i] - spans[0, i] and spans[1, i] > spans[0, i]:
                y, passed = y + max(abs(free), 1), 0
            else:
                passed, i = passed + 1, i + 1 if i + 1 < count else 0
                if passed == count:
                    return x, y
    return -1, 0


@inlined
def _take(column: Array, top: int, bottom: int) -> None:
    if top < bottom:
        for y in range(bottom - 1, -1, -1):
            if y >= top or (column[y] < 0 and column[y + 1] < 0):
                column[y] = min(column[y + 1], 0) - 1
            elif column[y] > 0:
                column[y] = max(column[y + 1], 0) + 1
            else:
                break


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
