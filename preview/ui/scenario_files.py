"""File > Open Scenario, Save Scenario and Save Clip, and the warning that the script differs."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QFrame

from preview.model.document import Document
from preview.model.scenario import SUFFIX, ScenarioError, difference
from preview.ui.errands import Errand
from preview.ui.exporting import Writer, tell
from preview.ui.widgets import Label, icon_button, line_up, tooltip

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_SCENARIOS = {SUFFIX: "Scenario"}
_CLIPS = {".gif": "Animated GIF", ".webp": "Animated WebP"}


class ScenarioFiles:
    """Its jobs are imported on first use, to keep them out of the launch."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.scenario_writer = Writer(window, "Save Scenario", "saved")
        self.clip_writer = Writer(window, "Save Clip", "saved")
        self.scenario_writer.errand.finished.connect(lambda _: self.refresh(window.document))
        self.banner, self.warning = QFrame(), Label()
        self.banner.setObjectName("banner")
        self.banner.hide()
        row = line_up(self.banner, margins=(12, 2, 6, 2))
        row.addWidget(self.warning, 1)
        row.addWidget(icon_button("close", "Dismiss", self._dismiss))
        self._dismissed: object = None
        self._is_check_due = False
        self._check = Errand(window)
        self._check.finished.connect(self._show_warning)

    def refresh(self, document: Document) -> None:
        """The script is compared again after each build, so the warning lasts just as long as it is true."""
        if document.scenario is None or document.scenario is self._dismissed:
            self.banner.hide()
        elif self._check.is_running:
            self._is_check_due = True
        elif not document.media.report.is_building:
            self._is_check_due = False
            self._check.start(partial(difference, document.scenario, document.library, document.name))

    def ask_to_open(self) -> None:
        folder = self._suggested(SUFFIX).parent
        chosen, _ = QFileDialog.getOpenFileName(self._window, "Open Scenario", str(folder), f"Scenarios (*{SUFFIX})")
        if chosen:
            self.open(Path(chosen))

    def open(self, path: Path) -> None:
        from preview.model.scenario_jobs import open_scenario

        try:
            document = open_scenario(path)
        except ScenarioError as error:
            tell(self._window, "Open Scenario", f"{path.name} was not opened.", [str(error)], is_failure=True)
        else:
            self._window.replace_document(document)

    def ask_to_save(self) -> None:
        from preview.model.scenario_jobs import saving

        self._window.playback.pause.setChecked(True)  # on the frame that is to be kept
        if target := self.scenario_writer.choose(self._suggested(SUFFIX), _SCENARIOS):
            self.scenario_writer.write(target, saving(self._window.document, self._window.viewport.camera, target))

    def ask_for_clip(self) -> None:
        from preview.model.scenario_jobs import clipping
        from preview.ui.clip_dialog import ask_for_options

        document = self._window.document
        if (options := ask_for_options(self._window, document)) and (
            target := self.clip_writer.choose(self._suggested(".gif"), _CLIPS)
        ):
            self.clip_writer.write(target, clipping(document, self._window.viewport.camera, target, options))

    def _suggested(self, suffix: str) -> Path:
        document = self._window.document
        return (document.scenario_path or document.path).with_suffix(suffix)

    def _show_warning(self, outcome: "Future[str | None]") -> None:
        document = self._window.document
        warning = None if outcome.exception() else outcome.result()  # as when its library has been closed meanwhile
        self.warning.setText(warning or "")
        self.warning.setToolTip(tooltip(warning or ""))
        self.banner.setVisible(bool(warning) and document.scenario not in (None, self._dismissed))
        if self._is_check_due:
            self.refresh(document)

    def _dismiss(self) -> None:
        self._dismissed = self._window.document.scenario
        self.banner.hide()
