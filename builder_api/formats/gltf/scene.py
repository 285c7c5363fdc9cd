"""A file's nodes: where they stand, which of them are joints, and the names that its mesh and its clips agree on."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from builder_api.core import limits, transforms
from builder_api.core.arrays import Array
from builder_api.core.errors import ScriptError
from builder_api.formats.gltf import schema
from builder_api.formats.gltf.document import Document, pick
from builder_api.formats.gltf.poses import AT_REST, decomposed, unit_quaternions
from builder_api.formats.text import unused_name

JOINT_PATHS = ("translation", "rotation", "scale")
IDENTITY = np.eye(4)
_HIDDEN = 1e-5  # stands for a joint's scale of 0, which would leave a clip nothing to scale up


class Scene:
    def __init__(self, document: Document) -> None:
        self._document, root = document, document.root
        self.nodes = root.nodes or [schema.Node(mesh=index) for index in range(len(root.meshes))]
        self.parents = [-1] * len(self.nodes)
        for index, node in enumerate(self.nodes):
            for child in node.children:
                if pick(self.parents, child, "node") not in (-1, index):
                    raise ScriptError(f"Node {child} has two parents.")
                self.parents[child] = index
        tops = [index for index, parent in enumerate(self.parents) if parent < 0]
        self.order = self._beneath(tops)
        """All nodes, each after its parent."""
        if len(self.order) < len(self.nodes):
            raise ScriptError("Its nodes are their own ancestors.")
        chosen = pick(root.scenes, root.scene or 0, "scene").nodes if root.scenes else tops
        self.shown = self.order if chosen == tops else self._beneath(chosen)

        skins = {skin for index in self.shown if (skin := self.nodes[index].skin) is not None}
        if not root.meshes:  # a file of clips for another file's mesh
            skins = set(range(len(root.skins)))
        self.skin_joints = {joint for skin in skins for joint in pick(root.skins, skin, "skin").joints}
        targets = {channel.target for animation in root.animations for channel in animation.channels}
        animated = {target.node for target in targets if target.path in JOINT_PATHS and target.node is not None}
        for index in self.skin_joints | animated:
            pick(self.nodes, index, "node")
        relevant = self.skin_joints | (animated & self._with_ancestors({*self.shown, *self.skin_joints}))
        self.joints = [index for index in self.order if index in relevant]
        limits.JOINTS.check(len(self.joints), "It")

    @cached_property
    def joint_names(self) -> dict[int, str]:
        """Each is different. A node whose name is its own keeps it."""
        given = {name for joint in self.joints if (name := self.nodes[joint].name)}
        names: dict[int, str] = {}
        taken = set(given)
        for joint in self.joints:
            name = self.nodes[joint].name or ""
            names[joint] = name if name in given else unused_name(name or f"node{joint}", taken)
            given.discard(name)
            taken.add(names[joint])
        return names

    @cached_property
    def poses(self) -> Array:
        """Each node's translation, quaternion and scale."""
        still, upright, whole = AT_REST[:3], AT_REST[3:7], AT_REST[7:]
        rows = [(*(n.translation or still), *(n.rotation or upright), *(n.scale or whole)) for n in self.nodes]
        poses = np.array(rows, np.float64).reshape(-1, 10)
        poses[:, 3:7] = unit_quaternions(poses[:, 3:7])
        for joint in self.joints:
            if matrix := self.nodes[joint].matrix:
                poses[joint] = decomposed(np.reshape(matrix, (4, 4)).T)
        if self.joints:
            scales = poses[self.joints, 7:]
            poses[self.joints, 7:] = np.where(scales == 0, _HIDDEN, scales)
        return poses

    @cached_property
    def locals(self) -> list[Array]:
        """Each node's matrix in its parent. Where it has none, that is IDENTITY itself."""
        matrices = [np.reshape(node.matrix, (4, 4)).T if node.matrix else IDENTITY for node in self.nodes]
        posed = {
            i
            for i, node in enumerate(self.nodes)
            if not node.matrix and (node.translation or node.rotation or node.scale)
        }
        if listed := sorted(posed.union(self.joints)):
            for index, matrix in zip(listed, transforms.compose(self.poses[listed]), strict=True):
                matrices[index] = matrix
        return matrices

    @cached_property
    def worlds(self) -> list[Array]:
        worlds = list(self.locals)
        for index in self.order:
            if (parent := self.parents[index]) >= 0 and worlds[parent] is not IDENTITY:
                worlds[index] = worlds[parent] @ worlds[index]
        return worlds

    @cached_property
    def morphs(self) -> dict[int, list[tuple[str, float]]]:
        """For each node whose mesh has morphs, their names and default weights.

        Nodes share a morph of one name, as a head and its teeth do, unless clips move them differently.
        """
        meshes = {i: mesh for i in self.shown if (mesh := self.mesh_of(i)) and any(p.targets for p in mesh.primitives)}
        drivers = defaultdict(list)
        for number, animation in enumerate(self._document.root.animations if meshes else ()):
            for channel in animation.channels:
                if channel.target.path == "weights":
                    keys = pick(animation.samplers, channel.sampler, "sampler")
                    drivers[channel.target.node].append((number, keys.input, keys.output))
        names: dict[object, str] = {}
        taken: set[str] = set()
        morphs = defaultdict(list)
        for index, mesh in meshes.items():
            weights, given = self.nodes[index].weights or mesh.weights, self._target_names(mesh)
            for place, name in enumerate(given):
                weight, is_own = weights[place] if place < len(weights) else 0.0, name and given.count(name) == 1
                driven = drivers[index] and (place, *drivers[index])
                key = (name, weight, driven or None, None if is_own else (self.nodes[index].mesh, place))
                if key not in names:
                    names[key] = unused_name(name or f"morph{place}", taken)
                    taken.add(names[key])
                morphs[index].append((names[key], weight))
        return dict(morphs)

    def mesh_of(self, node: int) -> schema.Mesh | None:
        index = self.nodes[node].mesh
        return None if index is None else pick(self._document.root.meshes, index, "mesh")

    def _target_names(self, mesh: schema.Mesh) -> list[str]:
        targets = max((primitive.targets for primitive in mesh.primitives), key=len)
        listed = mesh.extras.get("targetNames") if isinstance(mesh.extras, dict) else None
        if isinstance(listed, list) and len(listed) >= len(targets):
            return [name if isinstance(name, str) else "" for name in listed[: len(targets)]]
        return [("POSITION" in t and self._document.accessor(t["POSITION"]).name) or "" for t in targets]

    def _beneath(self, tops: list[int]) -> list[int]:
        found, waiting = dict[int, None](), tops[::-1]
        while waiting:
            if (index := waiting.pop()) not in found:
                found[index] = None
                waiting += pick(self.nodes, index, "node").children[::-1]
        return list(found)

    def _with_ancestors(self, nodes: set[int]) -> set[int]:
        for index in reversed(self.order):
            if index in nodes:
                nodes.add(self.parents[index])
        return nodes
