"""What a run of a trigger plays, and when. It is all in closed form, however long a loop has gone on."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from builder_api.playback.score import TICKS, Score, Values, amount
from builder_api.values.clip import Event
from builder_api.values.trigger import Cue

RELEASE = 0.02  # seconds over which a sound that is cut short dies away

_MOST_REPEATS = 500  # of one event in one stretch of time; the latest are kept


class Run(NamedTuple):
    """One firing of a trigger. Only `start` is a time; all else counts from there, in seconds."""

    signal: str
    start: int
    """In ticks."""
    twin: int = 0
    """Tells it from others of its signal that started in the same tick."""
    values: Values = ()
    length: float = 0.0
    fade_in: float = 0.0
    fade_out: float = 0.0
    cut: float = math.inf
    """When it was stopped or interrupted."""
    is_on: bool = True
    settled: bool = False
    """An initial state has always been on, so what it plays once is over."""
    has_sounds: bool = True
    has_particles: bool = True
    sent: int = 0
    """How many of its sendings are done."""
    next_sending: float = math.inf
    """In ticks from the start."""
    lasts: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Until its clips, its sounds and its particles are gone."""
    needs: tuple[int, float] = (0, 0.0)
    """The most voices and particles that it takes at once."""


class Span(NamedTuple):
    """One playing of a clip, a sound or an emitter, or a clip's event. Times are in seconds."""

    kind: Literal["clip", "sound", "particles", "event"]
    name: str
    start: float
    stop: float
    """When a clip begins to fade out, a sound ends or is cut, or a stream dries up. Infinite while a state is on."""
    end: float
    """When the last of it is gone."""
    amount: float
    """Its weight, its volume, or the factor on its number of particles."""
    run: Run
    loops: bool = False
    speed: float = 1.0
    fade_in: float = 0.0


def spans_of(score: Score, run: Run, since: float, until: float) -> Iterator[Span]:
    """Those that overlap a stretch of time."""
    trigger, origin = score.triggers[run.signal], run.start / TICKS
    found = list(clip_spans(score, run))
    for clip in found.copy():
        for event in score.animations[clip.name].events if clip.loops or not run.settled else ():
            for time in _occurrences(score, clip, event, since - max(tails(score, event)), until):
                found += [
                    Span("event", event.name, time, time, time, 1.0, run),
                    *_effects(score, run, event, time, False),
                ]
    for cue in trigger.cues:
        if cue.at <= run.cut:
            found += _effects(score, run, cue, origin + cue.at, trigger.kind == "state")
    return (span for span in found if span.start <= until and since <= span.end)


def clip_spans(score: Score, run: Run) -> Iterator[Span]:
    """Each of a trigger's clips takes over from the one before."""
    trigger, origin = score.triggers[run.signal], run.start / TICKS
    cues = [cue for cue in trigger.cues if cue.animation in score.animations and cue.at <= run.cut]
    weight, speed = amount(trigger, "weight", run.values), amount(trigger, "speed", run.values)
    for i, cue in enumerate(cues):
        is_last, fade_in = i + 1 == len(cues), trigger.fade if i else run.fade_in
        stop = min(run.cut, math.inf if trigger.hold else run.length) if is_last else cues[i + 1].at
        times = origin + cue.at, origin + stop, origin + stop + (run.fade_out if is_last else trigger.fade)
        yield Span("clip", str(cue.animation), *times, weight, run, trigger.loop, speed, fade_in)


def tails(score: Score, event: Event) -> tuple[float, float]:
    """How long an event's sounds last, and its particles."""
    emitters = [score.particles[name] for name in event.particles if name in score.particles]
    return (
        max((score.sounds[name].seconds for name in event.sounds if name in score.sounds), default=0.0),
        max((emitter.life + emitter.seconds * bool(emitter.rate) for emitter in emitters), default=0.0),
    )


def measured(score: Score, run: Run) -> Run:
    """With `lasts` and `needs` filled in."""
    trigger, relative = score.triggers[run.signal], run._replace(start=0)
    clips = list(clip_spans(score, relative))
    # Each with how long after it the last of its repeats may come, and how many may overlap.
    effects = [
        (span, 0.0, 1)
        for cue in trigger.cues
        for span in _effects(score, relative, cue, cue.at, trigger.kind == "state")
    ]
    for clip in clips:
        period = score.animations[clip.name].seconds / clip.speed
        for event in score.animations[clip.name].events:
            for span in _effects(score, relative._replace(cut=math.inf), event, clip.start, False):
                copies = math.ceil((span.end - span.start) / period) if clip.loops and period else 1
                effects.append((span, min(clip.stop - clip.start, math.inf if clip.loops else period), copies))
    sounds, emitters = (
        [it for it in effects if it[0].kind == kind and it[0].start <= run.cut] for kind in ("sound", "particles")
    )
    heard, seen = (max((span.end + later for span, later, _ in group), default=0.0) for group in (sounds, emitters))
    particles = sum(score.particles[span.name].most_alive * span.amount * copies for span, _, copies in emitters)
    lasts = max((clip.end for clip in clips), default=0.0), min(heard, run.cut + RELEASE), seen
    return run._replace(lasts=lasts, needs=(sum(copies for *_, copies in sounds), particles))


def _effects(score: Score, run: Run, cue: Cue | Event, time: float, goes_on: bool) -> list[Span]:
    trigger, cut, found = score.triggers[run.signal], run.start / TICKS + run.cut, []
    loops = goes_on and trigger.loop
    for name in cue.sounds if run.has_sounds and not (run.settled and goes_on and not loops) else ():
        if name in score.sounds and (seconds := score.sounds[name].seconds):
            finish = math.inf if loops else time + seconds
            times = time, min(finish, cut), min(finish, cut + RELEASE)
            found.append(Span("sound", name, *times, amount(trigger, "volume", run.values), run, loops))
    for name in cue.particles if run.has_particles else ():
        if emitter := score.particles.get(name):
            stop = min(cut, math.inf if goes_on else time + emitter.seconds) if emitter.rate else time
            start = time - emitter.life * (run.settled and goes_on)
            found.append(
                Span("particles", name, start, stop, stop + emitter.life, amount(trigger, "count", run.values), run)
            )
    return found


def _occurrences(score: Score, clip: Span, event: Event, since: float, until: float) -> list[float]:
    first, period = clip.start + event.at / clip.speed, score.animations[clip.name].seconds / clip.speed
    until = min(until, clip.stop + 1e-9)
    if not (clip.loops and period):
        return [first] if since <= first <= until else []
    last = math.floor((until - first) / period + 1e-9)
    earliest = max(math.ceil((max(since, first) - first) / period - 1e-9), last + 1 - _MOST_REPEATS)
    return [first + period * turn for turn in range(earliest, last + 1)]
