"""Slow work, off the Qt thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal


class Errand(QObject):
    """Runs one piece of work at a time. `finished` gives a Future that holds its result or its error."""

    finished = Signal(object)
    _returned = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_running = False
        self._returned.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    def start(self, work: Callable[[], object]) -> None:
        self.is_running = True
        threading.Thread(target=self._run, args=[work], name="errand").start()

    def _run(self, work: Callable[[], object]) -> None:
        outcome: Future[Any] = Future()
        try:
            outcome.set_result(work())
        except Exception as error:  # raised again on the Qt thread
            outcome.set_exception(error)
        with suppress(RuntimeError):  # the window has gone meanwhile
            self._returned.emit(outcome)

    def _finish(self, outcome: "Future[Any]") -> None:
        self.is_running = False
        self.finished.emit(outcome)
