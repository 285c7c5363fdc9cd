"""A wolf's sounds. `pitch` is 1 for a grown one, and higher for a smaller. `rasp` is from 0 to 1."""

import builder_api as b


def howl(pitch: float, rasp: float) -> b.Sound:
    """An "oo" that swoops up, holds with a waver and sinks away, among hills."""
    seconds = 2.5
    tune = {0: 250, 0.18: 390, 0.45: 470, 1: 490, 1.55: 465, 1.75: 400, 2.2: 360, seconds: 280}
    waver = 1 + 0.008 * b.tone(seconds, 5.5) + 0.008 * b.drift(seconds, 9)
    voice = b.wavetable(seconds, waver.gain(_pitched(tune, pitch)), [0, 0.9, 1, 0.55, 0.1, -0.35, -0.8, -0.75])
    breath = b.noise_sound(seconds, "pink").bandpass(1100, 2) * (0.08 + 0.5 * rasp)
    voice = voice * (1 + rasp * b.drift(seconds, 140, 1)) + breath
    swell = {0: 0, 0.15: 0.6, 0.5: 1, 1.5: 0.9, 2.1: 0.5, seconds: 0}
    return voice.lowpass(2600).envelope(swell).echo(0.21, 0.22, 0.6).normalized(0.6)


def snarl(pitch: float, rasp: float) -> b.Sound:
    throat = b.impulses(0.5, _pitched({0: 45, 0.3: 120, 0.5: 70}, pitch), jitter=0.25 + 0.4 * rasp, spread=0.3)
    voice = throat.resonate(_pitched_levels({180: 1, 480: 1, 1150: 0.6, 2500: 0.25}, pitch**0.5), 5).normalized()
    breath = b.noise_sound(0.5, "pink", 2).bandpass({0: 700, 0.35: 1900}, 1.2) * (0.5 + 0.4 * b.tone(0.5, 31))
    return (voice + breath * 0.6).envelope({0: 0, 0.06: 0.5, 0.32: 1, 0.42: 0.6, 0.5: 0}).normalized(0.7)


def yelp(pitch: float) -> b.Sound:
    voice = b.tone(0.26, _pitched({0: 620, 0.04: 1150, 0.1: 980, 0.26: 480}, pitch), "saw")
    return voice.bandpass(1300 * pitch, 1.6).envelope({0: 0, 0.015: 1, 0.1: 0.7, 0.26: 0}).normalized(0.45)


def whimper(pitch: float) -> b.Sound:
    tune = (1 + 0.03 * b.tone(1.2, 8)).gain(_pitched({0: 900, 0.2: 760, 0.7: 520, 1.2: 300}, pitch))
    sobs = {0: 0, 0.03: 1, 0.25: 0.6, 0.33: 0.05, 0.42: 0.6, 0.7: 0.25, 0.8: 0.03, 0.88: 0.2, 1.2: 0}
    return b.tone(1.2, tune, "triangle").envelope(sobs).normalized(0.45)


def snap() -> b.Sound:
    """Teeth that meet."""
    return b.noise_sound(0.12, seed=3).decay(0.02, 0.0003).resonate({320: 1, 1700: 1, 3100: 0.7}, 9).normalized(0.7)


def step(pitch: float) -> b.Sound:
    """A paw in snow."""
    crunch = b.impulses(0.16, 900, spread=0.8, seed=4).bandpass(1900 * pitch, 1.2).decay(0.2, 0.02).normalized(0.5)
    return (crunch + b.tone(0.16, 85 * pitch).decay(0.12, 0.006)).fade().normalized(0.22 / pitch)


def slump(pitch: float) -> b.Sound:
    """A body in snow."""
    weight = b.tone(0.5, _pitched({0: 120, 0.08: 70, 0.5: 55}, pitch**0.5)).decay(0.4, 0.008)
    return (weight + b.noise_sound(0.5, "pink", 5).lowpass(1400 * pitch).decay(0.45, 0.015)).fade().normalized(0.7)


def _pitched(tune: dict[float, int], pitch: float) -> dict[float, float]:
    return {time: hertz * pitch for time, hertz in tune.items()}


def _pitched_levels(levels: dict[float, float], pitch: float) -> dict[float, float]:
    return {hertz * pitch: level for hertz, level in levels.items()}
