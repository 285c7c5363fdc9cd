"""Making skeletons."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from builder_api.core import arguments, limits
from builder_api.core.arguments import Axis, Vector
from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.core.transforms import translation
from builder_api.values.skeleton import Skeleton

_SIDES = {"L": "R", "l": "r", "left": "right", "Left": "Right", "LEFT": "RIGHT"}
_OTHER_SIDE = _SIDES | {right: left for left, right in _SIDES.items()}
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Joint(Struct, frozen=True):
    """One entry for `b.skeleton`. Make it with `b.joint`."""

    name: str
    at: Vector
    parent: str | None


def joint(name: str, at: Vector = (0, 0, 0), parent: str | None = None) -> Joint:
    """A pivot at a point of the model: `b.joint("lid", at=(0, 0.4, -0.3), parent="base")`."""
    return Joint(arguments.text(name, "name"), arguments.vector(at, "at"), parent)


def chain(names: str | Sequence[str], points: Iterable[Vector], parent: str | None = None) -> list[Joint]:
    """Joints that each hang from the one before. One name is numbered: "tail1", "tail2" and so on.

    `b.chain(["hip.L", "knee.L", "foot.L"], [(0.1, 0.9, 0), (0.1, 0.5, 0.03), (0.1, 0.1, 0)], parent="pelvis")`.
    """
    places = [arguments.vector(point, "Each point of a chain") for point in points]
    listed = [f"{names}{i + 1}" for i in range(len(places))] if isinstance(names, str) else list(names)
    if len(listed) != len(places):
        raise ScriptError(f"The chain has {len(listed)} names but {len(places)} points. Give a point for each name.")
    return [joint(*entry) for entry in zip(listed, places, [parent, *listed], strict=False)]


def mirror_joints(joints: Iterable[Joint | Iterable[Joint]], axis: Axis = "x") -> list[Joint]:
    """The joints, and a mirror image of each whose name has a side: "arm.L" gives "arm.R", "leftEar" "rightEar".

    `b.skeleton([spine, b.mirror_joints([arm, leg])])`.
    """
    listed, along = _flattened(joints, "mirror_joints"), arguments.axis_number(axis)
    images = [
        joint(
            _other_side(item.name),
            arguments.vector([-it if i == along else it for i, it in enumerate(item.at)], "at"),
            item.parent and _other_side(item.parent),
        )
        for item in listed
        if _other_side(item.name) != item.name
    ]
    if listed and not images:
        raise ScriptError(f'No joint has a side in its name, so none is mirrored. Write "{listed[-1].name}.L".')
    return listed + images


def skeleton(joints: Iterable[Joint | Iterable[Joint]]) -> Skeleton:
    """A skeleton from joints and chains, each after its parent: `b.skeleton([b.joint("hip"), b.chain(...)])`."""
    listed = _flattened(joints, "skeleton")
    limits.JOINTS.check(len(listed), "The skeleton")
    numbers: dict[str, int] = {}
    parents, frames = [], []
    for item in listed:
        if item.name in numbers:
            raise ScriptError(f'Two joints are named "{item.name}".')
        if item.parent is not None and item.parent not in numbers:
            hint = did_you_mean(str(item.parent), numbers) or " List a parent before its children."
            raise ScriptError(f'The joint "{item.name}" has the parent "{item.parent}", which is not there.{hint}')
        parents.append(-1 if item.parent is None else numbers[item.parent])
        frames.append(translation(np.subtract(item.at, 0 if item.parent is None else listed[parents[-1]].at)))
        numbers[item.name] = len(numbers)
    rig = Skeleton(
        tuple(numbers),
        tuple(parents),
        np.array(frames, np.float32),
        np.array([(0, 0, 0, 0, 0, 0, 1, 1, 1, 1)] * len(listed), np.float32),
        np.array([translation(np.negative(item.at)) for item in listed], np.float32),
    )
    rig.check()
    return rig


def _flattened(joints: Iterable[Joint | Iterable[Joint]], caller: str) -> list[Joint]:
    groups = (item if isinstance(item, list | tuple) else [item] for item in joints)
    return [arguments.instance(item, Joint, f"Each item in {caller}") for group in groups for item in group]


def _other_side(name: str) -> str:
    return _WORD.sub(lambda word: _OTHER_SIDE.get(word[0], word[0]), name)
