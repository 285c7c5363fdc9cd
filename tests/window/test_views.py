"""The View menu, the header's buttons, and the basic technique."""

import numpy as np
import pytest
from PySide6.QtWidgets import QToolButton

from tests.drawn.support import break_the_full_technique
from tests.support import cube, script
from tests.window.driver import pump

BLOCK = script("""
    def mesh(): return b.box(0.5, 0.45, 0.5).translate(0, 0.225, 0)
    def texture(): return b.Material("#4080c0", roughness=0.2, fluorescence=1)
""")


def middle_after(ui, *keys):
    ui.send("key", *keys)
    ui.settle()
    picture = ui.picture()
    return picture[len(picture) // 2, picture.shape[1] // 2 + 20].tolist()


def test_keys_choose_what_is_shown_and_the_status_bar_names_it(open_window):
    ui = open_window(BLOCK)
    lit, note = middle_after(ui, "z"), ui.window.look_note
    assert middle_after(ui, "n") == pytest.approx([127.5, 127.5, 255], abs=0.6)
    assert note.text() == "Normals"
    assert (middle_after(ui, "n"), note.text()) == (lit, "")
    assert middle_after(ui, "c") == [0x40, 0x80, 0xC0]
    assert (middle_after(ui, "c", "c"), note.text()) == ([51] * 3, "Roughness")
    assert middle_after(ui, "v") != lit
    assert middle_after(ui, "m", "u") == [0x40, 0x80, 0xC0]
    assert sum(middle_after(ui, "u", "l", "l")) < sum(lit) * 0.6
    assert (note.text(), ui.picture()[0, 0].tolist()) == ("Night", [0x14, 0x1A, 0x29])
    assert middle_after(ui, "l", "l") == lit
    plain = ui.picture()
    for key in "wb":
        middle_after(ui, key)
        assert (ui.picture() != plain).any(axis=2).sum() > 500
        middle_after(ui, key)
        assert np.array_equal(ui.picture(), plain)


def test_the_figure_is_framed_with_the_object(open_window):
    ui = open_window(BLOCK + "def texture(): return b.Material('red', unlit=True)")
    middle_after(ui, "z", "g", "h")
    picture = ui.picture()
    everything, block = (picture != picture[0, 0]).any(axis=2), (picture == (255, 0, 0)).all(axis=2)
    assert everything.any(axis=1).sum() == pytest.approx(0.72 * len(picture), abs=3)
    assert everything.any(axis=1).sum() / block.any(axis=1).sum() == pytest.approx(1.8 / 0.45, rel=0.04)


def test_the_header_opens_menus_and_leaves_room_for_words_in_a_small_window(open_window):
    ui = open_window(cube())
    header, menu = ui.window.header, ui.window.commands.view.lighting.menu
    buttons = header.findChildren(QToolButton)
    assert all(button.isVisible() for button in buttons)
    ui.window.resize(720, 500)
    pump(0.3)
    shown = [button for button in buttons if button.isVisible()]
    assert ui.window.width() == 720
    assert 0 < sum(button.width() for button in shown) < header.width() * 0.55
    ui.point_at(next(button for button in shown if button.defaultAction() is menu.menuAction()))
    ui.send("click", 1, "sleep", 0.4, "key", "Down", "Down", "Return")
    assert ui.until(lambda: ui.window.viewport.look.lighting == "day")


def test_the_window_says_so_when_the_basic_technique_takes_over(open_window, tmp_path, monkeypatch):
    break_the_full_technique("SHADOWED", tmp_path, monkeypatch)
    ui = open_window(BLOCK)
    assert ui.until(lambda: ui.window.look_note.text() == "Basic Technique")
    assert "cannot compile" in ui.window.statusBar().currentMessage()
    red, _, blue = middle_after(ui, "z")
    assert blue > red + 60
