"""Moving 8-bit channels between pictures, since each format packs a material's maps in its own way."""

from collections.abc import Sequence

import numpy as np

from builder_api.core.arrays import Array, sealed
from builder_api.values.texture import Texture

_LEVELS = np.linspace(0, 1, 256)


def channel(picture: Texture, index: int) -> Array:
    """Red, green, blue or alpha, as (height, width) uint8."""
    stored = picture.stored if picture.stored.dtype == np.uint8 else picture.rgba8
    width = stored.shape[2]
    if index == 3:
        return stored[..., -1] if width in (2, 4) else np.full(stored.shape[:2], 255, np.uint8)
    return stored[..., index if width >= 3 else 0]


def grey(picture: Texture, index: int, black: float = 0, white: float = 1) -> Texture:
    """One channel as a picture, with its range moved to these values."""
    plane = channel(picture, index)[..., None]
    moved = plane.copy() if (black, white) == (0, 1) else _bytes(black + (white - black) * _LEVELS)[plane]
    return Texture(sealed(moved), picture.sampler)


def is_grey(picture: Texture) -> bool:
    """Allowing for a JPEG's slight colours."""
    red, blue = (channel(picture, index)[::4, ::4].astype(np.int16) for index in (0, 2))
    return bool(np.abs(red - blue).mean() < 4)


def packed(planes: Sequence[Array | int]) -> Array:
    """Channels of any sizes as one picture's pixels, at the largest size."""
    from PIL import Image

    height, width = np.max([plane.shape for plane in planes if not isinstance(plane, int)], axis=0).tolist()
    pixels = np.empty((height, width, len(planes)), np.uint8)
    for index, plane in enumerate(planes):
        fits = isinstance(plane, int) or plane.shape == (height, width)
        resized = None if fits else Image.fromarray(np.array(plane)).resize((width, height), Image.Resampling.BILINEAR)
        pixels[..., index] = plane if resized is None else np.asarray(resized)
    return sealed(pixels)


def scaled_normals(picture: Texture, scale: float) -> Texture:
    if scale == 1:
        return picture
    normals = (picture.pixels[..., :3] * 2 - 1) * np.array([scale, scale, 1], np.float32)
    normals /= np.maximum(np.linalg.norm(normals, axis=2, keepdims=True), 1e-6)
    return Texture(sealed(_bytes(normals / 2 + 0.5)), picture.sampler)


def _bytes(shares: Array) -> Array:
    return np.asarray(shares.clip(0, 1) * 255 + 0.5).astype(np.uint8)
