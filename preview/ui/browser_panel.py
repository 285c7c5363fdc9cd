"""The media root's scripts, to search and to open."""

from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from builder_api.core.text import counted
from builder_api.library import MediaObject
from preview.model.catalogue import Entry, find_entries
from preview.model.document import Document
from preview.model.shelf import Shelf
from preview.ui.docks import is_in_view
from preview.ui.errands import Errand
from preview.ui.script_list import ScriptList
from preview.ui.theme import icon
from preview.ui.widgets import Label, line_up, tooltip

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_NEWS_MS = 120  # news is taken in batches
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Panel(QWidget):
    """The search field keeps the focus, and passes the arrow keys on to the list."""

    _news_came = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self.search = QLineEdit(placeholderText="Search names and descriptions")
        self.search.setAccessibleName("Search scripts")
        self.search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.search.addAction(icon("browse"), QLineEdit.ActionPosition.LeadingPosition)
        self.shelf = self._shelf_for(window.document)
        self.list, self.count = ScriptList(self.shelf), Label(role="muted")
        column = line_up(self, down=True, margins=(0, 2, 0, 6))
        for widget, inset in ((self.search, 10), (self.list, 0), (self.count, 12)):
            line_up(holder := QWidget(), margins=(inset, 0, inset, 0)).addWidget(widget)
            column.addWidget(holder, int(widget is self.list))
        self.setFocusProxy(self.search)

        self._news_timer = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._news_timer.timeout.connect(self._take_news)
        self._news_came.connect(self._take_news_soon, Qt.ConnectionType.QueuedConnection)
        self._lister = Errand(self)
        self._lister.finished.connect(self._take_listing)
        self._opens_when_listed = False
        self._followed: MediaObject | None = None
        self.search.textChanged.connect(lambda _: self._show_matches(is_new_search=True))
        self.search.returnPressed.connect(self._open_current)
        self.list.chosen.connect(self._open)
        window.docks["Browser"].visibilityChanged.connect(self._pause_if_hidden)
        for watched in (self.search, window.docks.switches["Browser"]):
            watched.installEventFilter(self)

    def refresh(self, document: Document) -> None:
        if (self.shelf.root, self.shelf.scripts) != (document.library.root, document.library.scripts):
            self.shelf.stop()
            self.shelf = self.list.shelf = self._shelf_for(document)
            self.search.clear()
            self._show_matches(is_new_search=True)
        shelf = self.shelf
        if shelf.entries is None and not self._lister.is_running:  # the indexer takes a moment to start
            self._lister.start(partial(_listing, shelf))
        if self._followed is not document.media:
            self._followed = document.media
            document.media.on_report(self._give_way)
        self.list.mark_open(document.path)
        shelf.start()

    def end(self) -> None:
        self._lister.blockSignals(True)
        self.shelf.close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Shortcut and is_in_view(self) and not self.search.hasFocus():
            self.activateWindow()
            self.search.setFocus(Qt.FocusReason.ShortcutFocusReason)  # the key closes the panel only from here
            return True
        if event.type() == QEvent.Type.FocusIn:
            self.search.selectAll()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in _LIST_KEYS:
                return QApplication.sendEvent(self.list, event)
            if event.key() == Qt.Key.Key_Escape:
                self.search.clear() if self.search.text() else self._leave()
                return True
        return False

    def _shelf_for(self, document: Document) -> Shelf:
        return Shelf(document.library.root, document.library.scripts, self._news_came.emit)

    def _give_way(self) -> None:
        """On the library's thread, before its build begins."""
        if self._followed and self._followed.report.is_building:
            self.shelf.give_way()

    def _pause_if_hidden(self, is_visible: bool) -> None:
        if not is_visible:
            self.shelf.stop()
            if self.search.hasFocus():
                self._leave()

    def _take_listing(self, outcome: "Future[tuple[Shelf, list[Entry]]]") -> None:
        shelf, entries = outcome.result()
        if shelf.entries is None:
            shelf.entries = entries
        self._show_matches()

    def _take_news_soon(self) -> None:
        if not self._news_timer.isActive():
            self._news_timer.start()

    def _take_news(self) -> None:
        self.list.show_changes(self.shelf.take_news())
        self._show_matches()

    def _show_matches(self, *, is_new_search: bool = False) -> None:
        shelf, query = self.shelf, self.search.text().strip()
        self.list.show_entries(matches := shelf.matching(query), from_the_top=is_new_search and bool(query))
        states = [card.state for card in shelf.cards.values()]
        total, broken = len(shelf.entries or ()), states.count("failed")
        left = total - broken - states.count("built")
        words = [f"{len(matches):,} of " * bool(query) + counted(total, "script")]
        words += [f"{broken:,} broken"] * bool(broken) + [f"{left:,} to draw"] * bool(left)
        if shelf.has_failed:
            words = ["Stopped by a fault. Reopen this panel."]
        self.count.setText("" if shelf.entries is None else "  \N{MIDDLE DOT}  ".join(words))
        self.count.setToolTip(tooltip(str(shelf.scripts)))
        if self._opens_when_listed and shelf.entries is not None:
            self._open_current()

    def _open_current(self) -> None:
        self._opens_when_listed = self.shelf.entries is None
        if entry := self.list.current:
            self._open(entry)

    def _open(self, entry: Entry) -> None:
        document = self._window.document
        if entry.path != document.path:
            # Where no media_objects/ marks the root, a script in a sub-folder would take that folder for it.
            is_unmarked = self.shelf.root == self.shelf.scripts
            self._window.open(entry.path, document.media_root or (self.shelf.root if is_unmarked else None))
        self._leave()

    def _leave(self) -> None:
        """So that keys reach the picture and the signals again."""
        if middle := self._window.centralWidget():
            middle.setFocus()


def _listing(shelf: Shelf) -> tuple[Shelf, list[Entry]]:
    return shelf, find_entries(shelf.root, shelf.scripts)
