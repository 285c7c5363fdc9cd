"""A creature: a tree of blobs that gives a mesh, a skeleton and a file."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

import msgspec
import numpy as np
from msgspec import Struct, structs
from numpy.typing import ArrayLike

from builder_api.core import arguments
from builder_api.core.arguments import Vector, instance, number
from builder_api.core.arrays import Array, sealed, to_array
from builder_api.core.errors import ScriptError, describe, did_you_mean
from builder_api.core.memo import memoised
from builder_api.generators.creatures.fleshing import anatomy_of, blobs_of, flesh_out
from builder_api.generators.creatures.layout import Placed, joints_of, lay_out
from builder_api.generators.creatures.metaballs import fields_at
from builder_api.generators.creatures.parts import BodyPart, Tissue, checked_tree, tissue
from builder_api.generators.creatures.rules import USUAL_RULES, GrowthRules, enforce, growth_rules
from builder_api.kernels.metaballs import LEVEL
from builder_api.ops.motion.skeleton import skeleton
from builder_api.values.mesh import Mesh
from builder_api.values.skeleton import Skeleton

FORMAT = 1

_FLESH = (Tissue("flesh"),)
_LIST_OF_NUMBERS = re.compile(r"\[\n([-+.,\de\s]+)\]")


class Creature(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """A tree of body parts. Make one with `b.creature`. Every edit returns a new one, which obeys the same rules."""

    origin: BodyPart
    tissues: tuple[Tissue, ...] = _FLESH
    rules: GrowthRules | None = USUAL_RULES
    floor: float | None = 0.0

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its parts, with each copy's own: "leg.L", "leg.R"."""
        return tuple(it.name for it in self._placed)

    @property
    def skeleton(self) -> Skeleton:
        """A joint at the start of each part that has one, named as in `names`."""
        return skeleton(joints_of(self._placed))

    @property
    def feet(self) -> list[str]:
        """The joints that it stands on: `b.gait(beast.skeleton, beast.feet)`."""
        return [it.foot_joint for it in self._placed if it.part.foot]

    def place(self, name: str) -> Vector:
        """Where a part's centre or far end is in the model, in metres: `beast.place("horn.L")`."""
        return _named({it.name: it for it in self._placed}, name).blob.end

    def mesh(self, cell: float = 0.02, *, internal: bool = False) -> Mesh:
        """Its skinned surface, with a slot for each tissue: `beast.mesh(0.01)`. `cell` is a triangle's size in metres.

        Internal tissues are left out, unless `internal` is on.
        """
        return _mesh(self._plain, number(cell, "cell", 1e-6), bool(internal))

    def density(self, points: ArrayLike, *tissues: str) -> Array:
        """At (n, 3) points, the greatest field of these tissues or of all: `beast.density(points) > 1` is inside."""
        plain, spots = self._plain, to_array(points, "points", (None, 3))
        names, placed = [it.name for it in plain.tissues], plain._placed
        chosen = [arguments.one_of(name, names, "A tissue") for name in tissues] or names
        groups = [blobs_of(placed, name) for name in chosen]
        owners = [row for row, group in enumerate(groups) for _ in group]
        fields = fields_at(spots, [blob for group in groups for blob in group], owners)
        return sealed(fields.max(axis=0, initial=0) / np.float32(LEVEL))

    def moved(self, name: str, x: float = 0, y: float = 0, z: float = 0) -> "Creature":
        """Move a part, its copies and all that grows from them, in its parent's axes: `beast.moved("head", y=0.1)`."""
        offset = arguments.vector((x, y, z), "The move")

        def move(part: BodyPart) -> BodyPart:
            start, end = (tuple(np.add(at, offset).tolist()) for at in (part.shape.start, part.shape.end))
            return structs.replace(part, shape=structs.replace(part.shape, start=start, end=end))

        return _edited(self, name, move)

    def rotated(self, name: str, x: float = 0, y: float = 0, z: float = 0) -> "Creature":
        """Set a part's `rotate`, in degrees, which its copies and children follow: `beast.rotated("ear", 30)`."""
        return _edited(self, name, lambda part: structs.replace(part, rotate=(x, y, z)))

    def grown(self, name: str, *children: BodyPart) -> "Creature":
        """Add children to a part: `beast.grown("head", horn.mirrored())`."""
        return _edited(self, name, lambda part: structs.replace(part, children=(*part.children, *children)))

    def without(self, name: str) -> "Creature":
        """Remove a part, its copies and all that grows from them: `beast.without("tail")`."""
        return _edited(self, name, lambda _: None)

    def to_json(self) -> str:
        """The text of a file for `b.load_creature`."""
        spread = msgspec.json.format(msgspec.json.encode({"format": FORMAT, **structs.asdict(self._plain)})).decode()
        return _LIST_OF_NUMBERS.sub(lambda found: f"[{' '.join(found[1].split())}]", spread) + "\n"

    @cached_property
    def _plain(self) -> "Creature":
        return _checked(self)

    @cached_property
    def _placed(self) -> tuple[Placed, ...]:
        return _laid_out(self._plain)

    def __repr__(self) -> str:
        return f"<Creature grown from {self.origin!r}>"


def creature(
    origin: BodyPart,
    tissues: Iterable[Tissue | str] = ("flesh",),
    *,
    rules: GrowthRules | None = USUAL_RULES,
    floor: float | None = 0,
) -> Creature:
    """A creature grown from one part: `b.creature(body, ["flesh", b.tissue("armour", "shell")]).mesh()`.

    The origin's tissue, by default the first, is the main one. Whatever reaches below the height `floor`, in metres, is
    cut flat. None lifts the floor, or all of the `rules`.
    """
    if isinstance(tissues, str) or not isinstance(tissues, Iterable):
        raise ScriptError(f'tissues must be a list, as in ["flesh", "horn"], not {describe(tissues)}.')
    made = _checked(Creature(origin, tuple(tissue(it) if isinstance(it, str) else it for it in tissues), rules, floor))
    _ = made._placed  # so that a breach is reported at this line
    return made


def _checked(given: Creature) -> Creature:
    """With every field checked and of its exact type, since a script or a file may have made it directly."""
    listed = [instance(it, Tissue, "Each tissue") for it in instance(given.tissues, tuple, "tissues")]
    tissues = tuple(tissue(it.name, it.kind, cell=it.cell) for it in listed)
    if not tissues or len({it.name for it in tissues}) < len(tissues):
        raise ScriptError("A creature needs at least one tissue, and each needs a name of its own.")
    rules = None if given.rules is None else growth_rules(**structs.asdict(instance(given.rules, GrowthRules, "rules")))
    origin = checked_tree(given.origin)
    if origin.mirror or origin.copies > 1 or origin.shape.negative:
        raise ScriptError(f'"{origin.name}" is the origin, so it cannot be mirrored, in a ring, or negative.')
    return Creature(origin, tissues, rules, None if given.floor is None else number(given.floor, "floor"))


def _laid_out(plain: Creature) -> tuple[Placed, ...]:
    placed = lay_out(plain.origin, plain.tissues)
    if (main := placed[0].tissue).kind != "soft":
        raise ScriptError(f'The origin\'s tissue, "{main.name}", is the main one, so it cannot be "{main.kind}".')
    if plain.rules is not None:
        enforce(plain.rules, placed)
    return placed


@memoised
def _mesh(plain: Creature, cell: float, internal: bool) -> Mesh:
    placed, tissues = plain._placed, [it for it in plain.tissues if internal or it.kind != "internal"]
    surface = flesh_out(placed, tissues, plain.skeleton, cell, plain.floor)
    return structs.replace(surface, creatures=(anatomy_of(placed, plain.to_json().encode()),))


def _named(parts: dict[str, Placed], name: str) -> Placed:
    if arguments.text(name, "A part's name") not in parts:
        raise ScriptError(f'The creature has no part "{name}".{did_you_mean(name, parts, "It has")}')
    return parts[name]


def _edited(given: Creature, name: str, change: Callable[[BodyPart], BodyPart | None]) -> Creature:
    def visit(part: BodyPart) -> BodyPart | None:
        if part.name == name:
            return change(part)
        return structs.replace(part, children=tuple(it for it in map(visit, part.children) if it is not None))

    plain = given._plain
    _named({it.part.name: it for it in plain._placed}, name)
    if (origin := visit(plain.origin)) is None:
        raise ScriptError(f'"{name}" is the origin, so a creature cannot do without it.')
    return creature(origin, plain.tissues, rules=plain.rules, floor=plain.floor)
