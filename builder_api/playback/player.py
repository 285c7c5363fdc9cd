"""Frames, as a pure function of the parts, the timed signals, a seed and the time."""

import math
import threading
from functools import partial

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array
from builder_api.core.keys import content_key
from builder_api.playback.frame import Frame
from builder_api.playback.particles import Particles, particles_at
from builder_api.playback.pose import Pose, Poser, is_changing
from builder_api.playback.score import TICKS, ticks
from builder_api.playback.spans import Span, clip_spans, spans_of
from builder_api.playback.sprays import Spray, spray_of
from builder_api.playback.timeline import Timeline
from builder_api.values.emitter import Emitter
from builder_api.values.mesh import EMPTY_MESH, Mesh

_MOST_SKINS, _MOST_SPRAYS = 1024, 32


class Player:
    """What it keeps between frames only saves time. Safe across threads."""

    def __init__(self, timeline: Timeline | None = None, seed: int = 0) -> None:
        self.timeline, self.seed = timeline or Timeline(), seed
        self._lock = threading.Lock()
        self._mesh, self._poser, self._version = EMPTY_MESH, Poser(EMPTY_MESH), -1
        self._skins: dict[float, Array] = {}
        self._sprays: dict[tuple[str, Emitter, int], Spray] = {}

    def frame(self, mesh: Mesh, time: float) -> Frame:
        with self._lock:
            if mesh is not self._mesh:
                self._mesh, self._poser, self._sprays, self._skins = mesh, Poser(mesh), {}, {}
            if self._version != self.timeline.version or len(self._skins) > _MOST_SKINS:
                self._version, self._skins = self.timeline.version, {}
            time = ticks(max(time, self.timeline.earliest)) / TICKS
            score, state, is_more_to_come = self.timeline.at(time)
            spans = [span for run in state.runs for span in spans_of(score, run, time, time) if span.kind != "event"]
            clips = [span for span in spans if span.kind == "clip"]
            pose = self._poser.pose(score, clips, time)
            skin = self._skin(pose)
            present, particles, room = _as_columns(skin, mesh), list[Particles](), limits.PARTICLES.most
            for span in reversed(spans):  # at the limit, the newest are kept
                if span.kind == "particles" and time < span.end:
                    emitter = score.particles[span.name]
                    column = int(content_key(self.seed, span.name, ticks(span.start), span.run.twin)[:8], 16)
                    skin_at = partial(self._skin_at, time, present)
                    particles.append(
                        particles_at(emitter, self._spray(span, emitter), span, column, time, room, skin_at)
                    )
                    room -= len(particles[-1].rows)
        cues = (
            run.start / TICKS + score.triggers[run.signal].cues[-1].at
            for run in state.runs
            if run.is_on and score.triggers[run.signal].cues
        )
        is_waiting = is_more_to_come or state.due < math.inf or any(at > time for at in cues)
        moving = bool(particles) or is_waiting or any(is_changing(it, score.animations[it.name], time) for it in clips)
        return Frame(skin, tuple(reversed(particles)), moving, pose.morphs, pose.shades, audible(spans, time))

    def _spray(self, span: Span, emitter: Emitter) -> Spray:
        if (key := (span.name, emitter, self.seed)) not in self._sprays:
            if len(self._sprays) >= _MOST_SPRAYS:
                del self._sprays[next(iter(self._sprays))]
            self._sprays[key] = spray_of(emitter, self._mesh, int(content_key(self.seed, span.name)[:16], 16))
        return self._sprays[key]

    def _skin(self, pose: Pose) -> Array | None:
        rig = self._mesh.skeleton
        return None if pose.joints is None or rig is None else np.asarray(pose.joints @ rig.inverse_bind)

    def _skin_at(self, now: float, present: Array, time: float) -> Array:
        if (time := max(time, self.timeline.earliest)) == now:
            return present
        if time not in self._skins:
            score, state, _ = self.timeline.at(time)
            clips = [it for run in state.runs for it in clip_spans(score, run) if it.start <= time <= it.end]
            self._skins[time] = _as_columns(self._skin(self._poser.pose(score, clips, time)), self._mesh)
        return self._skins[time]


def audible(spans: list[Span], time: float) -> tuple[Span, ...]:
    """The sounds among spans that play at a time: at the limit, the newest."""
    sounds = [span for span in spans if span.kind == "sound" and span.start <= time < span.stop]
    return tuple(sorted(sounds, key=lambda span: (span.loops, span.start))[-limits.VOICES.most :])


def _as_columns(skin: Array | None, mesh: Mesh) -> Array:
    columns = np.empty((len(mesh.skeleton.names) + 1 if mesh.skeleton else 1, 12), np.float32)
    columns[:] = np.eye(3, 4).ravel()
    if skin is not None:
        columns[:-1] = skin[:, :3].reshape(-1, 12)
    return columns.T
