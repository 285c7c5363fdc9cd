"""Keeping one media object up to date with its game object and its files."""

import logging
import threading
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from builder_api.core.text import plain
from builder_api.library.builder import Builder, CancelledError, Workshop
from builder_api.library.files import FileView, MediaFiles
from builder_api.library.game_object import GameObject
from builder_api.library.media_object import MediaObject, PartStatus, Report
from builder_api.library.result import Result
from builder_api.library.watcher import Watcher
from builder_api.script.parts import OUTLINE, PARTS

log = logging.getLogger("builder_api")

_LOOK = ("mesh", "texture")
_SHORT_BUILD = 0.1  # seconds; even a save lets one finish
_DRAG_PATIENCE = 1.0
_BAD_NEWS_DELAY = 0.4


def status_of(result: Result, built: bool) -> PartStatus:
    state: Any = "failed" if result.error else "built" if built else "cached"
    record = result.record
    return PartStatus(state, record.seconds, len(result.payload), record.shape.names, record.printed, result.error)


class Subscription:
    """`refresh` runs on one thread at a time. The `note_` methods are for any thread, and a refresh must follow."""

    def __init__(self, source: GameObject, workshop: Workshop, files: MediaFiles, watcher: Watcher) -> None:
        self.source = source
        self.media = MediaObject()
        self.wanted: set[str] = set()
        self.paths: set[Path] = set()
        self._shop, self._files, self._watcher = workshop, files, watcher
        self._script = ""
        self._results: dict[str, Result] = {}
        self._shown: dict[str, str] = {}  # the key of each part that the client has
        self._view: FileView | None = None  # that of the refresh in progress
        self._superseded = threading.Event()
        self._values_changed = self._forced = self._ended = False
        self._retry = False
        self._saved_at, self._saves = 0.0, 0
        self._patience: dict[str, float] = {}  # for the parts whose last build was cancelled by new values

    def note_request(self, parts: Iterable[str]) -> None:
        self.wanted, self._retry = self.wanted.union(parts), True

    def note_values(self) -> None:
        self._values_changed = True
        if self.source.mediaObject != self._script:
            self.media.hold_signals()
            self._superseded.set()

    def note_save(self, path: Path, was_written: bool) -> None:
        self._saved_at = time.monotonic()
        self._saves += was_written
        self._retry = self._retry or was_written
        if (view := self._view) and view.is_outdated(path) and view is self._view:
            self._superseded.set()

    def note_reload(self) -> None:
        self._forced = True
        self._saves += 1
        self._superseded.set()

    def end(self) -> None:
        self._ended = True
        self._superseded.set()

    def refresh(self) -> bool:
        """Bring every wanted part up to date. False if a file is being written, so that a save will follow."""
        if self._watcher.in_flux(self.paths):
            return False
        self._superseded.clear()
        self._values_changed, forced, self._forced = False, self._forced, False
        retry, self._retry = self._retry, False
        if self._script != self.source.mediaObject:
            self._script, self._results = self.source.mediaObject, {}
        # A failure may have been bad luck, such as a killed worker.
        earlier = {part: r for part, r in self._results.items() if not (forced or (retry and r.error))}
        used: set[Path] = set()

        def use(path: Path) -> None:
            used.add(path)
            self.paths = self.paths | {path}
            self._watcher.add(path)

        self._view = FileView(self._files, use)
        builder = Builder(
            self._shop,
            str(self._script),
            self._view,
            earlier=earlier,
            use_cache=not forced,
            on_start=self._mark_building,
            on_preparing=lambda on: self.media.publish({}, replace(self.media.report, is_preparing=on)),
            is_unwanted=self._is_unwanted,
        )
        try:
            self._build_all(builder)
            self.paths = used
        except CancelledError:
            return not self._watcher.in_flux(self.paths)
        finally:
            self._view = None
        return True

    def _build_all(self, builder: Builder) -> None:
        began, wanted = time.monotonic(), [part for part in PARTS if part in self.wanted]
        saves = self._saves
        outline, before = builder.get(OUTLINE), self.media.report
        report = replace(before, printed=outline.record.printed, saves=saves)
        if before.outline and builder.was_built(OUTLINE) and self._saved_at < began - _BAD_NEWS_DELAY:
            self._saved_at = began  # a change of values came upon a save before the watcher did
        if outline.error or (before.outline and set(before.outline.parts) - set(outline.value.parts)):
            self._await_rest_of_save()
        if outline.error:
            self._publish(builder, dict.fromkeys(wanted, outline), replace(report, mistakes=()))
            return
        complaints = tuple(builder.set_appearance(self.source.appearance.copy()))
        report = replace(report, outline=outline.value, values=builder.values, complaints=complaints)
        # The look goes first, and with it whatever was last made from the mesh.
        tied = {part for part, last in self._results.items() if "mesh" in last.record.made_from}
        together = [part for part in wanted if part in _LOOK or part in tied]
        for group in (together, *([part] for part in wanted if part not in together)):
            self._publish(builder, {part: builder.finished(part) for part in group}, report)
        if list(map(str, mistakes := builder.mistakes(wanted))) != list(map(str, before.mistakes)):
            if mistakes:
                self._await_rest_of_save()
            for mistake in mistakes:
                log.error("%s", plain(str(mistake)))
            self.media.publish({}, replace(self.media.report, mistakes=mistakes))

    def _publish(self, builder: Builder, batch: dict[str, Result], report: Report) -> None:
        known = self._results.values()
        new_errors = {part: r.error for part, r in batch.items() if r.error and not any(r is old for old in known)}
        if new_errors:
            self._await_rest_of_save()
        if self._ended or self.source.mediaObject != self._script or self._watcher.in_flux(self.paths):
            raise CancelledError
        old = self.media.report
        for note in [*dict.fromkeys(map(str, new_errors.values()))]:
            log.error("%s", plain(note))
        for complaint in report.complaints:
            if complaint not in old.complaints:
                log.warning("%s", plain(f"{self._script}: {complaint}"))

        # Half of a new look would be a picture that the script never made.
        spoilt = any(part in self._shown and result.error for part, result in batch.items() if part in _LOOK)
        replaced = {
            part: result
            for part, result in batch.items()
            if not result.error
            and self._shown.get(part) != result.key
            and not (spoilt and part in _LOOK and part in self._shown)
        }
        is_news = report.values != old.values or any(self._results.get(p) is not r for p, r in builder.results.items())
        status = dict(old.status)
        for part, result in batch.items():
            if is_news or builder.built or part not in status or status[part].state == "building":
                status[part] = status_of(result, builder.was_built(part))
        self._results = self._results | builder.results
        self._patience = {part: seconds for part, seconds in self._patience.items() if part not in builder.results}
        self._shown |= {part: result.key for part, result in replaced.items()}
        values = {part: result.value for part, result in replaced.items()}
        has_triggers = "triggers" in batch and not batch["triggers"].error
        self.media.publish(values, replace(report, status=status), release_signals=has_triggers)

    def _await_rest_of_save(self) -> None:
        """A file caught between two writes looks broken or short. Give the second write a moment to come."""
        self._superseded.wait(self._saved_at + _BAD_NEWS_DELAY - time.monotonic())
        if self._superseded.is_set():
            raise CancelledError

    def _mark_building(self, part: str) -> None:
        report = self.media.report
        status = dict(report.status)
        for name in self.wanted if part == OUTLINE else self.wanted & {part}:
            status[name] = replace(status.get(name, PartStatus("building")), state="building")
        self.media.publish({}, replace(report, status=status))

    def _is_unwanted(self, part: str, seconds: float) -> bool:
        if self._superseded.is_set() or self._ended:
            return seconds > _SHORT_BUILD
        # While values keep changing, a build of the usual length finishes, and a longer one gets ever more time.
        last = self._results.get(part)
        usual = last.record.seconds if last and not last.error else 0
        if (
            self._values_changed
            and part != OUTLINE
            and seconds > max(self._patience.get(part, _DRAG_PATIENCE), 3 * usual)
        ):
            self._patience = self._patience | {part: 3 * seconds}
            return True
        return False
