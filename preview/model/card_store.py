"""The browser's cards and icons on disk, each with the files that it was made from."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeAlias

import msgspec
import platformdirs

from builder_api.core import limits
from builder_api.core.keys import content_key
from builder_api.core.version import __version__
from builder_api.library.disk_cache import DiskCache
from builder_api.library.files import Stamp, stamp_of
from preview.model.shelf import Card

_FORMAT = 1
_BUDGET, _UNWRITTEN = 256 * limits.MB, 16 * limits.MB

Stamps: TypeAlias = dict[bytes, Stamp | None]
"""By path, in bytes, since a file's name need not be text."""


class Stored(NamedTuple):
    card: Card
    stamps: Stamps
    icon: bytes


def stamp_at(path: bytes) -> Stamp | None:
    return stamp_of(Path(os.fsdecode(path)))


def stamps_of(paths: Iterable[bytes], stamp: Callable[[bytes], Stamp | None] = stamp_at) -> Stamps:
    return {path: stamp(path) for path in paths}


class CardStore:
    def __init__(self, root: Path, scripts: Path) -> None:
        self._disk = DiskCache(platformdirs.user_cache_path("mobs", appauthor=False) / "cards", _BUDGET, _UNWRITTEN)
        self._subject = _FORMAT, __version__, os.fsencode(root), os.fsencode(scripts)

    def get(self, name: str) -> Stored | None:
        if not (found := self._disk.get(self._key(name))):
            return None
        card, stamps = msgspec.json.decode(found[0], type=tuple[Card, Stamps])
        return Stored(card, stamps, found[1])

    def put(self, name: str, stored: Stored) -> None:
        self._disk.put(self._key(name), msgspec.json.encode(stored[:2]), stored.icon)

    def close(self) -> None:
        self._disk.close()

    def _key(self, name: str) -> str:
        return content_key(self._subject, os.fsencode(name))
