"""A picture."""

import numpy as np
from msgspec import Struct, structs
from numpy.typing import ArrayLike

from builder_api.core import limits, transforms
from builder_api.core.arguments import Pair, instance, number, pair
from builder_api.core.arrays import Array, check_array, seal_fields, sealed
from builder_api.core.color import channels_of
from builder_api.core.errors import ScriptError
from builder_api.values.sampler import Address, Sampler
from builder_api.values.texture_ops import adjusting, mixing, resampling, stamping

_FULL_SCALE = {np.dtype(np.uint8): 255, np.dtype(np.uint16): 65535, np.dtype(np.float32): 1}


class Texture(Struct, frozen=True, eq=False, tag=True):
    """A picture with row 0 at the top. Make one with `b.load_texture` or `b.Texture.from_pixels`."""

    stored: Array
    """(height, width, channels) of uint8, uint16 or float32: grey, grey and alpha, RGB or RGBA."""
    sampler: Sampler = Sampler()

    def __post_init__(self) -> None:
        seal_fields(self, ("stored",))

    @staticmethod
    def from_pixels(pixels: ArrayLike) -> "Texture":
        """From (height, width) grey, or (height, width, 3 or 4) sRGB: floats from 0 to 1, or uint8."""
        if isinstance(pixels, str):
            raise ScriptError("from_pixels takes numbers. For a file, use b.load_texture.")
        array = np.asarray(pixels)
        if array.ndim == 2:
            array = array[:, :, None]
        limits.TEXTURE_SIDE.check(max(array.shape[:2], default=0), "The texture")
        if array.dtype not in (np.uint8, np.uint16):
            array = sealed(channels_of(array, "pixels", (None, None, None)))
        texture = Texture(array)
        texture.check()
        return texture

    @property
    def width(self) -> int:
        return int(self.stored.shape[1])

    @property
    def height(self) -> int:
        return int(self.stored.shape[0])

    @property
    def has_alpha(self) -> bool:
        """Whether any pixel is less than opaque."""
        return self.stored.shape[2] in (2, 4) and bool(self.stored[..., -1].min() < _FULL_SCALE[self.stored.dtype])

    @property
    def pixels(self) -> Array:
        """(height, width, 4) float32 from 0 to 1, with no gamma change and straight alpha."""
        return sealed(np.divide(_as_rgba(self.stored), _FULL_SCALE[self.stored.dtype], dtype=np.float32))

    @property
    def rgba8(self) -> Array:
        """(height, width, 4) uint8."""
        if self.stored.dtype == np.uint8:
            return _as_rgba(self.stored)
        levels = np.divide(self.stored, _FULL_SCALE[self.stored.dtype], dtype=np.float32)
        levels *= 255
        levels += 0.5
        return _as_rgba(levels.astype(np.uint8))

    def mapped(
        self,
        *,
        repeat: float | Pair = 1,
        offset: Pair = (0, 0),
        angle: float = 0,
        address: Address = "wrap",
        second_uvs: bool = False,
        nearest: bool = False,
    ) -> "Texture":
        """Say how it lies on a surface, without changing a pixel: `bricks.mapped(repeat=4)`.

        Its top left corner is at the UV `offset`, and it turns counter-clockwise about that. Beyond its edge it
        can "wrap", "mirror", "clamp", or end in a transparent "border". `nearest` keeps pixels square.
        Each call says all of it anew.
        """
        linear = np.diag(pair(repeat, "repeat")) @ transforms.rotation(0, 0, number(angle, "angle"))[:2, :2]
        matrix = np.column_stack([linear, -linear @ pair(offset, "offset")]) + 0.0
        return structs.replace(self, sampler=Sampler(address, address, nearest, second_uvs, tuple(matrix.ravel())))

    over = mixing.over
    mix = mixing.mix
    masked = mixing.masked
    __add__ = __radd__ = mixing.add
    __sub__ = mixing.subtract
    __rsub__ = mixing.subtract_from
    __mul__ = __rmul__ = mixing.multiply
    __truediv__ = mixing.divide
    __pow__ = mixing.power
    __array_ufunc__ = None  # so that numpy's numbers leave the operators to us

    ramp = adjusting.ramp
    levels = adjusting.levels
    tint = adjusting.tint
    hue = adjusting.hue
    grey = adjusting.grey
    channel = adjusting.channel
    normal_map = adjusting.normal_map

    blur = resampling.blur
    warp = resampling.warp
    transform = resampling.transform
    tile = resampling.tile
    crop = resampling.crop
    resized = resampling.resized
    sample = resampling.sample
    stamp = stamping.stamp
    scatter = stamping.scatter

    def check(self) -> None:
        """Raise if this is not a usable texture."""
        instance(self.sampler, Sampler, "The texture's sampler")
        known = isinstance(self.stored, np.ndarray) and self.stored.dtype in _FULL_SCALE
        check_array(self.stored, "The texture", (None, None, None), self.stored.dtype if known else np.float32)
        if self.stored.size == 0 or self.stored.shape[2] > 4:
            raise ScriptError(f"A texture needs at least one pixel, and 1 to 4 channels, not {self.stored.shape}.")
        limits.TEXTURE_SIDE.check(max(self.width, self.height), "The texture")

    def __repr__(self) -> str:
        return f"<Texture {self.width}x{self.height}>"


def _as_rgba(stored: Array) -> Array:
    channels = stored.shape[2]
    if channels == 4:
        return stored
    wide = np.empty((*stored.shape[:2], 4), stored.dtype)
    for channel in range(3):  # several times faster than all at once
        wide[..., channel] = stored[..., channel if channels == 3 else 0]
    wide[..., 3] = stored[..., 1] if channels == 2 else _FULL_SCALE[stored.dtype]
    return wide
