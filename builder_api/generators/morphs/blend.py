"""A base and its targets, laid out for the kernel."""

from itertools import pairwise

import numpy as np
from msgspec import Struct, structs

from builder_api.core import limits
from builder_api.core.arrays import Array, check_array, check_indices, sealed
from builder_api.core.memo import memoised
from builder_api.generators.morphs.targets import Base, Target
from builder_api.kernels import morphing
from builder_api.kernels.weld import weld_columns
from builder_api.values.mesh import Mesh
from builder_api.values.pieces import Morph

_NO_SOURCE = np.zeros(0, np.uint32)


class Blend(Struct, frozen=True, eq=False):
    """Only `blend_of` makes one, so its indices can be trusted. `morphing.blend` explains the fields."""

    base: Base
    starts: Array
    """Target t has the rows from `starts[t]` to `starts[t + 1]` of `vertices` and `offsets`."""
    vertices: Array
    runs: Array
    offsets: Array
    links: Array
    rest: Array
    is_split: bool
    """False if the vertices are the points themselves."""

    @property
    def targets(self) -> list[Target]:
        return [Target(self.vertices[a:z], self.offsets[a:z]) for a, z in pairwise(self.starts.tolist())]

    def at(self, weights: Array) -> Mesh:
        """The mesh for a weight for each target."""
        mesh, points = self.base.mesh, self.base.shape.points.copy()
        normals = np.empty(mesh.positions.shape, np.float32)
        positions, source = (np.empty_like(normals), self.base.source) if self.is_split else (points, _NO_SOURCE)
        read = (weights, self.runs, self.offsets, source, mesh.triangles, self.links, mesh.normals, self.rest)
        morphing.blend(*(array.reshape(-1) for array in (points, positions, normals, *read)))
        return structs.replace(mesh, positions=sealed(positions), normals=sealed(normals))


@memoised
def blend_of(base: Base, targets: tuple[Target, ...]) -> Blend:
    mesh, points = base.mesh, base.shape.points
    starts = np.cumsum([0, *(len(target.vertices) for target in targets)])
    limits.MORPH_OFFSETS.check(starts[-1], "The morpher")
    vertices = np.concatenate([np.zeros(0, np.uint32), *(target.vertices for target in targets)])
    offsets = np.concatenate([np.zeros((0, 3), np.float32), *(target.offsets for target in targets)])
    check_array(vertices, "A target's vertices", (starts[-1],), np.uint32)
    check_indices(vertices, "A target", len(points), "vertices")
    check_array(offsets, "A target's offsets", (len(vertices), 3))
    # What is smooth in the base stays smooth, across UV seams too, and what is sharp stays sharp.
    groups, firsts = weld_columns(mesh.positions, (mesh.normals * 256).round())
    followers = np.flatnonzero(firsts[groups] != np.arange(len(groups)))
    links = np.stack([followers, firsts[groups[followers]]], axis=1).astype(np.uint32)
    rest = np.empty(mesh.positions.shape, np.float32)
    morphing.facing(rest.reshape(-1), mesh.positions.ravel(), mesh.triangles.ravel(), links.ravel())
    starts, vertices, runs, offsets, links, rest = map(
        sealed, (starts, vertices, _runs(starts, vertices), offsets, links, rest)
    )
    is_split = not np.array_equal(base.source, np.arange(len(points)))
    return Blend(base, starts, vertices, runs, offsets, links, rest, is_split)


def _runs(starts: Array, vertices: Array) -> Array:
    """Neighbours tend to move together, and a stretch of them is added in a few vector steps."""
    is_first = np.ones(len(vertices) + 1, bool)
    is_first[1:-1] = vertices[1:] != vertices[:-1] + 1
    is_first[starts] = True
    rows = np.flatnonzero(is_first)
    owners = np.searchsorted(starts, rows[:-1], "right") - 1
    return np.stack([owners, vertices[rows[:-1]], np.diff(rows)], axis=1).astype(np.uint32)


@memoised
def with_live_targets(blend: Blend, names: tuple[str, ...], weights: Array) -> Mesh:
    mesh, morphs = blend.at(weights), []
    for number, (name, target) in enumerate(zip(names, blend.targets, strict=True)):
        further = weights.copy()
        further[number] += 1
        offsets = np.zeros_like(blend.base.shape.points)
        offsets[target.vertices] = target.offsets
        morphs.append(
            Morph.sparse(name, offsets.take(blend.base.source, axis=0), blend.at(further).normals - mesh.normals)
        )
    return structs.replace(mesh, morphs=tuple(morphs))
