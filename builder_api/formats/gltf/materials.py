"""Reading glTF materials. A factor that goes with a map is baked into it, but for the colour's, which is the tint."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec import Struct, structs

from builder_api.core.color import to_srgb
from builder_api.core.errors import ScriptError
from builder_api.formats import channels
from builder_api.formats.companions import Found
from builder_api.formats.gltf import schema
from builder_api.formats.gltf.document import Document, pick
from builder_api.formats.images import read_image
from builder_api.formats.text import unused_name
from builder_api.kernels.threads import side_by_side
from builder_api.values.coating import lit_by
from builder_api.values.material import Material
from builder_api.values.pieces import DEFAULT_SLOT
from builder_api.values.sampler import Sampler
from builder_api.values.slots import OTHER_SLOTS
from builder_api.values.texture import Texture

_ADDRESSES: dict[int, Any] = {code: name for name, code in schema.WRAPS.items()}
_ALPHA_MODES: dict[str, Any] = {code: name for name, code in schema.ALPHA_MODES.items()}
_WHITE, _BLACK = (1.0, 1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 1.0)
_STEPS_A_PICTURE = 1_000_000
_IMAGE_EXTENSIONS = ("EXT_texture_webp", "MSFT_texture_dds")


class Materials:
    """Reads only the materials whose slots were asked for."""

    def __init__(self, document: Document) -> None:
        self._document, self._root = document, document.root
        self._slots: dict[int, str] = {}
        self._taken = {OTHER_SLOTS}
        if any(primitive.material is None for mesh in self._root.meshes for primitive in mesh.primitives):
            self._taken.add(DEFAULT_SLOT)
        self._images: dict[int, Texture | None] = {}

    def slot(self, index: int | None) -> str:
        if index is None:
            return DEFAULT_SLOT
        if index not in self._slots:
            name = pick(self._root.materials, index, "material").name
            self._slots[index] = unused_name(name or f"material{index}", self._taken)
            self._taken.add(self._slots[index])
        return self._slots[index]

    def second_uv_set(self, index: int | None) -> int:
        """Which of the file's UV sets a material needs, besides the first."""
        if index is None or not self._root.textures:
            return 1
        sets = {_uv_set(given) for given in _maps_in(pick(self._root.materials, index, "material"))} - {0}
        if len(sets) > 1:
            self._document.companions.warn(f'The material "{self.slot(index)}" uses more UV sets than a mesh\'s two.')
        return min(sets, default=1)

    def by_slot(self) -> dict[str, Material]:
        if ignored := self._document.ignored_extensions:
            self._document.companions.warn(f"Its materials are shown without {', '.join(ignored)}.")
        if len(self._root.images) > 1:
            self._decode_side_by_side()
        return {slot: self._material(self._root.materials[index]) for index, slot in self._slots.items()}

    def _decode_side_by_side(self) -> None:
        """The pictures inside the file, which take most of its time. `_image` reports on any that fails."""
        maps = (it for index in self._slots for it in _maps_in(self._root.materials[index]))
        sources = {self._root.textures[it.index].source for it in maps if 0 <= it.index < len(self._root.textures)}

        def decode(index: int, image: schema.Image) -> None:
            with suppress(ScriptError):
                if found := self._embedded(index, image):
                    self._images[index] = read_image(found.data, found.path)

        jobs = [partial(decode, index, image) for index, image in enumerate(self._root.images) if index in sources]
        # Each reader sets the filters that all threads share, so the first of them are put back here.
        with warnings.catch_warnings(action="ignore"):
            side_by_side(jobs, _STEPS_A_PICTURE)

    def _embedded(self, index: int, image: schema.Image) -> Found | None:
        if image.buffer_view is None:
            return None
        return Found(_title(index, image), bytes(self._document.view(image.buffer_view)))

    def _material(self, given: schema.Material) -> Material:
        more = given.extensions or schema.MaterialExtensions()
        pbr, specular = given.pbr_metallic_roughness or schema.MetalRoughness(), more.specular or schema.Specular()
        if glossy := None if given.pbr_metallic_roughness else more.glossy:
            pbr = schema.MetalRoughness(glossy.diffuse_factor, glossy.diffuse_texture, 0, 1 - glossy.glossiness_factor)
        roughness = self._number(pbr.metallic_roughness_texture, 1, pbr.roughness_factor)
        if glossy and (gloss := self._map(glossy.specular_glossiness_texture)):
            roughness = channels.grey(gloss, 3, 1, pbr.roughness_factor)

        shade, picture = _srgb(pbr.base_color_factor), self._map(pbr.base_color_texture)
        normal, occlusion = given.normal_texture, given.occlusion_texture
        bumps, shadows = self._map(normal), self._map(occlusion)
        light = given.emissive_factor or (0, 0, 0)
        brightest = max(light)
        glowing = self._map(given.emissive_texture) if brightest > 0 else None
        glow = max(more.glow.emissive_strength, 0) if more.glow else 1
        if glowing or brightest > 1:
            light, glow = (light[0] / brightest, light[1] / brightest, light[2] / brightest), glow * brightest
        is_dark = brightest <= 0 or (given.emissive_texture and not glowing)
        return Material(
            color=picture or shade,
            tint=shade if picture else _WHITE,
            roughness=roughness,
            metal=self._number(pbr.metallic_roughness_texture, 2, pbr.metallic_factor),
            specular=self._number(specular.specular_texture, 3, specular.specular_factor),
            normal=channels.scaled_normals(bumps, normal.scale) if bumps and normal else None,
            occlusion=channels.grey(shadows, 0, 1 - occlusion.strength, 1) if shadows and occlusion else None,
            emissive=_BLACK if is_dark else lit_by(glowing, [*light, 1]) if glowing else _srgb(light),
            glow=glow,
            unlit=more.unlit is not None,
            double_sided=given.double_sided,
            alpha=_ALPHA_MODES.get(given.alpha_mode, "opaque"),
            cutoff=0.5 if given.alpha_cutoff is None else _share(given.alpha_cutoff),
        )

    def _number(self, given: schema.Map | None, channel: int, factor: float) -> float | Texture:
        picture = self._map(given) if factor > 0 else None
        return channels.grey(picture, channel, 0, _share(factor)) if picture else _share(factor)

    def _map(self, given: schema.Map | None) -> Texture | None:
        if given is None:
            return None
        texture = pick(self._root.textures, given.index, "texture")
        others = (found.source for name, found in (texture.extensions or {}).items() if name in _IMAGE_EXTENSIONS)
        source = next((source for source in (texture.source, *others) if source is not None), None)
        if source is None or (picture := self._image(source)) is None:
            return None
        how = schema.Sampler() if texture.sampler is None else pick(self._root.samplers, texture.sampler, "sampler")
        moved = (given.extensions and given.extensions.transform) or schema.Transform()
        (across, down), sine, cosine = moved.scale, math.sin(moved.rotation), math.cos(moved.rotation)
        matrix = (across * cosine, down * sine, moved.offset[0], 0 - across * sine, down * cosine, moved.offset[1])
        addresses = _ADDRESSES.get(how.wrap_s, "wrap"), _ADDRESSES.get(how.wrap_t, "wrap")
        sampler = Sampler(*addresses, how.mag_filter == schema.NEAREST, _uv_set(given) > 0, matrix)
        return structs.replace(picture, sampler=sampler)

    def _image(self, index: int) -> Texture | None:
        if index not in self._images:
            image = pick(self._root.images, index, "image")
            if (found := self._embedded(index, image)) is None and image.uri:
                found = self._document.file(image.uri, _title(index, image), optional=True)
            self._images[index] = self._document.companions.image(found)
        return self._images[index]


def _title(index: int, image: schema.Image) -> str:
    return f'Its image "{image.name or index}"'


def _maps_in(item: Struct) -> Iterator[schema.Map]:
    for value in structs.astuple(item):
        if isinstance(value, Struct):
            yield from [value] if isinstance(value, schema.Map) else _maps_in(value)


def _uv_set(given: schema.Map) -> int:
    moved = given.extensions and given.extensions.transform
    return moved.tex_coord if moved and moved.tex_coord is not None else given.tex_coord


def _share(number: float) -> float:
    return min(max(number, 0.0), 1.0)


def _srgb(linear: Sequence[float]) -> tuple[float, ...]:
    if min(linear) >= 1:
        return (1.0,) * len(linear)
    return tuple(
        1.0 if given >= 1 else _share(shown) for given, shown in zip(linear, to_srgb(linear).tolist(), strict=True)
    )
