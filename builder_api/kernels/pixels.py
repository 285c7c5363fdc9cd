"""Between a picture's stored pixels and planes of floats, on which numpy is quick."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Bytes1, Floats2, OutBytes1, OutFloats2, OutWords1, Words1
from builder_api.kernels.jit import inlined, kernel

_u32, _f32 = np.uint32, np.float32


@kernel
def unpack(planes: OutFloats2, stored: Bytes1, item_size: int) -> None:
    """Fill (channel, pixel) from the bytes of as many pixels."""
    if item_size == 1:
        _by_channels(planes, stored, _f32(255))
    elif item_size == 2:
        _spread(planes, stored.view(np.uint16), len(planes), _f32(65535))
    else:
        _by_channels(planes, stored.view(np.float32), _f32(1))


@inlined
def _by_channels(planes: Array, stored: Array, full: np.float32) -> None:
    """A constant count lets the compiler use vector instructions."""
    if len(planes) == 4:
        _spread(planes, stored, 4, full)
    elif len(planes) == 3:
        _spread(planes, stored, 3, full)
    else:
        _spread(planes, stored, len(planes), full)


@inlined
def _spread(planes: Array, stored: Array, channels: int, full: np.float32) -> None:
    for channel in range(channels):
        for i in range(planes.shape[1]):
            planes[channel, i] = _f32(stored[i * channels + channel]) / full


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
    elif channels == 4:
        for i in range(count):
            for channel in range(4):
                stored[4 * i + channel] = _byte(planes[channel, i])
    else:
        for i in range(count):
            for channel in range(3):
                stored[3 * i + channel] = _byte(planes[channel, i])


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


@inlined
def _channel(word: np.uint32, shift: int) -> np.float32:
    return _f32(np.int32(_u32(word >> _u32(shift)) & _u32(255)))
