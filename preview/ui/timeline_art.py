"""Painting the timeline's ruler, marks and lanes."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from builder_api.core.parameters import Value, spell
from builder_api.playback.spans import Span
from builder_api.playback.timeline import Sent
from preview.model.lanes import Lane, Stretch
from preview.model.scenario import Change
from preview.model.transport import clock_text
from preview.ui.theme import color
from preview.ui.widgets import one_line

RULER, HEAD = 18, 38  # where the ruler ends, and the row of signals below it

_LEFT_MIDDLE = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Scale(NamedTuple):
    """Between times and places."""

    stretch: Stretch
    left: float
    right: float

    def x(self, time: float) -> float:
        """No further out than just past the edges, since a state has no end."""
        share = (time - self.stretch.since) / self.stretch.seconds
        return self.left + min(max(share, -1), 2) * (self.right - self.left)

    def time(self, x: float) -> float:
        return self.stretch.since + (x - self.left) / max(self.right - self.left, 1) * self.stretch.seconds


class Art:
    """One painting. `tips` gathers what there is to say of each thing in it, the topmost last."""

    def __init__(self, painter: QPainter, scale: Scale, height: int) -> None:
        self._painter, self._scale, self._height = painter, scale, height
        self.tips: list[tuple[QRectF, str | Span]] = []
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def lane(self, lane: Lane, top: float, height: float) -> None:
        painter, scale = self._painter, self._scale
        painter.setClipRect(QRectF(0, HEAD, scale.right + 20, self._height))
        painter.fillRect(QRectF(scale.left, top, scale.right - scale.left, height - 1), color("field"))
        painter.fillRect(QRectF(12, top + 3, 3, height - 7), color(lane.kind))
        self._text(QRectF(20, top, scale.left - 26, height - 1), lane.name, "text" if lane.spans else "muted")
        self.tips.append((QRectF(0, top, scale.left, height), f"{lane.kind} {lane.name}"))
        painter.setClipRect(QRectF(scale.left, HEAD, scale.right - scale.left, self._height))
        for span in {round(scale.x(span.start)): span for span in lane.spans}.values():  # one a pixel is enough
            self._span(span, top + 2, top + height - 3)
        for x, event in {round(scale.x(event.start)): event for event in lane.events}.items():
            self._diamond(x, top + height / 2 - 0.5, 3.5, "text", f"event {event.name} at {clock_text(event.start)}")

    def crowded(self, until: float) -> None:
        """Says why the lanes are empty up to a time."""
        area = QRectF(self._scale.left, HEAD, self._scale.x(until) - self._scale.left, self._height - HEAD)
        self._painter.fillRect(area, color("panel"))
        self._painter.setPen(color("muted"))
        self._painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "Too many signals.\nZoom in to see them.")

    def ruler(self) -> None:
        painter, scale = self._painter, self._scale
        painter.setClipping(False)
        for time in scale.stretch.ruler((scale.right - scale.left) / 44):
            x = round(scale.x(time))
            painter.fillRect(QRectF(x, 4, 1, RULER - 6), color("faint"))
            painter.fillRect(QRectF(x, RULER, 1, self._height), QColor(255, 255, 255, 12))
            words = f"{time:g} s" if time < 60 else clock_text(time).rstrip("0").rstrip(".")
            if x + painter.fontMetrics().horizontalAdvance(words) < scale.right + 4:
                self._text(QRectF(x + 4, 0, 80, RULER), words, "muted")
        self._text(QRectF(12, RULER, scale.left - 16, HEAD - RULER), "Signals", "muted")

    def signals(
        self, signals: Iterable[Sent], changes: Iterable[Change], refused: Collection[tuple[float, str]]
    ) -> None:
        """Each has its name beside it, as far as the next leaves room."""
        scale, middle = self._scale, (RULER + HEAD) / 2
        marks = [
            (it.time, _named(it), _spelt(it.arguments), "error" if (it.time, it.signal) in refused else "accent")
            for it in signals
        ]
        marks += [(it.time, _spelt(it.appearance), "", "change") for it in changes]
        inside = (mark for mark in marks if scale.stretch.since <= mark[0] <= scale.stretch.until)
        by_pixel = {round(scale.x(mark[0])): mark for mark in inside}
        following = scale.right + 12
        for x, (time, name, details, tint) in sorted(by_pixel.items(), reverse=True):
            self._diamond(x, middle, 4.5, tint, one_line(f"{name} {details} at {clock_text(time)}"))
            if (room := following - x - 13) >= min(self._painter.fontMetrics().horizontalAdvance(name), 32):
                self._text(QRectF(x + 7, RULER, room, HEAD - RULER), name, tint)
            following = x

    def marked(self, times: Iterable[float]) -> None:
        for time in times:
            if self._scale.left <= (x := round(self._scale.x(time))) <= self._scale.right:
                self._painter.fillRect(QRectF(x, 2, 1, self._height), color("good"))
                self._shape(color("good"), (x, 2), (x + 10, 6.5), (x, 11))
                self.tips.append((QRectF(x - 3, 0, 14, RULER), f"A scenario compares the frame at {clock_text(time)}"))

    def _span(self, span: Span, top: float, bottom: float) -> None:
        """A fade is a slope, and the particles that are still alive are a tail."""
        start, stop, end = map(self._scale.x, (span.start, span.stop, span.end))
        stop = max(stop, start + 2)
        end, tint = max(end, stop), color(span.kind)
        tint.setAlpha(200)
        if span.kind == "particles":
            tail = QLinearGradient(stop, 0, end, 0)
            for place, alpha in ((0, 130), (1, 20)):
                tail.setColorAt(place, QColor(tint.red(), tint.green(), tint.blue(), alpha))
            self._painter.fillRect(QRectF(stop, top, end - stop, bottom - top), tail)
        risen = min(self._scale.x(span.start + span.fade_in), stop)
        self._shape(tint, (start, bottom), (risen, top), (stop, top), (end if span.kind == "clip" else stop, bottom))
        if not span.fade_in:  # tells it from the one before
            self._painter.fillRect(QRectF(start, top, 1, bottom - top), tint.lighter(150))
        self.tips.append((QRectF(start, top, end - start, bottom - top), span))

    def _diamond(self, x: float, y: float, size: float, tint: str, tip: str) -> None:
        x += 0.5
        self._shape(color(tint), (x - size, y), (x, y - size), (x + size, y), (x, y + size))
        self.tips.append((QRectF(x - 6, y - 7, 12, 14), tip))

    def _shape(self, tint: QColor, *corners: tuple[float, float]) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(tint)
        self._painter.drawConvexPolygon([QPointF(*corner) for corner in corners])

    def _text(self, area: QRectF, text: str, tint: str) -> None:
        shown = self._painter.fontMetrics().elidedText(one_line(text), Qt.TextElideMode.ElideRight, int(area.width()))
        self._painter.setPen(color(tint))
        self._painter.drawText(area, _LEFT_MIDDLE, shown)


def described(subject: str | Span) -> str:
    if isinstance(subject, str):
        return subject
    until = f" to {clock_text(subject.end)}" if subject.end < float("inf") else " on"
    return f"{subject.kind} {subject.name}, by {subject.run.signal}, from {clock_text(subject.start)}{until}"


def _named(sent: Sent) -> str:
    return sent.signal if sent.kind == "send" else f"{sent.kind} {sent.signal}"


def _spelt(values: dict[str, Value]) -> str:
    return ", ".join(f"{name}={spell(value)}" for name, value in values.items())
