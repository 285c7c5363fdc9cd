"""Threads that refresh subscriptions: each on one thread at a time, and once more if it changed meanwhile."""

import logging
import threading
from collections.abc import Callable

from builder_api.library.subscription import Subscription

log = logging.getLogger("builder_api")


class Scheduler:
    def __init__(self, most_threads: int, on_idle: Callable[[], None]) -> None:
        self._most_threads, self._on_idle = most_threads, on_idle
        self._waiting: dict[Subscription, None] = {}
        self._running: set[Subscription] = set()
        self._threads: list[threading.Thread] = []
        self._changed = threading.Condition()
        self._closed = False

    def submit(self, subscription: Subscription) -> None:
        with self._changed:
            if self._closed:
                return
            subscription.media.settled.clear()
            self._waiting[subscription] = None
            if len(self._threads) < min(self._most_threads, len(self._running | self._waiting.keys())):
                self._threads.append(threading.Thread(target=self._work, name="builds", daemon=True))
                self._threads[-1].start()
            self._changed.notify()

    def withdraw(self, subscription: Subscription) -> None:
        with self._changed:
            self._waiting.pop(subscription, None)
            subscription.media.settled.set()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def join(self) -> None:
        for thread in self._threads:
            if thread is not threading.current_thread():
                thread.join(5)

    def _next(self) -> Subscription | None:
        return next((waiting for waiting in self._waiting if waiting not in self._running), None)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._next())
                if self._closed or not (subscription := self._next()):
                    return
                del self._waiting[subscription]
                self._running.add(subscription)
            complete = True
            try:
                complete = subscription.refresh()
            except Exception:  # one object's trouble must not stop the others
                log.exception("Building %r failed inside Mobs.", subscription.source)
            with self._changed:
                self._running.discard(subscription)
                if complete and subscription not in self._waiting:
                    subscription.media.settled.set()
                idle = not (self._waiting or self._running)
            if idle:
                self._on_idle()
