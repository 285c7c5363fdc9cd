"""Cutting a surface into charts: patches that face one way, and lie flat without overlap."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Floats2, Ints1, Ints2
from builder_api.kernels.jit import helper, inlined, kernel
from builder_api.kernels.weld import following, group_by

_LEAST_FACING = 0.3  # the cosine of the steepest slope that a chart may hold
_LEAST_FILL = 0.6  # of its rectangle, for a large chart


@kernel
def flatten(points: Floats2, triangles: Ints2, twins: Ints1) -> tuple[Array, Array, Array]:
    """Each corner's place in its chart, in metres. Chart i is the triangles `order[starts[i]:starts[i + 1]]`."""
    count = len(triangles)
    normals, areas = _facings(points, triangles)
    sides = _sides(normals, areas, twins)
    _absorb(sides, _patches(sides, twins)[0], normals, areas, twins)
    _trim(sides, normals, twins)
    labels, chart_count = _patches(sides, twins)
    bounds, order = group_by(labels, chart_count)
    total = areas.sum()
    flat, starts = np.empty((3 * count, 2), np.float32), [count]
    waiting = [(int(bounds[chart]), int(bounds[chart + 1])) for chart in range(chart_count)]
    while waiting:
        start, stop = waiting.pop()
        members = order[start:stop]
        area = _project(flat, points, triangles, members, normals, areas, sides[members[0]])
        rim = _rim(members, twins, labels)
        width, height = _straighten(flat, members, rim)
        is_loose = area < _LEAST_FILL * width * height and width * height > total / 100
        is_awkward = (is_loose or width * (width - height) > total / 3) and _widest(flat, members) < 0.7 * width
        first, second = (-1, -1) if is_awkward else _overlap(flat, members, rim, width, height)
        if len(members) == 1 or not (is_awkward or first >= 0):
            starts.append(start)
            continue
        middle = start + _halve(members, flat, points, triangles, first, second, width)
        for triangle in order[middle:stop]:
            labels[triangle] = chart_count
        chart_count += 1
        waiting.append((start, middle))
        waiting.append((middle, stop))
    return flat, order, np.array(starts[::-1], np.int32)


@helper
def _facings(points: Array, triangles: Array) -> tuple[Array, Array]:
    normals, areas = np.zeros((len(triangles), 3)), np.zeros(len(triangles))
    for t in range(len(triangles)):
        x, y, z = facing(points, triangles[t, 0], triangles[t, 1], triangles[t, 2])
        length = np.sqrt(x * x + y * y + z * z)
        if length > 0:
            normals[t, 0], normals[t, 1], normals[t, 2], areas[t] = x / length, y / length, z / length, length / 2
    return normals, areas


@inlined
def facing(points: Array, a: int, b: int, c: int) -> tuple[float, float, float]:
    """A triangle's normal, at twice the length of its area."""
    x, y, z = np.float64(points[a, 0]), np.float64(points[a, 1]), np.float64(points[a, 2])
    ux, uy, uz = points[b, 0] - x, points[b, 1] - y, points[b, 2] - z
    vx, vy, vz = points[c, 0] - x, points[c, 1] - y, points[c, 2] - z
    return uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx


@inlined
def _toward(normals: Array, t: int, side: int) -> float:
    return float(normals[t, side % 3] if side < 3 else -normals[t, side - 3])


@helper
def _sides(normals: Array, areas: Array, twins: Array) -> Array:
    """Which of six ways each triangle faces. Its neighbourhood decides, so that a rough surface is not shredded."""
    smoothed, before = normals.copy(), normals.copy()
    for _ in range(6):
        smoothed, before = before, smoothed
        for t in range(len(normals)):
            x, y, z = before[t, 0], before[t, 1], before[t, 2]
            for edge in range(3 * t, 3 * t + 3):
                other = twins[edge] // 3
                agreement = normals[t, 0] * normals[other, 0] + normals[t, 1] * normals[other, 1]
                if other < 0 or agreement + normals[t, 2] * normals[other, 2] + (areas[t] == 0) < 0.4:
                    other = t
                x, y, z = x + before[other, 0], y + before[other, 1], z + before[other, 2]
            smoothed[t, 0], smoothed[t, 1], smoothed[t, 2] = x, y, z
    sides = np.zeros(len(normals), np.int32)
    for t in range(len(normals)):
        best = -np.inf
        for side in range(6):
            score = _toward(smoothed, t, side) * (1 + 0.01 * side)  # so that rounding never breaks a tie
            if score > best and (_toward(normals, t, side) > _LEAST_FACING or areas[t] == 0):
                best, sides[t] = score, side
    return sides


@helper
def _patches(sides: Array, twins: Array) -> tuple[Array, int]:
    """Numbers for the connected triangles of each side."""
    labels, waiting, found = np.full(len(sides), -1, np.int32), np.empty(len(sides), np.int32), 0
    for seed in range(len(sides)):
        if labels[seed] < 0:
            labels[seed], waiting[0], depth = found, seed, 1
            while depth:
                depth -= 1
                t = waiting[depth]
                for edge in range(3 * t, 3 * t + 3):
                    other = twins[edge] // 3
                    if other >= 0 and labels[other] < 0 and sides[other] == sides[seed]:
                        labels[other], waiting[depth] = found, other
                        depth += 1
            found += 1
    return labels, found


@helper
def _absorb(sides: Array, labels: Array, normals: Array, areas: Array, twins: Array) -> None:
    """Let each patch spread over the scraps beside it that are smaller than itself, as far as they face its way."""
    sizes, scrap = np.zeros(len(sides)), areas.sum() / 200
    for t in range(len(sides)):
        sizes[labels[t]] += areas[t]
    waiting, moves = np.arange(len(sides)).astype(np.int32), np.zeros(len(sides), np.uint8)
    depth, is_waiting = len(sides), np.ones(len(sides), np.bool_)
    while depth:
        depth -= 1
        t = waiting[depth]
        is_waiting[t] = False
        for edge in range(3 * t, 3 * t + 3):
            other = twins[edge] // 3
            is_scrap = other >= 0 and sizes[labels[other]] < min(scrap, sizes[labels[t]]) and moves[other] < 4
            if is_scrap and (_toward(normals, other, sides[t]) > _LEAST_FACING or areas[other] == 0):
                labels[other], sides[other], moves[other] = labels[t], sides[t], moves[other] + 1
                if not is_waiting[other]:
                    waiting[depth], is_waiting[other] = other, True
                    depth += 1


@inlined
def _trim(sides: Array, normals: Array, twins: Array) -> None:
    """A triangle goes over to a side that two of its neighbours have, which takes the teeth off a patch's edge."""
    for _ in range(3):
        for t in range(len(sides)):
            for edge in range(3 * t, 3 * t + 3):
                one, other = twins[edge] // 3, twins[following(edge)] // 3
                is_tooth = min(one, other) >= 0 and sides[one] == sides[other] != sides[t]
                if is_tooth and _toward(normals, t, sides[one]) > _LEAST_FACING:
                    sides[t] = sides[one]


@helper
def _project(
    flat: Array, points: Array, triangles: Array, members: Array, normals: Array, areas: Array, side: int
) -> float:
    """Along the chart's mean normal, if all its triangles face that. It keeps its area, which is returned."""
    x = y = z = area = 0.0
    for t in members:
        x, y, z = x + normals[t, 0] * areas[t], y + normals[t, 1] * areas[t], z + normals[t, 2] * areas[t]
        area += areas[t]
    seen = np.sqrt(x * x + y * y + z * z)
    is_faced = seen > 0
    for t in members:
        is_faced &= areas[t] == 0 or normals[t, 0] * x + normals[t, 1] * y + normals[t, 2] * z > _LEAST_FACING * seen
    if is_faced:
        x, y, z = x / seen, y / seen, z / seen
    else:
        sign, seen = 1.0 if side < 3 else -1.0, abs((x, y, z)[side % 3])
        x, y, z = sign * (side % 3 == 0), sign * (side % 3 == 1), sign * (side % 3 == 2)
    rx, ry, rz = (z, 0.0, -x) if abs(y) < 0.9 else (y, -x, 0.0)
    scale = np.sqrt((area / seen if seen > 0 else 1.0) / (rx * rx + ry * ry + rz * rz))
    rx, ry, rz = rx * scale, ry * scale, rz * scale
    dx, dy, dz = ry * z - rz * y, rz * x - rx * z, rx * y - ry * x  # down, as UVs run
    origin = triangles[members[0], 0]
    for t in members:
        for i in range(3):
            vertex = triangles[t, i]
            px, py = points[vertex, 0] - points[origin, 0], points[vertex, 1] - points[origin, 1]
            pz = points[vertex, 2] - points[origin, 2]
            flat[3 * t + i, 0], flat[3 * t + i, 1] = px * rx + py * ry + pz * rz, px * dx + py * dy + pz * dz
    return area


@helper
def _rim(members: Array, twins: Array, labels: Array) -> Array:
    rim, found = np.empty(3 * len(members), np.int32), 0
    for t in members:
        for edge in range(3 * t, 3 * t + 3):
            if twins[edge] < 0 or labels[twins[edge] // 3] != labels[t]:
                rim[found] = edge
                found += 1
    return rim[:found]


@helper
def _straighten(flat: Array, members: Array, rim: Array) -> tuple[float, float]:
    """Turn a chart to fit a small rectangle from (0, 0), wider than high. Gives that rectangle's size."""
    best, longest, cos, sin = np.inf, 0.0, 1.0, 0.0
    for edge in rim:
        dx, dy = flat[following(edge), 0] - flat[edge, 0], flat[following(edge), 1] - flat[edge, 1]
        length = np.hypot(np.float64(dx), np.float64(dy))
        if length > longest:
            longest, cos, sin = length, dx / length, dy / length
    chosen = (cos, sin)
    for _ in range(12):  # from its longest edge on, by 7.5 degrees
        left, right, top, bottom = np.inf, -np.inf, np.inf, -np.inf
        for edge in rim:
            u, v = flat[edge, 0] * cos + flat[edge, 1] * sin, flat[edge, 1] * cos - flat[edge, 0] * sin
            left, right, top, bottom = min(left, u), max(right, u), min(top, v), max(bottom, v)
        if (right - left) * (bottom - top) < 0.98 * best:
            best, chosen = (right - left) * (bottom - top), (cos, sin) if right - left >= bottom - top else (-sin, cos)
        cos, sin = cos * 0.99144486 - sin * 0.13052619, sin * 0.99144486 + cos * 0.13052619
    cos, sin = chosen
    left, right, top, bottom = np.inf, -np.inf, np.inf, -np.inf
    for t in members:
        for i in range(3 * t, 3 * t + 3):
            flat[i, 0], flat[i, 1] = flat[i, 0] * cos + flat[i, 1] * sin, flat[i, 1] * cos - flat[i, 0] * sin
            left, right = min(left, flat[i, 0]), max(right, flat[i, 0])
            top, bottom = min(top, flat[i, 1]), max(bottom, flat[i, 1])
    for t in members:
        for i in range(3 * t, 3 * t + 3):
            flat[i, 0], flat[i, 1] = flat[i, 0] - left, flat[i, 1] - top
    return right - left, bottom - top


@inlined
def _widest(flat: Array, members: Array) -> float:
    """Of the triangles. If one spans its chart, then halving that makes nothing shorter."""
    widest = 0.0
    for t in members:
        for edge in range(3 * t, 3 * t + 3):
            widest = max(widest, abs(flat[edge, 0] - flat[following(edge), 0]))
    return widest


@inlined
def _cells(flat: Array, t: int, size: float) -> tuple[int, int, int, int]:
    a, b, c = 3 * t, 3 * t + 1, 3 * t + 2
    left, right = min(flat[a, 0], flat[b, 0], flat[c, 0]), max(flat[a, 0], flat[b, 0], flat[c, 0])
    top, bottom = min(flat[a, 1], flat[b, 1], flat[c, 1]), max(flat[a, 1], flat[b, 1], flat[c, 1])
    return int(left / size), int(right / size) + 1, int(top / size), int(bottom / size) + 1


@inlined
def _columns(flat: Array, edge: int, row: int, size: float, slack: float) -> tuple[int, int]:
    """The first cell of a row that an edge comes near, and the one after the last. With none, the first is huge."""
    x, y, end = np.float64(flat[edge, 0]), np.float64(flat[edge, 1]), following(edge)
    dx, dy, top, bottom = flat[end, 0] - x, flat[end, 1] - y, row * size - slack - y, (row + 1) * size + slack - y
    if min(dy, 0.0) > bottom or max(dy, 0.0) < top:
        return 1 << 30, 0
    early, late = (min(max(top / dy, 0.0), 1.0), min(max(bottom / dy, 0.0), 1.0)) if dy else (0.0, 1.0)
    left, right = x + min(dx * early, dx * late), x + max(dx * early, dx * late)
    return int(max(left - slack, 0.0) / size), int((right + slack) / size) + 1


@helper
def _overlap(flat: Array, members: Array, rim: Array, width: float, height: float) -> tuple[int, int]:
    """Two triangles that overlap, or -1. Since none is turned over, an edge of the rim must lie on the other one."""
    if len(members) < 2 or not width * height > 0:
        return -1, -1
    length, slack = 0.0, 2e-6 * width
    for edge in rim:
        length += abs(flat[edge, 0] - flat[following(edge), 0]) + abs(flat[edge, 1] - flat[following(edge), 1])
    size = max(np.sqrt(2 * width * height / len(members)), max(width, height, length / 16) / len(members), 8 * slack)
    columns, most = int(width / size) + 2, int(2 * length / size) + 9 * len(rim)
    keys, owners, entries = np.empty(most, np.int32), np.empty(most, np.int32), 0
    for edge in rim:
        one, other = flat[edge, 1], flat[following(edge), 1]
        for row in range(int(max(min(one, other) - slack, 0.0) / size), int((max(one, other) + slack) / size) + 1):
            left, right = _columns(flat, edge, row, size, slack)
            for column in range(left, min(right, left + most - entries)):
                keys[entries], owners[entries] = row * columns + column, edge // 3
                entries += 1
    starts, held = group_by(keys[:entries], columns * (int(height / size) + 2))
    for t in members:
        left, right, top, bottom = _cells(flat, t, size)
        for row in range(top, bottom):
            first, last = left, right
            if right - left > 2 and starts[row * columns + left] < starts[row * columns + right]:
                first, last = right, left  # a sliver, as in a fan, crosses few of the cells around it
                for edge in range(3 * t, 3 * t + 3):
                    near, far = _columns(flat, edge, row, size, slack)
                    first, last = min(first, near), max(last, far)
            for place in range(starts[row * columns + first], starts[row * columns + last]):
                other = owners[held[place]]
                if other != t and not (_is_clear(flat, t, other, slack) or _is_clear(flat, other, t, slack)):
                    return other, t
    return -1, -1


@inlined
def _is_clear(flat: Array, t: int, other: int, slack: float) -> bool:
    """Whether `other` lies outside one of the edges of `t`."""
    for edge in range(3 * t, 3 * t + 3):
        x, y = np.float64(flat[edge, 0]), np.float64(flat[edge, 1])
        dx, dy, depth = flat[following(edge), 0] - x, flat[following(edge), 1] - y, -np.inf
        for corner in range(3 * other, 3 * other + 3):
            depth = max(depth, (flat[corner, 0] - x) * dy - (flat[corner, 1] - y) * dx)
        if depth <= slack * (abs(dx) + abs(dy)):
            return True
    return False


@helper
def _halve(members: Array, flat: Array, points: Array, triangles: Array, first: int, second: int, width: float) -> int:
    """Reorder into two groups, and give the first one's size: between two that overlap, or else across the middle."""
    kept = 0
    for place in range(len(members)):
        t, beyond = members[place], 0.0
        if first < 0:
            a, b, c = flat[3 * t, 0], flat[3 * t + 1, 0], flat[3 * t + 2, 0]
            beyond = min(a, b, c) + max(a, b, c) - 1.001 * width  # the same for both halves of a quad
        else:
            for axis in range(3):
                here, one, two = 0.0, 0.0, 0.0
                for i in range(3):
                    here += points[triangles[t, i], axis]
                    one, two = one + points[triangles[first, i], axis], two + points[triangles[second, i], axis]
                beyond += (here - (one + two) / 2) * (two - one)
        if beyond < 0:
            members[place], members[kept] = members[kept], t
            kept += 1
    return kept if 0 < kept < len(members) else len(members) // 2
