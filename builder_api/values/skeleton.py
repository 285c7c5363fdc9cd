"""A tree of named joints."""

import numpy as np
from msgspec import Struct, structs

from builder_api.core import limits
from builder_api.core.arguments import Vector, instance, number
from builder_api.core.arrays import Array, check_array, seal_fields
from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.core.transforms import compose
from builder_api.values.clip import COLUMNS, Clip, Keys


class Skeleton(Struct, frozen=True, eq=False):
    """Joints, each listed after its parent. Make one with `b.skeleton`.

    A joint's place in the model is its parent's, times its `frames` matrix, times its `rest` transform, whose
    pieces a clip replaces. Joints may share a name, and a clip then moves them all.
    """

    names: tuple[str, ...]
    parents: tuple[int, ...]
    """Each joint's parent, or -1."""
    frames: Array
    """(joints, 4, 4) float32."""
    rest: Array
    """(joints, 10) float32: translation, quaternion (x, y, z, w), scale."""
    inverse_bind: Array
    """(joints, 4, 4) float32: from the model's space to each joint's."""

    def __post_init__(self) -> None:
        seal_fields(self, ("frames", "rest", "inverse_bind"))

    def index(self, name: str) -> int:
        """The number of the joint with this name."""
        if name not in self.names:
            raise ScriptError(f'The skeleton has no joint "{name}".{did_you_mean(str(name), self.names, "It has")}')
        return self.names.index(name)

    def below(self, joint: str) -> tuple[str, ...]:
        """The names of a joint and of all that hang from it: `rig.below("shoulder.L")`."""
        chosen = {self.index(joint)}
        for child, parent in enumerate(self.parents):
            if parent in chosen:
                chosen.add(child)
        return tuple(self.names[member] for member in sorted(chosen))

    def place(self, joint: str, clip: Clip | None = None, time: float = 0) -> Vector:
        """Where a joint is in the model, or where a clip has it at a time in seconds: `rig.place("hand", wave, 1)`."""
        row = self.index(joint)
        x, y, z = (self.pivots[row] if clip is None else self.matrices(clip, time)[row, :3, 3]).tolist()
        return x, y, z

    @property
    def pivots(self) -> Array:
        """(joints, 3): where the joints are among the mesh's `positions`."""
        return np.asarray(np.linalg.pinv(self.inverse_bind.astype(np.float64))[:, :3, 3])

    def matrices(self, clip: Clip, time: float) -> Array:
        """Each joint's 4x4 matrix in the model, at a time in a clip."""
        self.check()
        instance(clip, Clip, "clip").check()
        rows, names, time = self.rest.astype(np.float64), np.array(self.names), number(time, "time", 0, clip.seconds)
        if channels := [channel for channel in clip.channels if channel.path in COLUMNS]:
            for channel, value in zip(channels, Keys(channels).at(time), strict=True):
                rows[names == channel.joint, COLUMNS[channel.path]] = value[: channel.values.shape[1]]
        return self.placed(rows)

    def transform(self, matrix: Array) -> "Skeleton":
        """This skeleton for a mesh that was moved by a 4x4 matrix."""
        roots = np.array(self.parents)[:, None, None] < 0
        return structs.replace(
            self,
            frames=np.where(roots, matrix @ self.frames, self.frames).astype(np.float32),
            inverse_bind=(self.inverse_bind @ np.linalg.pinv(matrix)).astype(np.float32),
        )

    def placed(self, local: Array) -> Array:
        """Each joint's 4x4 matrix in the model, from rows like those of `rest`. It takes a stack of poses too."""
        poses = local.shape[:-2]
        matrices = np.empty((*poses, len(self.names) + 1, 4, 4))
        matrices[..., :-1, :, :] = self.frames @ compose(local.reshape(-1, 10)).reshape(*poses, -1, 4, 4)
        matrices[..., -1, :, :] = np.eye(4)
        # Each round doubles how far up its chain a matrix reaches.
        above = np.array([*self.parents, -1])
        while above.max() >= 0:
            matrices, above = matrices[..., above, :, :] @ matrices, above[above]
        return matrices[..., :-1, :, :]

    def check(self) -> None:
        """Raise if this is not a usable skeleton."""
        count = len(self.names)
        limits.JOINTS.check(count, "The skeleton")
        if not count or len(self.parents) != count or not all(-1 <= up < i for i, up in enumerate(self.parents)):
            raise ScriptError("A skeleton needs at least one joint, and each must come after its parent.")
        check_array(self.frames, "The skeleton's frames", (count, 4, 4))
        check_array(self.rest, "The skeleton's rest pose", (count, 10))
        check_array(self.inverse_bind, "The skeleton's inverse_bind", (count, 4, 4))

    def __repr__(self) -> str:
        return f"<Skeleton of {', '.join(self.names)}>"
