"""What covers the ground, by height, slope and area."""

import math
from typing import Any

from msgspec import Struct

from builder_api.core.arguments import Pair, number
from builder_api.core.color import Color, rgba
from builder_api.generators.terrain.areas import Area, area_or_none
from builder_api.generators.terrain.places import interval, length, settle
from builder_api.values.texture import Texture

Range = tuple[float | None, float | None] | None

_UNBOUNDED = (-1e14, 1e14)


def range_of(value: Any, name: str) -> Pair:
    return interval(value, name, _UNBOUNDED)


def tangents(slopes: Pair, share: float = 1) -> Pair:
    """Of a share of each slope. Level and sheer ground lie well inside a range that reaches them."""
    low, high = (math.tan(math.radians(min(max(angle, 0), 90) * share)) for angle in slopes)
    return _UNBOUNDED[0] if slopes[0] <= 0 else low, _UNBOUNDED[1] if slopes[1] >= 90 else high


class Layer(Struct, frozen=True):
    """A cover for terrain, where all its conditions hold: `b.Layer("snow", heights=(30, None), slopes=(0, 40))`."""

    color: Color | Texture
    """A colour, or a picture that tiles. Its alpha lets what is beneath show."""
    size: float = 8.0
    """How many metres wide the picture lies."""
    heights: Range = None
    """(low, high) in metres. None stands for no bound."""
    slopes: Range = None
    """(low, high) in degrees from level."""
    within: Area | None = None
    blend: float = 1.0
    """Over how many metres of height it fades."""
    slope_blend: float = 8.0
    """Over how many degrees of slope it fades."""
    ragged: float = 1.0
    """By about how many such fades noise moves its border."""
    opacity: float = 1.0
    strata: bool = False
    """Stand the picture upright, so that its rows lie level on a cliff."""

    def __post_init__(self) -> None:
        settle(
            self,
            color=self.color if isinstance(self.color, Texture) else rgba(self.color),
            size=length(self.size, "size"),
            heights=range_of(self.heights, "heights"),
            slopes=range_of(self.slopes, "slopes"),
            within=area_or_none(self.within),
            blend=length(self.blend, "blend"),
            slope_blend=number(self.slope_blend, "slope_blend", 0.01, 90),
            ragged=number(self.ragged, "ragged", 0, 100),
            opacity=number(self.opacity, "opacity", 0, 1),
            strata=bool(self.strata),
        )
