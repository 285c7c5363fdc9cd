"""Numbers out of the text and the tables of model files."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.kernels.arguments import Bytes1, Ints2
from builder_api.kernels.jit import inlined, kernel

SPACE, HASH, PLUS, COMMA, MINUS, DOT, SLASH, ZERO, NINE = b" #+,-./09"
LOWER_CASE = 0x20  # the bit that a capital letter lacks
_LINE_FEED, _RETURN, _E = b"\n\re"
_POWERS = 10.0 ** np.arange(309)
_FULL = 10**17  # further digits would overflow, and change no float


@inlined
def is_digit(text: Array, at: int) -> bool:
    return bool(at < len(text) and ZERO <= text[at] <= NINE)


@inlined
def ends_word(text: Array, at: int) -> bool:
    return bool(at >= len(text) or text[at] <= SPACE or text[at] == HASH)


@inlined
def ends_line(text: Array, at: int) -> bool:
    return bool(at >= len(text) or text[at] == _LINE_FEED or text[at] == _RETURN)


@inlined
def line_end(text: Array, at: int) -> int:
    while not ends_line(text, at):
        at += 1
    return at


@inlined
def read_whole(text: Array, at: int) -> tuple[int, int]:
    """A whole number with an optional sign, and where it ends."""
    is_negative = at < len(text) and text[at] == MINUS
    if is_negative or (at < len(text) and text[at] == PLUS):
        at += 1
    value = 0
    while is_digit(text, at):
        value = min(value * 10 + (text[at] - ZERO), _FULL)
        at += 1
    return -value if is_negative else value, at


@inlined
def read_number(text: Array, at: int) -> tuple[float, int]:
    """The word at `at` as a number, or NaN, and where it ends. Some exporters write their locale's decimal comma."""
    is_negative = text[at] == MINUS
    if is_negative or text[at] == PLUS:
        at += 1
    digits, exponent, is_number = 0, 0, False
    while is_digit(text, at):
        if digits < _FULL:
            digits = digits * 10 + (text[at] - ZERO)
        else:
            exponent += 1
        at, is_number = at + 1, True
    if at < len(text) and (text[at] == DOT or (text[at] == COMMA and is_digit(text, at + 1))):
        at += 1
        while is_digit(text, at):
            if digits < _FULL:
                digits, exponent = digits * 10 + (text[at] - ZERO), exponent - 1
            at, is_number = at + 1, True
    if at < len(text) and text[at] | LOWER_CASE == _E:
        more, at = read_whole(text, at + 1)
        exponent, is_number = exponent + more, is_number and is_digit(text, at - 1)
    while at < len(text) and text[at] > SPACE and (text[at] != HASH or text[at - 1] == DOT):  # as in 1.#QNAN
        at, is_number = at + 1, False
    value = digits / _POWERS[min(-exponent, 308)] if exponent < 0 else digits * _POWERS[min(exponent, 308)]
    return (-value if is_negative else value) if is_number else np.nan, at


@kernel
def numbers(text: Bytes1) -> Array:
    """Each word as a float64. One that is no number is NaN."""
    words, previous = 0, SPACE
    for letter in text:
        words += previous <= SPACE < letter
        previous = letter
    found, count, at = np.empty(words), 0, 0
    while at < len(text):
        if text[at] > SPACE:
            found[count], at = read_number(text, at)
            count += 1
            while at < len(text) and text[at] > SPACE:
                at += 1
        else:
            at += 1
    return found[:count]


@kernel
def walk_rows(data: Bytes1, at: int, rows: int, layout: Ints2, is_big_endian: bool) -> tuple[Array, Array, int]:
    """Where each field of each row starts, how many items it has, and where the table ends: -1 if beyond the data.

    A row of `layout` is the size of a field's item count (0 if it is always one item) and the size of an item.
    """
    starts, lengths = np.zeros((len(layout), rows), np.int64), np.zeros((len(layout), rows), np.int32)
    for row in range(rows):
        for field in range(len(layout)):
            width, length = layout[field, 0], int(layout[field, 0] == 0)
            if at + width > len(data):
                return starts, lengths, -1
            for byte in range(width):
                length = min(length * 256 + data[at + (byte if is_big_endian else width - 1 - byte)], len(data))
            starts[field, row], lengths[field, row] = at + width, length
            at += width + length * layout[field, 1]
    return starts, lengths, at if at <= len(data) else -1
