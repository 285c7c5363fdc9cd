"""Times operations through the public API beside their peers, and exits 1 if a target is missed.

The two take turns, and nothing is remembered from one turn to the next.
"""

import argparse
import importlib
import statistics
import sys
import time
from collections.abc import Callable

from builder_api.core import memo

_SUITES = ("modelling", "reading", "playback", "synthesis", "metaballs", "morphing")
_LEAST_TURNS, _MOST_TURNS, _SECONDS_EACH = 5, 41, 3.0


def timed(work: Callable[[], object] | float) -> float:
    if not callable(work):
        return work
    memo.operations.clear()
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="time only what has one of these in its name")
    words, missed = parser.parse_args().words, 0
    print("| | Mobs (ms) | Peer | Peer (ms) | Faster by | Target |\n| --- | --- | --- | --- | --- | --- |")
    for suite in _SUITES:
        for contest in importlib.import_module(f"benchmarks.{suite}").contests():
            if words and not any(word in contest.name for word in words):
                continue
            shortfall = contest.shortfall()
            timed(contest.ours)  # loads its kernels
            count = min(
                max(
                    round(_SECONDS_EACH / timed(contest.theirs if callable(contest.theirs) else contest.ours)),
                    _LEAST_TURNS,
                ),
                _MOST_TURNS,
            )
            turns = [(timed(contest.ours), timed(contest.theirs)) for _ in range(count)]
            ours, theirs = (1000 * statistics.median(column) for column in zip(*turns, strict=True))
            if shortfall or theirs / ours < contest.target:
                missed, shortfall = missed + 1, f" MISSED {shortfall}"
            figures = f"{ours:.3g} | {contest.peer_name} | {theirs:.4g} | {theirs / ours:.1f}x | {contest.target:g}x"
            print(f"| {contest.name} | {figures}{shortfall} |", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
