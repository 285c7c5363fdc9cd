"""Building and drawing the cells of a crowd or a grid, on threads of its own."""

import logging
import os
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from builder_api.core import limits
from builder_api.core.keys import content_key
from builder_api.core.parameters import Value, accepted
from builder_api.library import BuildError, MediaLibrary
from builder_api.library.builder import CancelledError
from builder_api.library.media_library import Snapshot
from builder_api.render.camera import Camera
from preview.model.lineup import Crowd, Lineup, Plan, Values, crowd_lineup, grid_lineup, named
from preview.model.portraits import Portrait, portray

log = logging.getLogger("builder_api")

Outcome: TypeAlias = Portrait | BuildError
Room: TypeAlias = tuple[int, int]

_CORES = min(os.cpu_count() or 1, 8)
_SHORT_BUILD = 0.1  # seconds; stopping one may cost the worker, with all that it remembers
_SLOW_BUILD, _STUCK_BUILD = 0.15, 4.0
_GLANCE = 0.03


class Order(NamedTuple):
    plan: Plan
    appearance: Mapping[str, Value]
    view: Camera
    room: Callable[[Lineup], Room]
    """How many pixels a portrait gets."""


class Progress(NamedTuple):
    lineup: Lineup = Lineup()
    outcomes: tuple[Outcome | None, ...] = ()
    """For each cell. None is still to come."""
    error: BuildError | None = None
    """Why there is no newer lineup."""
    is_current: bool = False
    """Whether the lineup answers the last order, with the files as they are now."""

    @property
    def is_complete(self) -> bool:
        return bool(self.error) or (self.is_current and all(it is not None for it in self.outcomes))


def own_library(path: Path, media_root: Path | None) -> tuple[MediaLibrary, str]:
    """Variations are seldom wanted again, so they stay off the disk."""
    return MediaLibrary.for_script(path, media_root, memory_budget=96 * limits.MB, disk_budget=0)


class Muster:
    """The newest order wins, and keeps the portraits that it shares with the last. Any thread may call it.

    `must_wait` holds all work back, and stops long builds, which are made again later.
    """

    def __init__(
        self,
        library: MediaLibrary,
        script: str,
        *,
        on_progress: Callable[[], object] = lambda: None,
        on_file: Callable[[Path], None] = lambda _: None,
        on_built: Callable[[Snapshot], None] = lambda _: None,
        must_wait: Callable[[], bool] = lambda: False,
    ) -> None:
        self.progress = Progress()
        self._library, self._script = library, script
        self._on_progress, self._on_file, self._on_built, self._must_wait = on_progress, on_file, on_built, must_wait
        self._changed = threading.Condition()
        self._order: Order | None = None
        self._round = self._planned = self._saves = 0
        self._cells: dict[str, Callable[[], Outcome]] = {}  # the work for each that is wanted, by its key
        self._keys: list[str] = []
        self._done: dict[str, Outcome] = {}
        self._taken: set[str] = set()
        self._slow_in_a_row = self._building = 0
        # A worker's first build is dear, so the last core gets one only if the drawing leaves it idle.
        self._most_building = max(_CORES - 1, 1)
        self._easels = threading.Semaphore(max(_CORES // 4, 1))
        self._is_closed = False
        for _ in range(_CORES + 1):
            threading.Thread(target=self._work, name="muster", daemon=True).start()

    def order(self, order: Order | None) -> None:
        """None stops the work."""
        with self._changed:
            if not (order and self._order and order.plan == self._order.plan):
                self._drop_cells()
            self._order = order
            self._start_round()

    def start_again(self) -> None:
        """A file has changed."""
        with self._changed:
            self._saves += 1
            self._drop_cells()
            self._start_round()

    def warm_up(self, draw: Callable[[], object]) -> None:
        """Have the process that draws start while the first cell is being built."""

        def work() -> None:
            with self._easels, suppress(BuildError):  # each cell will say so
                draw()

        threading.Thread(target=work, name="muster", daemon=True).start()

    def wait(self) -> Progress:
        with self._changed:
            self._changed.wait_for(lambda: self.progress.is_complete or self._is_closed)
            return self.progress

    def close(self) -> None:
        with self._changed:
            self._is_closed, self._cells = True, {}
            self._changed.notify_all()

    def _drop_cells(self) -> None:
        self._cells, self.progress = {}, self.progress._replace(outcomes=(None,) * len(self.progress.outcomes))

    def _start_round(self) -> None:
        self._round += 1
        self._publish(self.progress._replace(error=None, is_current=False))

    def _publish(self, progress: Progress) -> None:
        self.progress = progress
        self._changed.notify_all()
        self._on_progress()

    def _work(self) -> None:
        while True:
            with self._changed:
                while not self._is_closed and (not (job := self._next()) or self._must_wait()):
                    self._changed.wait(_GLANCE if job else None)
                if self._is_closed or not job:
                    return
                key, work = job
                self._taken.add(key)
                self._building += 1
            try:
                work()
            finally:
                with self._changed:
                    self._taken.discard(key)
                    self._changed.notify_all()

    def _next(self) -> tuple[str, Callable[[], None]] | None:
        if self._order is None or self._building >= self._most_building:
            return None
        if self._planned != self._round:
            return None if "" in self._taken else ("", partial(self._plan, self._order, self._round))
        key = next((key for key in self._cells if key not in self._done and key not in self._taken), None)
        return None if key is None else (key, partial(self._fill, key, self._cells[key]))

    def _plan(self, order: Order, number: int) -> None:
        made = self._attempt(partial(self._lineup, order, lambda: number != self._round))
        with self._changed:
            if number != self._round or made is None:
                return
            self._planned = number
            if isinstance(made, BuildError):
                self._drop_cells()
                self._publish(self.progress._replace(error=made))
                return
            view, room = order.view, order.room(made)
            self._keys = [content_key(cell, view.yaw, view.pitch, room, self._saves) for cell in made.cells]
            pairs = zip(self._keys, made.cells, strict=True)
            self._cells = {key: partial(self._portray, key, cell, view, room) for key, cell in pairs}
            self._done = {key: outcome for key, outcome in self._done.items() if key in self._cells}
            self._publish(Progress(made, tuple(map(self._done.get, self._keys)), is_current=True))

    def _fill(self, key: str, work: Callable[[], Outcome]) -> None:
        outcome = self._attempt(work)
        with self._changed:
            if outcome is not None and key in self._cells:
                self._done[key] = outcome
                self._publish(self.progress._replace(outcomes=tuple(map(self._done.get, self._keys))))

    def _attempt(self, work: Callable[[], Any]) -> Any:
        """Its result, its error, or None if it was stopped."""
        try:
            return work()
        except CancelledError:
            return None
        except BuildError as error:
            return error
        except Exception as error:  # nobody must be left waiting
            if not self._is_closed:
                log.exception("A variation of %r failed inside Mobs.", self._script)
            return BuildError(f"Mobs failed: {error!r}", self._script)

    def _lineup(self, order: Order, is_stale: Callable[[], bool]) -> Lineup:
        plan, options = order.plan, self._options(is_stale)
        try:
            parameters = self._library.builder(self._script, **options).outline.parameters
            appearance = accepted(parameters, order.appearance)
            if not isinstance(plan, Crowd):
                return grid_lineup(plan, self._script, parameters, appearance)
            plan = plan._replace(locked=tuple(named(name, self._script, parameters).name for name in plan.locked))
            roll = partial(self._library.roll, self._script, appearance=appearance, locked=plan.locked, **options)
            return crowd_lineup(plan, roll, parameters)
        finally:
            self._end_build(0)

    def _portray(self, key: str, values: Values, view: Camera, room: Room) -> Outcome:
        seconds = 0.0
        try:
            options = self._options(lambda: key not in self._cells or self._planned != self._round)
            parts, report = snapshot = self._library.snapshot(self._script, ["mesh", "texture"], values, **options)
            seconds = sum(it.seconds for it in report.status.values() if it.state == "built")
        finally:
            self._end_build(seconds)
        self._on_built(snapshot)
        if report.errors:
            return report.errors[0]
        with self._easels:
            while key in self._cells and self._must_wait():
                time.sleep(_GLANCE)
            if key not in self._cells:
                raise CancelledError
            return portray(self._library, parts["mesh"], parts["texture"], view, room)

    def _options(self, is_stale: Callable[[], bool]) -> dict[str, Any]:
        def is_unwanted(_part: str, seconds: float) -> bool:
            if seconds > _STUCK_BUILD:
                self._use_all_cores()
            return seconds > _SHORT_BUILD and (is_stale() or self._must_wait())

        return {"is_unwanted": is_unwanted, "on_file": self._on_file}

    def _end_build(self, seconds: float) -> None:
        with self._changed:
            self._building -= 1
            self._slow_in_a_row = self._slow_in_a_row + 1 if seconds > _SLOW_BUILD else 0
            if self._slow_in_a_row > 1:
                self._use_all_cores()
            self._changed.notify_all()

    def _use_all_cores(self) -> None:
        with self._changed:
            if self._most_building < _CORES:
                self._most_building = _CORES
                self._changed.notify_all()
