"""A QA day, in a real window: signals, the timeline and the trace."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from builder_api.playback.frame import Frame
from preview.model.settings import Settings
from preview.ui.docks import is_in_view
from tests.support import cube
from tests.window.driver import answer_file_dialog, pump
from tests.window.hound import HOUND


def breath(ui):
    """Where it is on the screen."""
    red, green, blue = ui.picture().transpose(2, 0, 1)
    rows, columns = np.nonzero((green > 150) & (red < 90) & (blue < 90))
    return np.array([columns.mean(), rows.mean()])


def test_each_signal_has_a_button_a_key_and_fields_that_survive_a_reload(open_window, media):
    ui = open_window(HOUND)
    panel = ui.window.signals
    assert list(panel.buttons) == ["idle", "walk", "howl", "burning", "hit", "attack", "die"]
    assert all(is_in_view(it) for it in (panel, ui.playback.timeline, ui.playback.trace, ui.playback.bar))
    ui.click(panel.rows["hit", "strength"].field.entry)
    ui.send("type", "0,5")
    ui.click(panel.buttons["hit"])
    ui.traced("hit started strength=0.5")
    media.write(HOUND.replace('"attack":', '"snap": b.action(), "attack":'))
    ui.until(lambda: "snap" in panel.buttons)
    assert panel.rows["hit", "strength"].field.entry.text() == "0.5"
    ui.send("key", "5")
    assert [it.arguments for it in ui.media.timeline.sent] == [{"strength": 0.5}] * 2


def test_a_howl_is_traced_and_drawn_with_no_audio_device_and_then_time_rests(open_window, monkeypatch):
    monkeypatch.setenv("MOBS_AUDIO", "none")
    ui = open_window(HOUND)
    ui.until(lambda: ui.playback.sound.note.isVisible() and ui.playback.sound.note.text() == "No audio device")
    assert ui.media.clock.now == 0
    ui.click(ui.window.signals.buttons["howl"])
    ui.until(lambda: ui.playback.bar.counts.text().endswith("particles, 1 voice"))
    ui.traced("howl ended")
    ui.send("key", "ctrl+shift+c")
    assert QApplication.clipboard().text().splitlines()[1:] == [
        "0:00.000\thowl\tstarted",
        "0:00.000\thowl\tclip\thowl",
        "0:00.200\thowl\tsound\thowl",
        "0:00.300\thowl\tparticles\tbreath",
        "0:02.000\thowl\tended",
    ]
    played = [(lane.kind, lane.name) for lane in ui.playback.timeline.lanes if lane.spans]
    assert played == [("clip", "howl"), ("sound", "howl"), ("particles", "breath")]
    ui.window.docks["Sound"].raise_()
    ui.until(lambda: ui.playback.sound.panel and is_in_view(ui.playback.sound.panel))
    ui.settle()
    rested, frames = ui.media.clock.now, ui.window.viewport.frames_drawn
    pump(0.4)
    assert (ui.media.clock.now, ui.window.viewport.frames_drawn) == (rested, frames)
    ui.playback.seek(0.8)
    ui.settle()
    ui.window.document.transport.latest_frame = Frame()  # as when the last one drawn was from well before a pause
    ui.playback.tick()
    assert ui.playback.bar.counts.text().endswith("particles, 1 voice")
    assert 2.2 <= rested < 3
    assert not ui.playback._ticker.isActive()


def test_the_trace_says_why_and_a_click_on_a_line_goes_there(open_window):
    ui = open_window(HOUND)
    ui.send("key", "--delay", 15, *["5"] * 20, "7", "6", "5")
    ignored = ui.traced("hit ignored die is playing, and its priority 9 is above 0")
    ui.traced("attack queued die is playing, and its priority 9 is above 0")
    assert sum(line[1:] == ("hit", "interrupted", "by hit") for line in ui.playback.log.lines) == 19
    ui.settle()
    assert ui.window.signals.buttons["die"].isChecked()
    trace = ui.playback.trace
    row = trace.log.lines.index(ignored) - trace.verticalScrollBar().value()
    ui.click(trace.viewport(), down=(4 + (row + 0.5) * trace.line_height) / trace.viewport().height())
    assert (ui.media.clock.now, ui.media.clock.paused) == (ignored.time, True)
    ui.send("key", "ctrl+Home")
    ui.until(lambda: not ui.window.signals.buttons["die"].isChecked())
    assert ignored in trace.log.lines


def test_counts_return_to_zero_and_repeats_end_with_stop_all(open_window):
    ui = open_window(HOUND)
    panel, counts = ui.window.signals, ui.playback.bar.counts
    ui.click(panel.buttons["burning"])
    ui.until(lambda: counts.text().endswith("1 voice") and not counts.text().startswith("0"))
    ui.click(panel.buttons["burning"])
    ui.until(lambda: counts.text() == "0 particles, 0 voices")
    stop_all, reset = ui.playback.tools
    ui.click(reset)
    assert (ui.media.timeline.sent, ui.media.clock.now) == ((), 0)
    panel.repeat.setCurrentText("Repeat at end")
    ui.click(panel.buttons["attack"])
    ui.until(lambda: len(ui.media.timeline.sent) >= 3 and panel.buttons["attack"].isChecked())
    ui.click(stop_all)
    ui.settle()
    assert [it.time for it in ui.media.timeline.sent[:3]] == [0, 0.5, 1]
    assert (ui.media.timeline.sent[-1].kind, panel.buttons["attack"].isChecked()) == ("stop all", False)


def test_the_breath_stays_at_the_mouth_when_the_size_changes(open_window):
    ui = open_window(HOUND)
    viewport = ui.window.viewport
    ui.send("key", "x", "3")
    viewport.camera = viewport.camera.zoomed(2.2)
    ui.type_into(ui.playback.bar.time.entry, "0:00.4")
    places = []
    for size in (1, 1.5):
        ui.settle()
        mouth = ui.media.frame().skin[1] @ [0, 0.75 * size, 0.72 * size, 1]
        camera, middle = viewport.camera, np.array([viewport.width(), viewport.height()]) / 2
        right, up = camera.axes[:2] @ (mouth[:3] - camera.target) / camera.half_height
        places.append(breath(ui))
        assert places[-1] == pytest.approx(middle + np.array([right, -up]) * middle[1], abs=14)
        ui.click(ui.row("isGiganticSize").field.box)
    assert np.linalg.norm(places[0] - places[1]) > 40


def test_a_frame_is_the_same_by_stepping_scrubbing_and_at_any_speed(open_window):
    ui = open_window(HOUND)
    bar, timeline = ui.playback.bar, ui.playback.timeline
    ui.send("key", "space", "3", "4", "space")
    ui.type_into(bar.time.entry, "1")
    ui.settle()
    faulty = ui.picture()
    ui.send("key", "period", "period")
    ui.settle()
    assert bar.time.entry.text() == "0:01.033"
    assert not np.array_equal(ui.picture(), faulty)
    ui.send("key", "comma", "comma")
    ui.settle()
    assert np.array_equal(ui.picture(), faulty)
    ui.click(bar.speed)
    ui.send("key", "End", "Return", "space")
    ui.until(lambda: ui.media.clock.now > 3)
    assert ui.media.clock.speed == 4
    ui.send("key", "ctrl+Home")

    def point_at(time):
        ui.point_at(timeline.viewport(), timeline.scale.x(time) / (timeline.viewport().width() - 1))

    ui.settle()
    point_at(timeline.stretch.since)
    ui.send("click", "--repeat", 6, "--delay", 5, 4)
    assert timeline.stretch.seconds < 2.2
    point_at(1.8)
    ui.send("mousedown", 1)
    point_at(1)
    ui.send("mouseup", 1)
    ui.settle()
    assert (ui.media.clock.now, ui.media.clock.paused) == (1, True)
    assert np.array_equal(ui.picture(), faulty)
    ui.send("key", "5")
    assert ui.media.timeline.sent[-1].time == 1
    ui.type_into(bar.seed.entry, "7")
    ui.settle()
    assert not np.array_equal(ui.picture(), faulty)
    before = ui.picture()
    ui.send("key", "k")
    ui.until(lambda: not np.array_equal(ui.picture(), before))


def test_a_save_keeps_the_time_and_an_error_brings_the_console_forward_for_a_while(open_window, media):
    ui = open_window(HOUND)
    ui.send("key", "2", "4", "sleep", 0.2, "key", "space")
    time, header = ui.media.clock.now, ui.window.header
    media.write(HOUND.replace('"bite", if_busy', '"bight", if_busy'))
    ui.until(lambda: "bight" in ui.console() and is_in_view(ui.window.console))
    assert header.badge.text() == "Error"
    media.write(HOUND.replace("0.8, (0, 25, 0)", "0.9, (0, 45, 0)"))
    ui.until(lambda: is_in_view(ui.playback.trace))
    assert (ui.media.clock.now, ui.media.clock.paused, ui.media.states) == (time, True, {"walk", "burning"})


def test_without_signals_nothing_takes_room_and_choices_are_remembered(open_window, media):
    ui = open_window(cube())
    window, size = ui.window, ui.window.viewport.size()
    assert all(it.isHidden() for it in (ui.playback.bar, *map(window.docks.get, ("Timeline", "Trace", "Sound"))))
    assert ui.playback.sound.speaker is None
    media.write(HOUND)
    ui.until(lambda: is_in_view(ui.playback.trace))
    window.docks["Trace"].close()
    ui.click(ui.playback.sound.volume, right=0)
    ui.send("key", "ctrl+shift+m")
    speaker = ui.playback.sound.speaker
    assert speaker.muted
    assert speaker.volume < 0.8
    media.write(cube())
    ui.until(lambda: window.viewport.size() == size)
    window.close()
    assert (Settings.load().volume, Settings.load().muted) == (speaker.volume, True)
    ui = open_window(HOUND)
    assert (is_in_view(ui.playback.timeline), ui.window.docks["Trace"].isHidden()) == (True, True)


def test_keys_still_send_signals_after_typing_and_then_opening_a_script_from_a_dialog(open_window, media):
    ui = open_window(HOUND)
    ui.type_into(ui.playback.bar.seed.entry, "7")
    answer_file_dialog(media.write(HOUND, "other.py"))
    ui.send("key", "ctrl+o")
    ui.until(lambda: ui.window.document.name == "other.py" and ui.window.isActiveWindow())
    ui.settle()
    ui.send("key", "3", "space")
    assert ([it.signal for it in ui.media.timeline.sent], ui.media.clock.paused) == (["howl"], True)
