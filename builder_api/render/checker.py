"""The UV checker."""

import colorsys
from functools import cache

import numpy as np

from builder_api.values.texture import Texture

_CELLS, _CELL = 8, 128


@cache
def checker(*, second_uvs: bool) -> Texture:
    """Cells from A1 at UV (0, 0) to H8. Hue changes along U, and the labels show up a mirrored patch."""
    if second_uvs:
        return checker(second_uvs=False).mapped(second_uvs=True)
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("RGB", (_CELLS * _CELL,) * 2)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(_CELL * 0.42)
    for row, column in np.ndindex(_CELLS, _CELLS):
        is_dark = (row + column) % 2
        shade = colorsys.hsv_to_rgb(column / _CELLS, *((0.62, 0.58) if is_dark else (0.26, 0.92)))
        left, top = column * _CELL, row * _CELL
        pen.rectangle((left, top, left + _CELL, top + _CELL), tuple(round(255 * part) for part in shade))
        middle, label = (left + _CELL / 2, top + _CELL / 2), f"{chr(ord('A') + column)}{row + 1}"
        pen.text(middle, label, "#f4f4f4" if is_dark else "#26282c", font, anchor="mm", stroke_width=1)
    return Texture(np.array(image))
