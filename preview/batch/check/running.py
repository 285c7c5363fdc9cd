"""Checking many scripts at once, here or on a cluster."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence

from builder_api.library import AppearanceError
from preview.batch.check.findings import Options, Verdict
from preview.batch.check.survey import OUT_OF_TIME, STOPPED, Task, Watch, check_script
from preview.batch.check.targets import Target
from preview.batch.jobs import Runner, Site

_GRACE = 3.0  # seconds that a script has to hand in what it found, once it should stop


class Check:
    """With fewer scripts than cores, each script is built on several. `share` and `stop` are for any thread."""

    def __init__(
        self,
        targets: Sequence[Target],
        options: Options,
        *,
        time_limit: float = float("inf"),
        cores: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.targets, self._options, self._time_limit = targets, options, time_limit
        self._cores, self._scheduler = cores or os.cpu_count() or 1, scheduler
        self._stop = threading.Event()
        self._watches = [Watch(self._stop) for _ in targets]
        self._ends_at = float("inf")

    @property
    def share(self) -> float:
        """How much is done, from 0 to 1."""
        return sum(watch.share for watch in self._watches) / max(len(self._watches), 1)

    def stop(self) -> None:
        self._stop.set()
        self._ends_at = min(self._ends_at, time.time() + _GRACE)

    def verdicts(self, tick: Callable[[], object] = lambda: None) -> Iterator[tuple[Target, Verdict]]:
        """One for every script, as each is finished. `tick` is called several times a second meanwhile."""
        deadline = time.time() + self._time_limit
        self._ends_at = min(self._ends_at, deadline + _GRACE)
        lanes = 1 if self._scheduler else -(-self._cores // max(len(self.targets), 1))
        waiting: dict[Task, tuple[Target, Watch]] = {}

        def is_over() -> bool:
            tick()
            return time.time() > self._ends_at

        with Runner(self._scheduler, threads=self._cores) as runner:
            for target, watch in zip(self.targets, self._watches, strict=True):
                named = target.path.absolute() if target.is_named else None
                task = Task(target.name, self._options, named, lanes, deadline, None if self._scheduler else watch)
                waiting[task] = target, watch
                # Thousands of variations would push all that is of use out of the disk cache.
                site = Site(target.root, target.scripts, self._options.timeout, disk_budget=0)
                runner.submit(site, check_script, task)
            try:
                for task, verdict, error in runner.outcomes(is_over):
                    if isinstance(error, AppearanceError):
                        raise error
                    target, watch = waiting.pop(task)
                    watch.share = 1
                    yield target, verdict or Verdict(cut_short=f"the check broke off ({type(error).__name__}: {error})")
                reason = STOPPED if self._stop.is_set() else OUT_OF_TIME
            finally:
                self._stop.set()
        for target, _ in waiting.values():
            yield target, Verdict(cut_short=reason)
