"""The lines of the trace around the present, kept up to date by working out only what is new."""

import math
from bisect import bisect_left, bisect_right
from itertools import zip_longest
from operator import attrgetter

from builder_api.core.text import plain
from builder_api.playback.rules import Line
from builder_api.playback.timeline import Sent, Timeline
from preview.model.lanes import signal_time
from preview.model.transport import clock_text

MOST_PAST_LINES = 2000

_SECONDS_BACK, _SECONDS_AHEAD = 600, 60
_SIGNALS_BACK, _SIGNALS_AHEAD = 400, 100  # the most that are worked out at once
_MARGIN = 1e-5  # a line's time is rounded, so it may be worked out on either side of a boundary
_TIME = attrgetter("time")


class TraceLog:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._since = self._until = math.inf
        self._source: tuple[Timeline, int] | None = None
        self._timing: object = None
        self._sent: tuple[Sent, ...] = ()

    def follow(self, timeline: Timeline, now: float, end: float) -> None:
        """Lines after `now` stay, up to `end`, so that one can go back and forth between them."""
        since = max(now - _SECONDS_BACK, signal_time(timeline, now, -_SIGNALS_BACK), 0)
        until, valid = min(end, now + _SECONDS_AHEAD, signal_time(timeline, now, _SIGNALS_AHEAD)), self._until
        is_changed = self._source != (timeline, timeline.version)
        if is_changed:
            valid = min(valid, self._first_difference(timeline))
        if now < self._since or valid < max(self._since, since):
            self._since = valid = since
            self.lines = []
        elif not is_changed and until <= valid:
            return
        valid = min(valid, until)
        fresh = (line for line in timeline.trace(valid - _MARGIN, until + 1e-7) if line.time >= valid)
        self.lines[bisect_left(self.lines, valid, key=_TIME) :] = fresh
        self._until = until
        if (surplus := self.count_at(now) - MOST_PAST_LINES) > 0:
            del self.lines[:surplus]
            self._since = self.lines[0].time

    def count_at(self, time: float) -> int:
        """How many of the lines have happened by then."""
        return bisect_right(self.lines, time, key=_TIME)

    def text(self) -> str:
        """A line each, in columns parted by tabs."""
        return "".join(plain("\t".join((clock_text(time), *words)).rstrip()) + "\n" for time, *words in self.lines)

    def _first_difference(self, timeline: Timeline) -> float:
        was_same = self._source is not None and self._source[0] is timeline
        self._source = timeline, timeline.version  # read first: a build may load new parts meanwhile
        timing, sent = self._timing, self._sent
        self._timing, self._sent = timeline.score.timing, timeline.sent
        if not was_same or timing != self._timing:
            return -math.inf
        pair = next((pair for pair in zip_longest(sent, self._sent) if pair[0] is not pair[1]), ())
        return min((round(it.time, 6) for it in pair if it), default=math.inf)
