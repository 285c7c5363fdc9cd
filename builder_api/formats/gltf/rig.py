"""One skeleton from a file's skins and animated nodes.

Skinned vertices stay in the pose that they were bound in, so that every clip bends them just as the file says. Rigid
pieces are placed to match that pose, which is nearly always the nodes' own.
"""

from typing import NamedTuple

import numpy as np

from builder_api.core import transforms
from builder_api.core.arrays import Array, check_indices
from builder_api.core.errors import ScriptError
from builder_api.formats.gltf.document import Document
from builder_api.formats.gltf.poses import AT_REST, finite
from builder_api.formats.gltf.scene import IDENTITY, Scene
from builder_api.formats.text import unused_name
from builder_api.values.pieces import Attachment
from builder_api.values.skeleton import Skeleton


class _Joint(NamedTuple):
    name: str
    parent: int
    frame: Array
    rest: Array


class Rig:
    """Call `bind_skin` for every skinned node before anything else."""

    def __init__(self, document: Document, scene: Scene) -> None:
        self._document, self._scene = document, scene
        self._joints: list[_Joint] = []
        self._inverse_binds: dict[int, Array] = {}
        self._skins: dict[int, tuple[Array, Array]] = {}
        # For each node, the nearest joint at or above it, and the node's matrix in that joint's space.
        self._anchors: dict[int, tuple[int, Array]] = {-1: (-1, IDENTITY)}
        for node in scene.order if scene.joints else ():
            joint, offset = self._anchors[scene.parents[node]]
            if node in scene.joint_names:
                self._anchors[node] = len(self._joints), IDENTITY
                self._joints.append(_Joint(scene.joint_names[node], joint, offset, scene.poses[node]))
            else:
                self._anchors[node] = joint, offset @ scene.locals[node]

    def bind_skin(self, index: int, used: Array) -> tuple[Array, Array]:
        """The matrix from a skin's vertices to the model, and our number for each of its joints."""
        skin = self._document.root.skins[index]
        check_indices(used, "A skinned vertex", len(skin.joints), "joints")
        if index not in self._skins:
            inverses = np.broadcast_to(IDENTITY, (len(skin.joints), 4, 4))
            if skin.inverse_bind_matrices is not None:
                inverses = self._document.floats(skin.inverse_bind_matrices, 16).reshape(-1, 4, 4).transpose(0, 2, 1)
            if not 0 < len(skin.joints) <= len(inverses):
                raise ScriptError(f"Skin {index} has no joints, or fewer matrices than joints.")
            top = min(used.tolist() or [0], key=lambda place: self._anchors[skin.joints[place]][0])
            placing = self._bound_at(skin.joints[top]) @ inverses[top]
            self._skins[index] = placing, inverses @ _inverse(placing)
        placing, inverses = self._skins[index]
        numbers = np.array([self._anchors[node][0] for node in skin.joints], np.uint16)
        for place in used.tolist():
            numbers[place] = self._joint_bound_by(int(numbers[place]), inverses[place])
        return placing, numbers

    def place(self, node: int) -> tuple[Array, int]:
        """The matrix from a node to the model, and the joint that carries it, or -1."""
        return self._bound_at(node), self._anchors[node][0] if self._joints else -1

    def attachments(self) -> tuple[Attachment, ...]:
        """The named nodes that hold nothing, which is how modellers mark a point."""
        points: dict[str, Attachment] = {}
        for index in self._scene.shown:
            node = self._scene.nodes[index]
            is_empty = node.mesh is None and node.camera is None and not (node.children or node.extensions)
            if node.name and is_empty and index not in self._scene.skin_joints:
                (matrix, joint), name = self.place(index), unused_name(node.name, points)
                points[name] = Attachment(name, tuple(matrix[:3, 3].tolist()), joint)
        return tuple(points.values())

    def skeleton(self) -> Skeleton | None:
        if not self._joints:
            return None
        names, parents, frames, rests = zip(*self._joints, strict=True)
        bound = np.array([self._bound_at(node) for node in self._scene.joints])
        inverses = dict(enumerate(_inverse(bound))) | self._inverse_binds
        arrays = (frames, rests, [inverses[joint] for joint in range(len(names))])
        return Skeleton(names, parents, *(np.array(array, np.float32) for array in arrays))

    def _bound_at(self, node: int) -> Array:
        """Its matrix in the pose that the nearest skin above it was bound in."""
        worlds, above = self._scene.worlds, node
        while above >= 0 and self._inverse_binds:
            if above in self._scene.joint_names and (joint := self._anchors[above][0]) in self._inverse_binds:
                moved = worlds[above] @ self._inverse_binds[joint]
                return worlds[node] if _is_close(moved, IDENTITY) else _inverse(moved) @ worlds[node]
            above = self._scene.parents[above]
        return worlds[node]

    def _joint_bound_by(self, joint: int, inverse_bind: Array) -> int:
        """Two skins may have bound one joint in different poses. The second then gets a child of it."""
        twins = [
            joint,
            *(i for i in range(len(self._scene.joints), len(self._joints)) if self._joints[i].parent == joint),
        ]
        for twin in twins:
            if (known := self._inverse_binds.setdefault(twin, inverse_bind)) is inverse_bind or _is_close(
                known, inverse_bind
            ):
                return twin
        name = unused_name(self._joints[joint].name, {other.name for other in self._joints})
        self._inverse_binds[len(self._joints)] = inverse_bind
        self._joints.append(_Joint(name, joint, IDENTITY, np.array(AT_REST)))
        return len(self._joints) - 1


def instances(document: Document, extensions: dict[str, object] | None) -> Array | None:
    """The matrices of a node's copies, if it has EXT_mesh_gpu_instancing."""
    match extensions:
        case {"EXT_mesh_gpu_instancing": {"attributes": dict(given)}}:
            columns = {"TRANSLATION": slice(0, 3), "ROTATION": slice(3, 7), "SCALE": slice(7, 10)}
            arrays = [(at, document.floats(given[n], at.stop - at.start)) for n, at in columns.items() if n in given]
            if len({len(values) for _, values in arrays}) > 1:
                raise ScriptError("The copies of a node have different numbers of translations, rotations and scales.")
            poses = np.tile(AT_REST, (len(arrays[0][1]) if arrays else 1, 1))
            for at, values in arrays:
                poses[:, at] = values
            return transforms.compose(poses)
    return None


def _inverse(matrices: Array) -> Array:
    """Or the nearest thing to it, for one that flattens."""
    return np.linalg.pinv(finite(matrices))


def _is_close(first: Array, second: Array) -> bool:
    return bool(np.abs(first - second).max() <= 1e-4 * np.abs(second).max())
