"""The texture inspector."""

import subprocess
import sys

import numpy as np
from PySide6.QtCore import QPoint

import builder_api as b
from preview.model.inspection import uv_lines
from tests.support import CHECKOUT, cube, script
from tests.window.driver import pump, screen

PAINTED = script("""
    import numpy as np
    class Params(b.Params):
        red = b.integer(100, 0, 255)
    def mesh():
        return b.card(1, 1).slot("<b>skin</b>")
    def texture(p):
        pixels = np.uint8([[(p.red, 110, 120, 255), (130, 110, 100, 255)], [(90, 90, 90, 255), (200, 0, 0, 0)]])
        dim = b.Texture.from_pixels([[0.4, 0.5]])
        return b.Material(b.Texture.from_pixels(pixels)).with_layer(b.Material(roughness=dim), 0.5)
""")


def inspector(open_window, source=PAINTED):
    ui = open_window(source)
    ui.send("key", "t")
    ui.until(lambda: ui.window.textures.shown)
    pump(0.2)
    return ui, ui.window.textures


def canvas_picture(ui):
    canvas = ui.window.textures.canvas
    corner = canvas.mapToGlobal(QPoint())
    return screen(ui.display, (corner.x(), corner.y(), corner.x() + canvas.width(), corner.y() + canvas.height()))


def quarter(ui, right, down):
    """A patch of the canvas beside its middle."""
    picture = canvas_picture(ui)
    row, column = len(picture) // 2 + 40 * down, picture.shape[1] // 2 + 40 * right
    return {tuple(pixel) for pixel in picture[row - 12 : row + 12, column - 12 : column + 12].reshape(-1, 3).tolist()}


def test_true_colours_a_checker_channels_and_pixel_values(open_window):
    ui, panel = inspector(open_window)
    assert [panel.choices.itemText(n) for n in range(2)] == ["<b>skin</b> · color", "<b>skin</b> · layer 1 · roughness"]
    assert (quarter(ui, -1, -1), quarter(ui, 1, -1)) == ({(100, 110, 120)}, {(130, 110, 100)})
    assert quarter(ui, 1, 1) == {(104,) * 3, (144,) * 3}
    assert panel.place_label.text() == "2 \N{MULTIPLICATION SIGN} 2 px, 8-bit RGBA"
    ui.point_at(panel.canvas, 0.6, 0.4)
    assert panel.place_label.text() == "x 1, y 0 · #826e64ff"
    assert panel.values_label.text() == "R 0.510 G 0.431 B 0.392 A 1.000"
    for button, expected in zip(panel.channels.buttons()[1:], [(200, 0, 0), (200,) * 3, (0,) * 3], strict=False):
        ui.click(button)
        ui.until(lambda expected=expected: quarter(ui, 1, 1) == {expected})
    ui.click(panel.choices)
    ui.send("key", "Down", "Return")
    ui.until(lambda: (quarter(ui, -1, 0), quarter(ui, 1, 0)) == ({(102,) * 3}, {(128,) * 3}))


def test_it_follows_saves_and_sliders_and_keeps_its_zoom(open_window, media):
    ui, panel = inspector(open_window)
    whole = panel.canvas.box.viewRect()
    ui.point_at(panel.canvas)
    ui.send("click", "--repeat", 3, "--delay", 5, 4)
    zoomed = panel.canvas.box.viewRect()
    assert zoomed.width() < whole.width() * 0.8
    ui.type_into(ui.row("red").field.entry, "7")
    ui.until(lambda: quarter(ui, -1, -1) == {(7, 110, 120)})
    media.write(cube())
    ui.until(lambda: not panel.canvas.isVisible())
    media.write(PAINTED.replace("from_pixels(pixels)", "from_pixels(pixels.repeat(2, 0).repeat(2, 1) | 1)"))
    ui.until(lambda: panel.canvas.isVisible() and quarter(ui, -1, -1) == {(7, 111, 121)})
    assert panel.canvas.box.viewRect() == zoomed


def test_the_uv_layout_is_drawn_over_the_picture(open_window):
    ui, panel = inspector(open_window)
    before = canvas_picture(ui)
    ui.click(panel.uv_switch)
    ui.until(lambda: (canvas_picture(ui) != before).any())
    changed = (canvas_picture(ui) != before).any(axis=2)
    row, column = np.array(changed.shape) // 2
    assert changed[row - 2 : row + 3, column - 2 : column + 3].any()  # the diagonal
    assert changed.mean() < 0.06


def test_the_layout_is_that_of_the_slot_as_the_sampler_places_it():
    first = b.Mesh.from_arrays(np.eye(3), [(0, 1, 2)]).with_uvs([(2, 0), (3, 0), (2, 0.5)], second=True)
    stamp = b.Texture.from_pixels([[1.0]]).mapped(second_uvs=True, offset=(2, 0), repeat=2)
    lines = uv_lines(b.combine([b.box(1, 1, 1), first.slot("arm")]), "arm", stamp)
    expected = [[[0, 0], [0, 1]], [[0, 0], [2, 0]], [[0, 1], [2, 0]]]
    assert sorted(sorted(line) for line in lines.tolist()) == expected
    assert len(uv_lines(b.sphere(1, 300, 150), "default", stamp)) < 2000  # only the outline


def test_the_window_loads_nothing_heavy():
    heavy = "{'pyqtgraph', 'numba', 'manifold3d', 'PIL.ImageDraw', 'preview.model.export'}"
    code = f"import sys, preview.ui.main_window; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=CHECKOUT) == "\n"
