"""Changes of shape that move vertices. Morphs and attachment points follow; a skeleton's joints stay."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike

from builder_api.core.arguments import Axis, axis_number, number, whole
from builder_api.core.arrays import Array, as_array, cross, sealed, to_array, unit
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.kernels.polygons import across
from builder_api.values import geometry
from builder_api.values.mesh_ops.rebuild import places_of
from builder_api.values.mesh_ops.shading import moved_to
from builder_api.values.mesh_ops.slicing import sliced
from builder_api.values.noise import NoiseKind, noise_at
from builder_api.values.texture import Texture

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh

_COARSE_DEGREES, _SLICE_DEGREES = 20, 7.5
_COARSE_NARROWING, _SLICE_NARROWING = 0.2, 0.04  # of the widest end, across one triangle


def deform(mesh: Mesh, move: Callable[[Array], ArrayLike]) -> Mesh:
    """Reshape it by a function from (n, 3) points to new ones: `mesh.deform(lambda p: p * (1 + p[:, 1:2]))`.

    The function is also tried beside each vertex, to find the normals, so it must depend on the place alone.
    """
    mesh.check()
    low, high = np.array(mesh.bounds)
    step = 2e-4 * (float((high - low).max()) or 1)

    def moved(points: Array, normals: Array) -> tuple[Array, Array]:
        # Laid out by columns, on which numpy is several times faster, here and in the script's function.
        here, facing = np.asarray(points, np.float64, "F"), np.asarray(normals, np.float64, "F")
        nearby = np.concatenate([here.T, *((here + step * way).T for way in across(unit(facing)))], axis=1).T
        given = as_array(move(nearby), "What deform's function gives", nearby.shape, np.float64)
        here, right, up = np.split(np.asfortranarray(given), 3)
        turned = cross(right - here, up - here)
        pinched = np.flatnonzero(np.einsum("ij,ij->i", turned, turned) < 1e-18 * step**4)
        turned[pinched] = facing[pinched]
        return np.stack(list(here.T), 1, dtype=np.float32), np.stack(list(unit(turned).T), 1, dtype=np.float32)

    positions, normals = moved(mesh.positions, mesh.normals)
    morphs = []
    for morph in mesh.morphs:
        at = morph.vertices
        there, facing = moved(mesh.positions[at] + morph.offsets, mesh.normals[at] + morph.normal_offsets)
        morphs.append(structs.replace(morph, offsets=there - positions[at], normal_offsets=facing - normals[at]))
    points = mesh.attachments
    if points:
        places = moved(np.array([point.position for point in points]), np.ones((len(points), 3)))[0].tolist()
        points = tuple(structs.replace(point, position=tuple(at)) for point, at in zip(points, places, strict=True))
    changes = {"positions": sealed(positions), "normals": sealed(normals), "morphs": tuple(morphs)}
    creatures = tuple(it.bent(lambda at: moved(at, np.ones_like(at))[0]) for it in mesh.creatures)
    reshaped = structs.replace(mesh, attachments=points, creatures=creatures, **changes)
    return reshaped.flip() if len(positions) and _is_mirroring(mesh, move, step) else reshaped


def _is_mirroring(mesh: Mesh, move: Callable[[Array], ArrayLike], step: float) -> bool:
    """Judged at a few vertices."""
    points = mesh.positions[:: len(mesh.positions) // 32 + 1].astype(np.float64)
    nearby = (points[:, None] + step * np.eye(4, 3)).reshape(-1, 3)
    moved = np.reshape(move(nearby), (-1, 4, 3))
    return bool(np.sign(np.linalg.det(moved[:, :3] - moved[:, 3:])).sum() < 0)


@memoised
def bend(mesh: Mesh, angle: float, axis: Axis = "y", toward: Axis | None = None, *, slices: int | None = None) -> Mesh:
    """Curve its length along `axis` through `angle` degrees, toward +Z or the axis named: `pole.bend(60)`.

    What lies at 0 on the axis stays. A mesh too coarse to curve is sliced first; `slices=1` keeps its vertices.
    """
    along = axis_number(axis)
    side = axis_number(toward or ("y" if axis == "z" else "z"), "toward")
    if side == along:
        raise ScriptError(f'bend cannot curve along "{axis}" and toward "{toward}". Name two different axes.')
    mesh, rate = _ready_to_turn(mesh, angle, axis, slices)

    def move(points: Array) -> Array:
        length, offset = points[:, along].copy(), points[:, side].copy()
        turn = rate * length
        # sinc, since the radius is endless at no angle.
        points[:, along] = length * np.sinc(turn / np.pi) - offset * np.sin(turn)
        points[:, side] = length * np.sinc(turn / 2 / np.pi) * np.sin(turn / 2) + offset * np.cos(turn)
        return points

    return deform(mesh, move)


@memoised
def twist(mesh: Mesh, angle: float, axis: Axis = "y", *, slices: int | None = None) -> Mesh:
    """Wring it about an axis, by `angle` degrees from end to end: `bar.twist(180)`. `slices` is as in `bend`."""
    along = axis_number(axis)
    mesh, rate = _ready_to_turn(mesh, angle, axis, slices)

    def move(points: Array) -> Array:
        first, second = (along + 1) % 3, (along + 2) % 3
        turned = (points[:, first] + 1j * points[:, second]) * np.exp(1j * rate * points[:, along])
        points[:, first], points[:, second] = turned.real, turned.imag
        return points

    return deform(mesh, move)


@memoised
def taper(mesh: Mesh, end: float, axis: Axis = "y", *, start: float = 1, slices: int | None = None) -> Mesh:
    """Scale it about an axis, from `start` at its low end to `end` at its high end: `post.taper(0.4)`.

    A mesh so coarse that its texture would kink is sliced first; `slices=1` keeps its vertices.
    """
    along, start, end = axis_number(axis), number(start, "start", 0), number(end, "end", 0)
    low, high = (corner[along] for corner in mesh.bounds)
    change = abs(end - start) / (max(start, end) or 1)
    if slices is None:
        is_coarse = change * _longest_edge(mesh, along) > _COARSE_NARROWING * (high - low)
        slices = math.ceil(change / _SLICE_NARROWING) if is_coarse else 1
    mesh = sliced(mesh, whole(slices, "slices", 1, 4096), axis)

    def move(points: Array) -> Array:
        factors = start + (end - start) * (points[:, along, None] - low) / (high - low or 1)
        # A tip keeps a trace of width, so that it has normals and stays closed.
        return points * np.where(np.arange(3) == along, 1, np.maximum(factors, 0) + 1e-5 * (min(start, end) == 0))

    return deform(mesh, move)


@memoised
def displace(mesh: Mesh, amount: float, by: Texture | ArrayLike) -> Mesh:
    """Push its surface outward by `amount` metres times a texture's grey, or times a number for each vertex."""
    count, amount = len(mesh.positions), number(amount, "amount")
    heights = by.grey().sample(mesh.uvs_for(by))[:, 0] if isinstance(by, Texture) else to_array(by, "by", (count,))
    places, _ = places_of(mesh)
    shared = (np.bincount(places, heights) / np.bincount(places))[places]
    outward = unit(geometry.summed_normals(mesh.positions, mesh.triangles, places))
    return moved_to(mesh, mesh.positions + outward * (amount * shared[:, None]))


@memoised
def roughen(
    mesh: Mesh, amount: float, scale: float = 4, octaves: int = 5, seed: int = 0, *, kind: NoiseKind = "fractal"
) -> Mesh:
    """Displace it by noise, up to `amount` metres in and out: `b.icosphere(0.5, 4).roughen(0.1, scale=2)`."""
    return displace(mesh, amount, 2 * noise_at(mesh.positions, scale, octaves, seed, kind=kind) - 1)


def _longest_edge(mesh: Mesh, along: int) -> float:
    first, second, third = mesh.positions[:, along].take(mesh.triangles.T)
    return float(np.abs([first - second, second - third, third - first]).max(initial=0))


def _ready_to_turn(mesh: Mesh, angle: float, axis: Axis, slices: int | None) -> tuple[Mesh, float]:
    """The mesh, fine enough, and the radians that it turns for each metre."""
    angle, along = number(angle, "angle", -36_000, 36_000), axis_number(axis)
    low, high = (corner[along] for corner in mesh.bounds)
    rate = angle / (high - low) if high > low else 0
    if slices is None:
        is_coarse = abs(rate) * _longest_edge(mesh, along) > _COARSE_DEGREES
        slices = min(math.ceil(abs(angle) / _SLICE_DEGREES), 512) if is_coarse else 1
    return sliced(mesh, whole(slices, "slices", 1, 4096), axis), math.radians(rate)
