"""A button and a key for each signal."""

from collections.abc import Mapping
from itertools import chain, product, repeat

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from builder_api.values.trigger import Trigger
from preview.model.document import Document
from preview.ui.theme import icon
from preview.ui.widgets import Hint, Label, Scroller, line_up, tooltip

_KEYS = [
    *(held + digit for held, digit in product(("", "Ctrl+", "Alt+"), "1234567890")),
    *(held + letter for held, letter in product(("Shift+", "Alt+Shift+"), "ABCDEFGHIJKLMNOPQRSTUVWXYZ")),
]
_SHORT_NAME = 12  # characters; such buttons go two to a row
_MOST_BUTTONS = 500


class SignalButton(QPushButton):
    def __init__(self, name: str, is_state: bool, key: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", "signal")
        self.setCheckable(is_state)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setToolTip(
            tooltip(f"{name}: {'a state, on until it is stopped' if is_state else 'an action, played once'}")
        )
        self.setIcon(icon("fire"))
        row = line_up(self, margins=(30, 0, 10, 0))
        row.addWidget(Label(name, "name"), 1)
        row.addWidget(Label(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText), "muted"))
        self.setFixedHeight(self.fontMetrics().height() + 17)

    def display(self, is_on: bool) -> None:
        if self.isCheckable():
            self.setChecked(is_on)
            self.setIcon(icon("state-on" if is_on else "state-off"))


class SignalPanel(Scroller):
    """The keys belong to `window`, so that they work while the panel is closed."""

    sent = Signal()

    def __init__(self, window: QWidget) -> None:
        content = QWidget()
        super().__init__(content)
        self.buttons: dict[str, SignalButton] = {}
        self._window = window
        self._keys: list[QAction] = []
        self._kinds: list[tuple[str, str]] = []
        self._document: Document | None = None
        self._hint = Hint("No signals. Each trigger, clip and emitter gets a button here.")
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        column = line_up(content, down=True, margins=(12, 6, 12, 10), gap=0)
        column.addWidget(self._hint)
        column.addLayout(self._grid)
        column.addStretch()

    def refresh(self, document: Document) -> None:
        self._document = document
        triggers = document.media.triggers
        if (kinds := [(name, str(trigger.kind)) for name, trigger in triggers.items()]) != self._kinds:
            self._kinds = kinds
            self._arrange(triggers)
        self._hint.setVisible(not triggers and "triggers" in document.media.parts)
        on = document.media.states
        for name, button in self.buttons.items():
            button.display(name in on)

    def _arrange(self, triggers: Mapping[str, Trigger]) -> None:
        for button in self.buttons.values():
            self._grid.removeWidget(button)
            button.hide()
            button.deleteLater()
        for action in self._keys:
            self._window.removeAction(action)
        self.buttons, self._keys = {}, []
        columns = 2 if all(len(name) <= _SHORT_NAME for name in triggers) else 1
        for index, name, key in zip(range(_MOST_BUTTONS), triggers, chain(_KEYS, repeat("")), strict=False):
            button = self.buttons[name] = SignalButton(name, triggers[name].kind == "state", key)
            action = QAction(button)
            action.setShortcut(key)
            action.setAutoRepeat(False)
            action.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
            for source in (button.clicked, action.triggered):
                source.connect(lambda _=False, name=name: self._press(name))
            self._window.addAction(action)
            self._keys.append(action)
            self._grid.addWidget(button, *divmod(index, columns))

    def _press(self, name: str) -> None:
        assert self._document
        self._document.press(name)
        self.refresh(self._document)
        self.sent.emit()
