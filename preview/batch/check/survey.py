"""The whole check of one script, stage by stage."""

import threading
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from builder_api.core import limits
from builder_api.core.parameters import accepted, resolve
from builder_api.library import AppearanceError, BuildError, MediaLibrary
from builder_api.library.builder import CancelledError
from builder_api.library.presets import PresetError, preset_values, presets_path, read_presets
from builder_api.script.dice import Dice
from builder_api.script.parts import OUTLINE, STILL
from builder_api.script.rolling import RollOrder
from builder_api.values.picture_settings import PictureSettings
from preview.batch.check import effects, faults, values
from preview.batch.check.bench import Bench, EditedError
from preview.batch.check.findings import Case, Coverage, Fault, Finding, Options, Verdict, settings_of
from preview.batch.check.ledger import Ledger
from preview.batch.check.pairing import Pairing
from preview.batch.check.shrinking import fewest

OUT_OF_TIME, STOPPED = "the time limit was reached", "it was stopped"
_ROLLS = 200  # that `randomize` is tried on. They cost little, and only the first few are built.


@dataclass
class Watch:
    """For a check in this process: how far it is, and the means to stop it."""

    stop: threading.Event
    share: float = 0.0


@dataclass(frozen=True, eq=False)
class Task:
    script: str
    options: Options
    named: Path | None = None
    """The script's path, if a person named it, and so it is read wherever it lies."""
    lanes: int = 1
    deadline: float = float("inf")
    """By `time.time()`, which other machines share."""
    watch: Watch | None = field(default=None, repr=False)

    def reason_to_stop(self) -> str:
        return STOPPED if self.watch and self.watch.stop.is_set() else OUT_OF_TIME * (time.time() > self.deadline)


def check_script(library: MediaLibrary, task: Task) -> Verdict:
    """Raises AppearanceError if the script does not take the values that are to be held."""
    began, verdict, survey = time.monotonic(), Verdict(), None
    if task.named:
        library.admit(task.named)
    try:
        survey = _Survey(library, task)
        survey.run()
        survey.ledger.follow_up()
    except CancelledError:
        verdict.cut_short = task.reason_to_stop()
    except EditedError:
        verdict.cut_short = "the script was changed meanwhile"
    except AppearanceError:
        raise
    except BuildError as error:
        is_endless = time.monotonic() - began > task.options.timeout
        verdict.findings = [Finding(faults.of_error(error, "timeout" if is_endless else None), {})]
    if survey:
        verdict.findings += survey.ledger.all_findings()
        verdict.coverage = survey.coverage()
    verdict.seconds = time.monotonic() - began
    return verdict


class _Survey:
    def __init__(self, library: MediaLibrary, task: Task) -> None:
        self._task, self._options, self._script = task, task.options, task.script
        self._bench = Bench(library, task.script, task.options, lambda: bool(task.reason_to_stop()))
        self.ledger = Ledger(self._bench, task.lanes, self._advance)
        self._parameters = self._bench.outline.parameters
        self._path = library.path_of(task.script) or Path(task.script)
        self._tally = Coverage()
        self._root: Pairing | None = None
        self._goal, self._step = 0.0, 0.0
        self._held: Case = {}

    def run(self) -> None:
        options, ledger = self._options, self.ledger
        for fault in faults.in_outline(self._script, self._bench.builder({}).get(OUTLINE)):
            ledger.add(fault)
        presets = self._read_presets()
        self._held = self._held_values()
        base, varied = self._bench.changes(self._held), [it for it in self._parameters if it.name not in self._held]
        starts = [base, *map(self._holding, () if options.once else presets)]
        self._begin(0.15, len(starts))
        for number, (case, _) in enumerate(ledger.try_all(starts)):
            self._tally.presets = number
            self._draw(case)
        rolled = self._roll()
        if options.once or not varied:
            return
        self._root = Pairing(ledger, base, varied, self._bench.parts, [it.name for it in varied])
        self._begin(0.4, self._root.size)
        self._root.try_singles()
        self._begin(0.75, self._root.possible)
        self._root.try_pairs(options.pairs)
        self._begin(0.9, options.random)
        for _ in ledger.try_all(self._random(number, rolled) for number in range(options.random)):
            self._tally.random += 1
        self._begin(1, 20 + len(varied))
        self._open_gates(base)
        # A part that never came to its end may have had a use for any parameter.
        if all(any(not trial.failed for trial in ledger.cases[part]) for part in self._bench.outline.parts):
            for idle in filter(None, map(partial(effects.idleness, ledger), varied)):
                ledger.add(idle)

    def coverage(self) -> Coverage:
        tally = self._tally
        tally.builds, tally.skipped = self._bench.builds, self.ledger.skipped
        if root := self._root:
            tally.extremes, tally.pairs, tally.possible_pairs = len(root.singles), root.covered, root.possible
        return tally

    def _held_values(self) -> Case:
        given = dict(self._options.held)
        if self._options.preset is not None:
            given = preset_values(self._path, self._options.preset, self._parameters, given)[0]
        if complaints := resolve(self._parameters, given)[1]:
            raise AppearanceError(" ".join(complaint.cause for complaint in complaints), self._script)
        return accepted(self._parameters, given)

    def _holding(self, case: Case) -> Case:
        return self._bench.changes({**case, **self._held})

    def _read_presets(self) -> list[Case]:
        file = presets_path(Path(self._script)).as_posix()
        try:
            presets = read_presets(self._path)
        except PresetError as error:
            if self._options.preset is not None:
                raise
            self.ledger.add(Fault("presets", error.message, file, error.line))
            return []
        for name, stored in presets.items():
            for complaint in resolve(self._parameters, stored)[1]:
                self.ledger.add(Fault("outdated-preset", f'The preset "{name}": {complaint}', file))
        return [accepted(self._parameters, stored) for stored in presets.values()]

    def _draw(self, case: Case) -> None:
        if not self._options.draw or any(it.failed for it in self._bench.run(case, self._bench.parts).values()):
            return
        # A short time limit is meant for scripts, and a first picture waits for its shaders.
        builder = self._bench.builder(case, max(self._options.timeout, limits.BUILD_SECONDS))
        is_rendered = isinstance(builder.get("sprite").value, PictureSettings)
        for result in (builder.finished("icon"), builder.get(STILL if is_rendered else "sprite")):
            if result.error:
                self.ledger.add(faults.of_error(result.error, "drawing"), case)
        self._tally.drawn += 1

    def _roll(self) -> list[Case]:
        def roll(seeds: range) -> list[Case]:
            return list(self._bench.builder({}).roll(RollOrder(tuple(seeds))))

        seeds = range(self._options.seed, self._options.seed + max(_ROLLS, self._options.random))
        began = time.monotonic()
        try:
            return roll(seeds) if self._parameters else []
        except BuildError as error:
            fault = faults.of_error(error, "randomize")._replace(part="randomize")
        for seed in seeds if time.monotonic() - began < self._options.timeout else ():
            try:
                roll(range(seed, seed + 1))
            except BuildError as error:
                fault = fault._replace(message=f"{error.message.removesuffix('.')}. The seed was {seed}.")
                break
        self.ledger.add(fault)
        return []

    def _random(self, number: int, rolled: list[Case]) -> Case:
        """In turn, anything at all, and what the script's author thinks sensible."""
        if number % 2 and rolled:
            return self._holding(rolled[number // 2])
        key = f"{self._options.seed} {number}"
        return self._holding({it.name: values.drawn(it, Dice(f"{key} {it.name}")) for it in self._parameters})

    def _open_gates(self, base: Case) -> None:
        """A parameter that a part reads only once others are changed has its pairs tried with those changed."""
        own, done = self._bench.outline.parts, set[tuple[str, str]]()
        while True:
            gates: dict[object, tuple[Case, dict[str, None], set[str]]] = {}
            for part in own:
                at_base = self._bench.run(base, [part])[part].reads
                for trial, case in sorted(self.ledger.cases[part].items(), key=lambda it: len(it[1])):
                    for name in sorted(trial.reads - at_base - self._held.keys()) if not trial.failed else ():
                        if (part, name) not in done:
                            done.add((part, name))
                            gate = self._gate(part, name, case)
                            _, parts, names = gates.setdefault(settings_of(gate), (gate, {}, set()))
                            parts[part] = None
                            names.add(name)
            if not gates:
                return
            for gate, parts, names in gates.values():
                varied = [it for it in self._parameters if it.name not in gate and it.name not in self._held]
                pairing = Pairing(self.ledger, gate, varied, list(parts), names)
                pairing.try_singles()
                pairing.try_pairs(self._options.pairs)

    def _gate(self, part: str, name: str, case: Case) -> Case:
        def is_read(others: Case) -> bool:
            return name in self._bench.run(self._holding(others), [part])[part].reads

        return self._holding(fewest({other: value for other, value in case.items() if other != name}, is_read))

    def _begin(self, goal: float, cases: int) -> None:
        """A stage, which takes the progress to `goal` in about so many cases."""
        if watch := self._task.watch:
            watch.share = self._goal
        self._goal, self._step = goal, (goal - self._goal) / max(cases, 1)

    def _advance(self) -> None:
        if watch := self._task.watch:
            watch.share = min(watch.share + self._step, self._goal)
