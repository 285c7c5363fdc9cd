"""Running jobs on all of this machine's cores, or on a Dask cluster."""

import os
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from builder_api.core import limits
from builder_api.library import MediaLibrary

Job = TypeVar("Job")

_GLANCE = 0.1  # seconds between looks at the clock, the cluster and a wish to stop


class Site(NamedTuple):
    """Which library a job needs. On a cluster, the paths must be absolute and the same on every machine."""

    root: Path
    scripts: Path | None = None
    timeout: float = limits.BUILD_SECONDS
    cache: bool = True
    background: bool = False
    disk_budget: int = limits.GB


class Outcome(NamedTuple):
    job: Any
    value: Any
    error: BaseException | None
    """What the job raised, in which case there is no value."""


class Libraries:
    """One for each site, made on first use."""

    def __init__(self) -> None:
        self._open: dict[Site, MediaLibrary] = {}
        self._lock = threading.Lock()
        self._closed = False

    def call(self, site: Site, function: Callable[[MediaLibrary, Job], Any], job: Job) -> Any:
        with self._lock:
            if self._closed:
                raise RuntimeError("The jobs were stopped.")
            if site not in self._open:
                options: dict[str, Any] = site._asdict()
                self._open[site] = MediaLibrary(**options)
        return function(self._open[site], job)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for library in self._open.values():
            library.close()


class Runner:
    """Submit jobs, and take their outcomes as they finish. One that fails stops no other.

    Raises ConnectionError if the cluster cannot be used. With a `unit`, a terminal gets a progress bar.
    """

    def __init__(self, scheduler: str | None = None, *, unit: str | None = None, threads: int | None = None) -> None:
        self._libraries = Libraries()
        self._cluster = None
        self._executor: Executor
        if scheduler is None:
            # The threads mostly wait, since builds run in the library's worker processes.
            self._executor = ThreadPoolExecutor(threads or os.cpu_count(), "job")
        else:
            from preview.batch.cluster import Cluster

            self._cluster = Cluster(scheduler)
            self._executor = self._cluster.executor
        self._pending: dict[Future[Any], Any] = {}
        self._finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        self._cancelled = threading.Event()
        self._bar = None
        if unit and sys.stderr and sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(total=0, unit=f" {unit}", leave=False, dynamic_ncols=True, miniters=0, smoothing=0)

    def submit(self, site: Site, function: Callable[[MediaLibrary, Job], Any], job: Job) -> None:
        """Have `function(library, job)` called. It must be a module's own function, and the job and value picklable."""
        call = self._cluster.call if self._cluster else self._libraries.call
        future = self._executor.submit(call, site, function, job)
        self._pending[future] = job
        future.add_done_callback(self._finished.put)
        if self._bar is not None:
            self._bar.total = (self._bar.total or 0) + 1

    def outcomes(self, should_stop: Callable[[], bool] = lambda: False) -> Iterator[Outcome]:
        """Until no job is left, those submitted meanwhile included, or until it is stopped or cancelled."""
        while self._pending and not (self._cancelled.is_set() or should_stop()):
            try:
                future = self._finished.get(timeout=_GLANCE)
            except queue.Empty:
                future = None
            if self._cluster:
                self._cluster.check(future)
            if self._bar is not None:
                self._bar.update(future is not None)
            if future:
                job, error = self._pending.pop(future), future.exception()
                yield Outcome(job, None if error else future.result(), error)

    def say(self, text: str) -> None:
        """Print to standard error, clear of the progress bar."""
        if self._bar is None:
            print(text, file=sys.stderr)
        else:
            self._bar.write(text, sys.stderr)

    def cancel(self) -> None:
        """From any thread: make `outcomes` end at once."""
        self._cancelled.set()

    def close(self) -> None:
        """Drop the jobs that wait, and end those that run here."""
        if self._bar is not None:
            self._bar.close()
        if self._cluster:
            self._cluster.close()
        else:
            self._executor.shutdown(wait=False, cancel_futures=True)
            self._libraries.close()
            self._executor.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
