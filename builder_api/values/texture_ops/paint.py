"""Running a formula over pixels, a cache-sized band at a time."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from builder_api.core.arguments import number
from builder_api.core.arrays import Array, sealed
from builder_api.core.color import Color, rgba
from builder_api.core.memo import memoised
from builder_api.kernels import pixels
from builder_api.kernels.threads import in_parallel

if TYPE_CHECKING:
    from builder_api.values.texture import Texture

Source: TypeAlias = "Texture | Color | float"

OPAQUE: Array = sealed(np.ones((1, 1), np.float32))
_LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)
_BAND = 1 << 16


class Paint(NamedTuple):
    """Planes of pixels. One that is the same all over is one pixel long."""

    color: Array
    """(1, n) for grey, or (3, n)."""
    alpha: Array = OPAQUE

    @property
    def luma(self) -> Array:
        if len(self.color) == 1:
            return self.color
        red, green, blue = self.color
        return np.asarray(red * _LUMA[0] + green * _LUMA[1] + blue * _LUMA[2])[None]

    @property
    def grey(self) -> Array:
        """As a mask or a height: what is transparent counts as black."""
        return self.luma if self.alpha is OPAQUE else self.luma * self.alpha

    @property
    def flattened(self) -> Paint:
        """A grey with alpha, such as a drawn shape, as the mask that it stands for. A colour stays as it is."""
        return Paint(self.grey) if len(self.color) == 1 else self


def constant(value: Any) -> Paint:
    """A colour, or a number for a grey."""
    if not isinstance(value, str | tuple | list) and np.ndim(value) == 0:
        return Paint(np.full((1, 1), number(value, "A Texture, a colour or a grey"), np.float32))
    red, green, blue, alpha = rgba(value)
    color = np.array([red] if red == green == blue else [red, green, blue], np.float32)[:, None]
    return Paint(color, OPAQUE if alpha == 1 else np.full((1, 1), alpha, np.float32))


def is_fine(stored: Array) -> bool:
    return stored.shape[2] > 2 and stored.dtype != np.uint8


def painted(formula: Callable[..., Paint], *operands: Array | Paint, fine: bool | None = None) -> Array:
    """Stored pixels, from those of one size or from constants. Grey is float32; colour is 8-bit unless `fine`."""
    pictures = [operand for operand in operands if isinstance(operand, np.ndarray)]
    (height, width), fine = pictures[0].shape[:2], any(map(is_fine, pictures)) if fine is None else fine
    flat = [it if isinstance(it, Paint) else np.ascontiguousarray(it).reshape(height * width, -1) for it in operands]

    def evaluate(start: int, stop: int) -> Paint:
        with np.errstate(all="ignore"):
            return formula(*(it if isinstance(it, Paint) else _unpacked(it[start:stop]) for it in flat))

    first = evaluate(0, 1)
    colors, has_alpha = len(first.color), first.alpha is not OPAQUE
    out = np.empty((height, width, colors + has_alpha), np.float32 if fine or colors == 1 else np.uint8)
    rows = out.reshape(height * width, -1)

    def work(begin: int, end: int) -> None:
        for start in range(begin, end, _BAND):
            stop = min(start + _BAND, end)
            planes, alpha = evaluate(start, stop)
            if has_alpha or planes.shape[1] < stop - start:
                color, planes = planes, np.empty((out.shape[2], stop - start), np.float32)
                planes[:colors], planes[colors:] = color, alpha
            pixels.pack(rows[start:stop].reshape(-1).view(np.uint8), planes, out.itemsize)

    in_parallel(work, height * width)
    return sealed(out)


def _unpacked(rows: Array) -> Paint:
    if rows.shape[1] == 1 and rows.dtype == np.float32:
        return Paint(rows.reshape(1, -1))
    planes = np.empty(rows.shape[::-1], np.float32)
    pixels.unpack(planes, rows.reshape(-1).view(np.uint8), rows.itemsize)
    return Paint(planes) if len(planes) % 2 else Paint(planes[:-1], planes[-1:])


def premultiplied(stored: Array, *, alpha: bool = False) -> Array:
    """As floats that can be filtered with no dark fringe. With `alpha`, they always have that channel."""
    if stored.shape[2] % 2 and not alpha:
        return stored if stored.dtype == np.float32 else _recoded(stored, np.float32)
    return painted(lambda it: Paint(it.color * it.alpha, it.alpha * 1 if alpha else it.alpha), stored, fine=True)


@memoised
def in_bytes(stored: Array) -> Array:
    """One channel of floats, at 8 bits."""
    return _recoded(stored, np.uint8)


def _recoded(stored: Array, dtype: type[np.float32 | np.uint8]) -> Array:
    """From floats or to floats, with every channel alike."""
    out, given = np.empty(stored.shape, dtype), np.ascontiguousarray(stored).reshape(-1)
    flat = out.reshape(-1)

    def work(start: int, stop: int) -> None:
        if stored.dtype == np.float32:
            pixels.pack(flat[start:stop].view(np.uint8), given[None, start:stop], out.itemsize)
        else:
            pixels.unpack(flat[None, start:stop], given[start:stop].view(np.uint8), stored.itemsize)

    in_parallel(lambda top, bottom: work(top * stored[0].size, bottom * stored[0].size), *stored.shape[:2])
    return sealed(out)


def straightened(floats: Array, *, fine: bool) -> Array:
    """The reverse."""
    if floats.shape[2] == 1:
        return sealed(np.clip(floats, 0, 1))
    if floats.shape[2] == 3:
        return _recoded(floats, np.float32 if fine else np.uint8)
    return painted(lambda it: Paint(it.color / np.maximum(it.alpha, 1e-6), it.alpha), floats, fine=fine)
