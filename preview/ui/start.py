"""Starting Qt, with a plain message for each way in which that can fail."""

import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from builder_api.render.gl import GraphicsError
from preview.loading import loading
from preview.model.document import Document
from preview.model.settings import Settings

if TYPE_CHECKING:
    from PySide6.QtCore import QMessageLogContext, QtMsgType

WITHOUT_A_WINDOW = "To get a picture without a window: mobs render SCRIPT -o picture.png"
_PACKAGES = (
    "On Debian or Ubuntu the window needs: sudo apt install libegl1 libgl1 libgl1-mesa-dri libglib2.0-0 libdbus-1-3 "
    "libfontconfig1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 fonts-dejavu-core"
    if sys.platform == "linux"
    else "Updating the graphics driver may help."
)


def run_window(document: Document, settings: Settings) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise GraphicsError(f"There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set.\n{WITHOUT_A_WINDOW}")
    with loading():
        try:
            from PySide6.QtCore import qInstallMessageHandler
            from PySide6.QtWidgets import QApplication
        except ImportError as error:
            raise GraphicsError(_with_ways_out(f"Qt could not be loaded ({error}).")) from None
        from preview.ui.main_window import MainWindow
        from preview.ui.theme import apply_theme

        listener = _QtListener()
        qInstallMessageHandler(listener.hear)
        application = QApplication(["mobs"])
        apply_theme(application)
        try:
            window = MainWindow(settings)
        except GraphicsError as error:
            raise GraphicsError(_with_ways_out(str(error))) from None
    listener.is_starting = False
    window.show_document(document)
    window.appear()
    with _closing_on_signals(window.close):
        return application.exec()


@contextmanager
def _closing_on_signals(close: Callable[[], object]) -> Iterator[None]:
    """Ctrl+C in the terminal closes the window as Quit does. Python's handlers cannot run while Qt waits."""
    from PySide6.QtCore import QSocketNotifier

    heard, told = socket.socketpair()
    with heard, told:
        told.setblocking(False)
        signal.set_wakeup_fd(told.fileno())
        for name in {"SIGINT", "SIGTERM", "SIGHUP"} & set(dir(signal)):
            if signal.getsignal(getattr(signal, name)) is not signal.SIG_IGN:
                signal.signal(getattr(signal, name), lambda number, _: signal.signal(number, signal.SIG_DFL))
        notifier = QSocketNotifier(heard.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda *_: (heard.recv(64), close()))
        yield
        notifier.setEnabled(False)
        signal.set_wakeup_fd(-1)


def _with_ways_out(cause: str) -> str:
    return f"{cause}\n{_PACKAGES}\n{WITHOUT_A_WINDOW}"


class _QtListener:
    """Qt aborts after a fatal message, so this is the last chance to explain it."""

    def __init__(self) -> None:
        self.is_starting = True
        self._warnings: list[str] = []

    def hear(self, kind: "QtMsgType", _context: "QMessageLogContext", text: str) -> None:
        if kind.name == "QtFatalMsg":
            if any("could not connect to display" in warning for warning in self._warnings):
                message = f'The display "{os.environ.get("DISPLAY", "")}" does not answer.\n{WITHOUT_A_WINDOW}'
            else:
                message = _with_ways_out(
                    f"The window could not be opened: {[*self._warnings, text][0].splitlines()[0]}"
                )
            print(f"mobs: {message}", file=sys.stderr, flush=True)
            os._exit(1)
        elif self.is_starting:
            self._warnings.append(text)
        else:
            print(text, file=sys.stderr)
