"""Several sounds as one."""

from collections.abc import Iterable
from itertools import accumulate

from builder_api.core.arguments import instance, number
from builder_api.core.errors import ScriptError, describe
from builder_api.ops.sound.tones import silence
from builder_api.values.sound import Sound
from builder_api.values.sound_ops.mixing import laid_out


def mix_sounds(sounds: Iterable[Sound | tuple[float, Sound]]) -> Sound:
    """All together. A pair of (seconds, sound) starts later: `b.mix_sounds([click, (0.1, thud)])`."""
    pairs = [it if isinstance(it, tuple) and len(it) == 2 else (0, it) for it in _listed(sounds)]
    starts = tuple(number(start, "A sound's start", 0) for start, _ in pairs)
    return laid_out(starts, *(instance(it, Sound, "Each of the sounds") for _, it in pairs)) if pairs else silence(0)


def sequence_sounds(sounds: Iterable[Sound], gap: float = 0) -> Sound:
    """One after another, `gap` seconds apart. Below 0 they overlap: `b.sequence_sounds([low, high], 0.05)`."""
    listed, gap = [instance(it, Sound, "Each of the sounds") for it in _listed(sounds)], number(gap, "gap")
    starts = accumulate((max(sound.seconds + gap, 0) for sound in listed), initial=0.0)
    return mix_sounds(zip(starts, listed, strict=False))


def _listed(sounds: object) -> list[object]:
    if not isinstance(sounds, Iterable):
        raise ScriptError(f"sounds must be a list of sounds, not {describe(sounds)}.")
    return list(sounds)
