"""The build before the last save that changed anything, and the one after it."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from builder_api.core.keys import content_key
from builder_api.core.parameters import Value
from builder_api.library import MediaObject
from builder_api.playback.frame import Frame
from builder_api.playback.player import Player
from builder_api.playback.score import Score
from builder_api.playback.timeline import Timeline
from builder_api.script.parts import PICTURES

_LOOK = ("mesh", "texture")


class Build(NamedTuple):
    parts: Mapping[str, Any]
    values: Mapping[str, Value]


class Save(NamedTuple):
    before: Build
    after: Build


class LastSave:
    """It listens on the library's thread, so that it misses no build, and there it only keeps references."""

    def __init__(self, media: MediaObject, on_change: Callable[[], None]) -> None:
        self.media, self._on_change = media, on_change
        self.save: Save | None = None
        self._good: Build | None = None  # the latest whose look did not fail
        self._saves = 0
        self._arriving: Save | None = None  # a save whose parts are still coming in
        self._previous: Save | None = None  # it stands, if that one turns out to change nothing
        self._lock = threading.Lock()
        media.on_change(lambda _: self._note())
        media.on_report(self._note)
        self._note()

    def _note(self) -> None:
        with self._lock:
            report = self.media.report
            now = Build(self.media.parts, report.values)
            if not all(part in now.parts and part in report.status and not report.status[part].error for part in _LOOK):
                return
            earlier, self._good = self._good, now
            if report.saves != self._saves:
                self._saves, self._previous = report.saves, self.save
                self._arriving = earlier and Save(earlier, now)
            elif self._arriving and self._arriving.after.values != now.values:
                self._arriving = None
            if self._arriving and earlier and earlier.parts is not now.parts:
                before = self._arriving.before
                self.save = Save(before, now) if _differ(before.parts, now.parts) else self._previous
                self._on_change()


def _differ(before: Mapping[str, Any], now: Mapping[str, Any]) -> bool:
    """A failed save may have replaced any part but the look, and its undoing then brings an equal one back."""
    replaced = [part for part in now if before.get(part) is not now[part] and (part in before or part in PICTURES)]
    return any(part in _LOOK for part in replaced) or any(
        content_key(before.get(part)) != content_key(now[part]) for part in replaced
    )


class Replay:
    """An earlier build, playing the signals that the media object has had, at its time."""

    def __init__(self, build: Build, media: MediaObject) -> None:
        self.build, self._media = build, media
        self._player = Player(Timeline(Score(*(build.parts.get(part, {}) for part in Score._fields))))
        self._version = -1

    def frame(self) -> Frame:
        timeline, self._player.seed = self._media.timeline, self._media.player.seed
        if self._version != timeline.version:
            self._version = timeline.version
            self._player.timeline.reset(timeline.sent)
        return self._player.frame(self.build.parts["mesh"], self._media.clock.now)
