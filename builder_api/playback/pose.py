"""Clips at a time to the places of joints."""

from collections.abc import Iterable

import numpy as np

from builder_api.core.arrays import Array
from builder_api.core.transforms import compose
from builder_api.values.clip import COLUMNS, Channel, Clip
from builder_api.values.skeleton import Skeleton


def joint_matrices(skeleton: Skeleton, playing: Iterable[tuple[Clip, float]]) -> Array:
    """Each joint's matrix in the model's space. Where two clips move the same thing, the later one wins."""
    local = skeleton.rest.astype(np.float64)
    names = np.array(skeleton.names)
    for clip, time in playing:
        for channel in clip.channels:
            local[names == channel.joint, COLUMNS[channel.path]] = sample(channel, time)
    matrices: Array = skeleton.frames @ compose(local)
    for joint, parent in enumerate(skeleton.parents):
        if parent >= 0:
            matrices[joint] = matrices[parent] @ matrices[joint]
    return matrices


def sample(channel: Channel, time: float) -> Array:
    after = int(np.searchsorted(channel.times, np.float32(time), side="right"))
    first: Array = channel.values[max(after - 1, 0)].astype(np.float64)
    if after in (0, len(channel.times)) or channel.interpolation == "step":
        return first
    second = channel.values[after].astype(np.float64)
    start, end = channel.times[after - 1 : after + 1].tolist()
    along = (time - start) / (end - start)
    shares = np.array([1 - along, along])
    if channel.path == "rotation":
        second *= np.copysign(1, first @ second)
        if (angle := np.arccos(min(first @ second, 1))) > 1e-3:
            shares = np.sin(shares * angle) / np.sin(angle)
    return np.asarray(shares @ [first, second])
