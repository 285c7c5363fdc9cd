"""The object as a game client sees it: placeholders first, parts arriving, and less detail with distance."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from preview.model.document import Document
from preview.ui.actions import add_switch
from preview.ui.widgets import line_up

if TYPE_CHECKING:
    from preview.ui.client_strip import ClientStrip
    from preview.ui.main_window import MainWindow


class ClientView(QWidget):
    """Its strip lies above the picture, and is made on first use. Panels and exports never see what it shows."""

    def __init__(self, window: "MainWindow", menu: QMenu) -> None:
        super().__init__(visible=False)
        self._window = window
        self.strip: ClientStrip | None = None
        self.switch = add_switch(menu, "As the Cl&ient Sees It", "Ctrl+L", "", self._set_on)

    def refresh(self, document: Document) -> None:
        if self.strip and (eye := self.strip.eye):
            if eye.document is document:
                self.strip.follow()
            else:
                self.switch.setChecked(False)

    def end(self) -> None:
        if self.strip:
            self.strip.stop()

    def _set_on(self, on: bool) -> None:
        from preview.ui.client_strip import ClientStrip

        if not self.strip:
            self.strip = ClientStrip(self._window, lambda: self.switch.setChecked(False))
            line_up(self).addWidget(self.strip)
        self.setVisible(on)
        if on:
            self.strip.start()
        else:
            self.strip.go_back()
