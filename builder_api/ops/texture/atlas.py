"""Which point of a surface each texel of its atlas shows."""

import numpy as np
from msgspec import Struct

from builder_api.core.arrays import Array, sealed
from builder_api.core.memo import memoised
from builder_api.kernels import baking
from builder_api.kernels.threads import in_parallel


class Atlas(Struct, frozen=True, eq=False):
    size: int
    owners: Array
    """Each texel's triangle. One between charts takes after the nearest chart."""
    shares: Array
    sources: Array
    """The texel that each takes after, or itself."""
    covered: int
    """How many texels are on the surface."""
    doubled: int
    """How many times a texel is on it again."""

    def spread(self, by_corner: Array, *, as_unit: bool = False) -> Array:
        """From (triangle, corner, channel) values to (size, size, channel)."""
        out, values = np.empty((self.size, self.size, by_corner.shape[2]), np.float32), by_corner.astype(np.float32)
        rows = out.reshape(self.size**2, -1)
        in_parallel(
            lambda a, z: baking.interpolate(rows[a:z], self.owners[a:z], self.shares[a:z], values, as_unit), len(rows)
        )
        return sealed(out)


@memoised
def atlas_of(corner_uvs: Array, size: int) -> Atlas:
    return Atlas(size, *baking.cover(corner_uvs.reshape(-1, 2), size))


def uv_steps(corner_uvs: Array) -> Array:
    """For each triangle, the 2x2 matrix whose columns are its two edges from the first corner."""
    return np.asarray((corner_uvs[:, 1:] - corner_uvs[:, :1]).transpose(0, 2, 1), np.float64)


def uv_areas(corner_uvs: Array) -> Array:
    steps = uv_steps(corner_uvs)
    return np.asarray(np.abs(steps[:, 0, 0] * steps[:, 1, 1] - steps[:, 0, 1] * steps[:, 1, 0]) / 2)
