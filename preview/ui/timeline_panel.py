"""The timeline: drag to scrub, turn the wheel to zoom, right-drag to pan."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QToolTip

from builder_api.playback.spans import Span
from preview.model.document import Document
from preview.model.lanes import Lane, Stretch, detailed_since, lanes_of, whole
from preview.model.trace_log import TraceLog
from preview.model.transport import STEPS_A_SECOND
from preview.ui.theme import color
from preview.ui.timeline_art import HEAD, Art, Scale, described
from preview.ui.widgets import Painted, tooltip

_THINNEST_LANE, _THICKEST_LANE = 15, 22
_ZOOM_A_NOTCH = 0.8


class TimelinePanel(Painted):
    """All but the playhead is painted once and kept, until a signal, a build or the view changes it."""

    sought = Signal(float)
    view_changed = Signal()

    def __init__(self, log: TraceLog) -> None:
        super().__init__()
        self.stretch = Stretch()
        self.lanes: list[Lane] = []
        self._log = log
        self._document: Document | None = None
        self._now = self._pointer = 0.0
        self._names_width = 70
        self._lanes_are_of: object = None
        self._picture_is_of: object = None
        self._picture = QPixmap()
        self._tips: list[tuple[QRectF, str | Span]] = []

    @property
    def scale(self) -> Scale:
        width = self.viewport().width()
        return Scale(self.stretch, min(self._names_width, width // 3), width - 10)

    def show_time(self, document: Document) -> None:
        if document is not self._document:
            self._document, self.stretch = document, Stretch()
        if (now := document.transport.now) != self._now:  # otherwise the user may have panned away
            self._now, self.stretch = now, self.stretch.showing(now)
        timeline = document.media.timeline
        if (subject := (timeline, timeline.version, self.stretch)) != self._lanes_are_of:
            self._lanes_are_of, self.lanes = subject, lanes_of(timeline, self.stretch)
            widths = (self.fontMetrics().horizontalAdvance(lane.name[:40]) for lane in self.lanes)
            self._names_width = min(max(max(widths, default=0) + 28, 70), 130)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._document:
            with QPainter(self.viewport()) as painter:
                painter.fillRect(event.rect(), color("panel"))
            return
        self._repaint_picture(self._document)
        scale, height = self.scale, self.viewport().height()
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._picture)
            x, veil = round(scale.x(self._now)), color("panel")
            veil.setAlpha(120)  # over what is still to come
            painter.fillRect(QRectF(QPointF(max(x, scale.left), HEAD), QPointF(max(x, scale.right), height)), veil)
            if scale.left <= x <= scale.right:
                painter.fillRect(QRectF(x, 0, 1, height), color("text"))
                painter.fillRect(QRectF(x - 3, 0, 7, 5), color("text"))

    def _repaint_picture(self, document: Document) -> None:
        size, ratio, bar = self.viewport().size(), self.devicePixelRatioF(), self.verticalScrollBar()
        room, lanes = size.height() - HEAD - 2, self.lanes
        height = min(max(room // max(len(lanes), 1), _THINNEST_LANE), _THICKEST_LANE)
        self.scroll_over(height * len(lanes), room, height)
        if bar.maximum():  # they do not all fit, so those in use come first
            lanes = sorted(lanes, key=lambda lane: not lane.spans)
        refused = {(line.time, line.signal) for line in self._log.lines if line.outcome in ("ignored", "dropped")}
        marks, changes = document.transport.marks, document.recording.changes
        subject = (self._lanes_are_of, self.stretch, size, ratio, bar.value(), marks, changes, refused)
        if subject == self._picture_is_of:
            return
        self._picture_is_of, self._picture = subject, QPixmap(size * ratio)
        self._picture.setDevicePixelRatio(ratio)
        self._picture.fill(color("panel"))
        with QPainter(self._picture) as painter:
            font = self.font()
            font.setPointSizeF(font.pointSizeF() * 0.92)
            painter.setFont(font)
            art = Art(painter, self.scale, size.height())
            for number, lane in enumerate(lanes):
                if HEAD - height < (top := HEAD + number * height - bar.value()) < size.height():
                    art.lane(lane, top, height)
            if (since := detailed_since(document.media.timeline, self.stretch)) > self.stretch.since:
                art.crowded(since)
            art.ruler()
            art.marked(marks)
            art.signals(document.media.timeline.sent, changes, refused)
        self._tips = art.tips

    def _look_at(self, stretch: Stretch) -> None:
        self.stretch = stretch
        self.view_changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().x()
        if self._pointer >= self.scale.left - 6:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        scale, before, self._pointer = self.scale, self._pointer, event.position().x()
        if event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            time = round(scale.time(self._pointer) * STEPS_A_SECOND) / STEPS_A_SECOND
            self.sought.emit(min(max(time, self.stretch.since), self.stretch.until))
        elif event.buttons():
            self._look_at(self.stretch.panned(scale.time(before) - scale.time(self._pointer)))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._document:
            self._look_at(whole(self._document.transport.end))

    def wheelEvent(self, event: QWheelEvent) -> None:
        x, turned = event.position().x(), event.angleDelta()
        if x < self.scale.left:
            super().wheelEvent(event)
        else:
            zoomed = self.stretch.zoomed(_ZOOM_A_NOTCH ** (turned.y() / 120), self.scale.time(x))
            self._look_at(zoomed.panned(-turned.x() / 1200 * zoomed.seconds))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            under = (described(subject) for area, subject in reversed(self._tips) if area.contains(event.pos()))
            general = "Drag to scrub. The wheel zooms, a right drag pans, and a double click shows it all."
            QToolTip.showText(event.globalPos(), tooltip(next(under, general)), self)
            return True
        return super().viewportEvent(event)
