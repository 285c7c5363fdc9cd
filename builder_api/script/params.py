"""Declaring parameters, and recording which of them a part reads."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, NoReturn, Self, TypedDict, TypeVar, Unpack, cast, overload

from msgspec import structs

from builder_api.core import arguments, limits
from builder_api.core.color import Color
from builder_api.core.errors import ScriptError, describe
from builder_api.core.parameters import LARGEST_SEED, Kind, Operator, Parameter, Value, resolve, spell
from builder_api.script.conditions import FORMS, Logic, When, condition_from

T = TypeVar("T", bound=Value)


class Labels(TypedDict, total=False):
    """What every parameter takes."""

    label: str
    """Shown in place of the name."""
    help: str
    group: str
    """The heading that it stands under."""
    was: str | Sequence[str]
    """An earlier name, so that stored values survive a rename."""
    when: "When | Declaration[bool]"
    """Its control is available only then: `when=isUndead`, `when=~isUndead`, `when=(age > 0.5) & (breed == "ice")`."""


class Params:
    """Subclass this as `class Params(b.Params)`. Parts get an instance, and read their values from it."""

    def __init__(self, **values: Value) -> None:
        """For calling a part with values of your own: `mesh(Params(age=0))`. The others take their defaults."""
        resolved, complaints = resolve(parameters_of(type(self)), values)
        if complaints:
            raise ScriptError(complaints[0].cause)
        _attach(self, resolved, set())

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise ScriptError(f'Parameters cannot be changed. Keep the new "{name}" in a variable of your own.')

    def __deepcopy__(self, _memo: object) -> Self:
        return self  # a copy would record its reads where nobody looks

    def __repr__(self) -> str:
        values = ", ".join(f"{p.name}={_read(self, p.name)!r}" for p in parameters_of(type(self)))
        return f"Params({values})"


class Declaration(Logic, Generic[T]):
    """A parameter in the body of `Params`. Read through `p`, it is its value."""

    def __init__(self, parameter: Parameter, when: When | None = None, origin: object = None) -> None:
        self.parameter, self.when = parameter, when
        self.origin = object() if origin is None else origin
        """Shared with its copies, so that a condition finds the name that it was given."""

    def __set_name__(self, owner: type, name: str) -> None:
        # A copy, since `width = depth = b.slider(...)` declares two.
        setattr(owner, name, Declaration(structs.replace(self.parameter, name=name), self.when, self.origin))

    @overload
    def __get__(self, p: None, owner: type) -> Self: ...
    @overload
    def __get__(self, p: Params, owner: type) -> T: ...
    def __get__(self, p: Params | None, owner: type) -> Self | T:
        if p is None:
            return self
        name = self.parameter.name
        value = p.__dict__[name] = _read(p, name)  # later reads find it there, at the speed of a plain attribute
        return cast(T, value)

    def as_condition(self) -> When:
        if self.parameter.type != "toggle":
            raise ScriptError(f"Only a toggle is a condition by itself. Compare others, in brackets: {FORMS}.")
        return When("==", self.origin, True)

    def __invert__(self: "Declaration[bool]") -> When:
        return ~self.as_condition()

    def __and__(self: "Declaration[bool]", other: "When | Declaration[bool]") -> When:
        return self.as_condition() & other

    def __or__(self: "Declaration[bool]", other: "When | Declaration[bool]") -> When:
        return self.as_condition() | other

    def __eq__(self, value: T) -> When:  # type: ignore[override]
        return self._compared("==", value)

    def __ne__(self, value: T) -> When:  # type: ignore[override]
        return self._compared("!=", value)

    def __lt__(self, value: float) -> When:
        return self._compared("<", value)

    def __le__(self, value: float) -> When:
        return self._compared("<=", value)

    def __gt__(self, value: float) -> When:
        return self._compared(">", value)

    def __ge__(self, value: float) -> When:
        return self._compared(">=", value)

    __hash__ = object.__hash__

    def _compared(self, operator: Operator, value: object) -> When:
        if operator in ("==", "!="):
            return When(operator, self.origin, structs.replace(self.parameter, name="The condition").accept(value))
        if not self.parameter.is_ordered:
            raise ScriptError(f"Only numbers can be compared with {operator}. Use == or !=.")
        return When(operator, self.origin, arguments.number(value, "What a parameter is compared with"))


class FolderDeclaration:
    """The sliders for a folder of targets, each a parameter named "attribute.slider". Through `p`, it is a dict."""

    def __init__(
        self, folder: str, sliders: Sequence[Parameter], was: Sequence[str], when: When | None, name: str = ""
    ) -> None:
        self.folder, self.when, self._sliders, self._was = folder, when, sliders, was
        self.parameters = tuple(self._named(slider, name) for slider in sliders)

    def __set_name__(self, owner: type, name: str) -> None:
        setattr(owner, name, FolderDeclaration(self.folder, self._sliders, self._was, self.when, name))

    @overload
    def __get__(self, p: None, owner: type) -> Self: ...
    @overload
    def __get__(self, p: Params, owner: type) -> dict[str, float]: ...
    def __get__(self, p: Params | None, owner: type) -> Self | dict[str, float]:
        if p is None:
            return self
        pairs = zip(self._sliders, self.parameters, strict=True)
        return {slider.name: cast(float, _read(p, parameter.name)) for slider, parameter in pairs}

    def _named(self, slider: Parameter, name: str) -> Parameter:
        # Without "=", at which --set splits.
        full, *earlier = (
            f"{attribute}.{own.replace('=', '_')}"
            for attribute in (name, *self._was)
            for own in (slider.name, *slider.was)
        )
        group = slider.group or Parameter(name, "slider", 0.0).title
        return structs.replace(slider, name=full, was=tuple(earlier), group=group)


def slider(
    default: float, low: float, high: float, *, soft: bool = False, **labels: Unpack[Labels]
) -> Declaration[float]:
    """A number from `low` to `high`. With `soft=True`, typed values may pass them. `age = b.slider(0.5, 0, 1)`."""
    return _declare("slider", default, labels, soft=bool(soft), **_range(low, high))


def integer(default: int, low: int, high: int, *, soft: bool = False, **labels: Unpack[Labels]) -> Declaration[int]:
    """A whole number from `low` to `high`: `legs = b.integer(4, 3, 8)`."""
    bounds = _range(arguments.whole(low, "low"), arguments.whole(high, "high"))
    return _declare("integer", default, labels, soft=bool(soft), **bounds)


def toggle(default: bool = False, **labels: Unpack[Labels]) -> Declaration[bool]:
    """On or off: `isUndead = b.toggle(False)`."""
    return _declare("toggle", default, labels)


def color(default: Color, **labels: Unpack[Labels]) -> Declaration[str]:
    """A colour, which parts read as "#rrggbb" or "#rrggbbaa": `hairColor = b.color("silver")`."""
    return _declare("color", default, labels)


def choice(first: T, *others: T, **labels: Unpack[Labels]) -> Declaration[T]:
    """One of some words or numbers, by default the first: `breed = b.choice("timber", "ice")`."""
    options = (first, *others)
    for option in options:
        if type(option) not in (str, int, float, bool) or option != option:
            raise ScriptError(f'List the choices as words or numbers, b.choice("oak", "ash"), not {describe(option)}.')
    if len(set(map(spell, options))) < len(options):
        raise ScriptError("The same choice is listed twice.")
    return _declare("choice", first, labels, options=options)


def text(default: str = "", **labels: Unpack[Labels]) -> Declaration[str]:
    """A line of text: `motto = b.text("Never again")`."""
    return _declare("text", default, labels)


def seed(default: int = 0, **labels: Unpack[Labels]) -> Declaration[int]:
    """A whole number with a dice beside it, for `random.Random(p.seed)`: `seed = b.seed(1)`."""
    return _declare("seed", default, labels, **_range(0, LARGEST_SEED))


def parameters_of(params: type[Params]) -> tuple[Parameter, ...]:
    """A class's parameters in the order written, those of its bases first."""
    found: list[Parameter] = []
    declared = (it for base in params.__mro__ for it in vars(base).values() if isinstance(it, Declaration))
    names = {it.origin: it.parameter.name for it in reversed(list(declared))}
    for member in _members(params):
        if isinstance(member, Declaration):
            found.append(_with_condition(member, names))
        elif isinstance(member, FolderDeclaration):
            found += (_with_condition(Declaration(it, member.when), names) for it in member.parameters)
    limits.PARAMETERS.check(len(found), "Params")
    return tuple(found)


def morph_folders_of(params: type[Params]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(it.folder for it in _members(params) if isinstance(it, FolderDeclaration)))


def recording(params: type[Params], values: Mapping[str, Value], reads: set[str]) -> Params:
    """The `p` that a part is called with. It adds each name that is read to `reads`."""
    p = object.__new__(params)
    _attach(p, values, reads)
    return p


def _members(params: type[Params]) -> list[object]:
    return list({name: member for base in reversed(params.__mro__) for name, member in vars(base).items()}.values())


def _with_condition(declared: Declaration[Any], names: Mapping[object, str]) -> Parameter:
    """A name that is not found stays empty, which `check_parameters` reports."""
    if declared.when is None:
        return declared.parameter
    return structs.replace(declared.parameter, when=declared.when.named(lambda origin: names.get(origin, "")))


def _read(p: object, name: str) -> Value:
    if not isinstance(p, Params):
        raise ScriptError(f'"{name}" is declared in a class that is not based on b.Params.')
    values, reads = p.__dict__["__state__"]
    reads.add(name)
    return cast(Value, values[name])


def _attach(p: Params, values: Mapping[str, Value], reads: set[str]) -> None:
    p.__dict__["__state__"] = (values, reads)  # scripts cannot reach a name of this form


def _range(low: float, high: float) -> dict[str, float]:
    low, high = arguments.number(low, "low"), arguments.number(high, "high")
    if low > high:
        raise ScriptError(f"The range {spell(low)} to {spell(high)} runs backwards. The order is default, low, high.")
    return {"low": low, "high": high}


def _declare(kind: Kind, default: object, labels: Mapping[str, Any], **details: Any) -> Declaration[Any]:
    for key, given in labels.items():
        arguments.one_of(key, tuple(Labels.__annotations__), f"An argument of {kind}")
        if key == "was":
            details[key] = tuple(arguments.text(name, key) for name in ([given] if isinstance(given, str) else given))
        elif key != "when":
            details[key] = arguments.text(given, key)
    parameter = Parameter("", kind, "", **details)
    when = condition_from(labels["when"]) if "when" in labels else None
    return Declaration(structs.replace(parameter, default=parameter.accept(default)), when)
