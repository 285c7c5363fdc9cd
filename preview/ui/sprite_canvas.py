"""The sprite panel's picture, with a light and a second copy to drag."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from builder_api.render.lighting import LIGHTINGS
from builder_api.render.relighting import Light
from builder_api.values.sprite_layout import LIGHT_PITCH
from preview.model.sprite_stage import HEIGHT, LIT, SHADOWS, Box, Scene, Shot
from preview.ui.theme import color

_SUN = 7  # its radius
_FLATTENED = 0.36  # the light's ring is seen from the side
_LOWEST_LIGHT = 15.0
_MOST_ZOOM = 16


class SpriteCanvas(QWidget):
    """The light slides on a plane over the object. On the ring it is as high as the stored shadows' lights."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.light = Light()
        self.copy: tuple[int, int] | None = None
        self.message = ""
        self.shown: tuple[Scene, Shot] | None = None
        self._outline: Box = (0, 0, 1, 1)
        self._closer = 1.0  # what the wheel has added to the zoom
        self._grip: QPointF | None = None  # from the pointer to the copy that it drags
        self.setMinimumHeight(160)
        self.setMouseTracking(True)
        self.setAccessibleName("Sprite")

    @property
    def zoom(self) -> float:
        """A whole number of the screen's pixels for each of the sprite's, unless the sprite is too large for that."""
        fit = min(0.85 * self.width() / self._outline[2], 0.64 * self.height() / self._outline[3])
        ratio = self.devicePixelRatio()
        zoom = min(fit * self._closer, _MOST_ZOOM) * ratio
        return (round(zoom) if zoom > 0.8 else zoom) / ratio

    @property
    def anchor(self) -> QPointF:
        (left, top, width, height), zoom = self._outline, self.zoom
        x, y = self.width() / 2 - (left + width / 2) * zoom, self.height() * 0.61 - (top + height / 2) * zoom
        return QPointF(round(x), round(y))

    @property
    def box(self) -> Box:
        """What is in view, or near enough to the object to have anything in it."""
        corner, reach = -self.anchor / self.zoom, 1280
        size = [min(math.ceil(side / self.zoom) + 1, 2 * reach) for side in (self.width(), self.height())]
        middle = corner + QPointF(self.width(), self.height()) / self.zoom / 2
        return round(middle.x() - size[0] / 2), round(middle.y() - size[1] / 2), size[0], size[1]

    @property
    def sun(self) -> QPointF:
        centre, radius = self._ring()
        far, yaw = radius * (90 - self.light.pitch) / (90 - LIGHT_PITCH), math.radians(self.light.yaw)
        return centre + QPointF(far * math.sin(yaw), far * math.cos(yaw) * _FLATTENED)

    def frame(self, outline: Box) -> None:
        if self.copy:  # it keeps its place beside the object, at the new scale
            growth = outline[2] / self._outline[2]
            self.copy = round(self.copy[0] * growth), round(self.copy[1] * growth)
        self._outline = outline

    def show_copy(self, is_shown: bool) -> None:
        self.copy = (round(self._outline[2] * 0.18), round(self._outline[2] * 0.03)) if is_shown else None
        self.moved.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(LIGHTINGS[self.light.lighting].backdrop))
            painter.drawRoundedRect(self.rect(), 5, 5)
            if self.shown:
                self._paint_shot(painter, *self.shown)
            else:
                painter.setPen(color("text"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(24, 0, -24, 0), flags, self.message)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.moved.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._closer = min(max(self._closer * 1.25 ** (event.angleDelta().y() / 120), 0.4), 5)
        self.moved.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_on_copy = self.copy and self._is_on_copy(event.position())
        self._grip = QPointF(*self.copy) * self.zoom - event.position() if self.copy and is_on_copy else None
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = event.position()
        if not event.buttons():
            can_grip = self._is_on_copy(place) or (self._has_sun and self._is_on_sun(place))
            self.setCursor(Qt.CursorShape.OpenHandCursor if can_grip else Qt.CursorShape.ArrowCursor)
        elif self._grip is not None:
            inside = QPointF(min(max(place.x(), 0), self.width()), min(max(place.y(), 0), self.height()))
            stand = ((inside + self._grip) / self.zoom).toPoint()
            self.copy = stand.x(), stand.y()
            self.moved.emit()
        elif self._has_sun:
            centre, radius = self._ring()
            right, near = place.x() - centre.x(), (place.y() - centre.y()) / _FLATTENED
            pitch = max(90 - math.hypot(right, near) / radius * (90 - LIGHT_PITCH), _LOWEST_LIGHT)
            self.light = self.light._replace(yaw=math.degrees(math.atan2(right, near)), pitch=pitch)
            self.update()
            self.moved.emit()

    @property
    def _has_sun(self) -> bool:
        return self.shown is not None and self.shown[0].channel in (LIT, SHADOWS)

    def _ring(self) -> tuple[QPointF, float]:
        radius = min(0.28 * self.width(), 0.26 * self.height())
        return QPointF(self.width() / 2, 14 + radius * _FLATTENED * (90 - _LOWEST_LIGHT) / (90 - LIGHT_PITCH)), radius

    def _is_on_sun(self, place: QPointF) -> bool:
        return (place - self.sun).manhattanLength() < 3 * _SUN

    def _is_on_copy(self, place: QPointF) -> bool:
        """Or near it, since legs are thin. One that is wholly hidden is taken by anywhere but the light."""
        if not (self.copy and self.shown) or self.shown[0].channel == HEIGHT or self._is_on_sun(place):
            return False
        shot, at, near = self.shown[1], (place - self.anchor) / self.zoom, math.ceil(12 / self.zoom)
        x, y = round(at.x()) - shot.box[0], round(at.y()) - shot.box[1]
        around = shot.is_copy[max(y - near, 0) : max(y + near, 0), max(x - near, 0) : max(x + near, 0)]
        return bool(around.any() or not shot.is_copy.any())

    def _paint_shot(self, painter: QPainter, scene: Scene, shot: Shot) -> None:
        (left, top, width, height), anchor, zoom = shot.box, self.anchor, self.zoom
        if scene.channel == HEIGHT:
            anchor, zoom = QPointF(self.rect().center()), min(self.width(), self.height()) / width
        painter.setPen(QPen(QColor(255, 255, 255, 60), 1))
        for arm in (QPointF(7, 0), QPointF(0, 7 if scene.channel == HEIGHT else 4)):
            painter.drawLine(anchor - arm, anchor + arm)
        image = QImage(shot.pixels.data, width, height, QImage.Format.Format_RGBA8888_Premultiplied)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, zoom * self.devicePixelRatio() < 1)
        painter.drawImage(QRectF(anchor.x() + left * zoom, anchor.y() + top * zoom, width * zoom, height * zoom), image)
        if self._has_sun:
            self._paint_sun(painter)

    def _paint_sun(self, painter: QPainter) -> None:
        (centre, radius), sun = self._ring(), self.sun
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(255, 255, 255, 70), 1))
        painter.drawEllipse(centre, radius, radius * _FLATTENED)
        painter.drawLine(centre, sun)
        painter.setPen(QPen(color("accent"), 1.6, c=Qt.PenCapStyle.RoundCap))
        for turn in range(8):
            ray = QPointF(math.sin(turn * math.pi / 4), math.cos(turn * math.pi / 4))
            painter.drawLine(sun + ray * (_SUN + 3), sun + ray * (_SUN + 6))
        painter.setBrush(color("accent"))
        painter.drawEllipse(sun, _SUN - 1, _SUN - 1)
