"""A check's scripts, each with its findings under it. Those that need attention come first."""

from bisect import bisect
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from builder_api.core.text import counted
from preview.batch.check.findings import Finding, Verdict
from preview.batch.check.reports import covered
from preview.batch.check.targets import Target
from preview.ui.theme import color, icon
from preview.ui.widgets import one_line, tooltip

Index: TypeAlias = QModelIndex | QPersistentModelIndex

_EDGE, _INDENT, _PAD, _MOST_LINES = 12, 22, 7, 6
_ICONS = {"failed": "failed", "incomplete": "pause", "passed": "built"}
_WRAP = Qt.TextFlag.TextWordWrap.value


class Row(NamedTuple):
    target: Target
    verdict: Verdict
    finding: Finding | None = None
    """None in the row of the script itself."""


class FindingList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.setObjectName("findings")
        self.setAccessibleName("Findings")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setItemDelegate(_RowArt(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)

    @property
    def chosen(self) -> Row | None:
        return self.rows[self.currentRow()] if self.selectedItems() else None

    def empty(self) -> None:
        self.clear()
        self.rows = []

    def add(self, target: Target, verdict: Verdict) -> None:
        rows = [Row(target, verdict, finding) for finding in (None, *verdict.findings)]
        place = bisect(self.rows, _rank(rows[0]), key=_rank)
        for number, row in enumerate(rows, place):
            item = QListWidgetItem(one_line(row.finding.fault.message if row.finding else target.name))
            item.setToolTip(tooltip(row.finding.fault.message if row.finding else _about(verdict)))
            self.rows.insert(number, row)
            self.insertItem(number, item)


def _rank(row: Row) -> tuple[int, bool, str]:
    return list(_ICONS).index(row.verdict.status), not row.verdict.findings, row.target.name


def _about(verdict: Verdict) -> str:
    return f"Incomplete: {verdict.cut_short}.\n" * bool(verdict.cut_short) + f"Covered: {covered(verdict.coverage)}."


class _RowArt(QStyledItemDelegate):
    def __init__(self, rows: FindingList) -> None:
        super().__init__(rows)
        self._list = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        width, finding = self._list.viewport().width(), self._list.rows[index.row()].finding
        if finding is None:
            return QSize(width, self._list.fontMetrics().height() + 12)
        return QSize(width, self._paragraphs(finding)[-1][0].bottom() + _PAD + 4)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, area = self._list.rows[index.row()], option.rect
        is_chosen = QStyle.StateFlag.State_Selected in option.state
        is_lit = is_chosen or QStyle.StateFlag.State_MouseOver in option.state
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color("hover" if is_chosen else "raised" if is_lit else "field"))
        if row.finding:
            card = area.adjusted(_EDGE + _INDENT, 0, -_EDGE, -4)
            painter.drawRoundedRect(card, 5, 5)
            for place, text, tint in self._paragraphs(row.finding):
                painter.setPen(color(tint))
                painter.drawText(place.translated(area.topLeft()), _WRAP, text)
        else:
            if is_lit:
                painter.drawRoundedRect(area.adjusted(_EDGE - 5, 1, 5 - _EDGE, -2), 5, 5)
            self._paint_script(painter, area.adjusted(_EDGE, 0, -_EDGE, 0), row)
        painter.restore()

    def _paint_script(self, painter: QPainter, area: QRect, row: Row) -> None:
        verdict, metrics, middle = row.verdict, self._list.fontMetrics(), Qt.AlignmentFlag.AlignVCenter
        icon(_ICONS[verdict.status]).paint(painter, QRect(area.left(), area.center().y() - 7, 16, 16))
        note = "incomplete" if verdict.cut_short else counted(verdict.coverage.builds, "build")
        painter.setPen(color("warning" if verdict.cut_short else "muted"))
        painter.drawText(area, middle | Qt.AlignmentFlag.AlignRight, note)
        area = area.adjusted(_INDENT, 0, -metrics.horizontalAdvance(note) - _EDGE, 0)
        painter.setPen(color("text"))
        name = metrics.elidedText(one_line(row.target.name), Qt.TextElideMode.ElideMiddle, area.width())
        painter.drawText(area, middle, name)

    def _paragraphs(self, finding: Finding) -> list[tuple[QRect, str, str]]:
        """Each with its place in the row, and its colour."""
        fault, metrics = finding.fault, self._list.fontMetrics()
        left, top = _EDGE + _INDENT + _PAD + 2, _PAD
        width = self._list.viewport().width() - left - _EDGE - _PAD
        where = f"{fault.part}  \N{MIDDLE DOT}  {fault.place}" if fault.part else fault.place * bool(fault.line)
        found = []
        tint = "error" if fault.is_failure else "warning"
        for words, shade in ((fault.message, tint), (finding.when, "text"), (where, "muted")):
            if text := one_line(words):
                height = metrics.boundingRect(QRect(0, 0, width, 0), _WRAP, text).height()
                found.append((QRect(left, top, width, min(height, _MOST_LINES * metrics.lineSpacing())), text, shade))
                top = found[-1][0].bottom() + 4
        return found or [(QRect(left, top, width, metrics.height()), fault.kind, tint)]
