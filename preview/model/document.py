"""One open script: its library, its media object, and the values that the user has changed."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from builder_api.core.parameters import Complaint, Parameter, Value, resolve
from builder_api.library import GameObject, MediaLibrary
from builder_api.library.files import absolute
from builder_api.script.parts import PARTS, PICTURES


class Document:
    """Changed values are kept by name even while no parameter takes them, so an edit in progress loses none."""

    def __init__(
        self, path: Path, media_root: Path | None = None, overrides: Mapping[str, Value] | None = None
    ) -> None:
        self.path, self.media_root = absolute(path), media_root and absolute(media_root)
        self.library, self.name = MediaLibrary.for_script(path, media_root)
        self._object = GameObject(self.name, overrides)
        self._wanted = {part for part in PARTS if part not in PICTURES}
        self._was_read = threading.Event()
        self._exporting = threading.Lock()
        self.media = self.library.request(self._object, self._wanted)
        self.media.on_report(self._reported)
        self._reported()

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        outline = self.media.report.outline
        return outline.parameters if outline else ()

    @property
    def overrides(self) -> dict[str, Value]:
        return self._object.appearance.copy()

    @property
    def complaints(self) -> list[Complaint]:
        return resolve(self.parameters, self.overrides)[1] if self.media.report.outline else []

    def resolved(self, parameters: tuple[Parameter, ...]) -> dict[str, Value]:
        """What the controls for these parameters show. They never wait for a build."""
        return resolve(parameters, self.overrides)[0]

    def is_changed(self, parameter: Parameter) -> bool:
        return any(name in self._object.appearance for name in (parameter.name, *parameter.was))

    def set(self, parameter: Parameter, value: Value) -> None:
        self._object.appearance = self._without(parameter) | {parameter.name: value}

    def reset(self, parameter: Parameter) -> None:
        self._object.appearance = self._without(parameter)

    def reset_all(self) -> None:
        self._object.appearance = {}

    def press(self, signal: str) -> None:
        """Fire a signal, or turn off a state that is on."""
        (self.media.stop if signal in self.media.states else self.media.signal)(signal)

    def reload(self) -> None:
        self.library.reload(self._object)

    def wait_until_read(self, timeout: float) -> None:
        """Until the parameters are known, or the script has failed."""
        self._was_read.wait(timeout)

    def exporting(self, target: Path) -> Callable[[], list[str]]:
        """The work of exporting with the values that the controls show now, for any thread. It says what was lost."""
        values = self.resolved(self.parameters)
        appearance = {each.name: values[each.name] for each in self.parameters if self.is_changed(each)}

        def work() -> list[str]:
            from preview.model.export import export

            with self._exporting:
                return export(self.library, self.name, appearance, target)

        return work

    def close(self) -> None:
        """An export in progress is finished first."""
        with self._exporting:
            self.library.close()

    def _without(self, parameter: Parameter) -> dict[str, Value]:
        taken = {other.name for other in self.parameters} - {parameter.name}
        names = {parameter.name, *parameter.was} - taken
        return {name: value for name, value in self.overrides.items() if name not in names}

    def _reported(self) -> None:
        report = self.media.report
        if report.outline or report.errors:
            self._was_read.set()
        # An icon or a sprite is built only if the script has its own, whose faults the author must see.
        if report.outline and (more := {*report.outline.parts} - self._wanted):
            self._wanted |= more
            self.library.request(self._object, more)
