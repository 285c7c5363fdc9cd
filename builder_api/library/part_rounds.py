"""What an object's two rounds build, and in which order."""

import time
from collections.abc import Mapping, Set
from typing import TYPE_CHECKING, Any

from builder_api.core.errors import BuildError
from builder_api.core.parameters import Value
from builder_api.library.builder import Builder
from builder_api.library.report import PartStatus
from builder_api.library.result import Result
from builder_api.library.round import Holdings, Round
from builder_api.library.untrusted import usable, with_preset
from builder_api.library.workshop import CancelledError
from builder_api.script.levels import LOOK
from builder_api.script.parts import OUTLINE, PARTS
from builder_api.values.picture_settings import PictureSettings

if TYPE_CHECKING:
    from builder_api.library.subscription import Subscription


class PartsRound(Round):
    """All that scripts make."""

    def __init__(self, owner: "Subscription") -> None:
        super().__init__(owner)
        self._preset: Mapping[Any, Any] = {}

    def run(self) -> bool:
        is_finished, pictures = self._run(), self.owner.pictures_round
        if pictures.is_needless and (pictures.paths or pictures in self.crew.unfinished):
            self.owner.site.scheduler.submit(pictures)  # so that it lets go of its files, and of whatever it waits for
        return is_finished

    def _run(self) -> bool:
        owner = self.owner
        self.is_superseded = False
        if owner.is_paused:
            owner.rest()
            return self.pause()
        owner.wake()
        if owner.holdings.script != (named := owner.named):
            owner.holdings, owner.showing.is_foreign = Holdings(named), True
            owner.site.reseat(owner)
            for part in owner.wanted if owner.media.stand_in else ():
                owner.media.note_placeholder(part)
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
            to_draw += [part for part, result in batch.items() if self._is_for_pictures(part, result, holdings)]
            batch = {part: result for part, result in batch.items() if part not in to_draw}
            self.publish(builder, holdings, batch, outline=outline.value, level=level, **news)
        holdings.values, holdings.to_draw = builder.values, tuple(sorted(to_draw))
        if to_draw:
            holdings.keep(builder.results, level)
            owner.site.scheduler.submit(owner.pictures_round)
        self._check_names(builder, holdings, wanted, level)

    def owed(self) -> Set[str]:
        return self.owner.wanted.difference(self.delivered)

    def _is_for_pictures(self, part: str, result: Result, holdings: Holdings) -> bool:
        """Once that round has a part it keeps it, or a late drawing could replace the script's newer picture."""
        has_settings = isinstance(result.value, PictureSettings)
        return part in holdings.to_draw or bool(has_settings and self.owner.drawing_of(part))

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

    @property
    def is_needless(self) -> bool:
        return self.owner.is_paused or not self.owner.holdings.to_draw

    def run(self) -> bool:
        self.is_superseded = False
        return self.pause() if self.is_needless else self.build()

    def owed(self) -> Set[str]:
        return set(self.owner.holdings.to_draw).difference(self.delivered)

    def newest_values(self) -> Mapping[str, Value]:
        return self.owner.holdings.values

    def work(self, builder: Builder, holdings: Holdings) -> None:
        if builder.get(OUTLINE).error:  # a save has come between, and the parts will report it
            raise CancelledError
        builder.set_appearance(holdings.values)
        for part in holdings.to_draw:
            result = builder.finished(part, self.owner.drawing_of(part))
            if part in holdings.to_draw:
                self.publish(builder, holdings, {part: result})
