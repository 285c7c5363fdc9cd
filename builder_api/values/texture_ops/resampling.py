"""Moving pixels. Beyond its edge a picture goes on as `mapped` says: by default it wraps, so tiles stay tiles."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike

from builder_api.core import limits, transforms
from builder_api.core.arguments import Pair, instance, number, pair, whole
from builder_api.core.arrays import Array, sealed, to_array
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.kernels import filtering
from builder_api.kernels.threads import in_parallel
from builder_api.values.sampler import ADDRESSES, Sampler
from builder_api.values.texture_ops.paint import is_fine, premultiplied, straightened

if TYPE_CHECKING:
    from builder_api.values.texture import Texture

_Rule = tuple[int, bool]  # what lies beyond the edge, and whether the nearest pixel is taken
_BAND = 1 << 16  # pixels


def pixel_size(size: Any) -> tuple[int, int]:
    """A checked (width, height), from two numbers or one."""
    width, height = (whole(side, "size", 1) for side in pair(size, "size"))
    limits.TEXTURE_SIDE.check(max(width, height), "The texture")
    return width, height


def pixel_middles(width: int, height: int, matrix: ArrayLike = ((1, 0, 0), (0, 1, 0))) -> Array:
    """(height, width, 2) UVs, through a 2x3 matrix."""
    uvs, us, vs = np.empty((height, width, 2), np.float32), *((np.arange(n) + 0.5) / n for n in (width, height))
    for axis, (a, b, c) in enumerate(np.asarray(matrix)):
        np.add((a * us + c).astype(np.float32), (b * vs[:, None]).astype(np.float32), out=uvs[..., axis])
    return uvs


def sample(texture: Texture, uvs: ArrayLike) -> Array:
    """Its (n, 4) colours at (n, 2) UVs of a mesh, with straight alpha: `mesh.with_colors(photo.sample(mesh.uvs))`."""
    texture.check()
    places = to_array(uvs, "uvs", (None, 2))
    if not len(places):
        return sealed(np.zeros((0, 4), np.float32))
    return sealed(structs.replace(texture, stored=at_uvs(texture, places[None], fine=True)).pixels[0])


def at_uvs(texture: Texture, uvs: Array, *, fine: bool = False) -> Array:
    """Stored pixels for a grid of a mesh's UVs."""
    a, b, c, d, e, f = texture.sampler.matrix
    if (a, b, c, d, e, f) != Sampler().matrix:
        uvs = np.stack([a * uvs[..., 0] + b * uvs[..., 1] + c, d * uvs[..., 0] + e * uvs[..., 1] + f], axis=2)
    return straightened(_sampled(_floats(texture), uvs, texture.sampler), fine=fine or is_fine(texture.stored))


@memoised
def resized(texture: Texture, size: int | tuple[int, int]) -> Texture:
    """With another number of pixels: `photo.resized(256)` or `photo.resized((512, 128))`."""
    width, height = pixel_size(size)
    if (width, height) == (texture.width, texture.height):
        return texture
    return _with_floats(texture, scaled_floats(texture.stored, width, height, texture.sampler, premultiplied))


@memoised
def crop(texture: Texture, start: Pair, end: Pair) -> Texture:
    """The pixels between two UVs: `sheet.crop((0, 0), (0.5, 0.5))` is its top left quarter."""
    corners = np.sort([pair(start, "start"), pair(end, "end")], axis=0).clip(0, 1)
    (left, top), (right, bottom) = np.round(corners * (texture.width, texture.height)).astype(int)
    if left == right or top == bottom:
        raise ScriptError("crop would leave no pixels. Its corners are UVs, from 0 to 1.")
    return structs.replace(texture, stored=texture.stored[top:bottom, left:right])


@memoised
def transform(texture: Texture, *, offset: Pair = (0, 0), angle: float = 0, scale: float | Pair = 1) -> Texture:
    """Scale it and turn it counter-clockwise about its middle, then move it right and down. A negative scale flips."""
    size = np.array([texture.width, texture.height])
    factors = np.array([math.copysign(max(abs(factor), 1e-6), factor) for factor in pair(scale, "scale")])
    linear = transforms.rotation(0, 0, number(angle, "angle"))[:2, :2] * size / (size * factors)[:, None]
    matrix = np.column_stack([linear, 0.5 - linear @ (0.5 + np.array(pair(offset, "offset")))])
    return _with_floats(texture, through(texture, matrix, texture.width, texture.height))


@memoised
def tile(texture: Texture, across: int, down: int | None = None) -> Texture:
    """Repeat it within the same number of pixels: `brick.tile(4)`. To keep its detail, use `mapped(repeat=4)`."""
    counts = whole(across, "across", 1, 8192), whole(across if down is None else down, "down", 1, 8192)
    return _with_floats(texture, through(texture, np.eye(2, 3) * [*counts, 0], texture.width, texture.height))


@memoised
def warp(texture: Texture, by: Texture, amount: float | Pair = 0.05) -> Texture:
    """Push its pixels about, by up to `amount` of its size: `stripes.warp(b.noise(256), 0.1)`.

    Middle grey leaves them be. A coloured `by` pushes across with its red and down with its green.
    """
    instance(by, type(texture), "by")
    width, height = max(texture.width, by.width), max(texture.height, by.height)
    push, uvs = premultiplied(resized(by, (width, height)).stored), pixel_middles(width, height)
    # A grey picture serves twice, shifted by half, so that the push has no favourite direction.
    pushes = (
        push[..., 0],
        push[..., 1] if push.shape[2] > 2 else np.roll(push[..., 0], (height // 2, width // 2), (0, 1)),
    )
    for axis, reach in enumerate(pair(amount, "amount")):
        uvs[..., axis] -= (pushes[axis] - 0.5) * (2 * reach)
    return _with_floats(texture, _sampled(_floats(texture), uvs, texture.sampler))


@memoised
def blur(texture: Texture, radius: float | Pair) -> Texture:
    """Soften it. `radius` is the Gaussian's deviation, as a share of its width; two radii smear along one axis."""
    floats, sampler = premultiplied(texture.stored), _without_border(texture.sampler)
    spares = cycle([np.empty(floats.size, np.float32) for _ in range(2)])  # each pass reads one and writes the other
    for share, address in zip(pair(radius, "radius", 0)[::-1], (sampler.address_v, sampler.address_u), strict=True):
        # Three box filters, each with a third of the variance.
        variance = (min(share, 2) * texture.width) ** 2 / 3
        reach = int(math.sqrt(3 * variance + 0.25) - 0.5)
        fringe = (2 * reach + 1) * (variance - reach * (reach + 1) / 3) / (2 * ((reach + 1) ** 2 - variance))
        (height, width, channels), box = floats.shape, (reach, fringe, ADDRESSES.index(address))
        for _ in range(3 if share else 0):
            rows, floats = floats.reshape(height, -1), next(spares).reshape(floats.shape)
            in_parallel(partial(filtering.blur_down, floats.reshape(rows.shape), rows, *box), width * channels, height)
        unturned, floats = floats, next(spares).reshape(width, height, channels)
        in_parallel(partial(filtering.transpose, floats, unturned), width, height)
    return _with_floats(texture, floats)


def through(texture: Texture, matrix: Array, width: int, height: int) -> Array:
    """Premultiplied floats of a given size, whose UVs a 2x3 matrix turns into the picture's own."""
    shrink = np.hypot(*(matrix[:, :2] / [width, height]).T)
    sides = [
        min(side, max(round(1 / max(step, 1e-9)), 1))
        for side, step in zip((texture.width, texture.height), shrink, strict=True)
    ]
    floats = scaled_floats(_floats(texture), sides[0], sides[1], texture.sampler)
    return _sampled(floats, pixel_middles(width, height, matrix), texture.sampler)


def scaled_floats(
    picture: Array, width: int, height: int, sampler: Sampler, to_floats: Callable[[Array], Array] = np.asarray
) -> Array:
    """By halves, so that no pixel is passed over. If it gets narrower, `to_floats` is given a band at a time."""
    sampler = _without_border(sampler)
    across, down = ((ADDRESSES.index(it), sampler.nearest) for it in (sampler.address_u, sampler.address_v))
    if width < picture.shape[1]:  # in the other order, what lies between could be larger than either end
        return _stretched_down(_stretched_across(picture, width, across, to_floats), height, down)
    floats = _stretched_down(to_floats(picture), height, down)
    return floats if width == picture.shape[1] else _stretched_across(floats, width, across, np.asarray)


def _stretched_across(picture: Array, width: int, rule: _Rule, to_floats: Callable[[Array], Array]) -> Array:
    height, given, channels = picture.shape
    floats, band = np.empty((height, width, channels), np.float32), max(_BAND // max(given, width), 1)

    def work(first: int, end: int) -> None:
        for start in range(first, end, band):
            stop = min(start + band, end)
            rows = to_floats(picture[start:stop])
            while (half := -(-rows.shape[1] // 2)) > width:
                rows, wider = np.empty((len(rows), half, channels), np.float32), rows
                filtering.stretch_across(rows, wider, *rule)
            filtering.stretch_across(floats[start:stop], rows, *rule)

    in_parallel(work, height, max(given, width))
    return floats


def _stretched_down(floats: Array, height: int, rule: _Rule) -> Array:
    while len(floats) != height:
        rows = floats.reshape(len(floats), -1)
        floats = np.empty((max(height, -(-len(rows) // 2)), *floats.shape[1:]), np.float32)
        in_parallel(partial(filtering.stretch_down, floats.reshape(len(floats), -1), rows, *rule), *floats.shape[:2])
    return floats


def _floats(texture: Texture) -> Array:
    return premultiplied(texture.stored, alpha=texture.sampler.has_border)


def _with_floats(texture: Texture, floats: Array) -> Texture:
    return structs.replace(texture, stored=straightened(floats, fine=is_fine(texture.stored)))


def _without_border(sampler: Sampler) -> Sampler:
    return structs.replace(sampler, address_u="clamp", address_v="clamp") if sampler.has_border else sampler


def _sampled(floats: Array, uvs: Array, sampler: Sampler) -> Array:
    places = uvs.reshape(-1, 2)
    out = np.empty((len(places), floats.shape[2]), np.float32)
    rules = ADDRESSES.index(sampler.address_u), ADDRESSES.index(sampler.address_v), sampler.nearest
    in_parallel(lambda a, z: filtering.sample(out[a:z], floats, places[a:z], *rules), len(out), 4)
    return out.reshape(*uvs.shape[:2], -1)
