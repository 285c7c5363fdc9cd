"""The parts that playback reads, and how long their triggers take."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from builder_api.core.parameters import Value
from builder_api.values.clip import Clip
from builder_api.values.emitter import Emitter
from builder_api.values.sound import Sound
from builder_api.values.trigger import Trigger

Values: TypeAlias = tuple[tuple[str, Value], ...]

TICKS = 1_000_000  # a second. Times are whole ticks, so that sums come out the same in any order.
NO_DELAY = 0.001  # seconds; anything shorter counts as none

_RANGES = {"weight": (0.0, 1.0), "speed": (0.01, 100.0), "volume": (0.0, 100.0), "count": (0.0, 100.0)}


class Score(NamedTuple):
    triggers: Mapping[str, Trigger] = {}
    animations: Mapping[str, Clip] = {}
    sounds: Mapping[str, Sound] = {}
    particles: Mapping[str, Emitter] = {}

    @property
    def timing(self) -> object:
        """All of it that decides what runs when."""
        return (
            list(self.triggers.items()),
            {name: (clip.seconds, clip.events) for name, clip in self.animations.items()},
            {name: sound.seconds for name, sound in self.sounds.items()},
            {name: (it.count, it.rate, it.seconds, it.life) for name, it in self.particles.items()},
        )

    def length(self, trigger: Trigger, values: Values) -> float:
        """The seconds until it has played: its clips or, if it has none, its sounds and streams; and its last cue."""
        speed, cues = amount(trigger, "speed", values), trigger.cues
        clips = [(cue.at, self.animations[name]) for cue in cues if (name := cue.animation or "") in self.animations]
        if not (ends := [at + clip.seconds / speed for at, clip in clips[-1:]]):
            ends += [cue.at + self.sounds[name].seconds for cue in cues for name in cue.sounds if name in self.sounds]
            streams = [
                (cue.at, self.particles[name]) for cue in cues for name in cue.particles if name in self.particles
            ]
            ends += [at + emitter.seconds for at, emitter in streams if emitter.rate]
        return max([*ends, *(cue.at for cue in cues), 0.0])

    def sendings(self, trigger: Trigger, values: Values) -> list[tuple[float, str | None]]:
        """When it sends which signal, in order. Unless it loops, the last is at its end, with `then` or nothing."""
        sent: list[tuple[float, str | None]] = [(cue.at, cue.signal) for cue in trigger.cues if cue.signal is not None]
        return sent if trigger.loop else [*sent, (self.length(trigger, values), trigger.then)]


def amount(trigger: Trigger, name: str, values: Values) -> float:
    """Its weight, speed, volume or count, with these arguments."""
    given, (low, high) = getattr(trigger, name), _RANGES[name]
    return min(max(float(dict(values).get(given, 1) if isinstance(given, str) else given), low), high)


def ticks(seconds: float) -> int:
    return round(seconds * TICKS)
