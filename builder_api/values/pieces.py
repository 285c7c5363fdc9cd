"""The named things that a mesh carries."""

import numpy as np
from msgspec import Struct

from builder_api.core.arguments import Vector
from builder_api.core.arrays import Array, check_array, check_indices, seal_fields
from builder_api.core.errors import ScriptError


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
