"""Fields over endless level ground: noise, hills and distances.

Row `y` of `out` lies at `zs[y]`, and its columns at `xs[y]`, or at `xs[0]` if all rows share them. A place's value
never depends on what other places are asked for, and takes only operations that IEEE 754 rounds exactly. That is what
makes seams exact. Places are doubles until they are relative to something near.
"""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Doubles1, Doubles2, Floats1, OutFloats1, OutFloats2
from builder_api.kernels.jit import inlined, kernel
from builder_api.kernels.noise import fade, lattice, mix, scramble, signed

_u32, _f32 = np.uint32, np.float32
_FINER = 2.03  # not quite 2, so that the lattices of octaves do not line up


@inlined
def smooth_share(share: np.float32) -> np.float32:
    share = min(max(share, _f32(0)), _f32(1))
    return share * share * (_f32(3) - _f32(2) * share)


@kernel
def eased(out: OutFloats1, values: Floats1, zero: float, one: float) -> None:
    """From 0 where a value is `zero` to 1 where it is `one`."""
    start, rate = _f32(zero), _f32(1 / (one - zero))
    for i in range(len(out)):
        out[i] = smooth_share((values[i] - start) * rate)


@kernel
def fractal(out: OutFloats2, xs: Doubles2, zs: Doubles1, size: float, octaves: int, seed: int, ridged: bool) -> None:
    """About -1 to 1, or 0 to 1 if ridged. The largest features are `size` across."""
    width = out.shape[1]
    columns, within = np.empty((octaves, width), np.uint32), np.empty((octaves, width), np.float32)
    lines, rows = np.empty((octaves, 2, 2, width), np.float32), np.empty(octaves, np.int64)
    crests = np.empty(width, np.float32)
    for y in range(len(out)):
        is_new = y == 0 or len(xs) > 1
        _fractal_row(out[y], xs[y % len(xs)], zs[y], size, seed, ridged, is_new, columns, within, lines, rows, crests)


@inlined
def _fractal_row(
    line: Array, xs: Array, z: float, size: float, seed: int, ridged: bool, is_new: bool, columns: Array,
    within: Array, lines: Array, rows: Array, crests: Array,
) -> None:  # fmt: skip
    """The lattice lines above and below are kept for each octave, since most rows lie between the same two."""
    frequency, weight = 1 / size, _f32(0.55 if ridged else 1.3)
    for x in range(len(line)):
        line[x], crests[x] = 0, 1
    for octave in range(len(rows)):
        salt = scramble(_u32(scramble(_u32(seed)) + octave))
        if is_new:
            for x in range(len(line)):
                place = xs[x] * frequency + signed(salt, 0)
                columns[octave, x], within[octave, x] = int(np.floor(place)), place - np.floor(place)
        place = z * frequency + signed(salt, 1)
        row, dz = int(np.floor(place)), _f32(place - np.floor(place))
        top, bottom = lines[octave, row & 1], lines[octave, ~row & 1]
        if is_new or not 0 <= row - rows[octave] <= 1:
            _lattice_line(top, columns[octave], within[octave], row, salt)
        if is_new or row != rows[octave]:
            _lattice_line(bottom, columns[octave], within[octave], row + 1, salt)
        rows[octave], share = row, fade(dz)
        for x in range(len(line)):
            wave = mix(top[0, x] + top[1, x] * dz, bottom[0, x] + bottom[1, x] * (dz - _f32(1)), share)
            if ridged:  # finer ridges gather on coarser ones, which leaves the valleys smooth
                ridge = max(_f32(1) - abs(wave) * _f32(1.9), _f32(0))
                wave = ridge * ridge * crests[x]
                crests[x] = min(wave * _f32(1.6) + _f32(0.15), _f32(1))
            line[x] += weight * wave
        frequency, weight = frequency * _FINER, weight * _f32(0.48)


@inlined
def _lattice_line(out: Array, columns: Array, within: Array, row: int, salt: np.uint32) -> None:
    for x in range(len(within)):
        left, right = lattice(columns[x], row, salt), lattice(_u32(columns[x] + _u32(1)), row, salt)
        share = fade(within[x])
        out[0, x] = mix(signed(left, 0) * within[x], signed(right, 0) * (within[x] - _f32(1)), share)
        out[1, x] = mix(signed(left, 1), signed(right, 1), share)


@inlined
def hump(distance: Array) -> Array:
    """Wendland's function: 1 at 0, and smoothly 0 at 1. Any heights at distinct points are a sum of these."""
    rest = np.maximum(_f32(1) - distance, _f32(0))
    return (rest * rest) * (rest * rest) * (_f32(4) * distance + _f32(1))  # type: ignore[no-any-return]


@kernel
def add_humps(out: OutFloats2, xs: Doubles2, zs: Doubles1, humps: Doubles2, reach: float) -> None:
    """Each hump is (x, height, z)."""
    rate, sums = 1 / reach, np.empty(out.shape[1])  # doubles, since the humps of close points nearly cancel
    for y in range(len(out)):
        line, across = out[y], xs[y % len(xs)]
        sums[:] = 0
        for i in range(len(humps)):
            middle, height, dz = humps[i, 0], humps[i, 1], (zs[y] - humps[i, 2]) * rate
            if abs(dz) < 1:
                for x in range(len(line)):
                    dx = (across[x] - middle) * rate
                    sums[x] += height * hump(np.sqrt(dx * dx + dz * dz))
        for x in range(len(line)):
            line[x] += sums[x]


@kernel
def distances(out: OutFloats2, xs: Doubles2, zs: Doubles1, strokes: Doubles2, limit: float, filled: bool) -> None:
    """To the nearest stroke (x, z, x, z), but at most `limit`. If `filled`, negative inside them. `xs` must rise."""
    for y in range(len(out)):
        _distance_row(out[y], xs[y % len(xs)], zs[y], strokes, limit, filled)


@inlined
def _distance_row(line: Array, xs: Array, z: float, strokes: Array, limit: float, filled: bool) -> None:
    margin = 1.01 * limit  # so that rounding never decides whether a stroke counts
    for x in range(len(line)):
        line[x] = limit * limit
    for i in range(len(strokes)):
        x0, z0, x1, z1 = strokes[i, 0], strokes[i, 1], strokes[i, 2], strokes[i, 3]
        if min(z0, z1) - margin <= z <= max(z0, z1) + margin:
            first, last = _count_below(xs, min(x0, x1) - margin), _count_below(xs, max(x0, x1) + margin)
            near, across, run, rise, dz = line[first:last], xs[first:last], _f32(x1 - x0), _f32(z1 - z0), _f32(z - z0)
            rate = _f32(1) / max(run * run + rise * rise, _f32(1e-20))
            for x in range(len(near)):
                dx = _f32(across[x] - x0)
                along = min(max((dx * run + dz * rise) * rate, _f32(0)), _f32(1))
                side, down = dx - along * run, dz - along * rise
                near[x] = min(near[x], side * side + down * down)
    for x in range(len(line)):
        line[x] = np.sqrt(line[x])
    for i in range(len(strokes) if filled else 0):
        x0, z0, x1, z1 = strokes[i, 0], strokes[i, 1], strokes[i, 2], strokes[i, 3]
        if (z0 > z) != (z1 > z):
            for x in range(_count_below(xs, x0 + (x1 - x0) * (z - z0) / (z1 - z0))):
                line[x] = -line[x]


@inlined
def _count_below(rising: Array, bound: float) -> int:
    low, high = 0, len(rising)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if rising[middle] < bound else (low, middle)
    return low
