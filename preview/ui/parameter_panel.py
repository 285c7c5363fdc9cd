"""A row for each of the script's parameters, under its group."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from builder_api.core.parameters import Parameter, Value, spell
from preview.model.document import Document
from preview.ui.fields import FIELDS
from preview.ui.theme import icon
from preview.ui.widgets import (
    Hint,
    Label,
    Scroller,
    icon_button,
    line_up,
    one_line,
    restyle,
    tooltip,
    without_mnemonics,
)

_CONTROL_ROOM = 210
_LABEL_SHARE = 0.42  # of the panel's width, at most


class Row(QWidget):
    edited = Signal(object)
    """The new value, or None for a reset."""

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.parameter = parameter
        self.label, self.field = Label(parameter.title, "name"), FIELDS[parameter.type](parameter)
        self.reset = icon_button(
            "reset", f"Reset to {spell(parameter.default) or 'nothing'}", lambda: self._change(None)
        )
        keeps_room = self.reset.sizePolicy()
        keeps_room.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(keeps_room)
        self.field.edited.connect(self._change)
        facts = f"{parameter.name}: {parameter.allowed}" if parameter.is_numeric else parameter.name
        self.setToolTip(tooltip("\n".join(filter(None, (parameter.title, parameter.help, facts)))))
        self.setStatusTip(one_line(parameter.help))
        row = line_up(self)
        row.addWidget(self.label)
        row.addWidget(self.field, 1)
        row.addWidget(self.reset)

    def display(self, value: Value, is_changed: bool) -> None:
        self.field.display(value)
        self.reset.setVisible(is_changed)
        restyle(self.label, "changed", is_changed)

    def _change(self, value: Value | None) -> None:
        self.edited.emit(value)
        self.field.discard_typing()
        self.display(self.parameter.default if value is None else value, value is not None)


class Heading(QToolButton):
    """A click folds its group."""

    def __init__(self, group: str) -> None:
        super().__init__()
        self.setProperty("role", "heading")
        self.setText(
            without_mnemonics(self.fontMetrics().elidedText(one_line(group), Qt.TextElideMode.ElideRight, 190))
        )
        self.setToolTip(tooltip(group))
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setIcon(icon("down"))
        self.toggled.connect(lambda folded: self.setIcon(icon("right" if folded else "down")))


class ParameterPanel(Scroller):
    """Rows last for as long as their parameter does, so a reload interrupts no drag and no typing."""

    edited = Signal()
    refused = Signal(str)

    def __init__(self) -> None:
        content = QWidget()
        super().__init__(content)
        self.rows: dict[str, Row] = {}
        self._headings: dict[str, Heading] = {}
        self._document: Document | None = None
        self._parameters: tuple[Parameter, ...] = ()
        self._hint = Hint("No parameters. Declare them in class Params(b.Params), and each gets a control here.")
        self._column = line_up(content, down=True, margins=(12, 6, 4, 10), gap=4)
        self._column.addWidget(self._hint)
        self._column.addStretch()

    def refresh(self, document: Document) -> None:
        self._document = document
        if repr(parameters := document.parameters) != repr(self._parameters):  # to ==, 1 and True are the same
            self._parameters = parameters
            self._arrange()
        self._hint.setVisible(not parameters and document.media.report.outline is not None)
        values = document.resolved(parameters)
        for name, row in self.rows.items():
            row.display(values[name], document.is_changed(row.parameter))

    def _row(self, parameter: Parameter) -> Row:
        row = Row(parameter)
        row.edited.connect(partial(self._set, parameter))
        row.field.refused.connect(self.refused)
        return row

    def _set(self, parameter: Parameter, value: Value | None) -> None:
        assert self._document
        self._document.set(parameter, value)
        self.edited.emit()

    def _arrange(self) -> None:
        before: list[QWidget] = [*self.rows.values(), *self._headings.values()]
        kept = {repr(row.parameter): row for row in self.rows.values()}
        self.rows = {p.name: kept.get(repr(p)) or self._row(p) for p in self._parameters}
        groups = dict.fromkeys(parameter.group for parameter in self._parameters if parameter.group)
        self._headings = {group: self._headings.get(group) or self._heading(group) for group in groups}
        ordered: list[QWidget] = []
        for group in ("", *groups):
            ordered += [self._headings[group]] if group else []
            ordered += [row for row in self.rows.values() if row.parameter.group == group]
        for widget in before:
            self._column.removeWidget(widget)
            if widget not in ordered:
                widget.hide()
                widget.deleteLater()
        for index, widget in enumerate(ordered):
            self._column.insertWidget(index, widget)
        controls = [inner for widget in ordered for inner in (widget, *widget.findChildren(QWidget))]
        for first, second in pairwise(
            c for c in controls if c.focusPolicy() & Qt.FocusPolicy.TabFocus and c.window() is self.window()
        ):
            self.setTabOrder(first, second)
        self._fit_labels()
        self._fold()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_labels()

    def _fit_labels(self) -> None:
        widest = max((self.fontMetrics().horizontalAdvance(row.label.text()) for row in self.rows.values()), default=0)
        width = min(widest + 6, round(self.width() * _LABEL_SHARE), self.width() - _CONTROL_ROOM)
        for row in self.rows.values():
            row.label.setFixedWidth(max(width, min(widest + 6, 60)))

    def _heading(self, group: str) -> Heading:
        heading = Heading(group)
        heading.toggled.connect(self._fold)
        return heading

    def _fold(self) -> None:
        for row in self.rows.values():
            row.setVisible(not (row.parameter.group and self._headings[row.parameter.group].isChecked()))
