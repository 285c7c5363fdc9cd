"""What a check is asked to do, and what it tells. All of it is plain data, which may cross a cluster."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from builder_api.core import limits
from builder_api.core.errors import TraceLine
from builder_api.core.parameters import Value, spell

Case: TypeAlias = Mapping[str, Value]
"""The values that differ from the script's defaults."""
Kind: TypeAlias = (
    Literal["error", "timeout", "nan", "empty", "reference", "triangles", "texture-memory", "build-time"]
    | Literal["drawing", "randomize", "presets", "outdated-preset", "unused", "warning"]
)
Status: TypeAlias = Literal["passed", "failed", "incomplete"]

WARNINGS = ("outdated-preset", "unused", "warning")


@dataclass(frozen=True)
class Options:
    random: int = 8
    seed: int = 0
    pairs: Literal["auto", "plain", "packed"] = "auto"
    max_triangles: int = 500_000
    max_texture_mb: float = 128
    max_seconds: float = 5
    """Of processor time, for one part."""
    timeout: float = limits.BUILD_SECONDS
    held: Case = field(default_factory=dict)
    """Values that are not varied, as they were typed."""
    preset: str | None = None
    """One whose values are held too."""
    once: bool = False
    """Build at the held values alone."""
    draw: bool = True


class Fault(NamedTuple):
    kind: Kind
    message: str
    file: str
    line: int | None = None
    part: str | None = None
    cause: str = ""
    """The same for all faults that one change to the script would cure."""
    trace: tuple[TraceLine, ...] = ()
    printed: str = ""

    @property
    def is_failure(self) -> bool:
        return self.kind not in WARNINGS

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def identity(self) -> tuple[str, str]:
        return self.kind, self.cause or self.message


class Finding(NamedTuple):
    fault: Fault
    settings: Case | None = None
    """The fewest changes that show it, or None if it has nothing to do with settings."""

    @property
    def when(self) -> str:
        if self.settings is None:
            return ""
        changes = ", ".join(f"{name}={spell(value) or '(empty)'}" for name, value in self.settings.items())
        return f"with {changes}" if changes else "at the defaults"


@dataclass
class Coverage:
    presets: int = 0
    extremes: int = 0
    """Extremes and choices that were tried alone."""
    pairs: int = 0
    """Pairs of those that every part was built with, or is proved not to read together."""
    possible_pairs: int = 0
    random: int = 0
    drawn: int = 0
    """Settings at which the icon and the sprite at rest were drawn."""
    builds: int = 0
    skipped: int = 0
    """Builds that the recorded reads proved identical to another."""


@dataclass
class Verdict:
    """On one script."""

    findings: list[Finding] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
    cut_short: str = ""
    """Why, if it was."""
    seconds: float = 0.0

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.fault.is_failure]

    @property
    def status(self) -> Status:
        return "failed" if self.failures else "incomplete" if self.cut_short else "passed"


def settings_of(case: Case) -> frozenset[tuple[str, str]]:
    """Spelt out, since 1, 1.0 and True are equal in Python but may be three choices."""
    return frozenset((name, spell(value)) for name, value in case.items())
