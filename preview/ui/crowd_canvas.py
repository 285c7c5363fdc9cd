"""The cells of a crowd or a grid, as they arrive."""

import math
from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from builder_api.core.parameters import Value
from builder_api.library import BuildError
from preview.model.lineup import Lineup
from preview.model.lineup_layout import CELL_COLOR, Layout, Text, lay_out, place
from preview.model.muster import Progress, Room
from preview.model.portraits import Box, Portrait
from preview.ui.theme import color, icon
from preview.ui.widgets import one_line, tooltip

_STALE_OPACITY = 0.3
_ROOM_STEP = 16  # pixels, so that a small change of size draws nothing anew
_CORNER = 4


class CrowdCanvas(QWidget):
    """A portrait that is out of date stays, dimmed, until its successor has come."""

    chosen = Signal(int)
    resized = Signal()

    def __init__(self, describe: Callable[[int], str]) -> None:
        super().__init__()
        self.setAccessibleName("Variations")
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(120, 120)
        self.progress = Progress()
        self.one_scale = True
        self.aspect = 1.0
        self.cells: list[Box] = []
        self.marked: int | None = None
        """The cell that has the open object's values."""
        self._describe = describe
        self._values: Mapping[str, Value] = {}
        self._texts: list[Text] = []
        self._portraits: list[Portrait | None] = []
        self._boxes: list[Box | None] = []
        self._scaled: dict[int, tuple[Portrait, QSize, QImage]] = {}
        self._hovered: int | None = None

    def room_finder(self) -> Callable[[Lineup], Room]:
        """For any thread, and the size that it has now."""
        area, aspect, line, ratio = self._area(), self.aspect, self._line(), self.devicePixelRatio()

        def find(lineup: Lineup) -> Room:
            width, height = lay_out(lineup, area, aspect, line, lambda _: line).room(ratio)
            return _ROOM_STEP * math.ceil(width / _ROOM_STEP), _ROOM_STEP * math.ceil(height / _ROOM_STEP)

        return find

    def clear(self) -> None:
        self._portraits = [None] * len(self.cells)
        self.arrange()

    def show_progress(self, progress: Progress) -> None:
        before, self.progress = self.progress, progress
        earlier = self._portraits if len(self._portraits) == len(progress.outcomes) else [None] * len(progress.outcomes)
        self._portraits = [
            old if new is None else new if isinstance(new, Portrait) else None
            for old, new in zip(earlier, progress.outcomes, strict=True)
        ]
        self.arrange(before if before.lineup is progress.lineup else None)

    def mark(self, values: Mapping[str, Value]) -> None:
        self._values = values
        cells, outcomes = self.progress.lineup.cells, self.progress.outcomes
        marked = next((i for i, cell in enumerate(cells) if cell == values and outcomes[i] is not None), None)
        self._repaint(self.marked, marked)
        self.marked = marked

    def arrange(self, before: Progress | None = None) -> None:
        """Paints only the cells that differ from `before`."""
        lineup, measure = self.progress.lineup, lambda words: self.fontMetrics().horizontalAdvance(one_line(words))
        layout = lay_out(lineup, self._area(), self.aspect, self._line(), measure) if lineup.cells else Layout([], [])
        boxes = place(self._portraits, layout.cells, one_scale=self.one_scale)
        if before and layout.cells == self.cells:
            changes = zip(boxes, self._boxes, self.progress.outcomes, before.outcomes, strict=True)
            self._repaint(
                *(i for i, (box, old_box, new, old) in enumerate(changes) if box != old_box or new is not old)
            )
        else:
            self.update()
        (self.cells, self._texts), self._boxes = layout, boxes
        self.mark(self._values)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), color("panel"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, cell in enumerate(self.cells):
                if event.region().intersects(QRectF(*cell).toAlignedRect()):
                    self._paint_cell(painter, number, QRectF(*cell))
            for text in self._texts:
                self._write(painter, text, "text" if text.is_title else "muted")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()
        self.resized.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._cell_at(event.position().x(), event.position().y()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        number = self._cell_at(event.position().x(), event.position().y())
        if number is not None and event.button() == Qt.MouseButton.LeftButton:
            self.chosen.emit(number)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (number := self._cell_at(event.x(), event.y())) is not None:
            within = QRectF(*self.cells[number]).toRect()
            QToolTip.showText(event.globalPos(), tooltip(self._describe(number)), self, within)
            return True
        return super().event(event)

    def _area(self) -> Box:
        return Box(0, 0, self.width(), self.height())

    def _line(self) -> int:
        return self.fontMetrics().height() + 4

    def _cell_at(self, x: float, y: float) -> int | None:
        """One that has arrived."""
        outcomes = self.progress.outcomes
        return next((i for i, cell in enumerate(self.cells) if cell.holds(x, y) and outcomes[i] is not None), None)

    def _hover(self, number: int | None) -> None:
        if number != self._hovered:
            self._repaint(self._hovered, number)
            self._hovered = number
            self.setCursor(Qt.CursorShape.ArrowCursor if number is None else Qt.CursorShape.PointingHandCursor)

    def _repaint(self, *numbers: int | None) -> None:
        for number in numbers:
            if number is not None and number < len(self.cells):
                self.update(QRectF(*self.cells[number]).toAlignedRect())

    def _paint_cell(self, painter: QPainter, number: int, cell: QRectF) -> None:
        outcome, portrait, box = self.progress.outcomes[number], self._portraits[number], self._boxes[number]
        has_failed = isinstance(outcome, BuildError)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color("alarm") if has_failed else color("raised") if outcome is None else QColor(CELL_COLOR))
        painter.drawRoundedRect(cell, _CORNER, _CORNER)
        if portrait and box:
            ratio = self.devicePixelRatio()
            target = QRectF(*(round(it * ratio) / ratio for it in box))
            painter.setOpacity(_STALE_OPACITY if outcome is None else 1)
            painter.drawImage(target, self._image(number, portrait, (target.size() * ratio).toSize()))
            painter.setOpacity(1)
        elif has_failed:
            middle = cell.center().toPoint()
            icon("failed").paint(painter, middle.x() - 9, middle.y() - 19, 18, 18)
            self._write(painter, Text("Failed", Box(cell.x(), middle.y(), cell.width(), self._line())), "error")
        elif outcome is not None:
            self._write(painter, Text("Empty", self.cells[number]), "muted")
        if number in (self.marked, self._hovered):
            is_marked = number == self.marked
            inset = 1 if is_marked else 0.5
            painter.setPen(QPen(color("accent" if is_marked else "muted"), 2 * inset))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(cell.adjusted(inset, inset, -inset, -inset), _CORNER, _CORNER)

    def _image(self, number: int, portrait: Portrait, size: QSize) -> QImage:
        """Scaled beforehand, since the painter would skip pixels."""
        kept = self._scaled.get(number)
        if not (kept and kept[0] is portrait and kept[1] == size):
            scaled = portrait.scaled(size.width(), size.height())
            image = QImage(scaled.tobytes(), *scaled.size, QImage.Format.Format_RGBA8888)
            kept = portrait, size, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
            self._scaled[number] = kept
        return kept[2]

    def _write(self, painter: QPainter, text: Text, ink: str) -> None:
        area = QRectF(*text.box)
        painter.save()
        painter.setPen(color(ink))
        painter.translate(area.center())
        if text.is_upright:
            painter.rotate(-90)
            area = area.transposed()
        words = self.fontMetrics().elidedText(
            one_line(text.words), Qt.TextElideMode.ElideRight, round(area.width()) + 1
        )
        painter.drawText(area.translated(-area.center()), Qt.AlignmentFlag.AlignCenter, words)
        painter.restore()
