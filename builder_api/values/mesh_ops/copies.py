"""Repeated copies."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.arguments import Axis, Pair, Vector, axis_number, instance, number, pair, vector, whole
from builder_api.core.arrays import Array, sealed, unit
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.kernels.polygons import across
from builder_api.values import geometry
from builder_api.values.mesh_ops.joining import joined
from builder_api.values.mesh_ops.rebuild import (
    mix_vertices,
    submesh_numbers,
    take_morph,
    take_vertices,
    with_triangles,
)
from builder_api.values.pieces import Morph
from builder_api.values.texture import Texture

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh


@memoised
def row(mesh: Mesh, count: int, step: Vector) -> Mesh:
    """`count` copies, the first where it is and each `step` further on: `post.row(5, (0.3, 0, 0))`."""
    count = copy_count(mesh, count)
    return copies_at(
        mesh, np.tile(np.eye(3), (count, 1, 1)), np.arange(count)[:, None] * np.array(vector(step, "step"))
    )


@memoised
def ring(mesh: Mesh, count: int, radius: float = 0, axis: Axis = "y", *, angle: float = 360) -> Mesh:
    """`count` copies turned about an axis: `spoke.ring(12, radius=0.3)`. With `angle`, over that arc from end to end.

    `radius` first moves it outward: to the front, or up if the axis is "z".
    """
    count, along, angle = copy_count(mesh, count), axis_number(axis), number(angle, "angle")
    turns = turns_about(np.radians(np.linspace(0, angle, count, endpoint=abs(angle) < 360)), along)
    return copies_at(mesh, turns, turns[:, :, 1 if along == 2 else 2] * number(radius, "radius"))


@memoised
def scatter(
    mesh: Mesh,
    over: Mesh,
    count: int,
    seed: int = 0,
    *,
    size: float | Pair = 1,
    upright: bool = False,
    mask: Texture | None = None,
) -> Mesh:
    """`count` copies at random on another mesh's surface: `spike.scatter(shell, 40, size=(0.6, 1.2))`.

    Each stands with its origin on the surface, and its +Y along the normal unless `upright`. A `mask` in the
    surface's UVs gathers them where it is light. They follow the surface's skin and morphs. The surface is left out.
    """
    count, chance = copy_count(mesh, count), np.random.default_rng(whole(seed, "seed") % 2**32)
    spots = _spots(
        instance(over, type(mesh), "over"), count, chance, None if mask is None else instance(mask, Texture, "mask")
    )
    count = len(spots.positions)
    smallest, largest = sorted(pair(size, "size", 0))
    spins, sizes = chance.random((count, 2)).T
    frames = turns_about(spins * 2 * np.pi, 1) * (smallest + (largest - smallest) * sizes)[:, None, None]
    if not upright:
        right, forward = across(spots.normals)
        frames = np.stack([right, spots.normals, -forward], axis=2) @ frames
    copies = copies_at(mesh, frames, spots.positions)
    owners = np.arange(count).repeat(len(mesh.positions))
    if spots.joints is not None and spots.weights is not None and not mesh.skeleton:
        skin = {"joints": sealed(spots.joints[owners]), "weights": sealed(spots.weights[owners])}
        copies = structs.replace(copies, skeleton=spots.skeleton, **skin)
    own = {morph.name for morph in mesh.morphs}
    carried = (take_morph(morph, owners, count) for morph in spots.morphs if morph.name not in own)
    unturned = (Morph(morph.name, morph.vertices, morph.offsets, np.zeros_like(morph.offsets)) for morph in carried)
    return structs.replace(copies, morphs=(*copies.morphs, *unturned))


def _spots(surface: Mesh, count: int, chance: np.random.Generator, mask: Texture | None) -> Mesh:
    """Random points on a surface, as the vertices of a mesh with no triangles."""
    draws = chance.spawn(1)[0].random((count if mask is None else max(min(64 * count, 1 << 20), 4 * count), 4))
    sources, shares = geometry.random_spots(surface.positions, surface.triangles, draws)
    if len(sources) < len(draws):
        raise ScriptError("There is no surface to scatter over.")
    if mask is not None:
        light = mask.grey().sample(np.einsum("ij,ijk->ik", shares, surface.uvs_for(mask)[sources]))[:, 0]
        kept = np.flatnonzero(draws[:, 3] * light.max(initial=0) < light)[:count]
        sources, shares = sources[kept], shares[kept]
    return mix_vertices(surface, sources, shares, np.zeros((0, 3)))


def copy_count(mesh: Mesh, count: int) -> int:
    count = whole(count, "count", 0, limits.TRIANGLES.most)
    limits.TRIANGLES.check(count * len(mesh.triangles), "The repeated mesh")
    limits.VERTICES.check(count * len(mesh.positions), "The repeated mesh")
    return count


def turns_about(radians: Array, along: int) -> Array:
    turns, first, second = np.tile(np.eye(3), (len(radians), 1, 1)), (along + 1) % 3, (along + 2) % 3
    turns[:, first, first] = turns[:, second, second] = np.cos(radians).round(15)
    turns[:, second, first], turns[:, first, second] = np.sin(radians).round(15), -np.sin(radians).round(15)
    return turns


def copies_at(mesh: Mesh, frames: Array, offsets: Array) -> Mesh:
    """One for each 3x3 matrix, which turns and scales evenly, and its offset. Only the first has attachment points."""
    count, size = len(frames), len(mesh.positions)
    if (mesh.skeleton or mesh.creatures) and count:  # each needs joints of its own
        return joined([mesh.transform(np.column_stack(placing)) for placing in zip(frames, offsets, strict=True)])
    numbers = np.broadcast_to(submesh_numbers(mesh), (count, len(mesh.triangles)))
    order = np.argsort(numbers, axis=None, kind="stable")  # like submeshes stay together
    triangles = (mesh.triangles + (np.arange(count) * size)[:, None, None]).reshape(-1, 3)[order]
    origins = np.searchsorted(submesh_numbers(mesh), numbers.ravel()[order])
    many = with_triangles(take_vertices(mesh, np.tile(np.arange(size), count), triangles), triangles, origins)
    move = frames.transpose(0, 2, 1).astype(np.float32)
    turn = move / np.maximum(np.linalg.norm(move[:, :1], axis=2, keepdims=True), 1e-30)
    morphs = tuple(
        structs.replace(
            morph,
            offsets=(own.offsets @ move).reshape(-1, 3),
            normal_offsets=(own.normal_offsets @ turn).reshape(-1, 3),
        )
        for morph, own in zip(many.morphs, mesh.morphs, strict=True)
    )
    return structs.replace(
        many,
        positions=sealed((mesh.positions @ move + offsets.astype(np.float32)[:, None]).reshape(-1, 3)),
        normals=sealed(unit((mesh.normals @ turn).reshape(-1, 3))),
        morphs=morphs,
        attachments=mesh.transform(np.column_stack([frames[0], offsets[0]])).attachments if count else (),
    )
