"""Plain and patterned pictures. `size` is in pixels: one number, or (width, height). All but gradients tile."""

from collections.abc import Callable

import numpy as np

from builder_api.core.arguments import Pair, number, pair, whole
from builder_api.core.arrays import Array, sealed
from builder_api.core.color import Color
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.kernels.noise import tileable
from builder_api.kernels.threads import in_parallel
from builder_api.values.noise import NoiseKind, recipe
from builder_api.values.sampler import Sampler
from builder_api.values.texture import Texture
from builder_api.values.texture_ops.mixing import combined
from builder_api.values.texture_ops.paint import OPAQUE, Paint, Source, constant, painted
from builder_api.values.texture_ops.resampling import pixel_size

Size = int | tuple[int, int]


@memoised
def solid(size: Size, color: Color | float) -> Texture:
    """One colour all over, or one grey from 0 to 1: `b.solid(256, "tan")`."""
    paint = constant(color if np.ndim(color) or isinstance(color, str) else number(color, "A grey", 0, 1))
    return Texture(np.tile(painted(lambda _: paint, np.zeros((1, 1, 1), np.uint8)), (*pixel_size(size)[::-1], 1)))


@memoised
def noise(
    size: Size, scale: float | Pair = 8, octaves: int = 5, seed: int = 0, *, kind: NoiseKind = "fractal"
) -> Texture:
    """Grey noise that tiles. `scale` is in whole cells across, or (across, down): `b.noise(512, (2, 40))` is a grain.

    Each octave adds detail of half the size. The kinds are "fractal" clouds, "ridged" veins, and three made of cells,
    which are clearest with one octave: "cellular" is dark at their middles, "cracks" between them, and "shades" gives
    each its own grey.
    """
    (width, height), (weights, seed, number_of_kind) = pixel_size(size), recipe(octaves, seed, kind)
    cells = np.clip(np.round(pair(scale, "scale", 0)), 1, 8192) * 2 ** np.arange(len(weights))[:, None]
    out = np.empty((height, width, 1), np.float32)
    rows = out.reshape(height, width)
    in_parallel(lambda *band: tileable(rows, cells, weights, seed, number_of_kind, *band), height, width)
    return Texture(sealed(out))


@memoised
def gradient(size: Size, start: Pair = (0.5, 0), end: Pair = (0.5, 1)) -> Texture:
    """From black at the UV `start` to white at `end`: by default, downward. It is clamped where it cannot tile."""
    (u, v), (du, dv) = pair(start, "start"), np.subtract(pair(end, "end"), pair(start, "start")).tolist()
    drawn = _drawn(size, lambda us, vs: ((us - u) * du + (vs - v) * dv) / max(du * du + dv * dv, 1e-12))
    return Texture(drawn.stored, Sampler("clamp" if du else "wrap", "clamp" if dv else "wrap"))


@memoised
def radial_gradient(size: Size, at: Pair = (0.5, 0.5), radius: float | Pair = 0.5) -> Texture:
    """From white at a UV to black `radius` away: `b.radial_gradient(64)` is a glow."""
    (u, v), (across, down) = pair(at, "at"), pair(radius, "radius", 1e-6)
    return _drawn(size, lambda us, vs: 1 - np.sqrt(((us - u) / across) ** 2 + ((vs - v) / down) ** 2))


@memoised
def checker(size: Size, count: int | tuple[int, int] = 8) -> Texture:
    """Black and white squares, `count` across, with black at the top left. An even count tiles."""
    (width, height), (across, down) = pixel_size(size), _counts(count)

    def shade(us: Array, vs: Array) -> Array:
        columns, rows = _bands(us * across / 2, 0.5, across / 2 / width), _bands(vs * down / 2, 0.5, down / 2 / height)
        return np.asarray(columns + rows - 2 * columns * rows)

    return _drawn(size, shade)


@memoised
def stripes(size: Size, count: int | tuple[int, int] = 8, width: float = 0.5, *, softness: float = 0) -> Texture:
    """White stripes on black, each `width` of its period. `count` is (across, down): (0, 8) lies level, (4, 4) slants.

    One number makes them upright. A `softness` of 1 blurs them into waves.
    """
    across, down = _counts(count if hasattr(count, "__len__") else (count, 0), least=-8192)
    sides, width = pixel_size(size), number(width, "width", 0, 1)
    blur = max(abs(across) / sides[0], abs(down) / sides[1], number(softness, "softness", 0, 1) / 2, 1e-3)
    return _drawn(size, lambda us, vs: _bands(us * across + vs * down, width, blur))


@memoised
def bricks(
    size: Size,
    count: int | tuple[int, int] = (4, 8),
    *,
    mortar: float = 0.012,
    bevel: float = 0.008,
    shift: float = 0.5,
    variety: float = 0.3,
    seed: int = 0,
) -> Texture:
    """A wall's heights: light bricks, (across, down), in black mortar. Every other row is moved by `shift` of a brick.

    `mortar` and `bevel` are shares of the width. Each brick is up to `variety` darker than white.
    """
    (width, height), (across, down) = pixel_size(size), _counts(count)
    mortar, bevel, shift = (
        number(mortar, "mortar", 0),
        max(number(bevel, "bevel", 0), 1 / width),
        number(shift, "shift"),
    )
    chance = np.random.default_rng(whole(seed, "seed") % 2**32)
    shades = 1 - number(variety, "variety", 0, 1) * chance.random((down, across), np.float32)

    def shade(us: Array, vs: Array) -> Array:
        rows, within = np.divmod(vs * down, 1)
        columns, along = np.divmod(us * across + np.array([[0], [shift % 1]], np.float32), 1)
        odd = rows[:, 0].astype(int) % 2
        inside = np.minimum(
            (0.5 - np.abs(along - 0.5))[odd] / across, (0.5 - np.abs(within - 0.5)) / down * height / width
        )
        rise = np.clip((inside - mortar / 2 + 0.5 / width) / bevel, 0, 1)
        return np.asarray(rise * (2 - rise) * shades[rows.astype(int), (columns.astype(int) % across)[odd]])

    return _drawn(size, shade)


@memoised
def pack_channels(red: Source = 0, green: Source = 0, blue: Source = 0, alpha: Source = 1) -> Texture:
    """Four greys as the channels of one picture: `b.pack_channels(occlusion, roughness, metal)`."""
    sources = red, green, blue, alpha
    if (first := next((source for source in sources if isinstance(source, Texture)), None)) is None:
        raise ScriptError("pack_channels needs at least one Texture. For one colour, use b.solid.")

    def formula(_: Paint, *channels: Paint) -> Paint:
        color = np.concatenate(np.broadcast_arrays(*(channel.grey for channel in channels[:3])))
        return Paint(color, OPAQUE if isinstance(alpha, int | float) and alpha == 1 else channels[3].grey)

    return combined(formula, first, *sources)


def _counts(count: object, least: int = 1) -> tuple[int, int]:
    across, down = (whole(number, "count", least, 8192) for number in pair(count, "count"))
    return across, down


def _bands(phase: Array, width: float, blur: float) -> Array:
    """The share of a stretch of length `blur`, about each phase, that lies in the last `width` of a period."""

    def covered(end: Array) -> Array:
        periods = np.floor(end)
        return np.asarray(periods * width + np.maximum(end - periods - (1 - width), 0))

    phase = phase - np.floor(phase)
    return np.asarray((covered(phase + blur / 2) - covered(phase - blur / 2)) / blur)


def _drawn(size: Size, shade: Callable[[Array, Array], Array]) -> Texture:
    """From a function of a row of u and a column of v."""
    width, height = pixel_size(size)
    us, vs = ((np.arange(count, dtype=np.float32) + 0.5) / count for count in (width, height))
    out, rows = np.empty((height, width, 1), np.float32), max((1 << 16) // width, 1)
    for top in range(0, height, rows):
        np.clip(shade(us[None], vs[top : top + rows, None]), 0, 1, out=out[top : top + rows, :, 0])
    return Texture(sealed(out))
