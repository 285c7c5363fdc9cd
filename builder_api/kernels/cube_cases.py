"""The triangles of marching cubes, worked out so that neighbouring cubes always agree on the face between them."""

from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from builder_api.core.arrays import Array

Edge = tuple[int, int]  # two corners. A corner's bits are its x, y and z.

EDGES: list[Edge] = [(corner, corner | 1 << axis) for axis in range(3) for corner in range(8) if not corner >> axis & 1]


@cache
def cube_cases() -> Array:
    """A row for each set of inside corners: the number of triangles, then three edges for each."""
    table = np.zeros((256, 16), np.int32)
    for case in range(256):
        onward = dict(_crossings(case))
        found: list[Edge] = []
        while onward:
            loop = [next(iter(onward))]
            while (edge := onward.pop(loop[-1])) != loop[0]:
                loop.append(edge)
            found += next(_fillings(loop))
        table[case, : 1 + len(found)] = len(found) // 3, *map(EDGES.index, found)
    return table


def _crossings(case: int) -> Iterator[tuple[Edge, Edge]]:
    """On each face, a line around each run of inside corners."""
    for axis, side in product(range(3), (0, 1)):
        one, two = 1 << (axis + 1) % 3, 1 << (axis + 2) % 3
        ring = [side << axis | corner for corner in (0, one, one | two, two)][:: 1 if side else -1]
        edges = [(min(ring[i - 1], ring[i]), max(ring[i - 1], ring[i])) for i in range(4)]
        inside = [case >> corner & 1 for corner in ring]
        for start in range(4):
            if inside[start] and not inside[start - 1]:
                yield edges[start], edges[next(i % 4 for i in range(start, start + 4) if not inside[i % 4])]


def _fillings(loop: list[Edge]) -> Iterator[list[Edge]]:
    """Triangles with no diagonal in a face of the cube, where a neighbour's could lie on it."""
    if len(loop) < 3:
        yield []
    for apex in range(1, len(loop) - 1):
        diagonals = [(loop[0], loop[apex])] * (apex > 1) + [(loop[apex], loop[-1])] * (apex < len(loop) - 2)
        if not any(a & b & c & d or (a | b | c | d) != 7 for (a, b), (c, d) in diagonals):
            for before, after in product(_fillings(loop[: apex + 1]), _fillings(loop[apex:])):
                yield [*before, *after, loop[0], loop[apex], loop[-1]]
