"""Which variations a crowd or a grid holds."""

import colorsys
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from builder_api.core.color import rgba, to_hex
from builder_api.core.errors import AppearanceError, did_you_mean
from builder_api.core.parameters import LARGEST_SEED, Parameter, Value, resolve, spell
from builder_api.script.dice import tidy

USUAL_COUNT, MOST_IN_A_CROWD = 24, 100
USUAL_STEPS, MOST_STEPS = 5, 12

Values: TypeAlias = dict[str, Value]


class Crowd(NamedTuple):
    seed: int
    size: int = USUAL_COUNT
    locked: tuple[str, ...] = ()

    @property
    def seeds(self) -> list[int]:
        """Those of its members. No two crowds share one, and a larger crowd begins with the smaller."""
        return [self.seed * MOST_IN_A_CROWD + number for number in range(self.size)]


class Grid(NamedTuple):
    across: str
    down: str | None = None
    steps: int = USUAL_STEPS


Plan: TypeAlias = Crowd | Grid


class Axis(NamedTuple):
    title: str
    labels: tuple[str, ...]


class Lineup(NamedTuple):
    cells: tuple[Values, ...] = ()
    """All values of each, row by row."""
    varied: tuple[str, ...] = ()
    """The parameters that adopting a cell sets."""
    caption: str = ""
    across: Axis | None = None
    down: Axis | None = None
    warning: str = ""


def crowd_lineup(plan: Crowd, roll: Callable[[list[int]], list[Values]], parameters: Sequence[Parameter]) -> Lineup:
    cells = tuple(roll(plan.seeds))
    held = [f"{it.title} {spell(cells[0][it.name])}" for it in parameters if it.name in plan.locked]
    caption = f"Seed {plan.seed}" + (f". Locked: {', '.join(held)}" if held else "")
    are_alike = len(cells) > 1 and all(cell == cells[0] for cell in cells)
    varied = tuple(it.name for it in parameters if it.name not in plan.locked)
    return Lineup(cells, varied, caption, warning="No unlocked parameter is left to roll." * are_alike)


def grid_lineup(plan: Grid, script: str, parameters: Sequence[Parameter], appearance: Mapping[str, Value]) -> Lineup:
    base = resolve(parameters, appearance)[0]
    varied = [named(name, script, parameters) for name in (plan.across, plan.down) if name is not None]
    if len(varied) == 2 and varied[0] is varied[1]:
        raise AppearanceError(f"A grid needs two different parameters, not {varied[0].name} twice.", script)
    steps = [_steps(it, plan.steps, script) for it in varied]
    cells = [base | {varied[0].name: value} for value in steps[0]]
    if plan.down is not None:
        cells = [cell | {varied[1].name: value} for value in steps[1] for cell in cells]
    axes = [Axis(it.title, tuple(map(_label, values))) for it, values in zip(varied, steps, strict=True)]
    held = [
        f"{it.title} {spell(base[it.name])}" for it in parameters if base[it.name] != it.default and it not in varied
    ]
    idle = [f"{it.title} applies only when {it.when}." for it in varied if not any(map(it.is_enabled, cells))]
    names = tuple(it.name for it in varied)
    return Lineup(tuple(cells), names, ", ".join(held), axes[0], axes[1] if axes[1:] else None, " ".join(idle))


def can_vary(parameter: Parameter) -> bool:
    return parameter.type != "text"


def named(name: str, script: str, parameters: Sequence[Parameter]) -> Parameter:
    """By its name, or an earlier one."""
    known = {old: it for it in parameters for old in it.was} | {it.name: it for it in parameters}
    if name not in known:
        hint = did_you_mean(name, (it.name for it in parameters), "It has")
        raise AppearanceError(f'Params has no "{name}".{hint}', script)
    return known[name]


def _steps(parameter: Parameter, count: int, script: str) -> list[Value]:
    """Both values of a toggle, each choice, or `count` from one end of the range to the other."""
    match parameter.type:
        case "text":
            raise AppearanceError(f"{parameter.name} is text, which has no range for a grid.", script)
        case "toggle":
            return [False, True]
        case "choice":
            return list(parameter.options[: MOST_STEPS * 2])
        case "seed":
            first = min(int(parameter.default), LARGEST_SEED - count)
            return list(range(first, first + count))
        case "color":
            *rgb, alpha = rgba(parameter.default)
            hue, saturation, value = colorsys.rgb_to_hsv(*rgb)
            turns = (((hue + step / count) % 1, max(saturation, 0.4), max(value, 0.4)) for step in range(1, count))
            return [parameter.default, *(to_hex((*colorsys.hsv_to_rgb(*it), alpha)) for it in turns)]
    span = parameter.high - parameter.low
    return list(dict.fromkeys(tidy(parameter, parameter.low + span * step / (count - 1)) for step in range(count)))


def _label(value: Value) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else spell(value)
