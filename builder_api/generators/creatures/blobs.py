"""The shapes that metaballs melt together. A radius is what the shape shows when it is alone."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct, structs

from builder_api.core import transforms
from builder_api.core.arguments import Vector, instance, number, triple, vector
from builder_api.core.arrays import Array, to_array
from builder_api.core.errors import ScriptError
from builder_api.kernels.metaballs import COLUMNS, LEVEL

_SMALLEST, _WEAKEST, _STRONGEST = 1e-6, 0.35, 100.0
_TIP, _WIDEST = 0.02, 50  # a rod's end, as a share of its start


class Blob(Struct, frozen=True, forbid_unknown_fields=True):
    """One shape for `b.metaballs`. Make it with `b.ball`, `b.ellipsoid`, `b.rod` or `b.claw`."""

    start: Vector
    end: Vector
    radii: Vector
    """Along its own axes, at its start."""
    taper: float = 1.0
    """Its size at its end, as a share of that. A claw has 0."""
    rotation: Vector = (0.0, 0.0, 0.0)
    strength: float = 1.0
    negative: bool = False


def ball(at: Vector, radius: float, negative: bool = False, *, strength: float = 1) -> Blob:
    """A ball: `b.ball((0, 1, 0), 0.2)`. A `negative` one carves. A greater `strength` melts less, and carves deeper."""
    place, radius = vector(at, "at"), number(radius, "radius", _SMALLEST)
    return Blob(place, place, (radius, radius, radius), strength=_strength(strength), negative=bool(negative))


def ellipsoid(
    at: Vector, radii: Vector, rotation: Vector = (0, 0, 0), *, negative: bool = False, strength: float = 1
) -> Blob:
    """A ball with three radii, turned as by `mesh.rotate`: `b.ellipsoid((0, 1, 0), (0.3, 0.1, 0.2), (0, 0, 30))`."""
    place, (x, y, z) = vector(at, "at"), (number(it, "A radius", _SMALLEST) for it in triple(radii, "radii"))
    return Blob(place, place, (x, y, z), 1.0, vector(rotation, "rotation"), _strength(strength), bool(negative))


def rod(
    start: Vector,
    end: Vector,
    radius: float,
    end_radius: float | None = None,
    *,
    negative: bool = False,
    strength: float = 1,
) -> Blob:
    """A limb: a capsule between two points, which may taper: `b.rod((0, 1, 0), (0.4, 0.6, 0), 0.12, 0.07)`."""
    radius = number(radius, "radius", _SMALLEST)
    taper = 1.0 if end_radius is None else number(end_radius, "end_radius", 0, _WIDEST * radius) / radius
    ends = vector(start, "start"), vector(end, "end")
    return Blob(*ends, (radius, radius, radius), taper, strength=_strength(strength), negative=bool(negative))


def claw(start: Vector, tip: Vector, radius: float, *, negative: bool = False, strength: float = 1) -> Blob:
    """A cone with a round root and a sharp tip: `b.claw((0, 1, 0), (0, 1.3, 0.1), 0.05)`."""
    return rod(start, tip, radius, 0, negative=negative, strength=strength)


def checked_blob(given: Blob) -> Blob:
    """With every field in range and of its exact type, whoever made it."""
    blob = instance(given, Blob, "shape")
    start = vector(blob.start, "start")
    egg = ellipsoid(start, blob.radii, blob.rotation, negative=blob.negative, strength=blob.strength)
    return structs.replace(egg, end=vector(blob.end, "end"), taper=number(blob.taper, "taper", 0, _WIDEST + 1e-9))


def kernel_rows(blobs: Sequence[Blob], widen: float = 1) -> tuple[Array, Array]:
    """As kernels/metaballs.py takes them, and the lowest and highest corner of what each reaches."""
    listed = [instance(blob, Blob, "Each item in metaballs") for blob in blobs]
    fields = [(*it.start, *it.end, *it.radii, *it.rotation, it.taper, it.strength, it.negative) for it in listed]
    table = to_array(fields, "A blob", (None, 15), np.float64)
    starts, ends, radii, rotations = (table[:, first : first + 3] for first in range(0, 12, 3))
    tapers, strengths, negatives = np.maximum(table[:, 12:13], _TIP), table[:, 13:14], table[:, 14:]
    if len(table) and (radii.min() < _SMALLEST or strengths.min() < _WEAKEST):
        raise ScriptError(f"A blob needs radii above 0, and a strength of at least {_WEAKEST}.")
    reaches = radii * widen / np.sqrt(1 - np.cbrt(LEVEL / strengths))
    turns = np.tile(np.eye(3), (len(table), 1, 1))
    for number_of_blob in np.flatnonzero(rotations.any(axis=1)):
        turns[number_of_blob] = transforms.rotation(*rotations[number_of_blob])
    inward = turns.transpose(0, 2, 1) / reaches[:, :, None]
    rows = np.empty((len(table), COLUMNS), np.float32)
    rows[:, :3], rows[:, 3:12], rows[:, 12:15] = (
        starts,
        inward.reshape(-1, 9),
        (inward @ (ends - starts)[..., None])[..., 0],
    )
    rows[:, 15:16], rows[:, 16:17] = tapers, np.where(negatives, -strengths, strengths)
    rows[:, 17] = ~((starts != ends) | (radii != radii[:, :1]) | (rotations != 0)).any(axis=1)
    extents = np.sqrt(np.square(turns) @ np.square(reaches)[..., None])[..., 0]
    lows, highs = (
        np.minimum(starts - extents, ends - extents * tapers),
        np.maximum(starts + extents, ends + extents * tapers),
    )
    return rows, np.stack([lows, highs], axis=1)


def _strength(given: float) -> float:
    return number(given, "strength", _WEAKEST, _STRONGEST)
