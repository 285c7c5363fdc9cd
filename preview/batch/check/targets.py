"""From the paths that a person gave to the scripts that they mean."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from builder_api.library import MediaLibrary
from builder_api.library.files import SCRIPTS_FOLDER, absolute
from preview.model.catalogue import find_entries, scripts_folder


class Target(NamedTuple):
    path: Path
    """As it would be typed where the check was started."""
    name: str
    """What the library calls it."""
    root: Path
    scripts: Path
    media: Path | None = None
    """The --media that another command needs, to find the same root."""
    is_named: bool = False
    """It was given by itself, not found in a folder."""


def find_targets(paths: Iterable[Path], media: Path | None = None) -> list[Target]:
    """Each once, and no module. Raises OSError for a folder that cannot be listed, which could hide anything."""
    catalogue = cache(lambda root, scripts: {entry.path for entry in find_entries(root, scripts)})
    found: dict[Path, Target] = {}
    for given in paths:
        for target in _in_folder(given, media) if given.is_dir() else [_by_path(given, media)]:
            path, scripts = absolute(target.path), target.scripts
            may_be_module = path.suffix == ".py" and scripts.name == SCRIPTS_FOLDER and path.is_relative_to(scripts)
            if not (target.is_named and may_be_module) or path in catalogue(target.root, scripts):
                found.setdefault(path, target)
    return list(found.values())


def _in_folder(given: Path, media: Path | None) -> Iterator[Target]:
    folder = absolute(given)
    enclosing = next((it for it in (scripts_folder(folder), *folder.parents) if it.name == SCRIPTS_FOLDER), None)
    root = absolute(media) if media else enclosing.parent if enclosing else folder
    scripts = scripts_folder(root)
    if not (folder.is_relative_to(scripts) or folder == root):  # --media is elsewhere
        entries = find_entries(folder, on_error=_raise)
        yield from (_by_path(given / entry.path.relative_to(folder), media) for entry in entries)
        return
    inner_roots: dict[Path, None] = {}
    for entry in (it for it in find_entries(root, scripts, on_error=_raise) if it.path.is_relative_to(folder)):
        if not (enclosing or media) and SCRIPTS_FOLDER in (steps := Path(entry.label).parts):
            inner_roots[given.joinpath(*steps[: steps.index(SCRIPTS_FOLDER)])] = None
        else:
            needed = media or (None if enclosing or entry.path.parent == root else given)
            yield Target(given / entry.path.relative_to(folder), entry.name, root, scripts, needed)
    for inner in inner_roots:
        yield from _in_folder(inner, None)


def _by_path(path: Path, media: Path | None) -> Target:
    library, name = MediaLibrary.for_script(path, media, cache=False)
    with library:
        return Target(path, name, library.root, library.scripts, media, True)


def _raise(error: OSError) -> None:
    raise error
