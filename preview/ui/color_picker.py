"""A colour swatch, and the picker that drops from it. The object follows while the pointer moves."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from builder_api.core.color import rgba, to_hex
from preview.ui.theme import color

_SHADES = QRectF(10, 10, 210, 150)
_HUES = QRectF(10, 172, 210, 14)


def _fill(painter: QPainter, area: QRectF, brush: QBrush | QColor | QLinearGradient) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(area, 4, 4)


def _gradient(start: QPointF, end: QPointF, colors: list[QColor]) -> QLinearGradient:
    gradient = QLinearGradient(start, end)
    for index, stop in enumerate(colors):
        gradient.setColorAt(index / (len(colors) - 1), stop)
    return gradient


class Swatch(QAbstractButton):
    picked = Signal(object, str)
    """The same object throughout one drag, and the colour."""

    def __init__(self) -> None:
        super().__init__()
        self._color = QColor()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.clicked.connect(self._drop_picker)

    def display(self, written: str) -> None:
        self._color = QColor.fromRgbF(*rgba(written))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(40, 22)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.3)
            _fill(painter, QRectF(self.rect()), color("accent" if self.hasFocus() else "hover"))
            _fill(painter, QRectF(self.rect()).adjusted(1, 1, -1, -1), self._color)

    def _drop_picker(self) -> None:
        picker = Picker(self, self._color)
        picker.picked.connect(self.picked)
        room, place = self.screen().availableGeometry(), self.mapToGlobal(self.rect().bottomLeft())
        below = place.y() + picker.height() + 4 < room.bottom()
        top = place.y() + 4 if below else place.y() - self.height() - picker.height() - 4
        picker.move(min(place.x(), room.right() - picker.width()), top)
        picker.show()


class Picker(QWidget):
    picked = Signal(object, str)

    def __init__(self, parent: QWidget, start: QColor) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFixedSize(230, 196)
        self._hue, self._saturation, self._value = max(start.hsvHueF(), 0), start.hsvSaturationF(), start.valueF()
        self._alpha = start.alphaF()
        self._held: QRectF | None = None
        self._drag = object()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), color("raised"))
            pure, white, black = QColor.fromHsvF(self._hue, 1, 1), QColor("white"), QColor("black")
            _fill(painter, _SHADES, _gradient(_SHADES.topLeft(), _SHADES.topRight(), [white, pure]))
            _fill(painter, _SHADES, _gradient(_SHADES.topLeft(), _SHADES.bottomLeft(), [QColor(0, 0, 0, 0), black]))
            rainbow = [QColor.fromHsvF(step % 6 / 6, 1, 1) for step in range(7)]
            _fill(painter, _HUES, _gradient(_HUES.topLeft(), _HUES.topRight(), rainbow))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for area, right, down in ((_SHADES, self._saturation, 1 - self._value), (_HUES, self._hue, 0.5)):
                for pen in (QPen(QColor(0, 0, 0, 120), 4), QPen(white, 2)):
                    painter.setPen(pen)
                    painter.drawEllipse(area.topLeft() + QPointF(right * area.width(), down * area.height()), 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = next((a for a in (_SHADES, _HUES) if a.adjusted(-5, -5, 5, 5).contains(event.position())), None)
        if self._held is None:
            super().mousePressEvent(event)  # outside, it closes the popup
        else:
            self._drag = object()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None or not event.buttons():
            return
        place = event.position() - self._held.topLeft()
        right, down = (
            min(max(share, 0), 1) for share in (place.x() / self._held.width(), place.y() / self._held.height())
        )
        if self._held is _HUES:
            self._hue = right
        else:
            self._saturation, self._value = right, 1 - down
        chosen = QColor.fromHsvF(self._hue, self._saturation, self._value)
        self.picked.emit(self._drag, to_hex((chosen.redF(), chosen.greenF(), chosen.blueF(), self._alpha)))
        self.update()
