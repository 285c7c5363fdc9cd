"""The controls of "As the client sees it"."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from builder_api.core.parameters import Parameter
from builder_api.core.text import duration
from builder_api.playback.frame import Frame
from builder_api.values.mesh import Mesh
from preview.model.client_eye import WANTED, ClientEye
from preview.ui.fields import SliderField
from preview.ui.widgets import Label, icon_button, line_up, restyle, tooltip

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_DISTANCE = Parameter("distance", "integer", 0, "Distance", low=0, high=120)


class ClientStrip(QFrame):
    _changed = Signal()

    def __init__(self, window: "MainWindow", leave: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("client")
        self._window, self._metres = window, 0.0
        self.eye: ClientEye | None = None
        self.distance, self.summary = SliderField(_DISTANCE), Label()
        self.distance.display(0)
        self.distance.setMinimumWidth(130)
        self.distance.setToolTip(tooltip("It picks the level of detail. The camera stays, so that you can judge it."))
        self.summary.setFixedWidth(
            self.fontMetrics().horizontalAdvance("Default object  -  00,000 triangles  -  1024 px")
        )
        self.summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.chips = {part: Label(part, "chip") for part in WANTED}
        self.again = icon_button("reload", "Start again, with an empty cache", self.start)
        top, bottom = QWidget(), QWidget()
        row = line_up(top, gap=8)
        row.addWidget(Label("As the client sees it", "title"))
        row.addSpacing(8)
        row.addWidget(Label("Distance", "muted"))
        row.addWidget(self.distance, 1)
        row.addWidget(Label("m", "muted"))
        row.addWidget(self.again)
        row.addWidget(icon_button("close", "Back to the usual view", leave))
        row = line_up(bottom, margins=(0, 0, 6, 0), gap=4)
        for chip in self.chips.values():
            chip.setAlignment(Qt.AlignmentFlag.AlignCenter)
            row.addWidget(chip)
        row.addStretch(1)
        row.addWidget(self.summary)
        column = line_up(self, down=True, margins=(12, 4, 6, 6), gap=3)
        column.addWidget(top)
        column.addWidget(bottom)
        self.distance.edited.connect(self._move)
        self.distance.refused.connect(window.say)
        self._changed.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        self.stop()
        viewport = self._window.viewport
        self.eye = ClientEye(self._window.document, self._metres, self._changed.emit)
        viewport.show_media(self.eye, self._frame, viewport.camera)
        self._show()

    def follow(self) -> None:
        if self.eye:
            self.eye.follow(self._metres)

    def stop(self) -> None:
        if self.eye:
            self.eye.media.end()
            threading.Thread(target=self.eye.library.close, name="closing").start()
        self.eye = None

    def go_back(self) -> None:
        window = self._window
        if self.eye and self.eye.document is window.document:  # else the viewport has the new one already
            window.viewport.show_media(window.document.media, window.playback.frame, window.viewport.camera)
        self.stop()

    def _frame(self, mesh: Mesh) -> Frame:
        return self._window.playback.frame(mesh) if self.eye and self.eye.can_play else Frame()

    def _move(self, metres: int) -> None:
        self._metres = float(metres)
        self.distance.display(metres)
        self.follow()

    def _show(self) -> None:
        if not (eye := self.eye):
            return
        self._window.viewport.redraw()
        self.summary.setText(eye.summary())
        for part, chip in self.chips.items():
            status, seconds = eye.media.report.status.get(part), eye.arrivals.get(part)
            state = status.state if status else "waiting"
            restyle(chip, "state", "arrived" if state in ("built", "cached") else state)
            arrival = "has not arrived" if seconds is None else f"first arrived after {duration(seconds)}"
            chip.setToolTip(tooltip(str(status.error) if status and status.error else f"{part} {arrival}"))
