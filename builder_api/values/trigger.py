"""What a signal does."""

from typing import Literal

from msgspec import Struct


class Trigger(Struct, frozen=True):
    """The clip, sounds and emitters that a signal starts. Make one with `b.action` or `b.state`."""

    kind: Literal["action", "state"]
    animation: str | None = None
    sounds: tuple[str, ...] = ()
    particles: tuple[str, ...] = ()
    loop: bool = False
    group: str | None = None
    initial: bool = False
