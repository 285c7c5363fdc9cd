"""Fixing a mesh to a skeleton, and posing it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike

from builder_api.core import arguments, transforms
from builder_api.core.arguments import Names, Vector
from builder_api.core.arrays import Array, as_array, cross, sealed, unit
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.values import geometry
from builder_api.values.bones import nearest_joint
from builder_api.values.clip import Clip
from builder_api.values.pieces import Attachment
from builder_api.values.skeleton import Skeleton
from builder_api.values.skin_weights import automatic_weights

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh


def bind(mesh: Mesh, skeleton: Skeleton, joint: str) -> Mesh:
    """Fix it rigidly to one joint, with its attachment points: `lid.bind(rig, "lid")`."""
    bound = skin(mesh, skeleton, {joint: np.ones(len(mesh.positions))})
    points = tuple(structs.replace(point, joint=skeleton.index(joint)) for point in mesh.attachments)
    creatures = tuple(anatomy.bound(skeleton, joint) for anatomy in mesh.creatures)
    return structs.replace(bound, attachments=points, creatures=creatures)


def skin(
    mesh: Mesh,
    skeleton: Skeleton,
    weights: Mapping[str, ArrayLike] | None = None,
    *,
    blend: float = 1,
    joints: Names = None,
) -> Mesh:
    """Let joints bend it: `body.skin(rig)`. Each vertex follows the bones that lie under it, or those in `joints`.

    A bend spreads `blend` times the limb's radius to either side of its joint. Or give `weights`: for each joint, a
    number for each vertex. A vertex keeps its four strongest.
    """
    arguments.instance(skeleton, Skeleton, "skeleton")
    if weights is None:
        mesh.check()
        chosen = [skeleton.index(name) for name in arguments.names(joints, "joint")] or range(len(skeleton.names))
        width = arguments.number(blend, "blend", 0, 100)
        numbers, shares = automatic_weights(mesh.positions, mesh.triangles, skeleton, sorted(set(chosen)), width)
    else:
        count = len(mesh.positions)
        columns = {skeleton.index(j): as_array(w, f'The weights of "{j}"', (count,)) for j, w in weights.items()}
        numbers, shares = geometry.strongest_four(columns, count)
    skinned = structs.replace(mesh, skeleton=skeleton, joints=numbers, weights=shares)

    def joint_of(point: Attachment) -> int:
        old = mesh.skeleton.names[point.joint] if mesh.skeleton and point.joint >= 0 else None
        if weights is None and old not in skeleton.names:
            return _carrier(skinned, point.position)
        return -1 if old is None else skeleton.index(old)

    return structs.replace(
        skinned, attachments=tuple(structs.replace(it, joint=joint_of(it)) for it in mesh.attachments)
    )


def with_attachment(mesh: Mesh, name: str, at: Vector, joint: str | None = None) -> Mesh:
    """Name a point, such as a muzzle, for emitters to start from. It follows `joint`, or a later `skin` or `bind`."""
    if joint is not None and mesh.skeleton is None:
        raise ScriptError(f'The mesh has no skeleton, so no joint "{joint}". Call bind or skin first.')
    place = arguments.vector(at, "at")
    index = mesh.skeleton.index(joint) if mesh.skeleton and joint is not None else -1
    point = Attachment(arguments.text(name, "name"), place, index)
    return structs.replace(mesh, attachments=(*(a for a in mesh.attachments if a.name != name), point))


@memoised
def posed(mesh: Mesh, clip: Clip, time: float = 0) -> Mesh:
    """Its shape at a time in a clip, as a plain mesh with no skeleton or morphs: `statue = wolf.posed(howl, 1.2)`."""
    time = arguments.number(time, "time", 0, arguments.instance(clip, Clip, "clip").seconds)
    own = {morph.name for morph in mesh.morphs}
    shape = mesh.morphed({it.joint: it.at(time)[0] for it in clip.channels if it.path == "morph" and it.joint in own})
    plain = structs.replace(shape, skeleton=None, joints=None, weights=None, morphs=())
    if mesh.skeleton is None or mesh.joints is None or mesh.weights is None:
        return plain
    matrices = mesh.skeleton.matrices(clip, time) @ mesh.skeleton.inverse_bind
    changes = (matrices - np.eye(4))[:, :3].astype(np.float32)
    blends: Array = np.einsum("vk,vkij->vij", mesh.weights, changes[mesh.joints]) + np.eye(3, 4, dtype=np.float32)
    x, y, z, offsets = np.moveaxis(blends, 2, 0)
    cofactors = np.stack([cross(y, z), cross(z, x), cross(x, y)], axis=2)
    points = (
        Attachment(it.name, tuple(transforms.apply(matrices[it.joint], it.position).tolist())) if it.joint >= 0 else it
        for it in mesh.attachments
    )
    normals = np.einsum("vij,vj->vi", cofactors, shape.normals)
    normals[np.einsum("vi,vi->v", x, cofactors[:, :, 0]) < 0] *= -1  # under a mirroring joint
    return structs.replace(
        plain,
        positions=sealed(np.einsum("vij,vj->vi", blends[:, :, :3], shape.positions) + offsets),
        normals=sealed(unit(normals)),
        attachments=tuple(points),
        creatures=tuple(anatomy.posed(mesh.skeleton, matrices) for anatomy in mesh.creatures),
    )


def _carrier(mesh: Mesh, place: Vector) -> int:
    """Of the joints that move the nearest vertex, the one with the nearest bone; or -1."""
    if mesh.skeleton is None or mesh.joints is None or mesh.weights is None or not len(mesh.positions):
        return -1
    vertex = np.linalg.norm(mesh.positions - place, axis=1).argmin()
    moving = mesh.joints[vertex][mesh.weights[vertex] > 0].tolist()
    return nearest_joint(mesh.skeleton, moving, place) if len(moving) > 1 else moving[0] if moving else -1
