"""Timed signals, and what runs at any moment as a pure function of them."""

import threading
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from builder_api.core.parameters import Value
from builder_api.playback.rules import Line, State, Turn
from builder_api.playback.score import TICKS, Score, ticks
from builder_api.playback.spans import Run, Span, spans_of

MOST_SIGNALS = 10_000
_MOST_TURNS = 2000  # in one look at the trace or the lanes; of more, the latest are kept


class Sent(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A signal from a client, at a time in seconds."""

    time: float
    signal: str = ""
    arguments: dict[str, Value] = {}
    kind: Literal["send", "stop", "stop all"] = "send"


class Timeline:
    """Any time may be asked for, in any order. Safe across threads."""

    def __init__(self, score: Score | None = None, sent: Iterable[Sent] = ()) -> None:
        self.score = score or Score()
        self.version = 0
        """Rises whenever an answer for some time may have changed."""
        self._lock = threading.RLock()
        self.reset(sent)

    @property
    def sent(self) -> tuple[Sent, ...]:
        return tuple(self._sent)

    def reset(self, sent: Iterable[Sent] = ()) -> None:
        with self._lock:
            self._sent = sorted(sent, key=lambda it: ticks(it.time))
            self._ticks = [ticks(it.time) for it in self._sent]
            self.earliest = 0.0
            """Beyond MOST_SIGNALS the oldest are forgotten, and no time before this can be gone back to."""
            self._forgotten: State | None = None
            self._forget_from(-1)

    def load(self, score: Score) -> None:
        """New parts. The same signals then play on those, so the time and the states that are on are kept."""
        with self._lock:
            is_same, self.score = score.timing == self.score.timing, score
            self.version += 1
            if not is_same:
                self._forget_from(-1)

    def add(self, sent: Sent) -> None:
        """After any others of the same time."""
        with self._lock:
            place = bisect_right(self._ticks, tick := ticks(max(sent.time, self.earliest)))
            self._sent.insert(place, sent)
            self._ticks.insert(place, tick)
            self._forget_from(place)
            if len(self._sent) > MOST_SIGNALS:
                gone = MOST_SIGNALS // 10
                self._forgotten = self._after(gone)
                self.earliest = self._forgotten.time / TICKS
                del self._sent[:gone], self._ticks[:gone], self._states[:gone]

    def at(self, time: float) -> tuple[Score, State, bool]:
        """Also whether a signal is still to come."""
        with self._lock:
            count = bisect_right(self._ticks, tick := ticks(time))
            return self.score, self._at(count, tick), count < len(self._sent)

    def states_on(self, time: float) -> set[str]:
        """Held actions count too, since they also stay until they are stopped."""
        score, state, _ = self.at(time)
        return {run.signal for run in state.runs if run.is_on and score.triggers[run.signal].hold}

    def spans(self, since: float, until: float) -> list[Span]:
        """All that plays at some moment of a stretch, by its start. What is still on at `until` has no stop yet."""
        with self._lock:
            return _spans(self.score, self._history(since, until)[0], since, until)

    def trace(self, since: float, until: float) -> list[Line]:
        """Each signal and its outcome, and each thing that began to play."""
        with self._lock:
            runs, lines = self._history(since, until)
            spans = [span for span in _spans(self.score, runs, since, until) if span.start >= since]
        return _merged(lines, spans)

    def _history(self, since: float, until: float) -> tuple[list[Run], list[Line]]:
        first, last = ticks(max(since, self.earliest)), ticks(until)
        count = bisect_right(self._ticks, first - 1)
        before = self._at(count, first - 1) if first else State()
        turns = list(self._turns(before, count, last, begins=not first))
        if len(turns) > _MOST_TURNS and turns[-1].state.time > first and last - first > 1:
            # At the same pace, twice the stretch that these took is the most that could fit, or else half is tried.
            latest = last - 2 * (turns[-1].state.time - first)
            is_steady = latest > (first + last) / 2 and self._is_crowded(latest, last)
            return self._history((latest if is_steady else (first + last) / 2) / TICKS, until)
        runs = {run[:3]: run for run in (*before.runs, *(run for turn in turns for run in turn.changed))}
        return list(runs.values()), [line for turn in turns for line in turn.lines]

    def _is_crowded(self, first: int, last: int) -> bool:
        count = bisect_right(self._ticks, first - 1)
        return sum(1 for _ in self._turns(self._at(count, first - 1), count, last, begins=False)) > _MOST_TURNS

    def _turns(self, state: State, count: int, last: int, *, begins: bool) -> Iterator[Turn]:
        """One after another, from a state that `count` signals have led to. It stops once there are too many."""
        if begins:
            yield (turn := self._beginning())
            state = turn.state
        for _ in range(_MOST_TURNS + 1):
            upcoming = self._ticks[count] if count < len(self._ticks) else last + 1
            if min(state.due, upcoming) > last:
                return
            turn = self._by_itself(state) if state.due <= upcoming else self._on_signal(state, count)
            count, state = count + (state.due > upcoming), turn.state
            yield turn

    def _forget_from(self, place: int) -> None:
        """Drop the states after so many signals; with -1, all."""
        self.version += 1
        self._recent: deque[tuple[int, State]] = deque(maxlen=8)
        if place >= 0:
            del self._states[place + 1 :]
        elif old := self._forgotten:
            runs = tuple(run for run in old.runs if run.signal in self.score.triggers)
            self._states: list[State] = [State(old.time, runs)]
        else:
            self._states = [self._beginning().state]

    def _beginning(self) -> Turn:
        turn = Turn(self.score, State(), 0)
        turn.begin()
        return turn

    def _by_itself(self, state: State) -> Turn:
        turn = Turn(self.score, state, int(state.due))
        turn.catch_up()
        return turn

    def _on_signal(self, state: State, number: int) -> Turn:
        sent, turn = self._sent[number], Turn(self.score, state, self._ticks[number])
        match sent.kind:
            case "send":
                turn.send(sent.signal, sent.arguments)
            case "stop":
                turn.stop(sent.signal)
            case "stop all":
                turn.stop_all()
        turn.catch_up()
        return turn

    def _after(self, count: int) -> State:
        """Just after so many signals."""
        while len(self._states) <= count:
            number = len(self._states) - 1
            self._states.append(self._on_signal(self._advanced(self._states[-1], self._ticks[number]), number).state)
        return self._states[count]

    def _at(self, count: int, tick: int) -> State:
        known = [self._after(count), *(state for after, state in self._recent if after == count and state.time <= tick)]
        start = max(known, key=lambda state: state.time)
        if (state := self._advanced(start, tick)) is not start:
            self._recent.append((count, state))
        return state

    def _advanced(self, state: State, tick: int) -> State:
        """With no further signal. Signals that send each other round and round are skipped by whole rounds."""
        mark, patience, steps = state, 1, 0
        while state.due <= tick:
            state, steps = self._by_itself(state).state, steps + 1
            state = _after_rounds(mark, state, tick)
            if steps == patience:  # Brent's search for a cycle
                mark, patience, steps = state, 2 * patience, 0
        return state


def _after_rounds(mark: State, state: State, tick: int) -> State:
    """If `state` is `mark` again but later, the last such repeat before `tick`. Runs that are in both take no part."""
    period, still = state.time - mark.time, set(mark.runs) & set(state.runs)

    def later(runs: tuple[Run, ...], by: int) -> tuple[Run, ...]:
        return tuple(run if run in still else run._replace(start=run.start + by) for run in runs)

    if not period or state.queue != mark.queue or later(mark.runs, period) != state.runs:
        return state
    # Only until one of those does something, or some part of it ends.
    changes = [
        run.start + it for run in still for it in (run.next_sending, *(TICKS * end for end in (*run.lasts, run.cut)))
    ]
    limit = min([tick, *(change - 2 for change in changes if change + 2 >= mark.time)])
    skipped = max(int(limit - state.time) // period, 0) * period
    return State(state.time + skipped, later(state.runs, skipped), state.queue)


def _spans(score: Score, runs: Iterable[Run], since: float, until: float) -> list[Span]:
    return sorted((span for run in runs for span in spans_of(score, run, since, until)), key=lambda span: span.start)


def _merged(lines: list[Line], spans: list[Span]) -> list[Line]:
    """By time. What a run plays from its start follows its "started", since a signal of the same time may end it."""
    placed, starts = list(enumerate(lines)), defaultdict[tuple[str, int], list[int]](list)
    for place, line in placed:
        if line.outcome == "started":
            starts[line.signal, ticks(line.time)].append(place)
    for span in spans:
        run, tick = span.run, ticks(span.start)
        own = starts[run.signal, tick][run.twin :] if run.start == tick else []
        placed.append((own[0] if own else len(lines), Line(round(span.start, 6), run.signal, span.kind, span.name)))
    return [line for _, line in sorted(placed, key=lambda it: (it[1].time, it[0]))]
