"""Telling when a file has been saved, however that was done."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from builder_api.library.files import Stamp, stamp_of

_POLL_SECONDS = 0.25
_SECONDS_A_FILE = 0.0005
_QUIET_SECONDS = 0.04
# Linux says when a writer closes a file, so there one that is still open gets a long wait.
_OPEN_SECONDS = 3.0 if sys.platform == "linux" else _QUIET_SECONDS
_EMPTY_SECONDS = 1.0


class Watcher:
    """Calls `on_saved` for a path that may have changed, once it has settled. Events make it quick, polling sure.

    The second argument is False when the path is due a second look only because its time stamp was too recent to trust.
    """

    def __init__(self, on_saved: Callable[[Path, bool], None]) -> None:
        self._on_saved = on_saved
        self._stamps: dict[Path, Stamp | None] = {}
        self._due: dict[Path, float] = {}  # paths in flux, and when to give up waiting for more
        self._aliases: dict[str, list[Path]] = {}  # the names that events use for the paths
        self._watches: dict[str, tuple[Any, int]] = {}
        self._observer: Any = None
        self._rearm = self._closed = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    def add(self, path: Path) -> None:
        """Call this before reading the file, so that no save falls in between."""
        with self._changed:
            if path not in self._stamps:
                self._stamps[path] = stamp_of(path)
                self._rearm = True
                self._changed.notify()

    def remove(self, path: Path) -> None:
        with self._changed:
            self._stamps.pop(path, None)
            self._due.pop(path, None)

    def clear(self) -> None:
        with self._changed:
            self._stamps.clear()
            self._due.clear()

    def in_flux(self, paths: Iterable[Path]) -> bool:
        """Whether any of them is being written. `on_saved` will follow."""
        return bool(self._due) and any(path in self._due for path in paths)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if threading.current_thread() is not self._thread:
            self._thread.join()

    def dispatch(self, event: Any) -> None:
        """Called by watchdog."""
        kind = event.event_type
        for path in self._aliases.get(event.dest_path or event.src_path, ()):
            if kind in ("closed", "moved"):
                self._settle(path)
            else:
                self._expect(path, _OPEN_SECONDS if kind == "modified" else _QUIET_SECONDS)

    def _expect(self, path: Path, seconds: float) -> None:
        with self._changed:
            if path in self._stamps:
                self._due[path] = time.monotonic() + seconds
                if seconds < _POLL_SECONDS:
                    self._changed.notify()

    def _settle(self, path: Path) -> None:
        with self._changed:
            if path not in self._stamps:
                return
            old, new = self._stamps[path], stamp_of(path)
            self._stamps[path] = new
            if not (new and new.size) and old and old.size:  # gone or empty, most likely for a moment
                self._expect(path, _EMPTY_SECONDS)
                return
            self._due.pop(path, None)
        self._on_saved(path, not (old and new) or old[:-1] != new[:-1])

    def _run(self) -> None:
        next_poll = rested = 0.0
        while True:
            with self._changed:
                moment = min([next_poll, *self._due.values(), *[rested] * self._rearm])
                if not self._closed:
                    self._changed.wait(moment - time.monotonic() if self._stamps else None)
                if self._closed:
                    break
                now = time.monotonic()
                due = [path for path, moment in self._due.items() if moment <= now]
            for path in due:
                if self._due.get(path, now + 1) <= now:
                    self._settle(path)
            if now >= next_poll or (self._rearm and now >= rested):
                self._rearm = False
                self._poll()
                self._arm()
                # With thousands of files, it looks less often, so as to take a small share of a core.
                rested = time.monotonic() + len(self._stamps) * _SECONDS_A_FILE
                next_poll = max(time.monotonic() + _POLL_SECONDS, rested)
        if self._observer:
            self._observer.stop()
            self._observer.join()

    def _poll(self) -> None:
        for path in list(self._stamps):
            stamp = stamp_of(path)
            with self._changed:
                old = self._stamps.get(path, stamp)
                is_open = self._due.get(path, 0) > time.monotonic() + _EMPTY_SECONDS
                if stamp != old and not is_open:
                    self._expect(path, _QUIET_SECONDS)

    def _arm(self) -> None:
        """Watch the folder of each path and of its real path, anew if that folder has been replaced."""
        aliases: dict[str, list[Path]] = {}
        real_folder = cache(os.path.realpath)
        for path in list(self._stamps):
            beside = str(Path(real_folder(path.parent), path.name))
            for alias in {beside, os.path.realpath(path) if os.path.islink(beside) else beside}:  # noqa: PTH114
                aliases.setdefault(alias, []).append(path)
        self._aliases = aliases
        folders = {str(folder): s.inode for folder in {Path(a).parent for a in aliases} if (s := stamp_of(folder))}
        if not folders and not self._observer:
            return
        from watchdog import events

        self._observer = self._observer or _start_observer()
        alive = {emitter.watch for emitter in self._observer.emitters if emitter.is_alive()}
        for folder, (watch, inode) in list(self._watches.items()):
            if folders.get(folder) != inode or (watch and watch not in alive):
                del self._watches[folder]
                with suppress(KeyError, OSError):
                    self._observer.unschedule(watch)
        kinds = [events.FileClosedEvent, events.FileMovedEvent, events.FileModifiedEvent, events.FileCreatedEvent]
        for folder in folders.keys() - self._watches.keys():
            self._watches[folder] = None, folders[folder]
            with suppress(OSError):  # out of watches, perhaps; polling still sees every save
                self._watches[folder] = self._observer.schedule(self, folder, event_filter=kinds), folders[folder]


def _start_observer() -> Any:
    from watchdog.observers import Observer

    if sys.platform == "linux":
        from watchdog.observers.inotify_move_event_grouper import InotifyMoveEventGrouper

        InotifyMoveEventGrouper.delay = 0.01  # else a file moved out of the folder holds all events back for 0.5 s
    observer = Observer()
    observer.start()
    return observer
