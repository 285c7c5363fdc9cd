"""A skeleton's pose at many times, to be changed in the model's own axes and then written as a clip."""

from functools import cached_property
from itertools import takewhile

import numpy as np

from builder_api.core import arguments, limits, transforms, turns
from builder_api.core.arrays import Array
from builder_api.ops.motion.tracks import thinned
from builder_api.values.clip import COLUMNS, Channel, Clip, Path, sampled
from builder_api.values.skeleton import Skeleton

_TOLERANCE = 2e-5  # finer than that of keys, since errors add up along a limb and a planted foot shows them


class Poses:
    """It starts as the rest pose, or as the clip `over` has it. Only the joints asked about cost anything."""

    def __init__(self, skeleton: Skeleton, times: Array, over: Clip | None = None) -> None:
        arguments.instance(skeleton, Skeleton, "skeleton").check()
        self.skeleton, self.times = skeleton, times
        self._over = Clip((), 0) if over is None else arguments.instance(over, Clip, "over")
        self._over.check()
        self._given = {(channel.joint, channel.path): channel for channel in self._over.channels}
        self._rows: dict[int, Array] = {}
        self._matrices: dict[int, Array] = {}
        self._changed: dict[tuple[int, Path], None] = {}

    def rows(self, joint: int) -> Array:
        """For each time, a row like those of `Skeleton.rest`."""
        if joint not in self._rows:
            limits.KEYS.check(len(self.times) * (len(self._rows) + 1), "The clip")
            rows = self._rows[joint] = np.tile(self.skeleton.rest[joint].astype(np.float64), (len(self.times), 1))
            for path, columns in COLUMNS.items():
                if channel := self._given.get((self.skeleton.names[joint], path)):
                    rows[:, columns] = sampled(channel, self.times)
        return self._rows[joint]

    @cached_property
    def at_rest(self) -> Array:
        """Each joint's matrix in the rest pose."""
        return self.skeleton.placed(self.skeleton.rest)

    def matrices(self, joint: int) -> Array:
        """From the joint's space to the model's."""
        unknown = takewhile(lambda it: it not in self._matrices, lineage(self.skeleton, joint))
        for it in reversed(list(unknown)):
            self._matrices[it] = self._frames(it) @ transforms.compose(self.rows(it))
        return self._matrices[joint]

    def places(self, joint: int) -> Array:
        return self.matrices(joint)[:, :3, 3]

    def move(self, joint: int, offsets: Array) -> None:
        inverse = np.linalg.pinv(self._frames(joint)[:, :3, :3])
        self._changing(joint, "translation")[:] += (inverse @ offsets[:, :, None])[:, :, 0]

    def turn(self, joint: int, quaternions: Array) -> None:
        """About its own pivot."""
        axes = (quaternions[:, None, :3] @ turns.axes_of(self._frames(joint)))[:, 0]
        own = self._changing(joint, "rotation")
        own[:] = turns.product(np.hstack([axes, quaternions[:, 3:]]), own)

    def scale(self, joint: int, factors: Array) -> None:
        """Along its own axes."""
        self._changing(joint, "scale")[:] *= factors

    def clip(self, seconds: float) -> Clip:
        """The changes, together with all else that `over` does."""
        channels = dict(self._given)
        for joint, path in self._changed:
            name, values = self.skeleton.names[joint], self.rows(joint)[:, COLUMNS[path]]
            channels[name, path] = Channel.of(name, path, *thinned(path, self.times, values, _TOLERANCE))
        return Clip(tuple(channels.values()), seconds, tuple(it for it in self._over.events if it.at <= seconds))

    def _changing(self, joint: int, path: Path) -> Array:
        self._changed[joint, path] = None
        stale = {joint}
        for known in list(self._matrices):  # each comes after its parent
            if known == joint or self.skeleton.parents[known] in stale:
                stale.add(known)
                del self._matrices[known]
        return self.rows(joint)[:, COLUMNS[path]]

    def _frames(self, joint: int) -> Array:
        """From the space that its rows act in to the model's."""
        own, parent = self.skeleton.frames[joint, None].astype(np.float64), self.skeleton.parents[joint]
        if parent < 0:
            return own
        return np.asarray((self._matrices[parent] if parent in self._matrices else self.matrices(parent)) @ own)


def lineage(skeleton: Skeleton, joint: int) -> list[int]:
    """A joint, its parent, and so on to its root."""
    chain = [joint]
    while (parent := skeleton.parents[chain[-1]]) >= 0:
        chain.append(parent)
    return chain
