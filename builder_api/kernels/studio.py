"""The many lines of a 3D Studio ASCII report: vertices, faces, and each face's smoothing groups and material."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Bytes1
from builder_api.kernels.jit import helper, inlined, kernel
from builder_api.kernels.scanning import COMMA, LOWER_CASE, SPACE, is_digit, line_end, read_number, read_whole

MOST_GROUPS = 32
_TAB, _COLON = b"\t:"
_VERTEX, _FACE, _SMOOTHING, _MATERIAL, _NAME, _COUNTS, _NOTHING = range(7)
_KEYWORDS = np.array(
    [list(it.ljust(10, b"\0")) for it in b"vertex face smoothing material named tri".split()], np.uint8
)
_VERTEX_LABELS, _FACE_LABELS = (np.array(list(it), np.uint8) for it in (b"xyzuv ", b"abca"))


@inlined
def _past_spaces(text: Array, at: int) -> int:
    while at < len(text) and text[at] <= SPACE:
        at += 1
    return at


@inlined
def _keyword(text: Array, start: int) -> tuple[int, int]:
    """The kind of a line, and where it goes on."""
    for kind in range(_NOTHING):
        at = start
        while at < len(text) and text[at] | LOWER_CASE == _KEYWORDS[kind, at - start]:
            at += 1
        if not _KEYWORDS[kind, at - start]:
            at = _past_spaces(text, at)
            if kind <= _FACE:
                return kind if is_digit(text, at) else _NOTHING, at
            if kind <= _MATERIAL:
                return kind if at < len(text) and text[at] == _COLON else _NOTHING, at + 1
            return kind, at
    return _NOTHING, start


@helper
def _read_fields(text: Array, at: int, labels: Array, numbers: Array) -> tuple[int, int]:
    """`7: X:1 Y:2`, where a number may run into the next label. Gives how many there were, and where they end."""
    at = _past_spaces(text, read_whole(text, at)[1])
    if at >= len(text) or text[at] != _COLON:
        return 0, at
    at += 1
    for field in range(len(labels) - 1):
        label = _past_spaces(text, at)
        colon = _past_spaces(text, label + 1)
        if colon >= len(text) or text[label] | LOWER_CASE != labels[field] or text[colon] != _COLON:
            return field, at
        start = end = _past_spaces(text, colon + 1)
        while end < len(text) and text[end] > SPACE and text[end] | LOWER_CASE != labels[field + 1]:
            end += 1
        if start == end:
            return field, at
        numbers[field], at = read_number(text[:end], start)[0], end
    return len(labels) - 1, at


@inlined
def _read_groups(text: Array, at: int) -> int:
    """A bit for each."""
    mask = 0
    while at < len(text) and (is_digit(text, at) or text[at] in (COMMA, SPACE, _TAB)):
        group, at = read_whole(text, at) if is_digit(text, at) else (0, at + 1)
        mask |= int(group > 0) << group % MOST_GROUPS
    return mask


@helper
def _count_lines(text: Array) -> Array:
    counts, at = np.zeros(_NOTHING + 1, np.int64), _past_spaces(text, 0)
    while at < len(text):
        counts[_keyword(text, at)[0]] += 1
        at = _past_spaces(text, line_end(text, at))
    return counts


@kernel
def read_lines(text: Bytes1) -> tuple[Array, Array, Array, int]:
    """Three tables, and where a damaged line starts, or -1.

    A vertex is X, Y, Z, U and V. A face is three vertices, its groups' bits, and its material's row among the other
    lines, or -1. One of those is its start, its end, and the counts of vertices and faces before it.
    """
    counts, numbers = _count_lines(text), np.empty(5)
    vertices, faces = np.empty((counts[_VERTEX], 5), np.float32), np.empty((counts[_FACE], 5), np.int64)
    others = np.empty((counts[_MATERIAL:_NOTHING].sum(), 4), np.int64)
    vertex = face = other = first_face = 0
    material, fault, start = -1, -1, _past_spaces(text, 0)
    while start < len(text) and fault < 0:
        kind, at = _keyword(text, start)
        end = line_end(text, start)
        if kind == _VERTEX:
            found, at = _read_fields(text, at, _VERTEX_LABELS, numbers)
            if found < 5:
                numbers[3], numbers[4] = 0, 1
            for field in range(5):
                vertices[vertex, field] = numbers[field]
                fault = start if field < 3 and np.isnan(numbers[field]) else fault
            vertex, end, fault = vertex + 1, line_end(text, at), start if found < 3 else fault
        elif kind == _FACE:
            found, at = _read_fields(text, at, _FACE_LABELS, numbers)
            for field in range(3):
                if field < found and 0 <= numbers[field] < 1e9 and numbers[field] == int(numbers[field]):
                    faces[face, field] = numbers[field]
                else:
                    fault = start
            faces[face, 3], faces[face, 4] = 0, -1
            face, end = face + 1, line_end(text, at)
        elif kind == _SMOOTHING:
            if face > first_face:
                faces[face - 1, 3] = _read_groups(text, at)
        elif kind != _NOTHING:
            if kind != _MATERIAL or material < 0 or not _repeats(text, start, end, others[material]):
                others[other, 0], others[other, 1], others[other, 2], others[other, 3] = start, end, vertex, face
                material, other = other if kind == _MATERIAL else material, other + 1
            if kind == _MATERIAL and face > first_face:
                faces[face - 1, 4] = material
            first_face = face if kind == _COUNTS else first_face
        start = _past_spaces(text, end)
    return vertices[:vertex], faces[:face], others[:other], fault


@inlined
def _repeats(text: Array, start: int, end: int, line: Array) -> bool:
    at = start
    while at < end and text[at] == text[line[0] + at - start]:
        at += 1
    return bool(at == end and line[1] - line[0] == end - start)
