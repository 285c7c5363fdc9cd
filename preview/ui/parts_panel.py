"""Each part's state, time, size and the parameters that it used."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from builder_api.core.text import byte_size, duration
from builder_api.script.parts import PARTS
from preview.model.document import Document
from preview.model.summaries import summary
from preview.ui.theme import color, icon
from preview.ui.widgets import tooltip

# Each heading, and the widest text that its column is to hold.
_COLUMNS = {
    "Part": "description",
    "State": "building",
    "Time": "888 ms",
    "Size": "88.8 MB",
    "Uses": "no parameters",
}
_NUMBERS = (2, 3)
_ICON_ROOM = 24
_TINTS = {"building": "accent", "built": "good", "cached": "muted", "failed": "error"}


class PartsPanel(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setHeaderLabels(list(_COLUMNS))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._widths = [self.fontMetrics().horizontalAdvance(widest) + 18 for widest in _COLUMNS.values()]
        self._widths[1] += _ICON_ROOM
        for column, width in enumerate(self._widths):
            self.setColumnWidth(column, width)
        self.header().setSectionResizeMode(len(_COLUMNS) - 1, QHeaderView.ResizeMode.Stretch)
        self.rows = {part: QTreeWidgetItem(self, [part]) for part in PARTS}
        for row in (self.headerItem(), *self.rows.values()):
            for column in _NUMBERS:
                row.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Beside a side panel there is little room, and what a part uses matters more than its size."""
        super().resizeEvent(event)
        self.setColumnHidden(3, self.width() < sum(self._widths))
        self.setColumnHidden(2, self.width() < sum(self._widths[:3]))
        self.setColumnHidden(4, self.width() < sum(self._widths[:3]) + self._widths[4] // 2)

    def refresh(self, document: Document) -> None:
        """The script's own parts. The mesh and the texture are listed even where they are the defaults."""
        report, parts = document.media.report, document.media.parts
        listed = {"mesh", "texture", *(report.outline.parts if report.outline else ())}
        for part, row in self.rows.items():
            status = report.status.get(part)
            row.setHidden(status is None or part not in listed)
            if status is None or part not in listed:
                continue
            if row.text(1) != status.state:
                row.setText(1, status.state)
                row.setIcon(1, icon(status.state))
                row.setForeground(1, color(_TINTS[status.state]))
            row.setText(2, duration(status.seconds) if status.seconds else "")
            row.setText(3, byte_size(status.size) if status.size else "")
            row.setText(4, ", ".join(status.uses) or "no parameters" * (status.state != "building"))
            row.setForeground(4, color("text" if status.uses else "faint"))
            row.setToolTip(1, tooltip(str(status.error or "")))
            row.setToolTip(3, summary(parts.get(part)))
            row.setToolTip(4, tooltip(row.text(4)))
