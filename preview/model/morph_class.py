"""Making a morph class and adding targets to it. Each file is tried in a worker before it is put in its place."""

import os
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from builder_api.core.errors import BuildError, ScriptError
from builder_api.formats.target_names import (
    BASE_NAME,
    BASE_SUFFIXES,
    TARGET_SUFFIXES,
    is_base,
    suffix_of,
    targets_among,
)
from builder_api.formats.text import unused_name
from builder_api.library import MediaLibrary
from builder_api.library.files import SCRIPTS_FOLDER, absolute
from builder_api.values.mesh import Mesh
from preview.model.bundled import RESOURCES
from preview.model.document import Document

MORPHS_FOLDER = "morphs"
IMPORTED_SUFFIXES = tuple(suffix for suffix in TARGET_SUFFIXES if suffix != ".gltf")  # which may be several files
_ROUNDING = 1e-5  # of a model's size: what exporting it again may move a vertex by
_UNFIT_NAME = re.compile(r'[\\/:*?"<>|]|^\.|^$')


def write_morph_class(model: Path, script: Path) -> Path:
    """Copy a model into a new folder under the script's media root, and write the script. Returns its path."""
    model, script = absolute(model), absolute(script if script.suffix.lower() == ".py" else f"{script}.py")
    if os.path.lexists(script):
        raise ScriptError(f'"{script.name}" exists already, and is left as it is. Choose another name.')
    base = BASE_NAME + suffix_of(model.name, BASE_SUFFIXES, "a morph base")
    root = next((folder.parent for folder in script.parents if folder.name == SCRIPTS_FOLDER), script.parent)
    taken = {entry.name.casefold() for entry in (root / MORPHS_FOLDER).glob("*")}
    folder = f"{MORPHS_FOLDER}/{unused_name(script.stem.casefold().lstrip('.') or BASE_NAME, taken)}"
    text = (RESOURCES / "morph_class.py").read_text(encoding="utf-8")
    text = text.replace('"morphs/NAME/base.obj"', _quoted(f"{folder}/{base}")).replace('"morphs/NAME"', _quoted(folder))
    with _staging(root) as stage:
        for file in _companions(model):
            # The reader looks beside the model for what is not where the model says.
            copy = stage / (file.relative_to(model.parent) if file.is_relative_to(model.parent) else file.name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        shutil.copyfile(model, stage / base)
        _try(root, stage, f"{_relative(stage / base, root)!a}")
        script.parent.mkdir(parents=True, exist_ok=True)
        (root / MORPHS_FOLDER).mkdir(exist_ok=True)
        with script.open("x", encoding="utf-8") as written:
            try:
                written.write(text)
                stage.rename(root / folder)
            except OSError:
                script.unlink()
                raise
    return script


def morph_folders(document: Document) -> tuple[str, ...]:
    """The folders that its script has sliders for."""
    outline = document.media.report.outline
    return outline.morph_folders if outline else ()


def import_target(document: Document, folder: str, file: Path, name: str) -> Path:
    """Copy a target that fits the base into one of the `morph_folders`, under this name. Returns the copy's path."""
    root, name = document.library.root, unicodedata.normalize("NFC", name).strip()
    home = absolute(root / folder)
    if not home.resolve().is_relative_to(root.resolve()):
        raise ScriptError(f'"{folder}" is outside the media root.')
    if _UNFIT_NAME.search(name) or not name.isprintable() or name.lower() == BASE_NAME:
        raise ScriptError(f'A target cannot be called "{name}". Choose a name that a file can have, other than "base".')
    copy = home / f"{name}{suffix_of(file.name, IMPORTED_SUFFIXES, 'imported as a target')}"
    taken = targets_among(entry.name for entry in home.iterdir())
    if name.casefold() in map(str.casefold, taken) or os.path.lexists(copy):
        raise ScriptError(f'{folder} has a target "{name}" already, which is left as it is. Choose another name.')
    base = _base_of(document, home)
    with _staging(root) as stage:
        staged = Path(shutil.copyfile(file, stage / file.name))
        mesh = _try(root, stage, f"{_relative(base, root)!a}, { ({name: _relative(staged, root)})!a}")
        moves = (abs(morph.offsets).max(initial=0) for morph in mesh.morphs if morph.name == name)
        if max(moves, default=0) <= _ROUNDING * abs(mesh.positions).max():
            raise ScriptError(
                f"{file.name} has the very shape of {base.name}, so its slider would do nothing. "
                "Export the reshaped copy, with its modifiers or shape keys applied."
            )
        shutil.move(staged, copy)
    return copy


def _base_of(document: Document, home: Path) -> Path:
    """The file called base beside the targets, or else among the models that the script loads, or its only one."""
    found = [file for file in sorted(home.iterdir()) if is_base(file.name)]
    if not found:
        with document.kept_open:
            sources = document.library.sources(document.name, ["mesh"], document.accepted(document.overrides))
        models = [file for file in sources if file.suffix.lower() in BASE_SUFFIXES and file.parent != home]
        found = [file for file in models if is_base(file.name)] or models
    if len(found) != 1:
        raise ScriptError(
            f"Mobs cannot tell which model is the base. Keep it in {home.name}/ under a name such as base.obj, "
            "or copy the target into that folder yourself."
        )
    return found[0]


def _companions(model: Path) -> list[Path]:
    """The materials, pictures and buffers that it refers to. Raises if it cannot be loaded."""
    library, name = MediaLibrary.for_script(model)
    with library:
        try:
            library.build(name, "mesh")
        except BuildError as error:
            raise ScriptError(error.message) from None
        return sorted(file for file in library.sources(name, ["mesh"]) if file != model and file.is_file())


@contextmanager
def _staging(root: Path) -> Iterator[Path]:
    """An empty folder that a worker can be served from, that no script's listing shows, and that is then removed."""
    with tempfile.TemporaryDirectory(prefix=".importing-", dir=root) as hidden:
        (stage := Path(hidden, "files")).mkdir()
        yield stage


def _try(root: Path, stage: Path, arguments: str) -> Mesh:
    script = f"import builder_api as b\n\ndef mesh():\n    return b.morpher({arguments}).live()\n"
    (stage.parent / "trial.py").write_text(script, encoding="ascii")
    with MediaLibrary(root, cache=False, scripts=stage.parent) as library:
        try:
            return cast(Mesh, library.build("trial.py", "mesh"))
        except BuildError as error:
            raise ScriptError(error.message.replace(f"{_relative(stage, root)}/", "")) from None


def _relative(path: Path, root: Path) -> str:
    return path.relative_to(root).as_posix()


def _quoted(text: str) -> str:
    return repr(text) if '"' in text or "'" in text else f'"{repr(text)[1:-1]}"'
