"""One instant of an object, as a pure function of its parts, its runs, a seed and the time."""

from typing import NamedTuple

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array
from builder_api.core.keys import content_key
from builder_api.core.transforms import translation
from builder_api.playback.particles import particles_at
from builder_api.playback.pose import joint_matrices, morph_weights
from builder_api.playback.runs import Run, Runs, Score, clip_of, emitters_of
from builder_api.values.clip import Clip
from builder_api.values.mesh import Mesh


class Particles(NamedTuple):
    rows: Array
    """(n, 8) float32: position, size, sRGB and alpha."""
    additive: bool


class Frame(NamedTuple):
    skin: Array | None = None
    """(joints, 4, 4): what each joint does to the vertices bound to it. None is the rest pose."""
    particles: tuple[Particles, ...] = ()
    moving: bool = False
    """Whether a later frame will differ, with no further signal."""
    morphs: tuple[tuple[str, float], ...] = ()
    """The weights of the mesh's morphs that are not at 0."""


def frame_at(mesh: Mesh, score: Score, runs: Runs, time: float, seed: int = 0) -> Frame:
    started = [run for run in runs if run.start <= time]
    started.sort(key=lambda run: score.triggers[run.signal].kind == "action")  # actions play over states
    clips = [playing for run in started if (playing := _clip_time(score, run, time))]
    moving = any(advancing for *_, advancing in clips)
    skin = joints = None
    if mesh.skeleton:
        joints = joint_matrices(mesh.skeleton, (playing[:2] for playing in clips))
        skin = joints @ mesh.skeleton.inverse_bind

    particles, room = [], limits.PARTICLES.most
    for run in reversed(started):  # at the limit, the newest are kept
        for name, emitter in emitters_of(score, run).items():
            elapsed = time - run.start
            streaming = run.stop - run.start if score.triggers[run.signal].kind == "state" else emitter.seconds
            if elapsed < emitter.life + (streaming if emitter.rate else 0):
                moving = True
                own_seed = int(content_key(seed, name, float(run.start))[:16], 16)
                place = _place(mesh, emitter.attach, joints, skin)
                rows = particles_at(emitter, own_seed, elapsed, streaming, place, room)
                room -= len(rows)
                particles.append(Particles(rows, emitter.additive))
    weights = morph_weights(playing[:2] for playing in clips)
    morphs = tuple((morph.name, weights[morph.name]) for morph in mesh.morphs if weights.get(morph.name))
    return Frame(skin if clips else None, tuple(particles), moving, morphs)


def _clip_time(score: Score, run: Run, time: float) -> tuple[Clip, float, bool] | None:
    """The run's clip, how far into it the run is, and whether that still advances."""
    trigger, clip, elapsed = score.triggers[run.signal], clip_of(score, run), time - run.start
    if clip is None or time >= run.stop or (trigger.kind == "action" and elapsed > clip.seconds):
        return None
    if trigger.loop and clip.seconds:
        return clip, elapsed % clip.seconds, True
    if run.settled:
        return clip, clip.seconds, False
    return clip, min(elapsed, clip.seconds), elapsed < clip.seconds or trigger.kind == "action"


def _place(mesh: Mesh, name: str | None, joints: Array | None, skin: Array | None) -> Array:
    """The matrix of an attachment point or a joint, or else the model's own."""
    for point in mesh.attachments:
        if point.name == name:
            moved = np.eye(4) if skin is None or point.joint < 0 else skin[point.joint]
            return moved @ translation(point.position)
    if mesh.skeleton and joints is not None and name in mesh.skeleton.names:
        return np.array(joints[mesh.skeleton.names.index(name)])
    return np.eye(4)
