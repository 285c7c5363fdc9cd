"""The commands that act on the whole appearance."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from preview.model.document import Document
from preview.ui.actions import add_action

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow


class AppearanceCommands:
    def __init__(self, window: "MainWindow", menu: QMenu) -> None:
        self._window = window
        add_action(menu, "&Reset All Parameters", "Ctrl+R", "reset", self.reset_all)

    def refresh(self, document: Document) -> None:
        pass

    def end(self) -> None:
        pass

    def reset_all(self) -> None:
        self._window.document.reset_all()
        for row in self._window.parameters.rows.values():
            row.field.discard_typing()
        self._window.refresh_panels()
