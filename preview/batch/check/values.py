"""The values that a parameter is tried at."""

import math
from collections.abc import Iterable

from builder_api.core.parameters import Parameter, Value, spell
from builder_api.script.dice import Dice

_AWKWARD_TEXT = "Größe 狼 <&> {0} %s " + "W" * 60


def ends(parameter: Parameter) -> list[Value]:
    """Its extremes, or all of its choices."""
    match parameter.type:
        case "toggle":
            return [False, True]
        case "choice":
            return list(parameter.options)
        case "color":
            clear = ["#00000000"] if len(str(parameter.default)) > len("#rrggbb") else []
            return [*clear, "#000000", "#ffffff"]
        case "text":
            return ["", _AWKWARD_TEXT]
    return [parameter.accept(parameter.low), parameter.accept(parameter.high)]


def levels(parameter: Parameter) -> list[Value]:
    return _changes(parameter, ends(parameter))


def probes(parameter: Parameter) -> list[Value]:
    """Values that may show an effect. The ends need not: 0 and 360 degrees look alike."""
    dice = Dice(parameter.name)
    return _changes(parameter, [*ends(parameter), *(drawn(parameter, dice) for _ in range(3))])


def drawn(parameter: Parameter, dice: Dice) -> Value:
    """Any value, each as likely as another."""
    if parameter.is_numeric:
        number = dice.between(parameter, parameter.low, parameter.high)
        number = round(number, 2 + _digits(parameter)) if parameter.type == "slider" else number
        return parameter.accept(min(max(number, parameter.low), parameter.high))
    if parameter.type == "color":
        return f"#{int(dice.share() * 2**24):06x}"
    if parameter.type == "text":
        return _AWKWARD_TEXT[: 1 + int(dice.share() * 20)]
    options = ends(parameter)
    return options[int(dice.share() * len(options))]


def way_back(parameter: Parameter, value: Value) -> list[Value]:
    """The round numbers between the default and a value, from the default outwards."""
    if parameter.type not in ("slider", "integer"):
        return []
    digits = _digits(parameter) if parameter.type == "slider" else min(_digits(parameter), 0)
    # Within the range, which a soft value may have left far behind.
    low, high = sorted(min(max(float(it), parameter.low), parameter.high) for it in (parameter.default, value))
    marks = range(math.floor(low * 10**digits), math.ceil(high * 10**digits) + 1)
    between = [number for mark in marks if low < (number := round(mark / 10**digits, digits)) < high]
    return [parameter.accept(it) for it in sorted(between, reverse=float(value) < float(parameter.default))]


def _digits(parameter: Parameter) -> int:
    """The decimals that divide its range into 5 to 50 steps."""
    return -math.floor(math.log10(max(parameter.high / 5 - parameter.low / 5, 1e-30)) + 1e-9)


def _changes(parameter: Parameter, values: Iterable[Value]) -> list[Value]:
    return list({spell(it): it for it in values if spell(it) != spell(parameter.default)}.values())
