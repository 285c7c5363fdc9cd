"""Covering arrays and shrinking, with no script."""

from itertools import combinations

import numpy as np
import pytest

from builder_api.core.parameters import Parameter
from preview.batch.check.packing import packed
from preview.batch.check.shrinking import fewest, mildest


@pytest.mark.parametrize(("sizes", "most_rows"), [([2] * 10, 6), ([2] * 60, 11), ([7, 3, 2, 2, 1], 21), ([3] * 4, 9)])
def test_a_few_rows_hold_every_pair(sizes, most_rows):
    owners = np.repeat(range(len(sizes)), sizes)
    rows = packed(owners[:, None] != owners, owners)
    assert all(len(set(owners[row])) == len(row) for row in rows)
    held = {pair for row in rows for pair in combinations(sorted(row), 2)}
    assert held == {(a, b) for a, b in combinations(range(len(owners)), 2) if owners[a] != owners[b]}
    assert len(rows) <= most_rows


def test_rows_keep_clear_of_what_is_known_to_fail():
    owners, avoid = np.repeat(range(6), 2), [frozenset({0, 2}), frozenset({1, 4, 6}), frozenset({11})]
    rows = packed(owners[:, None] != owners, owners, avoid)
    assert not any(levels <= set(row) for levels in avoid for row in rows)
    held = {pair for row in rows for pair in combinations(sorted(row), 2)}
    assert held == {(a, b) for a, b in combinations(range(11), 2) if a // 2 != b // 2} - {(0, 2)}


def test_two_causes_among_two_hundred_changes_are_found_in_few_tries():
    tries = []

    def shows(case):
        tries.append(case)
        return "17" in case and "140" in case

    assert fewest({str(number): 1 for number in range(200)}, shows) == {"17": 1, "140": 1}
    assert len(tries) < 40


@pytest.mark.parametrize(
    ("start", "shows", "end"),
    [
        ({"age": 0.0}, lambda case: case["age"] < 0.05, {"age": 0.0}),
        ({"age": 0.0}, lambda case: case["age"] < 0.35, {"age": 0.3}),
        ({"age": 0.9317, "legs": 40}, lambda case: case["age"] > 0.55 and case["legs"] > 12, {"age": 0.6, "legs": 13}),
    ],
)
def test_values_move_towards_their_defaults_in_round_steps(start, shows, end):
    parameters = [Parameter("age", "slider", 0.5, low=0, high=1), Parameter("legs", "integer", 4, low=0, high=40)]
    assert mildest(start, parameters, shows) == end
