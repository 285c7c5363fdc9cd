"""A tree of parts, spread out: every copy in its place in the model."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import structs

from builder_api.core import transforms
from builder_api.core.arguments import Vector
from builder_api.core.arrays import Array
from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.generators.creatures.blobs import Blob
from builder_api.generators.creatures.parts import BodyPart, Tissue
from builder_api.ops.motion.skeleton import Joint

_FLIP = np.diag([-1.0, 1.0, 1.0])


class Placed(NamedTuple):
    """One copy of a part."""

    name: str
    part: BodyPart
    blob: Blob
    axes: Array
    """Those of its blob and of its children, as columns. In a mirror image they are left-handed."""
    turn: Array
    """How far it is turned from its parent's axes, as a matrix in the model."""
    parent: int
    """The origin's is -1."""
    tissue: Tissue
    carrier: int
    """The part whose joint moves it: itself, or the nearest above it that has one."""

    @property
    def is_long(self) -> bool:
        return self.part.shape.start != self.part.shape.end

    @property
    def foot_joint(self) -> str:
        """A rod or a claw stands on its tip."""
        return f"{self.name}.tip" if self.is_long else self.name

    def shapes(self, tissue: str) -> bool:
        """Whether it adds to this tissue, or carves it."""
        return tissue in (self.part.carves or (self.tissue.name,))


def lay_out(origin: BodyPart, tissues: Sequence[Tissue]) -> tuple[Placed, ...]:
    """Each part comes after its parent. The tree has been checked."""
    by_name, placed = {it.name: it for it in tissues}, list[Placed]()

    def tissue_named(name: str, part: BodyPart) -> Tissue:
        if name not in by_name:
            hint = did_you_mean(name, by_name, "It has")
            raise ScriptError(f'"{part.name}" names the tissue "{name}", which the creature does not list.{hint}')
        return by_name[name]

    def place(part: BodyPart, parent: int, base: Array, frame: Array, suffix: str, inherited: Tissue) -> None:
        shape, own = part.shape, inherited if part.tissue is None else tissue_named(part.tissue, part)
        for name in part.carves:
            tissue_named(name, part)
        turn = transforms.rotation(*part.rotate)
        step, whole_turn = turn @ np.subtract(shape.end, shape.start), turn @ transforms.rotation(*shape.rotation)
        for copy, mark in _copies(part, shape.start[0] + step[0] / 2):
            seat = frame @ copy
            start, axes, number = base + seat @ shape.start, seat @ whole_turn, len(placed)
            end, is_round = start + seat @ step, min(shape.radii) == max(shape.radii)
            angles = (0.0, 0.0, 0.0) if is_round else _angles(axes)
            blob = structs.replace(shape, start=_vector(start), end=_vector(end), rotation=angles)
            carrier = number if part.joint or parent < 0 else placed[parent].carrier
            placed.append(Placed(part.name + suffix + mark, part, blob, axes, axes @ seat.T, parent, own, carrier))
            for child in part.children:
                place(child, number, end, axes, suffix + mark, own)

    place(origin, -1, np.zeros(3), np.eye(3), "", tissues[0])
    taken: set[str] = set()
    for name in (name for it in placed for name in {it.name, it.foot_joint if it.part.foot else it.name}):
        if name in taken:
            raise ScriptError(f'A part is named "{name}", and so is a copy or the tip of another. Rename it.')
        taken.add(name)
    return tuple(placed)


def joints_of(placed: Sequence[Placed]) -> list[Joint]:
    """Those of the parts, and after them the tips that they stand on."""
    joints = [
        Joint(it.name, it.blob.start, placed[placed[it.parent].carrier].name if it.parent >= 0 else None)
        for number, it in enumerate(placed)
        if it.carrier == number
    ]
    return joints + [Joint(it.foot_joint, it.blob.end, it.name) for it in placed if it.part.foot and it.is_long]


def _copies(part: BodyPart, side: float) -> Iterator[tuple[Array, str]]:
    """Each copy's matrix in its parent's axes, and what it adds to the name. A creature's left is +X."""
    marks = (".L", ".R") if side >= 0 else (".R", ".L")
    for flip, mark in zip((np.eye(3), _FLIP), marks, strict=True) if part.mirror else [(np.eye(3), "")]:
        if part.copies == 1:
            yield flip, mark
            continue
        for number in range(part.copies):
            turn = transforms.rotation(*(360 * number / part.copies * (axis == part.axis) for axis in "xyz"))
            yield flip @ turn, f"{mark}.{number + 1}"


def _angles(axes: Array) -> Vector:
    """The angles that lay an ellipsoid along these axes. It is its own mirror image, so left-handed ones will do."""
    (a, _, _), (d, e, f), (g, h, i) = (axes @ _FLIP if np.linalg.det(axes) < 0 else axes).tolist()
    if (level := math.hypot(a, d)) < 1e-7:
        return math.degrees(math.atan2(-f, e)), math.copysign(90, -g), 0.0
    return math.degrees(math.atan2(h, i)), math.degrees(math.atan2(-g, level)), math.degrees(math.atan2(d, a))


def _vector(row: Array) -> Vector:
    x, y, z = row.tolist()
    return x, y, z
