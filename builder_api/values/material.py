"""How a surface looks."""

from typing import TYPE_CHECKING

from msgspec import Struct, structs

from builder_api.core.arguments import number
from builder_api.core.color import Color, Rgba, rgba, to_linear
from builder_api.values.texture import Texture

if TYPE_CHECKING:
    _Written = Color
else:
    _Written = Rgba  # the form that a colour is stored and sent in


class Material(Struct, frozen=True):
    """A glTF metal-roughness surface: `b.Material(color="gold", metal=1, roughness=0.3)`."""

    color: _Written | Texture = (0.6, 0.6, 0.6, 1.0)
    """A colour or a Texture. Alpha below 1 makes the surface see-through."""
    roughness: float = 0.6
    """From 0, a mirror, to 1, chalk."""
    metal: float = 0.0
    emissive: _Written = (0.0, 0.0, 0.0, 1.0)
    """A glow that needs no light."""
    unlit: bool = False
    """Show `color` exactly, with no shading."""
    double_sided: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.color, Texture):
            structs.force_setattr(self, "color", rgba(self.color))
        structs.force_setattr(self, "emissive", rgba(self.emissive))
        for name in ("roughness", "metal"):
            structs.force_setattr(self, name, number(getattr(self, name), name, 0, 1))
        for name in ("unlit", "double_sided"):
            structs.force_setattr(self, name, bool(getattr(self, name)))

    @property
    def color_factor(self) -> Rgba:
        """glTF's `baseColorFactor`: the colour in linear light, or white under a texture."""
        red, green, blue, alpha = (1.0,) * 4 if isinstance(self.color, Texture) else to_linear(self.color).tolist()
        return red, green, blue, alpha

    def check(self) -> None:
        """Raise if this is not a usable material."""
        if isinstance(self.color, Texture):
            self.color.check()
