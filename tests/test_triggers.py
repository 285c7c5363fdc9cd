"""The rules of docs/signals.md, as the trace tells them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import builder_api as b
from builder_api.core.errors import ScriptError
from builder_api.core.keys import content_key
from builder_api.playback import timeline
from builder_api.playback.frame import Frame
from builder_api.playback.player import Player
from builder_api.playback.references import mistakes
from builder_api.playback.timeline import Sent, Timeline
from tests.playing import HAND, RAISE, playing, signals, silence, slide

PARTS = {
    "animations": {
        "raise": RAISE,
        "flinch": slide(1, seconds=0.4),
        "fall": slide(-1, "upper", 2),
        "walk": b.keys("lower", rotate={0: (0, 0, 0), 0.7: (0, 90, 0)}).with_event(0.2, "step", "thud", "dust"),
    },
    "sounds": {"thud": silence(0.3), "yelp": silence(1.5), "crackle": silence(2)},
    "particles": {
        "dust": b.emitter(count=20, attach="tip"),
        "fire": b.emitter(rate=50, attach="tip", turbulence=0.3, spin=90, drag=1),
    },
}
WOLF = {
    "idle": b.state(group="legs", initial=True),
    "walk": b.state("walk", group="legs"),
    "burning": b.state(sound="crackle", particles="fire"),
    "hit": b.action("flinch", "yelp", arguments={"strength": b.slider(1, 0, 2)}, volume="strength"),
    "attack": b.action("raise", if_busy="queue", cues=[b.cue(0.5, sound="thud")]),
    "sniff": b.action("raise", if_busy="ignore"),
    "die": b.action("fall", hold=True, priority=9),
    "revive": b.action("flinch", priority=9, then="walk"),
    "tick": b.action("flinch", group="clock", then="tock"),
    "tock": b.action(sound="thud", group="clock", then="tick"),
}


def trace(written, until=60, triggers=WOLF, effects=False):
    lines = playing(triggers, written, **PARTS).timeline.trace(0, until)
    kept = (line for line in lines if effects or line.outcome not in ("clip", "sound", "particles", "event"))
    return [f"{it.time:g} {it.signal} {it.outcome} {it.detail}".strip() for it in kept if it.detail != "it is initial"]


def test_an_action_traces_what_it_plays_and_when():
    assert trace("attack@1", effects=True) == [
        "1 attack started",
        "1 attack clip raise",
        "1.5 attack sound thud",
        "2 attack ended",
    ]


def test_an_equal_interrupts_queues_or_is_ignored_as_it_declares():
    assert trace("hit@0 hit@0.1 attack@0.2 sniff@0.3") == [
        "0 hit started strength=1",
        "0.1 hit interrupted by hit",
        "0.1 hit started strength=1",
        "0.2 attack queued hit is playing",
        "0.3 sniff ignored hit is playing",
        "0.5 hit ended",
        "0.5 attack started from the queue",
        "1.5 attack ended",
    ]


def test_priority_and_holding():
    assert trace("attack@0 die@0.2 hit@1 attack@5 revive@9", 9.4) == [
        "0 attack started",
        "0.2 attack interrupted by die",
        "0.2 die started",
        "1 hit ignored die is playing, and its priority 9 is above 0",
        "5 attack queued die is holding, and its priority 9 is above 0",
        "9 die interrupted by revive",
        "9 revive started",
        "9.4 revive ended",
        "9.4 idle interrupted by walk",
        "9.4 walk started sent by revive",
        "9.4 attack started from the queue",
    ]
    assert "0.5 attack sound thud" not in trace("attack@0 die@0.2", effects=True)


def test_what_a_trigger_plays_is_traced_before_a_signal_of_the_same_time_interrupts_it():
    triggers = {"idle": b.state("raise", group="legs", initial=True), "hop": b.action("raise", group="legs")}
    assert trace("hop@0 hop@0", 0.5, triggers, effects=True) == [
        "0 idle clip raise",
        "0 idle interrupted by hop",
        "0 hop started",
        "0 hop clip raise",
        "0 hop interrupted by hop",
        "0 hop started",
        "0 hop clip raise",
    ]


def test_a_group_has_one_state_on_and_goes_back_to_its_initial_one():
    on = playing(WOLF, "walk@1 burning@1 walk@2 -walk@3 -idle@4 walk@5 die@5 attack@6 -@7", **PARTS).timeline.states_on
    assert [on(time) for time in (0, 2, 4)] == [{"idle"}, {"walk", "burning"}, {"idle", "burning"}]
    assert [on(6), on(7), on(99)] == [{"walk", "burning", "die"}, {"idle"}, {"idle"}]
    assert trace("walk@1 walk@2")[-1] == "2 walk ignored it is already on"
    assert trace("die@0 attack@1 -@2")[-2:] == [
        "2 attack dropped from the queue, since all was stopped",
        "2 die stopped",
    ]


def test_an_initial_state_that_holds_is_already_at_its_end():
    player = playing({"up": b.state("raise", "yelp", loop=False, initial=True)}, **PARTS)
    assert player.frame(HAND, 0).skin[1] @ (2, 1, 0, 1) == approx([0, 3, 0, 1], abs=1e-5)
    assert player.frame(HAND, 0)[1:] == Frame()[1:]


def test_unknown_signals_and_unusable_arguments_are_traced():
    assert trace("hti@0 hit@1,strength=7,force=1", 1) == [
        '0 hti ignored there is no such signal. Did you mean "hit"?',
        "1 hit adjusted strength: 7.0 is outside its range, 0 to 2. Using 2.",
        '1 hit adjusted The signal has no "force". It has strength. The value is not used.',
        "1 hit started strength=2",
    ]
    assert playing(WOLF, "hit@0,strength=0.25", **PARTS).frame(HAND, 1).voices[0].amount == 0.25


def test_a_clips_events_come_round_with_it_however_late():
    lines = playing(WOLF, "walk@1", **PARTS).timeline.trace(3500.9, 3502)
    assert [line.time for line in lines if line.outcome == "event"] == approx([3501.2, 3501.9])
    frame = playing(WOLF, "walk@1", **PARTS).frame(HAND, 3501.3)
    assert [(voice.name, voice.start) for voice in frame.voices] == [("thud", approx(3501.2))]
    assert 20 <= frame.particle_count < 40


def test_stopping_a_state_brings_both_counts_to_zero():
    player = playing(WOLF, "burning@0 -burning@10", **PARTS)
    assert (len(player.frame(HAND, 9).voices), player.frame(HAND, 9).particle_count) == (1, approx(40, abs=8))
    assert (len(player.frame(HAND, 10.3).voices), player.frame(HAND, 10.3).particle_count > 0) == (0, True)
    assert player.frame(HAND, 11) == Frame()


def test_a_flood_stays_within_the_limits_and_the_trace_says_what_was_dropped():
    parts = {"sounds": {"boom": silence(30)}, "particles": {"sparks": b.emitter(count=9000, life=60)}}
    triggers = {
        "boom": b.action(sound="boom", particles="sparks"),
        "burn": b.state(),
        "wait": b.action("raise", if_busy="queue"),
    }
    player = playing(triggers, "burn@0 " + " ".join(f"boom@{i / 10} wait@{i / 10}" for i in range(100)), **parts)
    frame = player.frame(HAND, 10)
    assert (len(frame.voices), frame.particle_count, player.timeline.states_on(10)) == (32, 198_000, {"burn"})
    assert {line.detail for line in player.timeline.trace(0, 10) if line.outcome == "dropped"} >= {
        "its sounds, since the limit is 32 voices",
        "its particles, since the limit is 200,000 live particles",
        "64 triggers are running",
        "wait is playing, and 16 signals are waiting already",
    }


def test_a_chain_that_goes_round_is_found_at_any_time_without_playing_up_to_it():
    line = playing(WOLF, "burning@0 walk@0 tick@1", **PARTS).timeline
    spans = line.spans(7e8 + 1.45, 7e8 + 1.45)  # a round takes 0.4 + 0.3 s
    assert [(it.run.signal, it.start) for it in spans if it.kind == "clip"][1:] == [("tick", approx(7e8 + 1, abs=1e-4))]
    assert line.states_on(7e8) == {"burning", "walk"}


def test_a_long_look_at_an_endless_chain_keeps_its_latest_turns():
    lines = playing({"go": b.action("raise", then="go")}, "go@0").timeline.trace(0, 1e9)
    starts = [line.time for line in lines if line.outcome == "started"]
    assert 900 < len(starts) <= 2001
    assert starts == list(range(10**9 + 1 - len(starts), 10**9 + 1))


def test_a_circle_with_no_delay_is_an_error_and_is_cut_short():
    triggers = {
        "a": b.action(then="b"),
        "b": b.action("raise", cues=[b.cue(0, signal="a")]),
        "c": b.action("raise", then="c"),
    }
    (mistake,) = mistakes({"triggers": triggers, **PARTS})
    assert '"a" sends "b" sends "a"' in mistake.message
    assert "going round with no delay" in " ".join(trace("a@0", triggers=triggers))


SIGNALS = st.lists(
    st.builds(
        Sent,
        st.integers(0, 80).map(lambda tenths: tenths / 10),
        st.sampled_from(list(WOLF)),
        kind=st.sampled_from(["send"] * 6 + ["stop", "stop", "stop all"]),
    ),
    max_size=25,
)


def fingerprint(frame):
    return content_key(frame.skin, [np.array(it.rows) for it in frame.particles], [it[:4] for it in frame.voices])


@given(SIGNALS, st.sampled_from([7, 30]), st.randoms())
def test_scrubbing_to_a_time_equals_playing_to_it(sent, rate, chance):
    score, sent = playing(WOLF, **PARTS).timeline.score, sorted(sent, key=lambda it: it.time)
    live, waiting, seen = Player(Timeline(score), 5), list(sent), {}
    for time in np.arange(0, 14, 1 / rate).round(4).tolist():
        while waiting and waiting[0].time <= time:
            live.timeline.add(waiting.pop(0))
        if rate == 7 or len(seen) < 14 * time:
            seen[time] = fingerprint(live.frame(HAND, time))
    scrubbed, times = Player(Timeline(score, sent), 5), chance.sample(list(seen), 12)
    assert [fingerprint(scrubbed.frame(HAND, time)) for time in times] == [seen[time] for time in times]
    assert scrubbed.timeline.trace(0, 14) == live.timeline.trace(0, 14)


@given(SIGNALS, st.floats(8, 200))
def test_skipping_rounds_changes_nothing(sent, time):
    score = playing(WOLF, **PARTS).timeline.score
    stepped = Timeline(score, [*sent, *(Sent(at / 3, "nothing") for at in range(int(3 * time)))])
    assert Timeline(score, sent).spans(time, time) == stepped.spans(time, time)


def test_new_parts_keep_the_states_that_are_on_and_follow_a_new_initial_one():
    line = playing(WOLF, "burning@1 die@1", **PARTS).timeline
    skating = {"roll": b.state(group="legs", initial=True), "burning": b.state(sound="yelp")}
    line.load(line.score._replace(triggers=skating))
    assert line.states_on(5) == {"roll", "burning"}


def test_the_oldest_signals_are_forgotten_but_not_what_they_turned_on(monkeypatch):
    monkeypatch.setattr(timeline, "MOST_SIGNALS", 100)
    line = playing(WOLF, "burning@0", **PARTS).timeline
    for sent in signals(" ".join(f"hit@{i}" for i in range(1, 1000))):
        line.add(sent)
    line.load(line.score._replace(triggers={**WOLF, "new": b.action()}))
    assert (len(line.sent) <= 100, line.earliest > 800, line.states_on(1000)) == (True, True, {"idle", "burning"})
    assert [it.outcome for it in line.trace(999, 999.1)] == ["started", "clip", "sound"]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: b.action(volume="strenght", arguments={"strength": b.slider(1, 0, 2)}), 'Did you mean "strength"'),
        (lambda: b.action(volume="kind", arguments={"kind": b.choice("a", "b")}), "needs a number"),
        (lambda: b.action(arguments={"strength": 1}), "b.slider"),
        (lambda: b.action(arguments={"burn": b.slider(1, 0, 2, when=b.toggle())}), '"burn" has a when='),
        (lambda: b.action(priorty=1), 'Did you mean "priority"'),
        (lambda: b.action(if_busy="wait"), "interrupt, queue, ignore"),
        (lambda: b.state("walk", then="run"), "never ends"),
        (lambda: RAISE.with_event(2, "late"), "at most 1"),
    ],
)
def test_a_mistake_is_named(attempt, message):
    with pytest.raises(ScriptError, match=message):
        attempt()
