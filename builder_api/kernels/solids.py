"""Booleans of closed surfaces, by manifold3d."""

from contextlib import suppress
from typing import Any, Literal, TypeAlias

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.weld import components

Operation: TypeAlias = Literal["|", "-", "&"]


def solid(points: Array, triangles: Array, first_face: int) -> Any:
    """The space that welded triangles enclose, or None if they enclose none. They are numbered from `first_face`."""
    import manifold3d

    faces = np.arange(first_face, first_face + len(triangles), dtype=np.uint32)
    surface = manifold3d.Mesh(np.array(points, np.float32), triangles.astype(np.uint32), face_id=faces)
    for closed in (lambda: surface, surface.merge):  # the second closes cracks that rounding has left
        with suppress(manifold3d.ManifoldError):
            whole = manifold3d.Manifold(closed())
            break
    else:
        return None
    # Pieces that were only put together may pass through one another. Those that face inward are hollows.
    is_one_piece = not components(len(points), triangles[:, :2].ravel(), triangles[:, 1:].ravel()).any()
    pieces = [whole] if is_one_piece else whole.decompose()
    if len(pieces) > 1 and all(piece.volume() > 0 for piece in pieces):
        return manifold3d.Manifold.batch_boolean(pieces, manifold3d.OpType.Add)
    return whole


def boolean(first: Any, operation: Operation, second: Any) -> tuple[Array, Array, Array]:
    """The result's points and triangles, and the number of the face that each triangle is a part of."""
    result = (
        first + second if operation == "|" else first - second if operation == "-" else first ^ second
    ).to_mesh64()
    points = np.array(result.vert_properties).reshape(-1, 3)
    return points, np.array(result.tri_verts, np.int64).reshape(-1, 3), np.array(result.face_id, np.int64)
