"""Each part's state, time, size and the parameters that it used."""

from PySide6.QtCore import Qt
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
    "State": "building......",
    "Time": "888 ms",
    "Size": "88.8 MB",
    "Uses": "no parameters",
}
_NUMBERS = (2, 3)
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
        self.setHorizontalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for column, widest in enumerate(_COLUMNS.values()):
            self.setColumnWidth(column, self.fontMetrics().horizontalAdvance(widest) + 18)
        self.rows = {part: QTreeWidgetItem(self, [part]) for part in PARTS}
        for row in (self.headerItem(), *self.rows.values()):
            for column in _NUMBERS:
                row.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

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
            row.setText(4, ", ".join(status.uses) or "no parameters")
            row.setForeground(4, color("text" if status.uses else "faint"))
            row.setToolTip(1, tooltip(str(status.error or "")))
            row.setToolTip(3, summary(parts.get(part)))
            row.setToolTip(4, tooltip(row.text(4)))
