"""Splitting work between cores. Kernels are serial and release the GIL, so results never depend on the split."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any

_CORES = min(os.cpu_count() or 1, 8)
_NAME = "kernel-helper"
_WORTH_A_THREAD = 100_000  # simple steps


def in_parallel(work: Callable[[int, int], object], count: int, steps_each: int = 1) -> None:
    """Call `work(start, stop)` for stretches that together cover `range(count)`."""
    shares = min(_CORES, count, count * steps_each // _WORTH_A_THREAD)
    if shares < 2 or threading.current_thread().name.startswith(_NAME):  # a helper would wait for itself
        work(0, count)
        return
    first, *others = pairwise(count * share // shares for share in range(shares + 1))
    running = [_pool(os.getpid()).submit(work, *stretch) for stretch in others]
    try:
        work(*first)
    finally:
        for future in running:
            future.exception()  # waits
    for future in running:
        future.result()


def side_by_side(jobs: Sequence[Callable[[], Any]], steps_each: int) -> list[Any]:
    """The result of each job. A core that is free takes the next, since they may differ in length."""
    results, waiting = [None] * len(jobs), iter(list(enumerate(jobs)))

    def work(*_: int) -> None:
        for number, job in waiting:
            results[number] = job()

    in_parallel(work, len(jobs), steps_each)
    return results


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(_CORES - 1, _NAME)
