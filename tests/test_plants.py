"""Trees: their shape, growth, detail, year and sway."""

import math
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

import builder_api as b
from builder_api.core.errors import ScriptError
from builder_api.core.keys import content_key
from builder_api.core.memo import operations
from builder_api.generators.plants.branching import grown
from tests.support import volume_of

NAMES = ["oak", "birch", "pine", "willow", "palm", "cherry", "bush"]
STRAIGHT = b.Branching(angle=0, curvature=0, variety=0, taper=0)
SPECK = STRAIGHT.but(length=0.001, span=(0.5, 0.5))


def bark(*args, **kwargs):
    return b.tree(*args, foliage=0, materials=False, **kwargs)


def tips(mesh):
    """Where a branch ends, its last ring of at least four vertices shrinks to a point."""
    points, counts = np.unique(mesh.positions, axis=0, return_counts=True)
    return points[counts >= 4]


def gaps(points, others):
    return np.linalg.norm(points[:, None] - others, axis=2).min(axis=1)


def leaf_pixels(species="oak", **kwargs):
    pixels = b.tree_materials(species, size=128, **kwargs)["leaves"].color.pixels
    return pixels[pixels[..., 3] > 0.5][:, :3]


@pytest.mark.parametrize("name", NAMES)
def test_a_species_stands_on_the_origin_at_its_height_and_has_a_cheap_form(name):
    tree, distant = b.tree(name, height=6, seed=2, materials=False), b.tree(name, height=6, seed=2, detail=0)
    tree.check()
    assert tree.slots == distant.slots == tuple(dict(distant.materials)) == ("bark", "leaves")
    assert (tree.bounds[0][1], tree.bounds[1][1]) == (0, pytest.approx(6, rel=0.04))
    assert volume_of(tree.pick("bark")) > 0
    assert_allclose(np.linalg.norm(tree.normals, axis=1), 1, atol=1e-4)
    assert len(distant.triangles) <= min(1100, len(tree.triangles) / 5)


def test_a_straight_trunk_has_the_girth_and_taper_asked_for():
    pole = b.Species(levels=[STRAIGHT.but(taper=0.5)], sprigs=SPECK, height=10, girth=0.03, flare=0)
    x, y, z = bark(pole).positions.T
    wall = np.hypot(x, z) > 0
    assert_allclose(np.hypot(x, z)[wall], 0.3 - 0.015 * y[wall], atol=1e-5)
    assert bark(pole).attachment("top") == pytest.approx((0, 10, 0), abs=1e-5)


def test_limbs_leave_at_their_angle_and_gravity_bends_them():
    limbs = STRAIGHT.but(count=2, span=(0.5, 0.5), angle=60, spiral=180, length=0.4)
    cross = b.Species(levels=[STRAIGHT, limbs], sprigs=SPECK, height=10)
    reach = 4 * math.sin(math.radians(60))
    assert_allclose(tips(bark(cross)), [(-reach, 7, 0), (0, 10, 0), (reach, 7, 0)], atol=1e-3)
    heights = [tips(bark(cross.but(levels=[STRAIGHT, limbs.but(gravity=g)])))[0, 1] for g in (-1, 0, 1)]
    assert heights[0] - 0.5 > heights[1] > heights[2] + 0.5


def test_bark_goes_round_a_whole_number_of_times():
    mesh = bark("oak", detail=0.4)
    _, first, place = np.unique(mesh.positions, axis=0, return_index=True, return_inverse=True)
    on_seam = np.bincount(place.ravel())[place.ravel()] == 2
    jumps = (mesh.uvs - mesh.uvs[first[place.ravel()]])[on_seam]
    assert jumps.any()
    assert_allclose(jumps, jumps.round(), atol=1e-5)


@pytest.mark.parametrize("name", ["oak", "birch", "willow"])
def test_detail_keeps_each_branch_where_it_is(name):
    full = tips(bark(name, seed=5))
    for detail in (0, 0.4, 0.7):
        assert gaps(tips(bark(name, seed=5, detail=detail)), full).max() < 1e-4
    assert np.median(gaps(tips(bark(name, seed=6, detail=0)), full)) > 0.1


def test_age_only_lengthens_the_same_branches():
    oak = b.species("oak")
    stages = [grown((*oak.levels, oak.sprigs), oak.girth, 5, age) for age in np.linspace(0, 1, 6)]
    for young, old in pairwise(stages):
        for before, after in zip(young, old, strict=True):
            assert np.array_equal(before.course, after.course)
            assert np.array_equal(before.at, after.at)
            assert (before.length <= after.length).all()
    assert 0 < np.count_nonzero(stages[0][2].length) < np.count_nonzero(stages[-1][2].length) / 2


@pytest.mark.parametrize("age", [0, 0.21, 0.5, 0.83])
def test_growth_has_no_jumps(age):
    before, after = (bark("cherry", age=it, detail=0.5) for it in (age, age + 0.002))
    assert gaps(tips(after), before.positions).max() < 0.05
    assert gaps(tips(before), tips(after)).max() < 0.05


def test_a_sprig_has_two_sides_whose_normals_point_out_of_the_crown():
    leaves = b.tree("oak", materials=False).pick("leaves")
    assert volume_of(leaves) == pytest.approx(0, abs=1e-6)
    outward = leaves.positions - leaves.positions.mean(axis=0)
    assert (np.sum(outward * leaves.normals, axis=1) > 0).mean() > 0.85


def test_the_year_goes_round():
    summer, autumn, winter = (leaf_pixels(season=season) for season in (0.25, 0.5, 0.75))
    assert (summer.mean(axis=0).argmax(), autumn.mean(axis=0).argmax()) == (1, 0)
    assert len(winter) < len(leaf_pixels(season=0.66)) < len(autumn) == len(summer) > 4 * len(winter)
    assert np.array_equal(leaf_pixels(season=0), leaf_pixels(season=1))
    assert len(leaf_pixels("pine", season=0.75)) == len(leaf_pixels("pine"))
    assert np.median(leaf_pixels("cherry", season=0), axis=0) == pytest.approx((0.95, 0.77, 0.83), abs=0.08)


def test_illness_thins_and_browns_the_leaves_but_moves_nothing():
    well, ill = leaf_pixels(), leaf_pixels(illness=1)
    assert len(ill) < 0.75 * len(well)
    assert ill.mean(axis=0).argmax() == 0
    assert np.array_equal(b.tree(detail=0, illness=1, season=0.6).positions, b.tree(detail=0).positions)


def test_the_same_values_give_the_same_bytes():
    first = content_key(b.tree("birch", detail=0.2, seed=-7))
    operations.clear()
    assert content_key(b.tree("birch", detail=0.2, seed=-7)) == first


def test_swaying_loops_and_leaves_the_foot_in_place():
    tree, clip = b.wind_rig(b.tree("birch", detail=0, materials=False)), b.sway(3, seconds=4)
    tree.check()
    assert_allclose(tree.weights.sum(axis=1), 1, atol=1e-6)
    moves = np.linalg.norm(tree.posed(clip, 1).positions - tree.positions, axis=1)
    assert moves[tree.positions[:, 1] == 0].max() == 0
    assert 0.1 < moves.max() < 10 * math.radians(3) * 1.5
    assert_allclose(tree.posed(clip, 0).positions, tree.posed(clip, 4).positions, atol=1e-5)


@pytest.mark.parametrize(
    "odd",
    [
        b.Species(levels=[STRAIGHT.but(angle=180)], sprigs=STRAIGHT),
        b.Species(levels=[STRAIGHT.but(gravity=50, taper=1)] * 6, sprigs=STRAIGHT.but(gravity=12), girth=10),
        b.Species(levels=[STRAIGHT, b.Branching(count=3, thickness=0, span=0, curvature=10)], sprigs=SPECK),
    ],
)
@pytest.mark.filterwarnings("error")
def test_an_odd_species_still_gives_a_mesh(odd):
    for age in (0, 1):
        b.tree(odd, age=age, materials=False).check()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: b.tree("yew"), "The species cannot be .* oak, birch"),
        (lambda: b.tree(age=2), "age must be at most 1"),
        (lambda: b.species("oak").but(grith=1), 'Did you mean "girth"'),
        (lambda: b.species("oak").but(leaf="needle"), 'Did you mean "needles"'),
        (lambda: b.Branching(span=(0, 2)), "span must be at most 1"),
        (lambda: b.Species(levels=[], sprigs=SPECK), "levels must have 1 to 6 items"),
        (lambda: b.Species(levels=[b.Branching(count=100)] * 3, sprigs=SPECK), "2,010,100 branches .* 200,000"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(ScriptError, match=message):
        mistake()
