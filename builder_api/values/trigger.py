"""What a signal does. docs/signals.md has the rules."""

from typing import Literal, TypeAlias

from msgspec import Struct

from builder_api.core import limits
from builder_api.core.arguments import instance, number, whole
from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.core.parameters import Parameter, check_parameters

Busy: TypeAlias = Literal["interrupt", "queue", "ignore"]
Amount: TypeAlias = float | str  # a number, or the name of the argument that gives it

AMOUNTS = ("weight", "speed", "volume", "count")


class Cue(Struct, frozen=True):
    """Things to start, by name, so many seconds into a trigger. Make one with `b.cue`."""

    at: float = 0.0
    animation: str | None = None
    sounds: tuple[str, ...] = ()
    particles: tuple[str, ...] = ()
    signal: str | None = None


class Trigger(Struct, frozen=True):
    """The clips, sounds and emitters that a signal starts. Make one with `b.action` or `b.state`."""

    kind: Literal["action", "state"]
    cues: tuple[Cue, ...] = ()
    """In order of time. What it starts at once is the first."""
    loop: bool = False
    hold: bool = False
    group: str | None = None
    initial: bool = False
    priority: int = 0
    if_busy: Busy = "interrupt"
    fade: float = 0.15
    then: str | None = None
    arguments: tuple[Parameter, ...] = ()
    weight: Amount = 1.0
    speed: Amount = 1.0
    volume: Amount = 1.0
    count: Amount = 1.0

    def check(self) -> None:
        """Raise if this is not a usable trigger."""
        limits.CUES.check(len(self.cues), "The trigger")
        earliest = 0.0
        for cue in self.cues:
            earliest = number(instance(cue, Cue, "A cue").at, "A cue's time", earliest, limits.CLIP_SECONDS.most)
        number(self.fade, "fade", 0, 60)
        whole(self.priority, "priority")
        check_parameters(self.arguments, "The trigger")
        if self.loop and self.then is not None:
            raise ScriptError("A state that loops never ends, so `then` would never be sent. Add loop=False.")
        declared = {argument.name: argument for argument in self.arguments}
        for name in AMOUNTS:
            if not isinstance(amount := getattr(self, name), str):
                number(amount, name, 0.01 * (name == "speed"), 1 if name == "weight" else 100)
            elif amount not in declared:
                hint = did_you_mean(amount, declared) or f' Declare it: arguments={{"{amount}": b.slider(1, 0, 2)}}.'
                raise ScriptError(f'{name} names the argument "{amount}", but there is none.{hint}')
            elif any(isinstance(value, str) for value in (declared[amount].default, *declared[amount].options)):
                raise ScriptError(f'{name} needs a number, but the argument "{amount}" is a word or a colour.')
