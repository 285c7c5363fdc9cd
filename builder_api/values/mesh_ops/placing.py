"""Moving, turning and scaling. The skeleton, morphs and attachment points go with the surface."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike

from builder_api.core import transforms
from builder_api.core.arguments import number
from builder_api.core.arrays import Array, sealed, to_array, unit
from builder_api.core.errors import ScriptError
from builder_api.values import geometry

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh


def translate(mesh: Mesh, x: float = 0, y: float = 0, z: float = 0) -> Mesh:
    """Move it: `leg.translate(0.4, 0, 0.2)`."""
    offset = number(x, "x"), number(y, "y"), number(z, "z")
    moved = structs.replace(mesh, positions=geometry.shifted(mesh.positions, offset))
    return _carry_rig(moved, transforms.translation(offset)) if _has_rig(mesh) else moved


def scale(mesh: Mesh, *factors: float, x: float = 1, y: float = 1, z: float = 1) -> Mesh:
    """Scale about the origin: `scale(2)`, `scale(1, 2, 1)` or `scale(y=2)`. A negative factor mirrors."""
    if len(factors) not in (0, 1, 3):
        raise ScriptError("scale takes one factor, or three: scale(2) or scale(1, 2, 1).")
    first, second, third = (factors * 3 or (1, 1, 1))[:3]
    name = "A scale factor"
    x, y, z = (
        number(first, name) * number(x, name),
        number(second, name) * number(y, name),
        number(third, name) * number(z, name),
    )
    if x == y == z > 0 and not (mesh.morphs or _has_rig(mesh)):
        return structs.replace(mesh, positions=sealed(mesh.positions * x))
    return _map(mesh, np.array([(x, 0, 0), (0, y, 0), (0, 0, z)]))


def rotate(mesh: Mesh, x: float = 0, y: float = 0, z: float = 0) -> Mesh:
    """Turn about the fixed axes through the origin: X, then Y, then Z. `lid.rotate(x=-30)`."""
    return _map(mesh, transforms.rotation(number(x, "x"), number(y, "y"), number(z, "z")), rigid=True)


def transform(mesh: Mesh, matrix: ArrayLike) -> Mesh:
    """Apply a matrix of three or four rows of four, which acts on column vectors. Its last column moves."""
    rows = to_array(matrix, "matrix", (4 if np.shape(matrix)[:1] == (4,) else 3, 4), np.float64)
    return translate(_map(mesh, rows[:3, :3]), *rows[:3, 3])


def on_floor(mesh: Mesh) -> Mesh:
    """Move it up or down until its lowest point is at height 0."""
    return translate(mesh, y=-mesh.bounds[0][1])


def flip(mesh: Mesh) -> Mesh:
    """Turn it inside out, as for the walls of a cave."""
    morphs = tuple(structs.replace(morph, normal_offsets=-morph.normal_offsets) for morph in mesh.morphs)
    return structs.replace(mesh, triangles=_turned_over(mesh.triangles), normals=sealed(-mesh.normals), morphs=morphs)


def _map(mesh: Mesh, linear: Array, *, rigid: bool = False) -> Mesh:
    for_normals, mirrors = (linear, False) if rigid else transforms.normal_matrix(linear)
    move, turn = linear.T.astype(np.float32), for_normals.T.astype(np.float32)
    normals = mesh.normals @ turn if rigid else unit(mesh.normals @ turn)
    morphs = tuple(
        structs.replace(
            morph,
            offsets=morph.offsets @ move,
            normal_offsets=unit((mesh.normals[morph.vertices] + morph.normal_offsets) @ turn) - normals[morph.vertices],
        )
        for morph in mesh.morphs
    )
    triangles = _turned_over(mesh.triangles) if mirrors else mesh.triangles
    mapped = structs.replace(
        mesh, positions=sealed(mesh.positions @ move), normals=sealed(normals), triangles=triangles, morphs=morphs
    )
    if not _has_rig(mesh):
        return mapped
    matrix = np.eye(4)
    matrix[:3, :3] = linear
    return _carry_rig(mapped, matrix)


def _turned_over(triangles: Array) -> Array:
    turned = triangles.copy()
    turned[:, 0], turned[:, 2] = triangles[:, 2], triangles[:, 0]
    return sealed(turned)


def _has_rig(mesh: Mesh) -> bool:
    return bool(mesh.skeleton or mesh.attachments or mesh.creatures)


def _carry_rig(mesh: Mesh, matrix: Array) -> Mesh:
    points = tuple(
        structs.replace(point, position=tuple(transforms.apply(matrix, point.position).tolist()))
        for point in mesh.attachments
    )
    rig, creatures = mesh.skeleton and mesh.skeleton.transform(matrix), tuple(it.moved(matrix) for it in mesh.creatures)
    return structs.replace(mesh, skeleton=rig, attachments=points, creatures=creatures)
