"""The Object menu: the commands that act on the whole appearance."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QPlainTextEdit, QTextEdit, QWidget

from builder_api.core.errors import ScriptError
from builder_api.core.text import counted
from preview.model.document import Document
from preview.ui.actions import add_action, equip
from preview.ui.preset_commands import PresetCommands
from preview.ui.questions import confirm
from preview.ui.roll_commands import RollCommands
from preview.ui.widgets import without_mnemonics

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow


class AppearanceCommands(QObject):
    def __init__(self, window: "MainWindow", menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._panel = window, window.parameters
        self._document: Document | None = None
        self.undo = add_action(menu, "&Undo", "Ctrl+Z", "", lambda: self._change(window.document.undo))
        self.redo = add_action(menu, "Re&do", "Ctrl+Shift+Z", "", lambda: self._change(window.document.redo))
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        menu.addSeparator()
        self._copy = add_action(menu, "&Copy Appearance", "Ctrl+C", "", self.copy)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._share_copy_key)
        add_action(menu, "&Paste Appearance", "Ctrl+V", "", self.paste)
        add_action(menu, "&Reset All Parameters", "Ctrl+R", "reset", self.reset_all)
        menu.addSeparator()
        self.presets = PresetCommands(window, menu)
        add_action(menu, "Make &These the Defaults…", "", "", self.make_defaults)
        menu.addSeparator()
        self.rolls = RollCommands(window, menu)
        menu.addSeparator()
        add_action(menu, "&Filter Parameters", "Ctrl+F", "", lambda: self._show_filter(True))
        self.filter = equip(QAction("Filter", menu, checkable=True), "", "filter")
        self.filter.setToolTip(menu.actions()[-1].toolTip())
        self.filter.triggered.connect(self._show_filter)
        self._panel.filter.dismissed.connect(lambda: self._show_filter(False))
        self.buttons = {it: self._panel.add_tool(it) for it in (self.presets.save, self.filter, self.rolls.roll)}
        # Not in `refresh`, which comes late: a key pressed right after a drag must find its action enabled.
        menu.aboutToShow.connect(self._name_steps)
        for action in (self.undo, self.redo):
            menu.aboutToHide.connect(partial(action.setEnabled, True))

    def refresh(self, document: Document) -> None:
        if document is not self._document:
            self._document = document
            self._panel.notice.say("")
            self._show_filter(False)
            self.rolls.hide()
        document.settle_defaults()
        self.presets.refresh(document)
        self.buttons[self.presets.save].setVisible(self.presets.shelf.is_modified)

    def end(self) -> None:
        self.presets.end()

    def reset_all(self) -> None:
        self._change(self._window.document.reset_all)

    def copy(self) -> None:
        """Text that is selected goes first. Qt sees to that itself only where it can be edited."""
        from preview.model.clipboard import copied

        focus = QApplication.focusWidget()
        if isinstance(focus, QTextEdit | QPlainTextEdit) and focus.textCursor().hasSelection():
            focus.copy()
            return
        self._panel.finish_typing()
        if count := len(self._window.document.parameters):
            QApplication.clipboard().setText(copied(self._window.document))
        self._window.say(f"Copied {counted(count, 'value')} as JSON." if count else "There are no values to copy.")

    def paste(self) -> None:
        from preview.model.clipboard import pasted

        document = self._window.document
        try:
            values, notes = pasted(QApplication.clipboard().text(), document.parameters)
        except ScriptError as error:
            self._warn(f"Nothing was pasted. {error}")
            return
        self._change(lambda: document.apply(values, "Paste"))
        outcome = f"Pasted {counted(len(values), 'value')}."
        self._window.say(outcome)
        if notes:
            lines = [outcome, "", *notes]
            explain = (lambda: confirm(self._window, "Paste", lines).open()) if notes[1:] else None
            self._warn(" ".join(notes), explain)

    def make_defaults(self) -> None:
        from preview.ui.defaults_dialog import ask_to_make_defaults

        self._panel.finish_typing()
        ask_to_make_defaults(self._window, self.presets.shelf)

    def _share_copy_key(self, _old: QWidget | None, focus: QWidget | None) -> None:
        """A panel that has a Copy of its own keeps it while it has the focus. With two, Qt would run neither."""
        key = QKeySequence("Ctrl+C")
        is_taken = focus and any(key in it.shortcuts() for it in focus.actions() if it is not self._copy)
        self._copy.setShortcut(QKeySequence() if is_taken else key)

    def _change(self, change: Callable[[], object]) -> None:
        change()
        self._panel.notice.say("")
        self._panel.discard_typing()
        self._window.refresh_panels()

    def _warn(self, text: str, explain: Callable[[], object] | None = None) -> None:
        self._window.say(text)
        self._panel.notice.say(text, explain, about=object())

    def _show_filter(self, on: bool) -> None:
        if on:
            self._window.docks.reveal("Parameters")
        self.filter.setChecked(on)
        self._panel.show_filter(on)

    def _name_steps(self) -> None:
        history = self._window.document.recording.history
        for action, verb, title in ((self.undo, "&Undo", history.to_undo), (self.redo, "Re&do", history.to_redo)):
            action.setText(f"{verb} {without_mnemonics((title or '')[:40])}".strip())
            action.setEnabled(title is not None)
