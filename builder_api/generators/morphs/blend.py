"""A base and its targets, laid out for the kernel."""

from itertools import pairwise

import numpy as np
from msgspec import Struct, structs

from builder_api.core import limits
from builder_api.core.arrays import Array, sealed
from builder_api.core.memo import memoised
from builder_api.generators.morphs.targets import Target
from builder_api.kernels import morphing
from builder_api.kernels.weld import weld_columns
from builder_api.values.mesh import Mesh
from builder_api.values.pieces import Morph


class Blend(Struct, frozen=True, eq=False):
    """Only `blend_of` makes one, so its indices can be trusted. `morphing.blend` explains the fields."""

    base: Mesh
    starts: Array
    vertices: Array
    offsets: Array
    faces: Array
    groups: Array
    rest: Array

    @property
    def targets(self) -> list[Target]:
        return [Target(self.vertices[a:z], self.offsets[a:z]) for a, z in pairwise(self.starts.tolist())]

    def at(self, weights: Array) -> Mesh:
        """The mesh for a weight for each target."""
        positions, normals = self.base.positions.copy(), self.base.normals.copy()
        morphing.blend(
            positions, normals, weights, self.starts, self.vertices, self.offsets, self.faces, self.groups, self.rest
        )
        return structs.replace(self.base, positions=sealed(positions), normals=sealed(normals))


@memoised
def blend_of(base: Mesh, targets: tuple[Target, ...]) -> Blend:
    """The targets must be ones that were made for this base."""
    starts = np.cumsum([0, *(len(target.vertices) for target in targets)])
    limits.MORPH_OFFSETS.check(starts[-1], "The morpher")
    vertices = np.concatenate([np.zeros(0, np.uint32), *(target.vertices for target in targets)])
    offsets = np.concatenate([np.zeros((0, 3), np.float32), *(target.offsets for target in targets)])
    # What is smooth in the base stays smooth, across UV seams too, and what is sharp stays sharp.
    groups, firsts = weld_columns(base.positions, (base.normals * 256).round())
    groups = groups.astype(np.uint32)
    faces = np.hstack([base.triangles, groups[base.triangles]])
    rest = np.zeros((len(firsts), 3), np.float32)
    morphing.facing(rest, base.positions, faces)
    return Blend(base, *map(sealed, (starts.astype(np.uint32), vertices, offsets, faces, groups, rest)))


@memoised
def with_live_targets(blend: Blend, names: tuple[str, ...], weights: Array) -> Mesh:
    mesh, morphs = blend.at(weights), []
    for number, (name, target) in enumerate(zip(names, blend.targets, strict=True)):
        further = weights.copy()
        further[number] += 1
        offsets = np.zeros_like(mesh.positions)
        offsets[target.vertices] = target.offsets
        morphs.append(Morph.sparse(name, offsets, blend.at(further).normals - mesh.normals))
    return structs.replace(mesh, morphs=tuple(morphs))
