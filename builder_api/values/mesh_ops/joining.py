"""Putting meshes end to end in one, with one skeleton and one set of morphs and materials."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, count
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.arrays import Array, sealed
from builder_api.core.keys import content_key
from builder_api.values.geometry import merge_neighbours
from builder_api.values.material import Material
from builder_api.values.pieces import VERTEX_ARRAYS, Morph
from builder_api.values.skeleton import Skeleton

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh

_FILLINGS = {"colors": 1, "uvs2": -1024}  # far from where any bordered picture would be put


def joined(pieces: list[Mesh]) -> Mesh:
    """One mesh from at least one. Vertices and triangles stay in their order."""
    limits.TRIANGLES.check(sum(len(piece.triangles) for piece in pieces), "The combined mesh")
    *starts, vertex_count = accumulate((len(piece.positions) for piece in pieces), initial=0)
    limits.VERTICES.check(vertex_count, "The combined mesh")
    pieces, materials = _share_materials(pieces)
    pieces, skeleton = _share_skeleton(pieces)
    triangles = np.concatenate([piece.triangles for piece in pieces])
    triangles.reshape(-1)[:] += np.array(starts, np.uint32).repeat([piece.triangles.size for piece in pieces])
    return structs.replace(
        pieces[0],
        triangles=sealed(triangles),
        submeshes=merge_neighbours(submesh for piece in pieces for submesh in piece.submeshes),
        skeleton=skeleton,
        morphs=_join_morphs(pieces, starts),
        attachments=tuple(point for piece in pieces for point in piece.attachments),
        materials=materials,
        creatures=tuple(dict.fromkeys(anatomy for piece in pieces for anatomy in piece.creatures)),
        **{name: _join_arrays(pieces, name) for name in VERTEX_ARRAYS},
    )


def _join_arrays(pieces: Sequence[Mesh], name: str) -> Array | None:
    arrays = list(map(attrgetter(name), pieces))
    if not any(lacking := [array is None for array in arrays]):
        return sealed(np.concatenate(arrays))
    if all(lacking):
        return None
    width, dtype = VERTEX_ARRAYS[name]
    filled = [
        np.full((len(piece.positions), width), _FILLINGS.get(name, 0), dtype) if array is None else array
        for piece, array in zip(pieces, arrays, strict=True)
    ]
    return sealed(np.concatenate(filled))


def _join_morphs(pieces: Sequence[Mesh], starts: Sequence[int]) -> tuple[Morph, ...]:
    by_name: dict[str, list[tuple[Array, Array, Array]]] = defaultdict(list)
    for piece, start in zip(pieces, starts, strict=True):
        for morph in piece.morphs:
            by_name[morph.name].append((morph.vertices + start, morph.offsets, morph.normal_offsets))
    return tuple(Morph(name, *map(np.concatenate, zip(*rows, strict=True))) for name, rows in by_name.items())


def _share_materials(pieces: list[Mesh]) -> tuple[list[Mesh], tuple[tuple[str, Material], ...]]:
    """Every piece keeps its look: a slot whose own material differs from an earlier one's becomes "slot.2"."""
    if not any(piece.materials for piece in pieces):
        return pieces, ()
    taken = {slot for piece in pieces for slot in piece.slots}
    keys = {it: content_key(it) for it in dict.fromkeys(own for piece in pieces for _, own in piece.materials)}
    names: dict[tuple[str, str | None], str] = {}
    materials: dict[str, Material | None] = {}
    renamed = []
    for piece in pieces:
        own, new = dict(piece.materials), {}
        for slot in piece.slots:
            if (look := (slot, keys[own[slot]] if slot in own else None)) not in names:
                spare = (f"{slot}.{n}" for n in count(2) if f"{slot}.{n}" not in taken)
                name = names[look] = next(spare) if slot in materials else slot
                materials[name] = own.get(slot)
                taken.add(name)
            new[slot] = names[look]
        submeshes = tuple(structs.replace(submesh, slot=new[submesh.slot]) for submesh in piece.submeshes)
        renamed.append(structs.replace(piece, submeshes=submeshes))
    return renamed, tuple((name, material) for name, material in materials.items() if material)


def _share_skeleton(pieces: list[Mesh]) -> tuple[list[Mesh], Skeleton | None]:
    """Joints with the same name, parent and place become one."""
    numbers: dict[str, int] = {}
    joints: list[tuple[str, int, Array, Array, Array]] = []
    renumbered: dict[Skeleton, list[int]] = {}
    for rig in dict.fromkeys(piece.skeleton for piece in pieces if piece.skeleton):
        new = renumbered[rig] = []
        for i, (name, parent) in enumerate(zip(rig.names, rig.parents, strict=True)):
            joint = (name, new[parent] if parent >= 0 else -1, rig.frames[i], rig.rest[i], rig.inverse_bind[i])
            new.append(numbers.setdefault(content_key(joint), len(joints)))
            if new[-1] == len(joints):
                joints.append(joint)
    if not joints:
        return pieces, None
    limits.JOINTS.check(len(joints), "The combined skeleton")

    def rebind(piece: Mesh) -> Mesh:
        if piece.skeleton is None:
            return piece
        new = renumbered[piece.skeleton]
        points = tuple(p if p.joint < 0 else structs.replace(p, joint=new[p.joint]) for p in piece.attachments)
        return structs.replace(piece, joints=sealed(np.array(new, np.uint16)[piece.joints]), attachments=points)

    names, parents, *matrices = zip(*joints, strict=True)
    return [rebind(piece) for piece in pieces], Skeleton(names, parents, *map(np.stack, matrices))
