"""Covering arrays: a few rows of levels that hold every wanted pair. A level is one value of one parameter."""

from collections.abc import Collection

import numpy as np

from builder_api.core.arrays import Array

_MOVES = 120  # that are tried, to do without one row
_MOST_MENDED = 200  # levels; with more, the search would cost more than the builds that it saves


def packed(wanted: Array, owners: Array, avoid: Collection[frozenset[int]] = (), seed: int = 0) -> list[list[int]]:
    """`wanted` is a symmetric matrix of levels, and `owners` numbers each level's parameter.

    No row holds all the levels of a set in `avoid`, so a pair that is such a set is left out.
    """
    dice = np.random.default_rng(seed)
    wanted = wanted.copy()
    for levels in avoid:
        if len(levels) == 1:
            wanted[[*levels], :] = wanted[:, [*levels]] = False
        elif len(levels) == 2:
            wanted[np.ix_([*levels], [*levels])] = False
    rows, left = [], wanted.copy()
    while left.any():
        rows.append(row := _row(left, owners, avoid, dice))
        left[np.ix_(row, row)] = False
    while len(rows) > 2 and len(wanted) <= _MOST_MENDED and (fewer := _mended(rows[:-1], wanted, owners, avoid, dice)):
        rows = fewer
    return rows


def _row(left: Array, owners: Array, avoid: Collection[frozenset[int]], dice: np.random.Generator) -> list[int]:
    """Greedily. A parameter that would add no pair keeps its default, where it is least likely to hide a fault."""
    row: list[int] = []
    is_free = np.ones(len(left), bool)
    gain = np.zeros(len(left))
    neediness = (left.sum(axis=0) + dice.random(len(left)) * 2) / (len(left) + 2)  # under 1: it only breaks ties

    def take(level: int) -> None:
        row.append(level)
        is_free[owners == owners[level]] = False
        gain[left[level]] += 1
        for levels in avoid:
            if len(missing := levels.difference(row)) == 1:
                is_free[[*missing]] = False

    while True:
        useful = is_free & (gain > 0)
        if not useful.any():
            useful = is_free & left[:, is_free].any(axis=1)
        if not useful.any():
            return row
        take(int(np.argmax(np.where(useful, gain + neediness, -1))))


def _mended(
    rows: list[list[int]], wanted: Array, owners: Array, avoid: Collection[frozenset[int]], dice: np.random.Generator
) -> list[list[int]] | None:
    """As many rows that hold every pair, if they can be found: a missing pair is put wherever it costs the least."""
    holds = np.zeros((len(rows), len(wanted)), np.float32)
    for number, row in enumerate(rows):
        holds[number, row] = 1
    last = -1
    for _ in range(_MOVES):
        times = holds.T @ holds
        if not len(gaps := np.argwhere(missing := wanted & (times == 0))):
            return [np.flatnonzero(row).tolist() for row in holds]
        pair = gaps[dice.integers(len(gaps))]
        changed = holds * ((owners != owners[pair[0]]) & (owners != owners[pair[1]]))
        changed[:, pair] = 1
        alone = wanted & (times == 1)
        lost = _inside(holds, alone) - _inside(holds * changed, alone)
        costs = lost - _inside(changed, missing) + dice.random(len(rows)) * 4
        costs[[last] if last >= 0 else []] = np.inf  # or it would only undo the last move
        for levels in avoid:
            costs[changed[:, [*levels]].all(axis=1)] = np.inf
        if np.isfinite(costs.min()):
            last = int(costs.argmin())
            holds[last] = changed[last]
    return None


def _inside(holds: Array, pairs: Array) -> Array:
    """For each row, how many of these pairs it holds, each counted both ways."""
    return np.asarray(((holds @ pairs) * holds).sum(axis=1))
