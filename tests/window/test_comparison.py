"""Before and after a save, and all parts at a glance."""

import numpy as np
import pytest
import trimesh

from tests.support import script

BAR = script("""
    class Params(b.Params):
        length = b.slider(2, 1, 3)
    def mesh(p):
        return b.box(p.length, 0.4, 0.4).bind(b.skeleton([b.joint("hub")]), "hub")
    def texture(): return b.Material(color="red", unlit=True)
    def animations(): return {"turn": b.keys("hub", rotate={0: (0, 0, 0), 1: (0, 0, 90)})}
    def description(p):
        return f"A <b>plain</b> bar of {p.length:g} m."
""")
EDITED = BAR.replace("b.box(p.length, 0.4, 0.4)", "b.combine([b.box(p.length, 0.4, 0.4)] * 2)")
EDITED = EDITED.replace('"red"', '"blue"').replace("90)", "10)")
LINE = "mesh: +12 triangles · texture: colour #ff0000 → #0000ff · animations: turn moves differently"
VIOLET = [0xC7, 0xA2, 0xEE]


def test_one_key_flips_to_the_last_good_build_before_a_save(open_window, media, tmp_path):
    ui = open_window(BAR)
    comparison, header = ui.window.commands.comparison, ui.window.header

    def save(text):
        saves = ui.media.report.saves
        media.write(text)
        ui.until(lambda: ui.media.report.saves > saves)
        ui.settle()

    def flip():
        was_flipped = comparison.flip.isChecked()
        ui.send("key", "d")
        ui.until(lambda: comparison.flip.isChecked() != was_flipped)
        ui.settle()
        return ui.picture()

    ui.type_into(ui.row("length").field.entry, "2.5")
    ui.click(ui.window.viewport)
    ui.send("key", "space", "1")
    ui.until(lambda: ui.media.timeline.sent)
    ui.playback.seek(0.7)
    ui.send("key", "d")
    ui.until(lambda: "nothing to compare" in ui.window.statusBar().currentMessage())
    ui.settle()
    before = ui.picture()
    assert before[0, 0].tolist() != VIOLET

    save(EDITED)
    ui.until(lambda: comparison.line.text() == LINE)
    after, flipped = ui.picture(), flip()
    assert ui.area("blue") == 0
    assert np.array_equal(flipped[3:-3, 3:-3], before[3:-3, 3:-3])  # the same camera, and its own clip at that time
    assert [flipped[0, 0].tolist(), flipped[-1, -1].tolist(), header.badge.text()] == [VIOLET, VIOLET, "Before"]
    ui.meanwhile(ui.window.document.exporting(tmp_path / "bar.obj"))
    assert len(trimesh.load(tmp_path / "bar.obj", process=False).faces) == 24
    assert np.array_equal(flip(), after)

    half_broken = EDITED.replace("0.4, 0.4", "0.4, 1 / 0").replace("10)", "20)").replace("plain", "odd")
    for text in (EDITED + "# only a comment", "def mesh(:", half_broken, EDITED):
        save(text)
        assert np.array_equal(flip(), flipped)
        ui.until(lambda: comparison.line.text() == LINE)

    ui.type_into(ui.row("length").field.entry, "1")
    ui.until(lambda: ui.area("red") == 0)
    ui.click(ui.window.viewport)
    assert np.array_equal(flip(), flipped)
    assert (header.note.text(), comparison.line.text()) == ("the last save, with length = 2.5. D flips back.", LINE)

    save(EDITED.replace("plain", "fine"))
    ui.until(lambda: comparison.line.text() == 'description: "<b>plain</b>" → "<b>fine</b>"')
    assert not comparison.flip.isChecked()
    ui.window.open(media.write(BAR, "other.py"))
    assert (comparison.line.text(), comparison.button.isVisible()) == ("", False)


def test_the_icon_the_description_and_the_sprite_follow_sliders_and_saves(open_window, media):
    ui = open_window(BAR)
    ui.send("key", "i")
    panel = ui.window.side["Glance"].content

    def marks():
        return [section.mark.text() for section in panel.sections.values()]

    def shape_of(part, color):
        """The width of the first picture's pixels of that colour, by their height."""
        image = panel.tiles[part].images[0][1]
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
        rows, columns = np.nonzero((pixels == color).all(axis=2))
        return rows.size and np.ptp(columns) / np.ptp(rows)

    def settled(color):
        ui.settle()
        ui.until(lambda: marks() == ["", "", ""] and panel.tiles["sprite"].images)
        return [shape_of(part, color) for part in ("icon", "sprite")]

    long = settled((255, 0, 0, 255))
    assert (panel.text.text(), len(panel.tiles["sprite"].images)) == ("A <b>plain</b> bar of 2 m.", 8)
    ui.type_into(ui.row("length").field.entry, "1")
    short = settled((255, 0, 0, 255))
    assert short[0] < long[0]
    assert short[1] == pytest.approx(long[1] / 2, rel=0.1)
    assert panel.text.text() == "A <b>plain</b> bar of 1 m."

    media.write("def mesh(:")
    ui.until(lambda: marks() == ["Stale"] * 3)
    media.write(EDITED + "def icon():\n    return 1 / 0")
    ui.until(lambda: marks() == ["Stale", "", ""])
    assert "ZeroDivisionError" in panel.sections["icon"].problem.text()
    assert shape_of("sprite", (0, 0, 255, 255)) == short[1]
    media.write(EDITED)
    ui.until(lambda: marks()[0] == "")
    assert settled((0, 0, 255, 255)) == short
