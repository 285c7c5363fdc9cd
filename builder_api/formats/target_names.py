"""Which files in a folder are morph targets, and what they are called."""

import posixpath
import unicodedata
from collections.abc import Iterable

from builder_api.core.errors import ScriptError
from builder_api.formats import ANIMATED_SUFFIXES

BASE_SUFFIXES = (".obj", ".asc", ".ply", *ANIMATED_SUFFIXES)
"""STL is left out, since it has no list of vertices to keep in order."""
OFFSET_SUFFIXES = (".target", ".target.gz")
TARGET_SUFFIXES = (*BASE_SUFFIXES, *OFFSET_SUFFIXES)
BASE_NAME = "base"


def suffix_of(path: str, suffixes: tuple[str, ...], role: str) -> str:
    for suffix in suffixes:
        if path.lower().endswith(suffix):
            return suffix
    raise ScriptError(f'"{path}" cannot be {role}. Export it as one of {", ".join(suffixes)}.')


def target_name(path: str) -> str:
    """The file's name without its ending, the same on systems that store accents apart from their letters."""
    stem = posixpath.basename(path)[: -len(suffix_of(path, TARGET_SUFFIXES, "a morph target"))]
    return unicodedata.normalize("NFC", stem).strip()


def is_base(path: str) -> bool:
    return path.lower().endswith(BASE_SUFFIXES) and target_name(path).lower() == BASE_NAME


def targets_among(paths: Iterable[str]) -> dict[str, str]:
    """Their paths by name. The base, pictures, materials and subfolders are passed over."""
    found: dict[str, str] = {}
    for path in paths:
        if not path.lower().endswith(TARGET_SUFFIXES) or is_base(path):
            continue
        if (other := found.setdefault(name := target_name(path), path)) != path:
            raise ScriptError(f'{other} and {path} would both be the target "{name}". Rename or remove one.')
    return found
