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
    OutFloats3,
    Words1,
)
from builder_api.kernels.jit import inlined, kernel
from builder_api.kernels.landforms import smooth_share

HEIGHT, STEEPNESS, BULGE = range(3)

_u32, _f32 = np.uint32, np.float32
_BLOCK = 128
_LANES = 0x00FF00FF


@kernel
def survey(
    relief: OutFloats3, normals: OutBytes1, heights: Floats2, pitch: float, coarse: Floats3, cells: Ints1,
    shares: Floats1, start: int, stop: int,
) -> None:  # fmt: skip
    """Each pixel's height, steepness (the tangent of half its slope), height over its surroundings, and normal.

    `heights` has a pixel more on every side, `pitch` apart. `coarse` has, for each vertex of the mesh, the rise along
    X, that along Z and the mean height around it. A pixel lies `shares` of the way from vertex `cells` to the next.
    """
    side, rate, one = relief.shape[1], _f32(0.5 / pitch), _f32(1)
    between, mesh = np.empty(coarse.shape[2], np.float32), np.empty((3, side), np.float32)
    turned = np.empty((3, side), np.float32)
    for y in range(start, stop):
        for plane in range(3):
            above, below, line, share = coarse[plane, cells[y]], coarse[plane, cells[y] + 1], mesh[plane], shares[y]
            for x in range(len(between)):
                between[x] = above[x] + (below[x] - above[x]) * share
            for x in range(side):
                cell = _u32(cells[x])
                line[x] = between[cell] + (between[cell + _u32(1)] - between[cell]) * shares[x]
        back, here, front = heights[y], heights[y + 1], heights[y + 2]
        levels, steepness, bulges = relief[HEIGHT, y], relief[STEEPNESS, y], relief[BULGE, y]
        for x in range(side):
            levels[x], bulges[x] = here[x + 1], here[x + 1] - mesh[2, x]
        for x in range(side):
            turned[0, x], turned[1, x] = (here[x + 2] - here[x]) * rate, (front[x + 1] - back[x + 1]) * rate
        _turn(turned[0], turned[1], turned[2], mesh[0], mesh[1])
        for x in range(side):
            gx, gz = (here[x + 2] - here[x]) * rate, (front[x + 1] - back[x + 1]) * rate
            steepness[x] = np.sqrt(gx * gx + gz * gz) / (one + np.sqrt(one + gx * gx + gz * gz))
        row = normals[3 * side * y : 3 * side * (y + 1)]
        for x in range(side):
            for axis in range(3):
                row[3 * x + axis] = np.int32(turned[axis, x] * _f32(127) + _f32(128.5))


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
    out: OutBytes1, relief: Floats3, wobble: Floats2, masks: Bytes1, rules: Floats2, sources: Ints2, columns: Ints2,
    rows: Ints2, pictures: Words1, shading: float, start: int, stop: int,
) -> None:  # fmt: skip
    """Lay layers over black, as RGB. Each has a row of `rules`, `sources`, `columns` and `rows`.

    A rule is (low, high, rate) for height, the same for steepness, then opacity, raggedness and rows of strata a metre.
    A source is where its picture starts, its width, its height, and the number of its mask or -1.
    """
    side = relief.shape[1]
    weights, colors, mixed = np.empty(_BLOCK, np.uint32), np.empty(_BLOCK, np.uint32), np.empty(_BLOCK, np.uint32)
    for y in range(start, stop):
        for first in range(0, side, _BLOCK):
            _paint_block(
                out, relief, wobble, masks, rules, sources, columns, rows, pictures, _f32(shading), y, first,
                weights, colors, mixed,
            )  # fmt: skip


@inlined
def _paint_block(
    out: Array, relief: Array, wobble: Array, masks: Array, rules: Array, sources: Array, columns: Array, rows: Array,
    pictures: Array, shading: np.float32, y: int, first: int, weights: Array, colors: Array, mixed: Array,
) -> None:  # fmt: skip
    side = relief.shape[1]
    last = min(first + _BLOCK, side)
    heights, bulges, count = relief[HEIGHT, y, first:last], relief[BULGE, y, first:last], last - first
    for x in range(count):
        mixed[x] = 0
    for layer in range(len(rules)):
        if not _weigh(weights, heights, relief[STEEPNESS, y, first:last], wobble[y, first:last], rules[layer]):
            continue
        begin, width, height, mask = sources[layer, 0], sources[layer, 1], sources[layer, 2], sources[layer, 3]
        if mask >= 0 and not _mask(weights[:count], masks[(mask * side + y) * side + first :]):
            continue
        across, row, strata = columns[layer, first:last], rows[layer, y], rules[layer, 8]
        if strata:
            for x in range(count):
                level = int(np.floor(min(max(-heights[x] * strata, _f32(-1e9)), _f32(1e9)))) % height
                colors[x] = pictures[begin + level * width + (across[x] + row) % width]
        else:
            line = pictures[begin + row * width :]
            for x in range(count):
                colors[x] = line[_u32(across[x])]
        for x in range(count):
            alpha = _u32(colors[x] >> _u32(24))
            mixed[x] = _blended(mixed[x], colors[x], _u32(_u32(weights[x] * _u32(alpha + (alpha >> _u32(7)))) >> 8))
    block = out[3 * (y * side + first) :]
    for x in range(count):
        light = _f32(1) + min(max(bulges[x] * shading, _f32(-0.4)), _f32(0.15))
        for channel in range(3):
            value = _f32(np.int32(_u32(mixed[x] >> _u32(8 * channel)) & _u32(255)))
            block[3 * x + channel] = np.int32(min(value * light, _f32(255)))


@inlined
def _weigh(weights: Array, heights: Array, steepness: Array, wobble: Array, rule: Array) -> bool:
    """From 0 to 256. Gives whether any is above 0."""
    low, high, rate, flattest, steepest, turn = rule[0], rule[1], rule[2], rule[3], rule[4], rule[5]
    full, ragged, seen = rule[6] * _f32(256), rule[7], _u32(0)
    for x in range(len(heights)):
        by_height = min(heights[x] - low, high - heights[x]) * rate
        by_slope = min(steepness[x] - flattest, steepest - steepness[x]) * turn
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
