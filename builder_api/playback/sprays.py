"""What chance gives each particle of an emitter, drawn once as a table that playback only reads."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array, unit
from builder_api.core.errors import ScriptError
from builder_api.kernels.polygons import across
from builder_api.values import geometry
from builder_api.values.emitter import Emitter
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.selection import triangles_in

CURVE_STEPS = 255
_FEWEST = 4096


class Spray(NamedTuple):
    table: Array
    """A column for each particle: place (3) and velocity (3) in the rest pose, life, size, spin, angle, and joint."""
    curves: Array
    """A column for each step of a life: size, sRGB and alpha, and the degrees turned for each second of that life."""
    joint: int | None
    """The joint that carries them all: -1 for none, and None if each has its own."""


def spray_of(emitter: Emitter, mesh: Mesh, seed: int) -> Spray:
    chance = np.random.default_rng(seed)
    count = min(max(4 * math.ceil(emitter.most_alive), _FEWEST), limits.PARTICLES.most + 1)
    joint, places, outward, joints = None, *_on_surface(emitter, mesh, chance, count)
    if emitter.shape != "surface" or not len(places):
        anchor, joint = _anchor(mesh, emitter.attach)
        offsets = _in_shape(emitter.shape, chance, count)
        places, joints = anchor + emitter.at + offsets * emitter.area, np.zeros(count)
        outward = unit(offsets * (emitter.area if any(emitter.area) else 1))
    axes = outward if emitter.direction is None else unit(np.array([emitter.direction], np.float64))
    tilt, turn, pace, life, size, way, angle = chance.random((7, count, 1))
    along, (right, up) = 1 - tilt * (1 - math.cos(math.radians(emitter.spread))), across(axes)
    aside = np.sqrt(1 - along**2) * (right * np.cos(2 * np.pi * turn) + up * np.sin(2 * np.pi * turn))
    velocities = (along * axes + aside) * emitter.speed * (1 - pace / 2)
    spins, angles = np.where(way < 0.5, -0.5 - way, way), angle * 360 * any(emitter.spins)
    table = np.column_stack([places, velocities, emitter.life * (1 - 0.4 * life), 1 - size / 2, spins, angles, joints])
    return Spray(np.ascontiguousarray(table.T, np.float32), _curves(emitter), joint if mesh.skeleton else -1)


def _curves(emitter: Emitter) -> Array:
    spent = np.linspace(0, 1, CURVE_STEPS + 1)
    stops = (emitter.sizes, *zip(*emitter.colors, strict=True), emitter.spins)
    curves = np.array([np.interp(spent, np.linspace(0, 1, len(values)), values) for values in stops], np.float32)
    curves[4] *= np.minimum(1, 2.5 * (1 - spent))
    curves[5] = curves[5].cumsum() / np.arange(1, len(spent) + 1)
    return curves


def _anchor(mesh: Mesh, name: str | None) -> tuple[Array, int]:
    """The place in the rest pose of an attachment point or a joint, and the joint that moves it."""
    for point in mesh.attachments:
        if point.name == name:
            return np.array(point.position), point.joint
    if mesh.skeleton and name in mesh.skeleton.names:
        joint = mesh.skeleton.names.index(name)
        return np.linalg.pinv(mesh.skeleton.inverse_bind[joint])[:3, 3], joint
    return np.zeros(3), -1


def _in_shape(shape: str, chance: np.random.Generator, count: int) -> Array:
    """Evenly within a shape that is 1 across."""
    if shape == "box":
        return chance.random((count, 3)) - 0.5
    ways = unit(chance.standard_normal((count, 3)) * (1, shape == "ball", 1))
    return np.asarray(ways / 2 * chance.random((count, 1)) ** {"ball": 1 / 3, "disc": 1 / 2}.get(shape, 0))


def _on_surface(emitter: Emitter, mesh: Mesh, chance: np.random.Generator, count: int) -> tuple[Array, Array, Array]:
    """Places, normals, and the joint that moves each most; none if there is no such surface."""
    triangles = mesh.triangles[:0]
    if emitter.shape == "surface":
        with suppress(ScriptError):  # a wrong name is reported with the other references
            triangles = (
                mesh.triangles if emitter.attach is None else mesh.triangles[triangles_in(mesh, (emitter.attach,))]
            )
    sources, shares = geometry.random_spots(mesh.positions, triangles, chance.random((count, 3)))
    places, normals = (np.einsum("ij,ijk->ik", shares, values[sources]) for values in (mesh.positions, mesh.normals))
    joints = np.full(len(places), -1)
    if mesh.joints is not None and mesh.weights is not None:
        nearest = np.take_along_axis(sources, shares.argmax(axis=1)[:, None], axis=1)[:, 0]
        weights = mesh.weights[nearest]
        joints = np.where(weights.any(axis=1), mesh.joints[nearest, weights.argmax(axis=1)].astype(int), -1)
    return places + emitter.at, unit(normals), joints
