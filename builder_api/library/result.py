"""A built part, with all that it depended on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from builder_api.core.errors import BuildError, TraceLine
from builder_api.core.keys import content_key
from builder_api.core.parameters import Value
from builder_api.library.files import FileName, FileView
from builder_api.script.forms import Form


class Shape(Struct, frozen=True):
    """What a build read, without the contents."""

    names: tuple[str, ...] = ()
    files: tuple[FileName, ...] = ()

    def key(self, values: Mapping[str, Value], view: FileView) -> str:
        """The key of those contents as they are now."""
        return content_key(self, [values.get(name) for name in self.names], [view.read(f).key for f in self.files])


class Record(Struct, frozen=True):
    """All about a build but its value."""

    shape: Shape
    inputs: str
    """`shape.key` when it was built."""
    seconds: float = 0.0
    printed: str = ""
    made_from: tuple[str, ...] = ()
    """The other parts that it called."""
    form: Form = None
    source: tuple[TraceLine, ...] = ()
    """The line that returned it, if a script did."""
    processor_seconds: float = 0.0


@dataclass(frozen=True)
class Result:
    record: Record
    value: Any = None
    payload: bytes = b""
    """The value as it is sent and stored. The value's arrays are views of it."""
    key: str = ""
    error: BuildError | None = None

    def holds_for(self, values: Mapping[str, Value], view: FileView) -> bool:
        return self.record.shape.key(values, view) == self.record.inputs
