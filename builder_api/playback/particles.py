"""Particles in closed form: each one's place follows from its number and its age, with nothing stored."""

import math

import numpy as np

from builder_api.core.arrays import Array, unit
from builder_api.core.transforms import apply
from builder_api.values.emitter import Emitter

FIELDS = 8  # x, y, z, size, then sRGB and alpha
_DRAWS = 8


def particles_at(emitter: Emitter, seed: int, elapsed: float, streaming: float, place: Array, most: int) -> Array:
    """The live particles as rows, `elapsed` seconds after the start of a stream that runs for `streaming` seconds."""
    burst = np.arange(emitter.count if elapsed < emitter.life else 0)
    first = math.ceil(max(0, elapsed - emitter.life) * emitter.rate)
    stream = np.arange(first, max(first, math.ceil(min(elapsed, streaming) * emitter.rate)))
    numbers = np.concatenate([burst, stream + emitter.count])[:most]
    ages = np.concatenate([np.full(len(burst), elapsed), elapsed - stream / (emitter.rate or 1)])[:most]
    chance = _draws(seed, numbers)
    spent = ages / (emitter.life * (1 - 0.4 * chance[0]))
    alive = spent < 1
    chance, ages, spent = chance[:, alive], ages[alive, None], spent[alive, None]

    origins = apply(place, np.add(emitter.at, (chance[1:4].T - 0.5) * emitter.area))
    velocities = _within_cone(place[:3, :3] @ emitter.direction, emitter.spread, chance[4], chance[5])
    velocities *= emitter.speed * (1 - 0.5 * chance[6, :, None])
    if emitter.drag > 1e-4:
        flown = -np.expm1(-emitter.drag * ages) / emitter.drag
        fallen = (ages - flown) / emitter.drag
    else:
        flown, fallen = ages, ages**2 / 2

    rows = np.empty((len(ages), FIELDS), np.float32)
    rows[:, :3] = origins + velocities * flown - fallen * [0, emitter.gravity, 0]
    rows[:, 3:4] = (emitter.size + (emitter.end_size - emitter.size) * spent) * (1 - 0.5 * chance[7, :, None])
    rows[:, 4:] = emitter.color + np.subtract(emitter.end_color, emitter.color) * spent
    rows[:, 7:] *= np.minimum(1, 2.5 * (1 - spent))
    return rows


def _draws(seed: int, numbers: Array) -> Array:
    """Rows of uniform numbers from 0 to 1, with a column for each particle (the SplitMix64 mix)."""
    state = (numbers * _DRAWS + np.arange(_DRAWS)[:, None]).astype(np.uint64)
    state = state * np.uint64(0x9E3779B97F4A7C15) + np.uint64(seed)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray((state >> np.uint64(40)) / (1 << 24))


def _within_cone(direction: Array, spread: float, tilt: Array, turn: Array) -> Array:
    axis = unit(direction[None])[0]
    across = unit(np.cross(axis, np.eye(3)[np.abs(axis).argmin()])[None])[0]
    along = 1 - tilt * (1 - math.cos(math.radians(spread)))
    aside = np.sqrt(1 - along**2)
    local = np.stack([along, aside * np.cos(2 * np.pi * turn), aside * np.sin(2 * np.pi * turn)], axis=1)
    return np.asarray(local @ [axis, across, np.cross(axis, across)])
