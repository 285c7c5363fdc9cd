"""Random appearances: the order for some, and the `Roll` that a script's `randomize` is given."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, cast

from msgspec import Struct

from builder_api.core import arguments
from builder_api.core.color import Color
from builder_api.core.errors import ScriptError, describe
from builder_api.core.parameters import Kind, Parameter, Value
from builder_api.script.dice import Dice, off_value, tidy
from builder_api.script.params import Declaration, FolderDeclaration

ROLL = "roll"  # asked of a worker like a part, but never cached
RANDOMIZE = "randomize"

T = TypeVar("T", bound=Value)
Number = TypeVar("Number", int, float)
_NUMBERS: tuple[Kind, ...] = ("slider", "integer", "seed")


class RollOrder(Struct, frozen=True):
    seeds: tuple[int, ...]
    locked: tuple[str, ...] = ()
    amount: float = 1.0
    """1 rolls anew. Less stays near the values given."""


class Roll:
    """Given to `def randomize(roll: b.Roll)`, to say how parameters are rolled: `roll.chance(Params.isUndead, 0.1)`.

    Each rule returns the value that the parameter gets, which is the user's own if it is locked.
    Parameters with no rule get a plain roll about their defaults.
    """

    def __init__(
        self,
        parameters: Sequence[Parameter],
        current: Mapping[str, Value],
        seed: int,
        locked: Sequence[str] = (),
        amount: float = 1.0,
        exempt: Sequence[str] = (),
    ) -> None:
        self._parameters = {parameter.name: parameter for parameter in parameters}
        self._current, self._seed, self._amount, self._exempt = current, seed, amount, frozenset(exempt)
        self._values = {name: current[name] for name in locked if name in self._parameters}
        self._fixed = set(self._values)
        self._stated: dict[str, None] = {}

    def between(self, parameter: Declaration[Number], low: float, high: float, *, chance: float = 1) -> Number:
        """Any number from `low` to `high`. With `chance=0.2`, one roll in five gets that, and the rest the default."""
        own = self._own(parameter, "between", *_NUMBERS)
        low = arguments.number(low, "low")
        high = arguments.number(high, "high", low)
        return cast(Number, self._number(own, self._dice(own).between(own, low, high), low, high, chance))

    def bell(self, parameter: Declaration[Number], middle: float, spread: float, *, chance: float = 1) -> Number:
        """A bell curve: two rolls in three are within `spread` of `middle`, and none is past three times that."""
        own = self._own(parameter, "bell", *_NUMBERS)
        middle, spread = arguments.number(middle, "middle"), arguments.number(spread, "spread", 0)
        drawn = self._dice(own).bell(own, middle, spread)
        return cast(Number, self._number(own, drawn, middle - 3 * spread, middle + 3 * spread, chance))

    def chance(self, parameter: Declaration[bool], share: float) -> bool:
        """Turn a toggle on in this share of rolls, from 0 to 1."""
        own, share = self._own(parameter, "chance", "toggle"), arguments.number(share, "share", 0, 1)
        return cast(bool, self._pick(own, {True: share, False: 1 - share}))

    def pick(self, parameter: Declaration[T], options: Sequence[T] | Mapping[T, float]) -> T:
        """One of some values, or of a dict of their weights: `roll.pick(Params.wood, {"oak": 3, "ebony": 1})`."""
        own = self._own(parameter, "pick")
        return cast(T, self._pick(own, {own.accept(option): weight for option, weight in _weighted(options)}))

    def color(
        self, parameter: Declaration[str], near: Sequence[Color] | Mapping[Any, float], *, spread: float = 0.1
    ) -> str:
        """A colour near one of a list, or of a dict of their weights. `spread` runs from 0, exactly those, to 1."""
        own = self._own(parameter, "color", "color")
        dice = self._dice(own)
        base = dice.pick({own.accept(option): weight for option, weight in _weighted(near)})
        return cast(str, self._settle(own, dice.shade(str(base), arguments.number(spread, "spread", 0, 1))))

    def one_of(self, *parameters: Declaration[Any], chance: float = 1) -> Declaration[Any] | None:
        """Either-or: one of these toggles or sliders is in play, and the rest are off, whatever other rules say.

        Returns that one, or None: with `chance=0.5`, all are off in half of the rolls.
        """
        group = [self._own(it, "one_of", "toggle", "slider", "integer") for it in parameters]
        chosen = self._choose(group, arguments.number(chance, "chance", 0, 1))
        for own in group:
            if own is not chosen or own.type == "toggle":
                self._exactly(own, own is chosen or off_value(own))
                self._fixed.add(own.name)
        return None if chosen is None else parameters[group.index(chosen)]

    def set(self, parameter: Declaration[T], value: T) -> T:
        """Exactly this, for a value that follows others: `roll.set(Params.beard, 0.8 * age)`. Kept within its range."""
        own = self._own(parameter, "set")
        self._stated[own.name] = None
        if own.is_numeric:
            return cast(T, self._exactly(own, tidy(own, arguments.number(value, own.name))))
        return cast(T, self._exactly(own, own.accept(value)))

    def keep(self, *parameters: Declaration[Any] | FolderDeclaration) -> None:
        """Leave these as they are, like a level of detail, which is no matter of looks."""
        for given in parameters:
            for one in self.each(given).values() if isinstance(given, FolderDeclaration) else [given]:
                name = self._own(one, "keep").name
                self._values[name] = self._current[name]
                self._fixed.add(name)

    def value(self, parameter: Declaration[T]) -> T:
        """What a parameter got from an earlier rule, or else from a plain roll."""
        return cast(T, self._value(self._own(parameter, "value")))

    def each(self, sliders: FolderDeclaration) -> dict[str, Declaration[float]]:
        """The sliders of a `b.morph_sliders` by name: `roll.bell(roll.each(Params.shape)["nose"], 0, 0.3)`."""
        if not isinstance(sliders, FolderDeclaration):
            raise ScriptError(f"each takes a b.morph_sliders, such as Params.shape, not {describe(sliders)}.")
        return {it.name.partition(".")[2]: Declaration(it) for it in sliders.parameters}

    def _finish(self) -> dict[str, Value]:
        """A control that is not available is not rolled."""
        values = {name: self._value(own) for name, own in self._parameters.items()}
        for name, own in self._parameters.items():
            if not (own.is_enabled(values) or name in self._fixed or name in self._stated):
                values[name] = own.default if self._amount == 1 and own.type != "text" else self._current[name]
        return values

    def _own(self, given: object, rule: str, *kinds: Kind) -> Parameter:
        if isinstance(given, FolderDeclaration):
            raise ScriptError(f"{rule} takes one slider. Get a folder's by name from roll.each(Params.NAME).")
        if not isinstance(given, Declaration) or given.parameter.name not in self._parameters:
            raise ScriptError(f"{rule} takes one of this script's parameters, as Params.NAME, not {describe(given)}.")
        own = self._parameters[given.parameter.name]
        if kinds and own.type not in kinds:
            raise ScriptError(f"{rule} is for a {' or '.join(kinds)}, but {own.name} is a b.{own.type}.")
        return own

    def _dice(self, own: Parameter, purpose: str = "") -> Dice:
        """Each parameter has dice of its own, so that locking or adding one reshuffles no other."""
        return Dice(f"{self._seed} {own.name} {purpose}")

    def _value(self, own: Parameter) -> Value:
        if own.name in self._values:
            return self._values[own.name]
        return self._settle(own, self._current[own.name] if own.type == "text" else self._dice(own).plain(own))

    def _number(self, own: Parameter, drawn: float, low: float, high: float, chance: float) -> Value:
        chance, default = arguments.number(chance, "chance", 0, 1), float(own.default)
        if chance < 1:
            drawn = drawn if self._dice(own, "chance").falls(chance) else default
            low, high = min(low, default), max(high, default)
        least, most = float(tidy(own, low)), float(tidy(own, high))
        return self._settle(own, tidy(own, drawn), lambda near: own.accept(min(max(float(near), least), most)))

    def _pick(self, own: Parameter, weights: Mapping[Value, float]) -> Value:
        drawn = self._dice(own).pick(weights)
        return self._settle(own, drawn, lambda near: near if weights.get(near) else drawn, is_smooth=False)

    def _exactly(self, own: Parameter, value: Value) -> Value:
        return self._settle(own, self._current[own.name] if own.name in self._exempt else value, lambda _: value)

    def _settle(
        self, own: Parameter, drawn: Value, obey: Callable[[Value], Value] = lambda near: near, is_smooth: bool = True
    ) -> Value:
        """A mutation goes part of the way to what was drawn, and `obey` holds that to the rule."""
        if own.name not in self._fixed:
            if self._amount < 1:
                drawn = self._dice(own, "mutation").toward(own, self._current[own.name], drawn, self._amount, is_smooth)
                drawn = drawn if own.name in self._exempt else obey(drawn)
            self._values[own.name] = drawn
        return self._values[own.name]

    def _choose(self, group: Sequence[Parameter], chance: float) -> Parameter | None:
        if len(group) < 2:
            raise ScriptError("one_of takes two parameters or more: roll.one_of(Params.bigNose, Params.smallNose).")
        if held := [it for it in group if it.name in self._fixed and self._values[it.name] != off_value(it)]:
            return held[0]
        dice, free = self._dice(group[0], "group"), [it for it in group if it.name not in self._fixed]
        is_anew, is_any = dice.falls(self._amount), dice.falls(chance)
        now = next((it for it in free if self._current[it.name] != off_value(it)), None)
        if now and now.is_numeric and self._amount < 1:  # turning it off must be a small step
            is_anew &= abs(float(self._current[now.name]) - off_value(now)) <= self._amount * (now.high - now.low)
        if not is_anew:
            return now
        ranks = {it.name: dice.share() for it in group}
        return min(free, key=lambda it: ranks[it.name], default=None) if is_any else None


def rolled(
    parameters: Sequence[Parameter],
    current: Mapping[str, Value],
    order: RollOrder,
    randomize: Callable[[Roll, int], None],
) -> list[dict[str, Value]]:
    """An appearance for each seed. `randomize` applies the script's rules."""

    def one(seed: int, amount: float, exempt: Sequence[str] = ()) -> dict[str, Value]:
        roll = Roll(parameters, current, seed, order.locked, amount, exempt)
        randomize(roll, seed)
        return roll._finish()

    def mutated(seed: int) -> dict[str, Value]:
        # What the rules would change with no mutation at all, the user has put outside them on purpose.
        return one(seed, order.amount, [name for name, value in one(seed, 0).items() if value != current[name]])

    return [one(seed, 1) if order.amount == 1 else mutated(seed) for seed in order.seeds]


def _weighted(options: object) -> list[tuple[object, float]]:
    if not isinstance(options, Mapping | list | tuple | range):
        raise ScriptError(f"Give a list of values, or a dict of their weights, not {describe(options)}.")
    pairs = options.items() if isinstance(options, Mapping) else [(option, 1) for option in options]
    weighted = [(option, arguments.number(weight, "A weight", 0)) for option, weight in pairs]
    if not any(weight for _, weight in weighted):
        raise ScriptError("There is nothing to pick: give a value whose weight is above 0.")
    return weighted
