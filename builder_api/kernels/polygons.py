"""Polygons to triangles."""

from collections.abc import Sequence

import numpy as np

from builder_api.core.arrays import Array, cross, unit


def signed_area(outline: Array) -> float:
    """Of (x, y) points. It is positive if they run counter-clockwise."""
    x, y = (outline - outline[0]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def fill(outlines: Sequence[Array]) -> Array:
    """Triangles between counter-clockwise outlines and clockwise holes, by the numbers of all their (x, y) points."""
    import manifold3d

    return np.asarray(manifold3d.triangulate([np.array(outline, np.float64) for outline in outlines]), np.int64)


def triangulate(points: Array, corners: Array, sizes: Array) -> Array:
    """Polygons of `sizes` corners each, one after another, as rows of three places in `corners`.

    A polygon of n corners gives n - 2 triangles, in order and wound as it is. It need not be convex.
    """
    starts, counts = np.cumsum(sizes) - sizes, np.maximum(sizes - 2, 0)
    firsts = np.cumsum(counts) - counts
    hubs = starts.repeat(counts)
    spokes = np.arange(len(hubs)) + (starts - firsts + 1).repeat(counts)
    triangles = np.stack([hubs, spokes, spokes + 1], axis=1)
    if not len(triangles) or sizes.max() == 3:
        return triangles
    # A fan is right unless one of its triangles faces backwards.
    a, b, c = (np.take(points, corners[places], axis=0) for places in triangles.T)
    facings = cross(b - a, c - a).astype(np.float64)
    owners = np.arange(len(sizes)).repeat(counts)
    normals = np.stack([np.bincount(owners, axis, len(sizes)) for axis in facings.T], axis=1)
    if not len(folded := owners[np.einsum("ij,ij->i", facings, normals.take(owners, axis=0)) < 0]):
        return triangles
    folded = np.unique(folded)
    quads = folded[sizes[folded] == 4]
    triangles[firsts[quads]], triangles[firsts[quads] + 1] = starts[quads, None] + np.array([[[0, 1, 3]], [[1, 2, 3]]])
    for polygon in folded[sizes[folded] > 4]:
        outline = points[corners[starts[polygon] : starts[polygon] + sizes[polygon]]]
        filled = fill([(outline - outline[0]) @ np.concatenate(across(unit(normals[polygon, None]))).T])
        if len(filled) == counts[polygon]:
            triangles[firsts[polygon] : firsts[polygon] + len(filled)] = filled + starts[polygon]
    return triangles


def across(normals: Array) -> tuple[Array, Array]:
    """Right and up, as seen by someone whom each unit normal points at. Up is the world's where that is possible."""
    x, y, z = normals.T
    is_level = np.abs(y) > 0.9999
    right = np.empty_like(normals)
    right[:, 0], right[:, 1], right[:, 2] = np.where(is_level, np.abs(y), z), -x * np.sign(y) * is_level, -x * ~is_level
    right = unit(right)
    return right, cross(normals, right)
