"""Typical patches, beside the time that they take to play."""

import runpy
from collections.abc import Callable, Iterator
from pathlib import Path

import builder_api as b
from benchmarks.contest import Contest

_TARGET = 200.0
_FOLEY = runpy.run_path(str(Path(__file__).parents[1] / "media/media_objects/lib/foley.py"))


def _tune() -> b.Sound:
    notes = [b.tone(0.25, 220 * 2 ** (step / 12), "square").adsr(0.005, 0.05, 0.6, 0.08) for step in range(16)]
    return b.sequence_sounds(notes).lowpass(3000).echo(0.18, 0.35)


def _howl() -> b.Sound:
    pitch = (1 + 0.012 * b.tone(3, 5.5)).gain({0: 260, 0.7: 520, 2.2: 480, 3: 300})
    voice = b.tone(3, pitch, "saw").lowpass({0: 500, 1: 1400, 3: 600}, 3)
    return (voice + b.noise_sound(3, "pink").bandpass(1200) * 0.2).adsr(0.3, 0.2, 0.8, 0.8).pan(0.2)


_PATCHES: dict[str, Callable[[], b.Sound]] = {
    "laser: a swept saw with an envelope": lambda: b.tone(0.4, {0: 2400, 0.4: 120}, "saw").adsr(),
    "bell: frequency modulation": lambda: b.fm(3, 440, 1.4, {0: 6, 3: 0}).decay(3),
    "robot: ring modulation of a wavetable": lambda: b.wavetable(2, 110, [1, 1, -1, 0, 0.5, -1]) * b.tone(2, 35),
    "wind: noise through a moving filter": lambda: b.noise_sound(10, "pink").bandpass({0: 300, 6: 1200}, 4).looped(),
    "tune: 16 notes, a filter and an echo": _tune,
    "howl: vibrato, breath and two filters, in stereo": _howl,
    "a change of speed": lambda: b.tone(4, 220, "saw").speed(0.8),
    "the sample thud": _FOLEY["thud"],
    "the sample creak": lambda: _FOLEY["creak"](1.5),
    "the sample fire": lambda: _FOLEY["crackle"](6),
}


def contests() -> Iterator[Contest]:
    for name, patch in _PATCHES.items():
        seconds = patch().seconds
        yield Contest(f"synthesise {name}, {seconds:.1f} s", "real time", _TARGET, patch, seconds)
