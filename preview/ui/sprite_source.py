"""The pack that the sprite panel shows: a file, or the open object's, which is built as the object changes."""

import operator
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from builder_api.formats.pack.read import Pack, PackError
from builder_api.formats.pack.write import write_pack
from builder_api.library import BuildError, MediaLibrary
from builder_api.library.builder import CancelledError
from builder_api.values.sprite import Sprite
from builder_api.values.sprite_layout import SpriteLayout
from preview.model.document import Document
from preview.model.sprite_stage import Box, outline_of
from preview.ui.errands import Errand

_DRAWN_FROM = ("mesh", "texture", "animations")
_QUIET_MS = 700  # the clips are not begun between two moves of a slider
_LARGEST_SIDE = 2048


class Loaded(NamedTuple):
    pack: Pack
    outline: Box


def _check_size(layout: SpriteLayout, name: str) -> None:
    if (side := max(layout.width, layout.height, layout.plan_side)) > _LARGEST_SIDE:
        raise PackError(f"{name} has {side:,} pixels a side, and this panel plays at most {_LARGEST_SIDE:,}.")


def _opened(path: Path) -> Loaded:
    _check_size((pack := Pack.open(path)).layout, pack.name)
    return Loaded(pack, outline_of(pack))


def _packed(sprite: Sprite) -> Loaded:
    _check_size(sprite.layout, "The sprite")
    return Loaded(pack := Pack(write_pack(sprite)), outline_of(pack))


class SpriteSource(QObject):
    """The rest pose comes first. The clips follow from processes of low priority, once the object is left alone."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.loaded: Loaded | None = None
        self.file: Path | None = None
        self.problem = ""
        self._document: Document | None = None
        self._parts: list[object] = []  # what the latest sprite is made from
        self._settings: object = None
        self._steps: list[str] = []  # what is still to do, the one in progress first
        self._dropped = threading.Event()
        self._quick, self._slow = Errand(self), Errand(self)  # a rest pose never waits for dropped clips to stop
        self._jobs: dict[Errand, tuple[str, Document, threading.Event]] = {}
        for errand in (self._quick, self._slow):
            errand.finished.connect(partial(self._take, errand))
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self._begin)

    @property
    def doing(self) -> str:
        """One of "file", "still" and "clips", or nothing."""
        return self._steps[0] if self._steps else ""

    def open_file(self, path: Path, document: Document) -> None:
        self._document, self.file, self.loaded = document, path, None
        self._plan(["file"])

    def close_file(self) -> None:
        self.file, self.loaded, self._parts = None, None, []
        self._plan([])

    def follow(self, document: Document) -> None:
        if document is not self._document:
            self._document = document
            self.close_file()
        media = document.media
        report, parts = media.report, [media.parts.get(name) for name in _DRAWN_FROM]
        states = {report.status[name].state for name in _DRAWN_FROM if name in report.status}
        is_same = bool(self._parts) and all(map(operator.is_, parts, self._parts))
        if self.file or "building" in states:  # the window's own picture goes first
            if not is_same:
                self.rest()
        elif "failed" in states:
            self._parts = []
            self._plan([], "The script has an error." + " This is its last good sprite." * bool(self.loaded))
        elif report.outline and all(part is not None for part in parts):
            settings = (report.saves, report.values) if "sprite" in report.outline.parts else None
            if settings != self._settings or not is_same:
                self._parts, self._settings = parts, settings
                self._plan(["still", "clips"] if media.animations else ["still"])

    def rest(self) -> None:
        """Drop the work in progress. `follow` takes it up again."""
        if self._steps and not self.file:
            self._parts = []
            self._plan([])

    def _plan(self, steps: list[str], problem: str = "") -> None:
        self._dropped.set()
        self._delay.stop()
        self._steps, self.problem = steps, problem
        self._begin()
        self.changed.emit()

    def _begin(self) -> None:
        errand, document = self._slow if self.doing == "clips" else self._quick, self._document
        if not (self._steps and document) or errand.is_running or self._delay.isActive():
            return
        self._dropped = threading.Event()
        self._jobs[errand] = self.doing, document, self._dropped
        values = document.accepted(document.overrides)
        if self.file:
            errand.start(partial(_opened, self.file))
        elif self.doing == "still":
            errand.start(lambda: _packed(document.library.still_sprite(document.name, values)))
        else:
            errand.start(partial(_whole, document, values, self._dropped))

    def _take(self, errand: Errand, outcome: "Future[Loaded]") -> None:
        done, document, dropped = self._jobs.pop(errand)
        if dropped.is_set():
            # During a drag, a rest pose that is a moment old is better than none.
            if done == self.doing == "still" and document is self._document and not outcome.exception():
                self.loaded = outcome.result()
                self.changed.emit()
            self._begin()
            return
        try:
            self.loaded, self._steps = outcome.result(), self._steps[1:]
        except (BuildError, PackError) as error:
            self._steps, self.problem = [], str(error)
        except OSError as error:
            self._steps, self.problem = [], f"{self.file or 'The sprite'} could not be read: {error.strerror}."
        except (CancelledError, RuntimeError):  # the document was closed meanwhile
            self._steps = []
        if self._steps:
            self._delay.start(_QUIET_MS)
        self.changed.emit()


def _whole(document: Document, values: Mapping[str, object], dropped: threading.Event) -> Loaded:
    library, name = MediaLibrary.for_script(document.path, document.media_root, background=True)
    with library:
        parts, report = library.snapshot(name, ["sprite"], values, is_unwanted=lambda *_: dropped.is_set())
    if dropped.is_set():
        raise CancelledError
    if report.errors:
        raise report.errors[0]
    return _packed(parts["sprite"])
