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
_DELIMITERS = ",;\t|"
_BARE_HEX = re.compile("[0-9a-fA-F]{6}")


class _Line(NamedTuple):
    number: int
    cells: list[str]


@memoised
def read_color_table(data: bytes, name: str) -> ColorMap:
    """The heading names the columns, and the first cell of each line below it names a row."""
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
    margin = min(next(i for i, cell in enumerate(line.cells) if cell) for line in lines)
    heading, *body = (_Line(line.number, line.cells[margin:]) for line in lines)
    columns = heading.cells[1:]
    if not columns or not all(columns) or all(cell.startswith("#") for cell in columns):
        raise ScriptError(f"{name}, line {heading.number}: the heading must give each column of colours a name.")
    cells = np.array([_colors(line, columns, name) for line in body], np.float32)
    return ColorMap(tuple(columns), tuple(line.cells[0] for line in body), cells, name)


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


def _colors(line: _Line, columns: list[str], name: str) -> list[Rgba]:
    row, *cells = line.cells
    place = f"{name}, line {line.number}"
    if not row:
        raise ScriptError(f"{place}: the row has no name. Put one in its first cell.")
    if len(cells) > len(columns):
        raise ScriptError(f'{place}: "{row}" has {len(cells)} colours, but the heading names {len(columns)} columns.')
    colors = []
    for column, cell in zip(columns, cells + [""] * len(columns), strict=False):
        if not cell:
            raise ScriptError(f'{place}: "{row}" has no colour under "{column}". Fill it in, or remove the line.')
        try:
            colors.append(rgba("#" + cell if _BARE_HEX.fullmatch(cell) else cell.replace(" ", "")))
        except ScriptError as error:
            problem = str(error).partition(" Write ")[0]
            raise ScriptError(f'{place}, under "{column}": {problem} A cell takes #rrggbb or a CSS name.') from None
    return colors
