"""File > New Morph Class and File > Import Target."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QInputDialog

from builder_api.core.errors import BuildError, ScriptError
from builder_api.formats.target_names import BASE_SUFFIXES, target_name
from preview.model import morph_class
from preview.ui.errands import Errand
from preview.ui.exporting import tell
from preview.ui.widgets import one_line

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_NEW, _IMPORT = "New Morph Class", "Import Target"
_NO_FOLDER = "Start one with File > New Morph Class, or declare b.morph_sliders in this script's Params."


class MorphCommands:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._title, self._file = _NEW, Path()
        self.errand = Errand(window)
        self.errand.finished.connect(self._report)

    def new_class(self) -> None:
        if not (model := self._choose("Base Model of the Morph Class", "Models", BASE_SUFFIXES)):
            return
        scripts = self._window.document.library.path_of(".") or model.parent
        first, never_overwrites = str(scripts / f"{model.stem}.py"), QFileDialog.Option.DontConfirmOverwrite
        script, _ = QFileDialog.getSaveFileName(
            self._window, "Script of the Morph Class", first, "Builder scripts (*.py)", options=never_overwrites
        )
        if script:
            self._start(_NEW, model, partial(morph_class.write_morph_class, model, Path(script)))

    def import_target(self) -> None:
        window, document = self._window, self._window.document
        if not (folders := morph_class.morph_folders(document)):
            tell(window, _IMPORT, f"{document.name} is not a morph class.", [_NO_FOLDER])
            return
        if not (file := self._choose(_IMPORT, "Morph targets", morph_class.IMPORTED_SUFFIXES)):
            return
        folder, accepted = folders[0], True
        if len(folders) > 1:
            folder, accepted = QInputDialog.getItem(window, _IMPORT, "Into the folder:", folders, editable=False)
        if accepted:
            is_target = file.name.lower().endswith(morph_class.IMPORTED_SUFFIXES)
            first = target_name(file.name) if is_target else file.stem
            name, accepted = QInputDialog.getText(window, _IMPORT, "The name of its slider:", text=first)
        if accepted:
            self._start(_IMPORT, file, partial(morph_class.import_target, document, folder, file, name))

    def _choose(self, title: str, kind: str, suffixes: Iterable[str]) -> Path | None:
        if self.errand.is_running:
            self._window.say(f"{self._file.name} is still being checked.")
            return None
        start = self._file.parent if self._file.name else self._window.document.library.root
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in suffixes)
        chosen, _ = QFileDialog.getOpenFileName(self._window, title, str(start), f"{kind} ({patterns})")
        return Path(chosen) if chosen else None

    def _start(self, title: str, file: Path, work: Callable[[], Path]) -> None:
        self._title, self._file = title, file
        self._window.statusBar().showMessage(one_line(f"Checking {file.name}…"))
        self.errand.start(work)

    def _report(self, outcome: "Future[Path]") -> None:
        try:
            written = outcome.result()
        except (BuildError, ScriptError, OSError) as error:
            self._window.say(refusal := f"{self._file.name} was not imported.")
            tell(self._window, self._title, refusal, [str(error)], is_failure=True)
            return
        if self._title == _NEW:
            self._window.open(written)
            self._window.say(f"Wrote {written.name}. File > Import Target adds a slider.")
        else:
            self._window.say(f"Imported {self._file.name} as {written}")
