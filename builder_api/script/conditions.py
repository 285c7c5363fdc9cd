"""`when=isUndead & (age > 0.5)`: conditions on controls, as a script writes them."""

from collections.abc import Callable, Sequence
from typing import NoReturn

from builder_api.core.errors import ScriptError, describe
from builder_api.core.parameters import CONDITION, Condition, Operator, Value

_OPPOSITES: dict[Operator, Operator] = {"==": "!=", "<": ">=", ">": "<=", "and": "or"}
_OPPOSITES |= {opposite: operator for operator, opposite in _OPPOSITES.items()}
FORMS = 'when=isUndead, when=~isUndead, when=breed == "ice" or when=isUndead & (age > 0.5)'


class Logic:
    """What conditions and declarations share. Only operators, since scripts can read none of their attributes."""

    def as_condition(self) -> "When":
        raise NotImplementedError

    def __rand__(self, other: NoReturn) -> NoReturn:
        raise ScriptError(f"In a condition, put each comparison in brackets: {FORMS}.")

    __ror__ = __rand__

    def __bool__(self) -> NoReturn:
        raise ScriptError(
            "A parameter's declaration has no value to test. In a part, read p.NAME. "
            f"In a condition, write &, | and ~ for and, or and not: {FORMS}."
        )


class When(Logic):
    """A condition whose parameters have no names yet, since their class is still being defined."""

    def __init__(
        self, operator: Operator, subject: object = None, value: Value = True, terms: Sequence["When"] = ()
    ) -> None:
        self._operator, self._subject, self._value, self._terms = operator, subject, value, terms
        self._size: int = sum(term._size for term in terms) or 1
        CONDITION.check(self._size, "A condition")

    def as_condition(self) -> "When":
        return self

    def __invert__(self) -> "When":
        return When(_OPPOSITES[self._operator], self._subject, self._value, [~term for term in self._terms])

    def __and__(self, other: Logic) -> "When":
        return self._joined("and", other)

    def __or__(self, other: Logic) -> "When":
        return self._joined("or", other)

    def named(self, name_of: Callable[[object], str]) -> Condition:
        if self._terms:
            return Condition(self._operator, terms=tuple(term.named(name_of) for term in self._terms))
        return Condition(self._operator, name_of(self._subject), self._value)

    def _joined(self, operator: Operator, other: Logic) -> "When":
        sides = (self, condition_from(other))
        return When(operator, terms=[it for side in sides for it in side._operands(operator)])

    def _operands(self, operator: Operator) -> Sequence["When"]:
        return self._terms if self._operator == operator else [self]


def condition_from(given: object) -> When:
    if not isinstance(given, Logic):
        raise ScriptError(f"A condition is made of parameters declared above it, not {describe(given)}: {FORMS}.")
    return given.as_condition()
