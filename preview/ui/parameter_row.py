"""One parameter: its name, its control and its reset; in the panel also its lock and the parts that it rebuilds."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton, QWidget

from builder_api.core.parameters import Parameter, Value, spell
from preview.ui.fields import FIELDS
from preview.ui.theme import COLORS, color, icon
from preview.ui.widgets import Label, icon_button, line_up, one_line, restyle, tooltip

_TINTS = {
    "mesh": "text",
    "texture": "change",
    "animations": "clip",
    "sounds": "sound",
    "particles": "particles",
    "triggers": "error",
    "description": "good",
    "icon": "warning",
    "sprite": "muted",
}
_DOT, _DOT_GAP = 3, 2


def _keeping_its_room(button: QToolButton) -> QToolButton:
    policy = button.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    button.setSizePolicy(policy)
    return button


class Row(QWidget):
    edited = Signal(object)
    """The new value, or None for a reset."""

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.parameter = parameter
        self.label, self.field = Label(parameter.title, "name"), FIELDS[parameter.type](parameter)
        tip = f"Reset to {spell(parameter.default) or 'nothing'}"
        self.reset = _keeping_its_room(icon_button("reset", tip, lambda: self._change(None)))
        self.field.edited.connect(self._change)
        facts = f"{parameter.name}: {parameter.allowed}" if parameter.is_numeric else parameter.name
        self._about = [it for it in (parameter.title, parameter.help, facts) if it]
        self.setToolTip(tooltip("\n".join(self._about)))
        self.setStatusTip(one_line(parameter.help))
        self._line = line_up(self)
        self._line.addWidget(self.label)
        self._line.addWidget(self.field, 1)
        self._line.addWidget(self.reset)

    def display(self, value: Value, is_changed: bool) -> None:
        self.field.display(value)
        self.reset.setVisible(is_changed)
        restyle(self.label, "changed", is_changed)

    def _change(self, value: Value | None) -> None:
        self.edited.emit(value)
        self.field.discard_typing()
        self.display(self.parameter.default if value is None else value, value is not None)


class ParameterRow(Row):
    """A coloured dot under the name stands for each part that reads the value. The tooltip names them."""

    def __init__(self, parameter: Parameter) -> None:
        super().__init__(parameter)
        self.parts: Sequence[str] | None = None
        """None while that is not known."""
        self._offers_lock, self._lock_picture = False, ""
        self.lock = _keeping_its_room(QToolButton())
        self.lock.setProperty("role", "lock")
        self.lock.setCheckable(True)
        self.lock.setIconSize(QSize(13, 13))
        self.lock.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.lock.setAccessibleName(f"Lock {one_line(parameter.title)}")
        self.lock.setToolTip(tooltip("A locked value stays when the others are rolled"))
        self._line.insertWidget(0, self.lock)
        self._line.setSpacing(2)
        self._show_lock()
        self._describe()

    def display_state(self, *, is_enabled: bool, is_locked: bool, offers_lock: bool) -> None:
        if is_enabled != self.field.isEnabled():
            self.field.setEnabled(is_enabled)
            self.label.setEnabled(is_enabled)
        self._offers_lock = offers_lock
        self.lock.setChecked(is_locked)
        self._show_lock()

    def display_parts(self, parts: Sequence[str] | None) -> None:
        if parts != self.parts:
            self.parts = parts
            self._describe()
            self.update()

    def enterEvent(self, event: QEvent) -> None:
        self._show_lock()

    def leaveEvent(self, event: QEvent) -> None:
        self._show_lock()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(0.6 if self.field.isEnabled() else 0.25)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            top = min(self.height() - _DOT, (self.height() + self.fontMetrics().height()) // 2 + 2)
            for index, part in enumerate(self.parts or ()):
                painter.setBrush(color(_TINTS[part]))
                painter.drawEllipse(QRectF(self.label.x() + 1 + index * (_DOT + _DOT_GAP), top, _DOT, _DOT))

    def _show_lock(self) -> None:
        is_shown = self.lock.isChecked() or self._offers_lock or self.underMouse()
        if is_shown and (picture := "locked" if self.lock.isChecked() else "unlocked") != self._lock_picture:
            self._lock_picture = picture
            self.lock.setIcon(icon(picture))
        self.lock.setVisible(is_shown)

    def _describe(self) -> None:
        when = f"Available when {self.parameter.when}" if self.parameter.when else ""
        rebuilds = f"Rebuilds {', '.join(self.parts)}" if self.parts else "No part reads it at these values"
        rebuilds *= self.parts is not None
        dots = (f"<br><b style='color: {COLORS[_TINTS[it]]}'>\N{BULLET}</b> {it}" for it in self.parts or ())
        legend = f"<p>Rebuilds{''.join(dots)}</p>" if self.parts else tooltip(rebuilds)
        self.setToolTip(tooltip("\n".join(filter(None, (*self._about, when)))) + legend)
        self.setStatusTip(one_line(" \N{MIDDLE DOT} ".join(filter(None, (self.parameter.help, when, rebuilds)))))
