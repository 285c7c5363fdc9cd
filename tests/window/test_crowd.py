"""The crowd panel, with real clicks and the pixels on the screen."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint

from tests.crowds import POST, heights
from tests.window.driver import answer_file_dialog, screen


class Crowds:
    def __init__(self, driver):
        self.driver = driver
        driver.send("key", "ctrl+g")
        self.panel = driver.window.side["Crowd"].content
        self.canvas = self.panel.canvas
        driver.settle()

    def filled(self, condition=lambda progress: True):
        def is_filled():
            return (it := self.canvas.progress).is_complete and not self.panel.is_resizing and condition(it) and it

        self.driver.settle()
        return self.driver.until(is_filled)

    def pixels(self):
        self.driver.send("mousemove", 0, 0)
        corner = self.canvas.mapToGlobal(QPoint())
        box = corner.x(), corner.y(), corner.x() + self.canvas.width(), corner.y() + self.canvas.height()
        return screen(self.driver.display, box)

    def click(self, number):
        left, top, width, height = self.canvas.cells[number]
        self.driver.click(
            self.canvas, (left + width / 2) / self.canvas.width(), (top + height / 2) / self.canvas.height()
        )


def test_a_designer_rolls_adopts_and_compares(open_window, media, tmp_path):
    media.paint("moss.png", "lime")
    driver = open_window(POST)
    crowds, document = Crowds(driver), driver.window.document
    panel, canvas = crowds.panel, crowds.canvas
    driver.type_into(driver.row("paint").field.entry, "#0000ff")
    driver.click(driver.row("paint").lock)

    driver.type_into(panel.seed.entry, "7")
    first = crowds.filled(lambda it: it.lineup.caption == "Seed 7. Locked: Paint #0000ff")
    cells, seen = first.lineup.cells, crowds.pixels()
    assert len({cell["height"] for cell in cells}) > 20
    tall = heights(seen, canvas.cells, "blue")
    metre = max(tall) / max(cell["height"] for cell in cells)
    assert np.allclose(tall, [cell["height"] * metre for cell in cells], atol=3)

    driver.click(panel.roll)
    assert crowds.filled(lambda it: "Seed 7." not in it.lineup.caption).lineup.cells != cells
    driver.type_into(panel.seed.entry, "7")
    again = crowds.filled(lambda it: it.lineup.cells == cells)
    assert np.array_equal(crowds.pixels(), seen)

    crowds.click(5)
    driver.until(lambda: driver.media.report.values == cells[5])
    assert all(new is old for new, old in zip(crowds.filled().outcomes, again.outcomes, strict=True))
    assert canvas.marked == 5
    driver.send("key", "ctrl+z")
    driver.until(lambda: document.overrides == {"paint": "#0000ff"} and canvas.marked is None)

    driver.click(panel.grid_button)
    grid = crowds.filled(lambda it: it.lineup.across).lineup
    assert (grid.across.title, grid.down) == ("Height", ("Moss", ("0", "0.25", "0.5", "0.75", "1")))
    driver.type_into(driver.row("paint").field.entry, "red")
    crowds.filled(lambda it: it.lineup.cells[0]["paint"] == "#ff0000")
    assert all(heights(crowds.pixels(), canvas.cells, "red")[:20])
    assert all(heights(crowds.pixels(), canvas.cells, "lime")[20:])

    media.paint("moss.png", "blue")  # which the open object does not load
    driver.until(lambda: all(heights(crowds.pixels(), canvas.cells, "blue")[20:]))
    crowds.filled()
    answer_file_dialog(tmp_path / "grid.png")
    driver.click(panel.save)
    driver.until(lambda: (tmp_path / "grid.png").exists())
    assert {(255, 0, 0), (0, 0, 255)} <= {it for _, it in Image.open(tmp_path / "grid.png").getcolors(1 << 16)}

    media.write(POST.replace("0.5, p.height", "0.5 / (p.height < 2), p.height"))
    driver.until(lambda: panel.status.text().startswith("5 cells failed: thing.py:8: ZeroDivisionError"))
    media.write(POST + "(")
    driver.until(lambda: "SyntaxError" in panel.status.text())
    media.write(POST)
    crowds.filled(lambda it: not it.error)
    crowds.click(9)
    assert document.overrides == {"height": 2, "moss": 0.25}

    driver.send("key", "ctrl+g")
    media.write(POST.replace("0.4, 2", "0.4, 4"))
    driver.until(lambda: document.parameters[0].high == 4)
    driver.settle()
    assert (canvas.progress.lineup.across.labels[-1], driver.window.viewport.is_sparing) == ("2", False)
    driver.send("key", "ctrl+g")
    crowds.filled(lambda it: it.lineup.across.labels[-1] == "4")
