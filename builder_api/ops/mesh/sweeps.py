"""Shapes that are a skin over a series of outlines: extrusions, tubes, sweeps and lofts."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from builder_api.core import limits
from builder_api.core.arguments import number, whole
from builder_api.core.arrays import Array, check_array, cross, rolled, sealed, to_array, unit
from builder_api.core.errors import ScriptError, describe
from builder_api.core.memo import memoised
from builder_api.kernels import polygons
from builder_api.ops.mesh.combine import combine
from builder_api.ops.mesh.grids import grid_triangles
from builder_api.ops.outlines import Points, circle, outline_rows, point_rows
from builder_api.values.mesh import Mesh
from builder_api.values.pieces import DEFAULT_SLOT, Submesh

_DEGREES_A_STATION = 15


@memoised
def extrude(
    outline: Points, depth: float, *, holes: Iterable[Points] = (), bevel: float = 0, sharp: float = 40
) -> Mesh:
    """A slab of an (x, y) outline, facing front, `depth` thick about the origin: `b.extrude(b.star(1, 0.4), 0.2)`.

    `bevel` cuts its edges back by so many metres. Corners of more than `sharp` degrees stay crisp.
    """
    half = number(depth, "depth", 0) / 2
    bevel = min(number(bevel, "bevel", 0), half)
    loops = [outline_rows(outline, "The outline"), *(outline_rows(hole, "A hole")[::-1] for hole in holes)]
    faces = [loop + bevel * _inward(loop) for loop in loops]
    triangles, points = polygons.fill(faces), np.vstack(faces)
    (ux, uy), (vx, vy) = (points[triangles[:, 1:]] - points[triangles[:, :1]]).transpose(1, 2, 0)
    areas = ux * vy - uy * vx
    is_turned = any(
        (np.einsum("ij,ij->i", *(np.roll(it, 1, axis=0) - it for it in both)) < 0).any()
        for both in zip(faces, loops, strict=True)
    )
    is_outside = not all(_is_inside(hole[0], loops[0]) for hole in loops[1:])
    if not len(areas) or areas.min() < -1e-6 * areas.sum() or is_turned or is_outside:
        cause = "the bevel is too wide for it" if bevel else "a hole is not wholly inside it"
        raise ScriptError(f"The outline cannot be filled: it crosses itself, or {cause}.")
    levels = [(0, -half), (1, bevel - half), (1, half - bevel), (0, half)] if bevel else [(0, -half), (0, half)]
    walls = [
        _skin(np.array([np.column_stack([shapes[which], np.full(len(shapes[0]), z)]) for which, z in levels]))
        for shapes in zip(faces, loops, strict=True)
    ]
    low, high = loops[0].min(axis=0), loops[0].max(axis=0)
    uvs = (points - low) / (high - low) * [1, -1] + [0, 1]
    front = Mesh.from_arrays(np.column_stack([points, np.full(len(points), half)]), triangles, uvs=uvs)
    return combine([*walls, front, front.scale(1, 1, -1)]).shade(sharp).named("extrusion")


def tube(
    path: Points, radius: float | Sequence[float], segments: int = 12, *, closed: bool = False, caps: bool = True
) -> Mesh:
    """A round bar along (x, y, z) points: `b.tube(b.curve(points), 0.03)`. Several radii spread along its length."""
    shape = circle(1, whole(segments, "segments", 3))
    return sweep(shape, path, scale=radius, closed=closed, caps=caps, sharp=max(75, 370 / len(shape))).named("tube")


@memoised
def sweep(
    outline: Points,
    path: Points,
    *,
    scale: float | Sequence[float] = 1,
    twist: float = 0,
    closed: bool = False,
    caps: bool = True,
    sharp: float = 40,
) -> Mesh:
    """Draw an (x, y) outline out along (x, y, z) points. It starts with its y up, as far as the path allows.

    Several numbers for `scale` spread along the length. `twist` is in degrees from end to end. `closed` makes a loop.
    """
    shape, spine = (
        outline_rows(outline, "The outline"),
        point_rows(path, "The path", 3, 3 if closed else 2, closed=closed),
    )
    spine = np.vstack([spine, spine[:1]]) if closed else spine
    sizes, twist = (
        to_array(np.atleast_1d(scale), "scale or radius", (None,), np.float64),
        number(twist, "twist", -1e6, 1e6),
    )
    if not len(sizes) or sizes.min() < 0:
        raise ScriptError("scale or radius needs at least one number, and none can be negative.")
    spine = _with_stations(_with_stations(spine, len(sizes) - 1), math.ceil(abs(twist) / _DEGREES_A_STATION))
    limits.TRIANGLES.check(2 * len(shape) * len(spine), "The sweep")
    steps = np.diff(spine, axis=0)
    along, headings = _shares(np.linalg.norm(steps, axis=1)), unit(steps)
    ends = (headings[-1:], headings[:1]) if closed else (headings[:1], headings[-1:])
    before, after = np.concatenate([ends[0], headings]), np.concatenate([headings, ends[1]])
    if (np.einsum("ij,ij->i", before, after) < -0.999).any():
        raise ScriptError("The path turns straight back on itself. Give it a wider bend.")
    rights = _carried(before)
    angles = np.radians(twist) * along
    if closed:  # what the frame has turned by on its way round is spread over the length
        angles += np.arctan2(cross(rights[-1], rights[0]) @ before[0], rights[-1] @ rights[0]) * along
    sizes = np.interp(along, np.linspace(0, 1, len(sizes)), sizes)
    flat = (shape[:, 0] + 1j * shape[:, 1]) * (sizes * np.exp(1j * angles))[:, None]
    arms = flat.real[..., None] * rights[:, None] + flat.imag[..., None] * cross(before, rights)[:, None]
    # Slid onto the plane that halves the bend, so that the thickness stays the same around it.
    mitres = (before + after) / np.maximum(1 + np.einsum("ij,ij->i", before, after), 0.1)[:, None]
    rings = spine[:, None] + arms - np.einsum("ijk,ik->ij", arms, mitres)[..., None] * before[:, None]
    if closed:
        gaps = np.linalg.norm(rings[0] - rings[-1, 0], axis=1)  # a twist may bring it round to another corner
        rings[-1] = np.roll(rings[0], -gaps.argmin(), axis=0)
    return _solid(rings, caps and not closed, sharp).named("sweep")


@memoised
def loft(sections: Iterable[Points], *, caps: bool = True, sharp: float = 40) -> Mesh:
    """A skin over closed outlines of (x, y, z) points, one after another. An outline of one point is a tip.

    Outlines with the same number of points are joined point to point. Others are matched by their length.
    """
    if not isinstance(sections, Iterable):
        raise ScriptError(f"loft takes a list of outlines, not {describe(sections)}.")
    loops = [to_array(list(section), "A section", (None, 3), np.float64) for section in sections]
    counts = {len(loop) for loop in loops} - {1}
    if len(loops) < 2 or min(counts, default=0) < 3:
        raise ScriptError("loft needs at least two outlines, each of one point or of three or more.")
    if len(counts) > 1:
        loops = _matched(loops)
    rings = np.array(np.broadcast_arrays(*loops))
    limits.TRIANGLES.check(2 * rings.shape[0] * rings.shape[1], "The loft")
    middles = rings.mean(axis=1)
    facings = cross(rings - middles[:, None], np.roll(rings, -1, axis=1) - middles[:, None]).sum(axis=1)
    is_backward = np.einsum("ij,ij->i", facings, np.gradient(middles, axis=0))
    is_backward = is_backward < 0 if len(counts) > 1 else np.full(len(rings), is_backward.sum() < 0)
    rings[is_backward] = np.roll(rings[is_backward, ::-1], 1, axis=1)
    return _solid(rings, caps, sharp).named("loft")


def _with_stations(spine: Array, steps: int) -> Array:
    """With a point at the end of each of so many even steps, wherever it has none near."""
    if steps < 2:
        return spine
    along, wanted = _shares(np.linalg.norm(np.diff(spine, axis=0), axis=1)), np.linspace(0, 1, steps + 1)[1:-1]
    after = np.searchsorted(along, wanted)
    is_far = np.minimum(along[after] - wanted, wanted - along[after - 1]) * steps > 0.25
    return np.insert(
        spine, after[is_far], np.stack([np.interp(wanted[is_far], along, it) for it in spine.T], axis=1), 0
    )


def _matched(loops: list[Array]) -> list[Array]:
    """With the same number of points each, and all their own corners kept."""
    facing = max((cross(loop, np.roll(loop, -1, axis=0)).sum(axis=0) for loop in loops), key=np.linalg.norm)
    closed: list[Array] = []
    for loop in loops:
        if len(loop) > 1:
            own = cross(loop, np.roll(loop, -1, axis=0)).sum(axis=0)
            loop, facing = (loop, own) if own @ facing >= 0 else (loop[::-1], -own)
            if first := [other[0] - other[:-1].mean(axis=0) for other in closed if len(other) > 2][-1:]:
                loop = np.roll(loop, -np.argmax(unit(loop - loop.mean(axis=0)) @ first[0]), axis=0)
        closed.append(np.vstack([loop, loop[:1]]))
    shares = [_shares(np.linalg.norm(np.diff(loop, axis=0), axis=1)) for loop in closed]
    stations = np.unique(np.concatenate(shares).round(6))[:-1]
    limits.TRIANGLES.check(2 * len(stations) * len(loops), "The loft")
    return [
        np.stack([np.interp(stations, own.round(6), axis) for axis in loop.T], axis=1)
        for loop, own in zip(closed, shares, strict=True)
    ]


def _shares(lengths: Array) -> Array:
    """How far along each point of a line is, from 0 to 1."""
    sums = np.concatenate([[0], np.cumsum(lengths)])
    return np.asarray(sums / sums[-1]) if sums[-1] else np.linspace(0, 1, len(sums))


def _carried(headings: Array) -> Array:
    """A rightward direction at each heading, which turns as little as it can from one to the next."""
    plain, up = polygons.across(headings)
    before, after = headings[:-1], headings[1:]
    lean = np.einsum("ij,ij->i", plain[:-1], after) / (1 + np.einsum("ij,ij->i", before, after))
    moved = plain[:-1] - lean[:, None] * (before + after)
    slips = np.arctan2(np.einsum("ij,ij->i", moved, up[1:]), np.einsum("ij,ij->i", moved, plain[1:]))
    angles = np.concatenate([[0], slips.cumsum()])[:, None]
    return np.asarray(plain * np.cos(angles) + up * np.sin(angles))


def _inward(loop: Array) -> Array:
    """The way that each corner moves when its edges move 1 to their left."""
    after = unit(np.roll(loop, -1, axis=0) - loop)[:, ::-1] * [-1, 1]
    before = np.roll(after, 1, axis=0)
    return np.asarray((before + after) / np.maximum(1 + np.einsum("ij,ij->i", before, after), 0.05)[:, None])


def _is_inside(point: Array, loop: Array) -> bool:
    arms = (loop - point) @ [1, 1j]
    return bool(abs(np.angle(np.roll(arms, -1) * arms.conj()).sum()) > np.pi)


def _skin(rings: Array) -> Mesh:
    """Over (ring, point, 3). The rings run counter-clockwise as seen from further on."""
    grid = np.concatenate([rings, rings[:, :1]], axis=1)[::-1].astype(np.float32)
    steps = grid[:, 1:] - grid[:, :-1], grid[1:] - grid[:-1]
    around, along = (np.sqrt(np.einsum("ijk,ijk->ij", step, step)) for step in steps)
    points, triangles = grid.reshape(-1, 3), grid_triangles(*grid.shape[:2])
    if not (around.all() and along.all() and (grid[1:, 1:] != grid[:-1, :-1]).any(axis=2).all()):
        a, b, c = points[triangles.T]
        triangles = triangles[(a != b).any(axis=1) & (b != c).any(axis=1) & (c != a).any(axis=1)]
    uvs = np.empty((*grid.shape[:2], 2), np.float32)
    uvs[..., 0], uvs[..., 1] = _shares(around.sum(axis=0)), _shares(along.sum(axis=1))[:, None]
    return _unshaded(points, triangles, uvs.reshape(-1, 2))


def _unshaded(points: Array, triangles: Array, uvs: Array) -> Mesh:
    """`shade` is to check it, and to give it normals."""
    submeshes = (Submesh("mesh", DEFAULT_SLOT, len(triangles)),) if len(triangles) else ()
    normals = np.full(points.shape, 3**-0.5, np.float32)
    return Mesh(sealed(points), sealed(triangles.astype(np.uint32)), sealed(normals), sealed(uvs), submeshes)


def _solid(rings: Array, caps: bool, sharp: float) -> Mesh:
    check_array(rings, "positions", (None, None, 3), np.float64)
    pieces = [_skin(rings)]
    for end in (rings[0, ::-1], rings[-1]) if caps else ():
        end = end.astype(np.float32)
        if len(end := end[(end != rolled(end, 1)).any(axis=1)]) > 2:
            arms = end - end.sum(axis=0) / len(end)
            facing = unit(cross(arms, rolled(arms, -1)).sum(axis=0, keepdims=True))
            right, up = polygons.across(facing)
            flat = arms @ np.concatenate([right, -up]).T
            triangles = polygons.triangulate(end, np.arange(len(end)), np.array([len(end)]))
            pieces.append(_unshaded(end, triangles, 0.5 + flat / (2 * np.abs(flat).max())))
    return combine(pieces).shade(sharp)
