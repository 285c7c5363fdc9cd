"""Writing the pictures in materials as PNG files."""

from collections.abc import Mapping

import numpy as np

from builder_api.core.color import to_linear
from builder_api.formats.images import write_png
from builder_api.formats.outgoing import Written
from builder_api.ops.texture.patterns import solid
from builder_api.values.coating import lit_by
from builder_api.values.material import Material
from builder_api.values.slots import OTHER_SLOTS
from builder_api.values.texture import Texture

_SWATCH_SIDE = 16


def write_picture(written: Written, picture: Texture) -> None:
    is_deep = picture.stored.dtype == np.uint16
    written.main = write_png(picture, compact=is_deep and picture.stored.shape[2] == 1)
    if is_deep and picture.stored.shape[2] > 1:
        written.lose("Its 16-bit colours are written with 8 bits.")


def write_pictures(written: Written, materials: Mapping[str, Material]) -> None:
    """The first colour map is the main file, and other maps go beside it. With none, the first colour is a swatch."""
    slots = {material: slot for slot, material in reversed([*materials.items()])}
    distinct = list(dict.fromkeys(materials.values()))
    first = next((material for material in distinct if "color" in material.maps), distinct[0])
    write_picture(written, _color_of(first))
    others = []
    for material in distinct:
        slot = "" if len(distinct) == 1 or slots[material] == OTHER_SLOTS else f".{slots[material]}"
        for field, picture in material.maps.items():
            if not (material is first and field == "color"):
                shown = _color_of(material) if field == "color" else picture
                others.append(written.add_picture(f"{written.stem}{slot}.{field}", shown))
    if others or len(distinct) > 1:
        holds = "the colour" if len(distinct) == 1 else f'the colour of the slot "{slots[first]}"'
        beside = f" The other maps are beside it: {', '.join(dict.fromkeys(others))}." if others else ""
        written.lose(f"A PNG holds one picture, here {holds}.{beside}")
    if plain := [slots[material] for material in distinct if material is not first and "color" not in material.maps]:
        written.lose(f"These slots have plain colours, which are left out: {', '.join(plain)}.")


def _color_of(material: Material) -> Texture:
    shown = lit_by(material.color, to_linear(material.tint).tolist())
    return shown if isinstance(shown, Texture) else solid(_SWATCH_SIDE, shown)
