"""Joining meshes without cutting them."""

from collections.abc import Iterable

from builder_api.core.arguments import instance
from builder_api.core.errors import ScriptError, describe
from builder_api.values.mesh import EMPTY_MESH, Mesh
from builder_api.values.mesh_ops.joining import joined


def combine(meshes: Iterable[Mesh]) -> Mesh:
    """One mesh from many, keeping their submeshes, slots, rigs and morphs: `b.combine([top, *legs])`.

    Nothing is cut. Pieces whose own materials differ in one slot get the slots `name`, `name.2` and so on.
    """
    if not isinstance(meshes, Iterable):
        raise ScriptError(f"combine takes a list of meshes, as in b.combine([top, leg]), not {describe(meshes)}.")
    pieces = [instance(mesh, Mesh, "Each item in combine") for mesh in meshes]
    return joined(pieces) if pieces else EMPTY_MESH
