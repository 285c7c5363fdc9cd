"""Exporting a script's parts as files for other programs."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from builder_api.core.atomic import write_atomically
from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.formats import PACK_SUFFIX
from builder_api.formats.creatures import read_creature, write_creature
from builder_api.formats.gltf.write import write_glb
from builder_api.formats.outgoing import Written
from builder_api.formats.pack.read import Pack, PackError
from builder_api.formats.pack.write import write_pack
from builder_api.formats.sounds import write_sounds
from builder_api.formats.write_obj import write_obj
from builder_api.formats.write_pictures import write_picture, write_pictures
from builder_api.formats.write_sheets import write_sheets
from builder_api.library import MediaLibrary
from builder_api.library.report import Report
from builder_api.ops.texture.flatten import flatten_layers
from builder_api.render.look import FALLBACK_NOTE
from builder_api.render.relighting import relit
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.slots import OTHER_SLOTS, materials_for

FORMATS: dict[str, str] = {
    ".glb": "glTF binary",
    ".obj": "Wavefront OBJ",
    ".png": "PNG texture",
    PACK_SUFFIX: "Sprite pack",
    ".wav": "WAV sound",
    ".ogg": "Ogg Vorbis sound",
    ".json": "Metaball creature",
}
PNG_PARTS = {"sprite": "PNG sprite sheets with a JSON atlas", "icon": "PNG icon"}
"""What else a PNG can be asked to hold."""

# For each format, the parts that can be asked for, and what each is built from. The first is the default.
_LOOK = ("mesh", "texture")
_CHOICES: dict[str, dict[str, tuple[str, ...]]] = {
    ".glb": {"animations": (*_LOOK, "animations"), "mesh": _LOOK},
    ".obj": {"mesh": _LOOK},
    ".png": {"texture": _LOOK, "icon": ("icon",), "sprite": ("sprite",)},
    PACK_SUFFIX: {"sprite": ("sprite",)},
    ".wav": {"sounds": ("sounds",)},
    ".ogg": {"sounds": ("sounds",)},
    ".json": {"mesh": ("mesh",), "sprite": ("sprite",)},
}
_EFFECTS = ("animations", "sounds", "particles", "triggers")
_HEADER_SIZE = 4096


class ExportError(Exception):
    """Nothing was written. The message says why."""


def parts_for(target: Path, part: str | None = None, sound: str | None = None) -> tuple[str, ...]:
    """The parts that an export is built from. Raises ExportError if no format has this ending, or takes this part."""
    if (choices := _CHOICES.get(target.suffix.lower())) is None:
        raise ExportError(f'"{target}" must end in one of {", ".join(FORMATS)}.')
    if part is not None and part not in choices:
        raise ExportError(f'A {target.suffix} file cannot hold "{part}". It takes {" or ".join(choices)}.')
    if sound is not None and "sounds" not in choices:
        raise ExportError(f"A {target.suffix} file cannot hold a sound. Choose .wav or .ogg.")
    return choices[part or next(iter(choices))]


def export(
    library: MediaLibrary,
    script: str,
    appearance: Mapping[str, object],
    target: Path,
    part: str | None = None,
    sound: str | None = None,
) -> list[str]:
    """Build afresh and write `target`, with any files that belong beside it. Gives what the format could not carry.

    `sound` names the only sound to write.
    """
    needed = parts_for(target, part, sound)
    if part == "sprite" and target.suffix.lower() == ".json":  # the atlas was named, and its sheet is the main file
        target = target.with_suffix(".png")
    suffix = target.suffix.lower()
    parts, report = library.snapshot(script, needed, appearance)
    if report.errors:
        raise report.errors[0]
    written = Written(target.stem, ending=target.suffix)
    try:
        fill(written, suffix, parts if sound is None else _only(sound, parts["sounds"]))
    except ScriptError as error:
        raise ExportError(f"{script} cannot be exported. {error}") from None
    except UnicodeEncodeError:
        raise ExportError(f'"{target}" is not Unicode, so no other file can name it. Choose another name.') from None
    defined = report.outline.parts if report.outline and part is None and suffix in (".glb", ".obj") else ()
    if left := [name for name in _EFFECTS if name in defined and name not in needed]:
        written.lose(f"{suffix[1:].upper()} cannot carry these parts: {', '.join(left)}.")
    _save(written, target, library.sources(script, needed, appearance))
    return [*written.losses, *drawing_notes(report, needed)]


def drawing_notes(report: Report, parts: Collection[str]) -> list[str]:
    """What the render process had to leave out of these parts."""
    return [FALLBACK_NOTE] * any(report.status[part].printed == FALLBACK_NOTE for part in parts)


def _only(name: str, sounds: Mapping[str, Any]) -> dict[str, Any]:
    if name not in sounds:
        raise ScriptError(f'It has no sound "{name}".{did_you_mean(name, sounds, "It has")}')
    return {"sounds": {name: sounds[name]}}


def fill(written: Written, suffix: str, parts: Mapping[str, Any]) -> None:
    """Make the files in memory, from the parts that `parts_for` names. Raises ScriptError if they cannot be made."""
    if suffix == PACK_SUFFIX:
        written.main = write_pack(parts["sprite"])
    elif "sprite" in parts:
        write_sheets(written, parts["sprite"], relit)
    elif "icon" in parts:
        write_picture(written, parts["icon"])
    elif "sounds" in parts:
        write_sounds(written, parts["sounds"], suffix)
    elif suffix == ".json":
        write_creature(written, parts["mesh"])
    elif suffix == ".png":
        write_pictures(written, _all_flat(written, parts["mesh"], parts["texture"]))
    elif not len(parts["mesh"].triangles):
        raise ScriptError("Its mesh has no triangles.")
    else:
        layered = materials_for(parts["mesh"], parts["texture"])
        for slot, base in layered.items():
            if any((it.unlit, it.fluorescence) != (base.unlit, base.fluorescence) for it in base.layers):
                written.lose(f'The layers of "{slot}" are flattened, and take its own unlit and fluorescence.')
        mesh, materials = flatten_layers(parts["mesh"], layered)
        if suffix == ".obj":
            write_obj(written, mesh, materials)
        else:
            write_glb(written, mesh, materials, parts.get("animations", {}))


def _all_flat(written: Written, mesh: Mesh, given: Mapping[str, Material]) -> dict[str, Material]:
    """The materials of the mesh's slots with their layers flattened, and after them any others."""
    used = materials_for(mesh, given)
    spare = {slot: material for slot, material in given.items() if slot not in used and slot != OTHER_SLOTS}
    if any(material.layers for material in used.values()):
        flat_mesh, used = flatten_layers(mesh, used)
        if flat_mesh is not mesh:
            written.lose("Layers were flattened in a new UV layout, which an exported GLB or OBJ has too.")
    if layered := [slot for slot, material in spare.items() if material.layers]:
        written.lose(f"The mesh does not use these slots, so their layers are left out: {', '.join(layered)}.")
    if not used and not spare:
        raise ScriptError("It has no texture.")
    return used | spare


def _save(written: Written, target: Path, sources: Collection[Path]) -> None:
    """The main file goes last, so that it never names a companion that is not there."""
    files = {target.with_name(name): data for name, data in written.companions.items()} | {target: written.main}
    path = target
    try:
        for path in filter(Path.exists, files):
            if path.is_dir():
                raise ExportError(f'"{path}" is a folder. Choose another name.')
            if any(source.exists() and path.samefile(source) for source in sources):
                raise ExportError(f'"{path}" is one of the files that the object is made from. Choose another name.')
            if path == target:
                _check_is_readable(path)
            elif not _has_mark(path, written.mark):
                raise ExportError(f'"{path}" is in the way, and no earlier export wrote it. Choose another name.')
        target.parent.mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            write_atomically(path, data)
    except OSError as error:
        raise OSError(f'"{path}" could not be written: {error.strerror}.') from None


def _check_is_readable(path: Path) -> None:
    """Other kinds of file have these endings too, and a newer Mobs's creature or pack is not ours to replace."""
    try:
        if path.suffix.lower() == ".json":
            read_creature(path.read_bytes(), "It")
        elif path.suffix.lower() == PACK_SUFFIX:
            Pack.open(path)
    except (ScriptError, PackError) as error:
        raise ExportError(f'"{path}" is in the way, so choose another name. {error}') from None


def _has_mark(path: Path, mark: str) -> bool:
    with path.open("rb") as file:
        return mark.encode() in file.read(_HEADER_SIZE)
