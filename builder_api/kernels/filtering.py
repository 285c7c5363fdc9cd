"""Sampling, blurring and stamping (height, width, channel) floats, whose colours are multiplied by their alpha."""

from typing import Any

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Floats2, Floats3, OutFloats2, OutFloats3
from builder_api.kernels.jit import inlined, kernel

WRAP, CLAMP, MIRROR, BORDER = range(4)
_BLOCK = 256


@inlined
def _index(place: int, size: int, address: int) -> int:
    """The pixel that shows at any place. A border is seen to elsewhere."""
    if 0 <= place < size:
        return place
    if address == WRAP:
        return place % size
    if address == MIRROR:
        return min(place % (2 * size), 2 * size - 1 - place % (2 * size))
    return min(max(place, 0), size - 1)


@inlined
def _neighbours(along: float, size: int, address: int, nearest: bool) -> tuple[Any, Any, np.float32, np.float32]:
    """The two pixels around a coordinate, and the share of each."""
    shown = np.float32((address != BORDER) | ((along > 0) & (along < 1)))
    if address == WRAP:
        along -= np.floor(along)
    elif address == MIRROR:
        along = 1 - abs(along - 2 * np.floor(along / 2) - 1)
    place = along * size - 0.5
    place = min(place, size - 0.5) if place > -0.5 else -0.5
    low, last = np.int32(np.floor(place)), np.int32(size - 1)
    share = np.float32(place - low >= 0.5) if nearest else np.float32(place - low)
    first, second = (last, np.int32(0)) if address == WRAP else (np.int32(0), last)
    first, second = low if low >= 0 else first, np.int32(low + 1) if low < last else second
    return first, second, (np.float32(1) - share) * shown, share * shown


@inlined
def _blend(out: Array, row: int, picture: Array, around: tuple[Any, ...], shares: tuple[Any, ...]) -> None:
    # Spelt out, since a loop this short spends most of its time getting ready.
    channels, at = picture.shape[2], np.uint64(row)
    out[at, 0] = _blended(picture, around, shares, 0)
    if channels > 1:
        out[at, 1] = _blended(picture, around, shares, 1)
    if channels > 2:
        out[at, 2] = _blended(picture, around, shares, 2)
    if channels > 3:
        out[at, 3] = _blended(picture, around, shares, 3)


@inlined
def _blended(picture: Array, around: tuple[Any, ...], shares: tuple[Any, ...], i: int) -> Any:
    (x0, x1, y0, y1), (a, b, c, d) = around, shares
    return (picture[y0, x0, i] * a + picture[y0, x1, i] * b) * c + (picture[y1, x0, i] * a + picture[y1, x1, i] * b) * d


@kernel
def stretch_down(out: OutFloats2, rows: Floats2, address: int, nearest: bool, start: int, stop: int) -> None:
    """As `sample` would, for another number of rows. It fills those from `start` to `stop`."""
    for y in range(start, stop):
        top, bottom, a, b = _neighbours((y + 0.5) / len(out), len(rows), address, nearest)
        line, upper, lower = out[y], rows[top], rows[bottom]
        for x in range(len(line)):
            line[x] = upper[x] * a + lower[x] * b


@kernel
def stretch_across(out: OutFloats3, picture: Floats3, address: int, nearest: bool) -> None:
    """The same for another number of columns."""
    (height, width, channels), given = out.shape, picture.shape[1]
    places, shares = np.empty((2, width * channels), np.uint32), np.empty((2, width * channels), np.float32)
    for x in range(width):
        left, right, a, b = _neighbours((x + 0.5) / width, given, address, nearest)
        for channel in range(channels):
            at = x * channels + channel
            places[0, at], places[1, at] = left * channels + channel, right * channels + channel
            shares[0, at], shares[1, at] = a, b
    for y in range(height):
        line, row = out[y].reshape(-1), picture[y].reshape(-1)
        for at in range(len(line)):
            line[at] = row[places[0, at]] * shares[0, at] + row[places[1, at]] * shares[1, at]


@kernel
def sample(out: OutFloats2, picture: Floats3, uvs: Floats2, across: int, down: int, nearest: bool) -> None:
    # Where to look is worked out for a block at a time, which the compiler does with vector instructions.
    places, shares = np.empty((4, _BLOCK), np.uint32), np.empty((4, _BLOCK), np.float32)
    for first in range(0, len(out), _BLOCK):
        block = uvs[first : first + _BLOCK].reshape(-1)
        for axis in range(2):
            size, address = picture.shape[1 - axis], down if axis else across
            lows, highs, early, late = places[2 * axis], places[2 * axis + 1], shares[2 * axis], shares[2 * axis + 1]
            for i in range(len(block) // 2):
                along = np.float64(block[np.uint64(2 * i + axis)])
                lows[i], highs[i], early[i], late[i] = _neighbours(along, size, address, nearest)
        for i in range(len(block) // 2):
            around = places[0, i], places[1, i], places[2, i], places[3, i]
            _blend(out, first + i, picture, around, (shares[0, i], shares[1, i], shares[2, i], shares[3, i]))


@kernel
def stamp(
    canvas: OutFloats3, decal: Floats3, placings: Floats2, nearest: bool, wraps: bool, start: int, stop: int
) -> None:
    """Lay a decal over rows of a canvas, once for each (x, y, width, height, radians, opacity) in pixels."""
    height, width, channels = canvas.shape
    paint = np.empty((1, channels), np.float32)
    for i in range(len(placings)):
        x, y, across, down = placings[i, 0], placings[i, 1], placings[i, 2], placings[i, 3]
        cos, sin, opacity = np.cos(placings[i, 4]), np.sin(placings[i, 4]), placings[i, 5]
        reach_x, reach_y = (abs(cos) * across + abs(sin) * down) / 2 + 2, (abs(sin) * across + abs(cos) * down) / 2 + 2
        for row in range(int(y - reach_y), int(y + reach_y)):
            line = row % height
            if start <= line < stop and (wraps or line == row):
                for column in range(int(x - reach_x), int(x + reach_x)):
                    dx, dy = column + 0.5 - x, row + 0.5 - y
                    u, v = (dx * cos - dy * sin) / across, (dx * sin + dy * cos) / down
                    inside = min((0.5 - abs(u)) * across + 0.5, 1.0) * min(max((0.5 - abs(v)) * down + 0.5, 0.0), 1.0)
                    if inside > 0 and (wraps or 0 <= column < width):
                        left, right, a, b = _neighbours(u + 0.5, decal.shape[1], CLAMP, nearest)
                        top, bottom, c, d = _neighbours(v + 0.5, decal.shape[0], CLAMP, nearest)
                        around = np.uint32(left), np.uint32(right), np.uint32(top), np.uint32(bottom)
                        _blend(paint, 0, decal, around, (a, b, c, d))
                        at, share = _index(column, width, WRAP), np.float32(inside * opacity)
                        kept = np.float32(1) - paint[0, channels - 1] * share
                        for channel in range(channels):
                            canvas[line, at, channel] = canvas[line, at, channel] * kept + paint[0, channel] * share


@kernel
def blur_down(out: OutFloats2, rows: Floats2, reach: int, fringe: float, address: int, start: int, stop: int) -> None:
    """In some columns, the mean of the rows within `reach`, and of the next two by the weight `fringe`."""
    count, weight = len(rows), 1 / (2 * reach + 1 + 2 * fringe)
    sums = np.zeros(stop - start)
    for y in range(-reach, reach + 1):
        line = rows[_index(y, count, address), start:stop]
        for x in range(len(sums)):
            sums[x] += line[x]
    for y in range(count):
        before, after = (
            rows[_index(y - reach - 1, count, address), start:stop],
            rows[_index(y + reach + 1, count, address), start:stop],
        )
        leaving, line = rows[_index(y - reach, count, address), start:stop], out[y, start:stop]
        for x in range(len(sums)):
            line[x] = (sums[x] + fringe * (before[x] + after[x])) * weight
            sums[x] += np.float64(after[x]) - leaving[x]


@kernel
def transpose(out: OutFloats3, picture: Floats3, start: int, stop: int) -> None:
    """Some of a picture's columns become those rows of `out`."""
    height, _, channels = picture.shape
    for band in range(0, height, 16):
        for x in range(start, stop):
            for y in range(np.uint64(band), np.uint64(min(band + 16, height))):
                out[x, y, 0] = picture[y, x, 0]
                if channels > 1:
                    out[x, y, 1] = picture[y, x, 1]
                if channels > 2:
                    out[x, y, 2] = picture[y, x, 2]
                if channels > 3:
                    out[x, y, 3] = picture[y, x, 3]
