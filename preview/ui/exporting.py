"""File > Export."""

from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from builder_api.core.errors import BuildError
from builder_api.core.text import plain
from preview.ui.errands import Errand
from preview.ui.widgets import one_line

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_MOST_NOTES = 12


class Exporter:
    """The formats are imported on first use, to keep them out of the launch."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._target = Path()
        self._targets: dict[Path, Path] = {}  # where each script went last
        self.errand = Errand(window)
        self.errand.finished.connect(self._report)

    def ask(self) -> None:
        from preview.model.export import FORMATS

        if self.errand.is_running:
            self._window.say(f"{self._target.name} is still being exported.")
            return
        source = self._window.document.path
        first = source.with_suffix(next(iter(FORMATS)))
        if first == source:  # a model that was opened must not be offered up for overwriting
            first = first.with_stem(f"{first.stem}-export")
        last = self._targets.get(source, first)
        filters = {f"{name} (*{suffix})": suffix for suffix, name in FORMATS.items()}
        dialog = QFileDialog(self._window, "Export", str(last.parent), ";;".join(filters))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectNameFilter(next((text for text, suffix in filters.items() if suffix == last.suffix.lower()), ""))
        dialog.setDefaultSuffix(last.suffix)
        dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(filters[text]))
        dialog.selectFile(last.name)
        if dialog.exec():
            self.start(Path(dialog.selectedFiles()[0]))
        dialog.deleteLater()

    def start(self, target: Path) -> None:
        self._target = self._targets[self._window.document.path] = target
        self._window.statusBar().showMessage(one_line(f"Exporting {target.name}…"))
        self.errand.start(self._window.document.exporting(target))

    def _report(self, outcome: "Future[list[str]]") -> None:
        from preview.model.export import ExportError

        try:
            lost = outcome.result()
        except (BuildError, ExportError, OSError) as error:
            self._window.say(failure := f"{self._target.name} was not exported.")
            self._tell(QMessageBox.Icon.Warning, failure, [str(error)])
            return
        self._window.say(f"Exported {self._target}")
        if lost:
            self._tell(QMessageBox.Icon.Information, f"{self._target.name} was exported, but not all of it fits.", lost)

    def _tell(self, kind: QMessageBox.Icon, outcome: str, notes: list[str]) -> None:
        """Without blocking: the user has perhaps gone on working."""
        if len(notes) > _MOST_NOTES:
            notes = [*notes[:_MOST_NOTES], f"… and {len(notes) - _MOST_NOTES} more, which mobs export lists."]
        box = QMessageBox(kind, "Export", "", QMessageBox.StandardButton.Ok, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText("\n\n".join(plain(line[:600]) for line in (outcome, *notes)))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setModal(False)
        box.show()
