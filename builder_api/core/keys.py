"""Content keys: equal exactly when the contents are, types included (1, 1.0 and True differ)."""

from typing import Any

import msgspec
import numpy as np
import xxhash


def bytes_key(*chunks: bytes | bytearray | memoryview) -> str:
    digest = xxhash.xxh3_128()
    for chunk in chunks:
        digest.update(len(chunk).to_bytes(8, "little"))
        digest.update(chunk)
    return digest.hexdigest()


def _array_key(array: Any) -> Any:
    if not isinstance(array, np.ndarray | np.generic):
        raise NotImplementedError(f"{type(array).__name__} has no content key")
    return [array.dtype.str, array.shape, xxhash.xxh3_128_digest(np.ascontiguousarray(array).data)]


_encoder = msgspec.msgpack.Encoder(enc_hook=_array_key)


def content_key(*things: object) -> str:
    """The key of any plain data, values and arrays. A callable has none, and raises."""
    return bytes_key(_encoder.encode(things))
