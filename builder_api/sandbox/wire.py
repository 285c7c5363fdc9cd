"""Values as bytes: typed JSON, then the raw arrays that it points to. Never pickle."""

import struct
from collections.abc import Sequence
from functools import cache
from typing import IO, Any, TypeAlias

import msgspec
import numpy as np

from builder_api.core import limits
from builder_api.core.errors import ScriptError, describe

Chunks: TypeAlias = Sequence[bytes | memoryview]

_LENGTH = struct.Struct("<Q")
_FRAME = struct.Struct("<QQ")
_ALIGNMENT = 16
_LARGEST_JSON = 64 * limits.MB
_LARGEST_PAYLOAD = 2 * limits.GB
_DTYPES = ("float32", "uint8", "uint16", "uint32")
_NAMES = {np.dtype(name): name for name in _DTYPES}  # a dtype works its own name out slowly


class WireError(ValueError):
    """The bytes are not what they should be."""


def pack(value: object) -> list[bytes | memoryview]:
    arrays: list[bytes | memoryview] = []
    offset = 0
    sent: dict[int, tuple[Any, int]] = {}  # many materials may share one picture

    def point_to(array: Any) -> Any:
        nonlocal offset
        if type(array) is not np.ndarray or array.dtype not in _NAMES:
            raise ScriptError(f"Only data can leave a script, not {describe(array)}.")
        if id(array) not in sent:
            sent[id(array)], padding = (array, offset), -array.nbytes % _ALIGNMENT
            arrays.extend((np.ascontiguousarray(array).reshape(-1).view(np.uint8).data, bytes(padding)))
            offset += array.nbytes + padding
        return [_NAMES[array.dtype], array.shape, sent[id(array)][1]]

    header = msgspec.json.encode(value, enc_hook=point_to)
    header += b" " * (-(_LENGTH.size + len(header)) % _ALIGNMENT)
    if len(header) > _LARGEST_JSON or offset > _LARGEST_PAYLOAD - _LARGEST_JSON:
        raise ScriptError("The part is too large: the limit is 2 GB of arrays and 64 MB of names and text.")
    return [_LENGTH.pack(len(header)), header, *arrays]


def unpack(payload: bytes, kind: Any) -> Any:
    """The value, with its types checked. Its arrays are read-only views of `payload`."""
    claimed = 0

    def view(_: type, pointer: Any) -> Any:
        nonlocal claimed
        dtype, shape, offset = msgspec.convert(pointer, tuple[str, list[int], int])
        if dtype not in _DTYPES or offset < 0 or offset % _ALIGNMENT or min(shape, default=-1) < 0:
            raise ValueError("an array is misdescribed")
        array = np.ndarray(shape, dtype, payload, end + offset)
        claimed += array.nbytes
        if claimed > _LARGEST_PAYLOAD:  # so that a few bytes cannot stand for any number
            raise ValueError("its arrays come to more than 2 GB")
        return array

    try:
        end = _LENGTH.size + _LENGTH.unpack_from(payload)[0]
        if end > min(len(payload), _LARGEST_JSON + _LENGTH.size) or end % _ALIGNMENT:
            raise ValueError("the header's length is wrong")
        return msgspec.json.decode(memoryview(payload)[_LENGTH.size : end], type=kind, dec_hook=view)
    except (ValueError, TypeError, OverflowError, RecursionError, struct.error) as error:
        raise WireError(str(error)) from None


def send(pipe: IO[bytes], message: object, payload: Chunks = ()) -> None:
    header = msgspec.json.encode(message)
    pipe.writelines([_FRAME.pack(len(header), sum(map(len, payload))), header, *payload])
    pipe.flush()


def receive(pipe: IO[bytes], kind: Any) -> tuple[Any, bytes]:
    """The next message and its payload. Raises EOFError when the other side has gone."""
    header_size, payload_size = _FRAME.unpack(_read(pipe, _FRAME.size))
    if header_size > _LARGEST_JSON or payload_size > _LARGEST_PAYLOAD:
        raise WireError("a message is too large")
    try:
        message = _decoder(kind).decode(_read(pipe, header_size))
    except (ValueError, RecursionError) as error:
        raise WireError(str(error)) from None
    return message, _read(pipe, payload_size)


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)


def _read(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data
