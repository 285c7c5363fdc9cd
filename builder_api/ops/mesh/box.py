"""Boxes and flat cards."""

import numpy as np

from builder_api.core.arguments import number
from builder_api.core.arrays import sealed
from builder_api.values.mesh import Mesh
from builder_api.values.pieces import DEFAULT_SLOT, Submesh

_CORNER_UVS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], np.float32)
# Each face's rightward and upward direction, seen from outside. The front comes first.
_RIGHT = np.array([(1, 0, 0), (0, 0, -1), (-1, 0, 0), (0, 0, 1), (1, 0, 0), (1, 0, 0)], np.float32)
_UP = np.array([(0, 1, 0)] * 4 + [(0, 0, -1), (0, 0, 1)], np.float32)

_NORMALS = sealed(np.repeat(np.cross(_RIGHT, _UP), 4, axis=0))
_UVS = sealed(np.tile(_CORNER_UVS, (6, 1)))
_CORNERS = _NORMALS / 2 + (_UVS[:, :1] - 0.5) * _RIGHT.repeat(4, 0) + (0.5 - _UVS[:, 1:]) * _UP.repeat(4, 0)
_TRIANGLES = sealed((4 * np.arange(6)[:, None] + [0, 1, 2, 0, 2, 3]).reshape(-1, 3).astype(np.uint32))


def box(width: float, height: float, depth: float) -> Mesh:
    """A box centred on the origin, with a whole texture on each face: `b.box(1.2, 0.04, 0.7)`."""
    size = np.array([number(width, "width", 0), number(height, "height", 0), number(depth, "depth", 0)], np.float32)
    return Mesh(sealed(_CORNERS * size), _TRIANGLES, _NORMALS, _UVS, (Submesh("box", DEFAULT_SLOT, 12),))


def card(width: float, height: float) -> Mesh:
    """An upright rectangle centred on the origin, facing the front: `b.card(0.6, 0.9)`."""
    thin = box(width, height, 0)
    return Mesh(thin.positions[:4], _TRIANGLES[:2], _NORMALS[:4], _UVS[:4], (Submesh("card", DEFAULT_SLOT, 2),))
