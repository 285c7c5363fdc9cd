"""The texture inspector."""

from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QToolButton, QWidget

from builder_api.core.arrays import Array
from builder_api.values.mesh import EMPTY_MESH, Mesh
from builder_api.values.texture import Texture
from preview.model import inspection
from preview.model.document import Document
from preview.model.inspection import Place
from preview.ui.errands import Errand
from preview.ui.widgets import Choices, Hint, Label, icon_button, line_up, one_line

if TYPE_CHECKING:
    from preview.ui.texture_canvas import TextureCanvas


class _Subject(NamedTuple):
    texture: Texture
    channel: str
    slot: str
    mesh: Mesh | None
    """None if the UV layout is not wanted."""


def _prepared(subject: _Subject) -> tuple[_Subject, Array, Array]:
    texture, channel, slot, mesh = subject
    lines = inspection.uv_lines(mesh, slot, texture) if mesh else np.zeros((0, 2, 2))
    return subject, inspection.picture_of(texture, channel), lines


class TexturePanel(QWidget):
    """It does nothing while it is hidden, nor before `wake`."""

    def __init__(self) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.canvas: TextureCanvas | None = None
        self.shown: _Subject | None = None
        self._document: Document | None = None
        self._is_awake = False
        self._places: list[Place] = []
        self._chosen: Place | None = None  # kept while a save takes it away, like a parameter's value
        self._errand = Errand(self)
        self._errand.finished.connect(self._show)

        self._hint, self._body = Hint("This object has no textures, only plain colours."), QWidget()
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.choices = Choices("Texture")
        self.choices.activated.connect(self._choose)
        self.channels = QButtonGroup(self)
        tools = QWidget()
        row = line_up(tools, gap=2)
        for channel in inspection.CHANNELS:
            self.channels.addButton(button := self._switch(channel, f"Show {channel}"))
            row.addWidget(button)
        self.channels.buttons()[0].setChecked(True)
        self.uv_switch = self._switch("UV", "Draw the UV layout over it")
        row.addStretch()
        row.addWidget(self.uv_switch)
        row.addWidget(icon_button("frame", "Fit the picture", self._fit))
        self.place_label, self.values_label = Label(), Label(role="muted")
        self._column = line_up(self._body, down=True)
        for widget in (self.choices, tools, self.place_label, self.values_label):
            self._column.addWidget(widget)
        outer = line_up(self, down=True, margins=(10, 4, 10, 8))
        for part in (self._hint, self._body):
            outer.addWidget(part)
            part.hide()

    def wake(self) -> None:
        self._is_awake = True
        self._update()

    def refresh(self, document: Document) -> None:
        self._document = document
        self._update()

    def sizeHint(self) -> QSize:
        return QSize(self.window().width() * 3 // 10, 420)

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._update)

    def _switch(self, text: str, tip: str) -> QToolButton:
        button = QToolButton()
        button.setText(text)
        button.setToolTip(tip)
        button.setCheckable(True)
        button.setProperty("role", "segment")
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(self._update)
        return button

    def _fit(self) -> None:
        if self.canvas:
            self.canvas.fit()

    def _choose(self, index: int) -> None:
        self._chosen = self._places[index]
        self._update()

    def _update(self) -> None:
        if not (self._is_awake and self._document and self.isVisible()) or self._errand.is_running:
            return
        parts = self._document.media.parts
        mesh = parts.get("mesh", EMPTY_MESH)
        textures = inspection.textures_of(mesh, parts.get("texture", {}))
        self._hint.setVisible(not textures and "texture" in parts)
        self._body.setVisible(bool(textures))
        if list(textures) != self._places:
            self._places = list(textures)
            self.choices.clear()
            self.choices.addItems([one_line(str(place)) for place in textures])
        if not textures:
            self.shown = None
            return
        place = self._chosen if self._chosen and self._chosen in textures else self._places[0]
        self.choices.setCurrentIndex(self._places.index(place))
        channel = inspection.CHANNELS[[button.isChecked() for button in self.channels.buttons()].index(True)]
        subject = _Subject(textures[place], channel, place.slot, mesh if self.uv_switch.isChecked() else None)
        if subject != self.shown:
            self._errand.start(partial(_prepared, subject))

    def _show(self, outcome: "Future[tuple[_Subject, Array, Array]]") -> None:
        if self.canvas is None:
            from preview.ui.texture_canvas import TextureCanvas

            self.canvas = TextureCanvas()
            self.canvas.pointed.connect(self._describe)
            self._column.insertWidget(2, self.canvas, 1)
        self.shown, pixels, lines = outcome.result()
        self.canvas.show_picture(pixels, lines)
        self._describe()
        self._update()  # whatever has changed meanwhile

    def _describe(self) -> None:
        if self.shown and self.canvas:
            texture, pointer = self.shown.texture, self.canvas.pointer
            otherwise = inspection.format_of(texture), "Wheel to zoom, drag to pan"
            place, values = (inspection.pixel_at(texture, *pointer) if pointer else None) or otherwise
            self.place_label.setText(place)
            self.values_label.setText(values)
