"""A source of particles."""

from msgspec import Struct

from builder_api.core import limits
from builder_api.core.arguments import Vector, number, vector, whole
from builder_api.core.color import Rgba, rgba


class Emitter(Struct, frozen=True):
    """A burst or a stream of glowing specks. Make one with `b.emitter`, which explains each field."""

    count: int
    rate: float
    seconds: float
    life: float
    at: Vector
    attach: str | None
    area: Vector
    direction: Vector
    spread: float
    speed: float
    gravity: float
    drag: float
    size: float
    end_size: float
    color: Rgba
    end_color: Rgba
    additive: bool

    def check(self) -> None:
        """Raise if this is not a usable emitter."""
        for name in ("rate", "seconds", "drag", "size", "end_size"):
            number(getattr(self, name), name, 0)
        for name in ("at", "area", "direction"):
            vector(getattr(self, name), name)
        number(self.life, "life", 0.001, 600)
        number(self.spread, "spread", 0, 180)
        number(self.speed, "speed")
        number(self.gravity, "gravity")
        rgba(self.color)
        rgba(self.end_color)
        limits.PARTICLES.check(whole(self.count, "count", 0) + self.rate * self.life, "The emitter")
