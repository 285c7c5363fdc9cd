"""Changing a picture's tones and colours, and reading it as heights."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from msgspec import structs

from builder_api.core.arguments import number, one_of
from builder_api.core.arrays import Array, sealed
from builder_api.core.color import Color, rgba
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.kernels.pixels import look_up, normals_of
from builder_api.kernels.threads import in_parallel
from builder_api.values.texture_ops.mixing import combined
from builder_api.values.texture_ops.paint import Paint, constant, is_fine, premultiplied

if TYPE_CHECKING:
    from builder_api.values.texture import Texture

_RAMP_STEPS = 4096


def ramp(texture: Texture, *colors: Color | list[Any] | Mapping[float, Color]) -> Texture:
    """Colour it by its grey, from black to white: `noise.ramp("navy", "teal", "white")`.

    A dict places each colour: `noise.ramp({0.4: "navy", 0.5: "wheat", 0.7: "green"})`.
    """
    if len(colors) == 1 and isinstance(colors[0], list):
        return ramp(texture, *colors[0])
    if len(colors) == 1 and isinstance(colors[0], Mapping):
        stops = sorted((number(place, "A ramp's place", 0, 1), *rgba(color)) for place, color in colors[0].items())
    else:
        stops = [(i / max(len(colors) - 1, 1), *rgba(color)) for i, color in enumerate(colors)]
    if len(stops) < 2:
        raise ScriptError('A ramp needs at least two colours, as in ramp("black", "gold").')
    return _ramp(texture, np.array(stops))


@memoised
def _ramp(texture: Texture, stops: Array) -> Texture:
    places, alphas, greys = stops[:, 0], stops[:, 4], np.linspace(0, 1, _RAMP_STEPS + 1)
    shades = stops[:, 1:2] if (stops[:, 1:4] == stops[:, 1:2]).all() else stops[:, 1:4]
    # Weighted by alpha, so that a fade to "transparent" does not pass through grey.
    cover = np.interp(greys, places, alphas + 1e-6)
    table = np.array([*(np.interp(greys, places, shade * (alphas + 1e-6)) / cover for shade in shades.T), cover - 1e-6])
    table = table[: len(table) - (alphas.min() == 1)].astype(np.float32)

    def formula(it: Paint) -> Paint:
        planes = np.take(table, (it.grey[0] * _RAMP_STEPS + 0.5).astype(np.intp), axis=1, mode="clip")
        return Paint(planes) if len(planes) % 2 else Paint(planes[:-1], planes[-1:])

    if len(table) < 3 or is_fine(texture.stored):
        return combined(formula, texture)
    colors, shades = np.zeros((len(greys), 4), np.uint8), premultiplied(grey(texture).stored).reshape(-1)
    colors[:, : len(table)] = table.T.clip(0, 1) * 255 + 0.5
    out, words = np.empty((texture.height, texture.width, len(table)), np.uint8), colors.view(np.uint32)[:, 0]
    rows = out.reshape(len(shades), -1)
    in_parallel(lambda a, z: look_up(rows[a:z].reshape(-1), shades[a:z], words, len(table)), len(shades))
    return structs.replace(texture, stored=sealed(out))


@memoised
def levels(
    texture: Texture, black: float = 0, white: float = 1, gamma: float = 1, *, low: float = 0, high: float = 1
) -> Texture:
    """Stretch the tones from `black` to `white` over `low` to `high`: `noise.levels(0.4, 0.6)`.

    A `gamma` above 1 lightens the middle. With `black` above `white`, it inverts. A grey picture with alpha
    counts as a mask.
    """
    black, gamma, low = number(black, "black"), number(gamma, "gamma", 0.001), number(low, "low")
    span, rise = number(white, "white") - black or 1e-6, number(high, "high") - low

    def formula(it: Paint) -> Paint:
        it = it.flattened
        tones = np.clip((it.color - black) / span, 0, 1)
        return Paint(low + rise * (tones if gamma == 1 else np.exp(np.log(tones) / gamma)), it.alpha)

    return combined(formula, texture)


@memoised
def tint(texture: Texture, color: Color, amount: float = 1) -> Texture:
    """Give it a colour's hue and keep its light and dark, with middle grey becoming that colour: `fur.tint("peru")`."""
    amount, wanted = number(amount, "amount", 0, 1), constant(rgba(color)).color

    def formula(it: Paint) -> Paint:
        light = 2 * it.luma
        tinted = wanted * np.minimum(light, 1) + (1 - wanted) * np.maximum(light - 1, 0)
        return Paint(it.color + (tinted - it.color) * amount, it.alpha)

    return combined(formula, texture)


@memoised
def hue(texture: Texture, angle: float = 0, *, saturation: float = 1, brightness: float = 1) -> Texture:
    """Turn its hues round the colour wheel, where 120 degrees takes red to green, and scale the other two."""
    turn, saturation = math.radians(number(angle, "angle")), number(saturation, "saturation", 0)
    own, onward, back = (
        number(brightness, "brightness", 0) * (1 + 2 * math.cos(turn - i * 2 * math.pi / 3)) / 3 for i in range(3)
    )

    turned = Paint(np.array([(own, back, onward), (onward, own, back), (back, onward, own)], np.float32))
    matrix = turned.luma + (turned.color - turned.luma) * saturation

    def formula(it: Paint) -> Paint:
        if len(it.color) == 1:
            return Paint(it.color * (own + onward + back), it.alpha)
        return Paint(np.einsum("ij,jk->ik", matrix, it.color), it.alpha)

    return combined(formula, texture)


@memoised
def grey(texture: Texture) -> Texture:
    """Its brightness alone, with what is transparent as black. This is how it counts as a mask or a height."""
    return texture if texture.stored.shape[2] == 1 else combined(lambda it: Paint(it.grey), texture)


@memoised
def channel(texture: Texture, name: Literal["red", "green", "blue", "alpha"]) -> Texture:
    """One channel as a grey picture: `packed.channel("green")`."""
    index = ("red", "green", "blue", "alpha").index(one_of(name, ("red", "green", "blue", "alpha"), "The channel"))
    if texture.stored.shape[2] == 1 and index < 3:
        return texture
    return combined(lambda it: Paint(it.alpha * 1 if index == 3 else it.color[index % len(it.color)][None]), texture)


def with_slopes_turned(normals: Texture, matrix: Array) -> Texture:
    """A normal map that is to be redrawn in UVs which a 2x2 matrix turns into its own."""
    ways = matrix.T * [[1, -1], [-1, 1]]  # green is up, and v is down
    (a, b), (c, d) = (ways / np.maximum(np.linalg.norm(ways, axis=0), 1e-30)).tolist()

    def formula(it: Paint) -> Paint:
        x, y, z = np.broadcast_to(it.color, (3, it.color.shape[1])) - 0.5
        return Paint(np.stack([a * x + b * y, c * x + d * y, z]) + 0.5, it.alpha)

    return normals if (a, b, c, d) == (1, 0, 0, 1) else combined(formula, normals)


@memoised
def normal_map(texture: Texture, depth: float = 0.01) -> Texture:
    """A normal map from its grey as height. White stands `depth` of the picture's width above black."""
    heights, steepness = (
        premultiplied(grey(texture).stored)[..., 0],
        number(depth, "depth", -1000, 1000) * texture.width / 2,
    )
    out, wraps = (
        np.empty((*heights.shape, 3), np.uint8),
        (it == "wrap" for it in (texture.sampler.address_u, texture.sampler.address_v)),
    )
    draw = partial(normals_of, out.reshape(-1), heights, steepness, *wraps)
    in_parallel(draw, *heights.shape)
    return structs.replace(texture, stored=sealed(out))
