"""From a mesh's surface to the texels of its atlas."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Floats2, Floats3, Ints1, Ints2, OutFloats2
from builder_api.kernels.jit import helper, inlined, kernel

Edge = tuple[float, float, float]

_MARGIN = 1.5  # texels around a chart over which its surface goes on, so that filtering finds no step at a seam
_GRID = 256  # cells a side in which occlusion is looked for


@inlined
def _edges(x0: float, y0: float, x1: float, y1: float, x2: float, y2: float) -> tuple[Edge, Edge, Edge]:
    """For each corner, its share at (x, y) as ax + by + c."""
    scale = 1 / ((x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0))
    return (
        ((y1 - y2) * scale, (x2 - x1) * scale, (x1 * y2 - x2 * y1) * scale),
        ((y2 - y0) * scale, (x0 - x2) * scale, (x2 * y0 - x0 * y2) * scale),
        ((y0 - y1) * scale, (x1 - x0) * scale, (x0 * y1 - x1 * y0) * scale),
    )


@inlined
def _span(edges: tuple[Edge, Edge, Edge], y: int, margin: float, left: float, right: float) -> range:
    """The whole x between `left` and `right` that are inside a triangle, or within a margin of it."""
    for a, b, c in edges:
        at_zero = b * y + c + (margin * np.sqrt(a * a + b * b) if margin else 0.0)
        if a > 0:
            left = max(left, -at_zero / a)
        elif a < 0:
            right = min(right, -at_zero / a)
        elif not at_zero >= 0:
            right = -np.inf
    return range(int(np.ceil(left)), int(np.floor(right)) + 1) if left <= right else range(0)


@kernel
def cover(uvs: Floats2, size: int) -> tuple[Array, Array, Array, int, int]:
    """From a UV for each corner: each texel's triangle, and the shares of that triangle's second and third corners.

    Texels between charts take after the nearest, which is given next. Last come the number of texels on the surface,
    and the number that are so twice.
    """
    owners, shares = np.full(size * size, -1, np.int32), np.zeros((size * size, 2), np.float32)
    outside, twice = np.full(size * size, np.inf, np.float32), 0
    for t in range(len(uvs) // 3):
        shift_u = np.floor((uvs[3 * t, 0] + uvs[3 * t + 1, 0] + uvs[3 * t + 2, 0]) / 3)
        shift_v = np.floor((uvs[3 * t, 1] + uvs[3 * t + 1, 1] + uvs[3 * t + 2, 1]) / 3)
        x0, y0 = (uvs[3 * t, 0] - shift_u) * size - 0.5, (uvs[3 * t, 1] - shift_v) * size - 0.5
        x1, y1 = (uvs[3 * t + 1, 0] - shift_u) * size - 0.5, (uvs[3 * t + 1, 1] - shift_v) * size - 0.5
        x2, y2 = (uvs[3 * t + 2, 0] - shift_u) * size - 0.5, (uvs[3 * t + 2, 1] - shift_v) * size - 0.5
        if not abs((x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)) > 1e-9:
            continue
        edges = first, second, third = _edges(x0, y0, x1, y1, x2, y2)
        h0, h1, h2 = (
            1 / np.sqrt(first[0] * first[0] + first[1] * first[1]),
            1 / np.sqrt(second[0] * second[0] + second[1] * second[1]),
            1 / np.sqrt(third[0] * third[0] + third[1] * third[1]),
        )
        left, right = max(min(x0, x1, x2) - _MARGIN, -size), min(max(x0, x1, x2) + _MARGIN, 2 * size - 1)
        top, bottom = max(min(y0, y1, y2) - _MARGIN, -size), min(max(y0, y1, y2) + _MARGIN, 2 * size - 1)
        for y in range(int(np.ceil(top)), int(np.floor(bottom)) + 1):
            row = y % size * size
            for x in _span(edges, y, _MARGIN, left, right):
                texel = np.uint64(row + (x + size if x < 0 else x - size if x >= size else x))
                b, c = second[0] * x + second[1] * y + second[2], third[0] * x + third[1] * y + third[2]
                beyond = -min((1 - b - c) * h0, b * h1, c * h2)
                twice += beyond < -0.01 and outside[texel] < -0.01
                if beyond < outside[texel]:
                    b, c = _within(b, c, 30.0)
                    outside[texel], owners[texel], shares[texel, 0], shares[texel, 1] = beyond, t, b, c
    sources = _pad(owners, shares, size)
    covered = 0
    for distance in outside:
        covered += int(distance <= 0)
    return owners, shares, sources, covered, twice


@inlined
def _within(b: float, c: float, widths: float) -> tuple[float, float]:
    """Shares that lie more than so many widths outside a sliver are brought back to its edge."""
    if min(1 - b - c, b, c) >= -widths:
        return b, c
    total = max(1 - b - c, 0.0) + max(b, 0.0) + max(c, 0.0)
    return max(b, 0.0) / total, max(c, 0.0) / total


@helper
def _pad(owners: Array, shares: Array, size: int) -> Array:
    sources, steps = np.empty(size * size, np.int32), np.empty(size * size, np.int32)
    for own in range(size * size):  # numpy's ways take seconds to compile
        sources[own], steps[own] = own, (owners[own] < 0) << 20
    for way in (1, -1):
        for row in range(size):
            for column in range(size):
                at = row * size + column if way > 0 else size * size - 1 - row * size - column
                texel = np.uint64(at)  # or numba would test each index for being negative
                if steps[texel]:
                    beside, above = np.uint64(at - way * (column > 0)), np.uint64(at - way * size * (row > 0))
                    source = beside if steps[beside] < steps[above] else above
                    if steps[source] + 1 < steps[texel]:
                        steps[texel], sources[texel] = steps[source] + 1, sources[source]
    for at in range(size * size):
        if steps[at]:
            source = np.uint64(sources[at])
            owners[at], shares[at, 0], shares[at, 1] = owners[source], shares[source, 0], shares[source, 1]
    return sources


@kernel
def interpolate(out: OutFloats2, owners: Ints1, shares: Floats2, by_corner: Floats3, as_unit: bool) -> None:
    """What `cover` gave, and (triangle, corner, 1 to 3) values, to each texel's value."""
    if out.shape[1] == 1:
        for texel in range(len(out)):
            out[texel, 0] = _between(by_corner, np.uint32(max(owners[texel], 0)), 0, shares[texel, 0], shares[texel, 1])
        return
    for texel in range(len(out)):
        t, b, c = np.uint32(max(owners[texel], 0)), shares[texel, 0], shares[texel, 1]
        if as_unit and min(np.float32(1) - b - c, b, c) < -1:
            near = _within(b, c, 1.0)
            b, c = np.float32(near[0]), np.float32(near[1])
        x, y = _between(by_corner, t, 0, b, c), _between(by_corner, t, 1, b, c)
        if out.shape[1] == 2:
            out[texel, 0], out[texel, 1] = x, y
            continue
        z = _between(by_corner, t, 2, b, c)
        scale = np.float32(1) / np.sqrt(x * x + y * y + z * z + np.float32(1e-30)) if as_unit else np.float32(1)
        out[texel, 0], out[texel, 1], out[texel, 2] = x * scale, y * scale, z * scale


@inlined
def _between(by_corner: Array, t: np.uint32, i: int, b: np.float32, c: np.float32) -> np.float32:
    first = by_corner[t, 0, i]
    return np.float32(first + (by_corner[t, 1, i] - first) * b + (by_corner[t, 2, i] - first) * c)


@kernel
def openness(
    points: Floats2, triangles: Ints2, spots: Floats2, normals: Floats2, frames: Floats3, reach: float
) -> Array:
    """For each spot: the light that arrives unhindered over `reach`, and all the light, along each frame's third axis.

    Everything lies within 1 of the origin. Seen along an axis, the surface becomes a column of bits for each cell, so
    a ray is a test of a few words.
    """
    light, columns = np.zeros((len(spots), 2), np.int32), np.empty((_GRID, _GRID, _GRID // 64), np.uint64)
    half, seen, full = np.float32(_GRID / 2 - 3), np.empty((len(points), 3)), ~np.uint64(0)
    for frame in frames:
        columns[:] = 0
        for i in range(len(points)):
            for axis in range(3):
                seen[i, axis] = _along(points, i, frame, axis) * half + _GRID / 2
        for t in range(len(triangles)):
            _voxelise(columns, seen, triangles[t, 0], triangles[t, 1], triangles[t, 2])
        for i in range(len(spots)):
            facing = _along(normals, i, frame, 2)
            # Lifted a little, so that a surface does not shade itself.
            x = _cell(_along(spots, i, frame, 0) * half + _along(normals, i, frame, 0) * 1.3 + 0.5)
            y = _cell(_along(spots, i, frame, 1) * half + _along(normals, i, frame, 1) * 1.3 + 0.5)
            z, cells = _cell(_along(spots, i, frame, 2) * half + facing * 1.3), int(reach * half) + 1
            low, high = (z + 1, min(z + cells, _GRID - 1)) if facing > 0 else (max(z - cells, 0), z - 1)
            hits = np.uint64(0)
            for word in range(low >> 6, (high >> 6) + 1):
                wanted = (full << np.uint64(max(low - 64 * word, 0))) & (
                    full >> np.uint64(max(64 * word + 63 - high, 0))
                )
                hits |= columns[np.uint64(y), np.uint64(x), np.uint64(word)] & wanted
            weight = int(abs(facing) * 1024) + 1
            light[i, 0], light[i, 1] = light[i, 0] + weight * (hits == 0), light[i, 1] + weight
    return light


@inlined
def _along(rows: Array, i: int, frame: Array, axis: int) -> np.float32:
    return np.float32(rows[i, 0] * frame[axis, 0] + rows[i, 1] * frame[axis, 1] + rows[i, 2] * frame[axis, 2])


@inlined
def _cell(place: float | np.float32) -> int:
    return min(max(int(place + _GRID / 2), 0), _GRID - 1)


@inlined
def _voxelise(columns: Array, seen: Array, a: int, b: int, c: int) -> None:
    top, bottom = min(seen[a, 1], seen[b, 1], seen[c, 1]), max(seen[a, 1], seen[b, 1], seen[c, 1])
    left, right = min(seen[a, 0], seen[b, 0], seen[c, 0]), max(seen[a, 0], seen[b, 0], seen[c, 0])
    first_row, last_row = max(int(np.ceil(top)), 0), min(int(bottom), _GRID - 1)
    if first_row > last_row or np.ceil(left) > right:  # it falls between the cells
        return
    edges = _, second, third = _edges(seen[a, 0], seen[a, 1], seen[b, 0], seen[b, 1], seen[c, 0], seen[c, 1])
    if abs(second[0]) + abs(second[1]) < 1e9:
        to_b, to_c = seen[b, 2] - seen[a, 2], seen[c, 2] - seen[a, 2]
        across, down = to_b * second[0] + to_c * third[0], to_b * second[1] + to_c * third[1]
        origin = seen[a, 2] + to_b * second[2] + to_c * third[2]
        for y in range(first_row, last_row + 1):
            level = origin + down * y
            for x in _span(edges, y, 0.0, max(left, 0.0), min(right, _GRID - 1.0)):
                z = np.uint64(int(level + across * x) & (_GRID - 1))
                columns[np.uint64(y), np.uint64(x), z >> np.uint64(6)] |= np.uint64(1) << (z & np.uint64(63))
