"""The named things that a mesh carries."""

from typing import Any

import numpy as np
from msgspec import Struct

from builder_api.core.arguments import Vector
from builder_api.core.arrays import Array, check_array, check_indices, seal_fields, sealed
from builder_api.core.errors import ScriptError

DEFAULT_SLOT = "default"
VERTEX_ARRAYS: dict[str, tuple[int, Any]] = {
    "positions": (3, np.float32),
    "normals": (3, np.float32),
    "uvs": (2, np.float32),
    "uvs2": (2, np.float32),
    "colors": (4, np.float32),
    "joints": (4, np.uint16),
    "weights": (4, np.float32),
}


class Submesh(Struct, frozen=True):
    """The next `count` triangles of a mesh, drawn with the material in `slot`."""

    name: str
    slot: str
    count: int


class Morph(Struct, frozen=True, eq=False):
    """A change of shape. Only the vertices that it changes are stored."""

    name: str
    vertices: Array
    """(k,) uint32, rising."""
    offsets: Array
    """(k, 3) float32, added to the positions at weight 1."""
    normal_offsets: Array

    def __post_init__(self) -> None:
        seal_fields(self, ("vertices", "offsets", "normal_offsets"))

    @staticmethod
    def sparse(name: str, offsets: Array, normal_offsets: Array) -> "Morph":
        """From a row for every vertex."""
        x, y, z = ((offsets != 0) | (normal_offsets != 0)).T
        changed = np.flatnonzero(x | y | z)
        rows = (sealed(array.take(changed, axis=0).astype(np.float32)) for array in (offsets, normal_offsets))
        return Morph(name, changed.astype(np.uint32), *rows)

    def dense(self, vertex_count: int) -> tuple[Array, Array]:
        """The offsets and the normal offsets, with a row for every vertex."""
        offsets, normal_offsets = np.zeros((2, vertex_count, 3), np.float32)
        offsets[self.vertices], normal_offsets[self.vertices] = self.offsets, self.normal_offsets
        return offsets, normal_offsets

    def check(self, vertex_count: int) -> None:
        """Raise if this does not fit a mesh with so many vertices."""
        subject = f'The morph "{self.name}"'
        check_array(self.vertices, subject, (None,), np.uint32)
        check_indices(self.vertices, subject, vertex_count, "vertices")
        if (self.vertices[1:] <= self.vertices[:-1]).any():
            raise ScriptError(f"{subject} must list its vertices in rising order.")
        check_array(self.offsets, subject, (len(self.vertices), 3))
        check_array(self.normal_offsets, subject, (len(self.vertices), 3))


class Attachment(Struct, frozen=True):
    """A named point in the rest pose. It follows the joint with the number `joint`, unless that is -1."""

    name: str
    position: Vector
    joint: int = -1
