"""Small widgets that several panels use. Each shows text as text, never as markup."""

import html
from collections.abc import Callable, Iterable
from typing import cast

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QScrollArea,
    QStyledItemDelegate,
    QToolButton,
    QWidget,
)

from builder_api.core.text import plain
from preview.ui.theme import icon


def one_line(text: str) -> str:
    return " ".join(plain(text[:500]).split())


def without_mnemonics(text: str) -> str:
    return one_line(text).replace("&", "&&")


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML if it looks like HTML, so make sure that it is."""
    return f"<p style='white-space: pre-wrap'>{html.escape(plain(text[:2000]))}</p>" if text else ""


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet looks at."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def line_up(
    parent: QWidget, *, down: bool = False, margins: tuple[int, ...] = (0, 0, 0, 0), gap: int = 6
) -> QBoxLayout:
    layout = QBoxLayout(QBoxLayout.Direction.TopToBottom if down else QBoxLayout.Direction.LeftToRight, parent)
    layout.setContentsMargins(*margins)
    layout.setSpacing(gap)
    return layout


def show_what_fits(widgets: Iterable[QWidget], room: float) -> None:
    """Side by side, the first ones first."""
    for widget in widgets:
        room -= widget.sizeHint().width()
        widget.setVisible(room >= 0)


class Label(QLabel):
    """One line, cut short with an ellipsis where it has no room. Names often differ at their end, so they keep it."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def sizeHint(self) -> QSize:
        """Qt rounds the text's width down, and at exactly that width it would be cut."""
        return super().sizeHint() + QSize(1, 0)

    def setText(self, text: str) -> None:
        super().setText(one_line(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        cut = Qt.TextElideMode.ElideMiddle if self.property("role") == "name" else Qt.TextElideMode.ElideRight
        shown = self.fontMetrics().elidedText(self.text(), cut, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), shown)


class Hint(QLabel):
    """What an empty panel says."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.setProperty("role", "muted")
        self.setWordWrap(True)


class KeyKeeper(QObject):
    """An event filter: what is typed in an open list or menu finds an entry, and is no key of the window's."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        typed = cast(QKeyEvent, event).text() if event.type() == QEvent.Type.ShortcutOverride else ""
        is_offered = bool(typed) and typed.isprintable()  # a list learns of Enter from this very event
        if is_offered:
            event.accept()
        return is_offered


class Choices(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.view().installEventFilter(KeyKeeper(self))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class Scroller(QScrollArea):
    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)


class Painted(QAbstractScrollArea):
    """A panel that paints itself, and scrolls up and down."""

    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def scroll_over(self, length: int, room: int, step: int) -> None:
        bar = self.verticalScrollBar()
        bar.setRange(0, max(length - room, 0))
        bar.setPageStep(room)
        bar.setSingleStep(step)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()


def icon_button(name: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon(name))
    button.setToolTip(tooltip(tip))
    button.setAccessibleName(tip)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: clicked())
    return button


def action_button(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setIconSize(QSize(18, 18))
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setProperty("opens", action.menu() is not None)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button
