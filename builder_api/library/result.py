"""A built part, with all that it depended on."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

from msgspec import Struct

from builder_api.core.errors import BuildError, TraceLine
from builder_api.core.keys import content_key
from builder_api.core.parameters import Value
from builder_api.library.files import FileName, FileView
from builder_api.sandbox import wire
from builder_api.script.forms import Form
from builder_api.script.levels import full_part
from builder_api.script.parts import check, kind_of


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


@dataclass(frozen=True, eq=False)
class Body:
    """A part's value. All results that came to the same bytes share one."""

    value: Any = None
    payload: bytes = b""
    """The value as it is sent and stored. The value's arrays are views of it."""
    key: str = ""
    charge: object = None
    """Its share of the memory budget, which is given back when it goes."""


@dataclass(frozen=True, eq=False)
class Result:
    record: Record
    body: Body = field(default_factory=Body)
    error: BuildError | None = None
    keeps: tuple[Any, ...] = ()
    """Its family and its share of the memory budget, which last as long as it does."""
    made_at: float = field(default_factory=time.monotonic)

    @property
    def value(self) -> Any:
        return self.body.value

    @property
    def payload(self) -> bytes:
        return self.body.payload

    @property
    def key(self) -> str:
        return self.body.key

    def holds_for(self, values: Mapping[str, Value], view: FileView) -> bool:
        return self.record.shape.key(values, view) == self.record.inputs


def part_of(name: str) -> str:
    """The part that a level of detail or a drawing is of."""
    return name.partition(",")[0]


def load(part: str, payload: bytes) -> Any:
    """A value from bytes that nobody has vouched for. Raises ValueError if they are not a sound part."""
    value = wire.unpack(payload, kind_of(full_part(part)))
    check(value)
    return read_only(value)


class _SharedDict(dict[str, Any]):
    """A change to it would show in every object that shares the part."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("A part is shared, so it cannot be changed. Change a copy: dict(part).")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def read_only(value: Any) -> Any:
    return _SharedDict(value) if isinstance(value, dict) else value
