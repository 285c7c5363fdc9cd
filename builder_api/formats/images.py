"""Image files."""

import io
import struct
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array, sealed
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.values.texture import Texture

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ["PNG", "JPEG", "WEBP", "DDS", "TGA"]
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"RIFF", b"DDS ")
# Pillow keeps only the high byte of a 16-bit colour. Told the other byte order, it keeps the low one.
_LOW_BYTES = {"RGB;16B": "RGB;16L", "RGBA;16B": "RGBA;16L"}
_DDS_HEADER = 128  # bytes
_BAND = 1 << 17  # pixels
_PNG_EFFORT = 4  # zlib's usual 6 takes up to four times as long, to save under a tenth


class UnknownImageError(ScriptError):
    """It is in a format that Mobs does not read, but may be whole."""


@memoised
def read_image(data: bytes, name: str) -> Texture:
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's own size warning comes after our limit
            image = _opened(data)
            limits.TEXTURE_SIDE.check(max(image.size), name)
            stored = _stored(image, data)
    except UnidentifiedImageError:
        if data.startswith(_SIGNATURES):
            raise ScriptError(f"{name} is damaged or cut short: its header cannot be read.") from None
        raise UnknownImageError(f"{name} is not a PNG, JPEG, WebP, TGA or DDS image.") from None
    except Image.DecompressionBombError:
        raise ScriptError(f"{name} is too large: the limit is {limits.TEXTURE_SIDE.wording}.") from None
    except NotImplementedError as error:
        raise UnknownImageError(f"{name} stores its pixels in a way that Mobs does not read: {error}.") from None
    except ScriptError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError, LookupError, TypeError, struct.error) as error:
        raise ScriptError(f"{name} is damaged or cut short: {error}.") from None
    texture = Texture(sealed(stored))
    texture.check()
    return texture


def _opened(data: bytes, raw_mode: str = "") -> "Image":
    from PIL import Image

    image = Image.open(io.BytesIO(data), formats=_FORMATS)
    if raw_mode:
        image.tile = [image.tile[0]._replace(args=raw_mode)]
    return image


def _upright(image: "Image") -> "Image":
    from PIL import ImageOps

    ImageOps.exif_transpose(image, in_place=True)
    return image


def _stored(image: "Image", data: bytes) -> Array:
    raw_mode = getattr(image, "tile")[0].args if image.format == "PNG" else ""  # noqa: B009
    if image.format == "DDS" and (tile := getattr(image, "tile")[0]).codec_name == "dds_rgb":  # noqa: B009
        return _masked_pixels(data, image.size, *tile.args)
    if raw_mode == "LA;16B":  # its four bytes pass for red, green, blue and alpha
        return np.array(_upright(_opened(data, "RGBA"))).view(">u2").astype(np.uint16)
    image = _upright(image)
    if raw_mode in _LOW_BYTES:
        deep: Array = np.array(image, np.uint16) << 8 | np.array(_upright(_opened(data, _LOW_BYTES[raw_mode])))
    elif image.mode.startswith("I"):
        deep = np.array(image, np.uint16)[:, :, None]
    else:
        mode = ("L" if image.mode in ("1", "L", "LA") else "RGB") + "A" * image.has_transparency_data
        return _in_bands(image.size, len(mode), lambda a, z: image.crop((0, a, image.width, z)).convert(mode))
    if (see_through := image.info.get("transparency")) is None:
        return deep
    return np.dstack([deep, (deep != see_through).any(axis=2) * np.uint16(65535)])


def _masked_pixels(data: bytes, size: tuple[int, int], bits: int, masks: tuple[int, ...]) -> Array:
    """Those of an uncompressed DDS, which Pillow would take apart one at a time in Python."""
    if bits not in (8, 16, 24, 32):
        raise NotImplementedError(f"{bits} bits a pixel")
    if len(data) < _DDS_HEADER + size[0] * size[1] * bits // 8:
        raise EOFError("some of its pixels are missing")
    spare = 32 - bits  # each word begins before its pixel, so that the last does not reach beyond the file
    words = np.ndarray(size[::-1], "<u4", data, _DDS_HEADER - spare // 8, (size[0] * bits // 8, bits // 8))

    def band(top: int, bottom: int) -> Array:
        rows, used = words[top:bottom] >> spare, (it & (1 << bits) - 1 for it in masks)
        return np.dstack([((rows & it).astype(np.float32) * (255 / (it or 1)) + 0.5).astype(np.uint8) for it in used])

    return _in_bands(size, len(masks), band)


def _in_bands(size: tuple[int, int], channels: int, band: Callable[[int, int], Any]) -> Array:
    """8-bit pixels, from rows that are fetched a few at a time, so that the copies on the way stay in the cache."""
    (width, height), pixels = size, np.empty((*size[::-1], channels), np.uint8)
    for top in range(0, height, rows := max(_BAND // max(width, 1), 1)):
        pixels[top : top + rows] = np.atleast_3d(np.asarray(band(top, min(top + rows, height))))
    return pixels


def write_png(texture: Texture, *, compact: bool = False, software: str = "") -> bytes:
    """8-bit RGBA. If `compact`, it has only the channels that it needs, and grey keeps its 16 bits."""
    from PIL import Image, PngImagePlugin

    pixels, grey = texture.rgba8, texture.stored.shape[2] <= 2
    if compact and texture.stored.dtype == np.uint16 and texture.stored.shape[2] == 1:
        pixels = texture.stored[..., 0]
    elif compact and not texture.has_alpha:
        pixels = pixels[..., 0] if grey else pixels[..., :3]
    file, facts = io.BytesIO(), PngImagePlugin.PngInfo()
    if software:
        facts.add_text("Software", software)
    Image.fromarray(np.ascontiguousarray(pixels)).save(file, "PNG", pnginfo=facts, compress_level=_PNG_EFFORT)
    return file.getvalue()
