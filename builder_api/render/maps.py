"""Materials' textures on the GPU."""

from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from builder_api.core.arrays import Array
from builder_api.core.color import to_linear, to_srgb
from builder_api.core.keys import content_key
from builder_api.render.buffers import GpuTexture
from builder_api.render.gl import create, gl, integer
from builder_api.values.texture import Texture

Use: TypeAlias = Literal["opaque", "see-through", "number", "vector"]


class Map(NamedTuple):
    texture: Texture
    use: Use


class Maps:
    def __init__(self, *, oversampled: bool = False) -> None:
        """An `oversampled` picture is shrunk afterwards, which filters it, so one texel a sample will do."""
        self._oversampled = oversampled
        self._keys: dict[Texture, str] = {}
        self._uploaded: dict[tuple[str, Use], GpuTexture] = {}
        self._samplers: dict[tuple[int, int, bool], int] = {}

    def keep_only(self, needed: Iterable[Map]) -> None:
        """Upload what is new, and delete the rest."""
        # A rebuilt part holds new objects, but often the same pixels, and hashing is far quicker than uploading.
        known, self._keys, by_content = self._keys, {}, {}
        for each in needed:
            if each.texture not in self._keys:
                self._keys[each.texture] = known.get(each.texture) or content_key(each.texture.stored)
            by_content[self._keys[each.texture], each.use] = each
        for key in self._uploaded.keys() - by_content.keys():
            self._uploaded.pop(key).delete()
        for key in by_content.keys() - self._uploaded.keys():
            self._uploaded[key] = _upload(*by_content[key])

    def bind(self, each: Map, unit: int) -> None:
        sampler = each.texture.sampler
        wraps = {"wrap": gl.GL_REPEAT, "mirror": gl.GL_MIRRORED_REPEAT}  # the shader draws borders
        across, down = (wraps.get(address, gl.GL_CLAMP_TO_EDGE) for address in (sampler.address_u, sampler.address_v))
        if (state := (across, down, sampler.nearest)) not in self._samplers:
            self._samplers[state] = _sampler(*state, self._oversampled)
        self._uploaded[self._keys[each.texture], each.use].bind(unit)
        gl.glBindSampler(unit, self._samplers[state])


def _sampler(across: int, down: int, nearest: bool, oversampled: bool) -> int:
    shrink = gl.GL_NEAREST_MIPMAP_LINEAR if nearest else gl.GL_LINEAR_MIPMAP_LINEAR
    handle = create("Samplers")
    for name, value in (
        (gl.GL_TEXTURE_WRAP_S, across),
        (gl.GL_TEXTURE_WRAP_T, down),
        (gl.GL_TEXTURE_MAG_FILTER, gl.GL_NEAREST if nearest else gl.GL_LINEAR),
        (gl.GL_TEXTURE_MIN_FILTER, gl.GL_NEAREST_MIPMAP_NEAREST if oversampled else shrink),
    ):
        gl.glSamplerParameteri(handle, name, value)
    return handle


def _upload(texture: Texture, use: Use) -> GpuTexture:
    step = -(-max(texture.width, texture.height) // integer(gl.GL_MAX_TEXTURE_SIZE))
    if use == "number":
        pixels, storage = _bytes_of(texture.stored[::step, ::step, :1]), gl.GL_R8
    else:
        pixels, storage = texture.rgba8[::step, ::step], gl.GL_RGBA8 if use == "vector" else gl.GL_SRGB8_ALPHA8
        if use != "vector" and texture.has_alpha:
            pixels = _premultiplied(pixels) if use == "see-through" else pixels | np.array([0, 0, 0, 255], np.uint8)
    uploaded = GpuTexture()
    uploaded.fill(pixels, storage, gl.GL_LINEAR_MIPMAP_LINEAR, gl.GL_REPEAT)
    return uploaded


def _bytes_of(stored: Array) -> Array:
    if stored.dtype == np.uint8:
        return stored
    return (stored * np.float32(1 / 257 if stored.dtype == np.uint16 else 255) + np.float32(0.5)).astype(np.uint8)


def _premultiplied(pixels: Array) -> Array:
    """In linear light, which is where the GPU filters."""
    alpha = pixels[..., 3].ravel()
    rows = (np.ascontiguousarray(pixels).view(np.uint32).ravel() * (alpha > 0)).view(np.uint8).reshape(-1, 4)
    partly = np.flatnonzero((alpha > 0) & (alpha < 255))
    starts = alpha[partly].astype(np.uint16) << 8
    for channel in rows.T[:3]:
        channel[partly] = _products().take(starts + channel[partly])
    return rows.reshape(pixels.shape)


@cache
def _products() -> Array:
    """At 256 * alpha + value: that sRGB value times that alpha."""
    levels = np.arange(256) / 255
    return _bytes_of(to_srgb(levels[:, None, None] * to_linear(levels[:, None])).ravel())
