"""Making triggers."""

from collections.abc import Sequence
from typing import TypeAlias

from builder_api.core.arguments import text
from builder_api.values.trigger import Trigger

Names: TypeAlias = str | Sequence[str] | None


def action(animation: str | None = None, sound: Names = None, particles: Names = None) -> Trigger:
    """Play once, by name, a clip, sounds and emitters: `b.action(animation="howl", particles="breath")`."""
    return Trigger("action", _name(animation, "animation"), _names(sound, "sound"), _names(particles, "particles"))


def state(
    animation: str | None = None,
    sound: Names = None,
    particles: Names = None,
    *,
    loop: bool = True,
    group: str | None = None,
    initial: bool = False,
) -> Trigger:
    """Stay on until stopped: `b.state(animation="walk")`.

    With `loop=False` the clip plays once and holds its last pose. Starting a state stops the others in its
    `group`. An `initial` state is on from the start, and its group goes back to it.
    """
    return Trigger(
        "state",
        _name(animation, "animation"),
        _names(sound, "sound"),
        _names(particles, "particles"),
        loop=bool(loop),
        group=_name(group, "group"),
        initial=bool(initial),
    )


def _name(given: object, subject: str) -> str | None:
    return None if given is None else text(given, f"The name of the {subject}")


def _names(given: Names, subject: str) -> tuple[str, ...]:
    listed = given if isinstance(given, list | tuple) else [] if given is None else [given]
    return tuple(text(name, f"The name of the {subject}") for name in listed)
