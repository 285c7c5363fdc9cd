"""Planes and height fields."""

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core import limits
from builder_api.core.arguments import Pair, number, pair, whole
from builder_api.core.arrays import Array, to_array
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.values.mesh import Mesh
from builder_api.values.texture import Texture


def plane(width: float, depth: float, segments: int | tuple[int, int] = 1) -> Mesh:
    """A level rectangle centred on the origin, facing up, in `segments` along each side: `b.plane(2, 2, 16)`."""
    return _field(np.zeros(_grid_shape(segments), np.float32), width, depth).named("plane")


@memoised
def height_field(
    heights: Texture | ArrayLike, width: float, depth: float, height: float = 1, *, segments: int | Pair | None = None
) -> Mesh:
    """Ground from a grey texture, or from rows of numbers, times `height`: `b.height_field(b.noise(128), 4, 4, 0.6)`.

    Row 0 is at the back. There is a vertex for each pixel or number, unless a texture comes with `segments`.
    """
    if not isinstance(heights, Texture):
        rows = to_array(heights, "heights", (None, None))
        if min(rows.shape) < 2 or segments is not None:
            raise ScriptError("heights needs at least two rows of two numbers, and only a Texture takes segments.")
        _grid_shape((rows.shape[1] - 1, rows.shape[0] - 1))
    else:
        down, across = _grid_shape(segments or (max(heights.width - 1, 1), max(heights.height - 1, 1)))
        # From the middle of the first pixel to that of the last.
        us, vs = (
            np.linspace(0.5, n - 0.5, count) / n for n, count in ((heights.width, across), (heights.height, down))
        )
        uvs = np.stack(np.meshgrid(us, vs), axis=2).reshape(-1, 2)
        rows = heights.grey().mapped(address="clamp").sample(uvs)[:, 0].reshape(down, across)
    return _field(rows * number(height, "height"), width, depth).named("height field")


def grid_triangles(rows: int, columns: int) -> Array:
    """For vertices in rows. They face someone who sees the rows run to the right, each below the last."""
    corners = np.arange(rows - 1)[:, None, None] * columns + np.arange(columns - 1)[:, None]
    return np.reshape(corners + np.array([0, columns, columns + 1, 0, columns + 1, 1]), (-1, 3))


def _grid_shape(segments: object) -> tuple[int, int]:
    across, down = (whole(count, "segments", 1) for count in pair(segments, "segments"))
    limits.TRIANGLES.check(2 * across * down, "The grid")
    return down + 1, across + 1


def _field(heights: Array, width: float, depth: float) -> Mesh:
    (rows, columns), width, depth = heights.shape, number(width, "width", 0), number(depth, "depth", 0)
    us, vs = np.meshgrid(np.linspace(0, 1, columns, dtype=np.float32), np.linspace(0, 1, rows, dtype=np.float32))
    down, across = np.gradient(heights, 1 / (rows - 1), 1 / (columns - 1))
    positions = np.stack([(us - 0.5) * width, heights, (vs - 0.5) * depth], axis=2).reshape(-1, 3)
    normals = np.stack([-across * depth, np.full_like(us, width * depth), -down * width], axis=2).reshape(-1, 3)
    uvs = np.stack([us, vs], axis=2).reshape(-1, 2)
    return Mesh.from_arrays(positions, grid_triangles(rows, columns), normals=normals, uvs=uvs)
