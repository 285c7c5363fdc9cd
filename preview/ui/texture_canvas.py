"""A picture to zoom and pan, with lines over it. Importing this loads pyqtgraph, which takes a third of a second."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QImage, QPainter, QTransform
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsRectItem, QWidget

from builder_api.core.arrays import Array
from preview.ui.theme import color
from preview.ui.widgets import line_up

_CHECK = 8  # pixels on screen, at any zoom
_CHECK_GREYS = np.array([[104, 144], [144, 104]], np.uint8)
_FEW_LINES = 3000  # antialiasing more would make zooming slow


class TextureCanvas(QWidget):
    """The picture is 1 high whatever its resolution, so the zoom outlasts a change of size."""

    pointed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.pointer: tuple[float, float] | None = None
        """From (0, 0) at the picture's top left to (1, 1)."""
        self._aspect = 0.0
        self._view = pg.GraphicsView(background=color("field"))
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.setCursor(Qt.CursorShape.CrossCursor)
        self.box = pg.ViewBox(lockAspect=True, invertY=True, enableMenu=False)
        self.box.disableAutoRange()
        self._view.setCentralItem(self.box)
        self._checks, self._image = QGraphicsRectItem(), pg.ImageItem(axisOrder="row-major")
        self._checks.setPen(Qt.PenStyle.NoPen)
        # Light lines over dark ones show on any picture.
        self._lines = [QGraphicsPathItem(), QGraphicsPathItem()]
        self._lines[0].setPen(pg.mkPen((0, 0, 0, 120)))
        self._lines[1].setPen(pg.mkPen((120, 230, 255, 220)))
        for item in (self._checks, self._image, *self._lines):
            self.box.addItem(item)
        greys = _CHECK_GREYS.repeat(_CHECK, 0).repeat(_CHECK, 1)
        self._pattern = QBrush(QImage(greys.data, 2 * _CHECK, 2 * _CHECK, QImage.Format.Format_Grayscale8).copy())
        self.box.sigTransformChanged.connect(self._zoomed)
        self._view.scene().sigMouseMoved.connect(self._moved)
        self._view.installEventFilter(self)
        line_up(self).addWidget(self._view)

    def show_picture(self, pixels: Array, lines: Array) -> None:
        aspect = pixels.shape[1] / pixels.shape[0]
        self._image.setImage(pixels, autoLevels=False, levels=None)
        for item in (self._image, self._checks):
            item.setRect(QRectF(0, 0, aspect, 1))
        path = pg.arrayToQPath(lines[..., 0].ravel() * aspect, lines[..., 1].ravel(), connect="pairs")
        for each in self._lines:
            each.setPath(path)
        self._view.setAntialiasing(len(lines) <= _FEW_LINES)
        if aspect != self._aspect:
            self._aspect = aspect
            self.fit()
        self._zoomed()

    def fit(self) -> None:
        self.box.setRange(QRectF(0, 0, self._aspect, 1), padding=0.03)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.pointer = None
            self.pointed.emit()
        return False

    def _zoomed(self) -> None:
        pixel = self.box.viewRect().height() / max(self.box.height(), 1)
        self._pattern.setTransform(QTransform.fromScale(pixel, pixel))
        self._checks.setBrush(self._pattern)
        self._lines[0].setPos(pixel, pixel)
        is_shrunk = pixel * (self._image.height() or 0) > 1
        self._view.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_shrunk)

    def _moved(self, place: QPointF) -> None:
        if self._aspect:
            point = self.box.mapSceneToView(place)
            self.pointer = point.x() / self._aspect, point.y()
            self.pointed.emit()
