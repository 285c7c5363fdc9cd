"""`mobs check` in the window. A click on a finding shows its settings."""

import os
import queue
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QProgressBar, QPushButton, QWidget

from builder_api.core.text import plain
from builder_api.library.files import absolute
from preview.batch.check import reports
from preview.batch.check.commands import command
from preview.batch.check.findings import Options, Verdict
from preview.batch.check.running import Check
from preview.batch.check.targets import Target, find_targets
from preview.model.document import Document
from preview.ui.check_list import FindingList
from preview.ui.errands import Errand
from preview.ui.widgets import Hint, Label, line_up, restyle, tooltip

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_INTRODUCTION = (
    "Finds the settings that break a script. It builds every part at its defaults, its presets, each extreme and "
    "choice, all pairs of those, and some random settings.\n\nClick a finding to see its settings."
)
_STEPS, _GLANCE_MS = 1000, 150


class Panel(QWidget):
    """A check that was asked for goes on while the panel is out of view."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self._check: Check | None = None
        self._is_stopped = False
        self._arrived: queue.SimpleQueue[tuple[Target, Verdict]] = queue.SimpleQueue()
        self._checked: tuple[Document, int] | None = None  # the open script, and its count of saves at the start
        self.verdicts: dict[Target, Verdict] = {}
        self.errand = Errand(self)
        self.errand.finished.connect(self._finish)
        self._timer = QTimer(self, interval=_GLANCE_MS)
        self._timer.timeout.connect(self._take_news)

        self.this = _button("Check Script", "Check the script that is open")
        self.all = _button("Check All", "Check every script of the media root")
        self.stop = _button("Stop", "Stop, and keep what was found so far")
        self.copy = _button("Copy Command", "Copy the command line that shows this finding")
        self.edit = _button("Open in Editor", "Go to the line of this finding")
        self.bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.bar.setObjectName("checkProgress")
        self.headline, self.note = Label(role="title"), Hint(_INTRODUCTION)
        self.note.setTextFormat(Qt.TextFormat.PlainText)
        self.stale = Hint("The open script has been saved since. Check it again.")
        self.stale.setProperty("role", "notice")
        self.list = FindingList()
        self.this.clicked.connect(lambda: self._start(window.document.path))
        self.all.clicked.connect(lambda: self._start(window.document.library.scripts))
        self.stop.clicked.connect(self.end)
        self.copy.clicked.connect(self._copy)
        self.edit.clicked.connect(self._edit)
        self.list.itemClicked.connect(self._show_chosen)
        self.list.itemActivated.connect(self._show_chosen)
        self.list.itemSelectionChanged.connect(self._show_state)
        self._lay_out()
        self._show_state()

    def refresh(self, document: Document) -> None:
        checked, saves = self._checked or (None, 0)
        self.stale.setVisible(checked is document and saves != document.media.report.saves)

    def end(self) -> None:
        self._is_stopped = True
        if self._check:
            self._check.stop()

    def _start(self, path: Path) -> None:
        document = self._window.document
        self._check, self._is_stopped, self._checked = None, False, (document, document.media.report.saves)
        self.verdicts.clear()
        self.list.empty()
        self.bar.setValue(0)
        self.headline.setText("Checking\N{HORIZONTAL ELLIPSIS}")
        self.note.clear()
        self.errand.start(partial(self._work, path, document.media_root))
        self._timer.start()
        self._show_state()

    def _work(self, path: Path, media: Path | None) -> None:
        """Off the Qt thread. It leaves a core to the window."""
        self._check = Check(find_targets([path], media), Options(), cores=max((os.cpu_count() or 1) - 1, 1))
        if self._is_stopped:
            self._check.stop()
        for news in self._check.verdicts():
            self._arrived.put(news)

    def _take_news(self) -> None:
        self.bar.setValue(round(self._check.share * _STEPS) if self._check else 0)
        while not self._arrived.empty():
            target, verdict = self._arrived.get()
            self.verdicts[target] = verdict
            self.list.add(target, verdict)
        if self._check and len(self._check.targets) > 1:
            self.headline.setText(f"Checked {len(self.verdicts):,} of {len(self._check.targets):,} scripts")

    def _finish(self, outcome: Future[None]) -> None:
        self._timer.stop()
        self._take_news()
        if isinstance(error := outcome.exception(), OSError):
            self.headline.setText("The check could not be done")
            self.note.setText(plain(str(error)))
        elif self.verdicts:
            self.headline.setText(reports.headline(self.verdicts))
            self.note.setText(f"Covered: {reports.covered(reports.total(self.verdicts))}.")
        else:
            self.headline.setText("Nothing to check")
            self.note.setText("A module is checked by the scripts that use it.")
        self._show_state()
        if error and not isinstance(error, OSError):
            raise error
        self._window.say(self.headline.text())

    def _show_state(self) -> None:
        is_running, row = self.errand.is_running, self.list.chosen
        self._buttons.setVisible(not is_running)
        self._progress.setVisible(is_running)
        self.headline.setVisible(bool(self.headline.text()))
        self.note.setVisible(bool(self.note.text()))
        restyle(self.headline, "status", "" if is_running or not self.verdicts else reports.status_of(self.verdicts))
        self._footer.setVisible(any(verdict.findings for verdict in self.verdicts.values()))
        self.copy.setEnabled(bool(row and row.finding and command(row.target, row.finding, Options())))
        self.edit.setEnabled(bool(row and row.finding))
        self.refresh(self._window.document)

    def _show_chosen(self) -> None:
        if (row := self.list.chosen) is None:
            return
        window = self._window
        if absolute(row.target.path) != window.document.path:
            window.open(row.target.path, row.target.media)
        if row.finding and row.finding.settings is not None:
            window.document.apply(row.finding.settings, "Show Finding")
            window.refresh_panels()

    def _copy(self) -> None:
        if (row := self.list.chosen) and row.finding:
            QApplication.clipboard().setText(line := command(row.target, row.finding, Options()))
            self._window.say(f"Copied: {line}")

    def _edit(self) -> None:
        if (row := self.list.chosen) and row.finding:
            self._show_chosen()
            self._window.edit(row.finding.fault.file, row.finding.fault.line or 1)

    def _lay_out(self) -> None:
        self._buttons, self._progress, self._footer, top = QWidget(), QWidget(), QWidget(), QWidget()
        for strip, margins, widgets in (
            (self._buttons, (0, 0, 0, 4), (self.this, self.all)),
            (self._progress, (0, 0, 0, 4), (self.bar, self.stop)),
            (self._footer, (12, 4, 12, 10), (self.copy, self.edit)),
        ):
            row = line_up(strip, margins=margins, gap=10 if strip is self._progress else 6)
            for widget in widgets:
                row.addWidget(widget)
        heading = line_up(top, down=True, margins=(12, 8, 12, 4))
        for piece in (self._buttons, self._progress, self.headline, self.note, self.stale):
            heading.addWidget(piece)
        column = line_up(self, down=True, gap=4)
        column.addWidget(top)
        column.addWidget(self.list, 1)
        column.addWidget(self._footer)


def _button(text: str, tip: str) -> QPushButton:
    button = QPushButton(text)
    button.setToolTip(tooltip(tip))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setProperty("role", "check")
    return button
