"""What a script declares, before any part is built."""

from msgspec import Struct

from builder_api.core import arguments, limits
from builder_api.core.errors import ScriptError
from builder_api.core.parameters import Parameter


class Outline(Struct, frozen=True):
    parameters: tuple[Parameter, ...] = ()
    parts: tuple[str, ...] = ()
    """The parts that it has a function for."""
    docstring: str = ""

    def check(self) -> None:
        limits.PARAMETERS.check(len(self.parameters), "Params")
        if len({parameter.name for parameter in self.parameters}) < len(self.parameters):
            raise ScriptError("Two parameters have the same name.")
        for parameter in self.parameters:
            arguments.number(parameter.high, "high", arguments.number(parameter.low, "low"))
            if repr(parameter.accept(parameter.default)) != repr(parameter.default):
                raise ScriptError(f"{parameter.name} does not take its own default.")
