"""Sharp tips. Where a claw is thinner than a cell, samples would catch only specks of it. So it is meshed as a stump
with a round end, and that end is then drawn out into a cone."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import structs

from builder_api.core.arguments import instance
from builder_api.core.arrays import Array, unit
from builder_api.generators.creatures.blobs import Blob, checked_blob

_THINNEST = 0.9  # cells: the radius of a rod whose samples still touch each other, whichever way it runs
_END, _CLEARING = 1.5, 2.2  # of a stump's radius: where its end's vertices lie, and where no others may


def stumps(blobs: Sequence[Blob], cell: float, floor: float | None) -> tuple[list[Blob], Array]:
    """The blobs with each claw cut short; and for each of those a row of its stump's end, its tip and its radius."""
    blunt, tips = list(blobs), []
    for number, blob in enumerate(blobs):
        if instance(blob, Blob, "Each item in metaballs").taper or blob.negative:
            continue
        claw = checked_blob(blob)
        start, tip, root = np.array(claw.start), np.array(claw.end), min(claw.radii)
        taper = min(_THINNEST * cell / root, 1)
        end = tip + (start - tip) * taper
        if floor is not None and tip[1] < floor < end[1]:
            tip = end + (tip - end) * (end[1] - floor) / (end[1] - tip[1])
        blunt[number] = structs.replace(claw, end=tuple(end.tolist()), taper=taper)
        tips.append((*end, *tip, root * taper))
    return blunt, np.array(tips, np.float32).reshape(-1, 7)


def sharpen(positions: Array, normals: Array, tips: Array, floor: float | None) -> None:
    """In place. An end that has melted into something else, another claw's end included, stays as it is."""
    if not len(tips):
        return
    depths = positions[:, 2].copy()
    ends = [_end_of(row, positions, depths) for row in tips]
    claims = np.bincount(np.concatenate(ends))
    for row, vertices in zip(tips, ends, strict=True):
        if len(vertices) and claims[vertices].max() == 1:
            positions[vertices], normals[vertices] = _cone(row, positions[vertices])
            if floor is not None:
                positions[vertices, 1] = np.maximum(positions[vertices, 1], floor)


def _end_of(row: Array, positions: Array, depths: Array) -> Array:
    """The vertices of a stump's dome, if it stands free."""
    end, way, radius = row[:3], row[3:6] - row[:3], float(row[6])
    near = np.flatnonzero(np.abs(depths - end[2]) < _CLEARING * radius)
    arms = (positions[near] - end) / radius
    distances = np.sqrt(np.einsum("ij,ij->i", arms, arms))
    is_dome = (arms @ way > 0.01 * math.hypot(*way)) & (distances < _CLEARING)
    return near[is_dome] if distances[is_dome].max(initial=0) <= _END else near[:0]


def _cone(row: Array, dome: Array) -> tuple[Array, Array]:
    """Positions and normals. The vertices at the very tip stay a hair apart, so that the mesh can be welded."""
    end, way, radius = row[:3], row[3:6] - row[:3], float(row[6])
    length = math.hypot(*way)
    heights = (dome - end) @ (way / length)[:, None]
    shares, outward = heights / heights.max(), dome - end - heights * (way / length)
    narrowing = np.sqrt((1 - shares) / (1 + shares)) * (shares < 0.9999)
    points = end + shares * way + outward * np.maximum(narrowing, 0.005)
    return points, unit(outward / radius * length + (radius / length) * way)
