"""Time in the window: it runs while something plays or is still to come, and rests otherwise."""

import math
from typing import NamedTuple

from builder_api.core.parameters import Value, resolve
from builder_api.library import MediaObject
from builder_api.playback.frame import Frame
from builder_api.playback.score import TICKS, ticks
from builder_api.playback.spans import Run, measured
from builder_api.playback.timeline import Sent
from builder_api.values.mesh import Mesh
from preview.model.recording import Recording
from preview.model.scenario import LATEST_TIME, Scenario

STEPS_A_SECOND = 60
AT_ITS_END = 0.0  # in place of a repeat's interval

_SHORTEST_REPEAT = 0.05
_LONGEST_CATCH_UP = 1.0  # seconds of repeats that are made up for after a stall or a jump


class _Repeat(NamedTuple):
    interval: float
    last: float


class Transport:
    """For one thread."""

    def __init__(self, media: MediaObject, recording: Recording) -> None:
        self._media, self._recording, self._clock = media, recording, media.clock
        self.arguments: dict[str, dict[str, Value]] = {}
        """What the user has set, by signal. It is kept by name, like the values of parameters."""
        self.repeats: dict[str, _Repeat] = {}
        self.marks: list[float] = []
        """The times whose pictures a scenario compares."""
        self.latest_frame = Frame()
        self._reached = 0.0
        self._clock.limit = self._clock.now = 0

    @property
    def now(self) -> float:
        return round(self._clock.now, 6)

    @property
    def end(self) -> float:
        """As far as it has played, or has anything to play."""
        sent, changes = self._media.timeline.sent[-1:], self._recording.changes[-1:]
        return max(self._reached, self.now, *(it.time for it in sent), *(it.time for it in changes), *self.marks[-1:])

    @property
    def is_running(self) -> bool:
        return not self._clock.paused and self._clock.limit == math.inf

    def frame(self, mesh: Mesh | None = None) -> Frame:
        """The present one. Asking is what sends the repeats, sets recorded values and lets time rest."""
        now, changes = self.now, self._recording.changes
        if not self._clock.paused:
            self._reached = max(self._reached, now)
            self._send_repeats(now)
        if changes:
            self._recording.follow(now)
        frame = self._media.frame(mesh)
        if self.repeats:
            frame = frame._replace(moving=True)
        is_busy = frame.moving or bool(frame.voices) or bool(changes and changes[-1].time > now)
        if is_busy != (self._clock.limit == math.inf):
            self._clock.limit = math.inf if is_busy else 0
        self.latest_frame = frame
        return frame

    def values_of(self, signal: str) -> dict[str, Value]:
        """Each of its arguments, as it would be sent."""
        trigger = self._media.triggers.get(signal)
        return resolve(trigger.arguments, self.arguments.get(signal, {}))[0] if trigger else {}

    def press(self, signal: str, repeat: float | None = None) -> None:
        """Send a signal, or end what is on or repeating. With `repeat`, an action is sent again so often."""
        if self.repeats.pop(signal, None):
            return
        if signal in self._media.states:
            self._media.stop(signal)
            return
        self._media.signal(signal, **self.values_of(signal))
        if repeat is not None and (trigger := self._media.triggers.get(signal)) and trigger.kind == "action":
            sent_at = (it.time for it in reversed(self._media.timeline.sent) if it.time <= self.now)
            self.repeats[signal] = _Repeat(repeat, next(sent_at, self.now))

    def stop_all(self) -> None:
        self.repeats.clear()
        self._media.stop_all()

    def reset(self) -> None:
        """No signals, recorded changes or marks, and time 0."""
        self.load(Scenario(script="", appearance=self._recording.first, seed=self._media.player.seed))
        self._clock.paused = False

    def load(self, scenario: Scenario) -> None:
        self.repeats.clear()
        self.marks = sorted({shot.time for shot in scenario.frames})
        self._reached, self._media.player.seed = scenario.time, scenario.seed
        self._media.timeline.reset(scenario.signals)
        self.seek(scenario.time)
        self._recording.load(scenario.appearance, scenario.changes, scenario.time)

    def seek(self, time: float) -> None:
        """It pauses there."""
        self._clock.paused = True
        self._clock.now = round(min(max(time, self._media.timeline.earliest), LATEST_TIME), 6)
        self._recording.follow(self.now)

    def step(self, frames: int) -> None:
        """From between two frames, the first step is to the nearer one on that side."""
        place = round(self.now * STEPS_A_SECOND, 3)
        self.seek(((math.floor(place) if frames > 0 else math.ceil(place)) + frames) / STEPS_A_SECOND)

    def toggle_mark(self) -> None:
        self.marks = sorted({*self.marks} ^ {self.now})

    def _send_repeats(self, now: float) -> None:
        for signal, (interval, last) in list(self.repeats.items()):
            if signal not in self._media.timeline.score.triggers:
                del self.repeats[signal]
                continue
            values = self.values_of(signal)
            gap = ticks(max(interval or self._length(signal, values), _SHORTEST_REPEAT))
            for due in range(max(ticks(last) + gap, ticks(now - _LONGEST_CATCH_UP)), ticks(now) + 1, gap):
                self._media.timeline.add(Sent(due / TICKS, signal, values))
                self.repeats[signal] = _Repeat(interval, due / TICKS)

    def _length(self, signal: str, values: dict[str, Value]) -> float:
        """A burst takes no time, so it counts as ended when its particles are gone."""
        score, given = self._media.timeline.score, tuple(values.items())
        return score.length(score.triggers[signal], given) or measured(score, Run(signal, 0, values=given)).lasts[2]


def clock_text(seconds: float) -> str:
    """Such as 1:02.500."""
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes}:{milliseconds / 1000:06.3f}"
