"""A mesh and its mirror image as one."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.arguments import Axis, axis_number
from builder_api.core.arrays import Array, sealed, unit
from builder_api.core.memo import memoised
from builder_api.kernels import weld
from builder_api.values import geometry
from builder_api.values.mesh_ops.joining import joined
from builder_api.values.mesh_ops.rebuild import keep_triangles, places_of
from builder_api.values.skeleton import Skeleton

if TYPE_CHECKING:
    from builder_api.values.mesh import Mesh

_SAME_PLACE = 0.02  # of the mesh's size, for joints


@memoised
def mirror(mesh: Mesh, axis: Axis = "x") -> Mesh:
    """It and its mirror image along an axis: `left_half.mirror()`. An open rim on the mirror joins smoothly.

    The image follows the joints that lie opposite its own. Where there is none it gets one of the same name, which a
    clip moves as in a mirror. For the image alone, use `scale(-1, 1, 1)`.
    """
    along, (low, high) = axis_number(axis), np.array(mesh.bounds)
    size, on_rim = float((high - low).max()), np.zeros(len(mesh.positions), bool)
    touches = np.abs(mesh.positions[:, along]) <= 1e-5 * size
    if touches.any():
        is_off_plane = np.asarray(~touches[mesh.triangles].all(axis=1))
        mesh = keep_triangles(mesh, is_off_plane) if low[along] < high[along] else mesh
        places, firsts = places_of(mesh)
        rim = places[mesh.triangles].ravel()[weld.twins(places[mesh.triangles], len(firsts)) < 0]
        on_rim = np.isin(places, rim) & (np.abs(mesh.positions[:, along]) <= 1e-5 * size)
        kept = ~(on_rim[:, None] & (np.arange(3) == along))
        is_gentle = np.abs(mesh.normals[:, along, None]) < 0.5
        normals = unit(np.where(is_gentle, mesh.normals * kept, mesh.normals))
        morphs = tuple(structs.replace(morph, offsets=morph.offsets * kept[morph.vertices]) for morph in mesh.morphs)
        mesh = structs.replace(mesh, positions=sealed(mesh.positions * kept), normals=sealed(normals), morphs=morphs)
    signs = np.where(np.arange(4) == along, -1, 1)
    image = mesh.scale(*signs[:3])
    if mesh.skeleton is None or mesh.joints is None or mesh.weights is None:
        return joined([mesh, image])
    rig, opposite = _both_sides(mesh.skeleton, np.diag(signs), size * _SAME_PLACE)
    sides = mesh.joints, opposite[mesh.joints]
    # Both sides move the rim alike, so that it never opens.
    shared = geometry.merged_skin(np.hstack(sides), np.hstack([mesh.weights] * 2))
    weights = np.where(on_rim[:, None], shared[1], mesh.weights)
    points = tuple(
        it if it.joint < 0 else structs.replace(it, joint=int(opposite[it.joint])) for it in image.attachments
    )
    halves = zip((mesh, structs.replace(image, attachments=points)), sides, strict=True)
    return joined(
        [
            structs.replace(half, skeleton=rig, joints=np.where(on_rim[:, None], shared[0], joints), weights=weights)
            for half, joints in halves
        ]
    )


def _both_sides(rig: Skeleton, flip: Array, near: float) -> tuple[Skeleton, Array]:
    """The skeleton with a joint opposite each of its own, and that joint's number."""
    rests = np.linalg.pinv(rig.inverse_bind)
    places, parents, opposite, added = rests[:, :3, 3], np.array(rig.parents), list[int](), list[int]()
    frames = []
    for joint, parent in enumerate(rig.parents):
        new_parent = opposite[parent] if parent >= 0 else -1
        gaps = np.linalg.norm(places - flip[:3, :3] @ places[joint], axis=1)
        gaps[parents != new_parent] = np.inf
        best = joint if gaps[joint] <= near else int(gaps.argmin())
        if gaps[best] <= near:
            opposite.append(best)
            continue
        opposite.append(len(parents) + len(added))
        added.append(joint)
        if new_parent >= len(parents):
            frames.append(rig.frames[joint])
        else:
            carried = flip if parent < 0 else rig.inverse_bind[new_parent] @ flip @ rests[parent]
            frames.append(carried @ rig.frames[joint])
    limits.JOINTS.check(len(parents) + len(added), "The mirrored skeleton")
    both = Skeleton(
        (*rig.names, *(rig.names[joint] for joint in added)),
        (*rig.parents, *(opposite[parents[joint]] if parents[joint] >= 0 else -1 for joint in added)),
        np.array([*rig.frames, *frames], np.float32),
        np.concatenate([rig.rest, rig.rest[added]]),
        np.concatenate([rig.inverse_bind, rig.inverse_bind[added] @ flip], dtype=np.float32),
    )
    return both, np.array(opposite, np.uint16)
