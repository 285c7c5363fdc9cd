"""Writing files off the Qt thread, and File > Export."""

import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from builder_api.core.errors import BuildError
from builder_api.core.text import plain
from preview.model.scenario import ScenarioError
from preview.ui.errands import Errand
from preview.ui.widgets import Label

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_MOST_LINES, _LINE_LENGTH, _LONGEST_NOTE = 16, 60, 600  # so that a message fits a small screen


class Writing(Label):
    """The files that are being written, and for how long. No passing message replaces it in the status bar."""

    def __init__(self) -> None:
        super().__init__(role="notice")
        self.files: dict[Writer, tuple[str, float]] = {}
        self._ticker = QTimer(self, interval=1000)
        self._ticker.timeout.connect(self._tell)

    def begin(self, writer: "Writer", name: str) -> None:
        self.files[writer] = name, time.monotonic()
        self._ticker.start()
        self._tell()

    def end(self, writer: "Writer") -> None:
        del self.files[writer]
        if not self.files:
            self._ticker.stop()
        self._tell()

    def _tell(self) -> None:
        now = time.monotonic()
        self.setText(", ".join(f"Writing {name}… {now - began:.0f} s" for name, began in self.files.values()))


class Writer:
    """Asks where, writes one file at a time, and says how it went. `done` is a word such as "saved"."""

    _SHORTFALL = "but not all of it"

    def __init__(self, window: "MainWindow", title: str, done: str) -> None:
        self._window, self._title, self._done = window, title, done
        self._target = Path()
        self._targets: dict[Path, Path] = {}  # where each script went last
        self._filter = ""  # the one that was last chosen
        self.errand = Errand(window)
        self.errand.finished.connect(self._report)

    def choose(self, first: Path, formats: Mapping[str, str], more: Iterable[tuple[str, str]] = ()) -> Path | None:
        """`formats` names each ending. `more` has further pairs of an ending and a name."""
        if self.errand.is_running:
            self._window.say(f"{self._target.name} is still being {self._done}.")
            return None
        last = self._targets.get(self._window.document.path, first)
        kinds = sorted([*formats.items(), *more], key=lambda kind: list(formats).index(kind[0]))
        filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds}
        dialog = QFileDialog(self._window, self._title, str(last.parent), ";;".join(filters))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        fitting = [text for text, suffix in filters.items() if suffix == last.suffix.lower()]
        dialog.selectNameFilter(self._filter if self._filter in fitting else next(iter(fitting), ""))
        dialog.setDefaultSuffix(last.suffix)
        dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(filters[text]))
        dialog.selectFile(last.name)
        chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        self._filter = dialog.selectedNameFilter()
        dialog.deleteLater()
        return chosen

    def write(self, target: Path, work: Callable[[], list[str]]) -> None:
        """`work` returns what was lost."""
        self._target = self._targets[self._window.document.path] = target
        self._window.statusBar().clearMessage()
        self._window.writing.begin(self, target.name)
        self.errand.start(work)

    def _report(self, outcome: "Future[list[str]]") -> None:
        from preview.model.export import ExportError

        window = self._window
        window.writing.end(self)
        was_closing, window.is_closing = window.is_closing, False  # it stays open if there is something to read
        try:
            lost = outcome.result()
        except (BuildError, ExportError, OSError, ScenarioError) as error:
            self._window.say(failure := f"{self._target.name} was not {self._done}.")
            tell(self._window, self._title, failure, [str(error)], is_failure=True)
            return
        self._window.say(f"{self._done.capitalize()} {self._target}")
        if lost:
            tell(self._window, self._title, f"{self._target.name} was {self._done}, {self._SHORTFALL}.", lost)
        elif was_closing:
            window.close()


class Exporter(Writer):
    """The formats are imported on first use, to keep them out of the launch."""

    _SHORTFALL = "but not all of it fits"

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window, "Export", "exported")

    def ask(self) -> None:
        from preview.model.export import FORMATS, PNG_PARTS

        source = self._window.document.path
        first = source.with_suffix(next(iter(FORMATS)))
        if first == source:  # a model that was opened must not be offered up for overwriting
            first = first.with_stem(f"{first.stem}-export")
        if target := self.choose(first, FORMATS, [(".png", name) for name in PNG_PARTS.values()]):
            part = next((part for part, name in PNG_PARTS.items() if self._filter.startswith(name)), None)
            self.start(target, part if target.suffix.lower() == ".png" else None)

    def start(self, target: Path, part: str | None = None) -> None:
        self.write(target, self._window.document.exporting(target, part))


def tell(parent: QWidget, title: str, outcome: str, notes: list[str], *, is_failure: bool = False) -> None:
    """Without blocking: the user has perhaps gone on working."""
    heights = accumulate(2 + min(len(note), _LONGEST_NOTE) // _LINE_LENGTH for note in notes)
    shown = [note[:_LONGEST_NOTE] for note, height in zip(notes, heights, strict=True) if height <= _MOST_LINES]
    rest = [f"… and {len(notes) - len(shown)} more."] * (len(shown) < len(notes))
    kind = QMessageBox.Icon.Warning if is_failure else QMessageBox.Icon.Information
    box = QMessageBox(kind, title, "", QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText("\n\n".join(map(plain, (outcome[:_LONGEST_NOTE], *shown, *rest))))
    if shown != notes:
        box.setDetailedText(plain("\n".join(notes)))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setModal(False)
    box.show()
