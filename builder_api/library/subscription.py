"""Keeping one media object up to date with its game object and its files."""

import math
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from builder_api.core.errors import BuildError
from builder_api.core.parameters import Value
from builder_api.library.builder import Builder
from builder_api.library.game_object import GameObject
from builder_api.library.media_object import MediaObject
from builder_api.library.report import PartStatus
from builder_api.library.result import Result
from builder_api.library.round import Holdings, Round, Site
from builder_api.library.scheduler import Crew
from builder_api.library.showing import Showing
from builder_api.library.untrusted import script_name, usable, with_preset
from builder_api.library.workshop import CancelledError
from builder_api.script.levels import LOOK
from builder_api.script.parts import OUTLINE, PARTS
from builder_api.values.picture_settings import PictureSettings

_RETURN_SHARE = 0.9  # of a boundary's distance, within which an object gets its detail back


class Subscription:
    """The `note_` and `set_` methods are for any thread, and return at once."""

    def __init__(self, source: GameObject, site: Site, *, is_stand_in: bool = False) -> None:
        self.source, self.site, self.is_stand_in = source, site, is_stand_in
        self.media = MediaObject(site.deliver)
        self.showing, self.crew = Showing(self.media), Crew(self.media.settled)
        self.wanted: frozenset[str] = frozenset()
        self.drawn: frozenset[str] = frozenset()
        """Those of them that are rendered, if the script gives only settings."""
        self.level = self.saves = 0
        self.is_visible, self.is_in_range, self.is_ended = True, True, False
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

    def want(self, parts: Iterable[str], *, draws: bool = True) -> None:
        """`note_request` must follow."""
        self.wanted, self.drawn = self.wanted.union(parts), self.drawn.union(parts if draws else ())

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
        self.is_in_range = distance < math.inf
        if self.is_in_range:
            self.site.scheduler.set_distance(self.crew, distance)
            self.level = _level_at(distance, self.level, bounds)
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
            self.showing.let_go()
            self.site.on_script(self)
        else:
            self.showing.stop_building()
            memory.keep(self, self._evict)
        memory.make_room()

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


class PartsRound(Round):
    """All that scripts make."""

    def __init__(self, owner: Subscription) -> None:
        super().__init__(owner)
        self._preset: Mapping[Any, Any] = {}

    def run(self) -> bool:
        owner = self.owner
        self.is_superseded = False
        if owner.is_paused:
            owner.rest()
            if owner.pictures_round.paths or owner.pictures_round in owner.crew.unfinished:
                owner.site.scheduler.submit(owner.pictures_round)
            return self.pause()
        owner.site.shop.cache.memory.forget(owner)
        if owner.holdings.script != (named := owner.named):
            owner.holdings, owner.showing.is_foreign = Holdings(named), True
            owner.site.on_script(owner)
        if isinstance(named, BuildError):
            self.complain([named])
            owner.showing.publish(status=dict.fromkeys(owner.wanted, PartStatus("failed", error=named)))
            return self.pause()
        return self.build()

    def newest_values(self) -> Mapping[str, Value]:
        outline = self.owner.holdings.results.get(OUTLINE)
        return usable(outline.value.parameters, self._appearance)[0] if outline and not outline.error else {}

    def work(self, builder: Builder, holdings: Holdings) -> None:
        owner, level, saves = self.owner, self.owner.level, self.owner.saves
        wanted, began = [part for part in PARTS if part in owner.wanted], time.monotonic()
        outline = holdings.results[OUTLINE] = builder.get(OUTLINE)
        before = None if owner.showing.is_foreign else owner.media.report.outline
        news: dict[str, Any] = {"printed": outline.record.printed, "saves": saves}
        if before and builder.was_built(OUTLINE):
            self.suspect_save(began)
        if outline.error:
            holdings.to_draw = ()
            self.publish(builder, holdings, dict.fromkeys(wanted, outline), mistakes=(), **news)
            return
        if before and set(before.parts) - set(outline.value.parts):
            self.await_rest_of_save()
        self._set_values(builder, news)
        # The look goes first, and with it whatever was last made from the mesh.
        tied = {part for part, last in holdings.results.copy().items() if "mesh" in last.record.made_from}
        together, to_draw = [part for part in wanted if part in LOOK or part in tied], []
        for group in (together, *([part] for part in wanted if part not in together)):
            batch = {part: builder.at_level(part, level) for part in group}
            to_draw += [
                part for part in owner.drawn.intersection(batch) if isinstance(batch[part].value, PictureSettings)
            ]
            batch = {part: result for part, result in batch.items() if part not in to_draw}
            self.publish(builder, holdings, batch, outline=outline.value, level=level, **news)
        holdings.values, holdings.to_draw = builder.values, tuple(sorted(to_draw))
        if to_draw:
            holdings.keep(builder.results, level)
            owner.site.scheduler.submit(owner.pictures_round)
        self._check_names(builder, holdings, wanted, level)

    @property
    def _appearance(self) -> Mapping[object, object]:
        return {**self._preset, **self.owner.source.appearance.copy()}

    def _set_values(self, builder: Builder, news: dict[str, Any]) -> None:
        source, parameters = self.owner.source, builder.outline.parameters
        assert self.view
        self._preset, complaints = with_preset(source, builder.script, parameters, self.view)
        builder.values, more = usable(parameters, self._appearance)
        news.update(values=builder.values, complaints=(*source.appearance.complaints, *complaints, *more))
        if news["complaints"] and not self.owner.is_stand_in:
            old = set(self.owner.media.report.complaints)
            for complaint in news["complaints"]:
                if complaint not in old:
                    self.owner.site.warnings.say(f"{builder.script}: {complaint}")

    def _check_names(self, builder: Builder, holdings: Holdings, wanted: list[str], level: int) -> None:
        results: list[Result] = [builder.at_level(part, level) for part in wanted]
        if (keys := [(result.key, result.record.source) for result in results]) != holdings.checked:
            holdings.mistakes, holdings.checked = builder.mistakes(wanted, level), keys
        if list(map(str, holdings.mistakes)) != list(map(str, self.owner.media.report.mistakes)):
            if holdings.mistakes:
                self.await_rest_of_save()
            self.complain(holdings.mistakes)
            self.owner.showing.publish(mistakes=holdings.mistakes)


class PicturesRound(Round):
    """The icon and the sprite, which follow the rest, since they may take far longer."""

    def run(self) -> bool:
        self.is_superseded = False
        return self.pause() if self.owner.is_paused or not self.owner.holdings.to_draw else self.build()

    def newest_values(self) -> Mapping[str, Value]:
        return self.owner.holdings.values

    def work(self, builder: Builder, holdings: Holdings) -> None:
        if builder.get(OUTLINE).error:  # a save has come between, and the parts will report it
            raise CancelledError
        builder.set_appearance(holdings.values)
        for part in holdings.to_draw:
            result = builder.finished(part)
            if part in holdings.to_draw:
                self.publish(builder, holdings, {part: result})


def _level_at(distance: float, level: int, bounds: Sequence[float]) -> int:
    while level < len(bounds) and distance >= bounds[level]:
        level += 1
    while level and distance < bounds[level - 1] * _RETURN_SHARE:
        level -= 1
    return level
