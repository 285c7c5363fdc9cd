"""Boxes and flat cards."""

from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from builder_api.core.arguments import number, whole
from builder_api.core.arrays import Array, cross, sealed, unit
from builder_api.values.mesh import Mesh
from builder_api.values.pieces import DEFAULT_SLOT, Submesh

_CORNER_UVS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], np.float32)
# Each face's rightward and upward direction, seen from outside. The front comes first.
_RIGHT = np.array([(1, 0, 0), (0, 0, -1), (-1, 0, 0), (0, 0, 1), (1, 0, 0), (1, 0, 0)], np.float32)
_UP = np.array([(0, 1, 0)] * 4 + [(0, 0, -1), (0, 0, 1)], np.float32)

_NORMALS = sealed(np.repeat(cross(_RIGHT, _UP), 4, axis=0))
_UVS = sealed(np.tile(_CORNER_UVS, (6, 1)))
_CORNERS = _NORMALS / 2 + (_UVS[:, :1] - 0.5) * _RIGHT.repeat(4, 0) + (0.5 - _UVS[:, 1:]) * _UP.repeat(4, 0)
_TRIANGLES = sealed((4 * np.arange(6)[:, None] + [0, 1, 2, 0, 2, 3]).reshape(-1, 3).astype(np.uint32))


def box(width: float, height: float, depth: float, *, bevel: float = 0, segments: int = 2) -> Mesh:
    """A box centred on the origin, with a whole texture on each face: `b.box(1.2, 0.04, 0.7, bevel=0.01)`.

    `bevel` is the radius of its rounded edges, which are made of `segments` strips. 1 gives a chamfer.
    """
    size = np.array([number(width, "width", 0), number(height, "height", 0), number(depth, "depth", 0)], np.float32)
    if radius := min(number(bevel, "bevel", 0), float(size.min()) / 2):
        corners, normals, sides, triangles = _rounded(whole(segments, "segments", 1, 256))
        positions = corners * (size / 2 - radius) + normals * radius
        uvs = [0.5 + np.einsum("ij,ij->i", positions / size, way[sides]) for way in (_RIGHT, -_UP)]
        if 2 * radius == size.min():  # the flat part has no width left
            a, b, c = positions[triangles.T]
            triangles = sealed(triangles[(a != b).any(axis=1) & (b != c).any(axis=1) & (c != a).any(axis=1)])
        submeshes = (Submesh("box", DEFAULT_SLOT, len(triangles)),)
        return Mesh(sealed(positions), triangles, normals, sealed(np.stack(uvs, axis=1)), submeshes)
    return Mesh(sealed(_CORNERS * size), _TRIANGLES, _NORMALS, _UVS, (Submesh("box", DEFAULT_SLOT, 12),))


@lru_cache(8)
def _rounded(segments: int) -> tuple[Array, Array, Array, Array]:
    """For each vertex its corner of the box, its normal and the side that it is mapped from; then the triangles."""
    # The surface of a ball's eighth, in rows from the pole, is mirrored into each corner.
    eighth = [(i, j, segments - i - j) for i in range(segments + 1) for j in range(segments + 1 - i)]
    keys = [(sign, step) for sign in product((-1, 1), repeat=3) for step in eighth]
    number_of = {key: i for i, key in enumerate(keys)}
    corners = np.array([sign for sign, _ in keys], np.float32)
    normals = corners * unit(np.sin(np.array([step for _, step in keys]) * np.pi / 2 / segments)).astype(np.float32)
    faces = []
    for sign, (i, j, k) in keys:
        here = number_of[sign, (i, j, k)]
        for turn in (1, -1):
            others = ((sign, (i + turn, j, k - turn)), (sign, (i, j + turn, k - turn)))
            if all(other in number_of for other in others):
                faces.append((here, *(number_of[other] for other in others)))

    def beyond(sign: tuple[int, ...], *axes: int) -> tuple[int, ...]:
        return tuple(-way if axis in axes else way for axis, way in enumerate(sign))

    def quad(*four: Any) -> None:
        a, b, c, d = (number_of[key] for key in four)
        faces.extend([(a, b, c), (a, c, d)])

    for (sign, step), axis in product(keys, range(3)):
        one, two = (axis + 1) % 3, (axis + 2) % 3
        if step[axis] == 0 and step[one] and sign[axis] > 0:  # a strip along this axis
            beside = tuple(n + (at == two) - (at == one) for at, n in enumerate(step))
            quad((sign, step), (sign, beside), (beyond(sign, axis), beside), (beyond(sign, axis), step))
        if step[axis] == segments and sign[one] > 0 and sign[two] > 0:
            quad(*((beyond(sign, *axes), step) for axes in ((), (one,), (one, two), (two,))))
    triangles = np.array(faces)
    points = (corners + normals)[triangles]
    is_backward = np.linalg.det(points) < 0
    triangles[is_backward] = triangles[is_backward, ::-1]
    sides = (normals[triangles].sum(axis=1).round(4) @ _NORMALS[::4].T).argmax(axis=1)
    pairs, triangles = np.unique(triangles * 6 + sides[:, None], return_inverse=True)
    return (
        corners[pairs // 6],
        sealed(normals[pairs // 6]),
        pairs % 6,
        sealed(triangles.reshape(-1, 3).astype(np.uint32)),
    )


def card(width: float, height: float) -> Mesh:
    """An upright rectangle centred on the origin, facing the front: `b.card(0.6, 0.9)`."""
    thin = box(width, height, 0)
    return Mesh(thin.positions[:4], _TRIANGLES[:2], _NORMALS[:4], _UVS[:4], (Submesh("card", DEFAULT_SLOT, 2),))
