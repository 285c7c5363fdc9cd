"""Times every public operation, reader and writer on a small, a usual and a tenfold input, and lists the worst.

They are ranked by their distance from a plain copy of the same bytes. Where a peer does the same job, and Mobs is
within twice its time, the work is taken to be the job's own, and it is ranked after the rest. Exits 1 if an operation
has no case, or if one grows much faster than its input.
"""

import argparse
import inspect
import sys
import tempfile
import timeit
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import builder_api as b
from benchmarks import surveying
from benchmarks.surveyed import files, peers
from benchmarks.surveying import SCRIPTED, Inputs, Size, Timing
from builder_api.library import MediaLibrary

SIZES = (Size(0.01, 20, 3), Size(1, 1, 3), Size(10, 1, 2))
_OPERATORS = ("__add__", "__sub__", "__mul__", "__or__", "__and__")
_ONLY_REFUSES = {"Mesh.__add__"}
_ONE_BUILD = 1e-4  # seconds: what a build takes whatever its size, so the least that a copy is counted as
_MOST_GROWTH = 30  # for ten times the input. Leaving the processor's caches alone can double or triple the ten.
_NOTICEABLE = 0.02  # seconds
_NEAR_A_PEER = 2


class Row(NamedTuple):
    name: str
    small: Timing
    usual: Timing
    tenfold: Timing
    peer: tuple[str, float] | None
    """Its name, and its seconds at tenfold."""

    @property
    def distance(self) -> float:
        return self.tenfold.seconds / max(copy_seconds(self.tenfold.weight), _ONE_BUILD)

    @property
    def growth(self) -> float:
        return self.tenfold.seconds / self.usual.seconds

    @property
    def outgrows(self) -> bool:
        return self.growth > _MOST_GROWTH and self.tenfold.seconds > _NOTICEABLE

    @property
    def rank(self) -> tuple[bool, bool, float]:
        is_near = self.peer is not None and self.tenfold.seconds < _NEAR_A_PEER * self.peer[1]
        return not self.outgrows, is_near, -self.distance

    def __str__(self) -> str:
        times = " | ".join(f"{1000 * it.seconds:.3g}".replace("e+03", "e3") for it in self[1:4])
        peer = f"{self.tenfold.seconds / self.peer[1]:.2f}x {self.peer[0]}'s" if self.peer else ""
        growth = f"{self.growth:.1f}x{' MISSED' * self.outgrows}"
        return f"| `{self.name}` | {times} | {growth} | {self.distance:,.0f}x | {peer} |"


@cache
def copy_seconds(weight: int) -> float:
    return min(timeit.repeat(np.ones(weight, np.uint8).copy, number=1, repeat=3))


def public_operations() -> set[str]:
    found = set()
    for name in b.__all__:
        if not inspect.isclass(thing := getattr(b, name)):
            found |= {name} if inspect.isfunction(thing) else set()
            continue
        for member, value in vars(thing).items():
            is_code = inspect.isfunction(value) or isinstance(value, property | staticmethod | classmethod)
            if is_code and (not member.startswith("_") or member in _OPERATORS):
                found.add(f"{name}.{member}")
    return found - _ONLY_REFUSES


def uncovered() -> list[str]:
    return sorted(public_operations() - {name.split()[0] for subject in SCRIPTED.values() for name in subject.CASES})


def survey(root: Path, words: list[str], sizes: tuple[Size, ...] = SIZES) -> list[Row]:
    def chosen(cases: dict[str, object]) -> list[str]:
        return [name for name in cases if not words or any(word in name for word in words)]

    surveying.lay_out(root)
    timings: dict[str, list[Timing]] = defaultdict(list)
    with MediaLibrary(root, cache=False, timeout=600) as library:
        for size in sizes:
            made = Inputs(size.n)
            if chosen(SCRIPTED["loading"].CASES):
                surveying.write_files(root, made, size)
            for subject, module in SCRIPTED.items():
                if names := chosen(module.CASES):
                    for name, timing in surveying.timed_in_sandbox(library, subject, names, size):
                        timings[name].append(timing)
            for name in chosen({**files.CASES}):
                timings[name].append(surveying.timed_here(files.CASES[name], made, size))
    theirs = {
        name: (peer, surveying.timed_here(case, made, size._replace(rounds=1)).seconds)
        for peer, cases in peers.PEERS.items()
        for name, case in cases.items()
        if name in timings
    }
    return [Row(name, small, usual, tenfold, theirs.get(name)) for name, (small, usual, tenfold) in timings.items()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="time only what has one of these in its name")
    parser.add_argument("--each", action="store_true", help="list all, and not only the ten worst")
    options = parser.parse_args()
    if missing := uncovered():
        print(f"These have no case in benchmarks/surveyed: {', '.join(missing)}", file=sys.stderr)
        return 1
    with tempfile.TemporaryDirectory() as root:
        rows = sorted(survey(Path(root), options.words), key=lambda row: row.rank)
    print("| | Small (ms) | Usual (ms) | Tenfold (ms) | Growth | Tenfold over a copy | Time over a peer's |")
    print("| --- " * 7 + "|", *(rows if options.each else rows[:10]), sep="\n")
    return int(any(row.outgrows for row in rows))


if __name__ == "__main__":
    sys.exit(main())
