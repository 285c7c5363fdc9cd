"""Between a picture's stored pixels and planes of floats, on which numpy is quick."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Bytes1, Floats1, Floats2, OutBytes1, OutFloats2, OutWords1, Words1
from builder_api.kernels.jit import inlined, kernel

_u32, _u64, _f32 = np.uint32, np.uint64, np.float32


@kernel
def unpack(planes: OutFloats2, stored: Bytes1, item_size: int) -> None:
    """Fill (channel, pixel) from the bytes of as many pixels."""
    if item_size == 1:
        _by_channels(planes, stored, _f32(255))
    elif item_size == 2:
        _spread(planes, stored.view(np.uint16), _f32(65535))
    else:
        _by_channels(planes, stored.view(np.float32), _f32(1))


@inlined
def _by_channels(planes: Array, stored: Array, full: np.float32) -> None:
    """Spelt out for each count, so that the compiler uses vector instructions."""
    if len(planes) == 4:
        red, green, blue, alpha = planes[0], planes[1], planes[2], planes[3]
        for i in range(len(red)):
            red[i], green[i] = _f32(stored[_u64(4 * i)]) / full, _f32(stored[_u64(4 * i + 1)]) / full
            blue[i], alpha[i] = _f32(stored[_u64(4 * i + 2)]) / full, _f32(stored[_u64(4 * i + 3)]) / full
    elif len(planes) == 3:
        red, green, blue = planes[0], planes[1], planes[2]
        for i in range(len(red)):
            red[i], green[i] = _f32(stored[_u64(3 * i)]) / full, _f32(stored[_u64(3 * i + 1)]) / full
            blue[i] = _f32(stored[_u64(3 * i + 2)]) / full
    elif len(planes) == 1:
        for i in range(len(stored)):
            planes[0, i] = _f32(stored[i]) / full
    else:
        _spread(planes, stored, full)


@inlined
def _spread(planes: Array, stored: Array, full: np.float32) -> None:
    for channel in range(len(planes)):
        for i in range(planes.shape[1]):
            planes[channel, i] = _f32(stored[i * len(planes) + channel]) / full


@inlined
def _bounded(value: np.float32) -> np.float32:
    return min(value, _f32(1)) if value > 0 else _f32(0)


@inlined
def _byte(value: np.float32) -> np.uint32:
    return _u32(np.int32(_bounded(value) * _f32(255) + _f32(0.5)))


@kernel
def pack(stored: OutBytes1, planes: Floats2, item_size: int) -> None:
    """The reverse, to uint8 or float32, with every value brought within 0 to 1."""
    channels, count = planes.shape
    if item_size == 4 and channels == 1:
        floats = stored.view(np.float32)
        for i in range(count):
            floats[i] = _bounded(planes[0, i])
    elif item_size == 4:
        floats = stored.view(np.float32)
        for channel in range(channels):
            for i in range(count):
                floats[i * channels + channel] = _bounded(planes[channel, i])
    elif channels == 1:
        for i in range(count):
            stored[i] = _byte(planes[0, i])
    elif channels == 4:
        for i in range(count):
            for channel in range(4):
                stored[4 * i + channel] = _byte(planes[channel, i])
    else:
        for i in range(count):
            for channel in range(3):
                stored[3 * i + channel] = _byte(planes[channel, i])


@kernel
def look_up(stored: OutBytes1, greys: Floats1, colors: Words1, channels: int) -> None:
    """For each grey from 0 to 1, the first three or four bytes of one of the colours."""
    last = _f32(len(colors) - 1)
    if channels == 4:
        words = stored.view(np.uint32)
        for i in range(len(greys)):
            words[i] = colors[_u32(np.int32(_bounded(greys[i]) * last + _f32(0.5)))]
        return
    for i in range(len(greys)):
        color, at = colors[_u32(np.int32(_bounded(greys[i]) * last + _f32(0.5)))], _u64(3 * i)
        stored[at], stored[at + _u64(1)], stored[at + _u64(2)] = color, color >> _u32(8), color >> _u32(16)


@kernel
def normals_of(
    stored: OutBytes1, heights: Floats2, steepness: float, across: bool, down: bool, start: int, stop: int
) -> None:
    """Rows of an RGB normal map. `across` and `down` say where the heights wrap."""
    (height, width), scale = heights.shape, _f32(steepness)
    row = np.empty(width + 2, np.float32)
    for y in range(start, stop):
        above = heights[(y - 1) % height if down else max(y - 1, 0)]
        below = heights[(y + 1) % height if down else min(y + 1, height - 1)]
        row[0], row[-1] = heights[y, -1 if across else 0], heights[y, 0 if across else -1]
        for x in range(width):
            row[_u64(x + 1)] = heights[y, x]
        line = stored[3 * width * y : 3 * width * (y + 1)]
        for x in range(width):
            right, up = (row[x] - row[_u64(x + 2)]) * scale, (below[x] - above[x]) * scale
            half = _f32(0.5) / np.sqrt(right * right + up * up + _f32(1))
            line[_u64(3 * x)], line[_u64(3 * x + 1)] = _byte(_f32(0.5) + right * half), _byte(_f32(0.5) + up * half)
            line[_u64(3 * x + 2)] = _byte(_f32(0.5) + half)


@kernel
def over(out: OutWords1, top: Words1, bottom: Words1) -> None:
    """RGBA8 with straight alpha, in one pass. This is the commonest step of all, so it skips the planes."""
    for i in range(len(out)):
        upper, lower = top[i], bottom[i]
        cover = _channel(upper, 24)
        alpha = cover + _channel(lower, 24) * (_f32(1) - cover * _f32(1 / 255))
        share, word = cover / max(alpha, _f32(1e-6)), _u32(_u32(np.int32(alpha + _f32(0.5))) << _u32(24))
        for shift in (0, 8, 16):
            mixed = _channel(lower, shift) + (_channel(upper, shift) - _channel(lower, shift)) * share
            word = _u32(word | _u32(_u32(np.int32(mixed + _f32(0.5))) << _u32(shift)))
        out[i] = word


@kernel
def over_opaque(out: OutBytes1, top: Bytes1, bottom: Bytes1) -> None:
    """RGBA8 on RGB8, as a decal lies on a skin."""
    for i in range(len(out)):
        out[i] = bottom[i]
    for i in range(len(top) // 4):
        if not top[_u64(4 * i + 3)]:  # most of a decal is clear
            continue
        share = _f32(top[_u64(4 * i + 3)]) * _f32(1 / 255)
        for channel in range(3):
            lower = _f32(bottom[_u64(3 * i + channel)])
            mixed = lower + (_f32(top[_u64(4 * i + channel)]) - lower) * share
            out[_u64(3 * i + channel)] = np.uint8(np.int32(mixed + _f32(0.5)))


@inlined
def _channel(word: np.uint32, shift: int) -> np.float32:
    return _f32(np.int32(_u32(word >> _u32(shift)) & _u32(255)))
