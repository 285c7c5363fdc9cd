"""The arithmetic of keys: times, and a row of values for each."""

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array, sealed

_MOST_SPLINE_STEPS = 256
_CAREFUL_ROUNDS = 16


def rising(times: Array) -> Array:
    """As float32 from 0 on, with each time that repeats, as a jump is written, moved to the next float32."""
    bits, places = np.abs(times.clip(0), dtype=np.float32).view(np.int32), np.arange(len(times), dtype=np.int32)
    return sealed((np.maximum.accumulate(bits - places) + places).view(np.float32))


def just_before(times: Array) -> Array:
    return np.asarray(np.nextafter(times.astype(np.float32), np.float32(0)))


def subdivided(times: Array, steps: Array) -> tuple[Array, Array, Array, Array]:
    """With `steps` between each two keys: the new times, the keys before and after each, and how far along it is."""
    limits.KEYS.check(steps.sum(), "A channel")
    steps = np.append(steps, 1).astype(int)
    before = np.arange(len(times)).repeat(steps)
    after = np.minimum(before + 1, len(times) - 1)
    along = (np.arange(len(before)) - (steps.cumsum() - steps)[before]) / steps[before]
    return times[before] + along * (times[after] - times[before]), before, after, along[:, None]


def hermite(start: Array, end: Array, leaving: Array, arriving: Array, along: Array) -> Array:
    """The cubic with these ends, and these slopes there."""
    eased = along * along * (3 - 2 * along)
    swerve = along * (1 - along) * ((1 - along) * leaving - along * arriving)
    return np.asarray((1 - eased) * start + eased * end + swerve)


def spline(
    times: Array, values: Array, slopes_in: Array, slopes_out: Array, tolerance: float, fewest: Array | int = 1
) -> tuple[Array, Array]:
    """Linear keys that stay within `tolerance` of a Hermite spline. The slopes are per second."""
    times, values = times.astype(np.float64), values.astype(np.float64)
    spans = np.diff(times, append=times[-1])[:, None]
    leaving, arriving = slopes_out * spans, np.roll(slopes_in, -1, axis=0) * spans
    rise, first, last = np.diff(values, axis=0), leaving[:-1], arriving[:-1]
    # A chord strays by an eighth of the second derivative, which in a cubic is greatest at an end.
    bends = np.maximum(np.abs(6 * rise - 4 * first - 2 * last), np.abs(6 * rise - 2 * first - 4 * last))
    most = min(_MOST_SPLINE_STEPS, max(limits.KEYS.most // len(times), 1))
    steps = np.ceil(np.sqrt(bends.max(axis=1, initial=0) / (8 * max(tolerance, 1e-30)))).clip(1, most)
    times, before, after, along = subdivided(times, np.maximum(steps, fewest))
    return times, hermite(values[before], values[after], leaving[before], arriving[before], along)


def extent(values: Array) -> float:
    """How far the column that changes most does so."""
    return float(np.ptp(values, axis=0).max(initial=0))


def needed(times: Array, values: Array, tolerance: float) -> Array:
    """The numbers of those keys between which straight lines pass within `tolerance` of all the others."""
    is_kept, columns = np.zeros(len(times), bool), np.ascontiguousarray(values.T)
    is_kept[0] = is_kept[-1] = True
    rounds = 0
    while True:
        (kept,) = is_kept.nonzero()
        stations = times[kept]
        errors = np.abs(np.array([np.interp(times, stations, it) for it in columns[:, kept]]) - columns).max(axis=0)
        errors[kept] = 0
        if errors.max() <= tolerance:
            return kept
        worst = np.maximum.reduceat(errors, kept[:-1])
        if (rounds := rounds + 1) > _CAREFUL_ROUNDS:  # splitting at the worst key takes a round for each wave
            added = (kept[:-1] + kept[1:]) // 2
        else:
            is_peak = errors[:-1] == worst.repeat(kept[1:] - kept[:-1])
            added = np.minimum.reduceat(np.where(is_peak, np.arange(len(is_peak)), len(times)), kept[:-1])
        is_kept[added[worst > tolerance]] = True
