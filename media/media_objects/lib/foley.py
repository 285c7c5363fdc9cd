"""Sounds of wood and fire."""

import builder_api as b

# A plank's resonances: hertz, sharpness and level. They are not harmonics, which is what makes it wood.
PLANK = [(215, 14, 0.8), (430, 20, 1.0), (745, 24, 0.9), (1190, 26, 0.7), (1830, 22, 0.45), (2950, 16, 0.22)]


def wooden(knocks: b.Sound, pitch: float = 1, ring: float = 1) -> b.Sound:
    """What a plank makes of whatever strikes it."""
    return b.mix_sounds(knocks.bandpass(hertz * pitch, sharp * ring) * level for hertz, sharp, level in PLANK)


def wander(seconds: float, hertz: float, seed: int) -> b.Sound:
    """A setting that drifts between -1 and 1, about so many times a second."""
    return b.noise_sound(seconds, seed=seed).lowpass(hertz).lowpass(2 * hertz).normalized(1)


def creak(seconds: float, pitch: float = 1, seed: int = 0) -> b.Sound:
    """A hinge that sticks and slips: single ticks, which run together into a groan as it speeds up."""
    pace = {0: 18, 0.15: 55, 0.35: 150, 0.5: 120, 0.7: 230, 0.88: 90, 1: 25}
    slips = (1 + 0.3 * wander(seconds, 7, seed)).gain({at * seconds: rate * pitch for at, rate in pace.items()})
    ticks = b.impulses(seconds, slips, jitter=0.05, spread=0.15, seed=seed)
    force = {0: 0.8, 0.2 * seconds: 1, 0.7 * seconds: 0.7, seconds: 0.5}
    pressed = (ticks * (1 + 0.5 * wander(seconds, 11, seed + 1))).envelope(force).trim(0, seconds + 0.1)
    squeal = pressed.bandpass({0: 1500 * pitch, 0.7 * seconds: 2500 * pitch, seconds: 1900 * pitch}, 30)
    return (wooden(pressed, pitch) + squeal * 0.4).trim(0, seconds).fade(0.004, 0.08).normalized(0.55)


def thud() -> b.Sound:
    """A heavy lid that falls shut and bounces once."""
    weight = b.tone(0.45, {0: 125, 0.05: 68, 0.45: 52}).decay(0.38)
    knock = wooden(b.noise_sound(0.45, "pink").decay(0.05, 0.0005), 0.75, 0.8).normalized(0.8)
    edge = b.noise_sound(0.06, seed=1).bandpass(2200, 0.8).decay(0.03, 0.0003)
    return b.mix_sounds([weight * 0.8, knock, edge * 0.7, (0.085, knock * 0.16)]).fade(0, 0.05).normalized(0.85)


def crackle(seconds: float, seed: int = 0) -> b.Sound:
    """A fire that loops with no seam: a fluttering roar, fine sizzling, and snaps of three sizes."""
    overlap = min(0.3, seconds / 2)
    length, seed = seconds + overlap, 8 * seed
    flutter = wander(length, 5, seed)
    roar = b.noise_sound(length, "brown", seed + 1).highpass(55).lowpass(520 + 260 * flutter) * (1 + 0.6 * flutter)
    sizzle = b.impulses(length, 170 + 150 * flutter, spread=1, seed=seed + 2).highpass(3000).lowpass(9000)
    layers = [roar * 0.22, sizzle * 0.22]
    for i, (per_second, hertz, level) in enumerate([(16, 4200, 1.1), (7, 2100, 2.4), (2.5, 850, 5.0)]):
        snaps = b.impulses(length, per_second, spread=0.8, seed=seed + 3 + i)
        layers.append(snaps.bandpass(hertz * (1 + 0.4 * wander(length, 15, seed + 3 + i)), 2.5) * level)
    return b.mix_sounds(layers).looped(overlap).normalized(0.6)


def whoosh() -> b.Sound:
    """A flame that catches: a soft thump, and a rush of air that brightens and then settles."""
    rush = b.noise_sound(1.1, "pink", 3).lowpass({0: 180, 0.2: 3400, 0.5: 1000, 1.1: 300}, 1.5).highpass(70)
    swell = {0: 0, 0.08: 0.35, 0.19: 1, 0.4: 0.55, 0.7: 0.18, 1.1: 0}
    thump = b.noise_sound(0.9, "brown", 4).bandpass({0: 70, 0.15: 130, 0.9: 60}, 1.5).decay(0.8, 0.12)
    sparks = b.impulses(0.9, {0: 90, 0.9: 8}, spread=1, seed=5).bandpass(3200, 1.5).fade(0.1, 0.3)
    flame = (rush * (1 + 0.4 * wander(1.1, 18, 6))).envelope(swell)
    return b.mix_sounds([flame, thump * 1.5, (0.15, sparks * 0.6)]).normalized(0.75)


def hiss() -> b.Sound:
    """A flame that is snuffed: a puff, then steam that thins out and spits."""
    puff = b.noise_sound(0.3, "pink", 7).bandpass({0: 700, 0.3: 160}, 0.9).decay(0.28, 0.012)
    steam = b.noise_sound(1, seed=8).bandpass({0: 3600, 0.25: 5600, 1: 7500}, 1.4).highpass(1800).lowpass(11000)
    thinning = {0: 0, 0.025: 1, 0.2: 0.6, 0.55: 0.16, 1: 0}
    spits = b.impulses(0.9, {0: 220, 0.9: 10}, spread=1, seed=9).bandpass(4500, 2).fade(0.01, 0.4)
    return b.mix_sounds([puff * 1.2, (steam * (1 + 0.35 * wander(1, 30, 10))).envelope(thinning), spits]).normalized(
        0.5
    )
