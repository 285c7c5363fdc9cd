"""What signals do: from the runs before one to the runs after it. docs/signals.md says the same in words."""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from builder_api.core import limits
from builder_api.core.errors import did_you_mean
from builder_api.core.parameters import resolve, spell
from builder_api.playback.score import NO_DELAY, TICKS, Score, Values, ticks
from builder_api.playback.spans import Run, measured

Outcome: TypeAlias = Literal[
    "started", "ended", "stopped", "interrupted", "queued", "ignored", "dropped", "adjusted",
    "clip", "sound", "particles", "event",
]  # fmt: skip

MOST_RUNS, MOST_QUEUED = 64, 16
_MOST_AT_ONCE = 256  # signals that triggers send in one instant


class Line(NamedTuple):
    """One entry of the trace."""

    time: float
    signal: str
    outcome: Outcome
    detail: str = ""


class State(NamedTuple):
    time: int = 0
    runs: tuple[Run, ...] = ()
    """Those that are on, or of which something is left, oldest first."""
    queue: tuple[tuple[str, Values], ...] = ()

    @property
    def due(self) -> float:
        """The next tick at which something happens by itself."""
        return min((run.start + run.next_sending for run in self.runs), default=math.inf)


class Turn:
    """All that happens in one instant."""

    def __init__(self, score: Score, state: State, time: int) -> None:
        self._score, self._time = score, time
        self._runs = [run for run in state.runs if run.is_on or self._age(run) <= max(run.lasts)]
        self._queue = list(state.queue)
        self.lines: list[Line] = []
        self.changed: list[Run] = []
        """Each new form of a run, in order."""

    @property
    def state(self) -> State:
        return State(self._time, tuple(self._runs), tuple(self._queue))

    def begin(self) -> None:
        for name, trigger in self._score.triggers.items():
            if trigger.initial and not self._holder(name):
                self._start(name, self._values(name, {}), "it is initial", settled=True)
        self.catch_up()

    def catch_up(self) -> None:
        """Make the sendings that are due."""
        count = 0
        while run := next((it for it in self._runs if it.start + it.next_sending <= self._time), None):
            trigger = self._score.triggers[run.signal]
            sendings = self._score.sendings(trigger, run.values)
            signal = sendings[run.sent][1] if run.sent < len(sendings) else None
            ends = run.sent + 1 >= len(sendings) and not trigger.hold
            self._replace(run, self._scheduled(run._replace(sent=run.sent + 1, is_on=not ends)))
            if ends:
                self._note(run.signal, "ended")
            if signal is not None and (count := count + 1) > _MOST_AT_ONCE:
                self._note(signal, "dropped", f"{run.signal} sent it, but signals are going round with no delay")
            elif signal is not None:
                taken = self._score.triggers[signal].arguments if signal in self._score.triggers else ()
                passed_on = {name: value for name, value in run.values if any(it.name == name for it in taken)}
                self.send(signal, passed_on, f"sent by {run.signal}")
            if ends:
                self._refill(trigger.group)

    def send(self, signal: str, arguments: Mapping[str, object], cause: str = "") -> None:
        if (trigger := self._score.triggers.get(signal)) is None:
            self._note(
                signal, "ignored", f"there is no such signal.{did_you_mean(signal, self._score.triggers)}".rstrip(".")
            )
            return
        values, holder = self._values(signal, arguments), self._holder(signal)
        if holder is None:
            self._start(signal, values, cause)
            return
        other = self._score.triggers[holder.signal]
        doing = "on" if other.kind == "state" else "holding" if self._age(holder) > holder.length else "playing"
        why = f"{holder.signal} is {doing}"
        if other.priority > trigger.priority:
            why += f", and its priority {other.priority} is above {trigger.priority}"
        if holder.signal == signal and trigger.kind == "state":
            if holder.values == values:
                self._note(signal, "ignored", "it is already on")
                return
        elif not (other.initial or trigger.priority > other.priority):
            if trigger.if_busy == "queue":
                self._enqueue(signal, values, why)
                return
            if trigger.if_busy == "ignore" or trigger.priority < other.priority:
                self._note(signal, "ignored", why)
                return
        self._cut(holder, trigger.fade, "interrupted", f"by {signal}")
        self._start(signal, values, cause)

    def stop(self, signal: str) -> None:
        was_queued = self._unqueue(signal, "it was stopped")
        running = [run for run in self._runs if run.signal == signal and (run.is_on or self._is_sounding(run))]
        if not running:
            if not was_queued:
                self._note(signal, "ignored", "it was to stop, but is not on")
            return
        trigger = self._score.triggers[signal]
        if trigger.initial and trigger.group is not None:
            self._note(signal, "ignored", f"it was to stop, but is what the group {trigger.group} goes back to")
            return
        for run in running:
            self._cut(run, trigger.fade, "stopped")
        self._refill(trigger.group)

    def stop_all(self) -> None:
        """Back to the initial states of groups. Other initial states stop too."""
        for signal in dict(self._queue):
            self._unqueue(signal, "all was stopped")
        for signal in dict.fromkeys(run.signal for run in self._runs if run.is_on or self._is_sounding(run)):
            if not (self._score.triggers[signal].initial and self._score.triggers[signal].group is not None):
                self.stop(signal)

    def _values(self, signal: str, arguments: Mapping[str, object]) -> Values:
        values, complaints = resolve(self._score.triggers[signal].arguments, arguments, "The signal")
        for complaint in complaints:
            self._note(signal, "adjusted", str(complaint))
        return tuple(values.items())

    def _holder(self, signal: str) -> Run | None:
        """The run that is in the way of a signal."""
        trigger = self._score.triggers[signal]
        if trigger.group is not None:
            return next(
                (it for it in self._runs if it.is_on and self._score.triggers[it.signal].group == trigger.group), None
            )
        is_single = trigger.hold or trigger.if_busy != "interrupt"
        return next((run for run in self._runs if is_single and run.is_on and run.signal == signal), None)

    def _start(self, signal: str, values: Values, cause: str, *, settled: bool = False) -> None:
        trigger = self._score.triggers[signal]
        if len(self._runs) >= MOST_RUNS:
            if (
                oldest := next((run for run in self._runs if not run.is_on), None)
            ) is None and trigger.kind == "action":
                self._note(signal, "dropped", f"{MOST_RUNS} triggers are running")
                return
            if oldest:
                self._runs.remove(oldest)
                self._note(
                    oldest.signal, "dropped", f"what was left of an earlier one, since {MOST_RUNS} triggers are running"
                )
        is_posed = any(self._age(run) < run.lasts[0] for run in self._runs)
        twins = [run.twin for run in self._runs if (run.signal, run.start) == (signal, self._time)]
        run = Run(
            signal, self._time, max(twins, default=-1) + 1, values, self._score.length(trigger, values), settled=settled
        )
        run = measured(
            self._score, run._replace(fade_in=trigger.fade * (is_posed and not settled), fade_out=trigger.fade)
        )
        self._note(signal, "started", ", ".join(filter(None, [*(f"{name}={spell(it)}" for name, it in values), cause])))
        voices = sum(other.needs[0] for other in self._runs if self._age(other) < min(other.lasts[1], other.cut))
        particles = sum(other.needs[1] for other in self._runs if self._age(other) < other.lasts[2])
        if voices and run.needs[0] and voices + run.needs[0] > limits.VOICES.most:
            self._note(signal, "dropped", f"its sounds, since the limit is {limits.VOICES.wording}")
            run = measured(self._score, run._replace(has_sounds=False))
        if particles and run.needs[1] and particles + run.needs[1] > limits.PARTICLES.most:
            self._note(signal, "dropped", f"its particles, since the limit is {limits.PARTICLES.wording}")
            run = measured(self._score, run._replace(has_particles=False))
        self._runs.append(run := self._scheduled(run))
        self.changed.append(run)

    def _scheduled(self, run: Run) -> Run:
        sendings = self._score.sendings(self._score.triggers[run.signal], run.values)
        if not run.is_on or run.sent >= len(sendings) or (run.settled and not self._score.triggers[run.signal].loop):
            return run._replace(next_sending=math.inf)
        delay = sendings[run.sent][0]
        return run._replace(next_sending=0 if delay < NO_DELAY else ticks(delay))

    def _cut(self, run: Run, fade: float, outcome: Outcome, detail: str = "") -> None:
        ended = run._replace(cut=self._age(run), is_on=False, next_sending=math.inf, fade_out=fade)
        self._replace(run, measured(self._score, ended))
        self._note(run.signal, outcome, detail)

    def _enqueue(self, signal: str, values: Values, why: str) -> None:
        if len(self._queue) >= MOST_QUEUED:
            self._note(signal, "dropped", f"{why}, and {MOST_QUEUED} signals are waiting already")
        else:
            self._queue.append((signal, values))
            self._note(signal, "queued", why)

    def _unqueue(self, signal: str, why: str) -> bool:
        waiting = [entry for entry in self._queue if entry[0] == signal]
        for entry in waiting:
            self._queue.remove(entry)
            self._note(signal, "dropped", f"from the queue, since {why}")
        return bool(waiting)

    def _refill(self, group: str | None) -> None:
        """Start whatever was waiting for room; failing that, the group's initial state."""
        for entry in sorted(self._queue, key=lambda entry: -self._score.triggers[entry[0]].priority):
            if self._holder(entry[0]) is None:
                self._queue.remove(entry)
                self._start(*entry, "from the queue")
        for name, trigger in self._score.triggers.items() if group is not None else ():
            if trigger.initial and trigger.group == group and not self._holder(name):
                self._start(name, self._values(name, {}), f"the group {group} goes back to it")

    def _is_sounding(self, run: Run) -> bool:
        """Whether a run that was not cut short still has sounds or streams."""
        return run.cut == math.inf and self._age(run) < max(run.lasts[1:])

    def _age(self, run: Run) -> float:
        return (self._time - run.start) / TICKS

    def _replace(self, old: Run, new: Run) -> None:
        self._runs[self._runs.index(old)] = new
        self.changed.append(new)

    def _note(self, signal: str, outcome: Outcome, detail: str = "") -> None:
        self.lines.append(Line(self._time / TICKS, signal, outcome, detail))
