"""Keyed bytes on disk. Any trouble, from a damaged entry to a full disk, is only a miss."""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path

from builder_api.core import limits
from builder_api.core.atomic import is_temporary, write_atomically
from builder_api.core.keys import bytes_key

_SUFFIX = ".mobs-part"
_CHECKSUM_SIZE = 32
_QUIET_SECONDS = 0.5
_ORPHAN_SECONDS = 600  # no write takes this long, so a temporary file of that age was left by a kill


class DiskCache:
    """Writes wait for a quiet moment, so that they never delay a picture."""

    def __init__(self, folder: Path, budget: int, most_waiting: int) -> None:
        """With a budget of 0, the folder is never touched."""
        self._folder, self._budget, self._most_waiting = folder, budget, most_waiting
        self._waiting: dict[str, tuple[bytes, bytes]] = {}
        self._leaving: dict[str, tuple[bytes, bytes]] = {}  # those being written now
        self._waiting_size = 0
        self._since_trim = budget
        self._lock, self._writing = threading.Lock(), threading.Lock()
        self._stirred, self._urgent = threading.Event(), threading.Event()
        self._is_closed = False
        threading.Thread(target=self._write_behind, name="disk cache", daemon=True).start()

    def get(self, key: str) -> tuple[bytes, bytes] | None:
        """A line of text and a payload."""
        if not self._budget:
            return None
        if unwritten := self._waiting.get(key) or self._leaving.get(key):
            return unwritten
        path = self._folder / (key + _SUFFIX)
        try:
            with path.open("rb") as file:
                checksum, line, payload = file.read(_CHECKSUM_SIZE), file.readline()[:-1], file.read()
        except OSError:
            return None
        with suppress(OSError):
            os.utime(path)  # the least recently used go first
        return (line, payload) if checksum == _checksum(key, line, payload) else None

    def put(self, key: str, line: bytes, payload: bytes = b"") -> None:
        if _on_disk(len(line) + len(payload)) > self._budget * 0.9:
            return
        with self._lock:
            self._waiting_size += len(line) + len(payload) - sum(map(len, self._waiting.pop(key, ())))
            self._waiting[key] = (line, payload)
            # Builds are outrunning the disk, and what is not written can be built again.
            while self._leaving and self._waiting_size > self._most_waiting and len(self._waiting) > 2:
                self._waiting_size -= sum(map(len, self._waiting.pop(next(iter(self._waiting)))))
            if self._waiting_size > self._most_waiting // 2:
                self._urgent.set()
        self._stirred.set()

    def close(self) -> None:
        self._is_closed = True
        self._urgent.set()
        self._stirred.set()
        self.flush()

    def _write_behind(self) -> None:
        while not self._is_closed and self._stirred.wait():
            for _ in range(10):  # a steady stream of builds must not put writing off for ever
                self._stirred.clear()
                if self._urgent.wait(_QUIET_SECONDS) or not self._stirred.is_set():
                    break
            self._urgent.clear()
            self.flush()

    def flush(self) -> None:
        with self._writing:
            with self._lock:
                self._leaving, self._waiting, self._waiting_size = self._waiting, {}, 0
            for key, (line, payload) in self._leaving.items():
                self._since_trim += _on_disk(len(line) + len(payload))
                with suppress(OSError):
                    self._folder.mkdir(parents=True, exist_ok=True)
                    path = self._folder / (key + _SUFFIX)
                    write_atomically(path, _checksum(key, line, payload), line, b"\n", payload)
                if self._since_trim > self._budget // 10:
                    self._trim()
            self._leaving = {}

    def _trim(self) -> None:
        """Other processes may be doing the same, so any file may vanish at any moment."""
        self._since_trim = used = 0
        entries = []
        with suppress(OSError), os.scandir(self._folder) as found:
            for entry in found:
                with suppress(OSError):
                    if entry.name.endswith(_SUFFIX) or is_temporary(entry.name):
                        entries.append((entry.stat(), entry.path, is_temporary(entry.name)))
        # Temporary files come first: one that is being written takes room, and cannot be removed.
        for facts, path, is_unfinished in sorted(entries, key=lambda it: (not it[2], -it[0].st_mtime_ns)):
            is_orphan = is_unfinished and facts.st_mtime < time.time() - _ORPHAN_SECONDS
            used += 0 if is_orphan else _on_disk(facts.st_size)
            if is_orphan or (used > self._budget * 0.9 and not is_unfinished):
                with suppress(OSError):
                    Path(path).unlink()


def _checksum(key: str, line: bytes, payload: bytes) -> bytes:
    return bytes_key(key.encode(), line, payload).encode()


def _on_disk(size: int) -> int:
    return size + -size % (4 * limits.KB)
