"""Every save reaches the screen, and nothing else does."""

import time

import pytest

from builder_api.library.watcher import Watcher
from tests import saves
from tests.support import cube, script
from tests.window.driver import pump


@pytest.mark.parametrize("events", [True, False], ids=["with events", "on a drive that sends none"])
def test_every_way_of_saving_is_seen_and_none_shows_an_error(open_window, media, monkeypatch, events):
    if not events:
        monkeypatch.setattr(Watcher, "dispatch", lambda *_: None)
    path = media.write(cube(color="#ff0000"), "Größe/волк 狼.py")
    ui = open_window(path)
    errors = []
    ui.media.on_report(lambda: errors.extend(ui.media.errors))
    for way in saves.WAYS:
        for name, color in (("blue", "#0000ff"), ("red", "#ff0000")):  # of the same size
            ui.meanwhile(way, path, cube(color=color))
            assert ui.sees(name), way
    assert errors == []


def test_a_save_through_a_link_or_a_change_of_its_target_is_seen(open_window, media, tmp_path):
    real, other, link = tmp_path / "real.py", tmp_path / "other.py", media.scripts / "link.py"
    real.write_text(cube(color="red"))
    link.symlink_to(real)
    ui = open_window(link)
    real.write_text(cube(color="blue"))
    assert ui.sees("blue")
    other.write_text(cube(color="lime"))
    link.unlink()
    link.symlink_to(other)
    assert ui.sees("lime")


def test_the_last_of_twenty_saves_in_a_second_wins(open_window, media):
    ui = open_window(cube())
    for step in range(20):
        media.write(cube(1 + step / 100, "blue" if step < 19 else "lime"))
        pump(0.05)
    ui.sees("lime")
    ui.settle()
    assert (ui.area("blue"), ui.media.mesh.bounds[1][0]) == (0, pytest.approx(0.595))


def test_f5_rebuilds_by_hand(open_window, media, monkeypatch):
    monkeypatch.setattr(Watcher, "add", lambda *_: None)
    ui = open_window(cube())
    media.write(cube(color="blue"))
    pump(0.5)
    assert ui.area("blue") == 0
    ui.send("key", "F5")
    assert ui.sees("blue")


SIZED = script("""
    class Params(b.Params):
        size = b.slider(1, 0, 2)
    def mesh(p):
        return b.box(p.size, 1, 1)
    def texture():
        return b.Material(color="COLOR", unlit=True)
""")


def held_open(path, text, cut):
    with path.open("w") as file:
        file.write(text[:cut])
        file.flush()
        time.sleep(1.2)
        file.write(text[cut:])


def written_twice(path, text, cut):
    path.write_text(text[:cut])
    time.sleep(0.15)
    path.write_text(text)


@pytest.mark.parametrize("way", [held_open, written_twice])
@pytest.mark.parametrize("cut", [0, SIZED.index("def mesh"), SIZED.index("p.size")], ids=["empty", "valid", "broken"])
def test_a_half_written_file_causes_no_blank_frame_false_error_or_lost_value(open_window, media, way, cut):
    ui = open_window(SIZED.replace("COLOR", "red"))
    ui.type_into(ui.row("size").field.entry, "1.5")
    ui.settle()
    seen = []
    ui.media.on_change(seen.append)
    ui.media.on_report(lambda: seen.extend(ui.media.errors))
    ui.meanwhile(way, media.scripts / "thing.py", SIZED.replace("COLOR", "blue"), cut)
    ui.sees("blue")
    assert seen == ["texture"]
    assert ui.row("size").field.entry.text() == "1.5"


def test_modules_and_media_are_watched_even_when_missing_or_the_build_failed(open_window, media):
    ui = open_window(script("from lib import paint\ndef texture(): return b.Material(paint.load(), unlit=True)"))
    assert "lib/paint.py" in ui.console()
    media.write(script("def load(): return b.load_texture('textures/fur.png')"), "lib/paint.py")
    ui.until(lambda: 'There is no "textures/fur.png"' in ui.console())
    media.paint("textures/fur.png", "red")
    assert ui.sees("red")
    media.paint("textures/fur.png", "blue")
    assert ui.sees("blue")
    media.write("def load(): return 'lime'", "lib/paint.py")
    assert ui.sees("lime")


def test_a_module_that_hangs_is_watched(open_window, media):
    media.write("while True: pass", "colors.py")
    ui = open_window(script("import colors\ndef texture(): return b.Material(colors.FUR, unlit=True)"), settle=False)
    pump(1)
    media.write("FUR = 'blue'", "colors.py")
    assert ui.sees("blue")
