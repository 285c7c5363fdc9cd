"""Each test measures the sound that comes out."""

import numpy as np
import pytest
from pytest import approx

import builder_api as b
from builder_api.core.errors import ScriptError
from media.media_objects.lib import foley
from tests.sound.support import decibels, level, pitch, rms, sine, spectrum, steady, stray

CLICK = b.Sound.from_samples(np.arange(44100) == 0)


def response(sound):
    """Of a filtered CLICK, in decibels by whole hertz."""
    return decibels(np.abs(np.fft.rfft(sound.samples[:, 0].astype(float))))


@pytest.mark.parametrize("wave", ["sine", "triangle", "saw", "square"])
@pytest.mark.parametrize("hertz", [55, 440, 3111, 9973])
def test_a_tone_has_its_pitch_and_no_aliases(wave, hertz):
    sound = b.tone(1, hertz, wave)
    assert pitch(sound) == approx(hertz, abs=0.05)
    assert stray(sound, hertz) < -80
    assert 0.5 < sound.peak <= 1


@pytest.mark.parametrize(
    ("wave", "expected"),
    [("saw", [1 / 2, 1 / 3, 1 / 61]), ("square", [0, 1 / 3, 1 / 61]), ("triangle", [0, 1 / 9, 61**-2])],
)
def test_a_wave_has_its_harmonics(wave, expected):
    sound = b.tone(1, 200, wave)
    assert [level(sound, 200 * n) / level(sound, 200) for n in (2, 3, 61)] == approx(expected, rel=0.01, abs=1e-5)


def test_a_wavetable_plays_its_cycle_without_aliases():
    angles = np.arange(64) / 64 * 2 * np.pi
    cycle = 0.5 * np.sin(angles) + 0.25 * np.cos(3 * angles)
    assert b.wavetable(1, 44100 / 64, cycle).samples[:64, 0] == approx(cycle, abs=1e-4)
    assert stray(b.wavetable(1, 2345, np.random.default_rng(0).uniform(-1, 1, 2048)), 2345) < -80


def test_a_sweep_glides_through_the_octaves_and_folds_nothing_back():
    sound = b.tone(4, {0: 1000, 4: 16000}, "saw")
    for time in (0.5, 1, 2, 3, 3.9):
        pitches, levels = spectrum(sound, time - 0.01, time + 0.01)
        assert pitch(sound, time - 0.01, time + 0.01) == approx(1000 * 2**time, rel=0.002)
        assert decibels(levels[pitches < 0.65 * 1000 * 2**time].max()) < -80
    assert b.tone(1, 30000, "saw").peak == 0


def test_frequency_modulation_has_bessel_sidebands():
    bessel = [0.22389, 0.57672, 0.35283, 0.12894]  # of the first kind, at 2
    for sound in (b.fm(1, 2000, 0.05, 2), b.tone(1, 2000 + 200 * b.tone(1, 100))):
        for side in (-100, 100):
            assert [level(sound, 2000 + side * n) for n in range(4)] == approx(bessel, abs=1e-3)
    assert stray(b.fm(1, 3111, 2, 10), 3111) < -70


def test_ring_modulation_leaves_the_sum_and_the_difference():
    sound = b.tone(1, 1000) * b.tone(2, 300)
    assert sound.seconds == 1
    assert [level(sound, hertz) for hertz in (300, 700, 1000, 1300)] == approx([0, 0.5, 0, 0.5], abs=1e-4)


@pytest.mark.parametrize(("color", "slope"), [("brown", -6), ("pink", -3), ("white", 0), ("blue", 3), ("violet", 6)])
def test_noise_has_its_slope_and_follows_its_seed(color, slope):
    sound = b.noise_sound(4, color)
    pitches, levels = spectrum(sound)
    octaves = [decibels(rms(levels[(pitches >= low) & (pitches < 2 * low)])) for low in 100 * 2 ** np.arange(6)]
    assert np.polyfit(range(6), octaves, 1)[0] == approx(slope, abs=0.3)
    assert sound.peak <= 1
    assert not np.array_equal(sound.samples, b.noise_sound(4, color, seed=-1).samples)


def test_impulses_come_as_often_as_asked():
    assert b.impulses(10, 200).samples.sum() == approx(2000, rel=0.08)
    assert b.impulses(2, {0: 0, 2: 100}, 0).samples.sum() == approx(100, abs=1.1)
    assert stray(b.impulses(1, 1234, 0), 1234) < -80


def test_a_drift_is_slow_and_in_range():
    values = b.drift(20, 5).samples[:, 0]
    assert -1 <= values.min() < -0.8 < 0.8 < values.max() <= 1
    assert np.abs(np.diff(values)).max() * 44100 < 5 * 3


def test_filters_have_their_slopes_and_their_resonance():
    low, high = response(CLICK.lowpass(200)), response(CLICK.highpass(4000))
    assert [low[20], low[200], low[1600] - low[800], high[500] - high[250]] == approx([0, -3, -12, 12], abs=0.15)
    for cutoff in (300, 15000):
        assert response(CLICK.lowpass(cutoff, 10))[cutoff] == approx(20, abs=0.05)
    band = response(CLICK.bandpass(1000, 10))
    assert (band.argmax(), band.max(), (band > -3.01).sum()) == approx((1000, 0, 100), rel=0.02, abs=0.01)
    assert response(CLICK.notch(1000))[1000] < -60
    both = CLICK.bandpass(400, 20) + CLICK.bandpass(3000, 20) * 0.5
    assert CLICK.resonate({400: 1, 3000: 0.5, 30000: 1}).samples == approx(both.samples, abs=1e-6)


def test_a_cutoff_moves_and_the_filter_stays_stable():
    sound = b.noise_sound(2).bandpass({0: 500, 2: 8000}, 60)
    assert [pitch(sound, at - 0.03, at + 0.03) for at in (0.5, 1, 1.5)] == approx([1000, 2000, 4000], rel=0.06)
    assert b.noise_sound(1).lowpass(1e5 * b.noise_sound(1, seed=1), 1000).peak < 1e4


def test_envelopes_keep_their_times():
    def at(sound, *times):
        return [sound.samples[min(round(time * 44100), len(sound.samples) - 1), 0] for time in times]

    shaped = steady().adsr(0.1, 0.2, 0.5, 0.4)
    assert at(shaped, 0, 0.05, 0.1, 0.2, 0.3, 0.6, 0.8, 1) == approx([0, 0.5, 1, 0.75, 0.5, 0.5, 0.25, 0], abs=1e-3)
    assert at(steady(0.2).adsr(0.4, 0, 1, 0.1), 0.1, 0.15) == approx([0.25, 0.125], abs=1e-3)
    assert at(steady().adsr(0, 0, 1, 0), 0, 1) == [1, 1]
    drawn = steady().envelope({0.5: 0, 0.1: 0, 0.3: 1})
    assert (drawn.seconds, *at(drawn, 0.05, 0.2, 0.3, 0.45)) == approx((0.5, 0, 0.5, 1, 0.25), abs=1e-3)
    assert decibels(at(steady().decay(0.5, 0), 0, 0.25, 0.5)) == approx([0, -30, -60], abs=0.01)
    assert at(steady().fade(0.2, 0.4), 0.1, 0.4, 0.8) == approx([0.5, 1, 0.5], abs=1e-3)


def test_an_echo_repeats_until_it_is_60_decibels_down():
    samples = CLICK.trim(0, 0.01).echo(0.1, 0.5).samples[:, 0]
    assert np.flatnonzero(samples).tolist() == [4410 * n for n in range(11)]
    assert samples[::4410] == approx(0.5 ** np.arange(11))
    dull = response(CLICK.echo(1, 0.5, 0.5).trim(1, 2))
    assert dull[50] == approx(-6, abs=0.1) and dull[10000] < -15


def test_unlike_rates_and_channels_mix():
    mix = sine(500, 8000) + sine(3000, 48000, 2).pan(1)
    assert (mix.rate, mix.channels, mix.seconds) == (48000, 2, 2)
    found = [level(mix, hertz, 0, 1, channel=side) for side in (0, 1) for hertz in (500, 3000, 7500)]
    assert found == approx([1, 0, 0, 1, 1, 0], abs=1e-3)
    tune = b.sequence_sounds([sine(300, 22050), b.tone(1, 700)], 0.5)
    assert (tune.seconds, pitch(tune, 0, 1), pitch(tune, 1.5)) == approx((2.5, 300, 700), abs=0.05)
    assert tune.trim(1.01, 1.49).peak == 0


def test_a_pan_keeps_the_power():
    left, right = steady().pan({0: -1, 1: 1}).samples.T
    assert np.allclose(left**2 + right**2, 1, atol=1e-5)
    assert (left[0], left[22050], left[-1]) == approx((1, 0.7071, 0), abs=1e-3)


def test_speed_and_rate_change_cleanly():
    slow = b.tone(1, 10000).speed(0.37)
    assert (slow.seconds, pitch(slow), level(slow, 3700)) == approx((1 / 0.37, 3700, 1), abs=0.02)
    assert stray(slow, 3700) < -75
    assert decibels(spectrum(b.tone(1, 12000).speed(2))[1].max()) < -75
    assert b.tone(1, 100).resampled(8000).samples[99:-99] == approx(sine(100, 8000).samples[99:-99], abs=1e-3)


@pytest.mark.parametrize("sound", [b.tone(1.3, 100), b.noise_sound(1.3).lowpass(2000)], ids=["alike", "unlike"])
def test_a_loop_has_no_seam_and_no_dip(sound):
    samples = sound.looped(0.3).samples[:, 0]
    assert len(samples) == 44100
    assert abs(samples[0] - samples[-1]) <= np.abs(np.diff(sound.samples[:, 0])).max() * 1.001
    assert rms(samples[4410:8820]) == approx(rms(samples[22050:]), rel=0.08)


def test_the_samples_sound_as_they_are_named():
    def centre(sound):
        pitches, levels = spectrum(sound)
        return np.average(pitches, weights=levels**2)

    assert (
        centre(foley.thud()) < 200 < centre(foley.creak(1)) < centre(foley.creak(1, 1.6)) < 3000 < centre(foley.hiss())
    )
    assert 0.1 < np.abs(foley.whoosh().samples).argmax() / 44100 < 0.35
    fire = foley.crackle(3).samples[:, 0]
    assert len(fire) == 3 * 44100 and abs(fire[0] - fire[-1]) < 4 * rms(np.diff(fire))


def test_a_sound_with_no_samples_passes_through():
    none = b.fm(0) + b.tone(0, {0: 1, 1: 2}) + b.noise_sound(0, "blue") + b.impulses(0) + b.drift(0) + b.mix_sounds([])
    assert none.adsr().fade().decay(1).lowpass(9).pan(0).speed(2).looped(0).normalized().repeat(3).seconds == 0


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: b.tone(1e9), "limit is 20 minutes"),
        (lambda: CLICK.echo(100, 0.999), "limit is 20 minutes"),
        (lambda: CLICK.repeat(10**9), "limit is 20 minutes"),
        (lambda: b.mix_sounds([(1e12, CLICK)]), "limit is 20 minutes"),
        (lambda: steady(1000, rate=10).resampled(384000), "250,000,000 samples"),
        (lambda: b.Sound.from_samples(np.zeros((2, 500))), "64 channels"),
        (lambda: b.tone(1, float("nan")), "pitch is NaN"),
        (lambda: b.tone(1, [440, 880]), "values by their seconds"),
        (lambda: b.tone(1, {}), "not empty"),
        (lambda: b.tone(1, b.silence(0)), "no samples"),
        (lambda: b.tone(1, 440, "sqare"), 'Did you mean "square"'),
        (lambda: b.fm(1, 9000, 50, 50), "Lower the ratio"),
        (lambda: b.mix_sounds([CLICK, "thud"]), "must be a Sound"),
        (lambda: CLICK.looped(0.6), "at most half"),
        (lambda: CLICK.lowpass(100, 0), "resonance must be at least"),
    ],
)
def test_a_mistake_is_named(make, words):
    with pytest.raises(ScriptError, match=words):
        make()
