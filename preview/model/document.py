"""One open script: its library, its media object, its time, and the values that the user has changed."""

import threading
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from builder_api.core.parameters import Complaint, Parameter, Value, accepted, by_any_name, resolve
from builder_api.library import GameObject, MediaLibrary
from builder_api.library.files import absolute
from builder_api.script.parts import PARTS, PICTURES
from preview.model.recording import Recording
from preview.model.scenario import Scenario
from preview.model.transport import Transport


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
        self.kept_open = threading.Lock()
        """`close` waits for whoever holds it."""
        self.media = self.library.request(self._object, self._wanted)
        self.recording = Recording(self._object)
        self.locks: frozenset[str] = frozenset()
        """The names that were locked against rolls. `locked` has them as the script takes them now."""
        self.folded: frozenset[str] = frozenset()
        """The groups of parameters that are folded away."""
        self.coming_defaults: dict[str, Value] = {}
        """Values that were written into the script, which has not been read since."""
        self.transport = Transport(self.media, self.recording)
        self.scenario: Scenario | None = None
        """The one that was last opened or saved."""
        self.scenario_path: Path | None = None
        self.pack: Path | None = None
        """A sprite pack to play beside it when the window opens."""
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

    def accepted(self, appearance: Mapping[str, Value]) -> dict[str, Value]:
        """As the script takes them now: renamed, clamped or left out. If it cannot be read, as they are."""
        if self.media.report.outline is None:
            return dict(appearance)
        return accepted(self.parameters, appearance)

    def set(self, parameter: Parameter, value: Value | None, gesture: object = None) -> None:
        """None resets it. It holds for the whole timeline, unless changes are being recorded.

        Changes in a row with the same `gesture`, such as a drag, are undone together.
        """
        recording, now = self.recording, self.transport.now
        with recording.step(f"{'Reset' if value is None else 'Set'} {parameter.title}", gesture):
            if recording.is_on:
                recording.record({parameter.name: parameter.default if value is None else value}, now)
            else:
                taken = {other.name for other in self.parameters} - {parameter.name}
                values = {} if value is None else {parameter.name: value}
                recording.set_throughout(values, {parameter.name, *parameter.was} - taken, now)

    def apply(self, appearance: Mapping[str, Value], title: str) -> None:
        """Replace all values, as one step to undo. What is not given, or equals its default, counts as untouched."""
        defaults = {it.name: repr(it.default) for it in self.parameters}
        changed = {name: value for name, value in appearance.items() if repr(value) != defaults.get(name)}
        self.start_from(self.recording.preset, changed, title)

    def reset_all(self) -> None:
        self.start_from(None, {}, "Reset All")

    def start_from(self, preset: str | None, appearance: Mapping[str, Value], title: str) -> None:
        """Replace all values and the name of the preset that they came from, as one step to undo."""
        recording, now = self.recording, self.transport.now
        with recording.step(title):
            recording.preset = preset
            if not recording.is_on:
                recording.replace(appearance, [], now)
                return
            old, new = (resolve(self.parameters, values)[0] for values in (self.overrides, appearance))
            if different := {name: value for name, value in new.items() if repr(value) != repr(old[name])}:
                recording.record(different, now)

    def settle_defaults(self) -> None:
        """Values that have become the defaults count as untouched again. Any sooner, the old ones would flash."""
        coming = self.coming_defaults
        if coming and all(repr(it.default) == repr(coming.get(it.name, it.default)) for it in self.parameters):
            self.coming_defaults, recording = {}, self.recording
            first, known = self.accepted(recording.first), by_any_name(self.parameters)
            settled = {name for name, value in coming.items() if repr(first.get(name)) == repr(value)}
            rest = {
                name: it for name, it in recording.first.items() if name not in known or known[name].name not in settled
            }
            recording.replace(rest, recording.changes, self.transport.now)

    def undo(self) -> None:
        self.recording.restore(self.recording.history.undo(), self.transport.now)

    def redo(self) -> None:
        self.recording.restore(self.recording.history.redo(), self.transport.now)

    @property
    def locked(self) -> list[str]:
        """The parameters that rolls leave alone, by their present names."""
        earlier = self.locks - {it.name for it in self.parameters}
        return [it.name for it in self.parameters if it.name in self.locks or not earlier.isdisjoint(it.was)]

    def lock(self, parameters: Iterable[Parameter], on: bool) -> None:
        names = {it.name for it in parameters}
        aliases = {alias for alias, it in by_any_name(self.parameters).items() if it.name in names}
        self.locks = self.locks | names if on else self.locks - aliases

    def reload(self) -> None:
        self.library.reload(self._object)

    def wait_until_read(self, timeout: float) -> None:
        """Until the parameters are known, or the script has failed."""
        self._was_read.wait(timeout)

    def exporting(self, target: Path, part: str | None = None) -> Callable[[], list[str]]:
        """The work of exporting with the values that the controls show now, for any thread. It says what was lost."""
        appearance = self.accepted(self.overrides)

        def work() -> list[str]:
            from preview.model.export import export

            with self.kept_open:
                return export(self.library, self.name, appearance, target, part)

        return work

    def close(self) -> None:
        """An export in progress is finished first."""
        with self.kept_open:
            self.library.close()

    def _reported(self) -> None:
        report = self.media.report
        if report.outline or report.errors:
            self._was_read.set()
        # The script's own icon and sprite functions run, since the author must see their faults. Nothing is drawn.
        if report.outline and (more := {*report.outline.parts} - self._wanted):
            self._wanted |= more
            self.library.request(self._object, more, draws=False)
