"""Image files."""

import io
import warnings

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import sealed
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.values.texture import Texture

_FORMATS = ["PNG", "JPEG", "WEBP", "DDS", "TGA"]


@memoised
def read_image(data: bytes, name: str) -> Texture:
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's own size warning comes after our limit
            image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
        limits.TEXTURE_SIDE.check(max(image.size), name)
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith("I"):
            stored = np.array(image, np.uint16)
        else:
            mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
            stored = np.array(image.convert(mode + "A" * image.has_transparency_data))
    except UnidentifiedImageError:
        raise ScriptError(f"{name} is not a PNG, JPEG, WebP, TGA or DDS image.") from None
    except Image.DecompressionBombError:
        raise ScriptError(f"{name} is too large: the limit is {limits.TEXTURE_SIDE.wording}.") from None
    except ScriptError:
        raise
    except (OSError, ValueError, SyntaxError, NotImplementedError) as error:
        raise ScriptError(f"{name} is damaged or cut short: {error}.") from None
    return Texture(sealed(stored[:, :, None] if stored.ndim == 2 else stored))


def write_png(texture: Texture) -> bytes:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(texture.rgba8).save(file, "PNG")
    return file.getvalue()
