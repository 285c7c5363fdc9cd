"""What the window remembers between runs."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs

from builder_api.core.atomic import write_atomically
from builder_api.core.parameters import Value
from builder_api.library.files import absolute
from preview.model.document import Document

log = logging.getLogger("preview")

_MOST_RECENT = 10


class Opening(msgspec.Struct):
    """A script, as it was left."""

    script: str
    media: str | None = None
    overrides: dict[str, Value] = {}
    locks: list[str] = []
    preset: str | None = None
    folded: list[str] = []

    @staticmethod
    def of(document: Document) -> "Opening":
        media = str(document.media_root) if document.media_root else None
        locks, folded = sorted(document.locks), sorted(document.folded)
        return Opening(str(document.path), media, document.overrides, locks, document.recording.preset, folded)


class Settings(msgspec.Struct):
    recent: list[Opening] = []
    geometry: bytes = b""
    docks: bytes = b""
    offered_panels: list[str] = []
    """The optional panels that the script had a use for when `docks` was saved."""
    declined_panels: list[str] = []
    look: dict[str, bool | str] = {}
    """The View menu's choices."""
    volume: float = 0.8
    muted: bool = False
    always_on_top: bool = False
    editor: str = ""

    @staticmethod
    def load() -> "Settings":
        """The defaults, if the file is missing or damaged. A damaged one is set aside, not lost."""
        path = _path()
        try:
            return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Settings)
        except FileNotFoundError:
            pass
        except (OSError, ValueError, RecursionError) as error:
            log.warning("%s could not be read (%s), so the default settings are used.", path, error)
            with suppress(OSError):
                path.replace(path.with_suffix(".damaged"))
        return Settings()

    def save(self) -> None:
        try:
            _path().parent.mkdir(parents=True, exist_ok=True)
            write_atomically(_path(), msgspec.json.format(msgspec.json.encode(self)))
        except (OSError, UnicodeError) as error:
            log.warning("The settings could not be saved: %s", error)

    def opening_of(self, script: Path) -> Opening:
        path = str(absolute(script))
        return next((old for old in self.recent if old.script == path), Opening(path))

    def reopen(self, script: Path, media_root: Path | None, values: Mapping[str, Value] | None = None) -> Document:
        """With the locks and folds that it was left with and, unless `values` are given, the values and the preset."""
        left = self.opening_of(script)
        document = Document(script, media_root, left.overrides if values is None else values)
        document.locks, document.recording.preset = frozenset(left.locks), left.preset if values is None else None
        document.folded = frozenset(left.folded)
        return document

    def remember(self, opening: Opening) -> None:
        self.recent = [opening, *(old for old in self.recent if old.script != opening.script)][:_MOST_RECENT]


def _path() -> Path:
    return platformdirs.user_config_path("mobs", appauthor=False) / "settings.json"
