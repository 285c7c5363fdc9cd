"""Mixing two materials into one, map by map."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import structs

from builder_api.core.arguments import instance, number
from builder_api.core.color import Color, rgba, to_linear, to_srgb
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.values.texture import Texture
from builder_api.values.texture_ops.mixing import combined, mixture
from builder_api.values.texture_ops.paint import OPAQUE, Paint, is_fine, straightened
from builder_api.values.texture_ops.resampling import through

if TYPE_CHECKING:
    from builder_api.values.material import Material

_PLAIN = {"normal": (0.5, 0.5, 1.0), "occlusion": 1.0}


@memoised
def mix(
    material: Material,
    other: Material | Texture | Color,
    mask: Texture,
    *,
    relief: Texture | None = None,
    softness: float = 0.15,
) -> Material:
    """Turn into another material where `mask` is white: `rock.mix(moss, maps.facing()).mix(snow, maps.height(1, 2))`.

    With a `relief`, the other fills its dark hollows first, behind an edge of that `softness`, as sand does between
    stones. A Texture or a colour changes the colour alone. The result is mapped as `mask` is.
    """
    instance(mask, Texture, "mask")
    softness = number(softness, "softness", 0.001, 1)
    if not isinstance(other, type(material)):
        other = structs.replace(material, color=other, tint="white", layers=())
    if other.layers:
        raise ScriptError("The material to mix in has layers. Mix first, and add the layers afterwards.")
    size = np.max([(it.width, it.height) for it in (mask, *material.maps.values(), *other.maps.values())], axis=0)

    def aligned(texture: Texture) -> Texture:
        if texture.sampler.second_uvs != mask.sampler.second_uvs:
            raise ScriptError("The mask and the maps use different UV sets, so they cannot be mixed. Use with_layer.")
        if texture.sampler.matrix == mask.sampler.matrix:
            return texture
        own, wanted = (np.append(it.sampler.matrix, (0, 0, 1)).reshape(3, 3) for it in (texture, mask))
        floats = through(texture, (own @ np.linalg.pinv(wanted))[:2], *size)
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
