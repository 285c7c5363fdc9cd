"""Animated pictures."""

import io
from collections.abc import Iterable

import numpy as np

from builder_api.values.texture import Texture

FILM_SUFFIXES = (".gif", ".webp")


def write_film(pictures: Iterable[Texture], rate: float, suffix: str) -> bytes:
    """It loops. A GIF is opaque."""
    from PIL import Image

    is_gif, file = suffix == ".gif", io.BytesIO()
    first, *others = (Image.fromarray(it.rgba8[..., :3] if is_gif else it.rgba8) for it in pictures)
    tick = 10 if is_gif else 1  # milliseconds; rounding the times, and not each length, keeps the whole length true
    lengths = np.diff(np.round(np.arange(len(others) + 2) * 1000 / rate / tick).astype(int) * tick).tolist()
    quality = {} if is_gif else {"quality": 90, "method": 2}
    first.save(
        file,
        suffix[1:],
        save_all=True,
        append_images=others,
        duration=lengths if others else lengths[0],
        loop=0,
        **quality,
    )
    return file.getvalue()
