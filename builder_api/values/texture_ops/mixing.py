"""Two pictures into one. A colour or a number may stand for the second, and the smaller is stretched to fit."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from msgspec import structs

from builder_api.core.arguments import number, one_of
from builder_api.core.arrays import Array, sealed
from builder_api.core.memo import memoised
from builder_api.kernels import pixels
from builder_api.kernels.threads import in_parallel
from builder_api.values.texture_ops.paint import OPAQUE, Paint, Source, constant, painted
from builder_api.values.texture_ops.resampling import resized

if TYPE_CHECKING:
    from builder_api.values.texture import Texture

BlendMode: TypeAlias = Literal[
    "normal", "multiply", "screen", "overlay", "soft light", "hard light", "darken", "lighten", "add", "subtract",
    "difference", "dodge", "burn",
]  # fmt: skip


def _hard_light(top: Array, bottom: Array) -> Array:
    return np.asarray(np.where(top <= 0.5, 2 * top * bottom, 1 - 2 * (1 - top) * (1 - bottom)))


def _soft_light(top: Array, bottom: Array) -> Array:
    lifted = np.where(bottom <= 0.25, ((16 * bottom - 12) * bottom + 4) * bottom, np.sqrt(bottom))
    return np.asarray(bottom + (2 * top - 1) * np.where(top <= 0.5, bottom * (1 - bottom), lifted - bottom))


# As the W3C's Compositing and Blending defines them.
_MODES: dict[BlendMode, Callable[[Array, Array], Array]] = {
    "normal": lambda top, bottom: top,
    "multiply": np.multiply,
    "screen": lambda top, bottom: top + bottom - top * bottom,
    "overlay": lambda top, bottom: _hard_light(bottom, top),
    "soft light": _soft_light,
    "hard light": _hard_light,
    "darken": np.minimum,
    "lighten": np.maximum,
    "add": lambda top, bottom: np.minimum(top + bottom, 1),
    "subtract": lambda top, bottom: np.maximum(bottom - top, 0),
    "difference": lambda top, bottom: np.abs(top - bottom),
    "dodge": lambda top, bottom: np.minimum(bottom / np.maximum(1 - top, 1e-6), 1),
    "burn": lambda top, bottom: 1 - np.minimum((1 - bottom) / np.maximum(top, 1e-6), 1),
}
_OPERATORS: dict[str, Callable[[Array, Array], Array]] = {
    "+": np.add,
    "-": np.subtract,
    "from": lambda left, right: right - left,
    "*": np.multiply,
    "/": np.divide,
    "**": np.power,
}


def combined(formula: Callable[..., Paint], texture: Texture, *sources: Any, fine: bool | None = None) -> Texture:
    """A formula of `texture` and other sources. The result is mapped as `texture` is."""
    pictures = [source for source in (texture, *sources) if isinstance(source, type(texture))]
    size = max(picture.width for picture in pictures), max(picture.height for picture in pictures)

    def operand(source: Any) -> Array | Paint:
        if not isinstance(source, type(texture)):
            return constant(source)
        return (source if (source.width, source.height) == size else resized(source, size)).stored

    return structs.replace(texture, stored=painted(formula, *map(operand, (texture, *sources)), fine=fine))


@memoised
def over(top: Texture, bottom: Source, mode: BlendMode = "normal", *, opacity: float = 1) -> Texture:
    """Lay it over another by its alpha, as an image editor does: `decal.over(wood)`, `dirt.over(wood, "multiply")`.

    The modes are normal, multiply, screen, overlay, soft light, hard light, darken, lighten, add, subtract,
    difference, dodge and burn.
    """
    blend, opacity = _MODES[one_of(mode, tuple(_MODES), "mode")], number(opacity, "opacity", 0, 1)

    def formula(upper: Paint, lower: Paint) -> Paint:
        cover, blended = upper.alpha * opacity, blend(upper.color, lower.color)
        if lower.alpha is OPAQUE:
            return Paint(lower.color + (blended - lower.color) * cover)
        alpha, color = cover + lower.alpha * (1 - cover), upper.color + (blended - upper.color) * lower.alpha
        return Paint(lower.color + (color - lower.color) * (cover / np.maximum(alpha, 1e-9)), alpha)

    if not isinstance(bottom, type(top)):
        return combined(formula, top, bottom)
    upper, lower = top.stored, bottom.stored
    are_colors8 = upper.dtype == lower.dtype == np.uint8 and upper.shape[2] == 4 and lower.shape[2] > 2
    if not (are_colors8 and upper.shape[:2] == lower.shape[:2] and mode == "normal" and opacity == 1):
        return combined(lambda below, above: formula(above, below), bottom, top)
    out = np.empty(lower.shape, np.uint8)
    lay, unit = (pixels.over, np.uint32) if lower.shape[2] == 4 else (pixels.over_opaque, np.uint8)
    rows = [np.ascontiguousarray(it).reshape(top.width * top.height, -1) for it in (out, upper, lower)]
    in_parallel(lambda start, stop: lay(*(it[start:stop].reshape(-1).view(unit) for it in rows)), len(rows[0]))
    return structs.replace(bottom, stored=sealed(out))


@memoised
def mix(texture: Texture, other: Source, mask: Texture | float = 0.5) -> Texture:
    """Itself where `mask` is black, and `other` where it is white: `stone.mix("darkgreen", moss_mask)`."""
    return combined(mixture, texture, other, mask)


def mixture(first: Paint, second: Paint, mask: Paint) -> Paint:
    share = mask.grey if mask.color.size > 1 else np.clip(mask.grey, 0, 1)
    if first.alpha is OPAQUE and second.alpha is OPAQUE:
        mixed = (second.color - first.color) * share
        mixed += first.color
        return Paint(mixed)
    alpha = first.alpha + (second.alpha - first.alpha) * share
    return Paint(first.color + (second.color - first.color) * (share * second.alpha / np.maximum(alpha, 1e-9)), alpha)


@memoised
def masked(texture: Texture, mask: Texture | float) -> Texture:
    """Transparent where `mask` is black: `rust.masked(spots).over(iron)`."""
    return combined(lambda it, by: Paint(it.color, it.alpha * by.grey), texture, mask)


def add(texture: Texture, other: Source) -> Texture:
    """The operators work on each channel, and keep within 0 to 1: `1 - noise * 0.5`.

    A grey picture with alpha, such as a drawn shape, counts as a mask. A coloured one on the left keeps its alpha.
    """
    return _arithmetic(texture, "+", other)


def subtract(texture: Texture, other: Source) -> Texture:
    return _arithmetic(texture, "-", other)


def subtract_from(texture: Texture, other: Source) -> Texture:
    return _arithmetic(texture, "from", other)


def multiply(texture: Texture, other: Source) -> Texture:
    return _arithmetic(texture, "*", other)


def divide(texture: Texture, other: Source) -> Texture:
    return _arithmetic(texture, "/", other)


def power(texture: Texture, other: Source) -> Texture:
    return _arithmetic(texture, "**", other)


@memoised
def _arithmetic(texture: Texture, operator: str, other: Source) -> Texture:
    def formula(left: Paint, right: Paint) -> Paint:
        left, right = left.flattened, right.flattened
        result = _OPERATORS[operator](left.color, right.color)
        return Paint(result if right.alpha is OPAQUE else left.color + (result - left.color) * right.alpha, left.alpha)

    return combined(formula, texture, other)
