"""The camera, the picture, and what a reload leaves alone."""

import numpy as np
import pytest

from benchmarks.census import take_census
from tests.support import cube, script
from tests.window.driver import pump

WINDMILL = script("""
    def mesh():
        return b.box(2, 0.3, 0.3).bind(b.skeleton([b.joint("hub")]), "hub")
    def texture():
        return b.Material(color="red", unlit=True)
    def animations():
        return {"spin": b.keys("hub", rotate={0: (0, 0, 0), 9: (0, 0, 360)})}
    def triggers():
        return {"spin": b.state(animation="spin")}
""")


def box_of(ui, color=(255, 0, 0)):
    rows, columns = np.nonzero((ui.picture() == color).all(axis=2))
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


def test_flat_views_pan_zoom_to_the_pointer_and_frame(open_window):
    ui = open_window(cube().replace("b.box(1, 1, 1)", "b.box(1, 2, 4)"))
    viewport = ui.window.viewport
    for key, ratio in (("x", 2), ("y", 1 / 4), ("z", 1 / 2)):
        ui.send("key", key, "f")
        ui.settle()
        left, top, right, bottom = framed = box_of(ui)
        assert (right - left) / (bottom - top) == pytest.approx(ratio, rel=0.03)
    ui.point_at(viewport)
    ui.send("mousedown", 3, "mousemove_relative", 40, 25, "mouseup", 3)
    ui.settle()
    assert box_of(ui) == pytest.approx(framed + np.array([40, 25, 40, 25]), abs=1)
    left, top, right, _ = box_of(ui)
    ui.point_at(viewport, left / viewport.width(), top / viewport.height())
    ui.send("click", "--repeat", 3, "--delay", 5, 5)
    ui.settle()
    assert box_of(ui)[:3] == pytest.approx([left, top, left + (right - left) * 0.85**3], abs=2)
    ui.send("key", "f")
    ui.settle()
    assert box_of(ui) == pytest.approx(framed, abs=1)


def test_a_reload_keeps_the_camera_the_clip_its_time_and_the_pause(open_window, media):
    ui = open_window(WINDMILL)
    at_rest = ui.picture()
    ui.point_at(ui.window.viewport)
    ui.send("mousedown", 1, "mousemove_relative", 30, 10, "mouseup", 1, "key", "1")
    pump(0.5)
    ui.send("key", "space")
    ui.settle()
    paused, camera = (ui.picture() == (255, 0, 0)).all(axis=2), ui.window.viewport.camera
    assert not np.array_equal(paused, (at_rest == (255, 0, 0)).all(axis=2))
    media.write("def mesh(:")
    ui.until(ui.console)
    media.write(WINDMILL.replace("red", "blue"))
    ui.sees("blue")
    ui.settle()
    assert np.array_equal((ui.picture() == (0, 0, 255)).all(axis=2), paused)
    media.write(WINDMILL.replace("2, 0.3", "9, 0.3"))
    ui.sees("red")
    assert (ui.window.viewport.camera, ui.media.states) == (camera, {"spin"})


def test_what_plays_goes_on_while_a_build_hangs(open_window, media):
    ui = open_window(WINDMILL)
    ui.send("key", "1")
    ui.until(lambda: ui.media.states)
    media.write(WINDMILL.replace("def mesh():", "def mesh():\n    while True: pass"))
    ui.until(lambda: ui.window.parts.rows["mesh"].text(1) == "building")
    frames, before = ui.window.viewport.frames_drawn, box_of(ui)
    ui.until(lambda: ui.window.viewport.frames_drawn > frames + 20 and (box_of(ui) != before).any())
    assert ui.window.parts.rows["mesh"].text(1) == "building"


def test_the_first_frame_of_a_save_lacks_only_antialiasing_and_the_new_shadow(open_window, media, monkeypatch):
    lit = script("def mesh(): return b.sphere(RADIUS).translate(0, 1, 0)\ndef texture(): return 'red'")
    ui = open_window(lit.replace("RADIUS", "0.9"))
    viewport = ui.window.viewport
    with monkeypatch.context() as patch:
        patch.setattr(viewport._refinement, "start", lambda _: None)
        frames = viewport.frames_drawn
        media.write(lit.replace("RADIUS", "1"))
        ui.until(lambda: viewport.frames_drawn > frames)
        ui.settle()
        first = ui.picture()
        assert viewport.frames_drawn == frames + 1
    viewport.redraw()
    ui.settle()
    last = ui.picture()
    inside = np.all(
        [np.roll(first[..., 0] > first[..., 2] + 90, (y, x), (0, 1)) for y in (-3, 3) for x in (-3, 3)], axis=0
    )
    assert inside.sum() > 20_000
    assert np.abs(first - last)[inside].mean() < 0.3
    assert first[inside, 0].std() > 15  # it is lit
    background = np.array([0x38, 0x3B, 0x42])
    for picture in (first, last):
        assert (picture[:, :250] > background + 3).all(axis=2).sum() > 1000  # the grid
        assert (picture < background - 10).all(axis=2).sum() > 2000  # the shadow
    softened = np.abs((last - first) @ [1, 0, -1]) > 20
    assert softened[~inside].sum() > 300  # the outline


def test_a_fast_driver_gets_the_finished_picture_in_one_frame(open_window, media, monkeypatch):
    ui = open_window(cube(1))
    viewport = ui.window.viewport
    media.write(cube(0.5, "blue"))
    ui.sees("blue")
    ui.settle()
    refined = ui.picture()
    monkeypatch.setattr(viewport._renderer, "is_software", False)
    media.write(cube(1))
    ui.sees("red")
    ui.settle()
    frames = viewport.frames_drawn
    media.write(cube(0.5, "blue"))
    ui.sees("blue")
    ui.settle()
    assert viewport.frames_drawn == frames + 1
    assert np.array_equal(ui.picture(), refined)


def test_nothing_is_drawn_while_nothing_moves(open_window, media):
    ui = open_window(cube())
    frames = ui.window.viewport.frames_drawn
    media.write(cube() + "# only a comment")
    pump(1)
    assert ui.window.viewport.frames_drawn == frames


def test_everything_levels_off_over_1000_reloads_and_an_hour_of_effects(open_window, media):
    source = script("""
        class Params(b.Params):
            pNUMBER = b.slider(0, 0, 1)
        print("x" * 2000)
        def mesh(): return b.sphere(1 + NUMBER / 1e4, 8, 4)
        def texture(): return b.Texture.from_pixels([[NUMBER / 1e3] * 32] * 32)
        def particles(): return {"puff": b.emitter(count=20), "nNUMBER": b.emitter()}
        def description(): return "NUMBER"
    """)
    ui = open_window(source.replace("NUMBER", "0"))
    ui.window.resize(700, 500)

    def reload(numbers):
        for number in numbers:
            media.write(source.replace("NUMBER", str(number)))
            ui.until(lambda number=number: ui.media.description == str(number))
            ui.media.clock.now += 3.6
            ui.media.signal("puff")
        ui.settle()
        return take_census(ui.window)

    early, early_megabytes = reload(range(1, 301))
    late, late_megabytes = reload(range(301, 1001))
    assert ui.media.clock.now > 3600
    assert late == early
    assert late_megabytes - early_megabytes < 10
