"""The table of parts: what each may return, what clients get, and what stands in when a script has none."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from builder_api.core import arguments
from builder_api.core.errors import ScriptError, describe
from builder_api.core.parameters import Value
from builder_api.ops import pictures
from builder_api.ops.mesh.box import box, card
from builder_api.ops.mesh.combine import combine
from builder_api.script.files import load_animations, load_mesh, load_sound, load_texture
from builder_api.script.outline import Outline
from builder_api.script.rolling import ROLL
from builder_api.script.triggers import action
from builder_api.values.clip import Clip
from builder_api.values.emitter import Emitter
from builder_api.values.material import Material
from builder_api.values.mesh import EMPTY_MESH, Mesh
from builder_api.values.picture_settings import PictureSettings
from builder_api.values.slots import OTHER_SLOTS
from builder_api.values.sound import Sound
from builder_api.values.sprite import Sprite
from builder_api.values.texture import Texture
from builder_api.values.trigger import Trigger

OUTLINE = "outline"  # built, sent and cached like a part
RENDERED = ", rendered"  # after "icon" or "sprite": the picture drawn from its settings
STILL = "sprite, at rest" + RENDERED  # the sprite without its clips

GetPart = Callable[[str], Any]


@dataclass(frozen=True)
class Part:
    kind: Any
    """The type of the built part."""
    wanted: str
    convert: Callable[[Any], Any]
    """From what the script returned to `kind`, or to None if it is of the wrong type."""
    default: Callable[[Outline, GetPart], Any]
    placeholder: Any
    load: Callable[[str], Any] | None = None
    """For a part that may return the path of a file in place of its value."""


def _material(value: Any) -> Material:
    if isinstance(value, str) and PurePosixPath(value).suffix:
        value = load_texture(value)
    return value.compact() if isinstance(value, Material) else Material(value)


def _materials(value: Any) -> dict[str, Material] | None:
    if isinstance(value, Mapping):
        return {arguments.text(slot, "A slot's name"): _material(item) for slot, item in value.items()}
    return {OTHER_SLOTS: _material(value)} if isinstance(value, Material | Texture | str | tuple | list) else None


def _by_name(kind: type, default: Callable[[Outline, GetPart], Any] = lambda *_: {}) -> Part:
    def convert(value: Any) -> dict[str, Any] | None:
        if not isinstance(value, Mapping):
            return None
        return {arguments.text(k, "A name"): arguments.instance(v, kind, f'"{k}"') for k, v in value.items()}

    return Part(dict[str, kind], f"a dict of {kind.__name__} by name", convert, default, {})  # type: ignore[valid-type]


def _sounds() -> Part:
    """Each may be a path. A path in place of the dict is one sound, named after its file."""
    plain = _by_name(Sound)

    def convert(value: Any) -> Any:
        if isinstance(value, Mapping):
            value = {name: load_sound(item) if isinstance(item, str) else item for name, item in value.items()}
        return plain.convert(value)

    return replace(plain, convert=convert, load=lambda path: convert({PurePosixPath(path).stem: path}))


def _picture(kind: Any, settings: Callable[[], PictureSettings], of_own: Callable[[Texture], Any]) -> Part:
    def convert(value: Any) -> Any:
        if isinstance(value, Texture):
            value.check()
            return of_own(value)
        return value if isinstance(value, PictureSettings) else None

    def load(path: str) -> Any:
        return of_own(load_texture(path))

    wanted = f"a Texture or b.{settings.__name__}(...)"
    return Part(kind | PictureSettings, wanted, convert, lambda *_: settings(), of_own(_BLANK), load)


def _card_for_texture(outline: Outline, get: GetPart) -> Mesh:
    if "texture" not in outline.parts:
        return EMPTY_MESH
    materials = get("texture")
    slot = OTHER_SLOTS if OTHER_SLOTS in materials else next(iter(materials), OTHER_SLOTS)
    picture = materials.get(slot, Material()).color
    width, height = (picture.width, picture.height) if isinstance(picture, Texture) else (1, 1)
    longest = max(width, height)
    flat = card(width / longest, height / longest).translate(y=height / longest / 2)
    flat = combine([flat, flat.rotate(y=180)])
    return flat if slot == OTHER_SLOTS else flat.slot(slot)


def _own_materials(outline: Outline, get: GetPart) -> dict[str, Material]:
    return {OTHER_SLOTS: Material(), **dict(get("mesh").materials)}


def _signal_for_each_name(outline: Outline, get: GetPart) -> dict[str, Trigger]:
    named = [get(part) for part in ("animations", "sounds", "particles")]
    return {name: action(*(name if name in among else None for among in named)) for part in named for name in part}


_BLANK = Texture.from_pixels([[(0, 0, 0, 0)]])

PARTS: dict[str, Part] = {
    "mesh": Part(
        Mesh,
        "a Mesh",
        lambda value: value if isinstance(value, Mesh) else None,
        _card_for_texture,
        box(0.5, 0.5, 0.5).translate(y=0.25),
        load_mesh,
    ),
    "texture": Part(
        dict[str, Material],
        "a colour, a Texture, a Material, or a dict of them by slot",
        _materials,
        _own_materials,
        {OTHER_SLOTS: Material()},
    ),
    "animations": replace(_by_name(Clip), load=load_animations),
    "sounds": _sounds(),
    "particles": _by_name(Emitter),
    "triggers": _by_name(Trigger, _signal_for_each_name),
    "description": Part(
        str,
        "text",
        lambda value: arguments.text(value, "") if isinstance(value, str) else None,
        lambda outline, _: outline.docstring,
        "",
    ),
    "icon": _picture(Texture, pictures.icon, lambda picture: picture),
    "sprite": _picture(Sprite, pictures.sprite, Sprite.of_picture),
}
PICTURES = ("icon", "sprite")


def drawn_from(part: str) -> tuple[str, ...]:
    """The parts that the render process is sent for a rendered one."""
    return (part.partition(",")[0], "mesh", "texture", *(["animations"] if part == "sprite" + RENDERED else []))


def kind_of(part: str) -> Any:
    if part == ROLL:
        return list[dict[str, Value]]
    if part.endswith(RENDERED):
        return Sprite if part.startswith("sprite") else Texture
    return Outline if part == OUTLINE else PARTS[part].kind


def accept(part: str, returned: object) -> Any:
    """What a part's function returned, in the form that clients get."""
    load = PARTS[part].load
    value = load(returned) if load and isinstance(returned, str) else PARTS[part].convert(returned)
    if value is None:
        hint = ""
        if returned is None:
            hint = " Is a return missing?"
        elif part == "mesh" and isinstance(returned, list | tuple):
            hint = " Join meshes with b.combine."
        raise ScriptError(f"{part} must return {PARTS[part].wanted}, not {describe(returned)}.{hint}")
    check(value)
    return value


def check(value: Any) -> None:
    """Raise if a built part has a wrong shape, size, number or index."""
    for item in value.values() if isinstance(value, dict) else [value]:
        if hasattr(item, "check"):
            item.check()
