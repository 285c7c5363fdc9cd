"""A row for each of the script's parameters, under its group."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from builder_api.core.parameters import Parameter, Value
from builder_api.script.parts import PARTS
from preview.model.document import Document
from preview.ui.parameter_row import ParameterRow
from preview.ui.parameter_tools import MARGINS, FilterBox, Notice, PresetButton, RollStrip
from preview.ui.theme import icon
from preview.ui.widgets import Hint, KeyKeeper, Scroller, action_button, line_up, one_line, tooltip, without_mnemonics

_CONTROL_ROOM = 210
_LABEL_SHARE = 0.42  # of the panel's width, at most
_NONE_DECLARED = "No parameters. Declare them in class Params(b.Params), and each gets a control here."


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


class ParameterPanel(QWidget):
    """Rows last for as long as their parameter does, so a reload interrupts no drag and no typing."""

    edited = Signal()
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.rows: dict[str, ParameterRow] = {}
        self._headings: dict[str, Heading] = {}
        self._document: Document | None = None
        self._parameters: tuple[Parameter, ...] = ()
        self.preset, self.filter, self.rolling = PresetButton(), FilterBox(), RollStrip()
        self.notice, self.preset_notice = Notice(), Notice()
        self._tools, self._filter_strip, content = QWidget(), QWidget(), QWidget()
        self._tool_row = line_up(self._tools, margins=MARGINS, gap=2)
        self._tool_row.addWidget(self.preset, 1)
        self._tool_row.addSpacing(2)
        line_up(self._filter_strip, margins=MARGINS).addWidget(self.filter)
        self._filter_strip.hide()
        self.filter.textChanged.connect(self._choose_rows)
        self._hint = Hint(_NONE_DECLARED)
        self._hint.setContentsMargins(10, 4, 4, 0)
        self._column = line_up(content, down=True, margins=(3, 0, 4, 6), gap=2)
        self._column.addWidget(self._hint)
        self._column.addStretch()
        self.scroller = Scroller(content)
        outer = line_up(self, down=True, gap=0)
        for strip in (self._tools, self.rolling, self._filter_strip, self.preset_notice, self.notice):
            outer.addWidget(strip)
        outer.addWidget(self.scroller, 1)

    def add_tool(self, action: QAction) -> QToolButton:
        self._tool_row.addWidget(button := action_button(action))
        return button

    def show_filter(self, on: bool) -> None:
        if on:
            self._filter_strip.show()
            self.filter.setFocus()
            self.filter.selectAll()
        else:
            self.filter.clear()
            self.filter.clearFocus()  # or hiding it would pass the focus to a field
            self._filter_strip.hide()

    def discard_typing(self) -> None:
        for row in self.rows.values():
            row.field.discard_typing()

    def finish_typing(self) -> None:
        """What stands in a field counts for a command, even without Enter."""
        if (typing := self.scroller.focusWidget()) and typing.hasFocus():
            typing.clearFocus()

    def refresh(self, document: Document) -> None:
        self._document = document
        if repr(parameters := document.parameters) != repr(self._parameters):  # to ==, 1 and True are the same
            self._parameters = parameters
            self._arrange()
        self._tools.setVisible(bool(parameters))
        values, locked, readers = document.resolved(parameters), set(document.locked), _readers(document)
        for name, row in self.rows.items():
            row.display(values[name], document.is_changed(row.parameter))
            row.display_state(
                is_enabled=row.parameter.is_enabled(values),
                is_locked=name in locked,
                offers_lock=not self.rolling.isHidden(),
            )
            row.display_parts(readers.get(name, None if document.media.report.errors else []))
        for group, heading in self._headings.items():
            heading.setChecked(group in document.folded)
        self._choose_rows()

    def _row(self, parameter: Parameter) -> ParameterRow:
        row = ParameterRow(parameter)
        row.edited.connect(partial(self._set, row))
        row.field.refused.connect(self.refused)
        row.lock.clicked.connect(lambda on: self._lock([parameter], on))
        row.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        row.customContextMenuRequested.connect(lambda place: self._offer(row.mapToGlobal(place), [parameter]))
        return row

    def _set(self, row: ParameterRow, value: Value | None) -> None:
        assert self._document
        self._document.set(row.parameter, value, row.field.gesture)
        self.edited.emit()

    def _lock(self, parameters: Sequence[Parameter], on: bool) -> None:
        assert self._document
        self._document.lock(parameters, on)
        self.refresh(self._document)
        self.edited.emit()

    def _fold(self, group: str, *_: object) -> None:
        assert self._document
        self._document.folded ^= {group}
        self._choose_rows()

    def _lock_all_but(self, parameters: Sequence[Parameter]) -> None:
        self._lock(self._parameters, True)
        self._lock(parameters, False)

    def _offer(self, place: QPoint, these: Sequence[Parameter]) -> None:
        """The menu of a row or a group."""
        assert self._document
        are_locked = {it.name for it in these} <= set(self._document.locked)
        menu = QMenu(self)
        menu.installEventFilter(KeyKeeper(menu))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Un&lock" if are_locked else "&Lock", lambda: self._lock(these, not are_locked))
        menu.addAction("Lock All &Others", lambda: self._lock_all_but(these))
        menu.addAction("Unlock &All", lambda: self._lock(self._parameters, False))
        menu.popup(place)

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

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_labels()

    def _fit_labels(self) -> None:
        widest = max((self.fontMetrics().horizontalAdvance(row.label.text()) for row in self.rows.values()), default=0)
        width = min(widest + 10, round(self.width() * _LABEL_SHARE), self.width() - _CONTROL_ROOM)
        for row in self.rows.values():
            row.label.setFixedWidth(max(width, min(widest + 10, 60)))

    def _heading(self, group: str) -> Heading:
        heading = Heading(group)
        heading.clicked.connect(partial(self._fold, group))
        heading.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        heading.customContextMenuRequested.connect(
            lambda place: self._offer(heading.mapToGlobal(place), [it for it in self._parameters if it.group == group])
        )
        return heading

    def _choose_rows(self) -> None:
        """A filter looks into folded groups too."""
        words = self.filter.text().casefold().split()
        found = {name for name, row in self.rows.items() if _matches(row, words)}
        for name, row in self.rows.items():
            is_folded = not words and row.parameter.group and self._headings[row.parameter.group].isChecked()
            row.setVisible(name in found and not is_folded)
        groups = {self.rows[name].parameter.group for name in found}
        for group, heading in self._headings.items():
            heading.setVisible(group in groups)
        self._hint.setText("No parameter matches the filter." if self.rows else _NONE_DECLARED)
        self._hint.setVisible(not found and bool(self._document and self._document.media.report.outline))


def _readers(document: Document) -> dict[str, list[str]]:
    """By parameter, those of the script's own parts that read it in their latest builds."""
    report = document.media.report
    found: dict[str, list[str]] = {}
    for part in PARTS:
        if report.outline and part in report.outline.parts and part in report.status:
            for name in report.status[part].uses:
                found.setdefault(name, []).append(part)
    return found


def _matches(row: ParameterRow, words: Sequence[str]) -> bool:
    if not words:
        return True
    it = row.parameter
    text = f"{it.name} {it.title} {it.group} {it.help}".casefold()
    tags = [*(row.parts or ()), *["changed"] * (not row.reset.isHidden()), *["locked"] * row.lock.isChecked()]
    return all(word in text or word in tags for word in words)
