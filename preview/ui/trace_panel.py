"""The trace: each signal, what came of it and why. Only the lines in view are painted."""

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QAction, QHelpEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QToolTip

from builder_api.playback.rules import Line
from preview.model.document import Document
from preview.model.trace_log import TraceLog
from preview.model.transport import clock_text
from preview.ui.theme import color
from preview.ui.widgets import Painted, one_line, tooltip

_TINTS = {
    "started": "text",
    "interrupted": "warning",
    "queued": "warning",
    "adjusted": "warning",
    "ignored": "error",
    "dropped": "error",
    "clip": "clip",
    "sound": "sound",
    "particles": "particles",
}
_EDGE, _GAP = 12, 9


class TracePanel(Painted):
    """It keeps the present line in view, unless the user has scrolled away from it."""

    sought = Signal(float)

    def __init__(self, log: TraceLog) -> None:
        super().__init__()
        self.log = log
        self._now, self._count = 0.0, 0
        self._shown: object = None
        self._follows = True
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.copy = QAction("&Copy the Trace", self)
        self.copy.setShortcut(QKeySequence.StandardKey.Copy)
        self.copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.copy.triggered.connect(lambda: QApplication.clipboard().setText(log.text()))
        self.addAction(self.copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.verticalScrollBar().actionTriggered.connect(self._note_scrolling)

    @property
    def line_height(self) -> int:
        return self.fontMetrics().height() + 3

    @property
    def _room(self) -> int:
        return max((self.viewport().height() - 4) // self.line_height, 1)

    def follow_again(self) -> None:
        self._follows = True

    def show_time(self, document: Document) -> None:
        lines, self._now, bar = self.log.lines, document.transport.now, self.verticalScrollBar()
        self._count = self.log.count_at(self._now)
        self.scroll_over(len(lines), self._room, 1)
        if self._follows:
            bar.setValue(min(max(bar.value(), self._count - self._room), self._count - 1))
        top = bar.value()
        if (shown := (lines[top : top + self._room + 1], self._count - top)) != self._shown:
            self._shown = shown
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, height, width = self.fontMetrics(), self.line_height, self.viewport().width()
        top = self.verticalScrollBar().value()
        lines = self.log.lines[top : top + self._room + 1]
        times = max((metrics.horizontalAdvance(clock_text(line.time)) for line in lines), default=0)
        names = min(max((metrics.horizontalAdvance(line.signal[:40]) for line in lines), default=0) + 1, width // 4)
        with QPainter(self.viewport()) as painter:

            def write(x: int, y: int, text: str, tint: str, room: int = 10_000) -> int:
                room = min(room, width - x - 4)
                shown = metrics.elidedText(one_line(text), Qt.TextElideMode.ElideRight, room)
                painter.setPen(color(tint))
                painter.drawText(QRect(x, y, max(room, 0), height), Qt.AlignmentFlag.AlignVCenter, shown)
                return x + metrics.horizontalAdvance(shown) + _GAP

            painter.fillRect(self.viewport().rect(), color("panel"))
            if not self.log.lines:
                write(_EDGE, 8, "No signal has been sent.", "faint")
            for row, line in enumerate(lines):
                y, tint = 4 + row * height, _TINTS.get(line.outcome, "muted")
                painter.setOpacity(1 if top + row < self._count else 0.45)
                if tint == "error":
                    painter.fillRect(QRect(0, y, width, height), color("alarm"))
                if top + row == self._count - 1:
                    painter.fillRect(QRect(4, y + 2, 3, height - 4), color("accent"))
                write(_EDGE, y, clock_text(line.time), "muted")
                write(_EDGE + times + _GAP, y, line.signal, "text", names)
                x = write(_EDGE + times + max(names, 36) + 2 * _GAP, y, line.outcome, tint)
                write(x, y, line.detail, "text" if tint in ("error", "warning") else "muted")

    def _line_at(self, y: float) -> Line | None:
        number = self.verticalScrollBar().value() + int(max(y - 4, 0) // self.line_height)
        return self.log.lines[number] if number < len(self.log.lines) else None

    def _note_scrolling(self) -> None:
        top = self.verticalScrollBar().sliderPosition()
        self._follows = top < self._count <= top + self._room

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (line := self._line_at(event.position().y())):
            self.sought.emit(line.time)
            self._follows = False  # the line stays under the pointer

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            line = self._line_at(event.pos().y())
            QToolTip.showText(event.globalPos(), tooltip(" ".join(line[1:]) if line else ""), self)
            return True
        return super().viewportEvent(event)
