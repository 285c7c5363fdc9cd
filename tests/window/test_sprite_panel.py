"""The sprite panel, from the first sprite to a damaged file."""

import json

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QApplication

from tests.packs.test_format import STORED
from tests.support import script, until
from tests.window.driver import answer_file_dialog, area_of, drop_on, pump, screen

BALL = script("""
    class Params(b.Params):
        shade = b.color("white")
    def mesh():
        return b.sphere(0.5, 16, 8).translate(y=0.5).bind(b.skeleton([b.joint("hub")]), "hub")
    def texture(p):
        return p.shade
    def animations():
        return {"tip": b.keys("hub", rotate={0: (0, 0, 0), 0.5: (0, 0, 40)})}
    def sprite():
        return b.sprite(32, directions=4, fps=4)
""")


def test_it_plays_relights_follows_the_object_and_opens_files(open_window, media, tmp_path):
    ui = open_window(BALL)
    ui.send("key", "ctrl+j")
    panel = ui.window.side["Sprite"].content
    canvas, frames = panel.canvas, panel.frames

    def picture():
        corner = canvas.mapToGlobal(QPoint())
        return screen(ui.display, (corner.x(), corner.y(), corner.x() + canvas.width(), corner.y() + canvas.height()))

    def drag(start, end):
        start, end = (canvas.mapToGlobal(it.toPoint()) for it in (start, end))
        ui.send("mousemove", start.x(), start.y(), "mousedown", 1, "mousemove", end.x(), end.y(), "mouseup", 1)

    def is_lit_from_the_right():
        columns = (picture().min(axis=2) > 205).nonzero()[1]
        return len(columns) > 200 and columns.mean() > canvas.anchor.x()

    ui.until(lambda: canvas.shown)
    assert (canvas.shown[0].pack.layout.frames, panel.status.text()) == (1, "Drawing the clips…")
    until(lambda: canvas.shown[0].frame == 3, 90, pump)  # the clips give way to every other process
    assert "4 directions · 4 frames" in panel.status.text()
    ui.click(frames.play)
    ui.click(frames.slider, 0)
    ui.click(frames.slider, 0)
    ui.click(frames.turns[1])
    ui.until(lambda: canvas.shown[0][1:3] == (1, 1))

    assert not is_lit_from_the_right()
    drag(canvas.sun, canvas.sun + (canvas.rect().topRight() / 2).toPointF())
    ui.until(is_lit_from_the_right)
    ui.click(panel.copy, 0.1)
    ui.until(lambda: canvas.shown[1].is_copy.any())
    (left, top, *_), before, light = canvas.shown[1].box, canvas.copy, canvas.light
    row, column = (it[-1] for it in canvas.shown[1].is_copy.nonzero())
    grip = canvas.anchor + QPoint(left + column, top + row).toPointF() * canvas.zoom
    drag(grip, grip - QPoint(4, 0).toPointF() * canvas.zoom)
    assert (canvas.copy, canvas.light) == ((before[0] - 4, before[1]), light)

    ui.click(panel.channels.buttons["Albedo"])
    ui.window.document.set(ui.window.document.parameters[0], "#0000ff")
    ui.until(lambda: area_of(picture(), "blue") > 2000)
    media.write(BALL.replace("p.shade", "1 / 0"))
    ui.until(lambda: "last good sprite" in panel.status.text())
    media.write(BALL.replace("p.shade", '"red"').replace("directions=4", "directions=2"))
    ui.until(lambda: area_of(picture(), "red") > 2000 and canvas.shown[0].pack.layout.directions == 2)

    drop_on(ui.window.viewport, STORED)
    ui.until(lambda: panel.title.text() == "format1.pack" and frames.clips.currentText() == "walk")
    (tmp_path / "cut.pack").write_bytes(STORED.read_bytes()[:-9])
    answer_file_dialog(tmp_path / "cut.pack")
    ui.send("key", "ctrl+o")
    ui.until(lambda: canvas.message.startswith("cut.pack is cut short") and not canvas.shown)
    ui.until(ui.window.isActiveWindow)
    ui.click(panel.back)
    ui.until(lambda: area_of(picture(), "red") > 2000)
    ui.send("key", "ctrl+j")
    assert not panel.source.doing

    def choose_sheets():
        dialog = QApplication.activeModalWidget()
        dialog.selectNameFilter("PNG sprite sheets with a JSON atlas (*.png)")
        answer_file_dialog(tmp_path / "ball.png")

    QTimer.singleShot(0, choose_sheets)
    ui.window.exporter.ask()
    ui.until(lambda: ui.window.statusBar().currentMessage().startswith("Exported"))
    assert "tip/1" in json.loads((tmp_path / "ball.json").read_text())["animations"]
