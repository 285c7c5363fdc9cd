"""Colours: written in sRGB, lit in linear light."""

import re
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core.arguments import number
from builder_api.core.arrays import Array, as_array
from builder_api.core.errors import ScriptError, describe, did_you_mean

Color: TypeAlias = str | Sequence[float]
Rgba: TypeAlias = tuple[float, float, float, float]

_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_FORMS = 'a CSS name, "#rrggbb" or three or four numbers from 0 to 1'


def rgba(color: Any) -> Rgba:
    """Any way of writing a colour, as sRGB and alpha from 0 to 1."""
    if type(color) is tuple and len(color) == 4:
        red, green, blue, alpha = color
        if type(red) is type(green) is type(blue) is type(alpha) is float and (
            0 <= red <= 1 and 0 <= green <= 1 and 0 <= blue <= 1 and 0 <= alpha <= 1
        ):
            return color
    if isinstance(color, str):
        return _parsed(color)
    if isinstance(color, tuple | list | np.ndarray) and len(color) in (3, 4):
        channels = [number(channel, "A colour's channel", -1e-6, 1 + 1e-6) for channel in color]
        red, green, blue, alpha = [min(max(channel, 0.0), 1.0) for channel in (*channels, 1.0)][:4]
        return red, green, blue, alpha
    raise ScriptError(f"A colour is {_FORMS}, not {describe(color)}.")


def to_hex(color: Color) -> str:
    """The form `#rrggbb`, with `aa` unless the colour is opaque."""
    digits = bytes(round(channel * 255) for channel in rgba(color)).hex()
    return "#" + digits.removesuffix("ff")


def to_linear(color: ArrayLike) -> Array:
    """sRGB in the last axis to linear light. A fourth channel is alpha, and stays."""
    linear = np.array(color, np.float32)
    rgb = linear[..., :3]
    rgb[...] = np.where(rgb <= 0.04045, rgb / 12.92, ((np.maximum(rgb, 0) + 0.055) / 1.055) ** 2.4)
    return linear


def to_srgb(color: ArrayLike) -> Array:
    """The inverse of `to_linear`."""
    srgb = np.array(color, np.float32)
    rgb = srgb[..., :3]
    rgb[...] = np.where(rgb <= 0.0031308, rgb * 12.92, 1.055 * np.maximum(rgb, 0) ** (1 / 2.4) - 0.055)
    return srgb


def channels_of(colors: Array, name: str, shape: tuple[int | None, ...]) -> Array:
    """Many colours as float32 from 0 to 1, from such floats or from uint8."""
    if colors.dtype.kind in "iu" and colors.dtype != np.uint8 and colors.max(initial=0) > 1:
        raise ScriptError(f"{name} has whole numbers above 1. Divide by 255, or use .astype(np.uint8).")
    return as_array(colors / 255 if colors.dtype == np.uint8 else colors, name, shape).clip(0, 1)


def mix_colors(first: Color, second: Color, amount: float = 0.5) -> Rgba:
    """The colour `amount` of the way from `first` to `second`: `b.mix_colors(p.wood, "black", 0.3)`."""
    share = number(amount, "amount", 0, 1)
    return rgba([a + (b - a) * share for a, b in zip(rgba(first), rgba(second), strict=True)])


def _parsed(written: str) -> Rgba:
    red, green, blue, alpha = (_bytes_of(written) + b"\xff")[:4]
    return red / 255, green / 255, blue / 255, alpha / 255


def _bytes_of(written: str) -> bytes:
    name = written.strip().lower()
    if match := _HEX.fullmatch(name):
        digits = match[1]
        return bytes.fromhex(digits if len(digits) > 4 else "".join(2 * digit for digit in digits))
    if name == "transparent":
        return bytes(4)
    from PIL import ImageColor

    if name not in ImageColor.colormap:
        hint = did_you_mean(name, ImageColor.colormap) or f" Write {_FORMS}."
        raise ScriptError(f"{describe(written)} is not a colour.{hint}")
    return bytes(ImageColor.getrgb(name))
