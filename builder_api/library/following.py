"""Which rounds depend on which files, so that a save costs nothing for objects that it does not touch."""

import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from builder_api.library.watcher import Watcher

if TYPE_CHECKING:
    from builder_api.library.round import Round


class Following:
    def __init__(self) -> None:
        self.watcher = Watcher(self._saved)
        self._rounds: dict[Path, set[Round]] = {}
        self._quiet_since: dict[Path, float] = {}
        self._lock = threading.Lock()

    def add(self, path: Path, follower: "Round") -> float:
        """Gives the time since which no change has been heard of. An earlier look at the file cannot be trusted."""
        with self._lock:
            if path not in self._rounds:
                self.watcher.add(path)
                self._rounds[path], self._quiet_since[path] = set(), time.monotonic()
            self._rounds[path].add(follower)
            return self._quiet_since[path]

    def remove(self, paths: Iterable[Path], follower: "Round") -> None:
        with self._lock:
            for path in paths:
                self._rounds[path].discard(follower)
                if not self._rounds[path]:
                    del self._rounds[path], self._quiet_since[path]
                    self.watcher.remove(path)

    def _saved(self, path: Path, was_written: bool) -> None:
        with self._lock:
            if path not in self._rounds:
                return
            owners, self._quiet_since[path] = {follower.owner for follower in self._rounds[path]}, time.monotonic()
        for owner in sorted(owners, key=lambda owner: owner.crew.distance):
            owner.note_save(path, was_written)
