"""A scenario, built and ready to be looked at, at any time."""

import math
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from builder_api.core.arrays import Array
from builder_api.core.keys import content_key
from builder_api.library import MediaLibrary
from builder_api.library.media_library import Snapshot
from builder_api.playback.frame import Frame
from builder_api.playback.player import Player
from builder_api.playback.rules import Line
from builder_api.playback.score import TICKS, Score
from builder_api.playback.timeline import Timeline
from builder_api.render.camera import Camera
from builder_api.render.framing import points_to_frame
from builder_api.render.look import Look
from builder_api.render.renderer import Renderer
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.texture import Texture
from preview.model.scenario import Scenario, ScenarioError

_TRACE_STRETCHES, _SIGNALS_A_STRETCH = 200, 200
_MOST_LINES = 100_000


class FailedError(Exception):
    """A part could not be built, and `on_built` has been told."""


class Cast(NamedTuple):
    mesh: Mesh
    materials: dict[str, Material]
    player: Player


class Stage:
    def __init__(
        self, library: MediaLibrary, script: str, scenario: Scenario, on_built: Callable[[Snapshot], None]
    ) -> None:
        self.scenario = scenario
        self._library, self._script, self._on_built = library, script, on_built
        self._last: tuple[str, Cast] | None = None
        self._reported: set[str] = set()

    def cast_at(self, time: float) -> Cast:
        """The parts for the values of that moment."""
        appearance = self.scenario.appearance_at(time)
        key = content_key(appearance)
        if self._last is None or self._last[0] != key:
            parts, report = snapshot = self._library.snapshot(
                self._script, ["mesh", "texture", *Score._fields], appearance
            )
            if key not in self._reported:
                self._reported.add(key)
                self._on_built(snapshot)
            if report.errors:
                raise FailedError
            timeline = Timeline(Score(*(parts[name] for name in Score._fields)), self.scenario.signals)
            self._last = key, Cast(parts["mesh"], parts["texture"], Player(timeline, self.scenario.seed))
        return self._last[1]

    def frame_at(self, time: float) -> Frame:
        mesh, _, player = self.cast_at(time)
        return player.frame(mesh, time)

    def picture(self, renderer: Renderer, time: float, size: tuple[int, int], camera: Camera, look: Look) -> Texture:
        renderer.show(*self.cast_at(time)[:2], self.frame_at(time))
        return renderer.picture(size, camera, look)

    def points(self, times: Iterable[float], camera: Camera, look: Look) -> Array:
        """What a picture must hold, to show all these moments."""
        return np.concatenate([points_to_frame(self.cast_at(it).mesh, self.frame_at(it), camera, look) for it in times])

    def trace(self, until: float) -> list[Line]:
        """In stretches, since one look at a timeline holds only so much, and each has one set of values."""
        marks = {*np.linspace(0, until, min(math.ceil(until / 30), _TRACE_STRETCHES), endpoint=False).round(3).tolist()}
        marks |= {*self.scenario.moments[::_SIGNALS_A_STRETCH], *(change.time for change in self.scenario.changes)}
        edges = [*sorted({0.0, *(mark for mark in marks if mark <= until)}), until + 1 / TICKS]
        lines: list[Line] = []
        for start, end in pairwise(edges):
            lines += self.cast_at(start).player.timeline.trace(start, end - 1 / TICKS)
            if len(lines) > _MOST_LINES:
                raise ScenarioError(f"Its trace has more than {_MOST_LINES:,} lines by {end:g} s. End it sooner.")
        return lines
