"""A button and a key for each signal, with fields for its arguments."""

from collections.abc import Mapping
from functools import partial
from itertools import chain, product, repeat

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QToolButton, QWidget

from builder_api.core.parameters import Value
from builder_api.values.trigger import Trigger
from preview.model.document import Document
from preview.model.transport import AT_ITS_END
from preview.ui.parameter_row import Row
from preview.ui.theme import icon
from preview.ui.widgets import Choices, Hint, Label, Scroller, action_button, line_up, tooltip

_KEYS = [
    *(held + digit for held, digit in product(("", "Ctrl+", "Alt+"), "1234567890")),
    *(held + letter for held, letter in product(("Shift+", "Alt+Shift+"), "ABCDEFGHIJKLMNOPQRSTUVWXYZ")),
]
_SHORT_NAME = 12  # characters; such buttons go two to a row
_MOST_BUTTONS, _MOST_FIELDS = 500, 200
_REPEATS = {"Send once": None, "Repeat at end": AT_ITS_END} | {
    f"Every {it:g} s": it for it in (0.1, 0.25, 0.5, 1, 2, 5)
}


class SignalButton(QPushButton):
    def __init__(self, name: str, trigger: Trigger, key: str) -> None:
        super().__init__()
        self._is_state, self._picture = trigger.kind == "state", ""
        self.setAccessibleName(name)
        self.setProperty("role", "signal")
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        action = "an action that holds until it is stopped" if trigger.hold else "an action, played once"
        self.setToolTip(tooltip(f"{name}: {'a state, on until it is stopped' if self._is_state else action}"))
        row = line_up(self, margins=(30, 0, 10, 0))
        row.addWidget(Label(name, "name"), 1)
        row.addWidget(Label(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText), "muted"))
        self.setFixedHeight(self.fontMetrics().height() + 15)

    def display(self, is_on: bool, repeats: bool) -> None:
        self.setChecked(is_on or repeats)
        picture = "repeat" if repeats else "state-on" if is_on else "state-off" if self._is_state else "fire"
        if picture != self._picture:
            self._picture = picture
            self.setIcon(icon(picture))

    def nextCheckState(self) -> None:
        """Only the timeline says what is on."""


class SignalPanel(QWidget):
    """The keys belong to `window`, so that they work while the panel is closed."""

    sent = Signal(str)
    refused = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.buttons: dict[str, SignalButton] = {}
        self.rows: dict[tuple[str, str], Row] = {}
        """By signal and argument."""
        self._window = window
        self._keys: list[QAction] = []
        self._arranged = ""
        self._document: Document | None = None
        self.repeat = Choices("Repeat")
        self.repeat.addItems(list(_REPEATS))
        self.repeat.setToolTip(tooltip("What a press on an action does. A second press ends its repeats."))
        self._tools, self._content = QWidget(), QWidget()
        self._tool_row = line_up(self._tools, margins=(12, 2, 12, 2), gap=4)
        self._tool_row.addWidget(self.repeat, 1)
        self._hint = Hint("No signals. Each trigger, clip and emitter gets a button here.")
        self._grid = QGridLayout()
        self._grid.setSpacing(5)
        column = line_up(self._content, down=True, margins=(12, 6, 12, 8), gap=0)
        column.addWidget(self._hint)
        column.addLayout(self._grid)
        column.addStretch()
        outer = line_up(self, down=True, gap=0)
        outer.addWidget(self._tools)
        outer.addWidget(Scroller(self._content), 1)

    def add_tool(self, action: QAction) -> QToolButton:
        button = action_button(action)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._tool_row.addWidget(button)
        return button

    def sizeHint(self) -> QSize:
        return QSize(340, self._tools.sizeHint().height() + self._grid.sizeHint().height() + 20)

    def refresh(self, document: Document) -> None:
        self._document = document
        triggers = document.media.triggers
        if (
            wanted := repr([(name, it.kind, it.hold, it.arguments) for name, it in triggers.items()])
        ) != self._arranged:
            self._arranged = wanted
            self._arrange(triggers)
        self._hint.setVisible(not triggers and "triggers" in document.media.parts)
        self._tools.setVisible(bool(triggers))
        for (signal, name), row in self.rows.items():
            value = document.transport.values_of(signal).get(name, row.parameter.default)
            row.display(value, name in document.transport.arguments.get(signal, {}))
        self.show_time(document)

    def show_time(self, document: Document) -> None:
        on = document.media.states
        for name, button in self.buttons.items():
            button.display(name in on, name in document.transport.repeats)

    def _arrange(self, triggers: Mapping[str, Trigger]) -> None:
        for widget in (*self.buttons.values(), *self.rows.values()):
            self._grid.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        for action in self._keys:
            self._window.removeAction(action)
        self.buttons, self.rows, self._keys = {}, {}, []
        columns, cell = 2 if all(len(name) <= _SHORT_NAME for name in triggers) else 1, 0
        for _, name, key in zip(range(_MOST_BUTTONS), triggers, chain(_KEYS, repeat("")), strict=False):
            arguments = triggers[name].arguments[: _MOST_FIELDS - len(self.rows)]
            widgets: list[QWidget] = [self._button(name, triggers[name], key)]
            for argument in arguments:
                row = self.rows[name, argument.name] = Row(argument)
                row.label.setFixedWidth(
                    min(max(self.fontMetrics().horizontalAdvance(it.title) for it in arguments) + 6, 110)
                )
                row.setContentsMargins(12, 0, 0, 0)
                row.edited.connect(partial(self._set_argument, name, row))
                row.field.refused.connect(self.refused)
                widgets.append(row)
            span = columns if arguments else 1  # a signal with arguments has whole rows to itself
            cell += -cell % span
            for widget in widgets:
                self._grid.addWidget(widget, *divmod(cell, columns), 1, span)
                widget.show()
                cell += span

    def _button(self, name: str, trigger: Trigger, key: str) -> SignalButton:
        button = self.buttons[name] = SignalButton(name, trigger, key)
        action = QAction(button)
        action.setShortcut(key)
        action.setAutoRepeat(False)
        action.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
        for source in (button.pressed, action.triggered):  # not `clicked`, which waits for the finger to lift
            source.connect(lambda _=False: self._press(name))
        self._window.addAction(action)
        self._keys.append(action)
        return button

    def _set_argument(self, signal: str, row: Row, value: Value | None) -> None:
        assert self._document
        values = self._document.transport.arguments.setdefault(signal, {})
        values.pop(row.parameter.name, None)
        values |= {} if value is None else {row.parameter.name: value}

    def _press(self, name: str) -> None:
        assert self._document
        if (typing := self.focusWidget()) and typing.hasFocus():  # what was typed goes with this very signal
            typing.clearFocus()
        self._document.transport.press(name, _REPEATS[self.repeat.currentText()])
        self.sent.emit(name)
        self.show_time(self._document)
