"""The pictures of a square of terrain. As in `landforms`, a pixel depends on its own place alone."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import (
    Bytes1,
    Floats1,
    Floats2,
    Floats3,
    Ints1,
    Ints2,
    OutBytes1,
    Words1,
)
from builder_api.kernels.jit import inlined, kernel
from builder_api.kernels.landforms import smooth_share

_u32, _f32 = np.uint32, np.float32
_BLOCK = 128
_LANES = 0x00FF00FF


@kernel
def survey(
    steepness: OutBytes1, bulges: OutBytes1, normals: OutBytes1, heights: Floats2, pitch: float, coarse: Floats3,
    cells: Ints1, shares: Floats1, bulge_rate: float, start: int, stop: int,
) -> None:  # fmt: skip
    """As bytes, each pixel's steepness (the tangent of half its slope), height over its surroundings, and normal.

    `heights` has a pixel more on every side, `pitch` apart. `coarse` has, for each vertex of the mesh, the rise along
    X, that along Z and the mean height around it. A pixel lies `shares` of the way from vertex `cells` to the next.
    """
    side, rate, one = len(cells), _f32(0.5 / pitch), _f32(1)
    between, mesh = np.empty(coarse.shape[2], np.float32), np.empty((3, side), np.float32)
    xs, ys, zs = np.empty(side, np.float32), np.empty(side, np.float32), np.empty(side, np.float32)
    for y in range(start, stop):
        for plane in range(3):
            above, below, line, share = coarse[plane, cells[y]], coarse[plane, cells[y] + 1], mesh[plane], shares[y]
            for x in range(len(between)):
                between[x] = above[x] + (below[x] - above[x]) * share
            for x in range(side):
                cell = _u32(cells[x])
                line[x] = between[cell] + (between[cell + _u32(1)] - between[cell]) * shares[x]
        back, here, front, around = heights[y], heights[y + 1], heights[y + 2], mesh[2]
        steep, bulging, row = steepness[side * y :], bulges[side * y :], normals[3 * side * y :]
        for x in range(side):
            xs[x], ys[x] = (here[x + 2] - here[x]) * rate, (front[x + 1] - back[x + 1]) * rate
        for x in range(side):
            bulging[x] = _signed_byte(min(max((here[x + 1] - around[x]) * _f32(bulge_rate), -one), one))
        for x in range(side):
            squared = xs[x] * xs[x] + ys[x] * ys[x]
            steep[x] = np.int32(np.sqrt(squared) / (one + np.sqrt(one + squared)) * _f32(255) + _f32(0.5))
        _turn(xs, ys, zs, mesh[0], mesh[1])
        for x in range(side):
            row[3 * x], row[3 * x + 1], row[3 * x + 2] = _signed_byte(xs[x]), _signed_byte(ys[x]), _signed_byte(zs[x])


@inlined
def _signed_byte(value: np.float32) -> np.int32:
    return np.int32(value * _f32(127) + _f32(128.5))


@inlined
def _turn(xs: Array, ys: Array, zs: Array, mesh_xs: Array, mesh_zs: Array) -> None:
    """From the true rises in `xs` and `ys` to the normal in the tangent space of a mesh with other rises."""
    one = _f32(1)
    for i in range(len(xs)):
        gx, gz, mx, mz = xs[i], ys[i], mesh_xs[i], mesh_zs[i]
        own, tangent = one / np.sqrt(one + gx * gx + gz * gz), one / np.sqrt(one + mx * mx)
        normal = one / np.sqrt(one + mx * mx + mz * mz)
        xs[i] = (mx - gx) * own * tangent
        ys[i] = (gz * (one + mx * mx) - mz * (one + gx * mx)) * own * tangent * normal
        zs[i] = (one + gx * mx + gz * mz) * own * normal


@kernel
def paint(
    out: OutBytes1, heights: Floats2, steepness: Bytes1, bulges: Bytes1, wobble: Floats2, masks: Bytes1,
    rules: Floats2, sources: Ints2, columns: Ints2, rows: Ints2, pictures: Words1, shading: float, start: int,
    stop: int,
) -> None:  # fmt: skip
    """Lay layers over black, as RGB, by a `survey`. Each has a row of `rules`, `sources`, `columns` and `rows`.

    A rule is (low, high, rate) for height, the same for steepness, then opacity, raggedness and rows of strata a metre.
    A source is where its picture starts, its width, its height, and the number of its mask or -1.
    """
    weights, colors, mixed = np.empty(_BLOCK, np.uint32), np.empty(_BLOCK, np.uint32), np.empty(_BLOCK, np.uint32)
    for y in range(start, stop):
        for first in range(0, len(wobble), _BLOCK):
            _paint_block(
                out, heights, steepness, bulges, wobble, masks, rules, sources, columns, rows, pictures,
                _f32(shading / 127), y, first, weights, colors, mixed,
            )  # fmt: skip


@inlined
def _paint_block(
    out: Array, all_heights: Array, steepness: Array, all_bulges: Array, wobble: Array, masks: Array, rules: Array,
    sources: Array, columns: Array, rows: Array, pictures: Array, shading: np.float32, y: int, first: int,
    weights: Array, colors: Array, mixed: Array,
) -> None:  # fmt: skip
    side = len(wobble)
    last, pixel = min(first + _BLOCK, side), y * side + first
    heights, bulges, count = all_heights[y + 1, first + 1 : last + 1], all_bulges[pixel:], last - first
    for x in range(count):
        mixed[x] = 0
    lowest, highest, wildest = _extremes(heights, wobble[y, first:last])
    for layer in range(len(rules)):
        # Most layers lie far above or below most blocks. The 0.6 leaves room for rounding.
        inside = min(highest - rules[layer, 0], rules[layer, 1] - lowest) * rules[layer, 2]
        if inside + wildest * rules[layer, 7] < -0.6:
            continue
        if not _weigh(weights, heights, steepness[pixel:], wobble[y, first:last], rules[layer]):
            continue
        begin, width, height, mask = sources[layer, 0], sources[layer, 1], sources[layer, 2], sources[layer, 3]
        if mask >= 0 and not _mask(weights[:count], masks[mask * side * side + pixel :]):
            continue
        across, row, strata = columns[layer, first:last], rows[layer, y], rules[layer, 8]
        if strata:
            # In two loops, so that the first runs as vector code. Integer remainders would not.
            for x in range(count):
                turns, column = -heights[x] * strata / _f32(height), np.int32(across[x] + row)
                level = min(max(np.int32((turns - np.floor(turns)) * _f32(height)), np.int32(0)), np.int32(height - 1))
                colors[x] = level * width + (column - width if column >= width else column)
            for x in range(count):
                colors[x] = pictures[begin + colors[x]]
        elif width == 1:
            for x in range(count):
                colors[x] = pictures[begin + row]
        else:
            line = pictures[begin + row * width :]
            for x in range(count):
                colors[x] = line[_u32(across[x])]
        for x in range(count):
            alpha = _u32(colors[x] >> _u32(24))
            mixed[x] = _blended(mixed[x], colors[x], _u32(_u32(weights[x] * _u32(alpha + (alpha >> _u32(7)))) >> 8))
    block = out[3 * pixel :]
    for x in range(count):
        light = _f32(1) + min(max((_f32(bulges[x]) - _f32(128)) * shading, _f32(-0.4)), _f32(0.15))
        for channel in range(3):
            value = _f32(np.int32(_u32(mixed[x] >> _u32(8 * channel)) & _u32(255)))
            block[3 * x + channel] = np.int32(min(value * light, _f32(255)))


@inlined
def _extremes(heights: Array, wobble: Array) -> tuple[np.float32, np.float32, np.float32]:
    lowest, highest, wildest = heights[0], heights[0], wobble[0]
    for x in range(len(heights)):
        lowest, highest, wildest = min(lowest, heights[x]), max(highest, heights[x]), max(wildest, wobble[x])
    return lowest, highest, wildest


@inlined
def _weigh(weights: Array, heights: Array, steepness: Array, wobble: Array, rule: Array) -> bool:
    """From 0 to 256. Gives whether any is above 0."""
    low, high, rate, flattest, steepest, turn = rule[0], rule[1], rule[2], rule[3], rule[4], rule[5]
    full, ragged, seen = rule[6] * _f32(256), rule[7], _u32(0)
    for x in range(len(heights)):
        by_height = min(heights[x] - low, high - heights[x]) * rate
        steep = _f32(steepness[x]) * _f32(1 / 255)
        by_slope = min(steep - flattest, steepest - steep) * turn
        weight = _u32(np.int32(smooth_share(min(by_height, by_slope) + _f32(0.5) + wobble[x] * ragged) * full))
        weights[x], seen = weight, _u32(seen | weight)
    return bool(seen)


@inlined
def _mask(weights: Array, mask: Array) -> bool:
    seen = _u32(0)
    for x in range(len(weights)):
        weight = _u32(_u32(weights[x] * _u32(mask[x] + (mask[x] >> np.uint8(7)))) >> _u32(8))
        weights[x], seen = weight, _u32(seen | weight)
    return bool(seen)


@inlined
def _blended(under: np.uint32, over: np.uint32, weight: np.uint32) -> np.uint32:
    """Red and blue at once, then green."""
    rest, lanes, green = _u32(_u32(256) - weight), _u32(_LANES), _u32(0xFF00)
    outer = _u32(_u32(_u32(under & lanes) * rest) + _u32(_u32(over & lanes) * weight) + _u32(0x00800080))
    inner = _u32(_u32(_u32(under & green) * rest) + _u32(_u32(over & green) * weight) + _u32(0x8000))
    return _u32(_u32(_u32(outer >> _u32(8)) & lanes) | _u32(_u32(inner >> _u32(8)) & green))
