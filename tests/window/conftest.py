import os

import pytest
from PySide6.QtWidgets import QApplication

from preview.model.document import Document
from preview.model.settings import Settings
from preview.ui.main_window import MainWindow
from preview.ui.theme import apply_theme
from tests.window.driver import Driver, pump


@pytest.fixture(scope="session")
def qapp(display):
    os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb")
    application = QApplication([])
    del os.environ["QT_QPA_PLATFORM"]
    application.setQuitOnLastWindowClosed(False)
    apply_theme(application)
    return application


@pytest.fixture
def open_window(qapp, display, media):
    """Opens a path, or a script's text. pytest-qt fails the test if any slot raises."""
    windows = []

    def opened(script, *, settle=True):
        window = MainWindow(Settings.load())
        windows.append(window)
        window.show_document(Document(media.write(script) if isinstance(script, str) else script))
        window.appear()
        driver = Driver(window, display)
        driver.until(lambda: window.isActiveWindow() and window.viewport.isExposed())
        if settle:
            driver.settle()
        return driver

    yield opened
    for window in windows:
        window.close()
        window.deleteLater()
    pump(0.02)
