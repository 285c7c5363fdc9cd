"""The round numbers that a slider stops at."""

import math

from builder_api.core.parameters import Parameter

_MOST_STOPS = 1_000_000


class Stepping:
    """Stop 0 is the parameter's `low`, and stop `last` its `high`."""

    def __init__(self, parameter: Parameter) -> None:
        self._low, self._high = parameter.low, parameter.high
        self._whole = parameter.type != "slider"
        span = (self._high - self._low) or 1
        exponent = math.ceil(math.log10(span / _MOST_STOPS)) if self._whole else math.floor(math.log10(span / 100))
        self._digits = min(-exponent, 0 if self._whole else 300)
        self.step: float = 10.0**-self._digits
        self._first = math.floor(round(self._low / self.step, 6))
        self.last = math.ceil(round(self._high / self.step, 6)) - self._first

    def value_at(self, stop: int) -> float:
        return min(max(round((self._first + stop) * self.step, self._digits), self._low), self._high)

    def stop_at(self, value: float) -> int:
        return min(max(round(value / self.step) - self._first, 0), self.last)

    def nudged(self, value: float, steps: int) -> float:
        return value + steps if self._whole else round(value + steps * self.step, self._digits + 6)
