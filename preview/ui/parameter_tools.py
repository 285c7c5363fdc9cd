"""The strips above the parameters. All but the first stay out of sight until they are needed."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLabel, QLineEdit, QPushButton, QSizePolicy, QToolButton, QWidget

from builder_api.core.parameters import LARGEST_SEED, Parameter
from builder_api.core.text import plain
from preview.ui.fields import NumberField
from preview.ui.widgets import Label, icon_button, line_up, tooltip

MARGINS = (12, 0, 6, 4)
_LONGEST_NOTICE = 220  # characters


class PresetButton(QPushButton):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("preset")
        self.setAccessibleName("Presets")
        self.setToolTip(tooltip("Presets: named sets of values, kept beside the script"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(self.fontMetrics().height() + 11)
        self.name, self.mark = Label("Defaults", "name"), Label("modified", "notice")
        self.mark.setMinimumWidth(self.mark.sizeHint().width())
        self.mark.hide()
        row = line_up(self, margins=(9, 0, 24, 0))
        row.addWidget(self.name, 1)
        row.addWidget(self.mark)


class FilterBox(QLineEdit):
    """Escape empties it and puts it away."""

    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Filter")
        self.setPlaceholderText('Name, group, part, "changed" or "locked"')

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismissed.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clearFocus()
        else:
            super().keyPressEvent(event)


class RollStrip(QWidget):
    """The seed belongs to whichever of the two buttons is marked."""

    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.roll = _text_button("Roll", "New values for all that is not locked")
        self.mutate = _text_button("Mutate", "Change all that is not locked a little")
        self.seed = NumberField(Parameter("seed", "seed", 0, high=LARGEST_SEED))
        self.seed.row.addWidget(self.seed.entry)
        self.seed.setToolTip(tooltip("Type a seed to get its result again"))
        row = line_up(self, margins=MARGINS, gap=4)
        for button in (self.roll, self.mutate):
            button.setCheckable(True)
            button.setAutoExclusive(True)
            row.addWidget(button)
        self.roll.setChecked(True)
        row.addSpacing(6)
        row.addWidget(Label("Seed", "muted"))
        row.addWidget(self.seed, 1)
        row.addWidget(icon_button("close", "Hide", self.closed.emit))
        self.hide()


class Notice(QFrame):
    """A warning that takes no focus. Once dismissed, it stays away until it has something else to say."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.label = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.details = _text_button("Details", "")
        self._said: object = None
        self._explain: Callable[[], object] | None = None
        self.details.clicked.connect(lambda: self._explain and self._explain())
        row = line_up(self, margins=(12, 5, 6, 5), gap=4)
        row.addWidget(self.label, 1)
        row.addWidget(self.details)
        row.addWidget(icon_button("close", "Dismiss", self.hide))
        self.hide()

    def say(self, text: str, explain: Callable[[], object] | None = None, *, about: object = None) -> None:
        self._explain = explain
        if (text, about) != self._said:
            self._said = (text, about)
            self.label.setText(plain(text if len(text) <= _LONGEST_NOTICE else f"{text[:_LONGEST_NOTICE]}…"))
            self.label.setToolTip(tooltip(text))
            self.details.setVisible(explain is not None)
            self.setVisible(bool(text))


def _text_button(text: str, tip: str) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setProperty("role", "word")
    button.setToolTip(tooltip(tip))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button
