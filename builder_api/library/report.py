"""How an object's builds went."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from builder_api.core.errors import BuildError
from builder_api.core.parameters import Complaint, Value
from builder_api.library.files import FileName
from builder_api.library.result import Result
from builder_api.script.outline import Outline


@dataclass(frozen=True)
class PartStatus:
    state: Literal["building", "built", "cached", "failed"]
    seconds: float = 0.0
    """What its build took, even if a cache answered this time."""
    size: int = 0
    uses: tuple[str, ...] = ()
    printed: str = ""
    error: BuildError | None = None


@dataclass(frozen=True)
class Report:
    """How the latest builds went."""

    outline: Outline | None = None
    """The last one that could be read."""
    printed: str = ""
    """What the script's top level printed."""
    values: Mapping[str, Value] = field(default_factory=dict)
    complaints: tuple[Complaint, ...] = ()
    status: Mapping[str, PartStatus] = field(default_factory=dict)
    mistakes: tuple[BuildError, ...] = ()
    """Names in one part that refer to nothing in another. The parts are delivered, and the rest of them plays."""
    is_preparing: bool = False
    """A build is waiting for a kernel to be compiled, which happens once on each machine."""
    level: int = 0
    """Of detail."""
    saves: int = 0
    """How many saves and reloads had been heard of when these builds began."""
    inputs: Mapping[FileName, str] = field(default_factory=dict)
    """In a snapshot: the content key of each file, listing and absence that was read."""

    @property
    def is_building(self) -> bool:
        return any(status.state == "building" for status in self.status.values())

    @property
    def errors(self) -> list[BuildError]:
        """One for each cause, however many parts it stopped."""
        errors = [status.error for status in self.status.values() if status.error] + list(self.mistakes)
        return [error for i, error in enumerate(errors) if str(error) not in map(str, errors[:i])]


class Snapshot(NamedTuple):
    parts: dict[str, Any]
    """Those that were built."""
    report: Report


def status_of(result: Result, built: bool) -> PartStatus:
    state: Any = "failed" if result.error else "built" if built else "cached"
    record = result.record
    return PartStatus(state, record.seconds, len(result.payload), record.shape.names, record.printed, result.error)
