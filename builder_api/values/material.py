"""How a surface looks."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from msgspec import Struct, structs

from builder_api.core.arguments import instance, number, one_of
from builder_api.core.color import Color, Rgba, rgba, to_linear
from builder_api.core.errors import ScriptError
from builder_api.values import coating
from builder_api.values.texture import Texture
from builder_api.values.texture_ops.paint import in_bytes

if TYPE_CHECKING:
    _Written = Color
else:
    _Written = Rgba  # the form that a colour is stored and sent in

AlphaMode: TypeAlias = Literal["auto", "opaque", "cutout", "blend"]

COLOR_MAPS = ("color", "emissive")
NUMBER_MAPS = ("roughness", "metal", "specular")
MAPS = (*COLOR_MAPS, *NUMBER_MAPS, "normal", "occlusion")
_MOST_LAYERS = 16
_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    **dict.fromkeys((*COLOR_MAPS, "tint"), lambda value, _: rgba(value)),
    **dict.fromkeys((*NUMBER_MAPS, "fluorescence", "cutoff"), lambda value, name: number(value, name, 0, 1)),
    **dict.fromkeys(("unlit", "double_sided"), lambda value, _: bool(value)),
    **dict.fromkeys(("normal", "occlusion"), lambda value, name: instance(value, Texture, name)),
    "glow": lambda value, name: number(value, name, 0),
    "alpha": lambda value, name: one_of(value, ("auto", "opaque", "cutout", "blend"), name),
    "layers": lambda value, _: tuple(instance(layer, Material, "A layer") for layer in value),
}


class Material(Struct, frozen=True):
    """A glTF metal-roughness surface: `b.Material(color="gold", metal=1, roughness=0.3)`.

    Where a Texture stands for a number, its grey (or its red channel) gives that number at each point.
    """

    color: _Written | Texture = (0.6, 0.6, 0.6, 1.0)
    """Alpha below 1 makes the surface see-through."""
    roughness: float | Texture = 0.6
    """From 0, a mirror, to 1, chalk."""
    metal: float | Texture = 0.0
    emissive: _Written | Texture = (0.0, 0.0, 0.0, 1.0)
    """A glow that needs no light."""
    unlit: bool = False
    """Show `color` exactly, with no shading."""
    double_sided: bool = False
    normal: Texture | None = None
    """A tangent-space normal map with green up, such as `height.normal_map()`."""
    occlusion: Texture | None = None
    """Darker where less of the surrounding light arrives."""
    specular: float | Texture = 1.0
    """How strongly what is not metal reflects."""
    tint: _Written = (1.0, 1.0, 1.0, 1.0)
    """Multiplies `color`, in linear light."""
    glow: float = 1.0
    """Multiplies `emissive`."""
    fluorescence: float = 0.0
    """How brightly `color` shines under black light, from 0 to 1."""
    alpha: AlphaMode = "auto"
    """"cutout" drops what has an alpha below `cutoff`. "auto" blends if anything has an alpha below 1."""
    cutoff: float = 0.5
    layers: tuple["Material", ...] = ()
    """Drawn over it in order, each by its own alpha. Add one with `with_layer`."""

    def __post_init__(self) -> None:
        given = zip(self.__struct_fields__, structs.astuple(self), self.__struct_defaults__, strict=True)
        for name, value, default in given:
            if value is not default and not (name in MAPS and isinstance(value, Texture)):
                structs.force_setattr(self, name, _CHECKS[name](value, name))
        if len(self.layers) > _MOST_LAYERS or any(layer.layers for layer in self.layers):
            raise ScriptError(f"A material has at most {_MOST_LAYERS} layers, and a layer has none of its own.")

    @property
    def color_factor(self) -> Rgba:
        """glTF's `baseColorFactor`, in linear light: the tint, times the colour unless that is a texture."""
        plain = (1.0,) * 4 if isinstance(self.color, Texture) else self.color
        red, green, blue, alpha = (to_linear(plain) * to_linear(self.tint)).tolist()
        return red, green, blue, alpha

    @property
    def maps(self) -> dict[str, Texture]:
        """Its own textures, by the name of their field."""
        return {name: value for name in MAPS if isinstance(value := getattr(self, name), Texture)}

    @property
    def alpha_mode(self) -> AlphaMode:
        """`alpha`, with "auto" settled by the colour. Vertex colours with alpha also make "auto" blend."""
        if self.alpha != "auto":
            return self.alpha
        picture = self.color if isinstance(self.color, Texture) else None
        has_gaps = picture and (picture.sampler.has_border or picture.has_alpha)
        return "blend" if self.color_factor[3] < 1 or has_gaps else "opaque"

    mix = coating.mix

    def with_layer(self, layer: "Material | Texture | Color", opacity: float = 1) -> "Material":
        """Lay something over it: `skin.with_layer(tattoo).with_layer(shirt)`.

        A Material brings its own finish. A Texture or a colour is paint, and keeps the finish beneath.
        """
        if not isinstance(layer, Material):
            layer = structs.replace(self, color=layer, tint="white", alpha="auto", layers=())
        (*shade, alpha), opacity = rgba(layer.tint), number(opacity, "opacity", 0, 1)
        faded = structs.replace(layer, tint=(*shade, alpha * opacity), layers=())
        faded = structs.replace(faded, alpha="blend") if opacity < 1 else faded
        return structs.replace(self, layers=(*self.layers, faded, *layer.layers))

    def compact(self) -> "Material":
        """With the maps that stand for numbers at 8 bits, as they are drawn. A part's materials come this way."""
        self.check()
        greys = {name: it for name, it in self.maps.items() if name not in COLOR_MAPS and it.stored.shape[2] == 1}
        small = {
            name: Texture(in_bytes(it.stored), it.sampler) for name, it in greys.items() if it.stored.dtype == "f4"
        }
        layers = tuple(layer.compact() for layer in self.layers)
        return structs.replace(self, layers=layers, **small) if small or layers else self

    def check(self) -> None:
        """Raise if this is not a usable material."""
        for texture in self.maps.values():
            texture.check()
        for layer in self.layers:
            layer.check()
