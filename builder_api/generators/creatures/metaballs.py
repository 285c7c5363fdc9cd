"""One smooth, closed surface around blobs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from builder_api.core import limits
from builder_api.core.arguments import number
from builder_api.core.arrays import Array, sealed
from builder_api.core.errors import ScriptError, describe
from builder_api.core.memo import memoised
from builder_api.generators.creatures.blobs import Blob, kernel_rows
from builder_api.generators.creatures.claws import sharpen, stumps
from builder_api.kernels.cube_cases import cube_cases
from builder_api.kernels.metaballs import LEVEL, add_fields, march
from builder_api.values.mesh import EMPTY_MESH, Mesh
from builder_api.values.pieces import DEFAULT_SLOT, Submesh

_MOST_CELLS, _FURTHEST_CELL = 2048, 8000  # along one side; and from the origin, where float32 still parts vertices
_MARGIN = 2
_BAND = 1 << 14


class Side(NamedTuple):
    """Where a surface is kept, against other blobs: as `march` takes it."""

    sign: float = 1.0
    margin: float = 0.0


def metaballs(blobs: Iterable[Blob], cell: float = 0.02, *, floor: float | None = None) -> Mesh:
    """Melt blobs into one watertight surface: `b.metaballs([b.ball((0, 0, 0), 0.3), b.ball((0.5, 0, 0), 0.2)])`.

    `cell` is about the length of a triangle, in metres. Whatever reaches below the height `floor` is cut flat there.
    Its UVs are those of a view from the front; `unwrap` it to paint it.
    """
    if not isinstance(blobs, Iterable):
        raise ScriptError(f"metaballs takes a list, as in b.metaballs([b.ball((0, 0, 0), 1)]), not {describe(blobs)}.")
    level = None if floor is None else number(floor, "floor")
    return confined_metaballs(list(blobs), [], Side(), number(cell, "cell", 1e-6), level)


def confined_metaballs(
    blobs: Sequence[Blob], others: Sequence[Blob], side: Side, cell: float, floor: float | None
) -> Mesh:
    """Only what lies on one side of the surface of `others`, closed along that."""
    blunt, tips = stumps(blobs, cell, floor)
    rows, reached = kernel_rows([*blunt, *others])
    if len(tips) and others:
        tips = tips[side.sign * (fields_at(tips[:, 3:6], others)[0] - LEVEL) > side.margin]
    return _surface(rows, reached, len(blobs), *side, tips, cell, floor)


def fields_at(points: Array, blobs: Sequence[Blob], owners: Sequence[int] | None = None, *, widen: float = 1) -> Array:
    """The field at (n, 3) points, whose surface is at LEVEL: a row for each owner, or one for all the blobs."""
    numbers = np.zeros(len(blobs), np.int32) if owners is None else np.array(owners, np.int32)
    if numbers.shape != (len(blobs),) or numbers.min(initial=0) < 0:
        raise ValueError("Each blob needs an owner.")
    sums = np.zeros((numbers.max(initial=0) + 1, len(points)), np.float32)
    rows, points = kernel_rows(blobs, widen)[0], points.reshape(-1, 3)
    for start in range(0, len(points), _BAND):  # which stays in the processor's cache for all the blobs
        band = np.zeros((len(sums), len(points[start : start + _BAND])), np.float32)
        add_fields(band, points[start : start + _BAND].T, rows, numbers)
        sums[:, start : start + _BAND] = band
    return sums


@memoised
def _surface(
    rows: Array, reached: Array, own: int, side: float, margin: float, tips: Array, cell: float, floor: float | None
) -> Mesh:
    adds = (rows[:, 16] > 0) & (np.arange(len(rows)) < own)
    if not adds.any():
        return EMPTY_MESH
    # The samples lie evenly about x = 0, so that what is symmetric stays so, and half a cell from the floor.
    shift = np.array([0, 0 if floor is None else (floor / cell + 0.5) % 1, 0])
    cells = reached / cell - shift
    first, last = np.ceil(cells[adds, 0].min(axis=0)) - _MARGIN, np.floor(cells[adds, 1].max(axis=0)) + _MARGIN + 1
    if (last - first).max() > _MOST_CELLS or np.abs([first, last]).max() > _FURTHEST_CELL:
        raise ScriptError(
            f"A cell of {cell:g} m is too fine for these blobs: the limit is {_MOST_CELLS:,} cells a side, within "
            f"{_FURTHEST_CELL:,} of the origin. Use a larger cell."
        )
    sizes = (last - first).astype(int)
    boxes = np.clip(
        np.hstack([np.ceil(cells[:, 0]) - first, np.floor(cells[:, 1]) + 1 - first]),
        _MARGIN,
        np.tile(sizes - _MARGIN, 2),
    )
    sizes[0] += -sizes[0] % 8
    axes = [
        ((start + np.arange(size) + by) * cell).astype(np.float32)
        for start, size, by in zip(first, sizes, shift, strict=True)
    ]
    spans = (boxes[adds, 3:] - boxes[adds, :3]).clip(0)
    room = int(min((spans * spans[:, [1, 2, 0]]).sum() * 0.7, 4 * (sizes * sizes[[1, 2, 0]]).sum())) + 8 * int(sizes[0])
    while True:
        room = min(room, limits.TRIANGLES.most // 2)
        positions, normals, corners = (
            np.empty((room, 3), np.float32),
            np.empty((room, 3), np.float32),
            np.empty(6 * room, np.uint32),
        )
        (xs, ys, zs), lowest = axes, -np.inf if floor is None else floor
        count, filled = march(
            positions, normals, corners, rows, boxes, xs, ys, zs, lowest, cube_cases(), own, side, margin
        )
        if count >= 0:
            break
        if room == limits.TRIANGLES.most // 2:
            raise ScriptError(
                f"A cell of {cell:g} m is too fine for these blobs: the limit is {limits.TRIANGLES.wording}."
            )
        room *= 4
    if not count:
        return EMPTY_MESH
    for array, shape in ((positions, (count, 3)), (normals, (count, 3)), (corners, (filled // 3, 3))):
        array.resize(shape, refcheck=False)
    sharpen(positions, normals, tips, floor)
    uvs = np.empty((count, 2), np.float32)
    uvs[:, 0] = (positions[:, 0] - axes[0][0]) / (axes[0][-1] - axes[0][0])
    uvs[:, 1] = (positions[:, 1] - axes[1][-1]) / (axes[1][0] - axes[1][-1])
    submeshes = (Submesh("metaballs", DEFAULT_SLOT, len(corners)),)
    return Mesh(sealed(positions), sealed(corners), sealed(normals), sealed(uvs), submeshes)
