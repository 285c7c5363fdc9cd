"""Sampling, blurring and stamping (height, width, channel) floats, whose colours are multiplied by their alpha."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Floats2, Floats3, OutFloats2, OutFloats3
from builder_api.kernels.jit import inlined, kernel

WRAP, CLAMP, MIRROR, BORDER = range(4)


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
def _neighbours(along: float, size: int, address: int, nearest: bool) -> tuple[int, int, np.float32, np.float32]:
    """The two pixels around a coordinate, and the share of each."""
    place = along * size - 0.5
    if not 0 <= place < size - 1:
        place = (along - 2 * np.floor(along / 2) if address in (WRAP, MIRROR) else along) * size - 0.5
        place = min(place, 2.0 * size) if place > -2 else -2.0
    low = int(place + 2) - 2
    share = np.float32(place - low >= 0.5) if nearest else np.float32(place - low)
    shown = np.float32(address != BORDER or 0 < along < 1)
    return _index(low, size, address), _index(low + 1, size, address), (np.float32(1) - share) * shown, share * shown


@inlined
def _fetch(out: Array, row: int, picture: Array, u: float, v: float, across: int, down: int, nearest: bool) -> None:
    left, right, a, b = _neighbours(u, picture.shape[1], across, nearest)
    top, bottom, c, d = _neighbours(v, picture.shape[0], down, nearest)
    x0, x1, y0, y1 = np.uint32(left), np.uint32(right), np.uint32(top), np.uint32(bottom)
    for i in range(picture.shape[2]):
        upper = picture[y0, x0, i] * a + picture[y0, x1, i] * b
        out[row, i] = upper * c + (picture[y1, x0, i] * a + picture[y1, x1, i] * b) * d


@kernel
def stretch_down(out: OutFloats2, rows: Floats2, address: int, nearest: bool) -> None:
    """As `sample` would, for another number of rows."""
    for y in range(len(out)):
        top, bottom, a, b = _neighbours((y + 0.5) / len(out), len(rows), address, nearest)
        line, upper, lower = out[y], rows[top], rows[bottom]
        for x in range(len(line)):
            line[x] = upper[x] * a + lower[x] * b


@kernel
def sample(out: OutFloats2, picture: Floats3, uvs: Floats2, across: int, down: int, nearest: bool) -> None:
    for i in range(len(out)):
        _fetch(out, i, picture, np.float64(uvs[i, 0]), np.float64(uvs[i, 1]), across, down, nearest)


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
                        _fetch(paint, 0, decal, u + 0.5, v + 0.5, CLAMP, CLAMP, nearest)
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
def transposed(picture: Floats3) -> Array:
    height, width, channels = picture.shape
    out = np.empty((width, height, channels), np.float32)
    for band in range(0, height, 8):
        for x in range(width):
            for channel in range(channels):
                for y in range(band, min(band + 8, height)):
                    out[x, y, channel] = picture[y, x, channel]
    return out
