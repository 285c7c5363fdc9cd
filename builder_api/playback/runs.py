"""What signals do: from the triggers that are running to those that run afterwards."""

import math
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from msgspec import Struct, structs

from builder_api.values.clip import Clip
from builder_api.values.emitter import Emitter
from builder_api.values.trigger import Trigger

MOST_RUNS = 64


class Score(NamedTuple):
    """The parts that playback reads."""

    triggers: Mapping[str, Trigger]
    animations: Mapping[str, Clip]
    particles: Mapping[str, Emitter]


class Run(Struct, frozen=True):
    """One firing of a trigger. It goes by name, so that it outlasts a rebuild."""

    signal: str
    start: float
    stop: float = math.inf
    settled: bool = False
    """An initial state: it has always been on, so a clip that holds is at its end."""


Runs: TypeAlias = tuple[Run, ...]


def states_on(score: Score, runs: Runs, time: float) -> set[str]:
    on = {run.signal for run in runs if run.start <= time < run.stop}
    return {name for name in on if name in score.triggers and score.triggers[name].kind == "state"}


def after_signal(score: Score, runs: Runs, signal: str, time: float, *, settled: bool = False) -> Runs:
    trigger = score.triggers.get(signal)
    if trigger is None or signal in states_on(score, runs, time):
        return runs
    live = tuple(run for run in runs if end_of(score, run) > time)
    if len(live) >= MOST_RUNS:  # a flood drops the oldest firing, but never a state that is on
        over = next((run for run in live if end_of(score, run) < math.inf), None)
        live = tuple(run for run in live if run is not over)
    return (*_stopping(live, _rivals(score, signal), time), Run(signal, time, settled=settled))


def after_stop(score: Score, runs: Runs, signal: str, time: float) -> Runs:
    """Turn a state off. Its group goes back to its initial state, which for that reason cannot be stopped."""
    if signal not in states_on(score, runs, time):
        return runs
    trigger = score.triggers[signal]
    if trigger.group is not None:
        for name in (signal, *_rivals(score, signal)):
            if score.triggers[name].initial:
                return after_signal(score, runs, name, time)
    return _stopping(runs, [signal], time)


def after_rebuild(old: Score, new: Score, runs: Runs, time: float) -> Runs:
    """Drop what no longer exists, and start the initial states that are new."""
    kept = {name for name, trigger in new.triggers.items() if old.triggers.get(name, trigger).kind == trigger.kind}
    runs = tuple(run for run in runs if run.signal in kept)
    for name, trigger in new.triggers.items():
        known = name in old.triggers and old.triggers[name].initial
        if trigger.initial and not known and not states_on(new, runs, time) & set(_rivals(new, name)):
            runs = after_signal(new, runs, name, time, settled=True)
    return runs


def end_of(score: Score, run: Run) -> float:
    """When the last trace of a run is gone."""
    trigger = score.triggers[run.signal]
    emitters = emitters_of(score, run).values()
    if trigger.kind == "state":
        return run.stop + max((emitter.life for emitter in emitters), default=0)
    lengths = [emitter.life + emitter.seconds * (emitter.rate > 0) for emitter in emitters]
    clip = clip_of(score, run)
    return run.start + max([*lengths, clip.seconds if clip else 0])


def clip_of(score: Score, run: Run) -> Clip | None:
    name = score.triggers[run.signal].animation
    return None if name is None else score.animations.get(name)


def emitters_of(score: Score, run: Run) -> dict[str, Emitter]:
    return {name: score.particles[name] for name in score.triggers[run.signal].particles if name in score.particles}


def _rivals(score: Score, signal: str) -> list[str]:
    group = score.triggers[signal].group
    return [
        name for name, other in score.triggers.items() if group is not None and other.group == group and name != signal
    ]


def _stopping(runs: Runs, signals: list[str], time: float) -> Runs:
    return tuple(structs.replace(run, stop=min(run.stop, time)) if run.signal in signals else run for run in runs)
