"""The rules of growth, which keep a creature in one piece and in proportion."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from builder_api.core import arguments
from builder_api.core.arguments import Pair
from builder_api.core.arrays import Array, cross
from builder_api.core.errors import ScriptError
from builder_api.generators.creatures.layout import Placed

_SLACK = 1 + 1e-6  # so that a part that is exactly at a limit passes, however it is turned


class GrowthRules(Struct, frozen=True, forbid_unknown_fields=True):
    """What a creature's parts may do. Make them with `b.growth_rules`."""

    children: int | None = 4
    distance: float | None = 1.0
    carving_distance: float | None = 2.0
    relative_size: Pair | None = (0.1, 2.0)
    size: Pair | None = (0.002, 5.0)
    turn: float | None = 90.0


USUAL_RULES = GrowthRules()


def growth_rules(
    *,
    children: int | None = USUAL_RULES.children,
    distance: float | None = USUAL_RULES.distance,
    carving_distance: float | None = USUAL_RULES.carving_distance,
    relative_size: Pair | None = USUAL_RULES.relative_size,
    size: Pair | None = USUAL_RULES.size,
    turn: float | None = USUAL_RULES.turn,
) -> GrowthRules:
    """Other limits for `b.creature`, where None lifts one: `b.growth_rules(children=6, turn=None)`.

    A part's size is its greatest radius: in metres for `size`, and as a share of its parent's for `relative_size`. The
    distances are from the parent's surface to the part's start, in the part's sizes. `turn` is degrees from outward.
    """
    return GrowthRules(
        None if children is None else arguments.whole(children, "children", 0),
        None if distance is None else arguments.number(distance, "distance", 0),
        None if carving_distance is None else arguments.number(carving_distance, "carving_distance", 0),
        _range(relative_size, "relative_size"),
        _range(size, "size"),
        None if turn is None else arguments.number(turn, "turn", 0, 180),
    )


def enforce(rules: GrowthRules, placed: Sequence[Placed]) -> None:
    """Raise at the first breach. The copies of a part lie alike on their parents, so one stands for all."""
    for it in {it.part.name: it for it in placed}.values():
        for rule, cause in _breaches(rules, it, placed[it.parent] if it.parent >= 0 else None):
            raise ScriptError(
                f'The part "{it.part.name}" breaks the growth rule "{rule}": {cause}. '
                f"Change the part, or the rule with b.growth_rules({rule}=...)."
            )


def _breaches(rules: GrowthRules, it: Placed, parent: Placed | None) -> Iterator[tuple[str, str]]:
    size, count = _size(it), len(it.part.children)
    if rules.children is not None and count > rules.children:
        yield "children", f"it has {count} children, and may have {rules.children}"
    if rules.size and not _is_within(size, rules.size):
        yield "size", f"its radius is {size:.3g} m, and must be from {rules.size[0]:g} to {rules.size[1]:g} m"
    if parent is None:
        return
    name, share = parent.part.name, size / _size(parent)
    if rules.relative_size and not _is_within(share, rules.relative_size):
        low, high = rules.relative_size
        yield "relative_size", f'it is {share:.3g} times the size of "{name}", and must be from {low:g} to {high:g}'
    gap, outward = _seat(np.array(it.blob.start), parent)
    rule, most = ("carving_distance", rules.carving_distance) if it.blob.negative else ("distance", rules.distance)
    if most is not None and gap > (most + _SLACK - 1) * size:
        yield rule, f'it starts {gap:.3g} m from the surface of "{name}", and may start {most * size:.3g} m from it'
    is_ball = not it.is_long and min(it.blob.radii) == max(it.blob.radii)
    if rules.turn is not None and not is_ball and it.tissue.kind != "internal" and outward.any():
        # An ellipsoid points nowhere, so what counts is where its outer side has been turned to.
        way = np.subtract(it.blob.end, it.blob.start) if it.is_long else it.turn @ outward
        angle = math.degrees(math.atan2(np.linalg.norm(cross(way, outward)), way @ outward))
        if angle > rules.turn + 1e-4:
            yield "turn", f'it is turned {angle:.5g} degrees from straight out of "{name}", and may turn {rules.turn:g}'


def _seat(point: Array, parent: Placed) -> tuple[float, Array]:
    """How far a point is outside a part, and the way out through it. At a ball's centre that is every way, or 0."""
    blob = parent.blob
    inward, axis = parent.axes.T / np.array(blob.radii)[:, None], np.subtract(blob.end, blob.start)
    step, scaled = inward @ axis, inward @ (point - blob.start)
    along = min(max(scaled @ step / (step @ step), 0), 1) if step @ step else 0
    arm, radius = point - blob.start - along * axis, 1 + (blob.taper - 1) * along
    if (reach := float(np.linalg.norm(inward @ arm))) < 1e-6:
        return 0, axis * (1 if along > 1 - 1e-6 else -1 if along < 1e-6 else 0)
    return float(np.linalg.norm(arm) * (1 - radius / reach)), arm


def _size(it: Placed) -> float:
    return max(it.blob.radii) * max(it.blob.taper, 1)


def _is_within(value: float, bounds: Pair) -> bool:
    return bounds[0] / _SLACK <= value <= bounds[1] * _SLACK


def _range(given: Pair | None, name: str) -> Pair | None:
    if given is None:
        return None
    low, high = arguments.pair(given, name, 0)
    if low > high or not hasattr(given, "__len__"):
        raise ScriptError(f"{name} must be the least and then the most, as in (0.1, 2).")
    return low, high
