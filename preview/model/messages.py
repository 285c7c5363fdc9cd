"""What the console shows."""

from typing import Literal, NamedTuple

from builder_api.core.errors import TraceLine
from builder_api.script.references import dangling
from preview.model.document import Document


class Message(NamedTuple):
    kind: Literal["error", "warning", "printed"]
    text: str
    part: str = ""
    trace: tuple[TraceLine, ...] = ()
    """For an error: its own line first, then the calls that led there. Line 0 is the file as a whole."""


def messages(document: Document) -> list[Message]:
    """Those of the current build alone, errors first."""
    report = document.media.report
    found = [
        Message("error", error.message, error.part or "", error.trace[::-1] or (TraceLine(error.file, 0),))
        for error in report.errors
    ]
    found += [Message("warning", str(complaint)) for complaint in document.complaints]
    if not report.errors and all(status.state != "building" for status in report.status.values()):
        found += [Message("warning", warning) for warning in dangling(document.media.parts)]
    # A script that fails at its top level fails in every part, with the same output.
    own = {part: s.printed for part, s in report.status.items() if not (s.error and s.error.part is None)}
    return found + [
        Message("printed", text, part) for part, text in {"top level": report.printed, **own}.items() if text
    ]
