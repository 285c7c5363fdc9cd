"""The process that fills the browser. It hears which rows are in view, and ends when its input does."""

import io
import logging
import os
import pickle
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from PIL import Image

from builder_api.core import limits
from builder_api.core.child_setup import die_with_parent, make_polite, private_pipes
from builder_api.core.text import plain
from builder_api.library import GameObject, MediaLibrary, MediaObject
from preview.model.build_queue import BuildQueue, Turn
from preview.model.card_store import CardStore, Stamps, Stored, stamp_at, stamps_of
from preview.model.catalogue import Entry, find_entries
from preview.model.shelf import Card, News

_ICON_SIDE = 96
_MOST_TEXT = 1000
_LEAST_PAUSE, _SHARE_OF_TIME = 0.5, 0.04  # between two looks at the files
_PROBE_SECONDS, _LEAST_SHARE = 0.3, 0.2
_LINGER = 10  # seconds that idle workers are kept
_DOCSTRING = re.compile(r"""(?:\s|#.*)*+[rRuU]?(\"\"\"|'''|"|')((?s:.*?))(?:\1|\Z)""")


class Indexer:
    def __init__(self, root: Path, scripts: Path, send: Callable[[News], None]) -> None:
        self._root, self._scripts, self._send = root, scripts, send
        self._store, self._queue = CardStore(root, scripts), BuildQueue()
        self._entries: dict[str, Entry] | None = None
        self._made_from: dict[str, Stamps] = {}
        self._has_icon: set[str] = set()
        self._library: MediaLibrary | None = None
        self._lock = threading.RLock()

    def run(self) -> None:
        """What is stored already goes out at the usual priority."""
        self._survey()
        make_polite(0, 19, idle=True)  # threads and processes that start from here on inherit it
        for lane in range(min(max((os.cpu_count() or 1) // 2, 2), 4)):
            threading.Thread(target=self._work, args=[lane == 0], daemon=True).start()
        cost, busy_at = 0.0, time.monotonic()
        while True:
            time.sleep(max(_LEAST_PAUSE, cost / _SHARE_OF_TIME))
            began = time.thread_time()
            self._survey()
            cost = time.thread_time() - began
            with self._lock:
                if not self._queue.is_idle:
                    busy_at = time.monotonic()
                elif self._library and time.monotonic() > busy_at + _LINGER:
                    self._library.close()
                    self._library = None

    def look_at(self, names: list[str]) -> None:
        with self._lock:
            new, self._queue.in_view = set(names).difference(self._queue.in_view), set(names)
            stored = {name: self._store.get(name) for name in new & self._has_icon}
            self._send(News(icons=tuple((name, it.icon) for name, it in stored.items() if it)))
            self._queue.add(name for name, it in stored.items() if not it)  # the cache was emptied

    def close(self) -> None:
        self._lock.acquire()  # for good: no build may report that it was cut short
        self._store.close()
        if self._library:
            self._library.close()

    def _survey(self) -> None:
        """Follow the files that were added, edited or removed."""
        entries = {entry.name: entry for entry in find_entries(self._root, self._scripts)}
        with self._lock:
            known, self._entries = self._entries, entries
            if entries != known:
                self._queue.keep_only(entries)
                self._made_from = {name: stamps for name, stamps in self._made_from.items() if name in entries}
                self._has_icon &= entries.keys()
                self._send(News(list(entries.values())))
            stamp, new = cache(stamp_at), [entry for name, entry in entries.items() if name not in (known or ())]
            for in_view in (True, False):
                self._introduce([entry for entry in new if (entry.name in self._queue.in_view) == in_view])
            made_from = list(self._made_from.items())
        # Waiting until the stamps can be trusted also keeps these builds away from the saves themselves.
        changed = ((name, now) for name, stamps in made_from if (now := stamps_of(stamps, stamp)) != stamps)
        self._queue.add([name for name, now in changed if not any(it and it.recent for it in now.values())])

    def _introduce(self, entries: Iterable[Entry]) -> None:
        cards, icons, stamp = {}, {}, cache(stamp_at)
        for entry in entries:
            if (stored := self._store.get(entry.name)) and stamps_of(stored.stamps, stamp) == stored.stamps:
                cards[entry.name], self._made_from[entry.name] = stored.card, stored.stamps
                self._has_icon.add(entry.name)
                if entry.name in self._queue.in_view:
                    icons[entry.name] = stored.icon
            else:
                cards[entry.name] = Card("waiting", _docstring(entry))
        if cards:
            self._send(News(None, tuple(cards.items()), tuple(icons.items())))
            self._queue.add(name for name, card in cards.items() if card.state == "waiting")

    def _work(self, is_patient: bool) -> None:
        while True:
            turn = self._queue.take(is_patient=is_patient)
            with self._lock:
                # With caches, thousands of scripts would fill the workers, and push the user's own parts off the disk.
                library = self._library = self._library or MediaLibrary(self._root, scripts=self._scripts, cache=False)
                media = library.request(game_object := GameObject(turn.name), ["description", "icon"])
            if is_done := self._await(turn, media):
                with self._lock:
                    sources = library.watched(game_object)
                self._deliver(turn.name, media, stamps_of(map(os.fsencode, sources)))
            library.release(game_object)
            self._queue.finish(turn, is_done=is_done)

    def _await(self, turn: Turn, media: MediaObject) -> bool:
        """False if it is to be set aside."""
        began = time.monotonic()
        deadline, is_marked = began + turn.patience, bool(turn.set_aside)
        while not media.wait(0.25):
            if media.report.is_preparing:
                deadline = time.monotonic() + turn.patience
            elif time.monotonic() > deadline:
                with self._lock:
                    if not is_marked and (entry := (self._entries or {}).get(turn.name)):
                        self._send(News(cards=((turn.name, Card("slow", _docstring(entry))),)))
                is_marked = True
                if self._queue.is_outranked(turn):
                    return False
        # The time limit goes by the clock, so on a busy machine a sound script would be called broken.
        return not (media.errors and time.monotonic() - began >= limits.BUILD_SECONDS and _is_starved())

    def _deliver(self, name: str, media: MediaObject, stamps: Stamps) -> None:
        """Failures are not stored, since one may have been bad luck."""
        icon = b"" if media.errors else _thumbnail(media)
        with self._lock:
            if not (entry := (self._entries or {}).get(name)):
                return
            text = plain((str(media.errors[0]) if media.errors else media.description)[:_MOST_TEXT])
            card, self._made_from[name] = Card("built" if icon else "failed", _docstring(entry), text), stamps
            self._has_icon.discard(name)
            if icon:
                self._has_icon.add(name)
                self._store.put(name, Stored(card, stamps, icon))
            self._send(News(None, ((name, card),), ((name, icon),) * (name in self._queue.in_view)))


def _docstring(entry: Entry) -> str:
    """Without running it, so that a search finds it before its turn comes, and even if it is broken."""
    with suppress(OSError):
        if not entry.is_model and entry.path.is_file():
            with entry.path.open(encoding="utf-8-sig", errors="replace") as file:
                found = _DOCSTRING.match(file.read(4 * _MOST_TEXT))
            return plain(found[2].strip()[:_MOST_TEXT]) if found else ""
    return ""


def _thumbnail(media: MediaObject) -> bytes:
    picture, written = Image.fromarray(media.icon.rgba8), io.BytesIO()
    picture.thumbnail((_ICON_SIDE, _ICON_SIDE), Image.Resampling.LANCZOS)
    picture.save(written, "PNG", compress_level=1)
    return written.getvalue()


def _is_starved() -> bool:
    """Whether other programs leave hardly any processor time at this priority."""
    began, used = time.monotonic(), time.thread_time()
    while (seconds := time.monotonic() - began) < _PROBE_SECONDS:
        pass
    return time.thread_time() - used < _LEAST_SHARE * seconds


def main() -> None:
    die_with_parent()  # while it is held, it cannot see its input end
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the window to handle
    logging.disable()  # a script's error belongs on its card
    incoming, outgoing = private_pipes()

    def send(news: News) -> None:
        with suppress(OSError):  # the window has gone, and the input is about to end
            pickle.dump(news, outgoing)
            outgoing.flush()

    def end_on_a_fault(fault: threading.ExceptHookArgs) -> None:
        threading.__excepthook__(fault)
        os._exit(1)

    threading.excepthook = end_on_a_fault  # or the list would wait for ever
    indexer = Indexer(Path(sys.argv[1]), Path(sys.argv[2]), send)
    with suppress(EOFError, pickle.UnpicklingError):
        indexer.look_at(pickle.load(incoming))
        threading.Thread(target=indexer.run, daemon=True).start()
        while True:
            indexer.look_at(pickle.load(incoming))
    indexer.close()
    os._exit(0)


if __name__ == "__main__":
    main()
