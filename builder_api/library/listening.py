"""Calling a client's listeners, on the thread that it chooses."""

import logging
import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

log = logging.getLogger("builder_api")

Deliver: TypeAlias = Callable[[Callable[[], None]], object]
"""Given each call to make. `ListenerQueue.put` and an asyncio loop's `call_soon_threadsafe` are such functions."""


class _Thread(threading.local):
    is_listening = False


this_thread = _Thread()


def at_once(call: Callable[[], None]) -> None:
    call()


def check_deliver(deliver: Deliver) -> Deliver:
    if not callable(deliver):
        raise TypeError(f"deliver must be a function, such as a ListenerQueue's put, not {deliver!r}.")
    return deliver


class Listener:
    def __init__(self, function: Callable[..., object], deliver: Deliver) -> None:
        self.function: Callable[..., object] | None = function
        """None once it has been dismissed."""
        self._deliver = check_deliver(deliver)

    def tell(self, *news: str) -> None:
        try:
            self._deliver(_Call(self, news))
        except Exception:  # such as a loop that has been closed
            log.exception("A listener's call could not be delivered.")

    def dismiss(self) -> None:
        self.function = None


@dataclass(frozen=True, slots=True)
class _Call:
    """Those with the same news are equal, so that a queue can tell a repeat."""

    listener: Listener
    news: tuple[str, ...]

    def __call__(self) -> None:
        before, this_thread.is_listening = this_thread.is_listening, True
        try:
            if function := self.listener.function:
                function(*self.news)
        except Exception:  # a client's mistake must not stop the builds
            log.exception("A listener failed.")
        finally:
            this_thread.is_listening = before


class ListenerQueue:
    """Listeners' calls, held for a game loop: pass `deliver=queue.put` to the library, and `drain()` each frame.

    A call that is already waiting is not added again, so the queue stays small however seldom it is drained.
    """

    def __init__(self) -> None:
        # No lock: each step is atomic, and a frame must never wait for one of the library's threads.
        self._calls: OrderedDict[Callable[[], None], None] = OrderedDict()

    def put(self, call: Callable[[], None]) -> None:
        self._calls[call] = None

    def drain(self, seconds: float = math.inf) -> int:
        """Make the waiting calls, here and in order, and count them. After `seconds`, the rest wait for next time."""
        deadline, count = time.perf_counter() + seconds, 0
        with suppress(KeyError):  # another thread has drained it
            for _ in range(len(self._calls)):
                self._calls.popitem(last=False)[0]()
                count += 1
                if time.perf_counter() >= deadline:
                    break
        return count

    def __len__(self) -> int:
        return len(self._calls)
