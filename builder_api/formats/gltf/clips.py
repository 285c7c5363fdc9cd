"""Reading glTF animations."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array, check_array, sealed
from builder_api.core.errors import ScriptError
from builder_api.formats.companions import Companions
from builder_api.formats.gltf import schema
from builder_api.formats.gltf.document import Document, pick
from builder_api.formats.gltf.poses import unit_quaternions
from builder_api.formats.gltf.scene import JOINT_PATHS, Scene
from builder_api.formats.text import unused_name
from builder_api.values import curves
from builder_api.values.clip import Channel, Clip

_SPLINE_TOLERANCE = 1e-4  # of a quaternion, or of how far any other value ranges


def read_clips(data: bytes, companions: Companions) -> dict[str, Clip]:
    reader = _Reader(Document(data, companions))
    clips: dict[str, Clip] = {}
    for index, animation in enumerate(reader.document.root.animations):
        clips[unused_name(animation.name or f"clip{index}", clips)] = reader.clip(animation)
    return clips


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._scene = Scene(document)
        self._times: dict[int, Array] = {}

    def clip(self, animation: schema.Animation) -> Clip:
        channels, seconds = list[Channel](), 0.0
        for channel in animation.channels:
            keys = pick(animation.samplers, channel.sampler, "sampler")
            seconds = max(seconds, float(str(self._times_of(keys)[-1])))  # 0.1, not 0.10000000149
            channels += self._channels(channel.target, keys)
        return Clip(tuple(channels), seconds)

    def _channels(self, target: schema.Target, keys: schema.Keys) -> Iterator[Channel]:
        path: Any = target.path
        how: Any = "step" if keys.interpolation == "STEP" else "linear"
        if path in JOINT_PATHS and target.node in self._scene.joint_names:
            width = 4 if path == "rotation" else 3
            times, values = self._keys(keys, self.document.floats(keys.output, width), width, path)
            values = sealed(unit_quaternions(values)) if path == "rotation" else values
            yield Channel(self._scene.joint_names[target.node], path, times, values, how)
        elif path == "weights" and target.node in self._scene.morphs:
            morphs = self._scene.morphs[target.node]
            times, values = self._keys(keys, self.document.floats(keys.output, 1), len(morphs), path)
            for place, (name, default) in enumerate(morphs):
                yield Channel(name, "morph", times, sealed(values[:, place, None] - np.float32(default)), how)
        elif path not in (*JOINT_PATHS, "weights"):
            self.document.companions.warn("Its clips move only nodes and morphs here. The rest is left out.")

    def _keys(self, keys: schema.Keys, values: Array, width: int, path: str) -> tuple[Array, Array]:
        times, is_spline = self._times_of(keys), keys.interpolation == "CUBICSPLINE"
        if values.size != len(times) * width * (3 if is_spline else 1):
            raise ScriptError(f"A clip has {len(times):,} times, but {values.size:,} numbers to go with them.")
        if is_spline:
            return _sampled(times, values.reshape(len(times), 3, width), path)
        return times, values if values.shape[1] == width else values.reshape(-1, width)

    def _times_of(self, keys: schema.Keys) -> Array:
        if keys.input not in self._times:
            times = self.document.floats(keys.input, 1)[:, 0]
            check_array(times, "A clip's list of times", (None,))
            if not len(times):
                raise ScriptError("A clip has a channel with no keys.")
            limits.CLIP_SECONDS.check(times.max(), "A clip")
            self._times[keys.input] = curves.rising(times)
        return self._times[keys.input]


def _sampled(times: Array, keys: Array, path: str) -> tuple[Array, Array]:
    """Linear keys along a Hermite spline. Each of `keys` is a tangent in, a value and a tangent out."""
    check_array(keys, "A clip's spline", (None, 3, None))
    slopes_in, values, slopes_out = keys.transpose(1, 0, 2)
    tolerance = _SPLINE_TOLERANCE * (1 if path == "rotation" else curves.extent(values))
    times, values = curves.spline(times, values, slopes_in, slopes_out, tolerance)
    return curves.rising(times), sealed(values.astype(np.float32))
