"""The window's models of time, without a window."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import builder_api as b
from builder_api.library import GameObject, MediaObject
from builder_api.library.media_object import Report
from builder_api.playback.timeline import Sent
from preview.model.lanes import Stretch, lanes_of
from preview.model.recording import Recording
from preview.model.scenario import Change
from preview.model.trace_log import MOST_PAST_LINES, TraceLog
from preview.model.transport import AT_ITS_END, Transport, clock_text
from tests.playing import HAND, playing
from tests.test_triggers import PARTS, WOLF


@pytest.fixture
def wolf():
    """Its clock moves only when it is set."""
    media, game_object = MediaObject(), GameObject("wolf.py", {"age": 1})
    media.clock.speed = 0
    triggers = WOLF | {"puff": b.action(particles="dust")}
    media.swap({"mesh": HAND, "triggers": triggers, **PARTS}, Report(), release_signals=True)
    recording = Recording(game_object)
    return media, Transport(media, recording), recording, game_object


def runs_at(media, transport, time):
    media.clock.now = time
    transport.frame()
    return transport.is_running


def test_time_rests_once_the_last_sound_and_the_last_change_are_over(wolf):
    media, transport, recording, _ = wolf
    assert not runs_at(media, transport, 0)
    transport.press("hit")
    assert [runs_at(media, transport, time) for time in (0.1, 1.4, 1.6)] == [True, True, False]
    recording.load({}, [Change(3, {"age": 2})], 0)
    assert [runs_at(media, transport, time) for time in (2, 3.1)] == [True, False]


@pytest.mark.parametrize(("signal", "interval", "gap"), [("hit", AT_ITS_END, 0.4), ("hit", 0.25, 0.25), ("puff", 0, 1)])
def test_repeats_are_evenly_spaced_and_going_back_adds_none(wolf, signal, interval, gap):
    media, transport, *_ = wolf
    transport.press(signal, interval)
    for time in (0.33, 1.07, 0.2, 1.5, 2.01):
        assert runs_at(media, transport, time)
    transport.press(signal, interval)
    runs_at(media, transport, 9)
    assert [it.time for it in media.timeline.sent] == pytest.approx([gap * n for n in range(int(2 / gap + 0.01) + 1)])


def test_steps_land_on_frames_and_come_back(wolf):
    _, transport, *_ = wolf
    transport.seek(1.005)
    times = [transport.step(frames) or clock_text(transport.now) for frames in (1, 1, -1, -1, -99)]
    assert times == ["0:01.017", "0:01.033", "0:01.017", "0:01.000", "0:00.000"]
    assert clock_text(3599.9996) == "60:00.000"


def test_recorded_values_follow_time_until_one_is_set_throughout(wolf):
    _, transport, recording, game_object = wolf
    for time, age in ((1, 2), (1.05, 3), (2, 4)):
        recording.record({"age": age}, time)
    assert recording.changes == [Change(1, {"age": 3}), Change(2, {"age": 4})]
    assert [transport.seek(time) or game_object.appearance["age"] for time in (2, 0.5, 1.5)] == [4, 1, 3]
    recording.set_throughout({"age": 9}, {"age"}, 1.5)
    assert (recording.changes, game_object.appearance.copy()) == ([], {"age": 9})


@given(st.lists(st.tuples(st.integers(0, 80), st.sampled_from(["", "", "walk", "hit", "attack", "die", "tick"]))))
def test_the_log_is_the_trace_however_time_jumps_and_signals_are_inserted(moves):
    timeline, log, end = playing(WOLF, **PARTS).timeline, TraceLog(), 0
    for tenths, signal in moves:
        now, end = tenths / 10, max(end, tenths / 10)
        if signal:
            timeline.add(Sent(now, signal))
        log.follow(timeline, now, end)
        assert sorted(log.lines) == sorted(timeline.trace(0, end + 1e-7))


def test_the_log_stays_short_over_an_hour_of_footsteps_and_can_go_back():
    timeline, log = playing(WOLF, "walk@0", **PARTS).timeline, TraceLog()
    for now in range(0, 3601, 20):
        log.follow(timeline, now, now)
    assert (len(log.lines), round(log.lines[-1].time)) == (MOST_PAST_LINES, 3600)
    log.follow(timeline, 1, 3600)
    assert log.text().splitlines()[2] == "0:00.000\twalk\tstarted"


def test_a_flood_is_worked_out_only_around_the_time_in_view():
    timeline, log = playing(WOLF, " ".join(f"hit@{n / 100}" for n in range(1500)), **PARTS).timeline, TraceLog()
    for now in (14, 1):
        log.follow(timeline, now, 15)
        assert log.lines[log.count_at(now) - 1].time == now
        assert sum(line.outcome == "started" for line in log.lines) <= 501
    assert len(next(lane for lane in lanes_of(timeline, Stretch(0, 16)) if lane.name == "flinch").spans) < 320


def test_an_event_is_in_its_clips_lane_and_the_view_turns_pages():
    lanes = {lane.name: lane for lane in lanes_of(playing(WOLF, "walk@1", **PARTS).timeline, Stretch(0, 2))}
    assert [event.start for event in lanes["walk"].events] == pytest.approx([1.2, 1.9])
    assert (len(lanes["thud"].spans), lanes["fire"].spans) == (2, [])
    assert (Stretch(0, 10).showing(9), Stretch(0, 10).showing(11)) == (Stretch(0, 10), Stretch(8, 10))
    assert Stretch(2, 10).zoomed(0.5, 4) == Stretch(3, 5)
