"""Steps 2 to 8 of a QA day, on the sample wolf."""

import shutil

import numpy as np
from PIL import Image

from preview.model.scenario import read_scenario
from tests.support import SAMPLES
from tests.window.driver import drop_on
from tests.window.test_scenarios import save_clip, save_scenario

WOLF = "creatures/iceWolf.py"


def go_to(ui, time):
    ui.type_into(ui.playback.bar.time.entry, str(time))
    ui.settle()


def breath_from_mouth(ui):
    """The mouth's height, and how far from it the nearest particle is, as a share of that."""
    mesh, frame = ui.media.mesh, ui.media.frame()
    point = next(it for it in mesh.attachments if it.name == "mouth")
    mouth = (frame.skin[mesh.skeleton.names.index("head")] @ [*point.position, 1])[:3]
    places = np.concatenate([it.rows[:, :3] for it in frame.particles])
    return mouth[1], np.linalg.norm(places - mouth, axis=1).min() / mouth[1]


def test_a_qa_day(open_window, media, tmp_path):
    shutil.copytree(SAMPLES / "lib", media.scripts / "lib")
    ui = open_window(media.write(text := (SAMPLES / WOLF).read_text(), WOLF), settle=False)  # it never stands still
    panel, bar = ui.window.signals, ui.playback.bar
    ui.until(lambda: panel.buttons)
    key = {name: number for number, name in enumerate(panel.buttons, 1)}
    assert {"idle", "walk", "howl", "hit", "attack", "die", "burning"} <= set(key)

    # A howl is traced and drawn with no audio device.
    ui.send("key", "ctrl+Home")
    ui.settle()
    ui.click(panel.buttons["howl"])
    go_to(ui, 1.5)
    clip, sound, breath = map(ui.traced, ["howl clip howl", "howl sound howl", "howl particles breath"])
    assert 0 == clip.time < sound.time < breath.time
    lanes = {(lane.kind, lane.name) for lane in ui.playback.timeline.lanes if lane.spans}
    assert {("clip", "howl"), ("sound", "howl"), ("particles", "breath")} <= lanes
    assert (ui.playback.sound.note.text(), bar.counts.text()[-7:]) == ("No audio device", "1 voice")

    # The breath stays at the mouth of a giant.
    height, gap = breath_from_mouth(ui)
    ui.click(ui.row("isGiganticSize").field.box)
    ui.settle()
    giant_height, giant_gap = breath_from_mouth(ui)
    assert giant_height > 2 * height
    assert max(gap, giant_gap) < 0.05

    # A frame is the same after stepping, and after playing past it at another speed.
    ui.send("key", "f")
    ui.settle()
    faulty = ui.picture()
    ui.send("key", "period", "period")
    ui.until(lambda: not np.array_equal(ui.picture(), faulty))
    ui.send("key", "comma", "comma")
    ui.until(lambda: np.array_equal(ui.picture(), faulty))
    ui.click(bar.speed)
    ui.send("key", "End", "Return", "space")
    ui.traced("howl ended")
    timeline = ui.playback.timeline
    ui.send("key", "space")
    ui.click(timeline.viewport(), timeline.scale.x(1.5) / (timeline.viewport().width() - 1))
    assert abs(ui.media.clock.now - 1.5) < 0.05
    go_to(ui, 1.5)
    assert np.array_equal(ui.picture(), faulty)

    # Twenty hits, then an attack and a hit during death.
    go_to(ui, 6)
    ui.type_into(panel.rows["hit", "strength"].field.entry, "0,5")
    ui.send("key", "--delay", 15, *[key["hit"]] * 20, key["burning"], key["die"])
    go_to(ui, 6.5)
    ui.send("key", key["attack"], key["hit"])
    why = "die is playing, and its priority 10 is above 1"
    assert ui.traced(f"attack queued {why}").time == ui.traced(f"hit ignored {why}").time == 6.5
    outcomes = [line[2:] for line in ui.playback.log.lines if line.signal == "hit"]
    assert (outcomes.count(("started", "strength=0.5")), outcomes.count(("interrupted", "by hit"))) == (20, 19)

    # The counts return to zero once the fire is out.
    go_to(ui, 12)
    assert bar.counts.text().endswith(" particles, 1 voice")
    assert ui.media.frame().particle_count > 100
    ui.click(panel.buttons["burning"])
    ui.send("key", "space")
    ui.until(lambda: bar.counts.text() == "0 particles, 0 voices")

    # The scenario opens elsewhere on the same frame, and warns of an edit.
    go_to(ui, 1.5)
    save_scenario(ui, scenario := media.root / "howl.json")
    assert read_scenario(scenario).trace
    save_clip(ui, gif := tmp_path / "howl.gif", start=1, seconds=0.3, fps=10, size="320x240")
    with Image.open(gif) as frames:
        assert (frames.size, frames.n_frames) == ((320, 240), 3)
    elsewhere = shutil.copytree(media.root, tmp_path / "elsewhere")
    drop_on(ui.window.viewport, elsewhere / "howl.json")
    ui.settle()
    assert (ui.window.document.library.root, ui.media.clock.now, ui.media.clock.paused) == (elsewhere, 1.5, True)
    assert np.array_equal(ui.picture(), faulty)
    assert ui.window.scenarios.banner.isHidden()
    (elsewhere / "media_objects" / WOLF).write_text(f"{text}# edited\n")
    ui.until(ui.window.scenarios.banner.isVisible)
