"""What the timeline shows: a stretch of time, and a lane for each clip, sound and emitter."""

import math
from bisect import bisect_right
from typing import NamedTuple

from builder_api.playback.spans import Span
from builder_api.playback.timeline import Timeline

_SHORTEST, _LONGEST = 0.1, 3600.0
_MOST_SIGNALS = 300  # that the lanes are worked out for; more would hold up the picture
_RULER_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600)


class Stretch(NamedTuple):
    since: float = 0.0
    seconds: float = 8.0

    @property
    def until(self) -> float:
        return self.since + self.seconds

    def panned(self, seconds: float) -> "Stretch":
        return self._replace(since=max(self.since + seconds, 0))

    def zoomed(self, factor: float, about: float) -> "Stretch":
        seconds = min(max(self.seconds * factor, _SHORTEST), _LONGEST)
        return Stretch(max(about - (about - self.since) * seconds / self.seconds, 0), seconds)

    def showing(self, time: float) -> "Stretch":
        """It turns a page rather than scroll, so that the lanes stand still and are seldom worked out."""
        return self if self.since <= time <= self.until else self.panned(time - self.since - self.seconds * 0.3)

    def ruler(self, most: float) -> list[float]:
        """Round times within it."""
        step = next((step for step in _RULER_STEPS if self.seconds / step <= most), _RULER_STEPS[-1])
        return [round(step * n, 6) for n in range(math.ceil(self.since / step), math.floor(self.until / step) + 1)]


def whole(end: float) -> Stretch:
    """Up to a time, and a little more."""
    seconds = min(max(end * 1.1, 2), _LONGEST)
    return Stretch(max(end * 1.01 - seconds, 0), seconds)


class Lane(NamedTuple):
    kind: str
    name: str
    spans: list[Span]
    events: list[Span]


def signal_time(timeline: Timeline, time: float, later: int) -> float:
    """That of the signal so many after a time, or before it if negative. Infinite if there are not so many."""
    sent = timeline.sent
    place = bisect_right(sent, time, key=lambda it: it.time) + later
    return sent[place].time if 0 <= place < len(sent) else math.copysign(math.inf, later)


def detailed_since(timeline: Timeline, stretch: Stretch) -> float:
    """Of a stretch with too many signals, only the end has lanes."""
    return max(stretch.since, signal_time(timeline, stretch.until, -_MOST_SIGNALS - 1))


def lanes_of(timeline: Timeline, stretch: Stretch) -> list[Lane]:
    """Clips, then sounds, then emitters. An event is in the lane of its clip."""
    score = timeline.score
    named = {"clip": score.animations, "sound": score.sounds, "particles": score.particles}
    lanes = {(kind, name): Lane(kind, name, [], []) for kind, names in named.items() for name in names}
    spans = timeline.spans(detailed_since(timeline, stretch), stretch.until)
    clips: dict[object, list[Span]] = {}
    for span in spans:
        if lane := lanes.get((span.kind, span.name)):
            lane.spans.append(span)
            if span.kind == "clip":
                clips.setdefault(span.run[:3], []).append(span)
    for event in (span for span in spans if span.kind == "event"):
        if begun := [clip for clip in clips.get(event.run[:3], ()) if clip.start <= event.start]:
            lanes["clip", begun[-1].name].events.append(event)
    return list(lanes.values())
