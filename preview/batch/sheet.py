"""A crowd or a grid as one labelled picture, for the window and the command line alike."""

import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from builder_api.core.parameters import Value
from builder_api.core.text import plain
from builder_api.library import BuildError, MediaLibrary
from builder_api.render.camera import Camera
from builder_api.values.texture import Texture
from preview.model.lineup import Lineup, Plan
from preview.model.lineup_layout import CELL_COLOR, Layout, Text, around, lay_out, place
from preview.model.muster import Muster, Order, Outcome
from preview.model.portraits import Box, Portrait

_USUAL_SIZE = (1800, 1500)
_COLORS = {"page": "#222428", "cell": CELL_COLOR, "failed cell": "#3f2528"}
_INKS = {"title": "#d9dce1", "label": "#aab0ba", "failure": "#f0908a"}
_FONT = {"win32": "segoeui.ttf", "darwin": "Helvetica.ttc"}.get(sys.platform, "DejaVuSans.ttf")


class Sheet(NamedTuple):
    picture: Texture
    lineup: Lineup
    failures: list[tuple[int, BuildError]]
    """By the number of the cell, from 0."""


def make_sheet(
    library: MediaLibrary,
    script: str,
    plan: Plan,
    appearance: Mapping[str, Value],
    view: Camera,
    *,
    size: tuple[int, int] | None = None,
    one_scale: bool = True,
    **listeners: Any,
) -> Sheet:
    """Raises BuildError if there is no lineup. A cell that fails says so. `listeners` are those of Muster."""
    page = _Page(size or _USUAL_SIZE)
    muster = Muster(library, script, **listeners)
    try:
        muster.order(Order(plan, appearance, view, page.room))
        lineup, outcomes, error, _ = muster.wait()
    finally:
        muster.close()
    if error:
        raise error
    used = page.paint(lineup, outcomes, "  \N{MIDDLE DOT}  ".join(filter(None, (script, lineup.caption))), one_scale)
    failures = [(number, it) for number, it in enumerate(outcomes) if isinstance(it, BuildError)]
    return Sheet(Texture(np.array(page.image if size else page.image.crop(used))), lineup, failures)


class _Page:
    def __init__(self, size: tuple[int, int]) -> None:
        self.image = Image.new("RGBA", size, _COLORS["page"])
        self._line = line = max(round(sum(size) / 90), 16)
        self._font = _font(round(0.6 * line))
        self._area = Box(line // 2, line // 2, size[0] - line, size[1] - 2 * line)

    def room(self, lineup: Lineup) -> tuple[int, int]:
        """The objects' shape is not known yet, so this is enough for the layout of tall ones and that of wide ones."""
        widths, heights = zip(*(self._layout(lineup, aspect).room() for aspect in (0.3, 1, 3)), strict=True)
        return max(widths), max(heights)

    def paint(
        self, lineup: Lineup, outcomes: tuple[Outcome | None, ...], caption: str, one_scale: bool
    ) -> tuple[float, float, float, float]:
        """Returns the edges of what it used."""
        portraits = [it if isinstance(it, Portrait) else None for it in outcomes]
        shapes = [it.extent.width / it.extent.height for it in portraits if it and it.extent]
        cells, texts = self._layout(lineup, float(np.median(shapes or [1])))
        boxes = place(portraits, cells, one_scale=one_scale)
        for cell, portrait, box in zip(cells, portraits, boxes, strict=True):
            corners = cell.left, cell.top, cell.right - 1, cell.bottom - 1
            fill = _COLORS["cell" if portrait else "failed cell"]
            ImageDraw.Draw(self.image).rounded_rectangle(corners, self._line // 4, fill)
            if portrait and box:
                self.image.alpha_composite(portrait.scaled(box.width, box.height), (round(box.left), round(box.top)))
            else:
                self._write(Text("Empty" if portrait else "Failed", cell), "label" if portrait else "failure")
        for text in texts:
            self._write(text, "title" if text.is_title else "label")
        used, margin = around([*cells, *(it.box for it in texts)]), self._area.left
        self._write(Text(caption, used._replace(top=used.bottom, height=1.5 * self._line)), "label")
        return used.left - margin, 0, used.right + margin, used.bottom + 1.5 * self._line

    def _layout(self, lineup: Lineup, aspect: float) -> Layout:
        return lay_out(lineup, self._area, aspect, self._line, lambda words: self._font.getlength(_shown(words)))

    def _write(self, text: Text, role: str) -> None:
        left, top, width, height = (max(round(it), 1) for it in text.box)
        size = (height, width) if text.is_upright else (width, height)
        words = _shortened(_shown(text.words), lambda it: self._font.getlength(it) <= size[0])
        ink = Image.new("L", size)
        ImageDraw.Draw(ink).text((size[0] / 2, size[1] / 2), words, 255, self._font, anchor="mm")
        self.image.paste(_INKS[role], (left, top), ink.rotate(90 * text.is_upright, expand=True))


def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    try:
        return ImageFont.truetype(_FONT, size)
    except OSError:  # Pillow's own has few letters beyond English
        return ImageFont.load_default(size)


def _shown(words: str) -> str:
    return plain(words[:300]).replace("\n", " ")


def _shortened(words: str, fits: Callable[[str], bool]) -> str:
    cuts = (words[:length] + "\N{HORIZONTAL ELLIPSIS}" for length in reversed(range(len(words))))
    return words if fits(words) else next(filter(fits, cuts), "")
