"""What the sound panel draws."""

import numpy as np
import pytest

import builder_api as b
from preview.model.sound_views import view_of


@pytest.mark.parametrize("hertz", [200, 1000, 15000])
def test_a_spectrogram_shows_a_tone_at_its_pitch_time_and_level(hertz):
    view = view_of(b.tone(1, hertz).delayed(1) * 0.1, 0, 2, 100)
    rows = np.geomspace(view.lowest, view.highest, 2 * len(view.decibels) + 1)[1::2]
    assert rows[view.decibels[:, 75].argmax()] == pytest.approx(hertz, rel=0.09)
    assert (view.decibels[:, 75].max(), view.decibels[:, 25].max()) == pytest.approx((-20, -100), abs=1.5)


def test_a_waveform_misses_no_sample_at_any_zoom():
    samples = np.zeros((1_000_000, 2))
    samples[765_432, 1] = -0.5
    sound = b.Sound.from_samples(samples, 10_000)
    assert np.flatnonzero(view_of(sound, 0, 100, 100).extremes[:, 0]).tolist() == [76]
    assert view_of(sound, 76.543, 76.544).extremes.min() == -0.5


@pytest.mark.parametrize(("frames", "rate"), [(0, 44100), (1, 1), (5, 8000), (500, 384_000)])
def test_any_sound_can_be_drawn(frames, rate):
    assert np.isfinite(view_of(b.Sound.from_samples(np.ones((frames, 3)), rate), -1, 9).decibels).all()
