"""The one description of a parameter, which feeds the panel, `--set`, the library and JSON."""

import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from msgspec import Struct

from builder_api.core import arguments, limits
from builder_api.core.color import rgba, to_hex
from builder_api.core.errors import ScriptError, describe, did_you_mean

Value: TypeAlias = bool | int | float | str
Kind: TypeAlias = Literal["slider", "integer", "toggle", "color", "choice", "text", "seed"]
Operator: TypeAlias = Literal["==", "!=", "<", "<=", ">", ">=", "and", "or"]

LARGEST_SEED = 2**32 - 1
CONDITION = limits.Limit(64, "comparisons", "64 comparisons")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_TRUTH = {"true": True, "on": True, "yes": True, "1": True, "false": False, "off": False, "no": False, "0": False}


class OutOfRangeError(ScriptError):
    def __init__(self, message: str, nearest: Value) -> None:
        super().__init__(message)
        self.nearest = nearest


class Condition(Struct, frozen=True):
    """A parameter compared with a value or, for "and" and "or", other conditions."""

    operator: Operator
    name: str = ""
    value: Value = True
    terms: tuple["Condition", ...] = ()

    def holds(self, values: Mapping[str, Value]) -> bool:
        """`values` has one for every parameter, in its standard form."""
        if self.operator in ("and", "or"):
            return (all if self.operator == "and" else any)(term.holds(values) for term in self.terms)
        if self.operator in _ORDERS:
            return bool(_ORDERS[self.operator](float(values[self.name]), float(self.value)))
        return (spell(values[self.name]) == spell(self.value)) == (self.operator == "==")

    def comparisons(self) -> Iterator["Condition"]:
        waiting = [(self, 0)]
        while waiting:
            term, depth = waiting.pop()
            CONDITION.check(depth, "A condition")
            if term.operator in ("and", "or"):
                waiting += [(inner, depth + 1) for inner in reversed(term.terms)]
            else:
                yield term

    def __str__(self) -> str:
        """Such as: isUndead and (age > 0.5 or breed == "ice")."""
        if self.operator in ("and", "or"):
            return f" {self.operator} ".join(f"({term})" if term.terms else str(term) for term in self.terms)
        if isinstance(self.value, bool) and self.operator in ("==", "!="):
            return self.name if self.value == (self.operator == "==") else f"not {self.name}"
        value = f'"{self.value}"' if isinstance(self.value, str) else spell(self.value)
        return f"{self.name} {self.operator} {value}"


class Parameter(Struct, frozen=True):
    name: str
    type: Kind
    default: Value
    label: str = ""
    help: str = ""
    group: str = ""
    was: tuple[str, ...] = ()
    low: float = 0.0
    high: float = 0.0
    soft: bool = False
    options: tuple[Value, ...] = ()
    when: Condition | None = None
    """Its control is available only while this holds. Parts read its value all the same."""

    def is_enabled(self, values: Mapping[str, Value]) -> bool:
        """`values` has one for every parameter, as `resolve` gives them."""
        return self.when is None or self.when.holds(values)

    @property
    def is_ordered(self) -> bool:
        return self.is_numeric or (self.type == "choice" and not any(isinstance(it, str) for it in self.options))

    @property
    def is_numeric(self) -> bool:
        return self.type in ("slider", "integer", "seed")

    @property
    def title(self) -> str:
        """The label, or else the name in words: "Wound amount"."""
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", self.name).replace("_", " ")
        return self.label or words.strip().capitalize()

    @property
    def allowed(self) -> str:
        if self.type == "choice":
            return ", ".join(map(spell, self.options))
        return f"{spell(self.low)} to {spell(self.high)}" if self.is_numeric else ""

    def accept(self, value: object) -> Value:
        """The value in its one standard form, or a ScriptError that says what is allowed. Text is read as typed."""
        if isinstance(value, np.generic):
            value = value.item()
        try:
            match self.type:
                case "toggle":
                    return self._truth(value)
                case "color":
                    return to_hex(rgba(value))
                case "choice":
                    return self._option(value)
                case "text":
                    return arguments.text(value, "It")
                case _:
                    return self._number(value)
        except ScriptError as error:
            error.args = (f"{self.name or 'The default'}: {error}",)
            raise

    def _number(self, value: object) -> float | int:
        if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
            value = float(value.replace(",", "."))
        if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
            raise ScriptError(f"{describe(value)} is not a number. It takes {self.allowed}.")
        convert = float if self.type == "slider" else int
        if not self.soft and not self.low <= value <= self.high:
            nearest = convert(self.low if value < self.low else self.high)
            raise OutOfRangeError(f"{describe(value)} is outside its range, {self.allowed}.", nearest)
        if not abs(value) <= 1e15:
            raise ScriptError(f"{describe(value)} is too large.")
        if convert(value) != value:
            raise ScriptError(f"{describe(value)} is not a whole number. It takes {self.allowed}.")
        return convert(value)

    def _truth(self, value: object) -> bool:
        if not isinstance(value, str | int) or (truth := _TRUTH.get(str(value).strip().lower())) is None:
            raise ScriptError(f"{describe(value)} is neither true nor false.")
        return truth

    def _option(self, value: object) -> Value:
        if isinstance(value, Value):
            written = spell(value).strip().casefold()
            exact = [option for option in self.options if spell(option) == spell(value)]
            near = [option for option in self.options if spell(option).casefold() == written]
            if not near and _NUMBER.fullmatch(written):
                near = [option for option in self.options if option == float(written.replace(",", "."))]
            if exact or len(near) == 1:
                return (exact or near)[0]
        hint = did_you_mean(value, map(spell, self.options)) if isinstance(value, str) else ""
        raise ScriptError(f"{describe(value)} is not one of {self.allowed}.{hint}")


def check_parameters(parameters: Sequence[Parameter], owner: str) -> None:
    limits.PARAMETERS.check(len(parameters), owner)
    by_name = {parameter.name: parameter for parameter in parameters}
    if len(by_name) < len(parameters):
        raise ScriptError("Two parameters have the same name.")
    for parameter in parameters:
        arguments.number(parameter.high, "high", arguments.number(parameter.low, "low"))
        if repr(parameter.accept(parameter.default)) != repr(parameter.default):
            raise ScriptError(f"{parameter.name} does not take its own default.")
        comparisons = list(parameter.when.comparisons()) if parameter.when else []
        CONDITION.check(len(comparisons), f"The condition of {parameter.name}")
        for term in comparisons:
            if (other := by_name.get(term.name)) is None or other is parameter:
                raise ScriptError(f"The condition of {parameter.name} must name another parameter of {owner}.")
            if term.operator not in _ORDERS:
                other.accept(term.value)
            elif not other.is_ordered or isinstance(term.value, str):
                raise ScriptError(f'The condition of {parameter.name} needs numbers on both sides of "{term}".')


class Complaint(NamedTuple):
    """Why a given value was not used as it stood, and what was done instead."""

    name: str
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


def by_any_name(parameters: Sequence[Parameter]) -> dict[str, Parameter]:
    """By present names, and by the earlier ones that no other has taken."""
    return {old: parameter for parameter in parameters for old in parameter.was} | {p.name: p for p in parameters}


def resolve(
    parameters: Sequence[Parameter], appearance: Mapping[str, object], owner: str = "Params"
) -> tuple[dict[str, Value], list[Complaint]]:
    """A usable value for every parameter: the given one, else the nearest allowed one, else the default."""
    values = {parameter.name: parameter.default for parameter in parameters}
    by_name = by_any_name(parameters)
    complaints = []
    for name, given in appearance.items():
        parameter = by_name.get(name)
        if parameter is None:
            hint = did_you_mean(str(name), values, "It has")
            complaints.append(Complaint(name, f'{owner} has no "{name}".{hint}', "The value is not used."))
        elif name == parameter.name or parameter.name not in appearance:
            try:
                values[parameter.name] = parameter.accept(given)
            except ScriptError as error:
                usable = error.nearest if isinstance(error, OutOfRangeError) else parameter.default
                values[parameter.name] = usable
                complaints.append(Complaint(parameter.name, str(error), f"Using {spell(usable)}."))
    return values, complaints


def accepted(parameters: Sequence[Parameter], appearance: Mapping[str, object]) -> dict[str, Value]:
    """The given values as these parameters take them: renamed, clamped or left out."""
    values, present = resolve(parameters, appearance)[0], {parameter.name for parameter in parameters}
    earlier = appearance.keys() - present
    return {it.name: values[it.name] for it in parameters if it.name in appearance or not earlier.isdisjoint(it.was)}


def spell(value: Value) -> str:
    """A value as one would type it, with a dot in any locale."""
    if isinstance(value, bool):
        return str(value).lower()
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
