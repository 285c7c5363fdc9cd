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
    ages = np.maximum(ages, 0, out=ages)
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
    spent = ages / lives
    np.take(spray.curves, (spent * CURVE_STEPS + 0.5).astype(np.intp), axis=1, mode="clip", out=out[3:])
    out[3] *= sizes
    out[8] = angles + out[8] * ages * spins
    return Particles(out.compress(spent < 1, axis=1).T, emitter.additive, emitter.texture)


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
    skins = np.stack([*(skin_at(span.start + step * i) for i in range(first, last + 1)), skin_at(time)], axis=1)
    if isinstance(joints, int):
        skins, joints = skins[:, :, joints, None], 0
    reach = (time - span.start) / step - first  # the last step is cut short by the present
    born = np.maximum(reach - ages / step, 0)
    knots = np.minimum(born.astype(np.intp), last - first)
    along = (born - knots.astype(np.float32)) / np.clip(reach - knots.astype(np.float32), 1e-6, 1)
    columns, flat = knots * skins.shape[2] + joints % skins.shape[2], skins[:, :-1].reshape(12, -1)
    matrices = np.take(np.diff(skins, axis=1).reshape(12, -1), columns, axis=1)
    matrices *= along
    matrices += np.take(flat, columns, axis=1)
    return np.asarray(matrices)


def _carry(points: Array, matrices: Array) -> None:
    """Apply 3x4 matrices, as (12, 1) or (12, n), to (3, n) points."""
    (x, y, z), rows = points, matrices.reshape(3, 4, -1)
    points[:] = rows[:, 0] * x + rows[:, 1] * y + rows[:, 2] * z + rows[:, 3]
