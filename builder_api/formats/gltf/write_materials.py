"""Writing glTF materials."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from msgspec import structs

from builder_api.core.color import to_linear
from builder_api.core.keys import content_key
from builder_api.formats import channels
from builder_api.formats.gltf import schema
from builder_api.formats.gltf.container import Container
from builder_api.formats.images import write_png
from builder_api.formats.outgoing import Written
from builder_api.kernels.threads import side_by_side
from builder_api.values.material import Material
from builder_api.values.sampler import Sampler
from builder_api.values.texture import Texture
from builder_api.values.texture_ops.resampling import at_uvs, pixel_middles

_UNMOVED = Sampler().matrix


def uv_leaders(material: Material) -> dict[bool, Texture]:
    """For the first (False) and second UV set, a map whose matrix all maps in that set share, if there is one.

    That matrix goes into the UVs, since engines follow KHR_texture_transform only in part.
    """
    leaders = {texture.sampler.second_uvs: texture for texture in material.maps.values()}
    for texture in material.maps.values():
        if (leader := leaders.get(texture.sampler.second_uvs)) and leader.sampler.matrix != texture.sampler.matrix:
            del leaders[texture.sampler.second_uvs]
    return leaders


class MaterialWriter:
    def __init__(self, container: Container, written: Written) -> None:
        self._container, self._root, self._written = container, container.root, written
        self._numbers: dict[tuple[str, bool], int] = {}
        self._images: dict[str, int] = {}
        self._pictures: list[Texture] = []

    def add(self, slot: str, material: Material, has_clear_vertices: bool) -> int:
        is_blended = has_clear_vertices and material.alpha == "auto"
        if (slot, is_blended) not in self._numbers:
            self._numbers[slot, is_blended] = len(self._root.materials)
            self._root.materials.append(
                self._material(slot, structs.replace(material, alpha="blend") if is_blended else material)
            )
        return self._numbers[slot, is_blended]

    def add_pictures(self) -> None:
        """After the last material. They take most of a file's time, so they are compressed on all cores."""
        jobs = [partial(write_png, picture, compact=True) for picture in self._pictures]
        pixels = max((picture.width * picture.height for picture in self._pictures), default=0)
        for image, png in zip(self._root.images, side_by_side(jobs, 20 * pixels), strict=True):
            image.buffer_view = self._container.add_view(png)

    def _material(self, slot: str, material: Material) -> schema.Material:
        maps, leaders = material.maps, uv_leaders(material)

        def lose(thing: str) -> None:
            self._written.lose(f'GLB cannot carry the {thing} of the material "{slot}".')

        def reference(name: str, picture: Texture | None) -> schema.Map | None:
            if picture is None:
                return None
            return self._map(f"{slot}_{name}", picture, picture.sampler.second_uvs in leaders, lose)

        def factor(value: float | Texture) -> float:
            return 1.0 if isinstance(value, Texture) else value

        if material.fluorescence:
            lose("fluorescence")
        shade = (1, 1, 1) if isinstance(material.emissive, Texture) else material.emissive
        light = (to_linear(shade)[:3] * material.glow).tolist()
        strength = max(*light, 1)
        shine = maps.get("specular")
        shine = shine and Texture(channels.packed([255, 255, 255, channels.channel(shine, 0)]), shine.sampler)
        specular = schema.Specular(factor(material.specular), reference("specular", shine))
        extensions = schema.MaterialExtensions(
            unlit={} if material.unlit else None,
            specular=specular if specular != schema.Specular() and not material.unlit else None,
            glow=schema.EmissiveStrength(strength) if strength > 1 and not material.unlit else None,
        )
        used = [
            field.encode_name for field in structs.fields(extensions) if getattr(extensions, field.name) is not None
        ]
        for name in used:
            self._container.use(name)
        red, green, blue, alpha = (min(share, 1.0) for share in material.color_factor)
        return schema.Material(
            slot,
            schema.MetalRoughness(
                (red, green, blue, alpha),
                reference("color", maps.get("color")),
                factor(material.metal),
                factor(material.roughness),
                reference("roughness_metal", _finish(maps.get("roughness"), maps.get("metal"), lose)),
            ),
            reference("normal", maps.get("normal")),
            reference("occlusion", maps.get("occlusion")),
            reference("emissive", maps.get("emissive")),
            (light[0] / strength, light[1] / strength, light[2] / strength) if any(light) else None,
            schema.ALPHA_MODES[material.alpha_mode],
            material.cutoff if material.alpha == "cutout" else None,
            material.double_sided,
            extensions if used else None,
        )

    def _map(self, name: str, picture: Texture, is_in_uvs: bool, lose: Callable[[str], None]) -> schema.Map:
        if (key := content_key(picture.stored)) not in self._images:
            self._images[key] = len(self._root.images)
            # Engines misread 16 bits.
            self._pictures.append(Texture(picture.rgba8) if picture.stored.dtype == np.uint16 else picture)
            self._root.images.append(schema.Image(mime_type="image/png", name=name))
        given = picture.sampler
        filters = (schema.NEAREST, schema.NEAREST_MIPMAP) if given.nearest else (schema.LINEAR, schema.LINEAR_MIPMAP)
        sampler = schema.Sampler(*filters, schema.WRAPS[given.address_u], schema.WRAPS[given.address_v])
        texture = schema.Texture(self._images[key], _place_in(self._root.samplers, sampler))
        reference = schema.Map(_place_in(self._root.textures, texture), int(given.second_uvs))
        if not is_in_uvs and given.matrix != _UNMOVED:
            a, b, right, d, e, down = given.matrix
            angle = math.atan2(-d, a)
            sine, cosine = math.sin(angle), math.cos(angle)
            if abs(b * cosine - e * sine) > 1e-4 * math.hypot(b, e):
                lose("skew in the mapping")
            moved = schema.Transform((right, down), angle + 0.0, (math.hypot(a, d), b * sine + e * cosine))
            reference.extensions = schema.MapExtensions(moved)
            self._container.use("KHR_texture_transform")
        return reference


def _finish(roughness: Texture | None, metal: Texture | None, lose: Callable[[str], None]) -> Texture | None:
    """Roughness in green and metal in blue, mapped as roughness is."""
    if roughness and metal and roughness.sampler != metal.sampler:
        lose("metal map's own mapping, beyond one repeat of the roughness map,")
        inverse = np.linalg.pinv(np.append(roughness.sampler.matrix, (0, 0, 1)).reshape(3, 3))[:2]
        size = max(roughness.width, metal.width), max(roughness.height, metal.height)
        metal = Texture(at_uvs(metal, pixel_middles(*size, inverse)))
    if (either := roughness or metal) is None:
        return None
    planes = [channels.channel(picture, 0) if picture else 255 for picture in (roughness, metal)]
    return Texture(channels.packed([255, *planes]), either.sampler)


def _place_in(items: list[Any], item: Any) -> int:
    if item not in items:
        items.append(item)
    return items.index(item)
