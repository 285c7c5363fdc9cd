"""Tables of colours, as spreadsheets save them and people type them."""

import csv
import io
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from builder_api.core.color import Rgba, rgba
from builder_api.core.errors import ScriptError
from builder_api.core.limits import MB, Limit
from builder_api.core.memo import memoised
from builder_api.formats.text import as_utf8, decoded
from builder_api.values.color_map import ColorMap

TABLE_ENDINGS = (".csv", ".tsv", ".txt")
_SIZE = Limit(2 * MB, "bytes", "2 MB for a table of colours")
_CELLS = Limit(250_000, "cells", "250,000 cells in a table of colours")
_DELIMITERS = ",;\t|"
_BARE_HEX = re.compile("[0-9a-fA-F]{6}")


class _Line(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


class _Column(NamedTuple):
    title: str
    cells: list[str]


@memoised
def read_color_table(data: bytes, name: str) -> ColorMap:
    """The heading names the columns, and the first column of words names the rows."""
    _SIZE.check(len(data), name)
    text = decoded(as_utf8(data))
    lines = max((_lines(text, delimiter, name) for delimiter in _DELIMITERS), key=_cells_in_shape)
    # Titles and notes above the table are narrower than it is.
    width = _usual_width(lines)
    lines = lines[next((i for i, line in enumerate(lines) if len(line.cells) >= width), 0) :]
    if width < 2 or len(lines) < 2:
        raise ScriptError(
            f"{name} has no table of colours. It needs a heading such as name,leaf,bark and rows such as "
            "joy,#80c040,tan, parted by commas, semicolons or tabs."
        )
    widest = max(len(line.cells) for line in lines)
    _CELLS.check(widest * len(lines), name)
    heading, *body = lines
    columns = [_Column(heading.cell(i), [line.cell(i) for line in body]) for i in range(widest)]
    return _palette([it for it in columns if it.title or any(it.cells)], [line.number for line in lines], name)


def _lines(text: str, delimiter: str, name: str) -> list[_Line]:
    """Those with anything in them, without the spaces around cells or the empty cells at the end."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    lines = []
    try:
        for row in reader:
            cells = [" ".join(cell.split()) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                lines.append(_Line(reader.line_num, cells))
    except csv.Error as error:
        raise ScriptError(f"{name}, line {reader.line_num}: {error}. Save the table as CSV again.") from None
    return lines


def _usual_width(lines: list[_Line]) -> int:
    counts = Counter(len(line.cells) for line in lines if len(line.cells) > 1)
    return max(counts, key=counts.__getitem__, default=0)


def _cells_in_shape(lines: list[_Line]) -> tuple[int, int]:
    width = _usual_width(lines)
    return sum(len(line.cells) == width for line in lines), width


def _palette(columns: list[_Column], line_numbers: list[int], name: str) -> ColorMap:
    top, *places = (f"{name}, line {number}" for number in line_numbers)
    rows = next((it for it in columns if not any(cell.startswith("#") for cell in it.cells)), None)
    if rows is None:
        raise ScriptError(f"{name} has no column that names its rows. Add one before the colours.")
    others = [it for it in columns if it is not rows]
    # A column with no colour in it holds remarks.
    colored = [it for it in others if any(map(_is_color, it.cells))] or others
    if not colored or any(not it.title or it.title.startswith("#") for it in colored):
        raise ScriptError(f"{top}: the heading must give each column of colours a name.")
    cells = []
    for i, (place, row) in enumerate(zip(places, rows.cells, strict=True)):
        if not row:
            raise ScriptError(f"{place}: the row has no name. Give it one, or remove the line.")
        cells.append([_cell(it.cells[i], row, it.title, place) for it in colored])
    return ColorMap(tuple(it.title for it in colored), tuple(rows.cells), np.array(cells, np.float32), name)


def _cell(cell: str, row: str, column: str, place: str) -> Rgba:
    if not cell:
        raise ScriptError(f'{place}: "{row}" has no colour under "{column}". Fill it in, or remove the line.')
    try:
        return rgba(_spelling(cell))
    except ScriptError as error:
        problem = str(error).partition(" Write ")[0]
        raise ScriptError(f'{place}, under "{column}": {problem} A cell takes #rrggbb or a CSS name.') from None


def _spelling(cell: str) -> str:
    return "#" + cell if _BARE_HEX.fullmatch(cell) else cell.replace(" ", "")


def _is_color(cell: str) -> bool:
    from PIL import ImageColor

    return _spelling(cell).startswith("#") or _spelling(cell).lower() in ImageColor.colormap
