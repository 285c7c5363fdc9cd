"""Decals. One that crosses an edge comes back in at the other, so tiles stay tiles."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from builder_api.core.arguments import Pair, instance, number, pair, whole
from builder_api.core.arrays import Array
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.kernels import filtering
from builder_api.kernels.threads import in_parallel
from builder_api.values.sampler import Sampler
from builder_api.values.texture_ops.mixing import BlendMode, over
from builder_api.values.texture_ops.paint import is_fine, premultiplied, straightened
from builder_api.values.texture_ops.resampling import scaled_floats

if TYPE_CHECKING:
    from builder_api.values.texture import Texture

_LARGEST = 4  # times the picture's width


@memoised
def stamp(
    texture: Texture,
    decal: Texture,
    at: Pair = (0.5, 0.5),
    size: float = 0.25,
    *,
    angle: float = 0,
    opacity: float = 1,
    mode: BlendMode = "normal",
) -> Texture:
    """Lay a decal on it, with its middle `at` a UV, and `size` of the picture's width wide: `shield.stamp(crest)`."""
    placing = (
        *pair(at, "at"),
        number(size, "size", 0, _LARGEST),
        number(angle, "angle"),
        number(opacity, "opacity", 0, 1),
    )
    return _stamped(texture, decal, np.array([placing]), mode)


@memoised
def scatter(
    texture: Texture,
    decal: Texture,
    count: int,
    seed: int = 0,
    *,
    size: float | Pair = 0.1,
    angle: float | Pair = (0, 360),
    opacity: float | Pair = 1,
    mask: Texture | None = None,
    mode: BlendMode = "normal",
) -> Texture:
    """Stamp a decal `count` times at random: `metal.scatter(scratch, 40, size=(0.05, 0.2))`.

    A pair of numbers is a range to draw from. A `mask` gathers the decals where it is light.
    """
    count, chance = whole(count, "count", 0, 1_000_000), np.random.default_rng(whole(seed, "seed") % 2**32)
    low, high = np.array([(0, 1), (0, 1), pair(size, "size", 0), pair(angle, "angle"), pair(opacity, "opacity", 0)]).T
    number(max(low[2], high[2]), "size", 0, _LARGEST)
    number(max(low[4], high[4]), "opacity", 0, 1)
    placings = low + (high - low) * chance.random((count, 5))
    if mask is not None:
        light = instance(mask, type(texture), "mask").grey().stored
        sums = light.ravel().cumsum(dtype=np.float64)
        rows, columns = np.divmod(np.searchsorted(sums, chance.random(count) * sums[-1]), mask.width)
        placings[:, :2] = (np.stack([columns, rows], axis=1) + placings[:, :2]) / (mask.width, mask.height)
        placings = placings[: count * bool(sums[-1])]
    return _stamped(texture, decal, placings, mode)


def _stamped(texture: Texture, decal: Texture, placings: Array, mode: BlendMode) -> Texture:
    """Each row is (u, v, size, angle, opacity)."""
    instance(decal, type(texture), "decal").check()
    us, vs, sizes, angles, opacities = placings[placings[:, 2] * texture.width > 0.01].T
    widths = sizes * texture.width
    heights = widths * decal.height / decal.width
    if heights.max(initial=0) > 8 * max(texture.width, texture.height):
        raise ScriptError("The decal would be far taller than the picture. Give it a smaller size.")
    shrink = min(1, (widths.mean() if len(widths) else 1) / decal.width * 1.5)
    sides = (max(round(side * shrink), 1) for side in (decal.width, decal.height))
    picture = scaled_floats(
        premultiplied(decal.stored, alpha=True), next(sides), next(sides), Sampler("clamp", "clamp")
    )
    canvas = np.zeros((texture.height, texture.width, picture.shape[2]), np.float32)
    wraps = texture.sampler.wraps
    us, vs = (it % 1 if wraps else it.clip(-40, 40) for it in (us, vs))
    rows = np.stack([us * texture.width, vs * texture.height, widths, heights, np.radians(angles), opacities], axis=1)
    how = decal.sampler.nearest, wraps
    in_parallel(lambda *band: filtering.stamp(canvas, picture, rows, *how, *band), *canvas.shape[:2])
    return over(structs.replace(texture, stored=straightened(canvas, fine=is_fine(decal.stored))), texture, mode)
