"""The strip above the picture: what is shown, whether it is current, and the view buttons."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from builder_api.library import BuildError
from preview.model.document import Document
from preview.model.messages import current_errors
from preview.ui.widgets import Label, action_button, line_up, restyle, show_what_fits, tooltip

_ROOM_FOR_WORDS = 0.45  # of the width, at least


class ButtonGroup(NamedTuple):
    actions: list[QAction]
    rank: int
    """In a narrow window, the highest goes first. The menus still have it all."""


class Header(QFrame):
    place_chosen = Signal(str, int)

    def __init__(self, button_groups: Iterable[ButtonGroup]) -> None:
        super().__init__()
        self.setObjectName("header")
        self.title, self.badge, self.note = Label(role="title"), Label(role="badge"), Label(role="muted")
        self.badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._error: BuildError | None = None
        self._earlier = ""
        row = line_up(self, margins=(12, 4, 6, 4), gap=2)
        for label in (self.title, self.badge, self.note):
            row.addWidget(label, stretch=int(label is self.note))
            row.addSpacing(8)
        self._groups: dict[int, QWidget] = {}
        for actions, rank in button_groups:
            group = self._groups[rank] = QWidget()
            buttons = line_up(group, margins=(10, 0, 0, 0), gap=2)
            for action in actions:
                buttons.addWidget(action_button(action))
            row.addWidget(group)
        self.setMinimumWidth(1)  # or the buttons would keep the window from narrowing

    def resizeEvent(self, event: QResizeEvent) -> None:
        show_what_fits((group for _, group in sorted(self._groups.items())), self.width() * (1 - _ROOM_FOR_WORDS))

    def mark_as_earlier(self, note: str, document: Document) -> None:
        """Say that the picture is of an earlier build: `note` follows the word "Before". "" ends that."""
        self._earlier = note
        self.refresh(document)

    def refresh(self, document: Document) -> None:
        media = document.media
        errors = [] if self._earlier else current_errors(media.report)
        self._error = errors[0] if errors else None
        self.note.setCursor(Qt.CursorShape.PointingHandCursor if errors else Qt.CursorShape.ArrowCursor)
        self.title.setText(document.path.name)
        self.title.setToolTip(tooltip(str(document.path)))
        if self._earlier:
            badge, note = "Before", self._earlier
        elif errors and errors[0] in media.report.mistakes:  # these come last, and stop no part
            badge, note = "Error", _briefly(errors[0], document)
        elif errors:
            badge, note = "Stale" if "mesh" in media.parts else "Failed", _briefly(errors[0], document)
        elif media.report.is_preparing:
            badge, note = "Preparing", "Compiling Mobs's kernels for this machine. That is needed only once."
        elif media.report.is_building or not media.parts:
            badge, note = "Building", media.description
        elif not len(media.mesh.triangles):
            badge, note = "", "There is nothing to draw. Give the script a mesh or a texture."
        else:
            badge, note = "", media.description
        self.badge.setText(badge)
        self.badge.setVisible(bool(badge))
        self.note.setText(note)
        self.note.setToolTip(tooltip(str(self._error or note)))
        for widget in (self, self.badge, self.note):
            restyle(widget, "alarm", bool(errors))
            restyle(widget, "earlier", bool(self._earlier))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._error and self.note.geometry().contains(event.position().toPoint()):
            self.place_chosen.emit(self._error.file, self._error.line or 1)


def _briefly(error: BuildError, document: Document) -> str:
    """The strip names the script already, and has little room."""
    return f"Line {error.line}: {error.message}" if error.line and error.file == document.name else str(error)
