"""Mixing two materials into one, map by map."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import structs

from builder_api.core.arguments import instance, number
from builder_api.core.arrays import Array
from builder_api.core.color import Color, rgba, to_linear, to_srgb
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.values.texture import Texture
from builder_api.values.texture_ops.adjusting import with_slopes_turned
from builder_api.values.texture_ops.mixing import combined, mixture
from builder_api.values.texture_ops.paint import OPAQUE, Paint, is_fine, straightened
from builder_api.values.texture_ops.resampling import through

if TYPE_CHECKING:
    from builder_api.values.material import Material

_REDRAWN_SIDE = 2048
_PLAIN = {"normal": (0.5, 0.5, 1.0), "occlusion": 1.0}


@memoised
def mix(
    material: Material,
    other: Material | Texture | Color,
    mask: Texture | float,
    *,
    relief: Texture | None = None,
    softness: float = 0.15,
) -> Material:
    """Turn into another material where `mask` is white: `rock.mix(moss, maps.facing()).mix(snow, maps.height(1, 2))`.

    With a `relief`, the other fills its dark hollows first, behind an edge of that `softness`, as sand does between
    stones. A Texture or a colour changes the colour alone. The result is mapped as `mask` is, with repeating maps
    redrawn at up to 2048 pixels; to keep all their detail, use `with_layer`. What cannot be a map, such as
    `fluorescence` and `unlit`, stays as in the first material.
    """
    mask = mask if isinstance(mask, Texture) else Texture.from_pixels([[number(mask, "mask", 0, 1)]])
    softness = number(softness, "softness", 0.001, 1)
    if not isinstance(other, type(material)):
        other = structs.replace(material, color=other, tint="white", layers=())
    if other.layers:
        raise ScriptError("The material to mix in has layers. Mix first, and add the layers afterwards.")

    def placing(texture: Texture) -> Array:
        """From the mask's UVs to a map's."""
        own, wanted = (np.append(it.sampler.matrix, (0, 0, 1)).reshape(3, 3) for it in (texture, mask))
        return np.asarray((own @ np.linalg.pinv(wanted))[:2])

    maps = [mask, *material.maps.values(), *other.maps.values()]
    sizes = np.array([(it.width, it.height) for it in maps])
    repeats = np.array([np.linalg.norm(placing(it)[:, :2], axis=0) for it in maps])
    size = np.maximum(sizes.max(axis=0), (sizes * repeats).max(axis=0).round().clip(1, _REDRAWN_SIDE)).astype(int)

    def aligned(texture: Texture) -> Texture:
        if texture.sampler.second_uvs != mask.sampler.second_uvs:
            raise ScriptError("The mask and the maps use different UV sets, so they cannot be mixed. Use with_layer.")
        if texture.sampler.matrix == mask.sampler.matrix:
            return texture
        if texture in (material.normal, other.normal):
            texture = with_slopes_turned(texture, placing(texture)[:, :2])
        floats = through(texture, placing(texture), *size)
        return Texture(straightened(floats, fine=is_fine(texture.stored)), mask.sampler)

    def filled(wanted: Paint, ground: Paint) -> Paint:
        depth = np.clip((wanted.grey * (1 + softness) - ground.grey) / softness, 0, 1)
        return Paint(depth * depth * (3 - 2 * depth))

    share = mask.grey() if relief is None else combined(filled, mask, aligned(instance(relief, Texture, "relief")))
    return merged(with_maps(material, aligned), with_maps(other, aligned), share)


def with_maps(material: Material, change: Callable[[Texture], Texture]) -> Material:
    return structs.replace(material, **{name: change(texture) for name, texture in material.maps.items()})


def merged(first: Material, second: Material, share: Texture) -> Material:
    """The maps of both lie as `share` does. What is the same in both stays a plain value."""
    glow = max(first.glow, second.glow) or 1.0

    def inputs(material: Material) -> dict[str, Any]:
        numbers = {name: getattr(material, name) for name in ("roughness", "metal", "specular", "occlusion")}
        return {
            "color": lit_by(material.color, to_linear(material.tint).tolist()),
            "emissive": lit_by(material.emissive, [material.glow / glow] * 3 + [1]),
            "normal": material.normal,
            **{name: it.channel("red") if isinstance(it, Texture) else it for name, it in numbers.items()},
        }

    changes, others = inputs(first), inputs(second)
    for name, own in changes.items():
        if own != others[name]:
            both = (_PLAIN[name] if it is None else it for it in (own, others[name]))
            changes[name] = combined(lambda mask, a, b: mixture(a, b, mask), share, *both)
    return structs.replace(first, tint="white", glow=glow, **changes)


def lit_by(color: Texture | Color, factors: list[float]) -> Texture | Color:
    """A colour times four factors, in linear light."""
    if factors == [1, 1, 1, 1]:
        return color
    if not isinstance(color, Texture):
        return rgba(to_srgb(to_linear(color) * factors))

    def formula(it: Paint) -> Paint:
        rows = np.broadcast_to(it.color, (3, it.color.shape[1])).T
        shade = it.color if factors[:3] == [1, 1, 1] else to_srgb(to_linear(rows) * np.array(factors[:3], np.float32)).T
        return Paint(shade, it.alpha if it.alpha is OPAQUE and factors[3] == 1 else it.alpha * factors[3])

    return combined(formula, color)
