"""The mixer, and the speaker on miniaudio's null device."""

import os
import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

import builder_api as b
from builder_api.library.media_object import MediaObject, Report
from builder_api.library.speaker import Speaker
from builder_api.playback import clock, needle
from builder_api.playback.mixer import CEILING, LOUDEST, Mixer
from builder_api.playback.needle import Needle
from tests.playing import playing, signals
from tests.sound.support import level, pitch, rms, sine, steady, stray
from tests.support import until

TRIGGERS = {"once": b.action(sound="it"), "loop": b.state(sound="it"), "late": b.action(cues=[b.cue(1.6, sound="it")])}
RAMP = b.Sound.from_samples(np.linspace(0.3, 0.1, 4410))


def mixer(sound, written, speed=1):
    return Mixer(playing(TRIGGERS, written, sounds={"it": sound}).timeline, speed)


def media_with(sound):
    media = MediaObject()
    media.swap({"triggers": TRIGGERS, "sounds": {"it": sound}}, Report(), release_signals=True)
    return media


def test_a_quiet_sound_comes_out_untouched_at_its_time():
    assert np.array_equal(mixer(RAMP, "once@0.5").block(0, 44100), RAMP.delayed(0.5).trim(0, 1).samples.repeat(2, 1))


def test_a_loop_goes_on_for_an_hour_and_dies_away_when_it_is_stopped():
    left = mixer(steady(0.1, 0.25), "loop@0 -loop@3600").block(3599 * 44100, 2 * 44100)[:, 0]
    assert np.all(left[:44100] == 0.25) and not left[44100 + 883 :].any()
    assert np.abs(np.diff(left)).max() < 0.001


@pytest.mark.parametrize(("rate", "speed"), [(22050, 1), (48000, 1), (44100, 0.5), (44100, 2)])
def test_any_rate_plays_at_its_pitch_times_the_speed(rate, speed):
    heard = b.Sound.from_samples(mixer(sine(1000, rate, 0.1) * 0.3, "loop@0", speed).block(0, 44100))
    assert (pitch(heard), level(heard, 1000 * speed)) == approx((1000 * speed, 0.3), abs=0.005)
    assert stray(heard, 1000 * speed) < -65


def test_the_size_and_order_of_blocks_make_no_difference():
    sound, written = sine(300, 48000, 0.3).pan(0.5), "loop@0 once@0.1234 once@0.31 -loop@0.4"
    whole = mixer(sound, written).block(0, 30000)
    for size in (75, 512, 4410):
        again, starts = mixer(sound, written), range(0, 30000, size)
        assert np.array_equal(np.vstack([again.block(first, size) for first in starts])[:30000], whole)
    assert np.array_equal(again.block(9000, 100), whole[9000:9100])


@pytest.mark.parametrize("loudness", [1, 1e6, 1e14])
def test_a_mix_never_clips_or_blasts_and_is_not_distorted(loudness):
    for sound in (b.impulses(0.3), b.noise_sound(0.3), steady(0.3)):
        block = mixer(sound * loudness, "loop@0.1 once@0.15 once@0.2").block(0, 512 * 50)
        assert 0.3 < np.abs(block).max() <= CEILING + 1e-6
        assert max(map(rms, block.reshape(50, -1))) <= LOUDEST + 1e-6
    assert stray(b.Sound.from_samples(mixer(b.tone(1, 440) * loudness, "loop@0").block(9000, 44100)), 440) < -50


def test_a_signal_changes_what_was_mixed_already():
    live = mixer(sound := b.tone(1, 300), "loop@0")
    live.block(4000, 500)
    for sent in signals("once@0.05 -loop@0.09"):
        live.timeline.add(sent)
    assert np.array_equal(live.block(4000, 500), mixer(sound, "loop@0 once@0.05 -loop@0.09").block(4000, 500))


def test_the_limiter_lets_go():
    blast = b.sequence_sounds([steady(0.1, 1e6), steady(1, 0.2)])
    assert mixer(blast, "once@0").block(13230, 100) == approx(0.2)


class Listener:
    """A device that asks for 10 ms at a time, in a time of its own."""

    def __init__(self, monkeypatch, sound):
        self.time = 0.0
        for module in (clock, needle):
            monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: self.time))
        self.media = media_with(sound)
        self.needle = Needle(self.media.timeline, self.media.clock)

    def hear(self, seconds):
        blocks = []
        for turn in range(round(seconds * 100)):
            self.time += (0.016, 0.004)[turn % 2]
            blocks.append(self.needle.play(441)[:, 0])
        return np.concatenate(blocks)


@pytest.mark.parametrize(("idle", "opening"), [(0, 0), (0.3, 0), (60, 0.2)])
def test_a_sound_is_heard_whole_and_soon_however_late_the_device_is(monkeypatch, idle, opening):
    listener = Listener(monkeypatch, RAMP)
    listener.hear(0.1)
    listener.time += idle
    listener.media.signal("once")
    listener.time += opening
    heard = listener.hear(0.3)
    start = np.flatnonzero(heard)[0]
    assert start < 0.05 * 44100
    assert np.array_equal(heard[start : start + 4410], RAMP.samples[:, 0])


def test_it_follows_pause_jumps_speed_and_the_limit(monkeypatch):
    listener = Listener(monkeypatch, b.sequence_sounds([b.tone(2, 300), b.tone(9, 1000)]) * 0.3)
    timer = listener.media.clock

    def pitch_heard():
        return round(pitch(b.Sound.from_samples(listener.hear(0.4)), 0.1))

    listener.media.signal("once")
    before = listener.hear(0.2)
    timer.paused = True
    ending = np.append(before, listener.hear(0.1))
    assert np.abs(np.diff(ending)).max() < 0.02 and not ending[-2000:].any()
    timer.now = 3
    assert not listener.hear(0.1).any()
    timer.paused = False
    assert pitch_heard() == 1000
    timer.now, timer.speed = 0, 2
    assert pitch_heard() == 600
    timer.limit = 1
    assert not listener.hear(0.3)[-4410:].any()
    assert listener.needle.place == approx(1, abs=1e-3)


def test_the_speaker_opens_for_a_sound_plays_it_whole_and_rests(monkeypatch):
    monkeypatch.setenv("MOBS_AUDIO", "null")
    heard, play = [], Needle.play
    monkeypatch.setattr(Needle, "play", lambda *arguments: heard.append(play(*arguments)) or heard[-1])
    speaker = Speaker(media := media_with(RAMP))
    speaker.volume = 0.5
    try:
        speaker.wake()
        time.sleep(0.1)
        assert not speaker.is_open
        media.signal("late")
        speaker.wake()
        until(lambda: speaker.is_open)
        until(lambda: not speaker.is_open)
        left = np.vstack(heard)[:, 0]
        assert (left[left > 0][0], left.sum()) == approx((0.15, RAMP.samples.sum() / 2), rel=0.1)
        speaker.muted = True
        media.signal("loop")
        speaker.wake()
        time.sleep(0.1)
        assert (speaker.is_open, speaker.problem) == (False, None)
        speaker.muted = False
        until(lambda: heard[-1].any())
    finally:
        speaker.close()
    assert not speaker.is_open


def test_with_no_device_it_says_so_and_alsa_says_nothing(tmp_path):
    (tmp_path / "alsa.conf").write_text("")
    code = """if True:
        from builder_api.library import MediaObject
        from builder_api.library.speaker import Speaker
        from tests.support import until
        (speaker := Speaker(MediaObject())).probe()
        print(until(lambda: speaker.problem))
    """
    environment = os.environ | {"MOBS_AUDIO": "alsa", "ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")}
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=environment, timeout=30)
    assert (done.stdout, done.stderr) == ("There is no audio device, so sounds are not heard.\n", "")
