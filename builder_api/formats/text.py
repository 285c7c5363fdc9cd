"""The text in model files, which comes in any encoding, and the names in it."""

import codecs
from collections.abc import Container
from itertools import count

import numpy as np

from builder_api.core.arrays import Array


def as_utf8(data: bytes) -> bytes:
    """Without a byte-order mark. Every other encoding in use spells keywords and numbers as ASCII does."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def decoded(written: bytes) -> str:
    try:
        return written.decode()
    except UnicodeDecodeError:
        return written.decode("cp1252", "replace")


def byte_array(data: bytes) -> Array:
    return np.frombuffer(data, np.uint8)


def quoted_line(text: bytes, start: int) -> str:
    """The number and the beginning of the line that starts here."""
    line = b"".join(text[start : start + 60].splitlines()[:1])
    return f'Line {len(text[:start].splitlines()) + 1:,}, "{decoded(line).strip()}",'


def unused_name(name: str, taken: Container[str]) -> str:
    """`name`, or else `name.2`, `name.3` and so on."""
    return next(f"{name}.{n}" for n in count(2) if f"{name}.{n}" not in taken) if name in taken else name
