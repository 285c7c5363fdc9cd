"""The files that a model refers to, found however its author's machine spelt their names."""

import posixpath
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, Protocol

from builder_api.core.errors import ScriptError
from builder_api.core.keys import bytes_key
from builder_api.formats.images import UnknownImageError, read_image
from builder_api.values.texture import Texture

_MOST_STEPS, _LONGEST_PATH = 64, 4096


class FileService(Protocol):
    """Paths are relative to the media root. Both raise ScriptError for one that is missing or out of bounds."""

    def read(self, path: str) -> bytes: ...

    def listing(self, folder: str) -> list[str]:
        """The sorted paths of what a folder holds. Those of folders end in a slash."""


class Found(NamedTuple):
    path: str
    data: bytes
    problem: str = ""
    """Why there is no such file."""

    @property
    def key(self) -> str:
        return bytes_key(self.path.encode(), self.data, self.problem.encode())


class Companions:
    """Keeps a record of what a reader asked for and warned of, so that a remembered model can stand for a read."""

    def __init__(self, files: FileService, model: str) -> None:
        self.model = model
        self.found: dict[str, Found] = {}
        self.warnings: list[str] = []
        self._files = files
        self._folder = posixpath.dirname(model.replace("\\", "/"))

    def warn(self, sentence: str) -> None:
        if (warning := f"{self.model}: {sentence}") not in self.warnings:
            self.warnings.append(warning)

    def find(self, written: str) -> Found:
        if written not in self.found:
            self.found[written] = self._search(written)
        return self.found[written]

    def optional(self, written: str) -> Found | None:
        if not (found := self.find(written)).problem:
            return found
        self.warn(f'It loads without "{written}". {found.problem}')
        return None

    def image(self, found: Found | None) -> Texture | None:
        try:
            return found and read_image(found.data, found.path)
        except UnknownImageError as error:
            self.warn(f"It loads without a texture. {error}")
            return None

    def _search(self, written: str) -> Found:
        problem = ""
        for path in self._candidates(written.replace("\\", "/")):
            try:
                return Found(path, self._files.read(path))
            except ScriptError as error:
                problem = problem or str(error)
        return Found(written, b"", problem or "That is not the name of a file.")

    def _candidates(self, written: str) -> Iterator[str]:
        """As written, then in any letter case, then with ever less of a path that may be another machine's."""
        steps = [step for step in written.split("/") if step]
        if len(steps) > _MOST_STEPS or len(written) > _LONGEST_PATH:
            return
        is_absolute = written.startswith("/") or written[1:2] == ":"
        for first in range(max(len(steps) - 2, written[1:2] == ":") if is_absolute else 0, len(steps)):
            path = posixpath.normpath(posixpath.join(self._folder, *steps[first:]))
            yield path
            with suppress(ScriptError):
                if (respelt := self._respelt(path)) != path:
                    yield respelt

    def _respelt(self, path: str) -> str:
        folder = posixpath.dirname(path)
        if folder and not f"{posixpath.normpath(self._folder)}/".startswith(f"{folder}/") and folder != path:
            folder = self._respelt(folder)
        wanted = _folded(posixpath.join(folder, posixpath.basename(path)))
        there = (entry.rstrip("/") for entry in self._files.listing(folder or "."))
        matches = [entry for entry in there if _folded(entry) == wanted]
        return path if path in matches or not matches else matches[0]


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()
