"""Keeping one media object up to date with its game object and its files."""

import math
import time
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from builder_api.library.game_object import GameObject
from builder_api.library.media_object import MediaObject
from builder_api.library.part_rounds import PartsRound, PicturesRound
from builder_api.library.result import part_of
from builder_api.library.round import Holdings, Site
from builder_api.library.scheduler import Crew
from builder_api.library.showing import Showing
from builder_api.library.untrusted import script_name
from builder_api.script.parts import RENDERED, STILL

_SLACK = 0.1  # a game moves every object a little in every frame, which must cost next to nothing
_RETURN_SHARE = 0.9  # of a boundary's distance, within which an object gets its detail back


class Subscription:
    """The `note_` and `set_` methods are for any thread, and return at once."""

    def __init__(self, source: GameObject, site: Site, *, is_stand_in: bool = False) -> None:
        self.source, self.site, self.is_stand_in = source, site, is_stand_in
        self.media = MediaObject(site.deliver)
        self.showing, self.crew = Showing(self.media), Crew(self.media.settled)
        self.wanted: frozenset[str] = frozenset()
        self.drawn: frozenset[str] = frozenset()
        """The drawings that are made for an icon or a sprite, if the script gives only settings."""
        self.level = self.saves = 0
        self.steady = 0.0, 0.0
        """Between these distances, neither its level nor its turn would be much different."""
        self.is_visible, self.is_in_range, self.is_ended = True, True, False
        self.is_resting = False
        """Whether its last round found it paused."""
        self.noted_at = self.retry_since = time.monotonic()
        self.saved_at = -math.inf
        self._given: object = source.mediaObject
        self.named = script_name(self._given)
        """The script that the game object names now, or why it names none."""
        self.holdings = Holdings(self.named)
        self.parts_round, self.pictures_round = PartsRound(self), PicturesRound(self)

    @property
    def is_paused(self) -> bool:
        return self.is_ended or not (self.is_visible and self.is_in_range)

    @property
    def paths(self) -> frozenset[Path]:
        return self.parts_round.paths | self.pictures_round.paths

    def want(self, parts: Iterable[str], drawn: Iterable[str]) -> None:
        """`note_request` must follow."""
        self.wanted, self.drawn = _shared(self.wanted.union(parts)), _shared(self.drawn.union(drawn))

    def drawing_of(self, part: str) -> str | None:
        """The fullest that is wanted."""
        return next((it for it in (part + RENDERED, STILL) if it in self.drawn and part_of(it) == part), None)

    def note_request(self) -> None:
        self.is_visible, self.retry_since = True, time.monotonic()
        self._refresh()

    def note_name(self) -> None:
        if (given := self.source.mediaObject) is not self._given:
            self._given, named = given, script_name(given)
            if str(named) != str(self.named):
                self.named = named
                self.media.hold_signals()
                self._supersede()

    def note_values(self) -> None:
        self.note_name()
        if not self.is_paused:
            self._refresh(self.site.delay)

    def note_save(self, path: Path, was_written: bool) -> None:
        self.saved_at = time.monotonic()
        if was_written:
            self.saves, self.retry_since = self.saves + 1, self.saved_at
        for it in (self.parts_round, self.pictures_round):
            if (view := it.view) and view.is_outdated(path) and view is it.view:
                it.is_superseded = True
        if not self.is_paused:
            self._refresh()

    def note_reload(self) -> None:
        self.saves += 1
        self.parts_round.reloaded_at = self.pictures_round.reloaded_at = time.monotonic()
        self._supersede()
        self._refresh()

    def set_distance(self, distance: float) -> None:
        before, bounds = (self.level, self.is_in_range), self.site.detail_distances
        self.is_in_range, self.steady = distance < math.inf, (math.inf, math.inf)
        if self.is_in_range:
            self.site.scheduler.set_distance(self.crew, distance)
            self.level = _level_at(distance, self.level, bounds)
            low, high = (0.0, *bounds, math.inf)[self.level : self.level + 2]
            self.steady = max(low * _RETURN_SHARE, distance * (1 - _SLACK)), min(high, distance * (1 + _SLACK))
        if self.wanted and before != (self.level, self.is_in_range):
            self._refresh()

    def set_visible(self, is_visible: bool) -> None:
        if self.is_visible != is_visible:
            self.is_visible = is_visible
            self._refresh()

    def end(self) -> None:
        """Its files and parts are let go on one of the library's threads."""
        self.is_ended = True
        self.media.end()
        self.site.scheduler.set_distance(self.crew, 0.0)
        self._refresh()

    def rest(self) -> None:
        """Out of sight, its parts stay until their room is needed."""
        memory = self.site.shop.cache.memory
        if self.is_ended:
            memory.forget(self)
            self.holdings = Holdings(self.named)
            self.site.reseat(self)
            # This waits for the cycle collector, which the parts must not: they go when the client drops them.
            self.media = MediaObject()
            self.showing = Showing(self.media)
        else:
            self.showing.stop_building()
            memory.keep(self, self._evict)
            self._note_resting(True)
        memory.make_room()

    def wake(self) -> None:
        self.site.shop.cache.memory.forget(self)
        self._note_resting(False)

    def _note_resting(self, is_resting: bool) -> None:
        if self.is_resting != is_resting:
            self.is_resting = is_resting
            self.site.reseat(self)

    def _evict(self) -> None:
        if self.is_paused and not self.is_ended:
            self.holdings = Holdings(self.holdings.script)
            self.showing.clear()
            if not self.is_paused:  # it came into sight just now
                self._refresh()

    def _supersede(self) -> None:
        self.parts_round.is_superseded = self.pictures_round.is_superseded = True

    def _refresh(self, delay: float = 0.0) -> None:
        self.noted_at = time.monotonic()
        self.site.scheduler.submit(self.parts_round, delay)


@cache
def _shared(parts: frozenset[str]) -> frozenset[str]:
    """One for all the objects that want the same, since the cycle collector's time grows with each."""
    return parts


def _level_at(distance: float, level: int, bounds: Sequence[float]) -> int:
    while level < len(bounds) and distance >= bounds[level]:
        level += 1
    while level and distance < bounds[level - 1] * _RETURN_SHARE:
        level -= 1
    return level
