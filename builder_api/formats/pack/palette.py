"""Choosing a pack's 16-bit colours."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.core.color import to_linear

CODES = 1 << 16
_TOPS, _SHIFTS = np.array([31, 63, 31]), np.array([11, 5, 0])
_ROUNDS = 4
_BLOCK = 4096
# Oklab, in which equal distances look about equally different.
_TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]], np.float32)
_TO_LAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]], np.float32)


def to_codes(*channels: Array) -> Array:
    """Bytes of red, green and blue as the nearest RGB565."""
    red, green, blue = ((channels[i].astype(np.uint16) * top + 127) // 255 for i, top in enumerate(_TOPS.tolist()))
    return np.asarray(red << 11 | green << 5 | blue)


def to_colors(codes: Array) -> Array:
    return np.asarray(((codes[..., None] >> _SHIFTS & _TOPS) * 255 + _TOPS // 2) // _TOPS, np.uint8)


def choose_palette(counts: Array, most: int) -> tuple[Array, Array]:
    """From how many pixels have each code: the palette's codes in order, and each code's place among them."""
    used = np.flatnonzero(counts)
    places = np.zeros(CODES, np.uint8)
    if len(used) <= most:
        places[used] = np.arange(len(used))
        return used.astype(np.uint16), places
    points = _seen(used)
    weights = np.sqrt(counts[used])  # so that eyes and buckles keep their colours beside a great deal of fur
    groups = _split(points, weights, most)
    for _ in range(_ROUNDS):
        groups = _nearest(points, _means(points, weights, groups)[np.unique(groups)])
    chosen = np.unique(_nearest(_means(points, weights, groups)[np.unique(groups)], points))
    places[used] = _nearest(points, points[chosen])
    places[used[chosen]] = np.arange(len(chosen))
    return used[chosen].astype(np.uint16), places


def _seen(codes: Array) -> Array:
    # Oklab spreads the darkest colours far apart, which a screen's own glow hides.
    return np.asarray(np.cbrt(to_linear(to_colors(codes) / 255) @ _TO_CONES.T + 0.004) @ _TO_LAB.T)


def _sums(values: Array, groups: Array) -> Array:
    return np.column_stack([np.bincount(groups, column) for column in values.T])


def _means(points: Array, weights: Array, groups: Array) -> Array:
    return np.asarray(_sums(points * weights[:, None], groups) / np.bincount(groups, weights).clip(1)[:, None])


def _split(points: Array, weights: Array, most: int) -> Array:
    """Halve the groups that are most spread, across their longest side, until there are enough."""
    groups, count = np.zeros(len(points), np.intp), 1
    while count < most:
        offsets = points - _means(points, weights, groups)[groups]
        spreads = _sums(offsets**2 * weights[:, None], groups)
        widest = spreads.max(axis=1)
        halved = np.argsort(-widest, kind="stable")[: min(most - count, (widest > widest.max() / 3).sum())]
        successors = np.arange(count)
        successors[halved] = count + np.arange(len(halved))
        is_beyond = offsets[np.arange(len(points)), spreads.argmax(axis=1)[groups]] > 0
        groups, count = np.where(is_beyond, successors[groups], groups), count + len(halved)
    return groups


def _nearest(points: Array, centres: Array) -> Array:
    points, centres = points.astype(np.float32), centres.astype(np.float32)
    halves = (centres**2).sum(axis=1) / 2
    blocks = (points[start : start + _BLOCK] for start in range(0, len(points), _BLOCK))
    return np.concatenate([(halves - block @ centres.T).argmin(axis=1) for block in blocks])
