"""Finding what is the same, and what is connected."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Ints1, Ints2, Words2
from builder_api.kernels.jit import helper, inlined, kernel


def weld_columns(*arrays: Array | None) -> tuple[Array, Array]:
    """`weld` for arrays side by side, each of one length: float32, or whole numbers. -0 is the same as 0."""
    given = [array[:, None] if array.ndim == 1 else array for array in arrays if array is not None]
    columns = [(a + np.float32(0)).view(np.uint32) if a.dtype == np.float32 else a.astype(np.uint32) for a in given]
    return weld(columns[0] if len(columns) == 1 else np.concatenate(columns, axis=1))


@kernel
def weld(rows: Words2) -> tuple[Array, Array]:
    """Each row's group of equal rows, and each group's first row. Groups are numbered as they first appear."""
    count, width = rows.shape
    size = 16
    while size < 2 * count:
        size *= 2
    table = np.full(size, -1, np.int32)
    groups, firsts, found = np.empty(count, np.int32), np.empty(count, np.int32), 0
    for row in range(count):
        mixed = np.uint64(0)
        for column in range(width):
            mixed = (mixed ^ np.uint64(rows[row, column])) * np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(32)
        place = int(np.int64(mixed) & (size - 1))
        while table[place] >= 0 and not _same(rows, row, table[place]):
            place = (place + 1) & (size - 1)
        if table[place] < 0:
            table[place], firsts[found], groups[row] = row, row, found
            found += 1
        else:
            groups[row] = groups[table[place]]
    return groups, firsts[:found]


@inlined
def _same(rows: Array, first: int, second: int) -> bool:
    differences = 0
    for column in range(rows.shape[1]):
        differences |= rows[first, column] ^ rows[second, column]
    return differences == 0


@inlined
def following(corner: int) -> int:
    """The next corner of the same triangle. Corner `3 * t + i` also names the edge that leaves it."""
    return corner - 2 if corner % 3 == 2 else corner + 1


def all_following(count: int) -> Array:
    return np.arange(count, dtype=np.int32).reshape(-1, 3)[:, [1, 2, 0]].ravel()


@helper
def group_by(keys: Array, count: int) -> tuple[Array, Array]:
    """The places at which key k stands are `members[starts[k] : starts[k + 1]]`."""
    starts = np.zeros(count + 2, np.int32)
    for key in keys:
        starts[key + 2] += 1
    for key in range(count):
        starts[key + 2] += starts[key + 1]
    members = np.empty(len(keys), np.int32)
    for place in range(len(keys)):
        members[starts[keys[place] + 1]] = place
        starts[keys[place] + 1] += 1
    return starts, members


@kernel
def twins(triangles: Ints2, vertex_count: int) -> Array:
    """For each edge, one that runs the other way between the same vertices, or -1."""
    corners = triangles.reshape(-1)
    starts, members = group_by(corners, vertex_count)
    found, ends = np.full(len(corners), -1, np.int32), np.empty(len(corners), np.int32)
    for first in range(0, len(corners), 3):
        ends[first], ends[first + 1], ends[first + 2] = corners[first + 1], corners[first + 2], corners[first]
    for edge in range(len(corners)):
        start, end = corners[edge], ends[edge]
        # Of the two ends, search around the quieter: the middle of a fan may have thousands of edges.
        if found[edge] < 0 and starts[end + 1] - starts[end] <= starts[start + 1] - starts[start]:
            for place in range(starts[end], starts[end + 1]):
                other = np.uint32(members[np.uint32(place)])
                if ends[other] == start and found[other] < 0:
                    found[edge], found[other] = other, edge
                    break
    return found


@kernel
def components(count: int, firsts: Ints1, seconds: Ints1) -> Array:
    """Numbers from 0 that are the same for things joined by a chain of (first, second) links."""
    parents = np.arange(count).astype(np.int32)
    for link in range(len(firsts)):
        a, b = _root(parents, firsts[link]), _root(parents, seconds[link])
        parents[max(a, b)] = min(a, b)
    labels, found = np.empty(count, np.int32), 0
    for thing in range(count):
        if parents[thing] == thing:
            labels[thing] = found
            found += 1
        else:
            labels[thing] = labels[parents[thing]]
    return labels


@inlined
def _root(parents: Array, thing: int) -> int:
    while parents[thing] != thing:
        parents[thing] = parents[parents[thing]]
        thing = parents[thing]
    return thing
