"""Trying cases, and keeping one shrunk finding for each cause."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

from preview.batch.check.bench import Bench, Settings, Trial
from preview.batch.check.findings import Case, Fault, Finding, settings_of
from preview.batch.check.shrinking import fewest, mildest

Order = tuple[Case, Sequence[str]]
"""Settings, and the parts to build at them."""

_BATCH = 4  # cases for each lane, between looks at what has failed


class Ledger:
    """Builds run in several `lanes`, but are judged in order, so that the findings never depend on the machine."""

    def __init__(self, bench: Bench, lanes: int, on_case: Callable[[], None]) -> None:
        self.bench, self._lanes, self._on_case = bench, lanes, on_case
        self.findings: dict[tuple[str, str], Finding] = {}
        self.cases: dict[str, dict[Trial, Case]] = {part: {} for part in bench.parts}
        """For each part, the first case that led to each build."""
        self.breaking: dict[str, list[Settings]] = {part: [] for part in bench.parts}
        """For each part, the smallest settings that were seen to stop it."""
        self.skipped = 0

    def add(self, fault: Fault, settings: Case | None = None) -> None:
        self.findings.setdefault(fault.identity, Finding(fault, settings))

    def trying(self, orders: Iterable[Order], *, count: bool = True) -> Iterator[tuple[Case, Mapping[str, Trial]]]:
        """With `count`, the parts that need no build are counted as skipped."""
        waiting = iter(orders)
        with ThreadPoolExecutor(self._lanes, "lane") as lanes:
            while batch := list(islice(waiting, 1 if self._lanes == 1 else self._lanes * _BATCH)):
                each = lanes.map if len(batch) > 1 else map
                for (case, _), trials in zip(batch, each(self.bench.run, *zip(*batch, strict=True)), strict=True):
                    self._note(case, trials, count)
                    self._on_case()
                    yield case, trials

    def try_all(self, cases: Iterable[Case]) -> Iterator[tuple[Case, Mapping[str, Trial]]]:
        return self.trying((case, self.bench.parts) for case in cases)

    def follow_up(self) -> None:
        """Shrink the faults that showed only in passing."""
        tried = set()
        while missed := [it for it in self.bench.sightings if it not in self.findings and it not in tried]:
            tried.add(missed[0])
            _, case, part, trial = self.bench.sightings[missed[0]]
            self._note(case, {part: trial}, count=False)

    def all_findings(self) -> list[Finding]:
        """With those that there was no time to shrink. Failures come first."""
        unshrunk = [Finding(*it[:2]) for key, it in list(self.bench.sightings.items()) if key not in self.findings]
        found = [*self.findings.values(), *unshrunk]
        ordered = [Finding(fault, settings and self.bench.changes(settings)) for fault, settings in found]
        return sorted(ordered, key=lambda finding: not finding.fault.is_failure)

    def _note(self, case: Case, trials: Mapping[str, Trial], count: bool) -> None:
        for part, trial in trials.items():
            if trial in self.cases[part]:
                self.skipped += count and part in self.bench.outline.parts and not trial.is_presumed
                continue
            self.cases[part][trial] = case
            for fault in trial.faults:
                if fault.kind == "timeout":
                    self._note_endless(case, part, trial)
                elif trial.failed:
                    self._note_failure(case, part, fault)
                else:
                    self._reduce(case, fault, partial(self._afresh if fault.kind == "build-time" else self._in, part))
        for fault in self.bench.mistakes(case):
            self._reduce(case, fault, self._between)

    def _note_failure(self, case: Case, part: str, fault: Fault) -> None:
        look, is_new = partial(self._in, part), fault.identity not in self.findings
        if is_new or not any(known <= settings_of(case) for known in self.breaking[part]):
            case = fewest(case, partial(_shows, fault, look))
            self.breaking[part].append(settings_of(case))
        self._reduce(case, fault, look, is_new=is_new)

    def _note_endless(self, case: Case, part: str, trial: Trial) -> None:
        fault = trial.faults[0]
        if fault.identity not in self.findings and not trial.is_presumed:
            self.findings[fault.identity] = Finding(fault, case)
            least = fewest(case, partial(_shows, fault, partial(self._in, part)))
            # Shrinking gave its builds less time, so what it came to must be proved.
            if not self.bench.run(least, [part])[part].is_presumed or _shows(fault, partial(self._afresh, part), least):
                case = least
                self.findings[fault.identity] = Finding(fault, case)
        if not self.bench.is_passed_over(part, case):
            self.breaking[part].append(settings_of(case))
            self.bench.pass_over(part, case, trial)

    def _reduce(
        self, case: Case, fault: Fault, look: Callable[[Case], Iterable[Fault]], *, is_new: bool = False
    ) -> None:
        before = self.findings.get(fault.identity)
        if before and not is_new and len(before.settings or ()) <= len(case):
            return
        self.findings[fault.identity] = Finding(fault, case)  # in case the time runs out
        shows = partial(_shows, fault, look)
        case = fewest(case, shows)
        if fault.kind != "build-time":  # at the edge of that budget it would show only now and then
            case = fewest(mildest(case, self.bench.outline.parameters, shows), shows)
        final = next((other for other in look(case) if other.identity == fault.identity), fault)
        self.findings[fault.identity] = Finding(final, case)

    def _in(self, part: str, case: Case) -> Iterable[Fault]:
        return self.bench.run(case, [part])[part].faults

    def _afresh(self, part: str, case: Case) -> Iterable[Fault]:
        return self.bench.afresh(case, part).faults

    def _between(self, case: Case) -> Iterable[Fault]:
        self.bench.run(case, self.bench.related)
        return self.bench.mistakes(case)


def _shows(fault: Fault, look: Callable[[Case], Iterable[Fault]], case: Case) -> bool:
    return any(other.identity == fault.identity for other in look(case))
