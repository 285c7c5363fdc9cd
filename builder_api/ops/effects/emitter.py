"""Making emitters."""

from builder_api.core.arguments import Vector, number, text, vector, whole
from builder_api.core.color import Color, rgba
from builder_api.values.emitter import Emitter


def emitter(
    *,
    count: int | None = None,
    rate: float = 0,
    seconds: float = 1,
    life: float = 1,
    at: Vector = (0, 0, 0),
    attach: str | None = None,
    area: Vector = (0, 0, 0),
    direction: Vector = (0, 1, 0),
    spread: float = 25,
    speed: float = 1,
    gravity: float = 0,
    drag: float = 0,
    size: float = 0.05,
    end_size: float | None = None,
    color: Color = "white",
    end_color: Color | None = None,
    additive: bool = True,
) -> Emitter:
    """Particles: `b.emitter(count=60, at=(0, 0.4, 0), color="gold", gravity=1)`.

    `count` appear at once (30, if there is no `rate`), and `rate` more each second while a state is on, or for
    `seconds` in an action. They start in a box of size `area` around `at`, which is measured from the joint or
    attachment point named by `attach`, if any. They fly within `spread` degrees of `direction` at up to `speed`
    m/s, fall by `gravity` m/s², are slowed by `drag` per second, and fade out within `life` seconds. `additive`
    ones glow; others cover what is behind them.
    """
    made = Emitter(
        count=whole((0 if rate else 30) if count is None else count, "count"),
        rate=number(rate, "rate"),
        seconds=number(seconds, "seconds"),
        life=number(life, "life"),
        at=vector(at, "at"),
        attach=None if attach is None else text(attach, "attach"),
        area=vector(area, "area"),
        direction=vector(direction, "direction"),
        spread=number(spread, "spread"),
        speed=number(speed, "speed"),
        gravity=number(gravity, "gravity"),
        drag=number(drag, "drag"),
        size=number(size, "size"),
        end_size=number(size if end_size is None else end_size, "end_size"),
        color=rgba(color),
        end_color=rgba(color if end_color is None else end_color),
        additive=bool(additive),
    )
    made.check()
    return made
