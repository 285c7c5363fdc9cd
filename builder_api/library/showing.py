"""Changing what a media object shows. Several of the library's threads may, one at a time."""

import threading
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from builder_api.library.media_object import MediaObject
from builder_api.library.report import PartStatus, Report
from builder_api.library.result import Body, Result
from builder_api.script.levels import LOOK


class Showing:
    def __init__(self, media: MediaObject) -> None:
        self._media = media
        self._bodies: dict[str, Body] = {}
        self._lock = threading.Lock()
        self.is_foreign = False
        """What it shows is from a script that is no longer named. That stays only until there is any news."""

    def publish(
        self, batch: Mapping[str, Result] | None = None, status: Mapping[str, PartStatus] | None = None, **news: Any
    ) -> None:
        """`news` are fields of the report."""
        batch = batch or {}
        with self._lock:
            old = Report(saves=self._media.report.saves) if self.is_foreign else self._media.report
            dropped = [part for part in self._bodies if self.is_foreign]
            shown = {} if self.is_foreign else self._bodies
            # Half of a new look would be a picture that the script never made.
            is_spoilt = any(part in shown and result.error for part, result in batch.items() if part in LOOK)
            new = {
                part: result.body
                for part, result in batch.items()
                if not result.error and shown.get(part) is not result.body
                if not (is_spoilt and part in LOOK and part in shown)
            }
            if is_spoilt:
                news.pop("level", None)
            self._bodies, self.is_foreign = shown | new, False
            tell = self._media.swap(
                {part: body.value for part, body in new.items()},
                replace(old, status={**old.status, **(status or {})}, **news),
                dropped=dropped,
                release_signals="triggers" in batch and not batch["triggers"].error,
            )
        tell()

    def mark_building(self, parts: Iterable[str]) -> None:
        status = {} if self.is_foreign else self._media.report.status
        marked = {part: replace(status.get(part, PartStatus("building")), state="building") for part in parts}
        if self.is_foreign or any(status.get(part) != it for part, it in marked.items()):
            self.publish(status=marked)

    def stop_building(self) -> None:
        with self._lock:
            report = self._media.report
            status = {part: it for part, it in report.status.items() if it.state != "building"}
            tell = self._media.swap({}, replace(report, status=status, is_preparing=False))
        tell()

    def clear(self) -> None:
        """Back to placeholders."""
        with self._lock:
            tell = self._media.swap({}, replace(self._media.report, status={}), dropped=list(self._bodies))
            self._bodies = {}
        tell()
