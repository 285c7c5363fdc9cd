"""Sounds of wood and fire."""

import builder_api as b

# A plank's resonances, as levels by their hertz. They are not harmonics, which is what makes it wood.
PLANK = {215: 0.5, 430: 1.0, 745: 1.0, 1190: 0.8, 1830: 0.55, 2950: 0.25}


def wooden(knocks: b.Sound, pitch: float = 1, resonance: float = 24) -> b.Sound:
    """What a plank makes of whatever strikes it."""
    return knocks.resonate({hertz * pitch: level for hertz, level in PLANK.items()}, resonance)


def creak(seconds: float, pitch: float = 1, seed: int = 0) -> b.Sound:
    """A hinge that sticks and slips: single ticks, which run together into a groan as it speeds up."""
    pace = {0: 18, 0.15: 55, 0.35: 150, 0.5: 120, 0.7: 230, 0.88: 90, 1: 25}
    slips = (1 + 0.2 * b.drift(seconds, 12, seed)).gain({at * seconds: rate * pitch for at, rate in pace.items()})
    ticks = b.impulses(seconds, slips, jitter=0.05, spread=0.15, seed=seed)
    force = {0: 0.8, 0.2 * seconds: 1, 0.7 * seconds: 0.7, seconds: 0.5}
    pressed = (ticks * (1 + 0.5 * b.drift(seconds, 11, seed + 1))).envelope(force)
    squeal = pressed.bandpass({0: 1500 * pitch, 0.7 * seconds: 2500 * pitch, seconds: 1900 * pitch}, 30)
    return (wooden(pressed, pitch) + squeal * 0.4).lowpass(5000).fade(0.004, 0.08).normalized(0.55)


def thud() -> b.Sound:
    """A heavy lid that falls shut and bounces once."""
    weight = b.tone(0.45, {0: 125, 0.05: 68, 0.45: 52}).decay(0.38)
    knock = wooden(b.noise_sound(0.45, "pink").decay(0.05, 0.0005), 0.75, 16).normalized(0.8)
    edge = b.noise_sound(0.06, seed=1).bandpass(2200, 0.8).decay(0.03, 0.0003)
    return b.mix_sounds([weight * 0.8, knock, edge * 0.7, (0.085, knock * 0.16)]).fade(0, 0.05).normalized(0.85)


def crackle(seconds: float, seed: int = 0) -> b.Sound:
    """A fire that loops with no seam: a fluttering roar, fine sizzling, and snaps and pops."""
    overlap = min(0.3, seconds / 2)
    length, seed = seconds + overlap, 8 * seed
    flutter = b.drift(length, 9, seed)
    roar = b.noise_sound(length, seed=seed + 1).bandpass(110 + 45 * flutter, 0.9).lowpass(700)
    sizzle = b.impulses(length, 170 + 150 * flutter, spread=1, seed=seed + 2) * 0.12
    snaps = b.impulses(length, 22, spread=0.9, seed=seed + 3)
    # The filter has moved on by the next snap, so each has a pitch of its own.
    bright = (sizzle + snaps).bandpass(3400 + 2300 * b.drift(length, 40, seed + 4), 2)
    pops = b.impulses(length, 3.5, spread=0.6, seed=seed + 5).resonate({620: 2.2, 1130: 2, 1900: 1.4}, 6)
    return b.mix_sounds([roar * 0.3, bright, pops]).looped(overlap).normalized(0.7)


def whoosh() -> b.Sound:
    """A flame that catches: a soft thump, and a rush of air that brightens and then settles."""
    rush = b.noise_sound(1.1, "pink", 3).lowpass({0: 180, 0.2: 3400, 0.5: 1000, 1.1: 300}, 1.5).highpass(70)
    swell = {0: 0, 0.08: 0.35, 0.19: 1, 0.4: 0.55, 0.7: 0.18, 1.1: 0}
    thump = b.noise_sound(0.9, "brown", 4).bandpass({0: 70, 0.15: 130, 0.9: 60}, 1.5).decay(0.8, 0.12)
    sparks = b.impulses(0.9, {0: 90, 0.9: 8}, spread=1, seed=5).bandpass(3200, 1.5).fade(0.1, 0.3)
    flame = (rush * (1 + 0.4 * b.drift(1.1, 18, 6))).envelope(swell)
    return b.mix_sounds([flame, thump * 1.5, (0.15, sparks * 0.6)]).normalized(0.75)


def hiss() -> b.Sound:
    """A flame that is snuffed: a puff, then steam that thins out and spits."""
    puff = b.noise_sound(0.3, "pink", 7).bandpass({0: 700, 0.3: 160}, 0.9).decay(0.28, 0.012)
    steam = b.noise_sound(1, seed=8).bandpass({0: 3600, 0.25: 5600, 1: 7500}, 1.4).highpass(1800).lowpass(11000)
    thinning = {0: 0, 0.025: 1, 0.2: 0.6, 0.55: 0.16, 1: 0}
    spits = b.impulses(0.9, {0: 220, 0.9: 10}, spread=1, seed=9).bandpass(4500, 2).fade(0.01, 0.4)
    return b.mix_sounds([puff * 1.2, (steam * (1 + 0.35 * b.drift(1, 30, 10))).envelope(thinning), spits]).normalized(
        0.5
    )
