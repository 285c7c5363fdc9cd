"""What the console shows."""

from dataclasses import replace
from typing import Literal, NamedTuple

from builder_api.core.errors import BuildError, TraceLine
from builder_api.library.media_object import Report
from builder_api.playback.references import doubts
from preview.model.document import Document

_MOST_LINES, _LONGEST_LINE = 300, 400


class Message(NamedTuple):
    kind: Literal["error", "warning", "printed"]
    text: str
    part: str = ""
    trace: tuple[TraceLine, ...] = ()
    """For an error: its own line first, then the calls that led there. Line 0 is the file as a whole."""


def current_errors(report: Report) -> list[BuildError]:
    """Not those of a part that is being built again: they may be about lines that are gone."""
    return replace(report, status={part: s for part, s in report.status.items() if s.state != "building"}).errors


def _ending(printed: str) -> str:
    """Laying out more than this would stall the window on every rebuild."""
    lines = printed.removesuffix("\n").split("\n")
    kept = [line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…" for line in lines[-_MOST_LINES:]]
    return "\n".join(["… (mobs info shows more)"] * (len(lines) > _MOST_LINES) + kept)


def messages(document: Document) -> list[Message]:
    """Those of the current build alone, errors first."""
    report = document.media.report
    found = [
        Message("error", error.message, error.part or "", error.trace[::-1] or (TraceLine(error.file, 0),))
        for error in current_errors(report)
    ]
    found += [Message("warning", str(complaint)) for complaint in document.complaints]
    if not (report.errors or report.is_building):
        found += [Message("warning", warning) for warning in doubts(document.media.parts)]
    # A script that fails at its top level fails in every part, with the same output.
    own = {part: s.printed for part, s in report.status.items() if not (s.error and s.error.part is None)}
    return found + [
        Message("printed", _ending(text), part) for part, text in {"top level": report.printed, **own}.items() if text
    ]
