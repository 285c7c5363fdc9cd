"""The one description of a parameter, which feeds the panel, `--set`, the library and JSON."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from msgspec import Struct

from builder_api.core import arguments, limits
from builder_api.core.color import rgba, to_hex
from builder_api.core.errors import ScriptError, describe, did_you_mean

Value: TypeAlias = bool | int | float | str
Kind: TypeAlias = Literal["slider", "integer", "toggle", "color", "choice", "text", "seed"]

LARGEST_SEED = 2**32 - 1
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_TRUTH = {"true": True, "on": True, "yes": True, "1": True, "false": False, "off": False, "no": False, "0": False}


class OutOfRangeError(ScriptError):
    def __init__(self, message: str, nearest: Value) -> None:
        super().__init__(message)
        self.nearest = nearest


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
            written = spell(value).strip().lower()
            exact = [option for option in self.options if spell(option) == spell(value)]
            near = [option for option in self.options if spell(option).lower() == written]
            if exact or len(near) == 1:
                return (exact or near)[0]
        hint = did_you_mean(value, map(spell, self.options)) if isinstance(value, str) else ""
        raise ScriptError(f"{describe(value)} is not one of {self.allowed}.{hint}")


def check_parameters(parameters: Sequence[Parameter], owner: str) -> None:
    limits.PARAMETERS.check(len(parameters), owner)
    if len({parameter.name for parameter in parameters}) < len(parameters):
        raise ScriptError("Two parameters have the same name.")
    for parameter in parameters:
        arguments.number(parameter.high, "high", arguments.number(parameter.low, "low"))
        if repr(parameter.accept(parameter.default)) != repr(parameter.default):
            raise ScriptError(f"{parameter.name} does not take its own default.")


class Complaint(NamedTuple):
    """Why a given value was not used as it stood, and what was done instead."""

    name: str
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


def resolve(
    parameters: Sequence[Parameter], appearance: Mapping[str, object], owner: str = "Params"
) -> tuple[dict[str, Value], list[Complaint]]:
    """A usable value for every parameter: the given one, else the nearest allowed one, else the default."""
    values = {parameter.name: parameter.default for parameter in parameters}
    by_name = {old: parameter for parameter in parameters for old in parameter.was} | {p.name: p for p in parameters}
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


def spell(value: Value) -> str:
    """A value as one would type it, with a dot in any locale."""
    if isinstance(value, bool):
        return str(value).lower()
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
