"""Errors for a script's author."""

from collections.abc import Iterable, Sequence

from msgspec import Struct


class ScriptError(ValueError):
    """A script asked for something that Mobs cannot do. The message says what to do instead."""


class TraceLine(Struct, frozen=True):
    """One call in a script's own traceback."""

    file: str
    line: int
    function: str = ""
    source: str = ""


class BuildError(Exception):
    """A part could not be built. `file` is relative to `media_objects/`; `line` is None where there is none."""

    def __init__(
        self,
        message: str,
        file: str,
        line: int | None = None,
        part: str | None = None,
        trace: Sequence[TraceLine] = (),
        printed: str = "",
    ) -> None:
        super().__init__(message, file, line, part, trace, printed)
        self.message = message
        self.file = file
        self.line = line
        self.part = part
        self.trace = tuple(trace)
        self.printed = printed

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class AppearanceError(BuildError):
    """The caller gave a parameter name or value that the script does not take."""


def did_you_mean(name: str, known: Iterable[str], listing: str = "") -> str:
    """A sentence with the nearest known name or, failing that, `listing` and all of them. It starts with a space."""
    import difflib

    by_lowercase = {other.lower(): other for other in known}
    if nearest := difflib.get_close_matches(name.lower(), by_lowercase, n=1):
        return f' Did you mean "{by_lowercase[nearest[0]]}"?'
    return f" {listing} {', '.join(by_lowercase.values())}." if listing and by_lowercase else ""


def describe(value: object) -> str:
    """A short name for a value that was not what was wanted."""
    if value is None or type(value) in (bool, float, str) or (type(value) is int and value.bit_length() < 128):
        shown = f'"{value}"' if isinstance(value, str) else repr(value)
        return shown if len(shown) <= 60 else shown[:57] + "..."
    name = {"ndarray": "array", "Declaration": "parameter's declaration (its value is p.NAME)"}.get(
        type(value).__name__, type(value).__name__
    )
    return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"
