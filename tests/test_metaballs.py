"""Metaballs against geometry."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import builder_api as b
from builder_api.core.errors import ScriptError
from tests.shapes import assert_sound
from tests.support import volume_of

places, radii = st.tuples(*[st.floats(-0.5, 0.5)] * 3), st.floats(0.02, 0.3)
blobs = st.one_of(
    st.builds(b.ball, places, radii, st.booleans(), strength=st.floats(0.5, 5)),
    st.builds(b.ellipsoid, places, st.tuples(radii, radii, radii), st.tuples(*[st.floats(-180, 180)] * 3)),
    st.builds(b.rod, places, places, radii, radii, negative=st.booleans()),
    st.builds(b.claw, places, places, radii),
)


def is_watertight(mesh):
    """Each edge is used once each way, and no two vertices meet."""
    edges = Counter((a, z) for x, y, w in mesh.triangles.tolist() for a, z in ((x, y), (y, w), (w, x)))
    is_paired = all(count == 1 and edges.get((z, a)) == 1 for (a, z), count in edges.items())
    return is_paired and len(np.unique(mesh.positions, axis=0)) == len(mesh.positions)


@pytest.mark.parametrize("strength", [0.5, 1, 4])
def test_a_lone_ball_shows_its_radius_with_smooth_normals(strength):
    ball = b.metaballs([b.ball((1, 2, 3), 0.5, strength=strength)], 0.02)
    arms = ball.positions - (1, 2, 3)
    assert np.linalg.norm(arms, axis=1) == approx(0.5, abs=2e-3)
    assert np.abs(ball.normals - arms / 0.5).max() < 0.01
    assert volume_of(ball) == approx(4 / 3 * math.pi / 8, rel=0.01)


def test_the_other_shapes_have_their_size():
    capsule = b.metaballs([b.rod((0, 0, 0), (0.6, 0.8, 0), 0.2)], 0.01)
    assert volume_of(capsule) == approx(math.pi * 0.04 + 4 / 3 * math.pi * 0.008, rel=0.01)
    egg = b.metaballs([b.ellipsoid((0, 0, 0), (0.1, 0.2, 0.4), (90, 0, 90))], 0.01)
    assert egg.bounds[1] == approx(b.box(0.2, 0.4, 0.8).rotate(90, 0, 90).bounds[1], abs=3e-3)
    horn = b.metaballs([b.claw((0.003, 0, 0.004), (0.003, 1, 0.004), 0.1)], 0.02)
    assert horn.bounds[1][1] == approx(1, abs=1e-3)
    assert volume_of(horn) == approx(math.pi * 0.01 / 3 + 2 / 3 * math.pi * 0.001, rel=0.05)


def test_the_surface_lies_where_the_field_is_at_its_level():
    rows = [(0, 0, 0, 0.3, 1), (0.45, 0.1, 0, 0.2, 1), (0, 0.3, 0.1, 0.15, -1)]
    mesh = b.metaballs([b.ball(row[:3], row[3], row[4] < 0) for row in rows], 0.01)
    shares = (1 - ((mesh.positions - row[:3]) ** 2).sum(axis=1) / (row[3] / 0.575) ** 2 for row in rows)
    assert sum(row[4] * share.clip(0) ** 3 for row, share in zip(rows, shares, strict=True)) == approx(0.3, abs=3e-3)


@given(st.lists(blobs, max_size=12), st.floats(0.03, 0.1), st.none() | st.floats(-0.5, 0.5))
def test_any_blobs_are_watertight_and_above_the_floor(listed, cell, floor):
    mesh = b.metaballs(listed, cell, floor=floor)
    assert_sound(mesh)
    assert is_watertight(mesh)
    assert volume_of(mesh) >= 0
    assert floor is None or (mesh.positions[:, 1] >= np.float32(floor)).all()


def test_specks_the_size_of_a_cell_are_watertight_too():
    chance = np.random.default_rng(0)
    specks = [b.ball(place, 0.026, strength=20) for place in chance.integers(0, 16, (2500, 3)) * 0.05]
    assert is_watertight(b.metaballs(specks, 0.05))


def test_the_floor_cuts_it_flat():
    dome = b.metaballs([b.ball((0, 0.1, 0), 0.5)], 0.01, floor=0.1)
    assert (dome.bounds[0][1], volume_of(dome)) == approx((0.1, 2 / 3 * math.pi / 8), rel=0.01)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: b.metaballs([b.ball((0, 0, 0), 1)], 0.0001), "too fine"),
        (lambda: b.metaballs([b.sphere(1)]), "must be a Blob"),
        (lambda: b.ball((0, 0), 1), "three numbers"),
        (lambda: b.metaballs([b.Blob((0, 0, 0), (0, 0, 0), (1, 0, 1))]), "radii above 0"),
    ],
)
def test_a_mistake_is_named(attempt, message):
    with pytest.raises(ScriptError, match=message):
        attempt()
