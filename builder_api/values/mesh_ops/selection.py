"""Submeshes, by their names or their slots."""

from __future__ import annotations

from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core import arguments
from builder_api.core.arrays import Array
from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.values.geometry import merge_neighbours
from builder_api.values.mesh_ops.rebuild import keep_triangles, submesh_numbers

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh


def named(mesh: Mesh, name: str) -> Mesh:
    """Give every submesh this name: `blade.named("blade")`."""
    name = arguments.text(name, "name")
    return structs.replace(mesh, submeshes=merge_neighbours(structs.replace(s, name=name) for s in mesh.submeshes))


def slot(mesh: Mesh, name: str, *, of: str | None = None) -> Mesh:
    """Put it in a material slot, which `texture` then fills: `hinge.slot("metal")`. `of` names submeshes to move."""
    name = arguments.text(name, "name")
    moves = list(zip(mesh.submeshes, [True] * len(mesh.submeshes) if of is None else chosen(mesh, (of,)), strict=True))
    submeshes = merge_neighbours(structs.replace(old, slot=name) if is_moved else old for old, is_moved in moves)
    own, left = dict(mesh.materials), {old.slot for old, is_moved in moves if not is_moved}
    materials = {slot: material for slot, material in own.items() if slot in left}
    sources = {old.slot for old, is_moved in moves if is_moved}
    if name not in left and len(sources) == 1 and (source := sources.pop()) in own:
        materials[name] = own[source]
    return structs.replace(mesh, submeshes=submeshes, materials=tuple(materials.items()))


def pick(mesh: Mesh, *names: str) -> Mesh:
    """Only the submeshes with these names, or else in these slots. `*` stands for anything: `knight.pick("Arm*")`."""
    return keep_triangles(mesh, triangles_in(mesh, names))


def drop(mesh: Mesh, *names: str) -> Mesh:
    """All but the submeshes that `pick` would give: `knight.drop("Helmet")`."""
    return keep_triangles(mesh, ~triangles_in(mesh, names))


def triangles_in(mesh: Mesh, names: tuple[str, ...]) -> Array:
    """A mask of the triangles that `pick` would give."""
    return np.array(chosen(mesh, names), bool)[submesh_numbers(mesh)]


def chosen(mesh: Mesh, names: tuple[str, ...]) -> list[bool]:
    found = [False] * len(mesh.submeshes)
    for name in names:
        name = arguments.text(name, "A submesh's name")
        ways = (
            [submesh.name == name for submesh in mesh.submeshes],
            [submesh.slot == name for submesh in mesh.submeshes],
            [fnmatchcase(submesh.name, name) for submesh in mesh.submeshes],
        )
        if (matches := next(filter(any, ways), None)) is None:
            hint = did_you_mean(name, (*mesh.names, *mesh.slots), "It has")
            raise ScriptError(f'The mesh has no submesh or slot "{name}".{hint}')
        found = [before or now for before, now in zip(found, matches, strict=True)]
    return found
