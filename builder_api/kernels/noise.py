"""Gradient and cellular noise: tileable on a square, and endless in space."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Floats1, Floats2, Ints2, OutFloats1, OutFloats2
from builder_api.kernels.jit import helper, inlined, kernel

FRACTAL, RIDGED, CELLULAR, CRACKS, SHADES = range(5)

_u32, _f32 = np.uint32, np.float32  # numba widens every result, which would halve the speed of vector code
_X, _Y, _Z, _OCTAVE = 0x8DA6B343, 0xD8163841, 0xCB1AB31F, 0x9E3779B9
_BLOCK = 256


@inlined
def scramble(bits: np.uint32) -> np.uint32:
    bits = _u32(_u32(bits ^ _u32(bits >> _u32(16))) * _u32(0x7FEB352D))
    return _u32(_u32(bits ^ _u32(bits >> _u32(15))) * _u32(0x846CA68B))


@inlined
def signed(bits: np.uint32, field: int) -> np.float32:
    """One of three numbers from -1 to 1."""
    return _f32(np.int32(bits << _u32(9 * field))) * _f32(2.0**-31)


@inlined
def fade(t: np.float32) -> np.float32:
    return t * t * t * (t * (t * _f32(6) - _f32(15)) + _f32(10))


@inlined
def mix(first: np.float32, second: np.float32, share: np.float32) -> np.float32:
    return first + (second - first) * share


@inlined
def _shaped(wave: np.float32, kind: int) -> np.float32:
    """From gradient noise about 0 to a shade about a half."""
    ridge = max(_f32(1) - abs(wave) * _f32(2.4), _f32(0))
    return ridge * ridge if kind == RIDGED else _f32(0.5) + wave * _f32(1.35)


@inlined
def _cell_shade(nearest: np.float32, second: np.float32, bits: np.uint32, kind: int) -> np.float32:
    """From the squared distances to the two nearest points, and the bits of the nearest."""
    if kind == SHADES:
        return _f32(0.5) + _f32(0.5) * signed(scramble(bits), 0)
    return _f32(np.sqrt(second) - np.sqrt(nearest) if kind == CRACKS else np.sqrt(nearest))


@inlined
def lattice(column: int | np.uint32, row: int, salt: np.uint32) -> np.uint32:
    return scramble(_u32(_u32(column * _X) ^ _u32(row * _Y) ^ salt))


@helper
def _columns(width: int, cells: int, salt: np.uint32) -> tuple[Array, Array]:
    """For each pixel, its cell and how far into that it lies. The lattice is shifted, so octaves share no zeros."""
    numbers, within = np.empty(width, np.uint32), np.empty(width, np.float32)
    for x in range(width):
        place = (x + 0.5) * cells / width + 0.5 + 0.5 * float(signed(salt, 0))
        numbers[x], within[x] = int(place) % cells, place - int(place)
    return numbers, within


@kernel
def tileable(out: OutFloats2, cells: Ints2, weights: Floats1, seed: int, kind: int, start: int, stop: int) -> None:
    """Rows `start` to `stop`. Each octave has a weight, and a row of `cells`: (across, down)."""
    height, width = out.shape
    out[start:stop] = 0
    for octave in range(len(weights)):
        across, down, weight = cells[octave, 0], cells[octave, 1], weights[octave]
        salt = scramble(_u32(scramble(_u32(seed)) + octave * _OCTAVE))
        columns, xs = _columns(width, across, salt)
        rows, ys = _columns(height, down, scramble(salt))
        # Along a row of the lattice all but the pixel's height is known, so that is worked out once.
        known, known_row = np.empty((9, 3, width), np.float32), -1
        stamps = np.empty((9, width), np.uint32)
        for y in range(start, stop):
            row, line, dy = int(rows[y]), out[y], ys[y]
            if kind <= RIDGED:
                if row != known_row:
                    for side in range(2):
                        _lattice_line(known[side], columns, xs, across, (row + side) % down, salt)
                share, top, bottom = fade(dy), known[0], known[1]
                for x in range(width):
                    wave = mix(top[0, x] + top[1, x] * dy, bottom[0, x] + bottom[1, x] * (dy - _f32(1)), share)
                    line[x] += weight * _shaped(wave, kind)
            else:
                if row != known_row:
                    for near in range(9):
                        below = (row + near // 3 - 1) % down
                        _points_line(known[near], stamps[near], columns, xs, across, below, near, salt)
                _add_cells(line, known, stamps, dy, weight, kind)
            known_row = row
    flat = out[start:stop].reshape(-1)
    for i in range(len(flat)):
        flat[i] = min(max(flat[i], _f32(0)), _f32(1))


@inlined
def _lattice_line(out: Array, columns: Array, xs: Array, across: int, row: int, salt: np.uint32) -> None:
    """The noise on a line of the lattice, and its slope downwards."""
    for x in range(len(xs)):
        after = _u32(columns[x] + _u32(1))
        left, right = lattice(columns[x], row, salt), lattice(after * _u32(after < _u32(across)), row, salt)
        share = fade(xs[x])
        out[0, x] = mix(signed(left, 0) * xs[x], signed(right, 0) * (xs[x] - _f32(1)), share)
        out[1, x] = mix(signed(left, 1), signed(right, 1), share)


@inlined
def _points_line(
    out: Array, stamps: Array, columns: Array, xs: Array, across: int, row: int, near: int, salt: np.uint32
) -> None:
    """For one of each pixel's nine neighbouring cells: the squared way across to its point, and the point's height."""
    for x in range(len(xs)):
        column = int(columns[x]) + near % 3 - 1
        stamps[x] = lattice(column + across * (int(column < 0) - int(column >= across)), row, salt)
        dx = _f32(near % 3 - 0.5) + _f32(0.45) * signed(stamps[x], 0) - xs[x]
        out[0, x], out[1, x] = dx * dx, _f32(near // 3 - 0.5) + _f32(0.45) * signed(stamps[x], 1)


@inlined
def _add_cells(line: Array, points: Array, stamps: Array, dy: np.float32, weight: np.float32, kind: int) -> None:
    for x in range(len(line)):
        nearest, second, bits = _f32(9), _f32(9), _u32(0)
        for near in range(9):
            down = points[near, 1, x] - dy
            distance, stamp = points[near, 0, x] + down * down, stamps[near, x]
            bits = stamp if distance < nearest else bits
            nearest, second = min(nearest, distance), min(second, max(nearest, distance))
        line[x] += weight * _cell_shade(nearest, second, bits, kind)


@kernel
def in_space(
    out: OutFloats1, points: Floats2, scale: Floats1, weights: Floats1, seed: int, kind: int, start: int, stop: int
) -> None:
    """The noise at `points[start:stop]`, with `scale` cells a metre along each axis."""
    xs, ys, zs = np.empty(_BLOCK, np.float32), np.empty(_BLOCK, np.float32), np.empty(_BLOCK, np.float32)
    ranks, stamps = np.empty((2, _BLOCK), np.float32), np.empty(_BLOCK, np.uint32)
    for first in range(start, stop, _BLOCK):
        sums = out[first : min(first + _BLOCK, stop)]
        block = points[first : first + len(sums)].reshape(-1)
        for i in range(len(sums)):
            xs[i], ys[i], zs[i] = block[3 * i] * scale[0], block[3 * i + 1] * scale[1], block[3 * i + 2] * scale[2]
            sums[i] = 0
        for octave in range(len(weights)):
            salt, weight = scramble(_u32(scramble(_u32(seed)) + octave * _OCTAVE)), weights[octave]
            factor, shift = _f32(2**octave), (signed(salt, 0), signed(salt, 1), signed(salt, 2))
            if kind <= RIDGED:
                for i in range(len(sums)):
                    wave = _gradient(
                        xs[i] * factor + shift[0], ys[i] * factor + shift[1], zs[i] * factor + shift[2], salt
                    )
                    sums[i] += weight * _shaped(wave, kind)
                continue
            ranks[:] = 9
            for near in range(27):
                step = (_f32(near % 3 - 1), _f32(near // 3 % 3 - 1), _f32(near // 9 - 1))
                for i in range(len(sums)):
                    distance, stamp = _to_point(xs[i] * factor, ys[i] * factor, zs[i] * factor, step, salt)
                    stamps[i] = stamp if distance < ranks[0, i] else stamps[i]
                    ranks[0, i], ranks[1, i] = min(ranks[0, i], distance), min(ranks[1, i], max(ranks[0, i], distance))
            for i in range(len(sums)):
                sums[i] += weight * _cell_shade(ranks[0, i], ranks[1, i], stamps[i], kind)
        for i in range(len(sums)):
            sums[i] = min(max(sums[i], _f32(0)), _f32(1))


@inlined
def _hashed(floor: np.float32, prime: int) -> np.uint32:
    return _u32(_u32(np.int32(min(max(floor, _f32(-2e9)), _f32(2e9)))) * _u32(prime))


@inlined
def _slope(bits: np.uint32, x: np.float32, y: np.float32, z: np.float32) -> np.float32:
    bits = _u32(_u32(bits ^ _u32(bits >> _u32(15))) * _u32(0x2C1B3C6D))
    return _f32(np.int32(bits)) * x + _f32(np.int32(bits << _u32(7))) * y + _f32(np.int32(bits << _u32(14))) * z


@inlined
def _gradient(x: np.float32, y: np.float32, z: np.float32, salt: np.uint32) -> np.float32:
    i, j, k, one = np.floor(x), np.floor(y), np.floor(z), _f32(1)
    x, y, z = x - i, y - j, z - k
    left, low, back = _u32(_hashed(i, _X) + salt), _hashed(j, _Y), _hashed(k, _Z)
    u, v = fade(x), fade(y)
    far = _square(left, low, back, x, y, z, u, v)
    return mix(far, _square(left, low, _u32(back + _u32(_Z)), x, y, z - one, u, v), fade(z)) * _f32(2.0**-31)


@inlined
def _square(
    left: np.uint32, low: np.uint32, depth: np.uint32, x: np.float32, y: np.float32, z: np.float32, u: np.float32,
    v: np.float32,
) -> np.float32:  # fmt: skip
    right, below, above, one = _u32(left + _u32(_X)), _u32(low ^ depth), _u32(_u32(low + _u32(_Y)) ^ depth), _f32(1)
    lower = mix(_slope(_u32(left ^ below), x, y, z), _slope(_u32(right ^ below), x - one, y, z), u)
    upper = mix(_slope(_u32(left ^ above), x, y - one, z), _slope(_u32(right ^ above), x - one, y - one, z), u)
    return mix(lower, upper, v)


@inlined
def _to_point(
    x: np.float32, y: np.float32, z: np.float32, step: tuple[np.float32, np.float32, np.float32], salt: np.uint32
) -> tuple[np.float32, np.uint32]:
    """The squared distance to the point of a neighbouring cell, and that cell's bits."""
    i, j, k = np.floor(x) + step[0], np.floor(y) + step[1], np.floor(z) + step[2]
    bits = scramble(_u32(_u32(_hashed(i, _X) + salt) ^ _hashed(j, _Y) ^ _hashed(k, _Z)))
    half, reach = _f32(0.5), _f32(0.45)
    dx, dy = i - x + half + reach * signed(bits, 0), j - y + half + reach * signed(bits, 1)
    dz = k - z + half + reach * signed(bits, 2)
    return dx * dx + dy * dy + dz * dz, bits
