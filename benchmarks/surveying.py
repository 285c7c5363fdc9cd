"""Times the survey's cases at one size: operations and readers in the sandbox, and writers and peers here."""

import inspect
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.surveyed import files, generating, inputs, loading, meshes, motion, peers, plain, sounds, textures
from benchmarks.surveyed.inputs import Table
from builder_api.core import memo
from builder_api.library import MediaLibrary

SCRIPTED = {it.__name__.rpartition(".")[2]: it for it in (meshes, textures, sounds, motion, generating, plain, loading)}
DRIVER = "benchmarks/surveyed/driver.py"
_GIVEN = ("n", "k", "roll", "declared")
_MOST_LINES = 200  # of one order


class Size(NamedTuple):
    n: float
    calls: int
    """Of each case in a row, on new inputs. Their mean is a round's time."""
    rounds: int
    """The fastest counts."""


class Timing(NamedTuple):
    seconds: float
    weight: int
    """The bytes that go in or come out, whichever is more."""


def needs(function: Callable[..., Any]) -> list[str]:
    return [it.name for it in inspect.signature(function).parameters.values() if it.kind != it.KEYWORD_ONLY]


class Inputs:
    """Those of one size, made in this process when they are first needed."""

    def __init__(self, n: float) -> None:
        self._made: dict[str, Any] = {"n": n, "k": 1.0}
        self._makers = inputs.INPUTS | meshes.INPUTS | textures.INPUTS | files.INPUTS | peers.INPUTS
        self._makers["files"] = lambda: dict(files.readable(self.get))

    def get(self, name: str) -> Any:
        if name not in self._made:
            self._made[name] = self._makers[name](*map(self.get, needs(self._makers[name])))
        return self._made[name]


def timed_here(case: Callable[..., Any], made: Inputs, size: Size) -> Timing:
    arguments, times = [made.get(name) for name in needs(case)], []
    for _ in range(size.rounds):
        memo.operations.clear()
        began = time.perf_counter()
        result = case(*arguments)
        times.append(time.perf_counter() - began)
    return Timing(min(times), max(memo.size_of(arguments), memo.size_of(result)))


def lay_out(root: Path) -> None:
    """A media root with the scripts, and the folders that they list to mark the time."""
    scripts = root / "media_objects/benchmarks/surveyed"
    shutil.copytree(Path(__file__).with_name("surveyed"), scripts, ignore=shutil.ignore_patterns("__pycache__"))
    for folder in ("targets", *(f"{mark}/{number}" for mark in ("start", "stop") for number in range(_MOST_LINES))):
        (root / folder).mkdir(parents=True)
    (root / "targets/tall.target").write_text("0 0 1 0\n")


def write_files(root: Path, made: Inputs, size: Size) -> None:
    for name, data in made.get("files").items():
        first, *others = (root / f"{size.n:g}/{call}/{name}" for call in range(size.calls))
        for path in (first, *others):
            path.parent.mkdir(parents=True, exist_ok=True)
        first.write_bytes(data)
        for path in others:
            os.link(first, path)


def order_lines(subject: str, names: Iterable[str]) -> list[tuple[str, list[str]]]:
    """The cases, each after the inputs that it needs."""
    makers: Table = inputs.INPUTS | SCRIPTED[subject].INPUTS
    lines: dict[str, list[str]] = {}

    def add(name: str, function: Callable[..., Any]) -> None:
        for need in needs(function):
            if need not in lines and need not in _GIVEN:
                add(need, makers[need])
        lines[name] = needs(function)

    for name in names:
        add(name, SCRIPTED[subject].CASES[name])
    return list(lines.items())


def order_text(subject: str, lines: list[tuple[str, list[str]]], size: Size) -> str:
    return ";".join([f"{subject} {size.n} {size.calls}", *(f"{name}={' '.join(given)}" for name, given in lines)])


def timed_in_sandbox(library: MediaLibrary, subject: str, names: list[str], size: Size) -> Iterator[tuple[str, Timing]]:
    """Each time includes one request for a folder, shared between the calls."""
    lines = order_lines(subject, names)
    values, rounds = {"order": order_text(subject, lines, size)}, list[dict[tuple[str, ...], float]]()
    for _ in range(size.rounds):
        rounds.append({})
        (rolled,) = library.roll(
            DRIVER, [0], values, on_file=lambda path: rounds[-1].setdefault(path.parts[-2:], time.perf_counter())
        )
    numbers = [str(number) for number, (name, _) in enumerate(lines) if name in names]
    for name, number, weight in zip(names, numbers, str(rolled["weights"]).split(), strict=True):
        seconds = min(marks["stop", number] - marks["start", number] for marks in rounds)
        yield name, Timing(seconds / size.calls, int(weight))
