"""Seeing jobs through with a child process: serving what it asks for, and stopping it in time."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from builder_api.core.errors import TraceLine
from builder_api.library.files import FileView
from builder_api.library.pool import Pool
from builder_api.library.sharing import Flight
from builder_api.library.workshop import CancelledError, Patron, Workshop
from builder_api.sandbox import wire
from builder_api.sandbox.messages import Done, Failure, Job, NeedFile, NeedKernel, NeedPart, Read, Ready, Supply
from builder_api.sandbox.process import ChildGoneError, ChildProcess
from builder_api.script.parts import OUTLINE, PARTS, RENDERED

_MOST_FILES = 10_000
_MOST_PREPARING = 300  # seconds that a round of builds may spend on kernels, free of charge


class Conversation:
    """A part that another calls is built by the worker that waits for it, so jobs nest."""

    def __init__(self, workshop: Workshop, view: FileView, patron: Patron) -> None:
        self._shop, self._view, self._patron = workshop, view, patron
        self.stack: list[Flight] = []
        self.child: ChildProcess | None = None
        self._has_answered = self._is_cancelled = self._is_late = False
        self._progress = 0.0  # the age of a sprite when its last frame was finished
        self._preparing_until, self._preparing_left = 0.0, float(_MOST_PREPARING)

    def run(self, job: Job, payload: wire.Chunks, supply: Callable[[str], tuple[Supply, bytes]]) -> tuple[Done, bytes]:
        """The job of the flight on top of the stack. `supply` gives the parts that it calls."""
        is_drawn, is_outermost = job.part.endswith(RENDERED), self.child is None
        pool = self._shop.renderers if is_drawn else self._shop.workers
        for is_first_try in (is_outermost, False):
            if is_outermost:
                self._has_answered, self._is_cancelled, self._is_late, self._progress = False, False, False, 0.0
            try:
                done, built = self._converse(pool, job, payload, supply)
                break
            except ChildGoneError as gone:
                done, built = Done(failure=self._failure_of(gone)), b""
                # It may have died while it was idle, through no fault of this script.
                if not is_first_try or self._has_answered or self._is_cancelled or self._is_late:
                    break
        if self._is_cancelled:
            raise CancelledError
        if self._is_late:
            subject, doubt = (
                ("One frame of the picture", "") if is_drawn else ("The build", " Is there an endless loop?")
            )
            message = f"{subject} took more than its limit of {self._shop.timeout:g} s.{doubt}"
            done.failure = Failure(message, done.failure.trace if done.failure else ())
        return done, built

    @contextmanager
    def not_counted(self) -> Iterator[None]:
        """Time that the part in progress is not charged for."""
        flight, began = self.stack[-1] if self.stack else None, time.monotonic()
        try:
            yield
        finally:
            if flight:
                flight.started += time.monotonic() - began

    def _converse(
        self, pool: Pool, job: Job, payload: wire.Chunks, supply: Callable[[str], tuple[Supply, bytes]]
    ) -> tuple[Done, bytes]:
        flight = self.stack[-1]
        with ExitStack() as stack:
            if (child := self.child) is None:
                with self.not_counted():
                    child = self.child = stack.enter_context(pool.borrow())
                stack.callback(setattr, self, "child", None)
                stack.enter_context(child.supervised(self._should_stop))
            child.send(job, payload)
            while True:
                message, received = child.receive()
                self._has_answered = True
                match message:
                    case Done():
                        if message.spent:
                            stack.callback(child.close)
                        return message, received
                    case Read():
                        for waiting in self.stack:
                            waiting.note_reads([message.name])
                    case Ready():
                        self._progress = flight.seconds if job.part.endswith(RENDERED) else 0.0
                    case NeedFile() if len(flight.files) < _MOST_FILES:
                        content = self._view.read(file := (message.area, message.path))
                        flight.files[file] = content.key
                        _answer(child, message.have, Supply(content.key, failure=content.failure), content.data)
                    case NeedPart() if message.part in PARTS and job.part != OUTLINE:
                        _answer(child, message.have, *self._supplied(supply, message.part))
                    case NeedKernel() if self._preparing_left > 0:
                        self._prepare(child, message.name)
                    case _:
                        raise child.dismiss(f"spoke out of turn, or asked for more than {_MOST_FILES:,} files")

    def _supplied(self, supply: Callable[[str], tuple[Supply, bytes]], part: str) -> tuple[Supply, bytes]:
        try:
            return supply(part)
        except CancelledError:  # the worker is let finish its sentence, which keeps it and its caches
            self._is_cancelled = True
            return Supply(failure=Failure("The build was cancelled.")), b""

    def _prepare(self, child: ChildProcess, kernel: str) -> None:
        """No save cuts this short, since the next build would only begin it again."""
        self._preparing_until = time.monotonic() + self._preparing_left
        try:
            with self.not_counted():
                child.send(Supply(), [self._shop.kernels.get(kernel, lambda: self._patron.preparing(True))])
                if not isinstance(child.receive()[0], Ready):
                    raise child.dismiss("spoke out of turn")
        finally:
            self._preparing_until, self._preparing_left = 0.0, self._preparing_until - time.monotonic()
            self._patron.preparing(False)

    def _should_stop(self) -> bool:
        if time.monotonic() < self._preparing_until:
            return False
        for flight in self.stack[-1:]:
            if not (self._is_cancelled or self._is_late):
                self._is_cancelled = self._patron.should_stop(flight)
                self._is_late = not self._is_cancelled and flight.seconds - self._progress > self._shop.timeout
        return self._is_cancelled or self._is_late

    def _failure_of(self, gone: ChildGoneError) -> Failure:
        if self._shop.workers.is_closed:
            return Failure("The library was closed during the build.")
        trace = tuple(TraceLine(file, line) for file, line in gone.script_lines()[:1])
        reason = gone.last_words.strip().splitlines()[-1:] if "Traceback (most" in gone.last_words else []
        return Failure(" ".join([f"The process for this build {gone}.", *reason]), trace)


def _answer(child: ChildProcess, have: str, supply: Supply, data: bytes) -> None:
    child.send(supply, [] if supply.key == have else [data])
