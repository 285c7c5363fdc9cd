"""Errors, warnings and printed output. A click on a place opens it in the editor."""

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QFontDatabase, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QTextBrowser

from builder_api.core.errors import TraceLine
from builder_api.core.text import plain
from preview.model.document import Document
from preview.model.messages import Message, messages
from preview.ui.theme import color


class Console(QTextBrowser):
    place_chosen = Signal(str, int)

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setPlaceholderText("Errors and printed output appear here.")
        self.document().setUndoRedoEnabled(False)
        self.document().setDocumentMargin(10)
        self.anchorClicked.connect(self._follow)
        self._shown: list[Message] = []
        self._places: list[TraceLine] = []

    def refresh(self, document: Document) -> None:
        if (current := messages(document)) == self._shown:
            return
        has_new_error = any(message.kind == "error" and message not in self._shown for message in current)
        scrolled = 0 if has_new_error else self.verticalScrollBar().value()
        self._shown, self._places = current, []
        self.document().clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for message in current:
            self._add(cursor, message)
        cursor.endEditBlock()
        self.verticalScrollBar().setValue(scrolled)

    def _add(self, cursor: QTextCursor, message: Message) -> None:
        self._start_line(cursor, gap=8)
        if message.kind == "warning":
            self._write(cursor, message.text, "warning")
        elif message.kind == "printed":
            self._write(cursor, message.part, "muted")
            self._start_line(cursor, indent=14)
            self._write(cursor, message.text, "text", code=True)
        for depth, place in enumerate(message.trace):
            link = f"#{len(self._places)}"
            self._places.append(place)
            if depth:
                self._start_line(cursor, gap=2, indent=14)
                self._write(cursor, "called from ", "muted")
            self._write(
                cursor, f"{place.file}:{place.line}" if place.line else place.file, "accent", link, underline=True
            )
            if not depth:
                self._write(cursor, f": {message.text}", "error", link)
            if place.source and not depth:
                self._start_line(cursor, gap=2, indent=14)
                self._write(cursor, place.source, "text", link, code=True)

    def _start_line(self, cursor: QTextCursor, gap: int = 0, indent: int = 0) -> None:
        block = QTextBlockFormat()
        block.setTopMargin(gap if cursor.position() else 0)
        block.setLeftMargin(indent)
        (cursor.insertBlock if cursor.position() else cursor.setBlockFormat)(block)

    def _write(
        self, cursor: QTextCursor, text: str, tint: str, link: str = "", *, code: bool = False, underline: bool = False
    ) -> None:
        style = QTextCharFormat()
        style.setForeground(color(tint))
        style.setAnchor(bool(link))
        style.setAnchorHref(link)
        style.setFontUnderline(underline)
        if code:
            style.setFontFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
        cursor.insertText(plain(text), style)

    def _follow(self, link: QUrl) -> None:
        place = self._places[int(link.fragment())]
        self.place_chosen.emit(place.file, place.line)
