"""Child processes, kept between jobs."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from builder_api.sandbox.process import ChildGoneError, ChildProcess

_LOAN_SECONDS = 0.15  # that a build waits for its warmest child, which is far quicker than the spare


class Pool:
    def __init__(self, start: Callable[[], ChildProcess], most_idle: int) -> None:
        self._start, self._most_idle = start, most_idle
        self._idle: list[ChildProcess] = []  # the last is the warmest
        self._busy: set[ChildProcess] = set()
        self._lent: ChildProcess | None = None
        self._waiting = 0
        self._lock = threading.Condition()
        self.lender: Pool | None = None
        """While that pool has nothing to do, its warmest child does this one's jobs."""
        self.is_closed = False

    @property
    def count(self) -> int:
        return len(self._idle) + len(self._busy)

    @contextmanager
    def borrow(self) -> Iterator[ChildProcess]:
        """A child that is ready. It is kept afterwards unless the job raised, since it may then be mid-sentence."""
        loan = self.lender._lend() if self.lender and not self.is_closed else None
        owner, child = loan or (self, self._take())
        try:
            child.wait_until_ready()
            yield child
        except BaseException:
            child.close()
            raise
        finally:
            owner._take_back(child)

    def fill(self, count: int) -> None:
        """Start children until there are `count`, so that a killed one is replaced without a wait."""
        with self._lock, suppress(ChildGoneError):
            self._bury()
            while self.count < count and not self.is_closed:
                self._idle.insert(0, self._start())

    def close(self) -> None:
        with self._lock:
            self.is_closed = True
            children, self._idle = [*self._idle, *self._busy], []
        for child in children:
            child.close()

    def _take(self) -> ChildProcess:
        with self._lock:
            self._waiting += 1
            self._lock.wait_for(lambda: not self._lent, _LOAN_SECONDS)
            self._waiting -= 1
            if self.is_closed:
                raise ChildGoneError("was not started, since the library is closed", "")
            self._bury()
            self._busy.add(child := self._idle.pop() if self._idle else self._start())
            return child

    def _lend(self) -> "tuple[Pool, ChildProcess] | None":
        with self._lock:
            self._bury()
            if self._busy or self._waiting or not self._idle:
                return None
            self._lent = child = self._idle.pop()
            self._busy.add(child)
            return self, child

    def _take_back(self, child: ChildProcess) -> None:
        with self._lock:
            self._busy.discard(child)
            if child.is_alive and len(self._idle) < self._most_idle and not self.is_closed:
                self._idle.append(child)
            else:
                child.close()
            if child is self._lent:
                self._lent = None
                self._lock.notify_all()

    def _bury(self) -> None:
        for child in [child for child in self._idle if not child.is_alive]:
            self._idle.remove(child)
            child.close()
