"""A source of particles."""

from typing import Literal, TypeAlias

from msgspec import Struct

from builder_api.core import limits
from builder_api.core.arguments import Vector, number, vector, whole
from builder_api.core.color import Rgba, rgba
from builder_api.core.errors import ScriptError
from builder_api.values.texture import Texture

Shape: TypeAlias = Literal["box", "ball", "disc", "ring", "surface"]
Space: TypeAlias = Literal["world", "local"]

_MOST_STOPS = 64


class Emitter(Struct, frozen=True, eq=False):
    """A burst or a stream of particles. Make one with `b.emitter`, which explains each field."""

    count: int
    rate: float
    seconds: float
    life: float
    at: Vector
    attach: str | None
    space: Space
    shape: Shape
    area: Vector
    direction: Vector | None
    spread: float
    speed: float
    gravity: float
    drag: float
    turbulence: float
    sizes: tuple[float, ...]
    colors: tuple[Rgba, ...]
    spins: tuple[float, ...]
    texture: Texture | None
    additive: bool

    @property
    def most_alive(self) -> float:
        return self.count + self.rate * self.life

    def check(self) -> None:
        """Raise if this is not a usable emitter."""
        for name in ("rate", "drag", "turbulence"):
            number(getattr(self, name), name, 0, 1e6)
        for name in ("speed", "gravity"):
            number(getattr(self, name), name, -1e6, 1e6)
        vector(self.at, "at")
        vector(self.area, "area")
        vector(self.direction or (0, 0, 0), "direction")
        number(self.seconds, "seconds", 0, limits.CLIP_SECONDS.most)
        number(self.life, "life", 0.001, 600)
        number(self.spread, "spread", 0, 180)
        if not all(0 < len(stops) <= _MOST_STOPS for stops in (self.sizes, self.colors, self.spins)):
            raise ScriptError(f"size, color and spin each take one value, or a list of up to {_MOST_STOPS}.")
        for size in self.sizes:
            number(size, "size", 0)
        for spin in self.spins:
            number(spin, "spin", -1e6, 1e6)
        for color in self.colors:
            rgba(color)
        if self.texture:
            self.texture.check()
        whole(self.count, "count", 0)
        limits.PARTICLES.check(self.most_alive, "The emitter")
