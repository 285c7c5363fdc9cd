"""Built parts, in memory and on disk, found by all that they read."""

import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import PIL

from builder_api.core.keys import bytes_key, content_key
from builder_api.core.memo import ByteCache
from builder_api.core.parameters import Value
from builder_api.library.disk_cache import DiskCache
from builder_api.library.files import FileName, FileView
from builder_api.library.result import Record, Result, Shape
from builder_api.sandbox import wire
from builder_api.script.parts import check, kind_of

_MOST_SHAPES = 32


def load(part: str, record: Record, payload: bytes) -> Result:
    """A result from bytes that nobody has vouched for. Raises ValueError if they are not a sound part."""
    value = wire.unpack(payload, kind_of(part))
    check(value)
    return Result(record, value, payload, bytes_key(payload))


class PartCache:
    """What a part reads depends on the values, so a first look-up gives the shapes of reads seen so far."""

    def __init__(self, memory_budget: int, disk: DiskCache) -> None:
        self._results: ByteCache[Result] = ByteCache(memory_budget)
        self._shapes: ByteCache[list[Shape]] = ByteCache(memory_budget // 64)
        self._disk = disk
        self._file_keys: dict[str, dict[FileName, str]] = {}

    def find(self, script: str, part: str, values: Mapping[str, Value], view: FileView) -> Result | None:
        subject = _subject(script, part, view)
        for shape in self._shapes_of(script, subject):
            key = content_key(subject, shape.key(values, view))
            if result := self._results.get((script, key)):
                return result
            if stored := self._disk.get(key):
                try:
                    result = load(part, msgspec.json.decode(stored[0], type=Record), stored[1])
                except ValueError:
                    continue
                self._results.put((script, key), result, sum(map(len, stored)))
                return result
        return None

    def keep(self, script: str, part: str, view: FileView, result: Result) -> None:
        subject, record = _subject(script, part, view), result.record
        self._forget_if_edited(script, {file: view.read(file).key for file in record.shape.files})
        key, line = content_key(subject, record.inputs), msgspec.json.encode(record)
        self._results.put((script, key), result, len(line) + len(result.payload))
        self._disk.put(key, line, result.payload)
        if record.shape not in (shapes := self._shapes_of(script, subject)):
            shapes = [record.shape, *shapes][:_MOST_SHAPES]
            line = msgspec.json.encode(shapes)
            self._shapes.put((script, subject), shapes, len(line))
            self._disk.put(subject, line)

    def close(self) -> None:
        self._disk.close()
        self._results.clear()

    def _forget_if_edited(self, script: str, files: dict[FileName, str]) -> None:
        """What was built before an edit is wanted again only after an undo, and the disk serves for that."""
        known = self._file_keys.get(script, {})
        if any(known.get(file, key) != key for file, key in files.items()):
            for kept in (self._results, self._shapes):
                kept.clear(lambda key: key[0] == script)
        self._file_keys[script] = known | files

    def _shapes_of(self, script: str, subject: str) -> list[Shape]:
        if (shapes := self._shapes.get((script, subject))) is None:
            line, _ = self._disk.get(subject) or (b"[]", b"")
            shapes = msgspec.json.decode(line, type=list[Shape])
            self._shapes.put((script, subject), shapes, len(line))
        return shapes


def _subject(script: str, part: str, view: FileView) -> str:
    return content_key(fingerprint(), script, part, view.read(("script", script)).key)


@cache
def fingerprint() -> str:
    """Changes with anything, outside the media root, that could change a part."""
    package = Path(__file__).parents[1]
    sources = sorted(path for pattern in ("*.py", "*.glsl") for path in package.rglob(pattern))
    # The compiled libraries by their folders' names, which hold their versions, since importing them is slow.
    site = Path(np.__file__).parents[1]
    compiled = sorted(path.name for name in ("numba", "manifold3d") for path in site.glob(f"{name}-*.dist-info"))
    versions = f"{compiled} {sys.version} {np.__version__} {PIL.__version__} {msgspec.__version__}"
    return bytes_key(versions.encode(), *(path.read_bytes() for path in sources))
