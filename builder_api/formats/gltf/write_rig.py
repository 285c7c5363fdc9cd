"""Writing a skeleton as nodes, and clips as glTF animations."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from builder_api.core import transforms
from builder_api.core.arrays import Array
from builder_api.formats.gltf import schema
from builder_api.formats.gltf.container import Container
from builder_api.formats.gltf.poses import AT_REST, decomposed, quaternion_of, turned
from builder_api.formats.outgoing import Written
from builder_api.values.clip import COLUMNS, Channel, Clip
from builder_api.values.mesh import Mesh


class _Fold(NamedTuple):
    """A joint's frame, or the part of it that one node can hold together with the joint's own transform."""

    offset: Array
    turn: Array
    scale: float

    def applied(self, path: str, rows: Array) -> Array:
        if path == "rotation":
            return turned(quaternion_of(self.turn), rows.astype(np.float64))
        return rows * self.scale if path == "scale" else np.asarray(rows @ self.turn.T * self.scale + self.offset)


class RigWriter:
    def __init__(self, container: Container, mesh: Mesh) -> None:
        self._container, self._skeleton = container, mesh.skeleton
        self._nodes: list[int] = []
        self._folds: list[_Fold] = []
        self._inverse_binds: list[Array] = []
        if rig := mesh.skeleton:
            self._top = container.add_node(schema.Node("skeleton"))  # the joints of a skin need a common root
            self._inverse_binds += list(rig.inverse_bind)
            for name, parent, frame, rest in zip(rig.names, rig.parents, rig.frames, rig.rest, strict=True):
                self._add_joint(name, self._nodes[parent] if parent >= 0 else self._top, frame.astype(np.float64), rest)
        for point in mesh.attachments:
            matrix, holder = transforms.translation(point.position), None
            if point.joint >= 0:
                matrix, holder = self._inverse_binds[point.joint] @ matrix, self._nodes[point.joint]
            container.add_node(_node(point.name, decomposed(matrix)), holder)

    def still_joint(self) -> int:
        """A joint that nothing moves, since in glTF every skinned vertex needs one."""
        if len(self._nodes) == len(self._folds):
            self._nodes.append(self._top)
            self._inverse_binds.append(np.eye(4))
        return len(self._folds)

    def add_skin(self) -> None:
        matrices = np.array(self._inverse_binds, np.float32)
        matrices[:, 3] = (0, 0, 0, 1)
        columns = self._container.add_rows(matrices.transpose(0, 2, 1).reshape(-1, 16))
        self._container.root.skins.append(schema.Skin(self._nodes, columns))

    def add_clips(self, clips: Mapping[str, Clip], morphs: list[str], morphing: list[int], written: Written) -> None:
        """`morphing` are the nodes whose meshes have the morphs."""
        for name, clip in clips.items():
            animation = schema.Animation(name=name)
            latest = {(channel.joint, channel.path): _fitted(channel, clip.seconds) for channel in clip.channels}
            for channel in latest.values():
                for joint, called in enumerate(self._skeleton.names if self._skeleton else ()):
                    if called == channel.joint and channel.path in COLUMNS:
                        values = self._folds[joint].applied(channel.path, channel.values)
                        self._add_keys(animation, [self._nodes[joint]], channel.path, channel, values)
            if morphing and any(weights := [latest.get((morph, "morph")) for morph in morphs]):
                together = _side_by_side(weights)
                self._add_keys(animation, morphing, "weights", together, together.values.reshape(-1, 1))
            lost = [path for path in ("glow", "tint") if any(it.path == path for it in clip.channels)]
            if lost := lost + ["events"] * bool(clip.events):
                written.lose(f'GLB cannot carry these of the clip "{name}": {", ".join(lost)}.')
            if animation.channels:
                self._container.root.animations.append(animation)
            else:
                written.lose(f'The clip "{name}" moves nothing that the mesh has, and is left out.')

    def _add_joint(self, name: str, parent: int, frame: Array, rest: Array) -> None:
        offset, linear = frame[:3, 3], frame[:3, :3]
        scale = float(np.cbrt(np.linalg.det(linear)))
        if scale and np.allclose(linear.T @ linear / scale**2, np.eye(3), atol=1e-5):
            fold = _Fold(offset, linear / scale, scale)
        else:  # an uneven scale needs a node of its own, between two turns
            after, scales, before = np.linalg.svd(linear)
            flips = np.sign(np.linalg.det(after)), np.sign(np.linalg.det(before))
            pose = np.concatenate([offset, quaternion_of(after * flips[0]), scales * flips[0] * flips[1]])
            parent = self._container.add_node(_node(f"{name}.frame", pose), parent)
            fold = _Fold(np.zeros(3), before * flips[1], 1.0)
        pose = np.concatenate([fold.applied(path, rest[None, columns])[0] for path, columns in COLUMNS.items()])
        self._nodes.append(self._container.add_node(_node(name, pose), parent))
        self._folds.append(fold)

    def _add_keys(self, animation: schema.Animation, nodes: list[int], path: str, keys: Channel, values: Array) -> None:
        animation.channels += [schema.Channel(len(animation.samplers), schema.Target(path, node)) for node in nodes]
        times = self._container.add_rows(keys.times[:, None], bounded=True)
        output = self._container.add_rows(values.astype(np.float32))
        animation.samplers.append(schema.Keys(times, output, keys.interpolation.upper()))


def _node(name: str, pose: Array) -> schema.Node:
    pose[3:7] = pose[3:7].clip(-1, 1)
    is_moved = pose != AT_REST
    given: dict[str, Any] = {path: tuple(pose[at].tolist()) for path, at in COLUMNS.items() if is_moved[at].any()}
    return schema.Node(name, **given)


def _fitted(channel: Channel, seconds: float) -> Channel:
    """With its last key at the clip's end, since glTF has no other way to say how long a clip is."""
    before = channel.times < np.float32(seconds)
    times = np.append(channel.times[before], np.float32(seconds))
    values = np.vstack([channel.values[before], channel.at(float(times[-1]))], dtype=np.float32)
    return Channel(channel.joint, channel.path, times, values, channel.interpolation)


def _side_by_side(channels: Sequence[Channel | None]) -> Channel:
    """glTF keys all of a mesh's morphs at the same times, and in the same way."""
    given = [channel for channel in channels if channel]
    steps = [channel for channel in given if channel.interpolation == "step"]
    is_stepped = len(steps) == len(given)
    just_before = [] if is_stepped else [np.nextafter(channel.times[1:], np.float32(0)) for channel in steps]
    times = np.unique(np.concatenate([*(channel.times for channel in given), *just_before]))
    weights = np.zeros((len(times), len(channels)), np.float32)
    for place, channel in enumerate(channels):
        if channel and channel.interpolation == "step":
            weights[:, place] = channel.values[np.searchsorted(channel.times[1:], times, "right"), 0]
        elif channel:
            weights[:, place] = np.interp(times, channel.times, channel.values[:, 0])
    return Channel("", "morph", times, weights, "step" if is_stepped else "linear")
