"""Making and changing sounds. The usual one lasts three seconds."""

import numpy as np

import builder_api as b
from benchmarks.surveyed.inputs import Table, times

INPUTS: Table = {
    "seconds": lambda n, k: 3 * n * k,
    "hum": lambda seconds: b.tone(seconds, 110),
    "stereo": lambda sound: sound.pan(0.3),
    "notes": lambda n, k: [b.tone(0.03, k * (300 + i)) for i in range(times(100, n))],
}

CASES: Table = {
    "tone": lambda seconds: b.tone(seconds, 440),
    "tone that glides": lambda seconds: b.tone(seconds, {0: 110, seconds: 880}, "saw"),
    "wavetable": lambda seconds: b.wavetable(seconds, 220, np.linspace(-1, 1, 64)),
    "fm": lambda seconds: b.fm(seconds, 400, 1.4, 3),
    "noise_sound": lambda seconds: b.noise_sound(seconds, "brown"),
    "impulses": lambda seconds: b.impulses(seconds, 200),
    "drift": lambda seconds: b.drift(seconds),
    "silence": lambda seconds: b.silence(seconds),
    "mix_sounds": lambda notes: b.mix_sounds([(0.02 * i, note) for i, note in enumerate(notes)]),
    "sequence_sounds": lambda notes: b.sequence_sounds(notes),
    "Sound.from_samples": lambda sound: b.Sound.from_samples(sound.samples),
    "Sound.__add__": lambda sound, hum: sound + hum,
    "Sound.__sub__": lambda stereo, hum: stereo - hum,
    "Sound.__mul__": lambda sound, hum: sound * hum,
    "Sound.gain": lambda sound: sound.gain(0.5),
    "Sound.envelope": lambda sound: sound.envelope({0: 0, 0.01: 1, sound.seconds: 0}),
    "Sound.adsr": lambda stereo: stereo.adsr(),
    "Sound.decay": lambda sound: sound.decay(sound.seconds),
    "Sound.fade": lambda sound: sound.fade(),
    "Sound.normalized": lambda sound: sound.normalized(),
    "Sound.pan": lambda sound: sound.pan({0: -1, sound.seconds: 1}),
    "Sound.mono": lambda stereo: stereo.mono(),
    "Sound.lowpass": lambda sound: sound.lowpass({0: 8000, sound.seconds: 200}),
    "Sound.highpass": lambda stereo: stereo.highpass(400),
    "Sound.bandpass": lambda sound: sound.bandpass(900),
    "Sound.notch": lambda sound: sound.notch(900),
    "Sound.resonate": lambda sound: sound.resonate({215: 0.8, 430: 1, 1190: 0.7}),
    "Sound.echo": lambda sound: sound.echo(sound.seconds / 20, damping=0.5),
    "Sound.trim": lambda sound: sound.trim(0.01),
    "Sound.delayed": lambda sound: sound.delayed(0.01),
    "Sound.repeat": lambda sound: sound.repeat(3),
    "Sound.reverse": lambda stereo: stereo.reverse(),
    "Sound.looped": lambda sound: sound.looped(sound.seconds / 8),
    "Sound.speed": lambda sound: sound.speed(1.3),
    "Sound.resampled": lambda stereo: stereo.resampled(48000),
    "Sound.peak": lambda sound: sound.peak,
    "Sound.seconds": lambda sound: sound.seconds,
    "Sound.channels": lambda sound: sound.channels,
    "Sound.check": lambda sound: sound.check(),
}
