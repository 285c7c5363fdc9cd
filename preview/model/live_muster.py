"""The window's crowd: it follows saves, and gives way to the open script."""

import math
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from builder_api.library.files import FileName, MediaFiles
from builder_api.library.media_library import Snapshot
from builder_api.library.watcher import Watcher
from preview.model.document import Document
from preview.model.muster import Muster, own_library
from preview.model.portraits import USUAL_VIEW, portray

_QUIET_SECONDS = 0.15  # after the open script's build: for its picture, and for the next step of a drag


class LiveMuster:
    """Its library is its own, so that the open script's parts stay cached. It borrows that one's warm worker.

    It watches files itself, since a variation may load some that the open object does not.
    """

    def __init__(self, document: Document, on_progress: Callable[[], object]) -> None:
        self.document = document
        self.library, self.script = own_library(document.path, document.media_root)
        self.library.borrow_from(document.library)
        self.kept_open = threading.Lock()
        """`close` waits for whoever holds it."""
        self._paths: set[Path] = set()
        self._inputs: dict[FileName, str] = {}
        self._stirred_at = -math.inf
        self._saves, self._has_heard = document.media.report.saves, False
        self._watcher = Watcher(self._saved)
        self.muster = Muster(
            self.library,
            self.script,
            on_progress=on_progress,
            on_file=self._watch,
            on_built=self._note_inputs,
            must_wait=self.must_wait,
        )
        if {"mesh", "texture"} <= (parts := document.media.parts).keys():
            self.muster.warm_up(partial(portray, self.library, parts["mesh"], parts["texture"], USUAL_VIEW, (8, 8)))

    def must_wait(self) -> bool:
        now = time.monotonic()
        if not self.document.media.wait(0) or self._watcher.in_flux(self._paths):
            self._stirred_at = now
        return now < self._stirred_at + _QUIET_SECONDS

    def follow_reloads(self) -> None:
        """The open script was built again for no save that was heard here: F5."""
        if self._saves != (saves := self.document.media.report.saves):
            self._saves, has_heard, self._has_heard = saves, self._has_heard, False
            if not has_heard:
                self.muster.start_again()

    def close(self) -> None:
        self.muster.close()
        self._watcher.close()
        with self.kept_open:
            self.library.close()

    def _watch(self, path: Path) -> None:
        self._watcher.add(path)
        self._paths = self._paths | {path}

    def _note_inputs(self, snapshot: Snapshot) -> None:
        self._inputs.update(snapshot.report.inputs)

    def _saved(self, path: Path, was_written: bool) -> None:
        if was_written or self._differs(path):
            self._stirred_at, self._inputs, self._has_heard = time.monotonic(), {}, True
            self.muster.start_again()

    def _differs(self, path: Path) -> bool:
        files = MediaFiles(self.library.root, self.library.scripts)
        return any(
            files.path_of(name) == path and files.read(name).key != key for name, key in self._inputs.copy().items()
        )
