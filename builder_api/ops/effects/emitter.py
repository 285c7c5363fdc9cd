"""Making emitters."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from builder_api.core.arguments import Vector, instance, name_or_none, number, one_of, triple, vector, whole
from builder_api.core.color import Color, rgba
from builder_api.values.emitter import Emitter, Shape, Space
from builder_api.values.texture import Texture


def emitter(
    *,
    count: int | None = None,
    rate: float = 0,
    seconds: float = 1,
    life: float = 1,
    at: Vector = (0, 0, 0),
    attach: str | None = None,
    space: Space = "world",
    shape: Shape = "box",
    area: float | Vector = 0,
    direction: Vector | None = (0, 1, 0),
    spread: float = 25,
    speed: float = 1,
    gravity: float = 0,
    drag: float = 0,
    turbulence: float = 0,
    size: float | Sequence[float] = 0.05,
    color: Color | Sequence[Color] = "white",
    spin: float | Sequence[float] = 0,
    texture: Texture | None = None,
    additive: bool = True,
) -> Emitter:
    """Particles: `b.emitter(count=60, at=(0, 0.4, 0), color=["gold", "red"], gravity=1)`.

    `count` appear at once (30, if there is no `rate`), and `rate` more each second while a state is on, or for
    `seconds` in an action. Each lives for 60 to 100% of `life` seconds, and fades out.

    They start in a `shape` of size `area` around `at`: a "box", a "ball", a level "disc" or "ring", or anywhere on the
    mesh's "surface". `at` is measured from the joint or attachment point that `attach` names, if any; for a surface,
    `attach` names submeshes as `mesh.pick` does. In "world" `space` they are left behind when that moves, and in
    "local" they move with it.

    They fly within `spread` degrees of `direction`, or with None outward, at 50 to 100% of `speed` m/s. They fall by
    `gravity` m/s², are slowed by `drag` per second, and swirl by `turbulence` m/s.

    `size` in metres, `color`, and `spin` in degrees a second each take a list, to change over a particle's life. Each
    is a soft dot, or a `texture` times its colour. `additive` ones glow; others cover what is behind them.
    """
    is_one_color = isinstance(color, str) or all(np.ndim(it) == 0 and not isinstance(it, str) for it in color)
    made = Emitter(
        count=whole((0 if rate else 30) if count is None else count, "count"),
        rate=number(rate, "rate"),
        seconds=number(seconds, "seconds"),
        life=number(life, "life"),
        at=vector(at, "at"),
        attach=name_or_none(attach, "attachment"),
        space=one_of(space, get_args(Space), "space"),
        shape=one_of(shape, get_args(Shape), "shape"),
        area=triple(area, "area"),
        direction=None if direction is None else vector(direction, "direction"),
        spread=number(spread, "spread"),
        speed=number(speed, "speed"),
        gravity=number(gravity, "gravity"),
        drag=number(drag, "drag"),
        turbulence=number(turbulence, "turbulence"),
        sizes=_stops(size, "size"),
        colors=(rgba(color),) if is_one_color else tuple(map(rgba, color)),
        spins=_stops(spin, "spin"),
        texture=None if texture is None else instance(texture, Texture, "texture"),
        additive=bool(additive),
    )
    made.check()
    return made


def _stops(given: float | Sequence[float], name: str) -> tuple[float, ...]:
    return tuple(number(it, name) for it in (given if isinstance(given, list | tuple | np.ndarray) else [given]))
