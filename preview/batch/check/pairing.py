"""Each extreme and choice alone, then every pair of them, in as few builds as the recorded reads allow."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array
from builder_api.core.parameters import Parameter, spell
from preview.batch.check import values
from preview.batch.check.bench import Trial
from preview.batch.check.findings import Case, settings_of
from preview.batch.check.ledger import Ledger, Order
from preview.batch.check.packing import packed

# A part has its pairs built one by one if they are few, or if all together would come to no more than so many bytes.
_FEW, _CHEAP, _LEAST_SIZE = 16, 12 * limits.MB, 8 * limits.KB
_UNBEARABLE = 120  # seconds. Sizes are alike on every machine, so time decides only for a small part that is very slow.
_PACKINGS = 3


class Pairing:
    """Around the settings `base`. Only the pairs that hold a parameter in `focus` count."""

    def __init__(
        self, ledger: Ledger, base: Case, varied: Sequence[Parameter], parts: Sequence[str], focus: Collection[str]
    ) -> None:
        self._ledger, self._bench, self._base, self._varied = ledger, ledger.bench, base, varied
        self._parts, self._own = parts, [part for part in parts if part in ledger.bench.outline.parts]
        self._levels = [(it.name, value) for it in varied for value in values.levels(it)]
        self._numbers = {(name, spell(value)): number for number, (name, value) in enumerate(self._levels)}
        self._owners = np.unique([name for name, _ in self._levels], return_inverse=True)[1]
        self._in_focus = np.array([name in focus for name, _ in self._levels], bool)
        self._possible = (self._owners[:, None] != self._owners) & (self._in_focus[:, None] | self._in_focus)
        self._left = {part: self._possible.copy() for part in self._own}
        self._reads: dict[str, Array] = {}  # whether the build with one level read the parameter of another
        self._hidden = np.zeros_like(self._possible)
        self.singles: dict[int, Mapping[str, Trial]] = {}

    @property
    def possible(self) -> int:
        return _count(self._possible)

    @property
    def covered(self) -> int:
        return _count(self._possible & ~self._any_left(self._own) & ~self._hidden)

    @property
    def size(self) -> int:
        return int(self._in_focus.sum())

    def try_singles(self) -> None:
        numbers = np.flatnonzero(self._in_focus).tolist()
        tried = self._ledger.trying((self._case([number]), self._parts) for number in numbers)
        for number, (_, trials) in zip(numbers, tried, strict=True):
            self.singles[number] = trials

    def try_pairs(self, manner: str) -> None:
        """After the singles."""
        for part in self._own:
            self._drop_unread(part)
        cheap = [it for it in self._own if manner == "plain" or (manner == "auto" and self._is_cheap(it))]
        self._try_plainly(cheap, self._may_disagree())
        for part in self._own:
            # Packed in with the others, a level that stops the part would hide them.
            stops = np.zeros(len(self._levels), bool)
            stops[[number for number, trials in self.singles.items() if trials[part].failed]] = True
            hidden = self._left[part] & (stops[:, None] | stops)
            self._hidden |= hidden
            self._left[part] &= ~hidden
        if self.size == len(self._levels) and len(self._varied) > 2:
            self._try_rows([self._corner(0), self._corner(-1)])
        for attempt in range(_PACKINGS):
            rows = packed(self._any_left(self._own), self._owners, self._breaking(), attempt)
            self._try_rows([self._case(row) for row in rows])
        self._try_plainly(self._own, np.zeros_like(self._possible))

    def _drop_unread(self, part: str) -> None:
        """If a build with one level never read the other's parameter, the pair would be that very build."""
        reads = self._reads[part] = np.ones_like(self._possible)
        for number, trials in self.singles.items():
            reads[number] = self._read_by(trials[part])
            if trials[part].is_presumed:  # which proves nothing
                self._hidden[number] = self._hidden[:, number] = True
        self._left[part] &= reads & reads.T
        if self.size == len(self._levels):
            self._ledger.skipped += self.possible - _count(self._left[part])

    def _is_cheap(self, part: str) -> bool:
        if (count := _count(self._left[part])) <= _FEW:
            return True
        trials = {it[part] for it in self.singles.values()}
        size, seconds = max(it.size for it in trials), np.median([it.seconds for it in trials])
        return bool(count * max(size, _LEAST_SIZE) <= _CHEAP and count * seconds <= _UNBEARABLE)

    def _may_disagree(self) -> Array:
        """Pairs at which parts that were built apart meet for the first time, and one may name what another lacks."""
        if not self._levels or self.size < len(self._levels):
            return np.zeros(self._possible.shape, bool)
        names = [" ".join(trial.names for trial in trials.values()) for trials in self.singles.values()]
        sorts = np.unique(names, return_inverse=True)[1]
        return np.asarray(self._possible & (sorts[:, None] != sorts), bool)

    def _try_plainly(self, parts: Sequence[str], others: Array) -> None:
        """With nothing else changed, so that no third value can hide a fault."""
        pairs = np.argwhere(np.triu(self._any_left(parts) | others))

        def orders() -> Iterator[Order]:
            for first, second in pairs:
                yield self._case([first, second]), [part for part in parts if self._left[part][first, second]]

        for (first, second), (_, trials) in zip(pairs, self._ledger.trying(orders()), strict=True):
            for part, trial in trials.items():
                self._left[part][first, second] = self._left[part][second, first] = False
                if trial.is_presumed:
                    self._hidden[first, second] = self._hidden[second, first] = True

    def _try_rows(self, cases: Sequence[Case]) -> None:
        """A pair counts only where the part neither failed nor left out a read that each of the two had alone."""
        for case, trials in self._ledger.trying((case, self._parts) for case in cases):
            numbers = np.array([self._numbers[it] for it in settings_of(case) if it in self._numbers], int)
            for part in self._own:
                if not trials[part].failed:
                    missed = self._reads[part][numbers][:, ~self._read_by(trials[part])]
                    self._left[part][np.ix_(numbers, numbers)] &= missed @ missed.T

    def _read_by(self, trial: Trial) -> Array:
        return np.array([name in trial.reads for name, _ in self._levels], bool)

    def _breaking(self) -> set[frozenset[int]]:
        beyond = {it - settings_of(self._base) for part in self._own for it in self._ledger.breaking[part]}
        usable = (settings for settings in beyond if len(settings) > 1 and settings <= self._numbers.keys())
        return {frozenset(self._numbers[it] for it in settings) for settings in usable}

    def _any_left(self, parts: Sequence[str]) -> Array:
        left = np.zeros(self._possible.shape, bool)
        for part in parts:
            left |= self._left[part]
        return left

    def _corner(self, end: int) -> Case:
        """Everything at its lowest or its highest, where budgets tend to break."""
        return self._bench.changes({**self._base, **{it.name: values.ends(it)[end] for it in self._varied}})

    def _case(self, numbers: Sequence[int]) -> Case:
        return {**self._base, **dict(self._levels[number] for number in sorted(numbers))}


def _count(pairs: Array) -> int:
    return int(pairs.sum()) // 2
