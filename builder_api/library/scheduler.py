"""Threads that run tasks, nearest first, in lanes, so that what is slow or hangs holds up nothing that is quick."""

import heapq
import itertools
import logging
import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from builder_api.core import limits

log = logging.getLogger("builder_api")


class Lane(NamedTuple):
    kind: str
    script: str = ""


QUICK, SLOW, DRAWING = Lane("quick"), Lane("slow"), Lane("drawing")
ANIMATING = Lane("animating")  # for sprites with their clips, each of which may take as long as a hundred icons
DOUBTFUL = Lane("doubtful")  # for trying other values on a part that is overdue at some
OVERDUE = "overdue"  # the kind of each script's own lane, for builds that take far longer than was expected

_LONGEST_STREAK = 4

_Entry: TypeAlias = tuple[float, int, "Task"]


class Crew:
    """The tasks of one object. `settled` is set while none of them has anything to do."""

    def __init__(self, settled: threading.Event) -> None:
        self.settled = settled
        self.distance = 0.0
        self.unfinished: set[Task] = set()


class Task:
    """It runs on one thread at a time, and once more if it was submitted meanwhile."""

    def __init__(self, crew: Crew) -> None:
        self.crew = crew
        self.lane: Lane | None = None
        """The one that it is running in."""
        self.wants: Lane | None = None
        """The one that it is waiting for."""
        self.due = 0.0
        self.entry: _Entry | None = None
        self.streak = 0
        """How many times in a row it has finished while others were waiting."""

    def run(self) -> bool:
        """False if it is unfinished, and something will submit it again."""
        raise NotImplementedError


class Scheduler:
    def __init__(self, width: int, on_idle: Callable[[], None], *, is_polite: bool = False) -> None:
        self._is_polite = is_polite
        half = max(width // 2, 1)
        self._widths = {QUICK.kind: width, SLOW.kind: width, OVERDUE: width}
        self._widths |= {lane.kind: half for lane in (DRAWING, ANIMATING, DOUBTFUL)}
        self._most_overdue, self._on_idle = width + limits.OVERDUE_BUILDS, on_idle
        # Heaps, by distance and by time. An entry that is no longer its task's own is passed over.
        self._queues: dict[Lane, list[_Entry]] = {}
        self._delayed: list[_Entry] = []
        self._order, self._waiting, self._stale = itertools.count(), 0, 0
        self._running: Counter[Lane] = Counter()
        self._threads: list[threading.Thread] = []
        self._idle, self._closed = 0, False
        self._changed = threading.Condition(threading.Lock())

    def submit(self, task: Task, delay: float = 0.0, lane: Lane = QUICK) -> None:
        """The earliest time that was asked for holds, so that a stream of changes cannot put a task off for ever."""
        due = time.monotonic() + delay if delay > 0 else 0.0
        with self._changed:
            if self._closed or (task.wants == QUICK and (task.due <= due or lane != QUICK)):
                return
            if not task.crew.unfinished:
                task.crew.settled.clear()
            task.crew.unfinished.add(task)
            task.wants, task.due = lane, due
            if not task.lane:
                self._enqueue(task)
            if not self._threads:
                self._add_thread()

    def set_distance(self, crew: Crew, distance: float) -> None:
        crew.distance = distance
        for task in tuple(crew.unfinished):
            if (entry := task.entry) and not task.due and entry[0] != distance:
                with self._changed:
                    if task.entry:
                        self._enqueue(task)

    def move(self, task: Task, lane: Lane) -> bool:
        """Take a running task into another lane, if that has room and nobody nearer is waiting for it."""
        with self._changed:
            first = self._first(self._queues.get(lane, []))
            if not (task.lane and self._has_room(lane)) or (first and first[0] < task.crew.distance):
                return False
            self._leave(task)
            task.lane = lane
            self._running[lane] += 1
            if self._waiting:
                self._changed.notify()
            return True

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def join(self) -> None:
        for thread in self._threads:
            if thread is not threading.current_thread():
                thread.join(5)

    def _enqueue(self, task: Task) -> None:
        assert task.wants
        self._stale += bool(task.entry)
        self._waiting += not task.entry
        task.entry = task.due or task.crew.distance, next(self._order), task
        queue = self._delayed if task.due else self._queues.setdefault(task.wants, [])
        heapq.heappush(queue, task.entry)
        if (queue[0] is task.entry if task.due else self._has_room(task.wants)) or self._is_littered():
            self._changed.notify()

    def _has_room(self, lane: Lane) -> bool:
        if (
            lane.kind == OVERDUE
            and sum(n for it, n in self._running.items() if it.kind == OVERDUE) >= self._most_overdue
        ):
            return False
        return self._running[lane] < self._widths[lane.kind]

    def _is_littered(self) -> bool:
        return self._stale > 2 * self._waiting + 1000

    def _first(self, queue: list[_Entry]) -> _Entry | None:
        while queue and queue[0] is not queue[0][2].entry:
            heapq.heappop(queue)
            self._stale -= 1
        return queue[0] if queue else None

    def _leave(self, task: Task) -> None:
        assert task.lane
        self._running[task.lane] -= 1
        if not self._running[task.lane]:
            del self._running[task.lane]
        task.lane = None

    def _take(self) -> Task | None:
        while (first := self._first(self._delayed)) and first[0] <= time.monotonic():
            first[2].due = 0.0
            self._enqueue(first[2])
        if self._is_littered():
            for queue in (self._delayed, *self._queues.values()):
                queue[:] = sorted(entry for entry in queue if entry is entry[2].entry)
            self._stale = 0
        self._queues = {lane: queue for lane, queue in self._queues.items() if self._first(queue)}
        if not (ready := [(queue[0], lane) for lane, queue in self._queues.items() if self._has_room(lane)]):
            return None
        lane = min(ready)[1]
        task = self._in_turn(self._queues[lane])
        self._stale += 1
        task.lane, task.wants, task.entry = lane, None, None
        self._running[lane] += 1
        self._waiting -= 1
        return task

    def _in_turn(self, queue: list[_Entry]) -> Task:
        """The nearest. But near objects that never stop changing must not keep the rest waiting for ever."""
        task = queue[0][2]
        if task.streak < _LONGEST_STREAK:
            return task
        task.streak = 0
        return min((entry for entry in queue if entry is entry[2].entry), key=itemgetter(1))[2]

    def _add_thread(self) -> None:
        self._idle += 1
        self._threads.append(threading.Thread(target=self._work, name="builds", daemon=True))
        self._threads[-1].start()

    def _next(self) -> Task | None:
        with self._changed:
            while not self._closed:
                if task := self._take():
                    self._idle -= 1
                    if not self._idle:  # one always stands by, so that no client's call has to start a thread
                        self._add_thread()
                    elif self._waiting:
                        self._changed.notify()
                    return task
                self._changed.wait(self._delayed[0][0] - time.monotonic() if self._delayed else None)
        return None

    def _work(self) -> None:
        if self._is_polite and sys.platform == "linux":
            # This thread, and the workers that it starts, then never take a core from the client when they wake.
            with suppress(OSError):
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        while self._run_next():
            pass

    def _run_next(self) -> bool:
        if not (task := self._next()):
            return False
        is_finished = True
        try:
            is_finished = task.run()
        except Exception:  # one object's trouble must not stop the others
            log.exception("Building %r failed inside Mobs.", task)
        with self._changed:
            self._leave(task)
            self._idle += 1
            task.streak = task.streak + is_finished if any(map(self._first, self._queues.values())) else 0
            if task.wants:
                self._enqueue(task)
            elif is_finished:
                task.crew.unfinished.discard(task)
                if not task.crew.unfinished:
                    task.crew.settled.set()
            is_idle = not (self._waiting or self._running)
        if is_idle:
            self._on_idle()
        return True
