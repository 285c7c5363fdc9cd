"""Building one script's parts at many settings, never twice where the recorded reads prove the outcome the same."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from builder_api.core import limits
from builder_api.core.errors import TraceLine
from builder_api.core.memo import ByteCache
from builder_api.core.parameters import spell
from builder_api.library import BuildError, MediaLibrary
from builder_api.library.builder import Builder, CancelledError
from builder_api.library.result import Result
from builder_api.script.parts import OUTLINE, PARTS, PICTURES
from preview.batch.check import faults
from preview.batch.check.findings import Case, Fault, Options, settings_of

Settings = frozenset[tuple[str, str]]

# Once a script has timed out, a build gets so many times the longest that ended, and a part so many more chances.
_PATIENCE, _LEAST_PATIENCE, _CHANCES = 10, 1.5, 3


class EditedError(Exception):
    """The script was saved during its check."""


@dataclass(frozen=True, eq=False)
class Trial:
    """One build of one part, without its value."""

    reads: frozenset[str]
    key: str
    """Of the value, or of the cause of its failure."""
    size: int = 0
    """With the parts that it called."""
    seconds: float = 0.0
    faults: tuple[Fault, ...] = ()
    failed: Result | None = None
    names: str = ""
    source: tuple[TraceLine, ...] = ()
    is_presumed: bool = False
    """It was taken for endless, after an earlier time-out, without being given the whole time."""


class Bench:
    """Raises BuildError if the script cannot be read, and CancelledError once it `should_stop`. Safe across threads."""

    def __init__(self, library: MediaLibrary, script: str, options: Options, should_stop: Callable[[], bool]) -> None:
        self.library, self.script, self._options, self._should_stop = library, script, options, should_stop
        self._patience: float | None = None
        self._version: str | None = None
        self.outline = self.builder({}).outline
        self.parts = [part for part in PARTS if part in self.outline.parts or part not in PICTURES]
        self.related = [part for part in self.parts if part in faults.RELATED]
        self.sightings: dict[tuple[str, str], tuple[Fault, Case, str, Trial]] = {}
        """Where each fault first showed, even if only on the way to shrinking another."""
        self._defaults = {it.name: spell(it.default) for it in self.outline.parameters}
        self._trials: dict[str, dict[frozenset[str], dict[Settings, Trial]]] = {part: {} for part in PARTS}
        self._endless: dict[str, list[tuple[Settings, Trial]]] = {part: [] for part in PARTS}
        self._time_outs: Counter[str] = Counter()
        self._slowest = 0.0
        self._slow: set[str] = set()  # the parts that are proved to break the budget of time
        self._values: ByteCache[Any] = ByteCache(128 * limits.MB)
        self._mistakes: dict[tuple[tuple[str, str], ...], tuple[Fault, ...]] = {}

    @property
    def builds(self) -> int:
        return sum(len(trials) for part in self.outline.parts for trials in list(self._trials[part].values()))

    def changes(self, values: Case) -> Case:
        """Those that differ from the defaults, in the script's order."""
        return {name: values[name] for name, usual in self._defaults.items() if spell(values.get(name, usual)) != usual}

    def _stop_if_asked(self) -> None:
        if self._should_stop():
            raise CancelledError

    def builder(self, case: Case, timeout: float | None = None, *, cold: bool = False) -> Builder:
        self._stop_if_asked()
        limit = timeout or self._options.timeout
        try:
            builder = self.library.builder(
                self.script, case, timeout=limit, cold=cold, is_unwanted=lambda *_: self._should_stop()
            )
        except BuildError:
            if self._version is None:
                raise
            raise EditedError from None
        version = builder.get(OUTLINE).record.inputs
        self._version = self._version or version
        if version != self._version:
            raise EditedError
        return builder

    def known(self, part: str, case: Case) -> Trial | None:
        settings = settings_of(case)
        for reads, trials in list(self._trials[part].items()):
            if trial := trials.get(frozenset(it for it in settings if it[0] in reads)):
                return trial
        return next((trial for endless, trial in self._endless[part] if endless <= settings), None)

    def run(self, case: Case, parts: Iterable[str]) -> dict[str, Trial]:
        self._stop_if_asked()
        trials, builder = {}, None
        for part in parts:
            if (trial := self.known(part, case)) is None:
                patience = self._patience
                builder = self.builder(case, patience) if builder is None or patience else builder
                # The library keeps no failures, so a part that calls a failed one would have it built again.
                builder.results.update({it: t.failed for it in PARTS if (t := self.known(it, case)) and t.failed})
                trial = self._keep(part, case, self._judge(builder, part, case, patience))
            trials[part] = trial
        return trials

    def afresh(self, case: Case, part: str) -> Trial:
        """With the whole time limit, and nothing remembered: as it would be built by itself."""
        return self._judge(self.builder(case, cold=True), part, None, None)

    def mistakes(self, case: Case) -> tuple[Fault, ...]:
        """What is wrong between those parts that are known at these settings."""
        trials = {part: trial for part in self.related if (trial := self.known(part, case)) and not trial.failed}
        key = tuple((part, trial.names) for part, trial in trials.items())
        if key not in self._mistakes:
            kept = {part: self._values.get((part, names)) for part, names in key}
            values = {part: self.builder(case).value(part) if it is None else it for part, it in kept.items()}
            sources = {part: trial.source for part, trial in trials.items()}
            self._mistakes[key] = tuple(faults.between(self.script, values, sources))
        return self._mistakes[key]

    def pass_over(self, part: str, case: Case, trial: Trial) -> None:
        """Take a part for endless wherever these settings are among others, or, after several, everywhere."""
        self._time_outs[part] += 1
        read = {name: value for name, value in case.items() if name in trial.reads}
        endless = settings_of(read if self._time_outs[part] <= _CHANCES else {})
        self._endless[part].append((endless, replace(trial, is_presumed=True)))

    def is_passed_over(self, part: str, case: Case) -> bool:
        return any(endless <= settings_of(case) for endless, _ in self._endless[part])

    def _keep(self, part: str, case: Case, trial: Trial) -> Trial:
        settings = frozenset(it for it in settings_of(case) if it[0] in trial.reads)
        for fault in () if trial.is_presumed else trial.faults:
            self.sightings.setdefault(fault.identity, (fault, case, part, trial))
        return self._trials[part].setdefault(trial.reads, {}).setdefault(settings, trial)

    def _judge(self, builder: Builder, part: str, warm: Case | None, patience: float | None) -> Trial:
        """`warm` is the case, unless the builder is a cold one."""
        result = builder.get(part)
        record, reads = result.record, frozenset(result.record.shape.names)
        called: Mapping[str, Result] = {it: builder.results[it] for it in record.made_from if it in builder.results}
        if result.error:
            return self._failure(part, result, called, warm, patience)
        self._slowest = max(self._slowest, record.seconds)
        found = tuple(faults.in_part(self.script, part, result, self._options, is_own=part in self.outline.parts))
        if part not in self._slow and any(fault.kind == "build-time" for fault in found):
            if warm is None:
                self._slow.add(part)
            else:  # it may have paid for an import, which a worker does once
                found = self.afresh(warm, part).faults
        names = faults.names_key(part, result) if part in faults.RELATED else ""
        if names and self._values.get((part, names)) is None:
            self._values.put((part, names), result.value, len(result.payload))
        size = len(result.payload) + sum(len(other.payload) for other in called.values())
        return Trial(reads, result.key, size, record.processor_seconds, found, None, names, record.source)

    def _failure(
        self, part: str, result: Result, called: Mapping[str, Result], warm: Case | None, patience: float | None
    ) -> Trial:
        assert result.error
        reads = frozenset(result.record.shape.names)
        # A part that only passes on the failure of one that it called has the fault of that one.
        for name, other in sorted(called.items(), key=lambda it: len(it[1].record.made_from)):
            if other.error and other.error.message == result.error.message:
                inner = None if warm is None else self.known(name, warm)
                return replace(inner or self._failure(name, other, {}, warm, patience), reads=reads, failed=result)
        is_endless = result.record.seconds > (patience or self._options.timeout)
        if is_endless:
            self._patience = min(max(self._slowest * _PATIENCE, _LEAST_PATIENCE), self._options.timeout)
        fault = faults.of_error(result.error, "timeout" if is_endless else None)
        is_presumed = is_endless and patience is not None and patience < self._options.timeout
        return Trial(reads, fault.cause, faults=(fault,), failed=result, is_presumed=is_presumed)
