"""The build before the last save, and what the save changed."""

from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from builder_api.core.parameters import Value, spell
from preview.model.document import Document
from preview.model.last_save import LastSave, Replay, Save
from preview.ui.actions import add_switch
from preview.ui.errands import Errand
from preview.ui.widgets import Label, action_button, line_up, tooltip

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_KEY = "D"


class Comparison(QWidget):
    """Its line lies in the status bar. Only the picture flips: exports and panels never see the earlier build."""

    _saved = Signal()

    def __init__(self, window: "MainWindow", menu: QMenu) -> None:
        super().__init__()
        self._window = window
        self._history: LastSave | None = None
        self._described: Save | None = None
        self._flipped_at: tuple[int, dict[str, Value]] | None = None
        self._errand = Errand(self)
        self._errand.finished.connect(self._show_line)
        self._saved.connect(window.refresh_soon, Qt.ConnectionType.QueuedConnection)
        self.flip = add_switch(menu, "Before the Last Sa&ve", _KEY, "", self._set_flipped)
        self.flip.setIconText(f"Show before  ({_KEY})")
        self.button, self.line = action_button(self.flip), Label(role="muted")
        self.button.setObjectName("before")
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        row = line_up(self, margins=(4, 0, 8, 0), gap=8)
        row.addWidget(self.button)
        row.addWidget(self.line, 1)
        self.button.hide()
        # A line that changed the status bar's size would have the picture drawn again after every save.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def refresh(self, document: Document) -> None:
        if not self._history or self._history.media is not document.media:
            self._history = LastSave(document.media, self._saved.emit)
            self.flip.setChecked(False)
            self._show_words({})
        if self._flipped_at and self._flipped_at != self._moment():
            self.flip.setChecked(False)  # whoever saves, or moves a slider, wants to see what came of it
        if (save := self._history.save) is not self._described and not self._errand.is_running:
            self._described = save
            if save:
                self._errand.start(partial(_describe, self._history, save))

    def end(self) -> None:
        self._errand.blockSignals(True)

    def _moment(self) -> tuple[int, dict[str, Value]]:
        document = self._window.document
        return document.media.report.saves, document.overrides

    def _set_flipped(self, on: bool) -> None:
        window, save = self._window, self._history and self._history.save
        if on and not save:
            self.flip.setChecked(False)
            window.say("There is nothing to compare yet. Save a change to the script first.")
            return
        media, earlier = window.document.media, save.before if on and save else None
        self._flipped_at = self._moment() if earlier else None
        window.viewport.show_instead(earlier and Replay(earlier, media))
        note = ""
        if earlier:
            now = media.report.values
            others = [f"{name} = {spell(it)}" for name, it in earlier.values.items() if now.get(name, it) != it]
            note = f"the last save{', with ' * bool(others)}{', '.join(others)}. {_KEY} flips back."
        window.header.mark_as_earlier(note, window.document)

    def _show_line(self, outcome: "Future[tuple[LastSave, dict[str, str]]]") -> None:
        history, words = outcome.result()
        if history is self._history:
            self._show_words(words)
        self.refresh(self._window.document)

    def _show_words(self, words: dict[str, str]) -> None:
        lines = [f"{part}: {text}" for part, text in words.items()]
        self.line.setText("  \N{MIDDLE DOT}  ".join(lines))
        self.line.setToolTip(tooltip("\n".join(["The last save changed:", *lines]) if lines else ""))
        self.button.setVisible(bool(lines))


def _describe(history: LastSave, save: Save) -> tuple[LastSave, dict[str, str]]:
    from preview.model.differences import differences

    return history, differences(save.before.parts, save.after.parts)
