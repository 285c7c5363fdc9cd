"""Ways of opening a script, and what is remembered."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QDockWidget

from preview.model.settings import Settings
from tests.support import children, cube
from tests.window.driver import answer_file_dialog, drop_on, pump


def test_by_dialog_by_drop_and_from_the_recent_files(open_window, media):
    others = set(children())
    ui = open_window(cube())
    blue, lime = media.write(cube(color="blue"), "R&D.py"), media.write(cube(30, "lime"), "lime.py")

    answer_file_dialog(blue)
    ui.send("key", "ctrl+o")
    assert ui.sees("blue")

    drop_on(ui.window.viewport, lime)
    assert ui.sees("lime")

    recent = ui.window.commands.recent
    recent.aboutToShow.emit()
    assert [action.text().rpartition("/")[2] for action in recent.actions()] == ["lime.py", "R&&D.py", "thing.py"]
    recent.actions()[2].trigger()
    assert ui.sees("red")
    assert ui.until(lambda: len(set(children()) - others) <= 2)


def test_docks_are_remembered_and_floating_one_keeps_the_picture(open_window):
    ui = open_window(cube())
    ui.window.findChild(QDockWidget, "Parts").close()
    signals = ui.window.findChild(QDockWidget, "Signals")
    signals.setFloating(True)
    signals.setGeometry(QRect(ui.window.viewport.mapToGlobal(QPoint(200, 0)), QSize(250, 150)))
    ui.window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, ui.window.findChild(QDockWidget, "Console"))
    ui.window.resize(1000, 700)
    ui.window.commands.on_top.trigger()
    pump(0.3)
    assert ui.sees("red")
    ui.window.close()
    ui = open_window(cube())
    assert ui.sees("red")
    window = ui.window
    assert window.windowHandle().flags() & Qt.WindowType.WindowStaysOnTopHint
    assert (window.width(), window.height()) == (1000, 700)
    assert not window.findChild(QDockWidget, "Parts").isVisible()
    assert window.findChild(QDockWidget, "Signals").isFloating()
    assert ui.until(lambda: (ui.picture() == (0x22, 0x24, 0x28)).all(axis=2).sum() > 15_000)  # in front of the picture
    assert window.dockWidgetArea(window.findChild(QDockWidget, "Console")) == Qt.DockWidgetArea.LeftDockWidgetArea


def test_a_damaged_settings_file_is_set_aside(open_window, tmp_path):
    path = tmp_path / "home/config/mobs/settings.json"
    path.parent.mkdir(parents=True)
    for damage in (b'{"recent": [{"scr', b"\xff\xfe\0", b'{"recent": 5}'):
        path.write_bytes(damage)
        assert Settings.load() == Settings()
        assert path.with_suffix(".damaged").read_bytes() == damage
    path.write_text('{"geometry": "AAAA", "docks": "AAAA", "recent": [{"script": "gone.py"}]}')
    assert open_window(cube()).sees("red")
