"""The surface of a field of blobs, a plane of samples at a time, so that all the work stays in the cache.

A blob is a row: its start (3); a matrix (9) that takes a step from there into a space where it reaches 1; in that
space, the way to its end (3); how far it reaches at its end; its strength; and whether it is a plain ball.
"""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Floats1, Floats2, Ints1, Ints2, OutFloats2, OutWords1
from builder_api.kernels.jit import inlined, kernel

LEVEL = 0.3
COLUMNS = 18

_f32, _u32 = np.float32, np.uint32
_LANES = 8


@inlined
def _share(blob: Array, x: np.float32, y: np.float32, z: np.float32) -> np.float32:
    """1 less the squared distance from a blob's axis, in units of its reach there. The point is from its start."""
    a = blob[3] * x + (blob[4] * y + blob[5] * z)
    b = blob[6] * x + (blob[7] * y + blob[8] * z)
    c = blob[9] * x + (blob[10] * y + blob[11] * z)
    length = blob[12] * blob[12] + blob[13] * blob[13] + blob[14] * blob[14] + _f32(1e-20)
    along = min(max((a * blob[12] + b * blob[13] + c * blob[14]) * (_f32(1) / length), _f32(0)), _f32(1))
    a, b, c = a - along * blob[12], b - along * blob[13], c - along * blob[14]
    reach = _f32(1) + (blob[15] - _f32(1)) * along
    return _f32(_f32(1) - (a * a + b * b + c * c) / (reach * reach))


@inlined
def _bump(share: np.float32) -> np.float32:
    share = max(share, _f32(0))
    return share * share * share


@kernel
def add_fields(sums: OutFloats2, points: Floats2, blobs: Floats2, owners: Ints1) -> None:
    """Add each blob's field, at (3, n) points, to the row of `sums` that its owner names."""
    xs, ys, zs = points[0], points[1], points[2]
    for number in range(len(blobs)):
        blob, row = blobs[number].copy(), sums[owners[number]]
        for i in range(len(row)):
            row[i] += blob[16] * _bump(_share(blob, xs[i] - blob[0], ys[i] - blob[1], zs[i] - blob[2]))


@inlined
def _fill(
    plane: Array, spans: Array, blobs: Array, boxes: Array, xs: Array, ys: Array, z: int, depth: np.float32
) -> None:
    """One plane's field. `spans` has the stretch of each row that may be other than 0."""
    for y in range(len(plane)):
        plane[y, spans[y, 0] : spans[y, 1]] = 0
        spans[y, 0], spans[y, 1] = plane.shape[1], 0
    pitch = xs[1] - xs[0]
    for number in range(len(blobs)):
        if boxes[number, 2] <= z < boxes[number, 5]:
            blob = blobs[number]
            x0, dz, scale, strength = blob[0], depth - blob[2], blob[3] * blob[3], blob[16]
            for y in range(boxes[number, 1], boxes[number, 4]):
                left, right, dy = boxes[number, 0], boxes[number, 3], ys[y] - blob[1]
                rest = _f32(1) - (dy * dy + dz * dz) * scale
                if blob[17]:
                    if rest <= 0:
                        continue
                    half, middle = np.sqrt(rest / scale) / pitch, (x0 - xs[0]) / pitch
                    left, right = max(left, int(middle - half)), min(right, int(middle + half) + 2)
                left, right = left & -_LANES, (right + _LANES - 1) & -_LANES  # whole vectors, with no remainder loop
                spans[y, 0], spans[y, 1] = min(spans[y, 0], left), max(spans[y, 1], right)
                row, along = plane[y, left:right], xs[left:right]
                if blob[17]:
                    for x in range(len(row)):
                        dx = along[x] - x0
                        row[x] += strength * _bump(rest - dx * dx * scale)
                else:
                    for x in range(len(row)):
                        row[x] += strength * _bump(_share(blob, along[x] - x0, dy, dz))


@kernel
def march(
    vertices: OutFloats2, normals: OutFloats2, corners: OutWords1, blobs: Floats2, boxes: Ints2, xs: Floats1,
    ys: Floats1, zs: Floats1, floor: float, cases: Ints2, own: int, side: float, margin: float,
) -> tuple[int, int]:  # fmt: skip
    """Fill in the surface. Gives the numbers of vertices and corners, or -1 if there is no room for them.

    `boxes` has each blob's first and last samples, which leave two free on every side. The number of `xs` is a multiple
    of 8. Nothing lies below `floor`. Only the first `own` blobs give the surface. Any others confine it: to where their
    field is over LEVEL by `margin` with a `side` of 1, or as far under it with -1.
    """
    width, height = len(xs), len(ys)
    field, spans = np.zeros((5, height, width), np.float32), np.zeros((5, height, 2), np.int64)
    inside, codes = np.zeros((2, height, width + _LANES), np.uint8), np.zeros(width, np.uint8)
    marked = np.zeros((2, height, 2), np.int64)
    numbers, offsets = np.empty(2 * height * width * 3, np.uint32), np.empty((2, 12), np.int64)
    for parity in range(2):
        for edge in range(12):  # as cube_cases lists them; an edge is kept at its higher end
            axis, low, high = edge // 4, edge & 1, edge >> 1 & 1
            dx, dy, dz = (1, low, high) if axis == 0 else (low, 1, high) if axis == 1 else (low, high, 1)
            offsets[parity, edge] = ((((parity + dz) & 1) * height + dy) * width + dx) * 3 + axis
    words, count, filled = codes.view(np.uint64), 0, 0
    lowest = 0
    while lowest < height and ys[lowest] < floor:
        lowest += 1
    for z in range(len(zs) - 2):
        for is_other in range(1 + (own < len(blobs))):  # four planes take turns, and the fifth is for the others
            into, first, last = (4, own, len(blobs)) if is_other else ((z + 2) & 3, 0, own)
            _fill(field[into], spans[into], blobs[first:last], boxes[first:last], xs, ys, z + 2, zs[z + 2])
        if own < len(blobs):
            _confine(field[(z + 2) & 3], spans[(z + 2) & 3], field[4], _f32(side), _f32(LEVEL - margin))
        back, front, reached = inside[z & 1], inside[(z + 1) & 1], spans[(z + 1) & 3]
        _mark(front, marked[(z + 1) & 1], field[(z + 1) & 3], reached, lowest)
        for y in range(1, height - 2):
            left = min(marked[0, y, 0], marked[0, y + 1, 0], marked[1, y, 0], marked[1, y + 1, 0])
            right = max(marked[0, y, 1], marked[0, y + 1, 1], marked[1, y, 1], marked[1, y + 1, 1])
            if left >= right:
                continue
            if count + 3 * width > len(vertices) or filled + 15 * width > len(corners):
                return -1, -1
            left = max(left - _LANES, 0)
            _code(codes[left:right], back[y, left:], back[y + 1, left:], front[y, left:], front[y + 1, left:])
            for word in range(left // _LANES, right // _LANES):
                if words[word] == 0 or words[word] == ~np.uint64(0):
                    continue
                for x in range(word * _LANES, (word + 1) * _LANES):
                    case = codes[_u32(x)]
                    if case == 0 or case == 255:
                        continue
                    cell = (y * width + x) * 3
                    for axis in range(3):  # the three edges that end at the cube's highest corner are new
                        if (case >> 7) != (case >> (7 - (1 << axis))) & 1:
                            numbers[_u32(cell + offsets[z & 1, 4 * axis + 3])] = count
                            _vertex(
                                vertices, normals, count, field, xs, ys, zs, x + 1, y + 1, z + 1, axis, lowest, floor
                            )
                            count += 1
                    for i in range(3 * cases[case, 0]):
                        corners[_u32(filled + i)] = numbers[_u32(cell + offsets[z & 1, _u32(cases[case, i + 1])])]
                    filled += 3 * cases[case, 0]
    return count, filled


@inlined
def _confine(plane: Array, spans: Array, other: Array, side: np.float32, level: np.float32) -> None:
    for y in range(len(plane)):
        row, bound = plane[y, spans[y, 0] : spans[y, 1]], other[y, spans[y, 0] : spans[y, 1]]
        for x in range(len(row)):
            row[x] = min(row[x], level + side * (bound[x] - _f32(LEVEL)))


@inlined
def _mark(inside: Array, marked: Array, plane: Array, spans: Array, lowest: int) -> None:
    for y in range(len(plane)):
        inside[y, marked[y, 0] : marked[y, 1]] = 0
        left, right = (spans[y, 0], spans[y, 1]) if y >= lowest and spans[y, 1] else (plane.shape[1], 0)
        marked[y, 0], marked[y, 1], flags, row = left, right, inside[y, left:right], plane[y, left:right]
        for x in range(len(row)):
            flags[x] = row[x] > _f32(LEVEL)


@inlined
def _code(codes: Array, a: Array, b: Array, c: Array, d: Array) -> None:
    for x in range(len(codes)):
        codes[x] = (a[x] | b[x] << 2 | c[x] << 4 | d[x] << 6) | (
            a[x + 1] | b[x + 1] << 2 | c[x + 1] << 4 | d[x + 1] << 6
        ) << 1


@inlined
def _slope(field: Array, x: int, y: int, z: int) -> tuple[np.float32, np.float32, np.float32]:
    i, j, k = _u32(x), _u32(y), _u32(z & 3)
    across = field[k, j, _u32(x - 1)] - field[k, j, _u32(x + 1)]
    return (
        across,
        field[k, _u32(y - 1), i] - field[k, _u32(y + 1), i],
        field[_u32((z - 1) & 3), j, i] - field[_u32((z + 1) & 3), j, i],
    )


@inlined
def _vertex(
    vertices: Array, normals: Array, count: int, field: Array, xs: Array, ys: Array, zs: Array, x: int, y: int, z: int,
    axis: int, lowest: int, floor: float,
) -> None:  # fmt: skip
    """On the edge that arrives at a sample along an axis."""
    x0, y0, z0, at = x - (axis == 0), y - (axis == 1), z - (axis == 2), _u32(count)
    low, high = field[_u32(z0 & 3), _u32(y0), _u32(x0)], field[_u32(z & 3), _u32(y), _u32(x)]
    # Never quite at a sample, where it would meet the vertices of other edges.
    along = min(max((_f32(LEVEL) - low) / (high - low), _f32(0.002)), _f32(0.998))
    (a, b, c), (d, e, f) = _slope(field, x0, y0, z0), _slope(field, x, y, z)
    a, b, c = a + (d - a) * along, b + (e - b) * along, c + (f - c) * along
    height, length = ys[_u32(y0)] + (ys[_u32(y)] - ys[_u32(y0)]) * along, np.sqrt(a * a + b * b + c * c)
    if y0 < lowest and (low > _f32(LEVEL) or height < floor):
        a, b, c, height, length = _f32(0), _f32(-1), _f32(0), _f32(floor), _f32(1)
    if not length > _f32(1e-12):
        b = length = _f32(1)
    vertices[at, 0], vertices[at, 1] = xs[_u32(x0)] + (xs[_u32(x)] - xs[_u32(x0)]) * along, height
    vertices[at, 2], length = zs[_u32(z0)] + (zs[_u32(z)] - zs[_u32(z0)]) * along, _f32(1) / length
    normals[at, 0], normals[at, 1], normals[at, 2] = a * length, b * length, c * length
