"""What the host and a child process say to each other. Each message may be followed by a payload."""

from typing import Literal, TypeAlias

from msgspec import Struct

from builder_api.core.errors import TraceLine
from builder_api.core.parameters import Value
from builder_api.script.forms import Form
from builder_api.script.rolling import RollOrder

Area: TypeAlias = Literal["script", "media", "listing"]


class Ready(Struct, tag=True):
    """From a child that has started, begun a job, or drawn a frame. `gaps` is what it lacks of the second wall."""

    gaps: tuple[str, ...] = ()


class Job(Struct, tag=True):
    """From the host: build this. It may also come in answer to NeedPart, before the Supply."""

    script: str
    part: str
    values: dict[str, Value]
    cache: bool = True
    roll: RollOrder | None = None
    scripts: "dict[str, Supply]" = {}
    """The answers for those that the part is known to depend on, so that the worker need ask only for new text."""


class Read(Struct, tag=True):
    """From a worker, which waits for no answer: the part has read this parameter."""

    name: str


class NeedFile(Struct, tag=True):
    area: Area
    path: str
    have: str


class NeedPart(Struct, tag=True):
    part: str
    have: str


class NeedKernel(Struct, tag=True):
    """The answer's payload is machine code. A worker says Ready when it has loaded that."""

    name: str


class Failure(Struct, frozen=True):
    message: str
    trace: tuple[TraceLine, ...] = ()
    """Outermost call first."""
    missing: bool = False


class Supply(Struct, tag=True):
    """The host's answer to a need. The payload is left out if `key` is the one that the worker has."""

    key: str = ""
    form: Form = None
    failure: Failure | None = None


class Done(Struct, tag=True):
    """The end of a job. Without a failure, the payload is the part."""

    reads: tuple[str, ...] = ()
    printed: str = ""
    form: Form = None
    source: tuple[TraceLine, ...] = ()
    failure: Failure | None = None
    spent: bool = False
    """The worker ran out of memory, and should be replaced."""
    processor_seconds: float = 0.0


ToHost: TypeAlias = Ready | Read | NeedFile | NeedPart | NeedKernel | Done
ToWorker: TypeAlias = Job | Supply
