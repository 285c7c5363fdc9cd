"""What the window does with a broken script."""

import os
import signal

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QWidget

from preview.model.editor import editor_command
from tests.support import children, cube, script

BLUE = "\ndef texture(): return b.Material('blue', unlit=True)"
FAULTS = {
    "def mesh(:": "thing.py:2: SyntaxError",
    "def mesh():\n  return 1 / 0": "thing.py:3: ZeroDivisionError",
    "def mesh():\n  return 'a' * 2, 3": "thing.py:3: mesh must return a Mesh",
    "def mesh():\n  return b.box(1, 1, float('nan'))": "thing.py:3: depth is NaN",
    "import os": 'thing.py:2: Scripts cannot import "os"',
    "def mesh():\n  open('fur.png')": "b.load_texture",
    "def mesh():\n  b.load_texture('../fur.png')": "outside the media root",
    "def mesh():\n  return mesh()": "thing.py:3: RecursionError",
    "def mesh():\n  return [0] * 10**11": "thing.py:3: Out of memory",
}


def test_the_last_good_picture_stays_marked_stale_until_a_good_save(open_window, media):
    ui = open_window(cube())
    header, before = ui.window.header, ui.picture()
    for body, message in FAULTS.items():
        media.write(script(body + BLUE))
        ui.until(lambda message=message: message in ui.console())
        assert np.array_equal(ui.picture(), before)
        assert (header.badge.text(), header.badge.isVisible()) == ("Stale", True)
        assert message.replace("thing.py:", "Line ") in header.note.text()
        assert ui.window.parts.rows["mesh"].text(1) == "failed"
    media.write(cube(color="lime"))
    ui.sees("lime")
    ui.settle()
    assert (ui.console(), header.badge.isVisible()) == ("", False)


def test_a_script_that_is_broken_from_the_start_is_framed_once_it_works(open_window, media):
    ui = open_window("def mesh(:")
    assert ui.window.header.badge.text() == "Failed"
    media.write(cube(500))
    ui.sees("red")
    assert 0.1 < ui.area("red") / ui.picture()[..., 0].size < 0.5


def test_an_endless_loop_leaves_the_window_responsive_and_the_next_save_replaces_it(open_window, media):
    ui = open_window(cube())
    media.write("def mesh(:")
    ui.until(ui.console)
    for loop, color in (("while True: pass", "blue"), ("sum(range(10**15))", "lime")):
        media.write(script(f"def mesh():\n  {loop}" + BLUE))
        ui.until(lambda: ui.window.parts.rows["mesh"].text(1) == "building")
        before = ui.picture()
        ui.point_at(ui.window.viewport)
        ui.send("mousedown", 1, "mousemove_relative", 60, 10, "mouseup", 1)
        ui.until(lambda before=before: np.abs(ui.picture() - before).mean() > 1)
        assert (ui.window.header.badge.text(), ui.console()) == ("Building", "")
        media.write(cube(color=color))
        assert ui.sees(color)


def test_a_killed_worker_is_reported_and_replaced(open_window, media):
    others = set(children())
    ui = open_window(cube())
    media.write(script("def mesh():\n  while True: pass" + BLUE))
    ui.until(lambda: ui.window.parts.rows["mesh"].text(1) == "building")
    for worker in set(children()) - others:
        os.kill(worker, signal.SIGKILL)
    ui.until(lambda: "thing.py: The process for this build was killed" in ui.console())
    assert ui.area("red")
    media.write(cube(color="blue"))
    assert ui.sees("blue")


def test_reloads_and_errors_never_raise_the_window_take_the_focus_or_open_a_dialog(open_window, media):
    ui = open_window(cube())
    editor = QWidget()
    editor.setGeometry(ui.window.geometry().adjusted(0, 0, -900, -500))
    editor.setStyleSheet("background: #00ff00")
    editor.show()
    ui.until(editor.isActiveWindow)
    ui.sees("lime")
    media.write("def mesh(:")
    ui.until(ui.console)
    media.write(cube(color="blue") + "class Params(b.Params):\n  a = b.text()")
    ui.sees("blue")
    ui.settle()
    assert editor.isActiveWindow()
    assert ui.area("lime") > 2000
    assert {widget for widget in QApplication.topLevelWidgets() if widget.isVisible()} == {ui.window, editor}
    ui.window.commands.on_top.trigger()
    assert ui.until(lambda: ui.area("lime") == 0)
    assert ui.sees("blue")
    editor.close()


def test_a_click_on_an_error_opens_the_editor_at_its_line(open_window, media, tmp_path, monkeypatch):
    editor = tmp_path / "my editor"
    editor.write_text(
        f'#!/bin/sh\nprintf "%s\\n" "$@" > "{tmp_path}/asked.tmp"; mv "{tmp_path}/asked.tmp" "{tmp_path}/asked"'
    )
    editor.chmod(0o755)
    monkeypatch.setenv("VISUAL", str(editor))
    module = media.write("def leg():\n  print('turning')\n  return 1 / 0", "lib/my_legs.py")
    ui = open_window("from lib import my_legs\ndef mesh():\n  return my_legs.leg()")
    assert ui.console().splitlines() == [
        "lib/my_legs.py:3: ZeroDivisionError: division by zero",
        "return 1 / 0",
        "called from thing.py:3",
        "mesh",
        "turning",
    ]
    place = ui.window.console.mapToGlobal(QPoint(40, 18))
    ui.send("mousemove", place.x(), place.y(), "click", 1)
    asked = tmp_path / "asked"
    ui.until(asked.exists)
    assert asked.read_text().splitlines() == ["+3", str(module)]
    asked.unlink()
    ui.click(ui.window.header.note)
    ui.until(asked.exists)
    assert asked.read_text().splitlines() == ["+3", str(module)]


def test_each_editor_is_told_the_line_in_its_own_way(tmp_path, monkeypatch):
    for name in ("code", "vim", "xterm"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    file = tmp_path / "a {line} b.py"
    assert editor_command("code -r", file, 7) == [str(tmp_path / "code"), "-r", "--goto", f"{file}:7"]
    assert editor_command("vim", file, 7) == ["xterm", "-e", str(tmp_path / "vim"), "+7", str(file)]
    assert editor_command("code -l{line} {file}", file, 7)[1:] == ["-l7", str(file)]
