"""A QA day, in a real window: keeping what was seen."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QMessageBox

from preview.model.scenario import Change, read_scenario
from preview.ui.fields import Field
from tests.support import mobs, until
from tests.window.driver import answer_file_dialog, drop_on, pump
from tests.window.hound import HOUND


def finish(writer):
    until(lambda: not writer.errand.is_running, 60, pump)


def save_scenario(ui, path):
    answer_file_dialog(path)
    ui.send("key", "ctrl+s")
    ui.until(path.exists)
    finish(ui.window.scenarios.scenario_writer)


def save_clip(ui, path, **options):
    """`options` go into the dialog's fields."""

    def answer():
        if (dialog := QApplication.activeModalWidget()) and dialog.isActiveWindow():
            for field in dialog.findChildren(Field):
                field.display(options.get(field.parameter.name, field.value))
            QTimer.singleShot(200, lambda: answer_file_dialog(path))
            dialog.findChild(QDialogButtonBox).accepted.emit()
        else:
            QTimer.singleShot(50, answer)

    answer()
    ui.send("key", "ctrl+shift+s")
    writer = ui.window.scenarios.clip_writer
    ui.until(lambda: writer.errand.is_running)
    finish(writer)


def test_a_scenario_opens_on_the_same_frame_warns_of_an_edit_and_runs_as_a_test(open_window, media, tmp_path):
    ui, path = open_window(HOUND), tmp_path / "bugs/Größe.json"
    path.parent.mkdir()
    bar = ui.playback.bar
    ui.type_into(ui.row("fur").field.entry, "sienna")
    ui.type_into(bar.seed.entry, "5")
    ui.point_at(ui.window.viewport)
    ui.send("mousedown", 1, "mousemove_relative", 40, 10, "mouseup", 1, "click", 5, "key", "3", "4")
    ui.type_into(bar.time.entry, "0.5")
    ui.send("key", "ctrl+m", "ctrl+k")
    ui.type_into(bar.time.entry, "0.8")
    ui.click(ui.row("isGiganticSize").field.box)
    for time, is_gigantic in (("0.7", False), ("1", True)):
        ui.type_into(bar.time.entry, time)
        ui.settle()
        assert ui.row("isGiganticSize").field.box.isChecked() == ui.media.report.values["isGiganticSize"] == is_gigantic
    ui.send("key", "ctrl+m")
    ui.settle()
    seen, camera = ui.picture(), ui.window.viewport.camera
    save_scenario(ui, path)
    assert ui.window.statusBar().currentMessage() == f"Saved {path}"
    saved = read_scenario(path)
    assert saved.changes == [Change(0.8, {"isGiganticSize": True})]
    assert [(shot.time, bool(shot.png)) for shot in saved.frames] == [(0.5, True), (1, True)]
    assert saved.trace
    assert ui.meanwhile(mobs, "replay", path).returncode == 0

    ui.window.open(media.write(HOUND.replace("rate=120", "rate=12"), "other.py"))
    ui.settle()
    drop_on(ui.window.viewport, path)
    ui.settle()
    assert (ui.media.clock.now, ui.playback.pause.isChecked(), ui.window.viewport.camera) == (1, True, camera)
    assert np.array_equal(ui.picture(), seen)
    banner = ui.window.scenarios.banner
    assert not banner.isVisible()
    media.write(HOUND.replace("rate=120", "rate=12"))
    ui.until(banner.isVisible)
    assert "has changed" in ui.window.scenarios.warning.text()
    assert ui.meanwhile(mobs, "replay", path).returncode == 1
    media.write(HOUND)
    ui.until(banner.isHidden)


def test_a_clip_is_saved_and_a_damaged_scenario_is_refused(open_window, tmp_path):
    ui, path = open_window(HOUND), tmp_path / "howl.gif"
    ui.send("key", "3")
    save_clip(ui, path)
    with Image.open(path) as clip:
        assert (clip.size, clip.n_frames > 30) == ((480, 360), True)

    (damaged := tmp_path / "damaged.json").write_text('{"format": 1, "scr')
    document = ui.window.document
    drop_on(ui.window.viewport, damaged)
    assert "is damaged" in ui.window.findChild(QMessageBox).text()
    assert ui.window.document is document
