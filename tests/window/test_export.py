"""File > Export, and opening what it wrote."""

import pytest
import trimesh
from PySide6.QtWidgets import QMessageBox

from preview.ui.exporting import tell
from tests.support import cube, script
from tests.window.driver import answer_file_dialog, drop_on, pump

PLANK = script("""
    class Params(b.Params):
        length = b.slider(1, 0.5, 3)
    def mesh(p):
        return b.box(p.length, 1, 1).bind(b.skeleton([b.joint("hub")]), "hub")
    def texture():
        return b.Material("blue", unlit=True)
    def animations():
        return {"spin": b.keys("hub", rotate={0: (0, 0, 0), 1: (0, 90, 0)})}
""")


def export(ui, target):
    """What the window then says in a message, if anything."""
    exporter = ui.window.exporter
    exporter.start(target)
    ui.until(lambda: not exporter.errand.is_running)
    boxes = ui.window.findChildren(QMessageBox)
    said = "".join(box.text() for box in boxes)
    for box in boxes:
        box.close()
    pump(0.05)
    return said


def test_the_dialog_exports_the_values_in_the_panel_and_the_file_opens_again(open_window, tmp_path):
    ui = open_window(PLANK)
    ui.type_into(ui.row("length").field.entry, "2,5")
    ui.window.document._object.appearance["gone"] = 1
    answer_file_dialog(tmp_path / "plank")
    ui.send("key", "ctrl+shift+e")
    ui.until(lambda: ui.window.statusBar().currentMessage() == f"Exported {tmp_path / 'plank.glb'}")
    assert trimesh.load(tmp_path / "plank.glb").extents == pytest.approx([2.5, 1, 1])
    drop_on(ui.window.viewport, tmp_path / "plank.glb")
    assert ui.until(lambda: ui.window.header.title.text() == "plank.glb" and "2.5" in ui.window.measures.text())
    assert ui.sees("blue")


def test_losses_and_failures_are_told(open_window, media, tmp_path):
    ui = open_window(PLANK)
    assert "animation" in export(ui, tmp_path / "plank.obj").lower()
    assert (tmp_path / "plank.obj").exists()
    assert "plank.xyz was not exported" in export(ui, tmp_path / "plank.xyz")
    assert "was not exported" in export(ui, tmp_path / "plank.obj" / "plank.glb")
    tell(ui.window, "Export", "Much was lost.", [f"Loss {n} " + "and so on " * 15 for n in range(24)])
    box = ui.window.findChild(QMessageBox)
    assert (box.height() < 480, "Loss 23" in box.detailedText()) == (True, True)
    box.close()
    media.write(cube() + "1 / 0")
    ui.until(ui.console)
    assert "thing.py:6" in export(ui, tmp_path / "stale.glb")
    assert not (tmp_path / "stale.glb").exists()
    ui.window.exporter.start(tmp_path / "stale.glb")
    ui.window.close()
    ui.until(lambda: ui.window.findChild(QMessageBox))
    assert ui.window.isVisible()


def test_the_window_runs_on_during_a_slow_export_and_closing_waits_for_it(open_window, tmp_path):
    ui = open_window(cube() + "def mesh(): return b.box(1, 1, min(1, sum(range(60_000_000))))", settle=False)
    ui.window.exporter.start(tmp_path / "slow.glb")
    pump(0.1)
    assert ui.window.exporter.errand.is_running
    ui.window.close()
    assert (ui.window.isVisible(), ui.window.writing.text()[:17]) == (True, "Writing slow.glb…")
    ui.until(ui.window.isHidden)
    assert (tmp_path / "slow.glb").exists()
