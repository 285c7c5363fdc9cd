"""The arguments that every kind of noise shares, and noise at points in space."""

from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core.arguments import Vector, one_of, triple, whole
from builder_api.core.arrays import Array, check_array, sealed, to_array
from builder_api.core.memo import memoised
from builder_api.kernels import noise
from builder_api.kernels.threads import in_parallel

NoiseKind: TypeAlias = Literal["fractal", "ridged", "cellular", "cracks", "shades"]

_STRETCH = 1 << 16
_KINDS: tuple[NoiseKind, ...] = get_args(NoiseKind)  # in the order of the kernel's numbers


def recipe(octaves: Any, seed: Any, kind: Any) -> tuple[Array, int, int]:
    """As the kernels take them: each octave's weight, the seed and the kind."""
    weights = 0.5 ** np.arange(whole(octaves, "octaves", 1, 16))
    return weights / weights.sum(), whole(seed, "seed") % 2**32, _KINDS.index(one_of(kind, _KINDS, "kind"))


@memoised
def noise_at(
    points: ArrayLike, scale: float | Vector = 4, octaves: int = 5, seed: int = 0, *, kind: NoiseKind = "fractal"
) -> Array:
    """Noise from 0 to 1 at each of (n, 3) points in space: `b.noise_at(rock.positions, scale=3)`.

    `scale` is in cells a metre: one number, or one for each axis. The kinds are those of `b.noise`.
    """
    if type(points) is not np.ndarray or points.dtype != np.float32 or not points.flags.c_contiguous:
        points = to_array(points, "points", (None, 3))
    check_array(points[:0] if points.shape[1:] == (3,) else points, "points", (None, 3))
    return noise_in_space(points, scale, octaves, seed, kind)


def noise_in_space(points: Array, scale: Any, octaves: Any, seed: Any, kind: Any) -> Array:
    """At (n, 3) float32 points. Each stretch of them is checked as it is used, while it is in the processor's cache."""
    out, cells = np.empty(len(points), np.float32), np.array(triple(scale, "scale"))
    settings = recipe(octaves, seed, kind)

    def work(begin: int, end: int) -> None:
        for start in range(begin, end, _STRETCH):
            check_array(points[start : (stop := min(start + _STRETCH, end))], "points", (None, 3))
            noise.in_space(out, points, cells, *settings, start, stop)

    in_parallel(work, len(out), len(settings[0]))
    return sealed(out)
