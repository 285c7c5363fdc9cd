"""Where the cells, labels and portraits of a lineup go, for the window and for saved pictures alike."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from preview.model.lineup import Lineup
from preview.model.portraits import Box, Portrait

CELL_COLOR = "#383b42"  # the viewport's backdrop
_FILL = 0.92


class Text(NamedTuple):
    words: str
    box: Box
    """They are centred in it."""
    is_title: bool = False
    is_upright: bool = False
    """Reading from the bottom to the top."""


class Layout(NamedTuple):
    cells: list[Box]
    texts: list[Text]

    def room(self, pixel_ratio: float = 1) -> tuple[int, int]:
        """The pixels that a portrait may take."""
        _, _, width, height = self.cells[0]
        return max(round(width * _FILL * pixel_ratio), 1), max(round(height * _FILL * pixel_ratio), 1)


def lay_out(lineup: Lineup, area: Box, aspect: float, line: float, measure: Callable[[str], float]) -> Layout:
    """`aspect` is an object's width over its height, `line` the height of text, and `measure` gives its width."""
    across, down, count = lineup.across, lineup.down, len(lineup.cells)
    gap, top, left = max(round(line / 6), 1), 2 * line if across else 0.0, 0.0
    if down:
        left = 1.6 * line + min(max(map(measure, down.labels)), area.width / 5)
    width, height = area.width - left, area.height - top

    def object_height(columns: int) -> float:
        """A full last row is worth a little size."""
        return min(width / columns / aspect, height / math.ceil(count / columns)) * (0.9 if count % columns else 1)

    columns = len(across.labels) if across else max(range(1, count + 1), key=object_height)
    rows = math.ceil(count / columns)
    step_x = max((width + gap) // columns, gap + 1)
    step_y = max(min((height + gap) // rows, round(1.5 * step_x / min(aspect, 1))), gap + 1)
    step_x = min(step_x, round(1.15 * step_y * max(aspect, 0.8)))
    start = area.left + max(width + gap - step_x * columns, 0) // 2
    x, y = round(start + left), round(area.top + top)
    cells = [
        Box(x + step_x * (i % columns), y + step_y * (i // columns), step_x - gap, step_y - gap) for i in range(count)
    ]
    texts = []
    if across:
        texts.append(Text(across.title, Box(x, area.top, step_x * columns - gap, line), is_title=True))
        texts += [Text(it, cells[i]._replace(top=y - line, height=line)) for i, it in enumerate(across.labels)]
    if down:
        texts.append(Text(down.title, Box(start, y, line, step_y * rows - gap), is_title=True, is_upright=True))
        beside = {"left": start + line, "width": left - line}
        texts += [Text(it, cells[i * columns]._replace(**beside)) for i, it in enumerate(down.labels)]
    return Layout(cells, texts)


def place(portraits: Sequence[Portrait | None], cells: Sequence[Box], *, one_scale: bool) -> list[Box | None]:
    """The box of each portrait's pixels. At one scale, every object's origin has the same place in its cell."""
    extents = [it.extent if it else None for it in portraits]
    shared = around([it for it in extents if it]) if one_scale and any(extents) else None
    return [own and _fitted(own, shared or own, cell) for own, cell in zip(extents, cells, strict=True)]


def around(boxes: Sequence[Box]) -> Box:
    left, top = min(it.left for it in boxes), min(it.top for it in boxes)
    return Box(left, top, max(it.right for it in boxes) - left, max(it.bottom for it in boxes) - top)


def _fitted(own: Box, shown: Box, cell: Box) -> Box:
    scale = _FILL * min(cell.width / shown.width, cell.height / shown.height)
    left = cell.left + cell.width / 2 + (own.left - shown.left - shown.width / 2) * scale
    top = cell.top + cell.height / 2 + (own.top - shown.top - shown.height / 2) * scale
    return Box(left, top, own.width * scale, own.height * scale)
