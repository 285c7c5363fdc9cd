"""The parts that a creature is a tree of, and the tissues that they are made of."""

from collections.abc import Iterable
from typing import Literal, TypeAlias, get_args

from msgspec import Struct, structs

from builder_api.core import arguments, limits
from builder_api.core.arguments import Axis, Names, Vector
from builder_api.core.errors import ScriptError
from builder_api.generators.creatures.blobs import Blob, checked_blob

TissueKind: TypeAlias = Literal["soft", "shell", "internal"]


class Tissue(Struct, frozen=True, forbid_unknown_fields=True):
    """Stuff that melts only into itself. Make one with `b.tissue`."""

    name: str
    kind: TissueKind = "soft"
    cell: float | None = None


class BodyPart(Struct, frozen=True, forbid_unknown_fields=True):
    """A blob and all that grows from it. Make one with `b.body_part`."""

    name: str
    shape: Blob
    rotate: Vector = (0.0, 0.0, 0.0)
    tissue: str | None = None
    carves: tuple[str, ...] = ()
    joint: bool = True
    foot: bool = False
    mirror: bool = False
    copies: int = 1
    axis: Axis = "y"
    children: tuple["BodyPart", ...] = ()

    def mirrored(self) -> "BodyPart":
        """It on both sides of its parent, as "NAME.L" and "NAME.R", with all that grows from it: `leg.mirrored()`."""
        return structs.replace(self, mirror=True)

    def ring(self, count: int, axis: Axis = "y") -> "BodyPart":
        """`count` of it around an axis of its parent, as "NAME.1", "NAME.2" and so on: `arm.ring(5)`."""
        copies = arguments.whole(count, "count", 1, limits.BODY_PARTS.most)
        return structs.replace(self, copies=copies, axis=arguments.one_of(axis, get_args(Axis), "axis"))

    def __repr__(self) -> str:
        return f'<BodyPart "{self.name}">'


def tissue(name: str, kind: TissueKind = "soft", *, cell: float | None = None) -> Tissue:
    """A tissue, whose name is its material slot: `b.tissue("armour", "shell")`, `b.tissue("tooth", cell=0.005)`.

    A "shell" ends where the main tissue begins, and an "internal" one stays inside it. `cell`, in metres, is used
    where it is finer than the mesh's.
    """
    finer = None if cell is None else arguments.number(cell, "cell", 1e-6)
    return Tissue(_name(name, "tissue"), arguments.one_of(kind, get_args(TissueKind), "kind"), finer)


def body_part(
    name: str,
    shape: Blob,
    *children: BodyPart | Iterable[BodyPart],
    tissue: str | None = None,
    rotate: Vector = (0, 0, 0),
    carves: Names = None,
    joint: bool = True,
    foot: bool = False,
) -> BodyPart:
    """A blob and the parts that grow from it: `b.body_part("neck", b.rod((0, 0.1, 0.2), (0, 0.4, 0.3), 0.06), head)`.

    Its places are metres from its parent's centre, or from the end of a rod, along the parent's axes. `rotate` turns it
    and its children about its start, in degrees. It is of its parent's tissue, unless it names another; a negative one
    carves that, or those in `carves`. It has a joint at its start, unless `joint` is off. A `foot` is for `b.gait`.
    """
    name, shape = _name(name, "part"), checked_blob(shape)
    groups = (item if isinstance(item, Iterable) and not isinstance(item, str) else [item] for item in children)
    listed = tuple(arguments.instance(it, BodyPart, f'Each child of "{name}"') for group in groups for it in group)
    carved = arguments.names(carves, "carved tissue")
    if carved and not shape.negative:
        raise ScriptError(f'"{name}" names tissues to carve, but its shape adds. Give the shape negative=True.')
    if foot and (shape.negative or not joint):
        raise ScriptError(f'"{name}" is a foot, so it needs a joint, and a shape that is not negative.')
    turn, own = arguments.vector(rotate, "rotate"), arguments.name_or_none(tissue, "tissue")
    return BodyPart(name, shape, turn, own, carved, bool(joint) and not shape.negative, bool(foot), children=listed)


def checked_tree(origin: BodyPart) -> BodyPart:
    """The tree as `body_part` would have made it, whoever did. Its copies are counted before any is made."""
    names: set[str] = set()
    total = 0

    def checked(given: BodyPart, parents: int, depth: int) -> BodyPart:
        nonlocal total
        try:
            part = body_part(
                given.name,
                given.shape,
                given.children,
                tissue=given.tissue,
                rotate=given.rotate,
                carves=given.carves,
                joint=given.joint,
                foot=given.foot,
            ).ring(given.copies, given.axis)
        except ScriptError as error:
            raise ScriptError(f'In the part "{given.name}": {error}') from None
        if part.name in names:
            raise ScriptError(f'Two parts are named "{part.name}". Give each a name of its own.')
        names.add(part.name)
        total += (count := parents * part.copies * (2 if given.mirror else 1))
        limits.BODY_PARTS.check(total, f'With the copies of "{part.name}", the creature')
        limits.GENERATIONS.check(depth, f'The line down to "{part.name}"')
        children = tuple(checked(child, count, depth + 1) for child in part.children)
        return structs.replace(part, mirror=bool(given.mirror), children=children)

    return checked(arguments.instance(origin, BodyPart, "A creature's origin"), 1, 1)


def _name(given: str, owner: str) -> str:
    if not (name := arguments.text(given, f"The name of a {owner}")).strip():
        raise ScriptError(f"A {owner} needs a name.")
    return name
