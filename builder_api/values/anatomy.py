"""What a mesh remembers of the creature that it was grown from."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct, structs

from builder_api.core import limits
from builder_api.core.arguments import instance
from builder_api.core.arrays import Array, check_array, check_indices, seal_fields
from builder_api.values.skeleton import Skeleton

ROLES = ("soft", "shell", "internal", "negative")
START, END, PIVOT = range(3)

_SAME_PLACE = 1e-4  # of the spread of the joints


class Anatomy(Struct, frozen=True, eq=False):
    """A creature's blobs and their links, with a row for each, among the mesh's `positions`."""

    saved: bytes
    """The creature's JSON file. Whoever reads it checks it."""
    points: Array
    """(n, 3, 3) float32: a blob's start, its end, and the pivot of the joint that moves it."""
    axes: Array
    """(n, 3, 3) float32: its three radii, as columns."""
    tapers: Array
    roles: Array
    """(n,) uint8, numbered as in ROLES."""
    parents: Array
    """(n,) uint16. The origin is its own parent."""
    joints: tuple[str, ...]

    def __post_init__(self) -> None:
        seal_fields(self, ("points", "axes", "tapers", "roles", "parents"))

    def moved(self, matrices: Array) -> "Anatomy":
        """By one 4x4 matrix, or by one for each blob."""
        linear, offsets = matrices[..., :3, :3], matrices[..., None, :3, 3]
        points = self.points @ linear.swapaxes(-1, -2) + offsets
        return structs.replace(self, points=points.astype(np.float32), axes=(linear @ self.axes).astype(np.float32))

    def bent(self, move: Callable[[Array], Array]) -> "Anatomy":
        """With its blobs' starts and ends moved. The pivots stay, as the skeleton does."""
        points = self.points.copy()
        points[:, :PIVOT] = move(points[:, :PIVOT].reshape(-1, 3)).reshape(-1, 2, 3)
        return structs.replace(self, points=points)

    def posed(self, skeleton: Skeleton, skin: Array) -> "Anatomy":
        """With a matrix for each joint. Combining and mirroring renumber joints, so they are found by their place."""
        pivots = skeleton.pivots
        gaps = np.linalg.norm(self.points[:, PIVOT, None] - pivots, axis=2)
        is_other = np.array(self.joints, str)[:, None] != np.array(skeleton.names)
        return self.moved(skin[(gaps + is_other * _SAME_PLACE * (np.ptp(pivots) + 1e-6)).argmin(axis=1)])

    def bound(self, skeleton: Skeleton, joint: str) -> "Anatomy":
        """With every blob on one joint."""
        points = self.points.copy()
        points[:, PIVOT] = skeleton.place(joint)
        return structs.replace(self, points=points, joints=(joint,) * len(points))

    def check(self) -> None:
        """Raise if this cannot be drawn."""
        count = len(instance(self.joints, tuple, "A creature's joints"))
        limits.BODY_PARTS.check(count, "The mesh's creature")
        instance(self.saved, bytes, "A creature's file")
        check_array(self.points, "A creature's points", (count, 3, 3))
        check_array(self.axes, "A creature's axes", (count, 3, 3))
        check_array(self.tapers, "A creature's tapers", (count,))
        check_array(self.roles, "A creature's roles", (count,), np.uint8)
        check_array(self.parents, "A creature's parents", (count,), np.uint16)
        check_indices(self.roles, "A creature's roles", len(ROLES), "roles")
        check_indices(self.parents, "A creature's parents", count, "parts")
