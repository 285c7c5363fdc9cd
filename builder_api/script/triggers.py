"""Making triggers."""

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, Unpack, get_args

from msgspec import structs

from builder_api.core.arguments import Names, instance, name_or_none, names, number, one_of, text, whole
from builder_api.core.errors import ScriptError, describe
from builder_api.script.params import Declaration
from builder_api.values.trigger import AMOUNTS, Amount, Busy, Cue, Trigger

ACTIONS_GROUP = "actions"


class Options(TypedDict, total=False):
    """What both kinds of trigger take."""

    cues: Iterable[Cue]
    """More to start later on."""
    group: str | None
    """A group runs one trigger at a time."""
    priority: int
    """A higher one always interrupts a lower one in its group. By default 0."""
    if_busy: Busy
    """What it does otherwise: "interrupt" an equal, "queue", or "ignore" the signal."""
    fade: float
    """Seconds over which its clip fades in over others, and out. By default 0.15."""
    then: str
    """A signal to send when it has played to its end."""
    arguments: Mapping[str, Declaration[Any]]
    """Declared like parameters: `{"strength": b.slider(1, 0, 2)}`."""
    weight: Amount
    """Of its clips, from 0 to 1. This and the next three are each a number, or the name of an argument."""
    speed: Amount
    """Of its clips."""
    volume: Amount
    count: Amount
    """Multiplies the number of its particles."""


def action(
    animation: str | None = None,
    sound: Names = None,
    particles: Names = None,
    *,
    hold: bool = False,
    **options: Unpack[Options],
) -> Trigger:
    """Play once, by name, a clip, sounds and emitters: `b.action(animation="howl", particles="breath")`.

    With `hold` it keeps its last pose, and its group, until it is stopped or interrupted. Unless given a `group`,
    all actions that have a clip are in one, and the others in none.
    """
    made = _trigger(Trigger("action", hold=bool(hold)), cue(0, animation, sound, particles), options)
    moves = any(each.animation for each in made.cues)
    return structs.replace(made, group=ACTIONS_GROUP) if moves and "group" not in options else made


def state(
    animation: str | None = None,
    sound: Names = None,
    particles: Names = None,
    *,
    loop: bool = True,
    initial: bool = False,
    **options: Unpack[Options],
) -> Trigger:
    """Stay on until stopped: `b.state(animation="walk", group="legs")`.

    With `loop=False` its clip and sounds play once, and it holds the last pose. An `initial` state is on from the
    start, and whenever its group has nothing else to run.
    """
    plain = Trigger("state", loop=bool(loop), hold=True, initial=bool(initial))
    return _trigger(plain, cue(0, animation, sound, particles), options)


def cue(
    at: float, animation: str | None = None, sound: Names = None, particles: Names = None, *, signal: str | None = None
) -> Cue:
    """Things to start `at` so many seconds into a trigger: `b.action("swing", cues=[b.cue(0.3, sound="whoosh")])`."""
    named = name_or_none(animation, "animation"), names(sound, "sound"), names(particles, "particles")
    return Cue(number(at, "A cue's time", 0), *named, name_or_none(signal, "signal"))


def _trigger(plain: Trigger, first: Cue, options: Mapping[str, Any]) -> Trigger:
    changes: dict[str, Any] = {"cues": (first,)}
    for key, given in options.items():
        match one_of(key, tuple(Options.__annotations__), f"An argument of {plain.kind}"):
            case "cues":
                later = [instance(each, Cue, "Each cue") for each in ([given] if isinstance(given, Cue) else given)]
                changes[key] = (first, *sorted(later, key=lambda each: each.at))
            case "arguments":
                if not (isinstance(given, Mapping) and all(isinstance(it, Declaration) for it in given.values())):
                    raise ScriptError(
                        f'arguments must be like {{"strength": b.slider(1, 0, 2)}}, not {describe(given)}.'
                    )
                if conditional := [name for name, it in given.items() if it.when is not None]:
                    raise ScriptError(
                        f'The argument "{conditional[0]}" has a when=, which only parameters take. To offer it '
                        "for some values alone, leave it out of arguments with an if."
                    )
                changes[key] = tuple(structs.replace(it.parameter, name=text(name, key)) for name, it in given.items())
            case "group" | "then":
                changes[key] = name_or_none(given, key)
            case "if_busy":
                changes[key] = one_of(given, get_args(Busy), key)
            case "priority":
                changes[key] = whole(given, key)
            case _:
                changes[key] = text(given, key) if key in AMOUNTS and isinstance(given, str) else number(given, key)
    made = structs.replace(plain, **changes)
    made.check()
    return made
