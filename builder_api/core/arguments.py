"""Checks of the plain arguments that scripts pass, so that an error points at the line that caused it."""

import math
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, TypeVar

from builder_api.core.arrays import LARGEST
from builder_api.core.errors import ScriptError, describe, did_you_mean

Vector: TypeAlias = tuple[float, float, float]
Axis: TypeAlias = Literal["x", "y", "z"]
Names: TypeAlias = str | Sequence[str] | None
Pair: TypeAlias = tuple[float, float]
T = TypeVar("T")


def number(value: Any, name: str, low: float = -LARGEST, high: float = LARGEST) -> float:
    if type(value) is not float:
        if not hasattr(value, "__float__") or isinstance(value, str) or getattr(value, "ndim", 0) > 0:
            raise ScriptError(f"{name} must be a number, not {describe(value)}.")
        try:
            value = float(value)
        except OverflowError:
            value = math.inf
    if low <= value <= high:
        return value  # type: ignore[no-any-return]
    if not math.isfinite(value):
        raise ScriptError(f"{name} is {'NaN' if math.isnan(value) else 'infinite'}. It must be a finite number.")
    bound = f"at least {low:g}" if value < low else f"at most {high:g}"
    raise ScriptError(f"{name} must be {bound}, not {value:g}.")


def whole(value: Any, name: str, low: float = -LARGEST, high: float = LARGEST) -> int:
    result = number(value, name, low, high)
    if not result.is_integer():
        raise ScriptError(f"{name} must be a whole number, not {result:g}.")
    return int(result)


def vector(value: Any, name: str) -> Vector:
    try:
        x, y, z = value
    except (TypeError, ValueError):
        raise ScriptError(f"{name} must be three numbers, (x, y, z), not {describe(value)}.") from None
    return number(x, name), number(y, name), number(z, name)


def triple(value: Any, name: str) -> Vector:
    """Three numbers, or one that stands for all."""
    return vector(value if hasattr(value, "__len__") else (value,) * 3, name)


def axis_number(value: Any, name: str = "axis") -> int:
    return "xyz".index(one_of(value, ("x", "y", "z"), name))


def pair(value: Any, name: str, low: float = -LARGEST) -> Pair:
    """Two numbers, or one that stands for both."""
    try:
        first, second = value if hasattr(value, "__len__") else (value, value)
    except (TypeError, ValueError):
        raise ScriptError(f"{name} must be one number or two, not {describe(value)}.") from None
    return number(first, name, low), number(second, name, low)


def instance(value: object, kind: type[T], name: str) -> T:
    if not isinstance(value, kind):
        wanted = "text" if kind is str else f"{'an' if kind.__name__[0] in 'AEIOU' else 'a'} {kind.__name__}"
        raise ScriptError(f"{name} must be {wanted}, not {describe(value)}.")
    return value


def text(value: object, name: str) -> str:
    """Exactly a str, with no lone surrogate, so that it can be stored."""
    return str.encode(instance(value, str, name), errors="replace").decode()


def name_or_none(given: object, subject: str) -> str | None:
    return None if given is None else text(given, f"The name of the {subject}")


def names(given: Names, subject: str) -> tuple[str, ...]:
    """None, one name, or several."""
    listed = given if isinstance(given, list | tuple) else [] if given is None else [given]
    return tuple(text(name, f"The name of the {subject}") for name in listed)


def one_of(value: Any, options: Sequence[T], name: str) -> T:
    if getattr(value, "ndim", 0) or value not in options:
        hint = did_you_mean(str(value), map(str, options), "Choose from")
        raise ScriptError(f"{name} cannot be {describe(value)}.{hint}")
    return options[options.index(value)]
