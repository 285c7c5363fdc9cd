"""What a client shows for a game object."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any, cast

from msgspec import structs

from builder_api.core.errors import BuildError
from builder_api.core.parameters import Value
from builder_api.library.listening import Deliver, Listener, at_once, this_thread
from builder_api.library.report import PartStatus, Report
from builder_api.library.result import read_only
from builder_api.playback.clock import Clock
from builder_api.playback.frame import Frame
from builder_api.playback.player import Player
from builder_api.playback.score import Score
from builder_api.playback.timeline import Sent, Timeline
from builder_api.script.parts import PARTS
from builder_api.values.clip import Clip
from builder_api.values.emitter import Emitter
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.sound import Sound
from builder_api.values.sprite import Sprite
from builder_api.values.texture import Texture
from builder_api.values.trigger import Trigger

__all__ = ["MediaObject", "PartStatus", "Report"]

_BUILT_IN = {name: read_only(part.placeholder) for name, part in PARTS.items()}


class MediaObject:
    """Each part is its last good build, or a placeholder."""

    def __init__(self, deliver: Deliver = at_once) -> None:
        self.report = Report()
        self.clock = Clock()
        self.settled = threading.Event()
        self.stand_in: MediaObject | None = None
        """Where its placeholders come from."""
        self._parts: Mapping[str, Any] = {}
        self._unseen: set[str] = set()  # replaced, and not looked at since
        self._player: Player | None = None  # most objects never play anything
        self._early_signals: list[Sent] | None = []
        self._lock = threading.RLock()
        self._deliver, self._is_ended = deliver, False
        self._part_listeners: tuple[Listener, ...] = ()
        self._report_listeners: tuple[Listener, ...] = ()

    @property
    def parts(self) -> Mapping[str, Any]:
        """The parts that have been built. Read it once to get parts that belong together."""
        self._note_seen(PARTS)
        return self._parts

    @property
    def shown(self) -> dict[str, Any]:
        """All nine parts, placeholders included. Read it once to get parts that belong together."""
        return {**(self.stand_in.shown if self.stand_in else _BUILT_IN), **self.parts}

    @property
    def level(self) -> int:
        """The level of detail of its mesh and texture: 0 is full."""
        return self.report.level

    @property
    def player(self) -> Player:
        with self._lock:
            self._player = self._player or Player(Timeline(self._score()))
            return self._player

    @property
    def timeline(self) -> Timeline:
        return (self._player or self.player).timeline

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

    def on_change(self, listener: Callable[[str], object], deliver: Deliver | None = None) -> None:
        """Call `listener` with the name of each part that is replaced, by a build or by another placeholder.

        It is also told of those that were replaced before now, unless they have since been read or waited for.
        """
        with self._lock:
            self._part_listeners += (added := Listener(listener, deliver or self._deliver),)
            missed = [part for part in PARTS if part in self._unseen]
        for part in missed:
            added.tell(part)

    def on_report(self, listener: Callable[[], object], deliver: Deliver | None = None) -> None:
        """Call `listener` whenever `report` is replaced."""
        with self._lock:
            self._report_listeners += (Listener(listener, deliver or self._deliver),)

    def wait(self, timeout: float | None = None) -> bool:
        """Block until every part is up to date or has failed. False if that took longer than `timeout` seconds."""
        began = time.monotonic()
        if not (self._is_ended or self.settled.wait(timeout)):
            return False
        if self.stand_in and not self._is_ended and self.report.status.keys() - self._parts.keys():
            self.stand_in.wait(timeout and max(timeout + began - time.monotonic(), 0))  # it is what will stay
        self._note_seen(PARTS)
        return True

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
        """For the library: signals wait until `swap` releases them, when the triggers are up to date."""
        with self._lock:
            self._early_signals = self._early_signals or []

    def swap(
        self, replaced: Mapping[str, Any], report: Report, *, dropped: Iterable[str] = (), release_signals: bool = False
    ) -> Callable[[], None]:
        """For the library: change some parts together. The function that it gives tells the listeners."""
        with self._lock:
            changed = [*replaced, *(part for part in dropped if part not in replaced)]
            if changed:
                self._parts = {**{part: it for part, it in self._parts.items() if part not in changed}, **replaced}
                self._unseen.update(changed)
            is_news, self.report = report != self.report, report
            if self._player and not set(Score._fields).isdisjoint(changed):
                self.timeline.load(self._score())
            if release_signals:
                early, self._early_signals = self._early_signals or [], None
                for sent in early:
                    self._add(sent)
            calls = [(listener, (part,)) for part in changed for listener in self._part_listeners]
            others = self._report_listeners if is_news else ()

        def tell() -> None:
            for listener, news in (*calls, *((listener, ()) for listener in others)):
                listener.tell(*news)

        return tell

    def note_placeholder(self, part: str) -> None:
        """For the library: the stand-in has a new part."""
        if part not in self._parts:
            with self._lock:
                self._unseen.add(part)
                listeners = self._part_listeners
            for listener in listeners:
                listener.tell(part)

    def end(self) -> None:
        """For the library: nothing more is heard of it, not even what is waiting in a queue."""
        self._is_ended = True
        for listener in (*self._part_listeners, *self._report_listeners):
            listener.dismiss()
        self.settled.set()

    def _send(self, sent: Sent) -> None:
        with self._lock:
            if self._early_signals is None:
                self._add(sent)
            else:
                self._early_signals = [*self._early_signals[-63:], sent]

    def _add(self, sent: Sent) -> None:
        self.timeline.add(structs.replace(sent, time=round(self.clock.now, 6)))
        self.clock.limit = math.inf

    def _score(self) -> Score:
        return Score(*(self._parts.get(name, {}) for name in Score._fields))

    def _note_seen(self, parts: Iterable[str]) -> None:
        if self._unseen and not this_thread.is_listening:  # what one listener reads, the next has yet to hear of
            self._unseen.difference_update(parts)

    def _part(self, name: str) -> Any:
        self._note_seen((name,))
        if (part := self._parts.get(name)) is not None:
            return part
        return self.stand_in._part(name) if self.stand_in else _BUILT_IN[name]
