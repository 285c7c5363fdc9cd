"""Content keys: equal exactly when the contents are, types included (1, 1.0 and True differ)."""

import weakref
from typing import Any

import msgspec
import numpy as np
import xxhash

_WORTH_KEEPING = 1 << 16
_digests: dict[int, bytes] = {}


def bytes_key(*chunks: bytes | bytearray | memoryview) -> str:
    digest = xxhash.xxh3_128()
    for chunk in chunks:
        digest.update(len(chunk).to_bytes(8, "little"))
        digest.update(chunk)
    return digest.hexdigest()


def _array_key(array: Any) -> Any:
    if not isinstance(array, np.ndarray | np.generic):
        raise NotImplementedError(f"{type(array).__name__} has no content key")
    # An extension type, which no plain data can pass for. Its code tells a number from an array of no dimensions.
    content = f"{array.dtype.str}{array.shape}".encode() + _digest(array)
    return msgspec.msgpack.Ext(int(isinstance(array, np.ndarray)), content)


def _digest(array: Any) -> bytes:
    """A large sealed array is hashed once: a picture goes through many operations, and cannot change."""
    if digest := _digests.get(id(array)):
        return digest
    digest = xxhash.xxh3_128_digest(np.ascontiguousarray(array).data)
    if array.nbytes >= _WORTH_KEEPING and array.base is None and not array.flags.writeable:
        _digests[id(array)] = digest
        weakref.finalize(array, _digests.pop, id(array), None)
    return digest


_encoder = msgspec.msgpack.Encoder(enc_hook=_array_key)


def content_key(*things: object) -> str:
    """The key of any plain data, values and arrays. A callable has none, and raises."""
    return bytes_key(_encoder.encode(things))
