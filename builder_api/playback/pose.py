"""Clips at a time to the places of joints and the weights of morphs."""

from collections.abc import Iterable

import numpy as np

from builder_api.core.arrays import Array
from builder_api.core.transforms import compose
from builder_api.values.clip import COLUMNS, Clip
from builder_api.values.skeleton import Skeleton


def joint_matrices(skeleton: Skeleton, playing: Iterable[tuple[Clip, float]]) -> Array:
    """Each joint's matrix in the model's space. Where two clips move the same thing, the later one wins."""
    local = skeleton.rest.astype(np.float64)
    names = np.array(skeleton.names)
    for clip, time in playing:
        for channel in clip.channels:
            if channel.path != "morph":
                local[names == channel.joint, COLUMNS[channel.path]] = channel.at(time)
    matrices: Array = skeleton.frames @ compose(local)
    for joint, parent in enumerate(skeleton.parents):
        if parent >= 0:
            matrices[joint] = matrices[parent] @ matrices[joint]
    return matrices


def morph_weights(playing: Iterable[tuple[Clip, float]]) -> dict[str, float]:
    """The weight of each morph that a clip names. Where two name the same one, the later wins."""
    return {
        channel.joint: float(channel.at(time)[0])
        for clip, time in playing
        for channel in clip.channels
        if channel.path == "morph"
    }
