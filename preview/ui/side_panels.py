"""The panels left of the picture, which cost nothing until they are first shown."""

import importlib
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar, QWidget

from preview.ui.docks import is_in_view
from preview.ui.widgets import line_up

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow


class Entry(NamedTuple):
    module: str
    """It has a QWidget called `Panel`, which is made from the window, and has `refresh(document)` and `end()`."""
    key: str
    icon: str


ENTRIES = {
    "Browser": Entry("browser_panel", "Ctrl+P", "browse"),
    "Glance": Entry("glance_panel", "I", "glance"),
    "Crowd": Entry("crowd_panel", "Ctrl+G", "crowd"),
    "Sprite": Entry("sprite_panel", "Ctrl+J", "sprite"),
    "Check": Entry("check_panel", "F7", "check"),
}


class SidePanel(QWidget):
    def __init__(self, window: "MainWindow", entry: Entry) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self._window, self._entry = window, entry
        self._column = line_up(self)
        self._content: Any = None

    @property
    def content(self) -> Any:
        if self._content is None:
            self._content = importlib.import_module(f"preview.ui.{self._entry.module}").Panel(self._window)
            self._column.addWidget(self._content)
        return self._content

    def refresh(self) -> None:
        if is_in_view(self):
            self.content.refresh(self._window.document)

    def end(self) -> None:
        if self._content is not None:
            self._content.end()


def rail(switches: list[QAction]) -> QToolBar:
    """The column of their buttons."""
    bar = QToolBar(movable=False, iconSize=QSize(20, 20))
    bar.setObjectName("rail")
    bar.toggleViewAction().setVisible(False)
    bar.addActions(switches)
    return bar
