"""Where trimmed pictures lie on the pages of a sprite sheet."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from builder_api.core.keys import bytes_key
from builder_api.values.sprite import Cutouts

PAGE_SIDE = 4096  # what any graphics card takes
GAP = 2  # so that filtering never mixes neighbours


class Cut(NamedTuple):
    """The part of a picture that is not empty."""

    left: int
    top: int
    width: int
    height: int
    key: str = ""
    """Equal pictures have the same."""


@dataclass
class Page:
    """It is filled row by row."""

    room: int
    """The longest that a row may be."""
    animations: dict[str, Sequence[int]] = field(default_factory=dict)
    """The numbers of their pictures."""
    places: dict[str, tuple[int, int]] = field(default_factory=dict)
    """By key."""
    width: int = 0
    height: int = 0
    free: tuple[int, int] = (0, 0)

    def with_animation(self, name: str, numbers: Sequence[int], cuts: Sequence[Cut]) -> "Page":
        page = replace(self, animations=self.animations | {name: numbers}, places=dict(self.places))
        for cut in (cuts[number] for number in numbers):
            if cut.key not in page.places:
                x, y = page.free if page.free[0] + cut.width <= page.room else (0, page.height + GAP)
                page.places[cut.key], page.free = (x, y), (x + cut.width + GAP, y)
                page.width, page.height = max(page.width, x + cut.width), max(page.height, y + cut.height)
        return page


def trimmed(cutouts: Cutouts, width: int, height: int) -> list[Cut]:
    """An empty picture keeps one pixel, since engines cannot have a frame of none."""
    cuts = []
    for bits, cells in zip(cutouts.kept, np.split(cutouts.cells, cutouts.ends[:-1]), strict=True):
        is_kept = np.unpackbits(bits, count=width * height).reshape(height, width)
        columns, rows = (np.flatnonzero(is_kept.any(axis=axis)).tolist() or [0] for axis in (0, 1))
        key = bytes_key(bits.tobytes(), cells.tobytes())
        cuts.append(Cut(columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0], key))
    return cuts


def lay_out(animations: Mapping[str, Sequence[int]], cuts: Sequence[Cut], side: int = PAGE_SIDE) -> list[Page]:
    """No animation is split between pages, which PixiJS could not play. One too long for a page gets a larger one."""
    longest = max(_square_for(cuts[number] for number in numbers) for numbers in animations.values())
    pages = [Page(max(min(_square_for(cuts), side), longest, *(cut.width for cut in cuts)))]
    for name, numbers in animations.items():
        fuller = pages[-1].with_animation(name, numbers, cuts)
        if fuller.height <= side or not pages[-1].animations:
            pages[-1] = fuller
        else:
            pages.append(Page(fuller.room).with_animation(name, numbers, cuts))
    return pages


def _square_for(cuts: Iterable[Cut]) -> int:
    """The side of a square that would hold them, with a little for the space that rows waste."""
    return math.ceil(1.1 * math.sqrt(sum((cut.width + GAP) * (cut.height + GAP) for cut in set(cuts))))
