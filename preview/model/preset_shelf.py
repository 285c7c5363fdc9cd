"""An open script's presets: which is chosen, whether it is modified, and which no longer fit the script."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.core.parameters import Parameter, Value, accepted, by_any_name, resolve
from builder_api.library.presets import PresetError, Stored, change_presets, checked_name, find_preset, read_presets
from preview.model.document import Document

Presets: TypeAlias = dict[str, Stored]
Job: TypeAlias = Callable[[], Callable[[], None]]
"""Work on the file, for any thread. It gives what is then left to do on the document's thread."""


def misfits(stored: Stored, parameters: Sequence[Parameter]) -> list[str]:
    """A sentence for each value that the script does not take as it is written."""
    known = by_any_name(parameters)
    renamed = [
        f'"{name}" is now "{known[name].name}".' for name in stored if name in known and known[name].name != name
    ]
    gone = [
        f'The script has no "{name}".{did_you_mean(name, known)} The value is not used.'
        for name in stored
        if name not in known
    ]
    return renamed + gone + [str(it) for it in resolve(parameters, stored)[1] if it.name in known]


def as_overrides(stored: Stored, parameters: Sequence[Parameter]) -> dict[str, Value]:
    """As written, so that the console reports what does not fit, and a value returns when its range does."""
    others = {name: value for name, value in stored.items() if not isinstance(value, Value)}
    return accepted(parameters, others) | {name: value for name, value in stored.items() if name not in others}


def merged(old: Stored, changed: Mapping[str, Value], parameters: Sequence[Parameter]) -> Stored:
    """A preset with new values. What the script does not take stays, unless its control has been moved."""
    known, before, after = by_any_name(parameters), resolve(parameters, old)[0], resolve(parameters, changed)[0]
    kept = {}
    for name, value in old.items():
        present = known[name].name if name in known else None
        if present is None or (present != name and present in old):
            kept[name] = value
        elif repr(before[present]) == repr(after[present]):
            kept[present] = value
        elif present in changed:
            kept[present] = changed[present]
    return kept | {name: value for name, value in changed.items() if name not in kept}


class PresetShelf:
    """`read` and jobs are for any thread, and the rest for the document's."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.presets: Presets = {}
        """The last that could be read."""
        self.error: PresetError | None = None
        self._latest: Presets | PresetError = self.presets
        self._reading = threading.Lock()
        self._seen: Presets = {}  # each as the user last had it before them
        self._misfits: tuple[object, object, dict[str, list[str]]] = (None, None, {})

    @property
    def chosen(self) -> str | None:
        return name if (name := self.document.recording.preset) in self.presets else None

    @property
    def is_modified(self) -> bool:
        return not self._is_shown(self.presets.get(self.chosen or "", {}))

    @property
    def misfits(self) -> dict[str, list[str]]:
        """By preset, for those that have any."""
        outline = self.document.media.report.outline
        if self._misfits[0] is not self.presets or self._misfits[1] is not outline:
            found = {name: misfits(it, outline.parameters) for name, it in self.presets.items()} if outline else {}
            self._misfits = (self.presets, outline, {name: notes for name, notes in found.items() if notes})
        return self._misfits[2]

    def was_changed_elsewhere(self, name: str) -> bool:
        return self._seen.get(name) != self.presets.get(name)

    def read(self) -> None:
        """`follow` takes it up."""
        with self._reading:
            try:
                self._latest = read_presets(self.document.path)
            except PresetError as error:
                self._latest = error

    def follow(self) -> None:
        """The chosen preset follows the file, unless that would cost the user changes of their own."""
        latest, chosen, recording = self._latest, self.chosen, self.document.recording
        self.error = latest if isinstance(latest, PresetError) else None
        if isinstance(latest, PresetError) or latest is self.presets:
            return
        old, self.presets, seen = self.presets, latest, dict(latest)
        if chosen and chosen not in latest:
            heirs = [name for name, it in latest.items() if name not in old and it == old[chosen]]
            if len(heirs) == 1:
                recording.rename_preset(chosen, heirs[0])
        elif chosen and latest[chosen] != self._seen.get(chosen) and not self._is_shown(latest[chosen]):
            if self._is_shown(old[chosen]) and not (recording.is_on or recording.changes):
                self.choose(chosen)
            else:
                seen[chosen] = self._seen.get(chosen, old[chosen])
        self._seen = seen

    def choose(self, name: str) -> None:
        self._seen[name] = self.presets[name]
        self.document.start_from(name, as_overrides(self.presets[name], self.document.parameters), f"Choose {name}")

    def saving(self, name: str) -> Job:
        """The values shown now. It replaces only what is on the shelf now, never what another window adds meanwhile."""
        document, name = self.document, checked_name(name)
        name = find_preset(self.presets, name) or name
        known = self.presets.get(name)
        stored = merged(known or {}, document.accepted(document.overrides), document.parameters)

        def save(presets: Presets) -> None:
            if presets.get(find_preset(presets, name) or name) not in (known, None):
                raise ScriptError(f'"{name}" has just been saved elsewhere. Look at it, or choose another name.')
            presets[name] = stored

        def then() -> None:
            self._seen[name] = stored
            document.recording.saved_as(name)

        return self._job(save, then)

    def renaming(self, old: str, new: str) -> Job:
        new = checked_name(new)

        def rename(presets: Presets) -> None:
            if old not in presets:
                raise ScriptError(f'"{old}" is no longer in the file.')
            if find_preset(presets, new) not in (None, old):
                raise ScriptError(f'There is already a preset "{new}".')
            for name in list(presets):  # it keeps its place
                presets[new if name == old else name] = presets.pop(name)

        return self._job(rename, lambda: self.document.recording.rename_preset(old, new))

    def deleting(self, name: str) -> Job:
        return self._job(lambda presets: presets.pop(name, None))

    def refitting(self) -> Job:
        """Write the presets that no longer fit as the script takes them now."""
        names, parameters = list(self.misfits), self.document.parameters

        def refit(presets: Presets) -> None:
            presets.update({name: accepted(parameters, presets[name]) for name in names if name in presets})

        def then() -> None:
            refit(self._seen)
            if self.chosen in names:  # so that the console no longer reports what is gone
                recording, document = self.document.recording, self.document
                recording.replace(document.accepted(recording.first), recording.changes, document.transport.now)

        return self._job(refit, then)

    def pinning(self, values: Mapping[str, Value]) -> Job:
        """Write these values into each preset that has none of its own for them."""
        parameters = self.document.parameters

        def pin(presets: Presets) -> None:
            for preset, stored in presets.items():
                own = accepted(parameters, stored)
                presets[preset] = stored | {name: value for name, value in values.items() if name not in own}

        return self._job(pin, lambda: pin(self._seen))

    def _job(self, change: Callable[[Presets], object], then: Callable[[], object] = lambda: None) -> Job:
        def finish() -> None:
            then()
            self.follow()

        def work() -> Callable[[], None]:
            try:
                change_presets(self.document.path, change)
            finally:
                self.read()
            return finish

        return work

    def _is_shown(self, stored: Stored) -> bool:
        parameters = self.document.parameters
        return repr(resolve(parameters, accepted(parameters, stored))[0]) == repr(self.document.resolved(parameters))
