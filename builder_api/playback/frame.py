"""One instant of an object."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import structs

from builder_api.core.arrays import Array
from builder_api.core.color import Rgba, rgba, to_linear, to_srgb
from builder_api.playback.particles import Particles
from builder_api.playback.spans import Span
from builder_api.values.material import Material


class Frame(NamedTuple):
    skin: Array | None = None
    """(joints, 4, 4): what each joint does to the vertices bound to it. None is the rest pose."""
    particles: tuple[Particles, ...] = ()
    moving: bool = False
    """Whether a later frame may look different, with no further signal."""
    morphs: tuple[tuple[str, float], ...] = ()
    """The weights of the mesh's morphs that are not at 0."""
    shades: tuple[tuple[str, float, Rgba], ...] = ()
    """A slot, and what multiplies its material's glow and tint."""
    voices: tuple[Span, ...] = ()
    """The sounds that are playing."""

    @property
    def particle_count(self) -> int:
        return sum(len(each.rows) for each in self.particles)

    def shaded(self, materials: Mapping[str, Material]) -> dict[str, Material]:
        """Materials by slot, as the clips have them now."""

        def changed(material: Material, glow: float, tint: Rgba) -> Material:
            layers = tuple(changed(layer, glow, tint) for layer in material.layers)
            product = rgba(to_srgb(to_linear(material.tint) * to_linear(tint)))
            return structs.replace(material, glow=material.glow * glow, tint=product, layers=layers)

        shades = (shade for shade in self.shades if shade[0] in materials)
        return {**materials, **{slot: changed(materials[slot], glow, tint) for slot, glow, tint in shades}}
