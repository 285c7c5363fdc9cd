"""Making menu entries."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from preview.ui.theme import icon


def add_action(menu: QMenu, text: str, key: str, picture: str, run: Callable[[], object]) -> QAction:
    action = equip(menu.addAction(text), key, picture)
    action.triggered.connect(lambda: run())
    return action


def add_switch(menu: QMenu, text: str, key: str, picture: str, run: Callable[[bool], object]) -> QAction:
    action = menu.addAction(text)
    action.setCheckable(True)
    action.toggled.connect(run)
    return equip(action, key, picture)


def equip(action: QAction, key: str, picture: str) -> QAction:
    """Give it a key, an icon and a tooltip."""
    action.setShortcut(key)
    action.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
    written = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(f"{action.text().replace('&', '')}  ({written})")
    if picture:
        action.setIcon(icon(picture))
    if action.isCheckable():
        action.setIconVisibleInMenu(False)  # the tick takes its place
    return action
