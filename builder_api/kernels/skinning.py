"""Which bone lies under each vertex, and distances along a surface."""

from typing import TypeAlias

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Floats1, Floats2, Floats3, Ints1, Ints2, OutFloats1
from builder_api.kernels.jit import inlined, kernel
from builder_api.kernels.threads import in_parallel

Triple: TypeAlias = tuple[float, float, float]

_LEAF = 4  # triangles
_TRIES = 8  # bones for each vertex, nearest first
_DEPTH = 1e-3  # of the way to a bone
_GRAZING = 0.05  # the cosine up to which a bone counts as under the surface, and not over it


class Sight:
    """Lines of sight inside a mesh. `pieces` numbers each vertex's connected surface."""

    def __init__(self, points: Array, normals: Array, pieces: Array, triangles: Array) -> None:
        self.points = points
        self._mesh = (points, normals, pieces, *_box_tree(points, pieces, triangles)) if len(triangles) else None

    def bones_under(self, vertices: Array, bones: Array) -> Array:
        """For each vertex, the nearest bone that it reaches without leaving its own piece, or -1.

        A bone is a row of two points, and there must be one.
        """
        found = np.full(len(vertices), -1, np.int32)

        def work(start: int, stop: int) -> None:
            if self._mesh:
                found[start:stop] = _bones_under(*self._mesh, bones, vertices[start:stop])

        in_parallel(work, len(vertices), 100)
        return found


def _box_tree(points: Array, pieces: Array, triangles: Array) -> tuple[Array, Array]:
    """The triangles reordered, and boxes over them: 2i and 2i + 1 lie in box i. The piece is a fourth dimension."""
    corners = np.take(np.column_stack([points, pieces]).astype(np.float32), triangles.T, axis=0)
    low, high = corners.min(axis=0), corners.max(axis=0)
    middles = np.ascontiguousarray((low + high).T[:3])
    middles -= middles.min(axis=1, keepdims=True)
    cells = (middles * (1023 / (middles.max() or 1))).astype(np.int64)
    for shift, mask in ((16, 0x030000FF), (8, 0x0300F00F), (4, 0x030C30C3), (2, 0x09249249)):  # a Z-order curve
        cells = (cells | cells << shift) & mask
    order = np.argsort(low[:, 3].astype(np.int64) << 30 | cells[0] << 2 | cells[1] << 1 | cells[2], kind="stable")
    leaves = 1 << ((len(order) - 1) // _LEAF).bit_length()
    boxes = np.full((leaves * _LEAF, 8), np.inf, np.float32)
    boxes[: len(order)] = np.hstack([low, -high])[order]  # negated, so that one minimum merges both corners
    levels = [boxes]
    while len(levels[-1]) > 1:
        levels.append(np.minimum(levels[-1][::2], levels[-1][1::2]))
    return triangles[order], np.vstack([levels[-1], *(level for level in levels[::-1] if len(level) <= leaves)])


@kernel
def _bones_under(
    points: Floats2,
    normals: Floats2,
    pieces: Ints1,
    triangles: Ints2,
    tree: Floats2,
    bones: Floats3,
    vertices: Ints1,
) -> Array:
    found, squares = np.full(len(vertices), -1, np.int32), np.empty(len(bones))
    for place, vertex in enumerate(vertices):
        for bone in range(len(bones)):
            way = _to_bone(points, vertex, bones, bone)
            square, rise = _dot(way, way), _dot(way, _row(normals, vertex))
            squares[bone] = square if rise <= 0 or rise * rise <= _GRAZING**2 * square else np.inf
        for _ in range(_TRIES):
            best = 0
            for bone in range(len(bones)):
                best = bone if squares[bone] < squares[best] else best
            if squares[best] == np.inf:
                break
            # From just under the surface, so that a way that only grazes it, or leaves by a sharp edge, is caught.
            depth, (x, y, z) = _DEPTH * np.sqrt(squares[best]), _row(normals, vertex)
            inset = depth * x, depth * y, depth * z
            origin, way = _minus(_row(points, vertex), inset), _to_bone(points, vertex, bones, best)
            way = way[0] + inset[0], way[1] + inset[1], way[2] + inset[2]
            if _is_clear(points, pieces, triangles, tree, pieces[vertex], origin, way):
                found[place] = best
                break
            squares[best] = np.inf
    return found


@kernel
def nearest_bones(points: Floats2, bones: Floats3) -> Array:
    found = np.zeros(len(points), np.int32)
    for vertex in range(len(points)):
        least = np.inf
        for bone in range(len(bones)):
            way = _to_bone(points, vertex, bones, bone)
            if _dot(way, way) < least:
                least, found[vertex] = _dot(way, way), bone
    return found


@kernel
def bone_distances(points: Floats2, bones: Floats3, chosen: Ints1) -> Array:
    """From each point to the bone chosen for it."""
    distances = np.empty(len(points), np.float32)
    for vertex in range(len(points)):
        way = _to_bone(points, vertex, bones, chosen[vertex])
        distances[vertex] = np.sqrt(_dot(way, way))
    return distances


@kernel
def spread(starts: Ints1, neighbours: Ints1, lengths: Floats1, costs: OutFloats1, limit: float) -> Array:
    """Lower each cost to that of the cheapest way there that is under `limit`. Gives the vertex where each began.

    The edges from vertex v are those from `starts[v]` to `starts[v + 1]`. A vertex with a negative cost is a wall.
    """
    count = len(costs)
    origins, waiting, is_waiting = np.empty(count, np.int32), np.empty(count + 1, np.int32), np.zeros(count, np.bool_)
    head = tail = 0
    for vertex in range(count):
        origins[vertex] = vertex
        if 0 <= costs[vertex] < limit:
            waiting[tail], is_waiting[vertex] = vertex, True
            tail += 1
    while head != tail:
        vertex, head = waiting[head], 0 if head == count else head + 1
        is_waiting[vertex] = False
        for edge in range(starts[vertex], starts[vertex + 1]):
            other, cost = neighbours[edge], costs[vertex] + lengths[edge]
            if cost < costs[other] and cost < limit:
                costs[other], origins[other] = cost, origins[vertex]
                if not is_waiting[other]:
                    waiting[tail], is_waiting[other] = other, True
                    tail = 0 if tail == count else tail + 1
    return origins


@inlined
def _dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def _cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inlined
def _minus(a: Triple, b: Triple) -> Triple:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inlined
def _row(points: Array, row: int) -> Triple:
    return np.float64(points[row, 0]), np.float64(points[row, 1]), np.float64(points[row, 2])


@inlined
def _to_bone(points: Array, vertex: int, bones: Array, bone: int) -> Triple:
    """The shortest way from a vertex to a bone."""
    head = _row(bones[bone], 0)
    way, span = _minus(head, _row(points, vertex)), _minus(_row(bones[bone], 1), head)
    along = min(max(-_dot(way, span) / (_dot(span, span) + 1e-30), 0.0), 1.0)
    return way[0] + along * span[0], way[1] + along * span[1], way[2] + along * span[2]


@inlined
def _is_clear(
    points: Array, pieces: Array, triangles: Array, tree: Array, piece: int, origin: Triple, way: Triple
) -> bool:
    leaves, box = len(tree) // 2, 1
    inverse = 1 / (way[0] or 1e-30), 1 / (way[1] or 1e-30), 1 / (way[2] or 1e-30)
    while box:
        enters, exits = 0.0, 1.0
        for axis in range(3):
            low = (tree[box, axis] - origin[axis]) * inverse[axis]
            high = (-tree[box, axis + 4] - origin[axis]) * inverse[axis]
            enters, exits = max(enters, min(low, high)), min(exits, max(low, high))
        if enters <= exits and tree[box, 3] <= piece <= -tree[box, 7]:
            if box < leaves:
                box *= 2
                continue
            for face in range((box - leaves) * _LEAF, min((box - leaves + 1) * _LEAF, len(triangles))):
                if pieces[triangles[face, 0]] == piece and _crosses(points, triangles, face, origin, way):
                    return False
        while box & 1:  # up, to the next box that has not been tried
            box >>= 1
        box += box > 0
    return True


@inlined
def _crosses(points: Array, triangles: Array, face: int, origin: Triple, way: Triple) -> bool:
    corner = _row(points, triangles[face, 0])
    first, second = _minus(_row(points, triangles[face, 1]), corner), _minus(_row(points, triangles[face, 2]), corner)
    offset = _minus(origin, corner)
    p, q = _cross(way, second), _cross(offset, first)
    scale = 1 / _dot(first, p)
    u, v, along = _dot(offset, p) * scale, _dot(way, q) * scale, _dot(second, q) * scale
    return u >= -1e-6 and v >= -1e-6 and u + v <= 1 + 1e-6 and 1e-7 < along < 1 - 1e-3
