"""Built parts, in memory and on disk, found by all that they read."""

import sys
import threading
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from weakref import WeakValueDictionary

import msgspec
import numpy as np
import PIL

from builder_api.core.errors import BuildError
from builder_api.core.keys import bytes_key, content_key
from builder_api.core.parameters import Value
from builder_api.library.disk_cache import DiskCache
from builder_api.library.files import FileName, FileView
from builder_api.library.memory import Charge, Memory
from builder_api.library.result import Body, Record, Result, Shape
from builder_api.library.sharing import MOST_SHAPES, Family


class PartCache:
    """What a part reads depends on the values, so on disk a first look-up gives the shapes of reads seen so far."""

    def __init__(self, memory_budget: int, disk: DiskCache) -> None:
        self.memory, self._disk = Memory(memory_budget), disk
        self._families: WeakValueDictionary[tuple[str, str, str], Family] = WeakValueDictionary()
        self._file_keys: dict[str, dict[FileName, str]] = {}
        self._lock = threading.Lock()

    def family(self, script: str, part: str, view: FileView) -> Family:
        name = script, part, view.read(("script", script)).key
        if (family := self._families.get(name)) is None:
            with self._lock:
                family = self._families.setdefault(name, Family(script, content_key(name)))
        return family

    def result(self, family: Family, record: Record, body: Body, error: BuildError | None = None) -> Result:
        """One that others can find for as long as anybody holds it."""
        result = Result(record, body, error, (family, Charge(self.memory, len(record.printed))))
        family.add(result)
        return result

    def from_disk(self, family: Family, part: str, values: Mapping[str, Value], view: FileView) -> Result | None:
        for shape in self._stored_shapes(family):
            if stored := self._disk.get(_disk_key(family, shape.key(values, view))):
                try:
                    record, body = msgspec.json.decode(stored[0], type=Record), self.memory.body(part, stored[1])
                except ValueError:
                    continue
                return self.result(family, record, body)
        return None

    def store(self, family: Family, view: FileView, result: Result) -> None:
        record = result.record
        self._forget_if_edited(family.script, {file: view.read(file).key for file in record.shape.files})
        self._disk.put(_disk_key(family, record.inputs), msgspec.json.encode(record), result.payload)
        with self._lock:
            if record.shape not in (shapes := self._stored_shapes(family)):
                self._disk.put(_disk_key(family), msgspec.json.encode([record.shape, *shapes][:MOST_SHAPES]))

    def close(self) -> None:
        self._disk.close()
        self.memory.forget_all()

    def _forget_if_edited(self, script: str, files: dict[FileName, str]) -> None:
        """What was built before an edit is wanted again only after an undo, and the disk serves for that."""
        known = self._file_keys.get(script, {})
        if any(known.get(file, key) != key for file, key in files.items()):
            self.memory.forget_all(lambda kept: isinstance(kept, Result) and kept.keeps[0].script == script)
        self._file_keys[script] = known | files

    def _stored_shapes(self, family: Family) -> list[Shape]:
        """Read each time, since other processes add to them."""
        line, _ = self._disk.get(_disk_key(family)) or (b"[]", b"")
        return msgspec.json.decode(line, type=list[Shape])


def _disk_key(family: Family, inputs: str = "") -> str:
    return content_key(fingerprint(), family.key, inputs)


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
