"""Making skeletons."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from builder_api.core import arguments, limits
from builder_api.core.arguments import Vector
from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.core.transforms import translation
from builder_api.values.skeleton import Skeleton


class Joint(Struct, frozen=True):
    """One entry for `b.skeleton`. Make it with `b.joint`."""

    name: str
    at: Vector
    parent: str | None


def joint(name: str, at: Vector = (0, 0, 0), parent: str | None = None) -> Joint:
    """A pivot at a point of the model: `b.joint("lid", at=(0, 0.4, -0.3), parent="base")`."""
    return Joint(arguments.text(name, "name"), arguments.vector(at, "at"), parent)


def skeleton(joints: Iterable[Joint]) -> Skeleton:
    """A skeleton from joints, each after its parent: `b.skeleton([b.joint("hip"), b.joint("knee", ...)])`."""
    listed = [arguments.instance(item, Joint, "Each item in skeleton") for item in joints]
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
