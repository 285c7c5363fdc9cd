"""Levels of detail: a finished mesh or texture, made lighter."""

from typing import Any

import numpy as np
from msgspec import structs

from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.texture import Texture

LOOK = ("mesh", "texture")
TRIANGLE_SHARE = 0.4  # of the level before
FEWEST_TRIANGLES, FEWEST_PIXELS = 100, 16

_FEWEST_IN_A_PIECE = 4
_MARK = ", level "


def at_level(part: str, level: int) -> str:
    """The name under which it is built and cached. Level 0 is the part itself."""
    return f"{part}{_MARK}{level}" if level and part in LOOK else part


def full_part(part: str) -> str:
    return part.partition(_MARK)[0]


def level_of(part: str) -> int:
    return int(part.partition(_MARK)[2] or 0)


def is_reducible(value: Mesh | dict[str, Material]) -> bool:
    if isinstance(value, Mesh):
        return len(value.triangles) > FEWEST_TRIANGLES or is_reducible(dict(value.materials))
    maps = (it for material in value.values() for layer in (material, *material.layers) for it in layer.maps.values())
    return any(max(it.width, it.height) > FEWEST_PIXELS for it in maps)


def reduced(value: Mesh | dict[str, Material], level: int) -> Any:
    smaller: dict[int, Texture] = {}  # pictures that were shared stay so

    def shrunk(texture: Texture) -> Texture:
        if (where := _place_of(texture)) not in smaller:
            longest = max(texture.width, texture.height)
            share = min(max(0.5**level, FEWEST_PIXELS / longest), 1)
            smaller[where] = texture.resized(
                (max(round(texture.width * share), 1), max(round(texture.height * share), 1))
            )
        return Texture(smaller[where].stored, texture.sampler)

    def lighter(material: Material) -> Material:
        maps = {name: shrunk(texture) for name, texture in material.maps.items()}
        return structs.replace(material, layers=tuple(map(lighter, material.layers)), **maps).compact()

    if not isinstance(value, Mesh):
        return {slot: lighter(material) for slot, material in value.items()}
    count, needed = len(value.triangles), _needed(value)
    share = min(max(needed + (count - needed) * TRIANGLE_SHARE**level, FEWEST_TRIANGLES) / max(count, 1), 1)
    materials = tuple((slot, lighter(material)) for slot, material in value.materials)
    return structs.replace(value.simplify(share), materials=materials)


def _needed(mesh: Mesh) -> int:
    """The triangles that no piece gives up. Without this, a trunk would pay for all of its leaves."""
    from builder_api.kernels import weld  # which a client's own process is spared

    places, at_place = weld.weld_columns(mesh.positions)
    corners = places[mesh.triangles].astype(np.int32)
    pieces = weld.components(len(at_place), corners[:, :2].ravel(), corners[:, 1:].ravel())
    return int(np.minimum(np.bincount(pieces[corners[:, 0]]), _FEWEST_IN_A_PIECE).sum())


def _place_of(texture: Texture) -> int:
    return int(texture.stored.__array_interface__["data"][0])
