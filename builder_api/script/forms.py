"""Clients get `texture` as a dict of Material, but a part that calls `texture(p)` expects what that function returns.

A form is the little that must be remembered to get from the one back to the other.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

from builder_api.core.color import rgba
from builder_api.values.material import Material
from builder_api.values.slots import OTHER_SLOTS
from builder_api.values.sprite import Sprite
from builder_api.values.texture import Texture

_SlotForm: TypeAlias = bool | str | tuple[float, ...]  # True: the Material; False: its Texture; else the colour
Form: TypeAlias = _SlotForm | dict[str, _SlotForm] | None


def form_of(part: str, returned: Any, built: Any) -> Form:
    def slot_form(item: Any, material: Material) -> _SlotForm:
        if isinstance(item, Material) or isinstance(material.color, Texture):
            return isinstance(item, Material)
        return str.__str__(item) if isinstance(item, str) else rgba(item)

    if part != "texture":
        return None
    if isinstance(returned, Mapping):
        return {slot: slot_form(item, built[slot]) for slot, item in zip(built, returned.values(), strict=True)}
    return slot_form(returned, built[OTHER_SLOTS])


def as_returned(built: Any, form: Form) -> Any:
    if isinstance(built, Sprite):  # the script's own picture
        return Texture(built.view().albedo)
    if form is None:
        return built
    if isinstance(form, dict):
        return {slot: as_returned({OTHER_SLOTS: built[slot]}, item) for slot, item in form.items()}
    if isinstance(form, bool):
        return built[OTHER_SLOTS] if form else built[OTHER_SLOTS].color
    return form
