"""Drives a real window with real X events, and looks at it through the X server."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from PIL import ImageGrab
from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from tests.support import until

COLORS = {"red": (255, 0, 0), "lime": (0, 255, 0), "blue": (0, 0, 255), "grey": (128, 128, 128)}


def pump(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def screen(display, box=None):
    return np.array(ImageGrab.grab(box, xdisplay=display)).astype(int)


def area_of(pixels, color):
    return int((pixels == COLORS[color]).all(axis=2).sum())


def xdotool(display, *words):
    command = ["xdotool", *map(str, words)]
    return subprocess.run(command, env=os.environ | {"DISPLAY": display}, capture_output=True, text=True).stdout.strip()


def drop_on(target, path):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(path)])
    drop = QDropEvent(
        QPointF(9, 9), Qt.DropAction.CopyAction, dropped, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    )
    QApplication.sendEvent(target, drop)


def answer_file_dialog(path):
    """Type it into the next one that opens."""
    dialog = QApplication.activeModalWidget()
    if dialog and dialog.isActiveWindow():
        dialog.focusWidget().setText(str(path))
        dialog.accept()
    else:
        QTimer.singleShot(50, lambda: answer_file_dialog(path))


class Driver:
    def __init__(self, window, display):
        self.window, self.display = window, display

    @property
    def media(self):
        return self.window.document.media

    def until(self, condition):
        return until(condition, pause=pump)

    def meanwhile(self, work, *arguments):
        """Do something slow while the window goes on running."""
        with ThreadPoolExecutor() as pool:
            future = pool.submit(work, *arguments)
            self.until(future.done)
            return future.result()

    def settle(self):
        """The panels follow a build a moment later, and those for signals then change the picture's size."""
        window, size = self.window, None
        while size != window.viewport.size():
            size = window.viewport.size()
            self.until(lambda: self.media.wait(0) and window.viewport.is_at_rest and not window._panel_timer.isActive())
            pump(0.1)

    def picture(self):
        viewport = self.window.viewport
        corner = viewport.mapToGlobal(QPoint())
        return screen(
            self.display, (corner.x(), corner.y(), corner.x() + viewport.width(), corner.y() + viewport.height())
        )

    def area(self, color):
        return area_of(self.picture(), color)

    def sees(self, color):
        return self.until(lambda: self.area(color) > 2000)

    def send(self, *words):
        self.meanwhile(xdotool, self.display, *words)
        pump(0.05)

    def point_at(self, widget, right=0.5, down=0.5):
        place = widget.mapToGlobal(QPoint(round(right * (widget.width() - 1)), round(down * (widget.height() - 1))))
        self.send("mousemove", place.x(), place.y())

    def click(self, widget, right=0.5, down=0.5):
        self.point_at(widget, right, down)
        self.send("click", 1)

    def type_into(self, entry, text):
        self.click(entry)
        self.send("key", "ctrl+a", "type", "--", text)
        self.send("key", "Return")

    def row(self, name):
        return self.until(lambda: self.window.parameters.rows.get(name))

    def console(self):
        return self.window.console.toPlainText()

    @property
    def playback(self):
        return self.window.playback

    def traced(self, words):
        """The trace's line that reads so, once there is one."""
        return self.until(
            lambda: next((it for it in self.playback.log.lines if " ".join(it[1:]).strip() == words), None)
        )
