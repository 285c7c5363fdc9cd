"""One scale and one anchor that hold every frame from every direction, and the matrices that follow from them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from builder_api.core.arrays import Array
from builder_api.render.camera import Camera
from builder_api.render.framing import floor_under
from builder_api.values.mesh import Bounds
from builder_api.values.picture_settings import PictureSettings
from builder_api.values.sprite_layout import LIGHT_PITCH, LIGHTS, SpriteClip, SpriteLayout

BORDER = 0.03
"""The share of each overhead map, and of its depths, that is left empty on every side."""
_LARGEST_PLAN = 512
_SMALLEST = 1e-9  # metres
_POINTS_AT_ONCE = 4096  # they stay in the processor's cache


class Framing(NamedTuple):
    layout: SpriteLayout
    to_overhead: Array
    """(9, 4, 4): from metres about the pivot to a map, 0 to 1: one for each light, and last from straight above.

    A light's map shows the ground, with each point where its shadow falls. Depth counts down from the object's top.
    """
    overhead_side: int

    @property
    def from_pivot(self) -> Array:
        matrix = np.eye(4)
        matrix[:3, 3] = np.negative(self.layout.pivot)
        return matrix


def framing(settings: PictureSettings, clips: tuple[SpriteClip, ...], rest: Bounds, poses: Iterable[Array]) -> Framing:
    """`poses` has the vertices of each frame."""
    size, count, pivot = settings.size, settings.directions, _pivot(rest)
    yaws = tuple((settings.yaw + 360 * turn / count) % 360 for turn in range(count))
    slides = _slides()
    axes = np.concatenate([*(Camera(yaw=yaw, pitch=settings.pitch).axes for yaw in yaws), *slides])
    low, high = _reach(axes, pivot, poses)
    (left, bottom, far), (right, top, near) = low[:count].min(axis=0), high[:count].max(axis=0)

    # A pixel is left free on each side, and half a one more so that the anchor can lie on a pixel's corner.
    longest = max(right - left, top - bottom, _SMALLEST)
    scale = max(size - 3, size / 2) / longest
    anchor = [size / 2 - scale * (left + right) / 2, size / 2 + scale * (bottom + top) / 2]
    anchor = [round(each) for each in anchor] if size > 6 else anchor
    low, high = low[count:], high[count:]
    plan_side, spread = min(size, _LARGEST_PLAN), 2 * np.abs([low[:, :2], high[:, :2]]).max(initial=_SMALLEST)
    low[:, 2], high[:, 2] = np.minimum(low[:, 2], -0.5 / scale), np.maximum(high[:, 2], 0)
    layout = SpriteLayout(
        size,
        size,
        yaws,
        settings.pitch,
        float(scale),
        (float(anchor[0]), float(anchor[1])),
        pivot,
        (float(far - 1 / scale), float(near + 1 / scale)),
        plan_side,
        float(max(plan_side - 2, plan_side / 2) / spread),
        float(-low[0, 2]),
        clips,
    )
    spans = np.maximum(high - low, (1 / scale, 1 / scale, 0)) / (1 - 2 * BORDER)
    # A plan's pixel looks at three texels each way, and none may lie between those.
    overhead_side = min(max(5 * size // 4, 128), 1280)
    spans[LIGHTS, :2] = np.maximum(spans[LIGHTS, :2], overhead_side / (2.9 * layout.plan_scale))
    to_overhead = np.tile(np.eye(4), (LIGHTS + 1, 1, 1))
    to_overhead[:, :3, :3], to_overhead[:, :3, 3] = slides / spans[..., None], 0.5 - (low + high) / (2 * spans)
    return Framing(layout, to_overhead, overhead_side)


def _pivot(rest: Bounds) -> tuple[float, float, float]:
    """On the floor: under the origin, unless the object stands well off that, as a tile of terrain does."""
    low, high = np.array(rest)[:, ::2]
    middle = (low + high) / 2
    x, z = middle.tolist() if np.abs(middle).max() > 0.4 * (high - low).max() else (0.0, 0.0)
    return x, floor_under(rest), z


def _slides() -> Array:
    """(9, 3, 3): X and Z of a point's shadow on the ground, and the negative of its height."""
    slides = np.tile(np.array([(1.0, 0, 0), (0, 0, 1), (0, -1, 0)]), (LIGHTS + 1, 1, 1))
    yaws = np.arange(LIGHTS) * (math.tau / LIGHTS)
    slides[:LIGHTS, :2, 1] = -np.column_stack([np.sin(yaws), np.cos(yaws)]) / math.tan(math.radians(LIGHT_PITCH))
    return slides


def _reach(axes: Array, pivot: tuple[float, float, float], poses: Iterable[Array]) -> tuple[Array, Array]:
    """The least and the most along each axis, in rows of three."""
    ends, axes = [], axes.astype(np.float32)
    for points in poses:
        planar = np.ascontiguousarray(points.T) - np.array(pivot, np.float32)[:, None]
        for first in range(0, len(points), _POINTS_AT_ONCE):
            along = axes @ planar[:, first : first + _POINTS_AT_ONCE]
            ends += [along.min(axis=1), along.max(axis=1)]
    found = np.array(ends or [np.zeros(len(axes))], np.float64)
    return found.min(axis=0).reshape(-1, 3), found.max(axis=0).reshape(-1, 3)
