"""How a kind of plant grows, as plain data."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, Self, TypeAlias, get_args

from msgspec import Struct, structs

from builder_api.core.arguments import Pair, instance, number, one_of, pair, whole
from builder_api.core.color import Color, rgba
from builder_api.core.errors import ScriptError, describe, did_you_mean
from builder_api.core.limits import Limit

BarkKind: TypeAlias = Literal["furrowed", "papery", "plated", "ringed"]
LeafKind: TypeAlias = Literal["lobed", "oval", "needles", "strand", "frond"]

SHOOTS = Limit(200_000, "branches and sprigs", "200,000 branches and sprigs")
_MOST_LEVELS = 6


def _several(value: Any, name: str, each: Callable[[Any, str], Any], most: int) -> tuple[Any, ...]:
    if not isinstance(value, list | tuple):
        raise ScriptError(f"{name} must be a list, not {describe(value)}.")
    if not 1 <= len(value) <= most:
        raise ScriptError(f"{name} must have 1 to {most} items, not {len(value)}.")
    return tuple(each(item, f"Each item in {name}") for item in value)


def _span(value: Any, name: str) -> Pair:
    start, end = pair(value, name, 0)
    return number(start, name, 0, 1), number(end, name, 0, 1)


class _Editable(Struct, frozen=True, kw_only=True):
    def __post_init__(self) -> None:
        for name, value in structs.asdict(self).items():
            structs.force_setattr(self, name, _CHECKS[name](value, name))

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed: `b.species("oak").but(girth=0.06)`."""
        fields = structs.asdict(self)
        for name in sorted(changes.keys() - fields.keys()):
            raise ScriptError(f'{type(self).__name__} has no "{name}".{did_you_mean(name, fields, "It has")}')
        return type(self)(**(fields | changes))


class Branching(_Editable, frozen=True, kw_only=True):
    """One level of a plant: its trunks, its limbs, its twigs or its sprigs. `b.Branching(count=7, gravity=0.4)`."""

    count: int = 1
    """On each branch of the level before."""
    span: Pair = (0.3, 1.0)
    """Where they start, from the parent's foot, 0, to its tip, 1."""
    angle: float | Pair = 45.0
    """Degrees from the parent, at either end of the span."""
    spiral: float = 137.5
    """Degrees round the parent from one to the next. 180 makes a flat spray."""
    length: float = 0.5
    """As a share of the parent's. For sprigs, as a share of the trunk's."""
    profile: Sequence[float] = (1.0,)
    """Factors of the length, spread along the span. They give the crown its outline."""
    thickness: float = 0.6
    """As a share of the parent's at that place."""
    taper: float = 0.8
    """The share of its thickness that it loses by its tip."""
    curvature: float = 0.3
    """How crooked it is: 0 is straight, and 1 gnarled."""
    gravity: float = 0.0
    """About 1 bends a level branch halfway to the ground. Below 0, it reaches for the sky."""
    variety: float = 0.5
    """How much they differ in place, angle and length, from 0 to 1."""


class Species(_Editable, frozen=True, kw_only=True):
    """A kind of plant, for `b.tree`. Start from one that `b.species` gives, or write your own."""

    levels: Sequence[Branching]
    """The trunks, then their limbs, and so on."""
    sprigs: Branching
    """The leafy cards on the last level."""
    height: float = 8.0
    """Metres, when grown."""
    girth: float = 0.04
    """The trunk's radius, as a share of its length."""
    flare: float = 0.7
    """How much wider it is at the roots."""
    bark: BarkKind = "furrowed"
    bark_color: Color = "#6b5540"
    leaf: LeafKind = "oval"
    leaf_color: Color = "#5d9130"
    autumn_color: Color | None = "#e0902a"
    """None makes it evergreen."""
    blossom_color: Color | None = None
    """Of its flowers in spring, if it has any."""

    def __post_init__(self) -> None:
        _Editable.__post_init__(self)
        total, shoots = 0, 1
        for level in (*self.levels, self.sprigs):
            shoots *= level.count
            total += shoots
        SHOOTS.check(total, "The species")


def _branching(value: object, name: str) -> Branching:
    return instance(value, Branching, name)


_CHECKS: Mapping[str, Callable[[Any, str], Any]] = {
    **dict.fromkeys(("thickness", "taper", "variety"), partial(number, low=0, high=1)),
    **dict.fromkeys(("curvature", "flare"), partial(number, low=0, high=10)),
    **dict.fromkeys(("length", "girth"), partial(number, low=0.001, high=10)),
    **dict.fromkeys(("bark_color", "leaf_color"), lambda value, _: rgba(value)),
    **dict.fromkeys(("autumn_color", "blossom_color"), lambda value, _: None if value is None else rgba(value)),
    "count": partial(whole, low=1, high=SHOOTS.most),
    "span": _span,
    "angle": pair,
    "spiral": number,
    "profile": partial(_several, each=partial(number, low=0.001, high=10), most=64),
    "gravity": partial(number, low=-50, high=50),
    "levels": partial(_several, each=_branching, most=_MOST_LEVELS),
    "sprigs": _branching,
    "height": partial(number, low=0.001, high=1000),
    "bark": lambda value, name: one_of(value, get_args(BarkKind), name),
    "leaf": lambda value, name: one_of(value, get_args(LeafKind), name),
}
