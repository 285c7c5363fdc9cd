"""Materials, in a look, as the passes that draw them."""

from typing import NamedTuple

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike

from builder_api.core.arrays import Array
from builder_api.core.color import to_linear
from builder_api.render.checker import checker
from builder_api.render.look import CHANNELS, CHECKERS, Look
from builder_api.render.maps import Map, Use
from builder_api.values.material import MAPS, NUMBER_MAPS, AlphaMode, Material
from builder_api.values.sampler import Sampler
from builder_api.values.texture import Texture

MAP_UNITS = {name: unit for unit, name in enumerate(MAPS, 3)}

_FAINTEST = 1 / 512
_NOT_BASIC = ("normal", "specular")
_DEFAULTS = Material()


class Coat(NamedTuple):
    """A material without its layers, or one layer."""

    mode: AlphaMode
    cutoff: float
    opacity: float
    """The highest alpha that it can have."""
    is_lit: bool
    maps: dict[str, Map]
    features: dict[str, bool]
    uniforms: dict[str, ArrayLike]

    @property
    def needs_tangents(self) -> bool:
        return "normal" in self.maps and not self.features["derived_tangents"]


class Paintwork(NamedTuple):
    """What covers one slot."""

    base: Coat
    layers: tuple[Coat, ...]
    double_sided: bool

    @property
    def coats(self) -> tuple[Coat, ...]:
        return (self.base, *self.layers)


def paintwork(material: Material, look: Look, *, vertex_alpha: bool, has_second_uvs: bool) -> Paintwork:
    if look.show in CHECKERS:
        picture = checker(second_uvs=look.show == CHECKERS[1])
        material = Material(picture, roughness=0.8, double_sided=material.double_sided, alpha="opaque")
    mode = "blend" if vertex_alpha and material.alpha == "auto" else material.alpha_mode
    if look.show == "alpha":
        return Paintwork(_coat(material, mode, look, has_second_uvs)._replace(mode="opaque"), (), material.double_sided)
    if look.show in CHANNELS and mode == "blend":  # the values of faint glass must be readable too
        material, mode = structs.replace(material, cutoff=_FAINTEST), "cutout"
    layers = (
        _coat(layer, "blend" if layer.alpha == "auto" else layer.alpha, look, has_second_uvs)
        for layer in material.layers
    )
    return Paintwork(_coat(material, mode, look, has_second_uvs), tuple(layers), material.double_sided)


def _coat(material: Material, mode: AlphaMode, look: Look, has_second_uvs: bool) -> Coat:
    is_channel = look.show in CHANNELS
    is_lit = not (is_channel or look.unlit or material.unlit)
    # Every channel takes all the maps, so that going through them compiles and uploads once.
    wanted = {*(MAPS if is_lit or is_channel else ["color"])} - {*(_NOT_BASIC if look.basic else ())}
    maps = {name: Map(texture, _use(name, mode)) for name, texture in material.maps.items() if name in wanted}
    samplers = {name: each.texture.sampler for name, each in maps.items()}

    numbers = [getattr(_DEFAULTS if name in material.maps else material, name) for name in NUMBER_MAPS]
    emissive = np.ones(3) if isinstance(material.emissive, Texture) else to_linear(material.emissive)[:3]
    factor = material.color_factor
    uniforms: dict[str, ArrayLike] = {
        "base_color": factor,
        "emissive": emissive * material.glow,
        "finish": (*numbers, material.fluorescence),
    }
    for name, sampler in samplers.items():
        uniforms |= {f"{name}_map": MAP_UNITS[name], f"{name}_placing": _placing(sampler, has_second_uvs)}
    if normal := samplers.get("normal"):
        mirrors = (normal.address_u == "mirror", normal.address_v == "mirror")
        uniforms |= {"normal_turn": _turn(normal), "normal_mirrors": mirrors}
    if is_channel:
        uniforms["channel"] = CHANNELS.index(look.show)
    features = {
        **{f"{name}_map": True for name in maps},
        "bordered": any(each.has_border for each in samplers.values()),
        "derived_tangents": bool(normal and (look.small or (normal.second_uvs and has_second_uvs))),
        "lit": is_lit,
        "metal": is_lit and material.metal != 0,
        "channel": is_channel,
        "sprite": look.sprite,
    }
    return Coat(mode, material.cutoff if mode == "cutout" else _FAINTEST, factor[3], is_lit, maps, features, uniforms)


def _use(name: str, mode: AlphaMode) -> Use:
    if name == "color" and mode != "opaque":
        return "see-through"
    return "opaque" if name in ("color", "emissive") else "vector" if name == "normal" else "number"


def _placing(sampler: Sampler, has_second_uvs: bool) -> Array:
    """As surface.glsl reads it."""
    matrix, placing = np.reshape(sampler.matrix, (2, 3)), np.zeros((4, 4), np.float32)
    first = 2 if sampler.second_uvs and has_second_uvs else 0
    placing[first : first + 2, :2] = matrix[:, :2].T
    placing[:, 2] = (*matrix[:, 2], sampler.address_u == "border", sampler.address_v == "border")
    return placing


def _turn(sampler: Sampler) -> Array:
    """A picture that is turned or flipped takes its slopes along. They point up the picture, and V points down."""
    axes = np.reshape(sampler.matrix, (2, 3))[:, :2] * [[1, -1], [-1, 1]]
    return np.asarray(axes / np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1e-30)).ravel()
