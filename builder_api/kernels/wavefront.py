"""The vertex and face lines of an OBJ file."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Bytes1, OutFloats2, OutInts2
from builder_api.kernels.jit import inlined, kernel
from builder_api.kernels.scanning import (
    HASH,
    LOWER_CASE,
    SLASH,
    SPACE,
    ends_line,
    ends_word,
    is_digit,
    line_end,
    read_number,
    read_whole,
)

# The kinds of line, and after them what else `count_lines` counts.
POINT, UV, NORMAL, FACE, OTHER, CORNER = range(6)
_SMOOTHING, _BLANK = 6, 7

TOO_FEW_NUMBERS, BAD_NUMBER, BAD_CORNER, NO_SUCH_VERTEX, UNFINISHED = range(1, 6)
UNSAID = -1

_F, _N, _S, _T, _V = b"fnstv"


@inlined
def _next_word(text: Array, at: int) -> int:
    """Where the line's next word starts, or else its comment or its end."""
    while not ends_line(text, at) and text[at] <= SPACE:
        at += 1
    return at


@inlined
def _keyword(text: Array, at: int) -> tuple[int, int]:
    """The kind of the line that starts here, and where the rest of it starts."""
    at = _next_word(text, at)
    if ends_word(text, at):
        return _BLANK, at
    first = text[at] | LOWER_CASE
    if ends_word(text, at + 1):
        if first in (_V, _F, _S):
            return POINT if first == _V else FACE if first == _F else _SMOOTHING, at + 1
    elif first == _V and ends_word(text, at + 2):
        second = text[at + 1] | LOWER_CASE
        if second in (_T, _N):
            return UV if second == _T else NORMAL, at + 2
    return OTHER, at


@kernel
def count_lines(text: Bytes1) -> Array:
    """How many there are of each of POINT to CORNER."""
    counts, at = np.zeros(_BLANK + 1, np.int64), 0
    while at < len(text):
        kind, at = _keyword(text, at)
        counts[kind] += 1
        if kind == FACE:
            words = 0
            while not ends_line(text, at) and text[at] != HASH:
                words += text[at - 1] <= SPACE < text[at]
                at += 1
            counts[CORNER] += words
        at = line_end(text, at) + 1
    return counts[: CORNER + 1]


@inlined
def _read_row(text: Array, at: int, table: Array, row: int) -> tuple[int, int]:
    """Fill as much of a row as there are words for. Gives their number, and where the next one starts."""
    column, at = 0, _next_word(text, at)
    while column < table.shape[1] and not ends_word(text, at):
        table[row, column], at = read_number(text, at)
        column, at = column + 1, _next_word(text, at)
    return column, at


@inlined
def _read_corner(text: Array, at: int, corners: Array, corner: int, seen: Array) -> int:
    """Read `point/uv/normal`. Gives where it ends, or -1 if it is something else."""
    for kind in range(3):
        number, end = read_whole(text, at)
        if end == at:
            corners[kind, corner] = UNSAID
        elif not is_digit(text, end - 1):
            return -1
        else:
            index = number - 1 if number >= 0 else seen[kind] + number
            corners[kind, corner] = index if 0 <= index < 2**31 - 1 else UNSAID if number == 0 else 2**31 - 1
        at = end + (end < len(text) and text[end] == SLASH)
    return at if ends_word(text, at) else -1


@kernel
def read_lines(
    text: Bytes1,
    points: OutFloats2,
    colors: OutFloats2,
    uvs: OutFloats2,
    normals: OutFloats2,
    corners: OutInts2,
    faces: OutInts2,
    others: OutInts2,
) -> tuple[int, int, int]:
    """Fill tables of the sizes that `count_lines` gave. Gives a fault or 0, its line's start, and the coloured points.

    The rows of `corners` are indices of points, UVs and normals. Those of `faces` are sizes and smoothing groups.
    A row of `others` is a line's start, its end, and the number of faces before it.
    """
    seen, smoothing, colored, at = np.zeros(CORNER + 1, np.int64), UNSAID, 0, 0
    while at < len(text):
        line = at
        kind, at = _keyword(text, at)
        if kind == POINT:
            found, at = _read_row(text, at, points, seen[POINT])
            if found < 3:
                return TOO_FEW_NUMBERS, line, 0
            if not np.isfinite(points[seen[POINT], 0] + points[seen[POINT], 1] + points[seen[POINT], 2]):
                return BAD_NUMBER, line, 0
            found, at = _read_row(text, at, colors, seen[POINT])
            colored += found >= 3
            for channel in range(found if found >= 3 else 0, 4):  # a lone fourth number is a weight
                colors[seen[POINT], channel] = np.nan
        elif kind in (UV, NORMAL):
            found, at = _read_row(text, at, uvs if kind == UV else normals, seen[kind])
            if found < (1 if kind == UV else 3):
                return TOO_FEW_NUMBERS, line, 0
        elif kind == FACE:
            first, at = seen[CORNER], _next_word(text, at)
            while not ends_word(text, at):
                corner = seen[CORNER]
                at = _read_corner(text, at, corners, corner, seen)
                if at < 0:
                    return BAD_CORNER, line, 0
                if not 0 <= corners[POINT, corner] < len(points):
                    return NO_SUCH_VERTEX, line, 0
                for other, count in ((UV, len(uvs)), (NORMAL, len(normals))):
                    if corners[other, corner] >= count:
                        if count:  # with none at all, the exporter only left them out
                            return NO_SUCH_VERTEX, line, 0
                        corners[other, corner] = UNSAID
                    if at == len(text) and corners[other, corner] == UNSAID != corners[other, first]:
                        return UNFINISHED, line, 0
                seen[CORNER], at = corner + 1, _next_word(text, at)
            faces[0, seen[FACE]], faces[1, seen[FACE]] = seen[CORNER] - first, smoothing
        elif kind == _SMOOTHING:
            at = _next_word(text, at)
            number, at = read_whole(text, at)
            is_on = at + 1 < len(text) and text[at + 1] | LOWER_CASE == _N and not ends_line(text, at)
            smoothing = min(abs(number), 2**31 - 1) if number else int(is_on)
        end = line_end(text, at)
        if kind == OTHER:
            others[seen[OTHER], 0], others[seen[OTHER], 1], others[seen[OTHER], 2] = at, end, seen[FACE]
        if end == len(text) and (kind < FACE or (kind == FACE and faces[0, seen[FACE]] < 3)):
            return UNFINISHED, line, 0
        if kind <= OTHER:
            seen[kind] += 1
        at = end + 1
    return 0, 0, colored
