"""The distributions that parameters are rolled from."""

import colorsys
import math
import random
from collections.abc import Mapping

from builder_api.core.color import mix_colors, rgba, to_hex
from builder_api.core.parameters import Parameter, Value

LARGEST_ROLLED_SEED = 99_999  # short enough to read out
_TOGGLED, _AT_REST = 0.25, 0.5  # the shares of plain rolls that flip a toggle, and that leave a one-way slider alone
_PLAIN_SPREAD = 0.35


class Dice:
    """Built on `random()` alone, the one method whose sequence Python keeps from version to version."""

    def __init__(self, key: str) -> None:
        self.share = random.Random(key).random

    def falls(self, chance: float) -> bool:
        return self.share() < chance

    def pick(self, weights: Mapping[Value, float]) -> Value:
        left = self.share() * sum(weights.values())
        possible = [option for option, weight in weights.items() if weight]
        return next((option for option in possible if (left := left - weights[option]) < 0), possible[-1])

    def between(self, parameter: Parameter, low: float, high: float) -> float:
        low, high = float(tidy(parameter, low)), float(tidy(parameter, high))
        if parameter.type == "slider":
            return low + self.share() * (high - low)
        return math.floor(low + self.share() * (high - low + 1))

    def bell(self, parameter: Parameter, middle: float, spread: float) -> float:
        """Drawn again when out of range, so that no rolls pile up at its ends."""
        for _ in range(20):
            deviation = math.sqrt(-2 * math.log(1 - self.share())) * math.cos(math.tau * self.share())
            if abs(deviation) <= 3 and parameter.low <= middle + spread * deviation <= parameter.high:
                return middle + spread * deviation
        return middle

    def shade(self, color: str, spread: float) -> str:
        """A relative of a colour. A grey stays grey, and alpha stays."""
        red, green, blue, alpha = rgba(color)
        hue, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
        turn, richer, lighter = (spread * (self.share() + self.share() - 1) for _ in range(3))
        varied = (hue + turn / 4) % 1, min(saturation * 3**richer, 1), min(value * 3**lighter, 1)
        return to_hex((*colorsys.hsv_to_rgb(*varied), alpha))

    def plain(self, parameter: Parameter) -> Value:
        """For a parameter with no rule: the default is taken to be typical."""
        match parameter.type:
            case "toggle":
                return parameter.default != self.falls(_TOGGLED)
            case "color":
                return self.shade(str(parameter.default), _PLAIN_SPREAD)
            case "choice":
                return parameter.options[int(self.share() * len(parameter.options))]
            case "seed":
                return int(self.between(parameter, 0, LARGEST_ROLLED_SEED))
        margin = 0.5 if parameter.type == "integer" else 0  # so that the ends get their share
        peak = min(max(float(parameter.default), parameter.low), parameter.high)
        if peak in (parameter.low, parameter.high) and self.falls(_AT_REST):
            return parameter.default
        low, high = parameter.low - margin, parameter.high + margin
        end = low if self.share() * (high - low) < peak - low else high
        return tidy(parameter, end + (peak - end) * math.sqrt(self.share()))  # a triangular distribution

    def toward(self, parameter: Parameter, start: Value, end: Value, amount: float, is_smooth: bool) -> Value:
        """`amount` of the way. What has no values in between goes all the way, that often."""
        if start == end or not amount:
            return start
        if not is_smooth or parameter.type not in ("slider", "integer", "color"):
            return end if self.falls(amount) else start
        if parameter.type == "color":
            return to_hex(mix_colors(str(start), str(end), amount))
        between = float(start) + amount * (float(end) - float(start))
        near = math.floor(between + self.share()) if parameter.type == "integer" else _rounded(parameter, between)
        return parameter.accept(min(max(near, min(float(start), float(end))), max(float(start), float(end))))


def tidy(parameter: Parameter, number: float) -> Value:
    """Within the range, and with no more digits than anyone would type."""
    return parameter.accept(min(max(_rounded(parameter, number), parameter.low), parameter.high))


def off_value(parameter: Parameter) -> bool | float:
    """What a member of an either-or group has when another is in play."""
    if parameter.type == "toggle":
        return False
    off = parameter.accept(0) if parameter.low <= 0 <= parameter.high else parameter.default
    assert not isinstance(off, str)
    return off


def _rounded(parameter: Parameter, number: float) -> float:
    span = parameter.high - parameter.low
    digits = 3 - math.ceil(math.log10(span) - 0.5) if parameter.type == "slider" and span else 0
    return round(number, digits) + 0.0  # never -0
