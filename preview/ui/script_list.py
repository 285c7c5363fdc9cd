"""The browser's rows. Only those in view cost anything."""

from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QHelpEvent, QImage, QPainter, QPaintEvent, QPixmap, QTextLayout
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from builder_api.core.memo import ByteCache
from preview.model.catalogue import Entry
from preview.model.shelf import Card, Shelf
from preview.ui.theme import color, icon
from preview.ui.thumbnails import fitted
from preview.ui.widgets import one_line, tooltip

_Index: TypeAlias = QModelIndex | QPersistentModelIndex

_ICON, _PADDING, _INSET = 52, 4, 6
_ROWS_AHEAD = 4
_PIXMAP_BUDGET = 4_000_000
_MARKS = {"failed": "failed", "slow": "building"}
_SLOW = "Still building…"


class ScriptList(QListView):
    chosen = Signal(object)

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self.setObjectName("scripts")
        self.shelf = shelf
        self.entries: list[Entry] = []
        self.open_path: Path | None = None
        self._labels = QStringListModel(self)
        self.setModel(self._labels)
        self.setItemDelegate(_Row(self))
        self.setUniformItemSizes(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(20)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda index: self.chosen.emit(self.entries[index.row()]))

    @property
    def current(self) -> Entry | None:
        return self.entries[self.currentIndex().row()] if self.currentIndex().isValid() else None

    @property
    def names_in_view(self) -> list[str]:
        first = max(self.indexAt(QPoint(_INSET, 0)).row(), 0)
        count = self.viewport().height() // max(self.sizeHintForRow(0), 1) + 2
        return [entry.name for entry in self.entries[first : first + count + _ROWS_AHEAD]]

    def show_entries(self, entries: list[Entry], *, from_the_top: bool) -> None:
        """Unless `from_the_top`, the current row and the scroll bar stay where they are."""
        if entries != self.entries:
            current, scrolled, was_empty = self.current, self.verticalScrollBar().value(), not self.entries
            self.entries = entries
            self._labels.setStringList([entry.label for entry in entries])
            self.doItemsLayout()
            self._go_to(current.path if current else self.open_path)
            if not was_empty:
                self.verticalScrollBar().setValue(scrolled)
        if from_the_top:
            self.setCurrentIndex(self._labels.index(0))
            self.scrollToTop()

    def show_changes(self, names: set[str]) -> None:
        if not names.isdisjoint(self.names_in_view):
            self.viewport().update()

    def mark_open(self, path: Path) -> None:
        if path != self.open_path:
            self.open_path = path
            self._go_to(path)
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.shelf.wish_for(self.names_in_view)
        super().paintEvent(event)

    def _go_to(self, path: Path | None) -> None:
        row = next((row for row, entry in enumerate(self.entries) if entry.path == path), 0)
        self.setCurrentIndex(self._labels.index(row))


class _Row(QStyledItemDelegate):
    def __init__(self, view: ScriptList) -> None:
        super().__init__(view)
        self._view = view
        self._pixmaps: ByteCache[QPixmap] = ByteCache(_PIXMAP_BUDGET)
        self._bold, self._small = QFont(view.font()), QFont(view.font())
        self._bold.setWeight(QFont.Weight.DemiBold)
        self._small.setPointSizeF(view.fontInfo().pointSizeF() * 0.9)

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        text = QFontMetrics(self._bold).height() + 2 * QFontMetrics(self._small).height() + 2
        return QSize(0, max(_ICON, text) + 2 * _PADDING + 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        entry = self._view.entries[index.row()]
        card, area = self._view.shelf.card(entry.name), option.rect.adjusted(_INSET, 1, -_INSET, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        is_current = index == self._view.currentIndex()
        if is_current or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(color("raised") if is_current else color("panel").lighter(118))
            painter.drawRoundedRect(area, 6, 6)
        tile = QRect(area.left() + _PADDING, area.top() + (area.height() - _ICON) // 2, _ICON, _ICON)
        painter.setBrush(color("alarm" if card.state == "failed" else "hover"))
        painter.drawRoundedRect(tile, 5, 5)
        if card.state in _MARKS:
            icon(_MARKS[card.state]).paint(painter, tile.adjusted(13, 13, -13, -13))
        elif png := self._view.shelf.icons.get(entry.name):
            self._view.style().drawItemPixmap(painter, tile, Qt.AlignmentFlag.AlignCenter, self._pixmap(png))
        self._paint_words(painter, area.adjusted(_ICON + _PADDING + 9, _PADDING + 1, -_PADDING, 0), entry, card)
        painter.restore()

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: _Index
    ) -> bool:
        if index.isValid():
            entry = self._view.entries[index.row()]
            text = f"{entry.label}\n{_words(self._view.shelf.card(entry.name))}".strip()
            QToolTip.showText(event.globalPos(), tooltip(text), view.viewport(), option.rect)
        return index.isValid()

    def _paint_words(self, painter: QPainter, area: QRect, entry: Entry, card: Card) -> None:
        folder, _, name = one_line(entry.label).removesuffix(".py").rpartition("/")
        bold, small, cut = QFontMetrics(self._bold), QFontMetrics(self._small), Qt.TextElideMode
        name, baseline = bold.elidedText(name, cut.ElideMiddle, area.width()), area.top() + bold.ascent()
        painter.setFont(self._bold)
        painter.setPen(color("accent" if entry.path == self._view.open_path else "text"))
        painter.drawText(area.left(), baseline, name)
        painter.setFont(self._small)
        painter.setPen(color("muted").darker(115))
        folder = small.elidedText(folder, cut.ElideLeft, area.width() - bold.horizontalAdvance(name) - 8)
        painter.drawText(area.right() - small.horizontalAdvance(folder), baseline, folder)
        painter.setPen(color("error" if card.state == "failed" else "muted"))
        first, rest = _first_line(one_line(_words(card)), self._small, area.width())
        for number, line in enumerate((first, small.elidedText(rest, cut.ElideRight, area.width()))):
            painter.drawText(
                area.left(), area.top() + bold.height() + 2 + small.ascent() + number * small.height(), line
            )

    def _pixmap(self, png: bytes) -> QPixmap:
        ratio = self._view.devicePixelRatioF()
        if (pixmap := self._pixmaps.get((png, ratio))) is None:
            pixmap = fitted(QImage.fromData(png), _ICON - 4, ratio)
            self._pixmaps.put((png, ratio), pixmap, len(png) + 4 * pixmap.width() * pixmap.height())
        return pixmap


def _words(card: Card) -> str:
    return f"{_SLOW} {card.docstring}" if card.state == "slow" else card.description or card.docstring


def _first_line(text: str, font: QFont, width: int) -> tuple[str, str]:
    """And the rest. Qt counts in UTF-16."""
    layout = QTextLayout(text, font)
    layout.beginLayout()
    (line := layout.createLine()).setLineWidth(width)
    layout.endLayout()
    first = text.encode("utf-16-le")[: 2 * line.textLength()].decode("utf-16-le", "ignore")
    return QFontMetrics(font).elidedText(first.rstrip(), Qt.TextElideMode.ElideRight, width), text[len(first) :]
