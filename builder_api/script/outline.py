"""What a script declares, before any part is built."""

from msgspec import Struct

from builder_api.core.parameters import Parameter, check_parameters


class Outline(Struct, frozen=True):
    parameters: tuple[Parameter, ...] = ()
    parts: tuple[str, ...] = ()
    """The parts that it has a function for."""
    docstring: str = ""
    morph_folders: tuple[str, ...] = ()
    """The folders whose targets it has sliders for."""

    def check(self) -> None:
        check_parameters(self.parameters, "Params")
