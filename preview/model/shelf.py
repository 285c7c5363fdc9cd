"""The scripts of a media root, each with a card that a process of its own fills in."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from builder_api.core import limits
from builder_api.core.memo import ByteCache
from preview.model.catalogue import Entry

_INDEXER = (sys.executable, "-P", "-m", "preview.model.indexer")
_ICON_BUDGET = 4 * limits.MB
_ENDING_SECONDS = 1
_GIVING_WAY_SECONDS = 0.15  # for a usual build and its first frame


class Card(NamedTuple):
    state: Literal["waiting", "slow", "built", "failed"] = "waiting"
    docstring: str = ""
    description: str = ""
    """Or, after a failure, the error."""


class News(NamedTuple):
    """From the indexer."""

    entries: list[Entry] | None = None
    cards: tuple[tuple[str, Card], ...] = ()
    icons: tuple[tuple[str, bytes], ...] = ()
    """As PNG, and only for scripts that are in view."""


class Shelf:
    """Building would hold this process's interpreter lock, and so delay saves. Here only small messages arrive.

    `on_news` is called on another thread. All else but `give_way` is for one thread.
    """

    def __init__(self, root: Path, scripts: Path, on_news: Callable[[], None]) -> None:
        self.root, self.scripts, self._on_news = root, scripts, on_news
        self.entries: list[Entry] | None = None
        self.cards: dict[str, Card] = {}
        self.icons: ByteCache[bytes] = ByteCache(_ICON_BUDGET)
        self.has_failed = False
        self._process: subprocess.Popen[bytes] | None = None
        self._news: queue.SimpleQueue[tuple[object, News | None]] = queue.SimpleQueue()
        self._wishes: queue.SimpleQueue[list[str] | None] = queue.SimpleQueue()
        self._wished: list[str] = []
        self._leaving: list[subprocess.Popen[bytes]] = []
        self._held = threading.Lock()

    def start(self) -> None:
        if self._process:
            return
        self._process = process = subprocess.Popen(
            [*_INDEXER, self.root, self.scripts],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=None if sys.platform == "win32" else 0,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
        )
        self._wishes, self.has_failed = queue.SimpleQueue(), False
        self._wishes.put(self._wished)
        threading.Thread(target=self._listen, args=[process], name="shelf", daemon=True).start()
        threading.Thread(target=_tell, args=[process, self._wishes], name="shelf", daemon=True).start()

    def stop(self) -> None:
        """The cards stay. The indexer stores what it has, and ends."""
        if self._process:
            self._leaving = [*(old for old in self._leaving if old.returncode is None), self._process]
            self._process = None
            self._wishes.put(None)

    def close(self) -> None:
        self.stop()
        for process in self._leaving:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_ENDING_SECONDS)
            process.kill()

    def give_way(self) -> None:
        """Hold the indexer and its workers for a moment. Even at idle priority, they take caches and memory's speed."""
        if sys.platform != "win32" and (process := self._process) and self._held.acquire(blocking=False):

            def send(number: int) -> None:
                with suppress(OSError):  # all have ended
                    if process.returncode is None:
                        os.killpg(process.pid, number)

            def go_on() -> None:
                send(signal.SIGCONT)
                self._held.release()

            send(signal.SIGSTOP)
            timer = threading.Timer(_GIVING_WAY_SECONDS, go_on)
            timer.daemon = False  # it must run, even if the program is ending
            timer.start()

    def wish_for(self, names: list[str]) -> None:
        """Those in view: they are built first, and their icons are sent."""
        if names != self._wished:
            self._wished = names
            if self._process:
                self._wishes.put(names)

    def take_news(self) -> set[str]:
        """Bring the entries, the cards and the icons up to date. Returns the names whose cards or icons are new."""
        changed: set[str] = set()
        while not self._news.empty():
            sender, news = self._news.get()
            if sender is not self._process:
                continue
            if news is None:
                self.has_failed = True
                continue
            if news.entries is not None:
                self.entries = news.entries
                self.cards = {it.name: self.cards[it.name] for it in news.entries if it.name in self.cards}
            self.cards.update(news.cards)
            for name, icon in news.icons:
                self.icons.put(name, icon, len(icon))
            changed.update(name for name, _ in (*news.cards, *news.icons))
        return changed

    def card(self, name: str) -> Card:
        return self.cards.get(name) or Card()

    def matching(self, query: str) -> list[Entry]:
        """Those with every word somewhere. The name counts for more than the folder, and that more than the text."""
        if not (words := query.casefold().split()):
            return self.entries or []

        def has_all(texts: Iterable[str]) -> bool:
            text = " ".join(texts).casefold()
            return all(word in text for word in words)

        def rank(entry: Entry) -> tuple[bool, ...]:
            name = entry.label.rpartition("/")[2].rpartition(".")[0]
            return name.casefold() != query.casefold().strip(), not has_all([name]), not has_all([entry.label])

        return sorted((it for it in self.entries or [] if has_all([it.label, *self.card(it.name)[1:]])), key=rank)

    def _listen(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout
        with process.stdout, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._news.put((process, pickle.load(process.stdout)))  # it runs no script, so it is trusted
                if process is self._process:
                    self._on_news()
        process.wait()
        if process is self._process:
            self._news.put((process, None))
            self._on_news()


def _tell(process: subprocess.Popen[bytes], wishes: queue.SimpleQueue[list[str] | None]) -> None:
    """On a busy machine the indexer may not read for a long time, and its pipe may fill."""
    assert process.stdin
    with suppress(OSError), process.stdin:
        while (names := wishes.get()) is not None:
            if wishes.empty():
                pickle.dump(names, process.stdin)
                process.stdin.flush()
