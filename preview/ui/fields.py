"""A control for each kind of parameter."""

import random
import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSlider, QStyle, QToolTip, QWidget

from builder_api.core.errors import ScriptError
from builder_api.core.parameters import Kind, OutOfRangeError, Parameter, Value, spell
from builder_api.core.text import plain
from builder_api.script.dice import LARGEST_ROLLED_SEED
from preview.model.stepping import Stepping
from preview.model.summaries import rounded
from preview.ui.color_picker import Swatch
from preview.ui.widgets import Choices, icon_button, line_up, one_line, tooltip

_HANDLE = 12  # its width in the style sheet
_BURST_GAP = 0.7  # seconds


class Field(QWidget):
    """`edited` is for the user's changes alone, never for `display`."""

    edited = Signal(object)
    refused = Signal(str)

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.parameter = parameter
        self.value = parameter.default
        self.row = line_up(self)
        self.gesture: object = None
        """During `edited`: the same object for all the changes of one drag."""
        self._burst, self._burst_ends = object(), 0.0

    def display(self, value: Value) -> None:
        self.value = value

    def discard_typing(self) -> None:
        for entry in self.findChildren(Entry):
            entry.setModified(False)

    def offer_during(self, drag: object, given: object) -> None:
        """With no drag, keys and notches of the wheel that follow closely count as one."""
        if time.monotonic() > self._burst_ends:
            self._burst = object()
        self.gesture, self._burst_ends = drag or self._burst, time.monotonic() + _BURST_GAP
        self.offer(given)
        self.gesture = None

    def offer(self, given: object) -> None:
        try:
            self.edited.emit(self.parameter.accept(given))
        except ScriptError as error:
            if isinstance(error, OutOfRangeError):
                self.edited.emit(error.nearest)
            self.refused.emit(str(error))
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tooltip(str(error)), self)
        self.display(self.value)


class Entry(QLineEdit):
    """Takes effect on Enter or on leaving it. Escape puts the value back."""

    def __init__(self, field: Field, nudge: Callable[[int], None] | None = None) -> None:
        super().__init__()
        self._field, self._nudge = field, nudge
        self.setAccessibleName(field.parameter.title)

    def display(self, text: str) -> None:
        if not self.isModified() and self.text() != text:  # a reload must not wipe what is being typed
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        """Undo takes back what is being typed. With nothing typed, it is left to the window."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if event.matches(keys.Undo) and not self.isModified():
                self.setText(self.text())  # forgets the typing, so that redo goes to the window too
                return False
            if event.matches(keys.Redo) and not self.isRedoAvailable():
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self._finish(keep=event.key() != Qt.Key.Key_Escape)
            self.clearFocus()  # so that the signal keys work again
        elif self._nudge and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._finish(keep=True)
            self._nudge(1 if event.key() == Qt.Key.Key_Up else -1)
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._nudge and self.hasFocus() and event.angleDelta().y():
            self._finish(keep=True)
            self._nudge(1 if event.angleDelta().y() > 0 else -1)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self._nudge and self.property("fresh"):  # a click into a number is for typing a new one
            self.selectAll()
        self.setProperty("fresh", False)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.setProperty("fresh", event.reason() == Qt.FocusReason.MouseFocusReason)
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._finish(keep=True)
        super().focusOutEvent(event)

    def _finish(self, *, keep: bool) -> None:
        typed = self.isModified()
        self.setModified(False)
        if typed and keep:
            self._field.offer(self.text())
        else:
            self._field.display(self._field.value)


class _Slider(QSlider):
    """Goes to where it is pressed, unless that is on its handle."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._grip = 0  # how far into the handle it is held
        self.drag: object = None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.drag = self.drag if event.buttons() else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.drag = self.drag or object()
        handle = QStyle.sliderPositionFromValue(0, self.maximum(), self.value(), self.width() - _HANDLE)
        self._grip = round(event.position().x()) - handle
        if not 0 <= self._grip <= _HANDLE:
            self._grip = _HANDLE // 2
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            place = round(event.position().x()) - self._grip
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), place, self.width() - _HANDLE))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


def _shortened(number: Value) -> str:
    """As typed, unless it has more digits than a mesh can hold, as a third does."""
    return rounded(number, 7) if isinstance(number, float) and not number.is_integer() else spell(number)


class NumberField(Field):
    def __init__(self, parameter: Parameter) -> None:
        super().__init__(parameter)
        self.stepping = Stepping(parameter)
        self.entry = Entry(self, lambda steps: self.offer_during(None, self.stepping.nudged(float(self.value), steps)))
        self.entry.setAlignment(Qt.AlignmentFlag.AlignRight)

    def display(self, value: Value) -> None:
        super().display(value)
        self.entry.display(_shortened(value))


class SliderField(NumberField):
    def __init__(self, parameter: Parameter) -> None:
        super().__init__(parameter)
        self.slider = _Slider()
        self.slider.setAccessibleName(parameter.title)
        self.slider.setRange(0, self.stepping.last)
        self.slider.setPageStep(max(1, self.stepping.last // 10))
        self.slider.valueChanged.connect(lambda stop: self.offer_during(self.slider.drag, self.stepping.value_at(stop)))
        self.entry.setFixedWidth(0)
        stops = (0, 1, self.stepping.last - 1, self.stepping.last)
        self._make_room("0.0000", *(_shortened(self.stepping.value_at(stop)) for stop in stops))
        self.row.addWidget(self.slider, 1)
        self.row.addWidget(self.entry)

    def display(self, value: Value) -> None:
        super().display(value)
        self.slider.blockSignals(True)
        self.slider.setValue(self.stepping.stop_at(float(value)))
        self.slider.blockSignals(False)
        self._make_room(_shortened(value))

    def _make_room(self, *texts: str) -> None:
        """A number that is cut off is a wrong number. The entry only grows, so that the slider holds still."""
        widest = max(map(self.entry.fontMetrics().horizontalAdvance, texts)) + 20
        self.entry.setFixedWidth(max(widest, self.entry.maximumWidth()))


class SeedField(NumberField):
    def __init__(self, parameter: Parameter) -> None:
        super().__init__(parameter)
        self.dice = icon_button("dice", "Roll a new seed", self._roll)
        self.row.addWidget(self.entry, 1)
        self.row.addWidget(self.dice)

    def _roll(self) -> None:
        self.offer((int(self.value) + random.randint(1, LARGEST_ROLLED_SEED)) % (LARGEST_ROLLED_SEED + 1))


class ToggleField(Field):
    def __init__(self, parameter: Parameter) -> None:
        super().__init__(parameter)
        self.box = QCheckBox()
        self.box.setAccessibleName(parameter.title)
        self.box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.box.clicked.connect(self.offer)
        self.row.addWidget(self.box)
        self.row.addStretch()

    def display(self, value: Value) -> None:
        super().display(value)
        self.box.setChecked(bool(value))


class ChoiceField(Field):
    def __init__(self, parameter: Parameter) -> None:
        super().__init__(parameter)
        self.choices = Choices(parameter.title)
        self.choices.addItems([one_line(spell(option)) for option in parameter.options])
        self.choices.activated.connect(lambda index: self.offer(parameter.options[index]))
        self.row.addWidget(self.choices)

    def display(self, value: Value) -> None:
        super().display(value)
        self.choices.setCurrentIndex([spell(option) for option in self.parameter.options].index(spell(value)))


class TextField(Field):
    def __init__(self, parameter: Parameter) -> None:
        super().__init__(parameter)
        self.entry = Entry(self)
        self.row.addWidget(self.entry, 1)

    def display(self, value: Value) -> None:
        super().display(value)
        self.entry.display(plain(str(value)))


class ColorField(TextField):
    def __init__(self, parameter: Parameter) -> None:
        super().__init__(parameter)
        self.swatch = Swatch()
        self.swatch.setAccessibleName(parameter.title)
        self.swatch.picked.connect(self.offer_during)
        self.entry.setFixedWidth(self.fontMetrics().horizontalAdvance("#00000000") + 10)
        self.row.insertWidget(0, self.swatch, 1)

    def display(self, value: Value) -> None:
        super().display(value)
        self.swatch.display(str(value))


FIELDS: dict[Kind, type[Field]] = {
    "slider": SliderField,
    "integer": SliderField,
    "seed": SeedField,
    "toggle": ToggleField,
    "choice": ChoiceField,
    "text": TextField,
    "color": ColorField,
}
