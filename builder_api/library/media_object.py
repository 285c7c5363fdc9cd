"""What a client shows for a game object."""

import logging
import math
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, cast

from msgspec import structs

from builder_api.core.errors import BuildError
from builder_api.core.parameters import Complaint, Value
from builder_api.library.files import FileName
from builder_api.playback.clock import Clock
from builder_api.playback.frame import Frame
from builder_api.playback.player import Player
from builder_api.playback.score import Score
from builder_api.playback.timeline import Sent
from builder_api.script.outline import Outline
from builder_api.script.parts import PARTS
from builder_api.values.clip import Clip
from builder_api.values.emitter import Emitter
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.sound import Sound
from builder_api.values.sprite import Sprite
from builder_api.values.texture import Texture
from builder_api.values.trigger import Trigger

log = logging.getLogger("builder_api")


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


class MediaObject:
    """Each part is its last good build, or a placeholder. Listeners are called on one of the library's threads."""

    def __init__(self) -> None:
        self.parts: Mapping[str, Any] = {}
        """The parts that have been built. Read it once to get parts that belong together."""
        self.report = Report()
        self.clock = Clock()
        self.player = Player()
        self.timeline = self.player.timeline
        self._early_signals: list[Sent] | None = []
        self._signal_lock = threading.Lock()
        self._part_listeners: list[Callable[[str], object]] = []
        self._report_listeners: list[Callable[[], object]] = []
        self.settled = threading.Event()

    @property
    def mesh(self) -> Mesh:
        return cast(Mesh, self._part("mesh"))

    @property
    def texture(self) -> dict[str, Material]:
        return dict(self._part("texture"))

    @property
    def animations(self) -> dict[str, Clip]:
        return dict(self._part("animations"))

    @property
    def sounds(self) -> dict[str, Sound]:
        return dict(self._part("sounds"))

    @property
    def particles(self) -> dict[str, Emitter]:
        return dict(self._part("particles"))

    @property
    def triggers(self) -> dict[str, Trigger]:
        return dict(self._part("triggers"))

    @property
    def description(self) -> str:
        return cast(str, self._part("description"))

    @property
    def icon(self) -> Texture:
        return cast(Texture, self._part("icon"))

    @property
    def sprite(self) -> Sprite:
        return cast(Sprite, self._part("sprite"))

    @property
    def errors(self) -> list[BuildError]:
        return self.report.errors

    def on_change(self, listener: Callable[[str], object]) -> None:
        """Call `listener` with the name of each part that is replaced."""
        self._part_listeners.append(listener)

    def on_report(self, listener: Callable[[], object]) -> None:
        """Call `listener` whenever `report` is replaced."""
        self._report_listeners.append(listener)

    def wait(self, timeout: float | None = None) -> bool:
        """Block until every part is up to date or has failed. False if that took longer than `timeout` seconds."""
        return self.settled.wait(timeout)

    def signal(self, name: str, /, **arguments: Value) -> None:
        """Fire a trigger. An unknown name is traced as ignored. One sent before the triggers are built waits."""
        self._send(Sent(0, str(name), arguments))

    def stop(self, name: str) -> None:
        """Turn a state off, or cut an action short."""
        self._send(Sent(0, str(name), kind="stop"))

    def stop_all(self) -> None:
        self._send(Sent(0, kind="stop all"))

    @property
    def states(self) -> set[str]:
        """The states that are on, and the actions that hold."""
        return self.timeline.states_on(self.clock.now)

    def frame(self, mesh: Mesh | None = None) -> Frame:
        """All that plays now. Pass the mesh that you will draw, in case a new one has just arrived."""
        return self.player.frame(mesh or self.mesh, self.clock.now)

    def hold_signals(self) -> None:
        """For the library: signals wait until `publish` releases them, when the triggers are up to date."""
        with self._signal_lock:
            self._early_signals = self._early_signals or []

    def publish(self, replaced: Mapping[str, Any], report: Report, *, release_signals: bool = False) -> None:
        """For the library: swap in some parts together, and tell the listeners."""
        if replaced:
            self.parts = {**self.parts, **replaced}
        changed, self.report = report != self.report, report
        if replaced.keys() & set(Score._fields):
            self.timeline.load(Score(*map(self._part, Score._fields)))
        if release_signals:
            with self._signal_lock:
                early, self._early_signals = self._early_signals or [], None
                for sent in early:
                    self._add(sent)
        for part in replaced:
            _tell(self._part_listeners, part)
        if changed:
            _tell(self._report_listeners)

    def _send(self, sent: Sent) -> None:
        with self._signal_lock:
            if self._early_signals is None:
                self._add(sent)
            else:
                self._early_signals = [*self._early_signals[-63:], sent]

    def _add(self, sent: Sent) -> None:
        self.timeline.add(structs.replace(sent, time=round(self.clock.now, 6)))
        self.clock.limit = math.inf

    def _part(self, name: str) -> Any:
        return self.parts.get(name, PARTS[name].placeholder)


def _tell(listeners: Iterable[Callable[..., object]], *arguments: str) -> None:
    for listener in tuple(listeners):
        try:
            listener(*arguments)
        except Exception:  # a client's mistake must not stop the builds
            log.exception("A listener failed.")
