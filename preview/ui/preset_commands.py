"""The menu of presets, and following their file."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from builder_api.core.errors import ScriptError
from builder_api.library.presets import PresetError, find_preset, presets_path
from builder_api.library.watcher import Watcher
from preview.model.document import Document
from preview.model.preset_shelf import Job, PresetShelf
from preview.ui.actions import add_action
from preview.ui.errands import Errand
from preview.ui.exporting import tell
from preview.ui.questions import ask_for_name, confirm
from preview.ui.theme import icon
from preview.ui.widgets import without_mnemonics

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow


class PresetCommands(QObject):
    _was_read = Signal()

    shelf: PresetShelf

    def __init__(self, window: "MainWindow", parent: QMenu) -> None:
        super().__init__(window)
        self._window, self._panel = window, window.parameters
        self.menu = parent.addMenu("Pre&sets")
        self.menu.setObjectName("presets")
        self.menu.aboutToShow.connect(self._list)
        self._panel.preset.setMenu(self.menu)
        self._entries: list[QAction] = []
        self._divider = self.menu.addSeparator()
        self.save = add_action(self.menu, "&Save Preset", "Ctrl+Shift+P", "save", self._save)
        add_action(self.menu, "Save &As New Preset…", "", "", self._ask_to_save)
        self.rename = add_action(self.menu, "&Rename…", "", "", self._ask_to_rename)
        self.delete = add_action(self.menu, "&Delete…", "", "", self._ask_to_delete)
        self._document: Document | None = None
        self._watcher: Watcher | None = None
        self._watched: Path | None = None
        self._was_read.connect(window.refresh_soon, Qt.ConnectionType.QueuedConnection)
        self.errand = Errand(self)
        self.errand.finished.connect(self._finish)
        self._outcome = ""

    def refresh(self, document: Document) -> None:
        if document is not self._document:
            self._document, self.shelf = document, PresetShelf(document)
            self.shelf.read()
            self._panel.preset_notice.say("")
        if self._window.viewport.frames_drawn:  # the picture goes first
            self._watch(presets_path(document.path))
        shelf, before = self.shelf, document.recording.first
        shelf.follow()
        if document.recording.first is not before:
            self._window.refresh_soon()
        is_modified = shelf.is_modified
        self._panel.preset.name.setText(shelf.chosen or ("No preset" if is_modified else "Defaults"))
        self._panel.preset.mark.setVisible(is_modified and shelf.chosen is not None)
        self._warn()

    def end(self) -> None:
        if self._watcher:
            self._watcher.close()

    def choose(self, name: str | None) -> None:
        if name is None:
            self._window.document.reset_all()
        elif name in self.shelf.presets:
            self.shelf.choose(name)
        self._panel.discard_typing()
        self._window.refresh_panels()

    def _watch(self, path: Path) -> None:
        if path != self._watched:
            self._watched, self._watcher = path, self._watcher or Watcher(self._saved)
            self._watcher.clear()
            self._watcher.add(path)
            self.shelf.read()

    def _saved(self, _path: Path, _was_written: bool) -> None:
        self.shelf.read()
        self._was_read.emit()

    def _warn(self) -> None:
        notice, error, misfits = self._panel.preset_notice, self.shelf.error, self.shelf.misfits
        if error:
            place = Path(error.file).name + (f", line {error.line}" if error.line else "")
            notice.say(f"{place}: {error.message} Nothing is written to it.")
        elif misfits:
            notice.say(
                f"Presets that no longer fit the script: {', '.join(misfits)}.", self._explain_misfits, about=misfits
            )
        else:
            notice.say("")

    def _explain_misfits(self) -> None:
        lines = ["The script no longer takes these values as they are written.", ""]
        affected: dict[str, list[str]] = {}
        for name, notes in self.shelf.misfits.items():
            for note in notes:
                affected.setdefault(note, []).append(name)
        for note, names in affected.items():
            lines += [f"{', '.join(names)}:", note, ""]
        lines += ["The file keeps them. Updating it writes what is used instead, and drops what is not used."]
        update = partial(self._start, "Updated the presets.", self.shelf.refitting)
        confirm(self._window, "Presets", lines, "Update Presets", update).open()

    def _list(self) -> None:
        for entry in self._entries:
            self.menu.removeAction(entry)
            entry.deleteLater()
        self._entries, shelf = [], self.shelf
        for name in (None, *shelf.presets):
            entry = QAction(without_mnemonics(name[:60]) if name else "Defaults", self.menu)
            if name == shelf.chosen and (name or not shelf.is_modified):
                entry.setIcon(icon("tick"))
            elif name in shelf.misfits:
                entry.setIcon(icon("misfit"))
            entry.triggered.connect(lambda _=False, name=name: self.choose(name))
            self._entries.append(entry)
        self.menu.insertActions(self._divider, self._entries)
        for action in (self.rename, self.delete):
            action.setEnabled(shelf.chosen is not None)

    def _save(self) -> None:
        self._panel.finish_typing()
        if (name := self.shelf.chosen) is None:
            self._ask_to_save()
        elif self.shelf.was_changed_elsewhere(name):
            self._ask_to_replace(name, f'"{name}" has been changed elsewhere since you chose it.')
        else:
            self._write(name)

    def _ask_to_save(self) -> None:
        def named(name: str) -> None:
            if taken := find_preset(self.shelf.presets, " ".join(name.split())):
                self._ask_to_replace(taken, f'There is already a preset "{taken}".')
            else:
                self._write(name)

        self._panel.finish_typing()
        ask_for_name(self._window, "Save Preset", "", named)

    def _ask_to_replace(self, name: str, why: str) -> None:
        lines = [why, "Replace it with the present values?"]
        confirm(self._window, "Save Preset", lines, "Replace", partial(self._write, name)).open()

    def _write(self, name: str) -> None:
        file = presets_path(self._window.document.path).name
        self._start(f'Saved "{name}" in {file}.', partial(self.shelf.saving, name))

    def _ask_to_rename(self) -> None:
        if old := self.shelf.chosen:

            def named(new: str) -> None:
                self._start(f'Renamed "{old}" to "{new}".', partial(self.shelf.renaming, old, new))

            ask_for_name(self._window, "Rename Preset", old, named)

    def _ask_to_delete(self) -> None:
        if name := self.shelf.chosen:
            delete = partial(self._start, f'Deleted "{name}".', partial(self.shelf.deleting, name))
            lines = [f'Delete "{name}"?', "The controls keep their values."]
            confirm(self._window, "Delete Preset", lines, "Delete", delete).open()

    def _start(self, outcome: str, prepare: Callable[[], Job]) -> None:
        try:
            if self.errand.is_running:
                raise ScriptError("The last change is still being written.")
            self.errand.start(prepare())
            self._outcome = outcome
        except ScriptError as error:
            self._fail(error)

    def _finish(self, outcome: "Future[Callable[[], None]]") -> None:
        try:
            outcome.result()()
            self._window.say(self._outcome)
        except (PresetError, ScriptError) as error:
            self._fail(error)
        self._window.refresh_soon()

    def _fail(self, error: Exception) -> None:
        tell(self._window, "Presets", "The presets were not changed.", [str(error)], is_failure=True)
