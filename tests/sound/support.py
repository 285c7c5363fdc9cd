"""Measuring sounds."""

import numpy as np

import builder_api as b


def decibels(ratio):
    return 20 * np.log10(np.maximum(ratio, 1e-12))


def spectrum(sound, start=0, stop=None, channel=0):
    """Hertz, and the amplitude of a sine at each."""
    samples = sound.samples[round(start * sound.rate) : stop and round(stop * sound.rate), channel]
    window = np.kaiser(len(samples), 14)
    return np.fft.rfftfreq(len(samples), 1 / sound.rate), np.abs(np.fft.rfft(samples * window)) * 2 / window.sum()


def level(sound, hertz, *stretch, channel=0):
    pitches, levels = spectrum(sound, *stretch, channel=channel)
    return levels[np.abs(pitches - hertz).argmin()]


def pitch(sound, *stretch):
    pitches, levels = spectrum(sound, *stretch)
    before, at, after = np.log(levels[levels.argmax() - 1 :][:3])
    return pitches[levels.argmax()] + pitches[1] * (before - after) / (2 * (before - 2 * at + after))


def stray(sound, fundamental):
    """The loudest thing that is no harmonic, in decibels below full scale."""
    pitches, levels = spectrum(sound)
    apart = np.abs(pitches - np.round(pitches / fundamental) * fundamental)
    return decibels(levels[apart > 6 * pitches[1]].max())


def steady(seconds=1, value=1.0, rate=44100):
    return b.Sound.from_samples(np.full(round(seconds * rate), value), rate)


def sine(hertz, rate, seconds=1):
    return b.Sound.from_samples(np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate), rate)


def rms(samples):
    return np.sqrt(np.square(samples, dtype=float).mean())
