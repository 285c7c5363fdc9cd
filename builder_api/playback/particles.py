"""Particles in closed form: each one's place follows from its number and its age, with nothing stored."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from builder_api.core.arrays import Array
from builder_api.playback.spans import Span
from builder_api.playback.sprays import CURVE_STEPS, Spray
from builder_api.values.emitter import Emitter
from builder_api.values.texture import Texture

_TRAIL_STEP, _MOST_TRAIL_STEPS = 1 / 32, 64
_SWIRL = np.array([[5.1, 3.7, 4.3], [2.9, 3.1, 2.3]], np.float32)[:, :, None]  # for each metre, and each second


class Particles(NamedTuple):
    rows: Array
    """(n, 9) float32: position, size, sRGB and alpha, and the angle in degrees."""
    additive: bool
    texture: Texture | None = None


def particles_at(
    emitter: Emitter,
    spray: Spray,
    span: Span,
    first_column: int,
    time: float,
    most: int,
    skin_at: Callable[[float], Array],
) -> Particles:
    """The live ones of a span. `skin_at` gives (12, joints + 1): each joint's matrix, then one that moves nothing."""
    elapsed, rate, burst = time - span.start, emitter.rate * span.amount, round(emitter.count * span.amount)
    streamed = math.ceil(min(elapsed + 1e-9, span.stop - span.start) * rate)
    first = min(max(math.ceil((elapsed - emitter.life) * rate), streamed - most, 0), streamed)
    bursting = min(burst, most - (streamed - first)) if elapsed < emitter.life else 0
    ages = np.concatenate(
        [np.full(bursting, elapsed), elapsed - np.arange(first, streamed) / (rate or 1)], dtype=np.float32
    )
    stretches = (first_column, bursting), (first_column + burst + first, streamed - first)
    table = np.concatenate([piece for stretch in stretches for piece in _columns(spray.table, *stretch)], axis=1)
    alive = np.flatnonzero(ages < table[6])
    ages, table = np.maximum(ages.take(alive), 0), table.take(alive, axis=1, mode="clip")
    places, velocities, (lives, sizes, spins, angles, joints) = table[:3], table[3:6], table[6:]

    flown, fallen = ages, ages * ages / 2
    if emitter.drag * emitter.life > 0.01:
        flown = -np.expm1(ages * -emitter.drag) / emitter.drag
        fallen = (ages - flown) / emitter.drag
    out = np.empty((9, len(ages)), np.float32)
    np.add(places, velocities * flown, out=out[:3])
    if spray.joint != -1:
        own = joints.astype(np.intp) if spray.joint is None else spray.joint
        is_local = emitter.space == "local"
        _carry(
            out[:3],
            skin_at(time)[:, np.atleast_1d(own)] if is_local else _trail(emitter, span, time, ages, own, skin_at),
        )
    out[1] -= fallen * emitter.gravity
    if emitter.turbulence:
        # Neighbours sway alike, by where they are and when they were born. The waves repeat every 20 pi seconds.
        waves = out[[1, 2, 0]] * _SWIRL[0] + (time % (20 * math.pi) - ages / 2) * _SWIRL[1] + spins
        out[:3] += np.sin(waves, out=waves) * (ages * emitter.turbulence)
    np.take(spray.curves, (ages / lives * CURVE_STEPS + 0.5).astype(np.intp), axis=1, mode="clip", out=out[3:])
    out[3] *= sizes
    out[8] = angles + out[8] * ages * spins
    return Particles(out.T, emitter.additive, emitter.texture)


def _columns(table: Array, first: int, count: int) -> list[Array]:
    """Going round the table as often as it takes."""
    pieces, first = [table[:, :0]], first % table.shape[1]
    while count > 0:
        pieces.append(table[:, first : first + count])
        first, count = 0, count - pieces[-1].shape[1]
    return pieces


def _trail(
    emitter: Emitter, span: Span, time: float, ages: Array, joints: Array | int, skin_at: Callable[[float], Array]
) -> Array:
    """Each particle's matrix at its birth, from poses at fixed times, so that they are the same in every frame."""
    if not emitter.rate:
        return skin_at(span.start)[:, np.atleast_1d(joints)]
    step = max(_TRAIL_STEP, emitter.life / _MOST_TRAIL_STEPS)
    first, last = max(math.floor((time - emitter.life - span.start) / step), 0), math.floor((time - span.start) / step)
    skins = [*(skin_at(span.start + step * i) for i in range(first, last + 1)), skin_at(time)]
    reach = (time - span.start) / step - first  # the last step is cut short by the present
    born = np.maximum(reach - ages / step, 0)
    knots = np.minimum(np.floor(born), last - first)
    along = (born - knots) / np.clip(reach - knots, 1e-6, 1)
    if isinstance(joints, int):
        # The oldest come first, so those of one step stand together, and repeating is far quicker than picking.
        path = np.array([skin[:, joints] for skin in skins]).T
        counts = np.diff(np.searchsorted(knots, np.arange(len(skins), dtype=np.float32)))
        starts, changes = (np.repeat(it, counts, axis=1) for it in (path[:, :-1], np.diff(path)))
    else:
        paths = np.stack(skins, axis=1)
        columns = knots.astype(np.intp) * paths.shape[2] + joints % paths.shape[2]
        starts, changes = (it.reshape(12, -1).take(columns, axis=1) for it in (paths[:, :-1], np.diff(paths, axis=1)))
    changes *= along
    changes += starts
    return np.asarray(changes)


def _carry(points: Array, matrices: Array) -> None:
    """Apply 3x4 matrices, as (12, 1) or (12, n), to (3, n) points."""
    rows = matrices.reshape(3, 4, -1)
    np.add(np.einsum("ijn,jn->in", rows[:, :3], points), rows[:, 3], out=points)
