"""One pass over an object's parts: when it may run, and when it is given up."""

import logging
import math
import time
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from builder_api.core.errors import BuildError
from builder_api.core.parameters import Value
from builder_api.library.builder import Builder
from builder_api.library.files import FileView, MediaFiles
from builder_api.library.following import Following
from builder_api.library.listening import Deliver
from builder_api.library.report import PartStatus, status_of
from builder_api.library.result import Result, part_of
from builder_api.library.scheduler import ANIMATING, DOUBTFUL, DRAWING, OVERDUE, QUICK, SLOW, Lane, Scheduler, Task
from builder_api.library.sharing import Flight
from builder_api.library.untrusted import Logbook
from builder_api.library.workshop import CancelledError, Patron, Workshop
from builder_api.script.levels import LOOK, at_level, full_part
from builder_api.script.parts import OUTLINE, RENDERED, drawn_from
from builder_api.values.picture_settings import PictureSettings

if TYPE_CHECKING:
    from builder_api.library.subscription import Subscription

_SHORT_BUILD = 0.1  # seconds; even a save lets one finish, and it may use the quick lane
_QUICK_PATIENCE, _GRACE, _DRAG_PATIENCE = 0.25, 0.75, 1.0
_BAD_NEWS_DELAY = 0.4


@dataclass
class Site:
    """What all of a library's objects share."""

    shop: Workshop
    files: MediaFiles
    following: Following
    scheduler: Scheduler
    deliver: Deliver
    delay: float
    detail_distances: tuple[float, ...]
    reseat: Callable[["Subscription"], None] = lambda _: None
    """Told when an object has turned to another script, has gone out of sight or come back, or has ended."""
    warnings: Logbook = field(default_factory=lambda: Logbook(logging.WARNING))
    errors: Logbook = field(default_factory=lambda: Logbook(logging.ERROR))


class Holdings:
    """What an object has of one script. They are replaced whole, so a round that is still running spoils nothing."""

    def __init__(self, script: str | BuildError) -> None:
        self.script = script
        self.results: dict[str, Result] = {}
        self.published: dict[str, Result] = {}
        self.built: set[str] = set()
        """The parts that were built for it, and not yet published."""
        self.values: Mapping[str, Value] = {}
        self.to_draw: tuple[str, ...] = ()
        self.mistakes: tuple[BuildError, ...] = ()
        self.checked: object = None
        """The parts that `mistakes` were found in."""

    def keep(self, results: Mapping[str, Result], level: int) -> None:
        """Of the look it keeps one level of detail alone."""
        self.results.update(results)
        for name in list(self.results):
            used = self.results.get(at_level(full_part(name), level))
            if full_part(name) in LOOK and used and not used.error and used is not self.results.get(name):
                self.results.pop(name, None)


class Round(Task, Patron):
    """It never waits on its thread for another's build or for a lane: it gives up, and is submitted again."""

    blocks = False
    paths: frozenset[Path] = frozenset()
    delivered: tuple[str, ...] = ()
    """The parts that this pass has published."""

    def __init__(self, owner: "Subscription") -> None:
        Task.__init__(self, owner.crew)
        Patron.__init__(self)
        self.owner = owner
        self.view: FileView | None = None
        """That of the pass in progress."""
        self.is_superseded = False
        self.reloaded_at = -math.inf
        self._awaited: Flight | None = None
        self._is_put_off = False
        self._allowance = self._usual = 0.0
        self._patience: Mapping[str, float] = {}  # for the parts whose last build was cancelled by new values

    def work(self, builder: Builder, holdings: Holdings) -> None:
        raise NotImplementedError

    def newest_values(self) -> Mapping[str, Value]:
        raise NotImplementedError

    def owed(self) -> Set[str]:
        """The parts that this pass has yet to publish. Any other that it marked as building would stay so."""
        raise NotImplementedError

    def build(self) -> bool:
        """One pass. False if it was put off, or a file is being written so that a save will follow."""
        owner, holdings, used = self.owner, self.owner.holdings, set[Path]()
        if self._is_in_flux():
            return False
        # What it waited for stays in memory until it has been fetched.
        _fetched, self._awaited, self._is_put_off = self._awaited, None, False
        self.fresh_since, self.retry_since = self.reloaded_at, owner.retry_since
        self.delivered = ()

        def use(path: Path) -> float:
            used.add(path)
            if path not in self.paths:
                self.paths |= {path}
            return owner.site.following.add(path, self)

        self.view = FileView(owner.site.files, use, owner.noted_at)
        builder = Builder(owner.site.shop, str(holdings.script), self.view, self, holdings.results)
        try:
            self.work(builder, holdings)
        except CancelledError:
            shown = {*holdings.published.values()}
            unshown = (name for name in builder.built & builder.results.keys() if builder.results[name] not in shown)
            holdings.built.update(part_of(name) for name in unshown)
            return not (self._is_put_off or self._is_in_flux())
        except Exception as error:  # a fault of Mobs's own must not pass for a finished build
            fault = BuildError(f"Mobs itself failed. {type(error).__name__}: {error}", str(holdings.script))
            holdings.built.update(self.owed())  # so that the next pass has news of them
            owner.showing.publish(status=dict.fromkeys(self.owed(), PartStatus("failed", error=fault)))
            raise
        finally:
            self.view = None
            holdings.keep(builder.results, owner.level)
        self._patience, holdings.built = {}, set()
        if self.reloaded_at == self.fresh_since:
            self.reloaded_at = -math.inf
        self._follow_only(used)
        return True

    def pause(self) -> bool:
        """Nothing is to be built, and every file will be looked at when there is again."""
        self._awaited = None
        self._follow_only(set())
        return True

    def publish(self, builder: Builder, holdings: Holdings, batch: Mapping[str, Result], **news: Any) -> None:
        owner = self.owner
        fresh = [result for part, result in batch.items() if holdings.published.get(part) is not result]
        if errors := [result.error for result in fresh if result.error]:
            self.await_rest_of_save()
        if owner.is_paused or holdings is not owner.holdings or owner.named != holdings.script or self._is_in_flux():
            raise CancelledError
        self.complain(errors)
        old = owner.media.report
        is_news = fresh or builder.built or holdings.built or builder.values != holdings.values
        status = {
            part: status_of(result, builder.was_built(part) or part in holdings.built)
            for part, result in batch.items()
            if is_news or part not in old.status or old.status[part].state == "building"
        }
        holdings.published.update(batch)
        self.delivered += tuple(batch)
        holdings.built -= {OUTLINE, *batch}
        made = {part: result for part, result in batch.items() if not isinstance(result.value, PictureSettings)}
        owner.showing.publish(made, status, **news)

    def complain(self, errors: Iterable[BuildError]) -> None:
        for text in dict.fromkeys(map(str, () if self.owner.is_stand_in else errors)):
            self.owner.site.errors.say(text)

    def suspect_save(self, moment: float) -> None:
        """A change of values may come upon a save before the watcher does."""
        if self.owner.saved_at < moment - _BAD_NEWS_DELAY:
            self.owner.saved_at = moment

    def await_rest_of_save(self) -> None:
        """A file caught between two writes looks broken or short. Give the second write a moment to come."""
        seconds = self.owner.saved_at + _BAD_NEWS_DELAY - time.monotonic()
        if seconds > 0 and not self.is_superseded:
            self._is_put_off = True
            self.owner.site.scheduler.submit(self, seconds)
        if seconds > 0 or self.is_superseded:
            raise CancelledError

    def starting(self, part: str) -> None:
        self.owner.showing.mark_building(self.owed() if part == OUTLINE else self.owed() & {part_of(part)})

    def preparing(self, is_on: bool) -> None:
        self.owner.showing.publish(is_preparing=is_on)

    def admit(self, flight: Flight) -> None:
        family = flight.family
        if flight.part.endswith(RENDERED):
            lane = ANIMATING if "animations" in drawn_from(flight.part) else DRAWING
        elif family.will_be_overdue(flight.values):
            lane = self._overdue_lane
        else:
            lane = DOUBTFUL if family.is_doubtful else SLOW if family.seconds > _SHORT_BUILD else QUICK
        # One that has waited its turn in a slower lane stays there for the rest of its parts.
        must_move = lane != self.lane and (self.lane == QUICK or lane not in (QUICK, SLOW, DOUBTFUL))
        if self.owner.is_paused or (must_move and not self._enter(lane)):
            raise CancelledError
        self._usual = usual = family.seconds
        allowances = {QUICK: _QUICK_PATIENCE, DOUBTFUL: _QUICK_PATIENCE + 3 * usual, SLOW: _DRAG_PATIENCE + 3 * usual}
        self._allowance = allowances.get(self.lane or QUICK, math.inf)

    def should_stop(self, flight: Flight) -> bool:
        seconds = flight.seconds
        if self.is_superseded or self.owner.is_paused:
            return seconds > _SHORT_BUILD
        if seconds > self._allowance:
            return not self._make_way(flight)
        # While values keep changing, a build of the usual length finishes, and a longer one gets ever more time.
        patience = max(self._patience.get(flight.part, _DRAG_PATIENCE), 3 * self._usual)
        if flight.part == OUTLINE or seconds <= patience or flight.agrees(self.newest_values()):
            return False
        self._patience = {**self._patience, flight.part: 3 * seconds}
        return True

    def wait_for(self, flight: Flight, values: Mapping[str, Value]) -> None:
        self._awaited, self._is_put_off = flight, True
        flight.call_back(self, values, partial(self._wake, flight))
        raise CancelledError

    @property
    def _overdue_lane(self) -> Lane:
        return Lane(OVERDUE, str(self.owner.holdings.script))

    def _make_way(self, flight: Flight) -> bool:
        """Leave the lane to others. False if there is nowhere to go on, even after a grace for a busy machine."""
        scheduler, flight.is_overdue = self.owner.site.scheduler, True
        if scheduler.move(self, self._overdue_lane):
            self._allowance = math.inf
        elif flight.seconds > self._allowance + _GRACE:
            self._allowance = math.inf
            return self._enter(self._overdue_lane)
        elif self.lane == QUICK:
            scheduler.move(self, DOUBTFUL)
        return True

    def _wake(self, flight: Flight) -> None:
        if self._awaited is flight:
            self.owner.site.scheduler.submit(self)

    def _enter(self, lane: Lane) -> bool:
        """Move into a lane, or else join its queue."""
        scheduler = self.owner.site.scheduler
        if not scheduler.move(self, lane):
            self._is_put_off = True
            scheduler.submit(self, lane=lane)
        return not self._is_put_off

    def _is_in_flux(self) -> bool:
        return self.owner.site.following.watcher.in_flux(self.paths)

    def _follow_only(self, paths: set[Path]) -> None:
        if gone := self.paths - paths:
            self.paths -= gone
            self.owner.site.following.remove(gone, self)

    def __repr__(self) -> str:
        return repr(self.owner.source)
