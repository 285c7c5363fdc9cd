"""Short questions, whose answers come later. Their text is never markup."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMessageBox, QWidget

from builder_api.core.text import plain

_MOST_LINES, _LONGEST_LINE = 18, 200


def confirm(
    parent: QWidget,
    title: str,
    lines: Sequence[str],
    verb: str | None = None,
    agreed: Callable[[], object] | None = None,
) -> QMessageBox:
    """Enter and Escape change nothing. With no `verb` there is nothing to agree to. The caller opens it."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, "", QMessageBox.StandardButton.NoButton, parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    shown = [line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…" for line in lines[:_MOST_LINES]]
    box.setText(plain("\n".join(shown + ["…"] * (len(lines) > _MOST_LINES))))
    if shown != list(lines):
        box.setDetailedText(plain("\n".join(lines)))
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel if verb else QMessageBox.StandardButton.Close))
    if verb and agreed:
        box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: agreed())
    return box


def ask_for_name(parent: QWidget, title: str, first: str, given: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText("Name")
    dialog.setTextValue(first)
    dialog.resize(320, 0)
    dialog.textValueSelected.connect(given)
    dialog.open()
