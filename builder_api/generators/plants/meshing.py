"""Tubes for the branches and cards for the sprigs, a level at a time."""

import numpy as np
from msgspec import structs

from builder_api.core.arrays import Array, cross, unit
from builder_api.generators.plants.branching import Shoots
from builder_api.generators.plants.canopy import Canopy
from builder_api.generators.plants.habit import Species
from builder_api.generators.plants.sprigs import CELLS, SPRIGS
from builder_api.values.mesh import Mesh
from builder_api.values.pieces import Submesh

_SIDES = (16, 7, 4, 3)  # at full detail, from the trunk on
_SEGMENTS = (16, 8, 4, 2)
_LEAST_DETAIL = (0, 0, 0.3, 0.6)
_SHADE = np.array([0.34, 0.38, 0.42], np.float32)  # deep in the crown, in linear light
_COOLING = np.array([0.26, 0.12, 0.05], np.float32)  # the most that one sprig is darker than another
_FEWEST_SPRIGS = 110


def wood(kind: Species, depth: int, shoots: Shoots, canopy: Canopy, detail: float) -> Mesh | None:
    """One level's branches, unless they are too fine for this detail."""
    is_crowded = len(shoots.length) > 6 ** (depth + 1)  # as a pine's limbs are, or a bush's stems
    grade = min(depth + is_crowded, len(_SIDES) - 1)
    rows = np.flatnonzero(shoots.radius > 0)[:, None]
    if detail < _LEAST_DETAIL[grade] or not len(rows):
        return None
    sides = max(round(_SIDES[grade] * (0.3 + 0.7 * detail)), 3)
    shares = np.linspace(0, 1, max(round(_SEGMENTS[grade] * (0.25 + 0.75 * detail)), 1) + 1, dtype=np.float32)
    if depth == 0:
        shares = np.append(shares**1.6, np.float32(1))  # close at the roots, and with a lid
    middles, ahead, across = (it[:, :, None] for it in shoots.along(rows, shares))
    around = np.linspace(0, 1, sides + 1, dtype=np.float32)
    angle = 2 * np.pi * (around % 1)
    normals = np.cos(angle)[:, None] * across + np.sin(angle)[:, None] * cross(ahead, across)

    widths = np.outer(1 - kind.levels[depth].taper * shares, np.ones_like(around))
    if depth == 0:
        buttresses = 0.75 + 0.45 * np.cos(5 * angle + np.sin(2 * angle)) * min(sides / 16, 1) ** 2
        widths *= 1 + kind.flare * np.outer(np.exp(-shares / (1.7 * kind.girth)), buttresses)
    widths[-1] = 0
    points = middles + normals * (shoots.radius[rows][:, :, None] * widths)[..., None]
    if depth == 0:
        points[:, 0, :, 1] = 0

    # The bark's picture is twice as high as wide, and goes round a whole number of times.
    wraps = 2 if grade == 0 else 1
    tiles = shoots.length[rows] / shoots.radius[rows] * (wraps / (3.2 * np.pi))
    down = shoots.luck[rows, 2] - shares * np.minimum(tiles, 64)
    uvs = np.stack(np.broadcast_arrays(wraps * around, down[:, :, None]), axis=-1)
    light = np.repeat(0.7 + 0.3 * canopy.at(middles.reshape(-1, 3))[1], sides + 1)
    return _sheets(points, unit(normals.reshape(-1, 3)), uvs, np.outer(light, (1, 1, 1)), "bark")


def leaves(kind: Species, sprigs: Shoots, canopy: Canopy, detail: float, foliage: float) -> Mesh | None:
    """Low detail keeps some of the sprigs, and enlarges those to fill the crown."""
    sprig = SPRIGS[kind.leaf]
    kept = float(np.interp(detail**2, (0, 1), (min(_FEWEST_SPRIGS / len(sprigs.length), 1), 1)))
    fullness = np.clip((1.1 * foliage - sprigs.luck[:, 2]) * 10, 0, 1)
    rows = np.flatnonzero((sprigs.length * fullness > 0) & (sprigs.luck[:, 1] <= kept))[:, None]
    if not len(rows):
        return None
    # A long sprig grows only wider, or it would spoil the crown's outline.
    longer, wider = (kept**-0.36,) * 2 if sprig.columns < CELLS else (1, kept**-0.4)
    drawn = structs.replace(sprigs, length=sprigs.length * fullness * longer)
    segments = max(round(sprig.segments * (0.35 + 0.65 * detail)), 1)
    shares = np.linspace(0, 1, segments + 1, dtype=np.float32)
    middles, ahead, across = (it[:, :, None] for it in drawn.along(rows, shares))
    if longer > 1:
        middles = middles - (middles[:, -1:] - middles[:, :1]) * (0.55 * (1 - 1 / longer))
    sideways = np.linspace(-0.5, 0.5, 3 if sprig.fold and detail >= 0.3 else 2, dtype=np.float32)[:, None]
    if not sprig.fold:  # turned toward the light, so that few are seen on edge
        chord = unit(middles[:, -1, 0] - middles[:, 0, 0])
        broadside = cross(chord, canopy.at(middles[:, -1, 0])[0])
        across = unit(broadside + 0.55 * across[:, 0, 0])[:, None, None]
    facing = cross(across, ahead)
    width = (drawn.length[rows] * (sprig.aspect * wider / longer))[:, :, None, None]
    points = middles + width * (sideways * across - sprig.fold * np.abs(sideways) * facing)

    row, column = np.divmod((sprigs.luck[rows, 2] * 997).astype(np.intp) % CELLS, sprig.columns)
    u = (column[:, :, None] + 0.5 + sideways[:, 0]) / sprig.columns
    v = ((row + 1 - shares) * sprig.columns / CELLS)[:, :, None]
    outward, light = canopy.at(points.reshape(-1, 3))
    warmth = np.repeat(sprigs.luck[rows, 2] * 61 % 1, points[0].size // 3)[:, None]
    colors = (_SHADE + (1 - _SHADE) * light[:, None]) * (1 - warmth * _COOLING)
    front = _sheets(points, outward, np.stack(np.broadcast_arrays(u, v), axis=-1), colors, "leaves")
    # A double-sided material would turn the normals of the back inward, and speckle the crown with black.
    both = np.vstack([front.triangles, front.triangles[:, ::-1]])
    return structs.replace(front, triangles=both, submeshes=(Submesh("leaves", "leaves", len(both)),))


def _sheets(points: Array, normals: Array, uvs: Array, colors: Array, name: str) -> Mesh:
    """From (sheets, rows, columns, 3) points. What would go underground lies on the floor."""
    numbers = np.arange(points.size // 3, dtype=np.uint32).reshape(points.shape[:3])
    a, b, c, d = numbers[:, :-1, :-1], numbers[:, :-1, 1:], numbers[:, 1:, 1:], numbers[:, 1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    positions = points.reshape(-1, 3).astype(np.float32)
    positions[:, 1] = np.maximum(positions[:, 1], 0)
    return Mesh(
        positions,
        triangles,
        normals.astype(np.float32),
        uvs.reshape(-1, 2).astype(np.float32),
        (Submesh(name, name, len(triangles)),),
        colors=np.column_stack([colors.clip(0, 1), np.ones(len(colors))]).astype(np.float32),
    )
