"""The object as a game client sees it."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from preview.model.document import Document

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow


class ClientView(QWidget):
    """Its strip lies above the picture."""

    def __init__(self, window: "MainWindow", menu: QMenu) -> None:
        super().__init__(visible=False)

    def refresh(self, document: Document) -> None:
        pass

    def end(self) -> None:
        pass
