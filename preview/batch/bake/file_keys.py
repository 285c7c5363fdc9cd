"""The keys of files as they are now, without reading large ones that have not been touched."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from builder_api.core import limits
from builder_api.library.files import Stamp, stamp_of

_Known = dict[str, tuple[Stamp, str]]

_WORTH_REMEMBERING = 64 * limits.KB
# A stamp has the time of the last change, which no program can set back. Python has none on Windows.
_HAS_TIME_OF_CHANGE = sys.platform != "win32"


class FileKeys:
    def __init__(self, stored: bytes) -> None:
        """From what `stored` gave in an earlier run. If that is damaged, files are only read again."""
        self._earlier: _Known = {}
        self._now: _Known = {}
        with suppress(ValueError, RecursionError):
            self._earlier = msgspec.json.decode(stored, type=_Known)

    def key(self, role: str, path: Path, read: Callable[[], str]) -> str:
        """One file may be both an output and an input, which are keyed in different ways."""
        stamp = stamp_of(path)
        if not (_HAS_TIME_OF_CHANGE and stamp and not stamp.recent and stamp.size >= _WORTH_REMEMBERING):
            return read()
        name = ascii(f"{role} {path}")
        known = self._now.get(name) or self._earlier.get(name)
        self._now[name] = known if known and known[0] == stamp else (stamp, read())
        return self._now[name][1]

    def stored(self) -> bytes | None:
        """None if there is nothing new to keep."""
        return None if self._now == self._earlier else msgspec.json.encode(self._now)
