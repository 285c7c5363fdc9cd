"""Trees, symmetry, tissues, rules and skin, against geometry."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs
from pytest import approx

import builder_api as b
from builder_api.core.errors import ScriptError
from tests.creatures.support import HERE, TISSUES, ball, biped, gaps, on_a_ball, random_creature
from tests.shapes import assert_sound, weight_of
from tests.support import volume_of
from tests.test_metaballs import is_watertight


def sphere_volume(radius):
    return 4 / 3 * math.pi * radius**3


@settings(max_examples=40, deadline=None)
@given(st.integers(0, 2**32))
def test_any_creature_is_watertight_symmetric_skinned_and_above_the_floor(seed):
    beast = random_creature(seed)
    try:
        mesh = beast.mesh(0.05, internal=True)
    except ScriptError as error:
        assert "no surface" in str(error)
        return
    assert_sound(mesh)
    assert mesh.positions[:, 1].min() >= np.float32(beast.floor)
    assert mesh.weights.sum(axis=1) == approx(1, abs=1e-5)
    for slot in mesh.slots:
        piece = mesh.pick(slot)
        assert is_watertight(piece)
        # Rounding can put a sample that lies on the surface inside on one side only.
        assert (
            gaps(piece.positions[:: len(piece.positions) // 300 + 1] * (-1, 1, 1), piece.positions) < 1e-3
        ).mean() > 0.97


def test_children_follow_their_parents_move_and_rotation():
    hand = ball("hand", (0.1, 0, 0), 0.06)
    beast = on_a_ball(b.body_part("arm", b.rod((0.3, 0, 0), (0.7, 0, 0), 0.08), hand).mirrored())
    assert beast.place("hand.L") == approx((0.8, 1, 0))
    raised = beast.rotated("arm", z=90).moved("arm", x=0.05).moved("body", z=2)
    assert [raised.place("hand.L"), raised.place("hand.R")] == [approx((0.35, 1.5, 2)), approx((-0.35, 1.5, 2))]
    assert beast.rotated("body", y=90).place("hand.L") == approx((0, 1, -0.8))
    assert beast.without("hand").grown("body", hand).names == ("body", "arm.L", "arm.R", "hand")


@pytest.mark.parametrize("turn", [(20, 30, 40), (25, 90, 10), (25, -90, 10)])
def test_a_mirrored_ellipsoid_is_turned_the_other_way(turn):
    fin = b.body_part("fin", b.ellipsoid((1, 0, 0), (0.1, 0.2, 0.3)), tissue="horn", rotate=turn)
    points = on_a_ball(fin.mirrored(), rules=None).mesh().pick("horn").positions
    expected = b.sphere(1, 64, 32).scale(0.1, 0.2, 0.3).rotate(*turn).translate(1, 1, 0).mirror()
    assert gaps(points[::5], expected.positions).max() < 0.02


def test_a_ring_goes_round_its_axis_and_copies_are_named():
    arm = b.body_part("arm", b.claw((0, 0, 0.3), (0, 0, 0.8), 0.1), ball("tip", (0.03, 0, 0), 0.05).mirrored())
    star = on_a_ball(arm.ring(5))
    assert star.names[:5] == ("body", "arm.1", "tip.1.L", "tip.1.R", "arm.2")
    for number in range(5):
        angle = math.tau * number / 5
        assert star.place(f"arm.{number + 1}") == approx((0.8 * math.sin(angle), 1, 0.8 * math.cos(angle)))
    assert on_a_ball(ball("ear", (-0.3, 0, 0), 0.1).mirrored()).place("ear.L") == approx((0.3, 1, 0))


def test_a_tissue_melts_only_into_itself_and_may_be_finer():
    mesh = on_a_ball(ball("knob", (0.35, 0, 0), 0.2, tissue="horn")).mesh(0.06)
    assert mesh.slots == ("flesh", "horn")
    assert np.linalg.norm(mesh.pick("flesh").positions - (0, 1, 0), axis=1) == approx(0.3, abs=6e-3)
    assert np.linalg.norm(mesh.pick("horn").positions - (0.35, 1, 0), axis=1) == approx(0.2, abs=2e-3)
    assert len(mesh.pick("horn").triangles) / len(mesh.pick("flesh").triangles) == approx(16 / 9, rel=0.1)


@pytest.mark.parametrize(
    ("carves", "dented"), [(None, {"flesh"}), ("horn", {"horn"}), (["horn", "flesh"], {"horn", "flesh"})]
)
def test_a_negative_part_carves_the_tissues_that_it_names(carves, dented):
    dent = b.body_part("dent", b.ball((0, 0.3, 0), 0.15, negative=True), carves=carves)
    mesh = on_a_ball(dent, ball("twin", HERE, 0.3, tissue="horn")).mesh(0.03)
    assert {slot for slot in mesh.slots if volume_of(mesh.pick(slot)) < 0.96 * sphere_volume(0.3)} == dented


def test_a_shell_lies_on_the_flesh_and_an_organ_stays_inside_it():
    beast = on_a_ball(ball("plate", (0, 0.3, 0), 0.3, tissue="armour"), ball("liver", (0.3, 0, 0), 0.3, tissue="gut"))
    assert beast.mesh().slots == ("flesh", "armour")
    mesh, inner = beast.mesh(0.015, internal=True), 0.3 - 0.015
    lens = math.pi * inner**3 * (8 * 0.3 - 3 * inner) / (12 * 0.3)  # where a ball meets one centred on its surface
    depths = {slot: 0.3 - np.linalg.norm(mesh.pick(slot).positions - (0, 1, 0), axis=1) for slot in mesh.slots}
    assert depths["flesh"] == approx(0, abs=1e-3)
    assert (depths["armour"].max(), depths["gut"].min()) == (approx(0.015, abs=5e-3), approx(0.03, abs=0.01))
    assert volume_of(mesh.pick("armour")) == approx(sphere_volume(0.3) - lens, rel=0.02)
    assert (beast.density([(0, 1.29, 0), (0, 1.31, 0)], "flesh") > 1).tolist() == [True, False]


def test_the_floor_flattens_it_and_a_claw_stands_on_its_point():
    half = on_a_ball(floor=1).mesh(0.015)
    assert (half.bounds[0][1], volume_of(half)) == approx((1, sphere_volume(0.3) / 2), rel=0.01)
    toe = on_a_ball(b.body_part("toe", b.claw((0.01, -0.3, 0), (0.01, -1.02, 0), 0.08))).mesh(0.03)
    assert toe.positions[toe.positions[:, 1].argmin()] == approx((0.01, 0, 0), abs=2e-4)


def test_a_slanting_claw_is_one_piece_up_to_its_tip():
    claw = b.metaballs([b.claw(HERE, (0.5, 0.43, 0.31), 0.06)], 0.02)
    assert len(claw.positions) - len(claw.triangles) / 2 == 2  # Euler's number for one ball
    assert gaps([(0.5, 0.43, 0.31)], claw.positions) < 2e-4


def pointing(degrees, **options):
    return b.body_part("it", b.rod((0.3, 0, 0), (0.6, 0, 0), 0.1), rotate=(0, 0, degrees), **options)


def dent(at):
    return b.body_part("it", b.ball((at, 0, 0), 0.1, negative=True))


def fin(degrees):
    return b.body_part("it", b.ellipsoid((0.3, 0, 0), (0.1, 0.2, 0.1), (0, degrees, 0)))


BUDS = [ball(f"bud{i}", (0.05, 0, 0), 0.05).mirrored() for i in range(5)]


@pytest.mark.parametrize(
    ("rule", "passes", "fails", "wider"),
    [
        ("children", ball("it", HERE, 0.1, BUDS[:4]), ball("it", HERE, 0.1, BUDS), 5),
        ("distance", ball("it", (0.4, 0, 0), 0.1), ball("it", (0.41, 0, 0), 0.1), 1.2),
        ("carving_distance", dent(0.5), dent(0.51), 2.2),
        ("relative_size", ball("it", HERE, 0.6), ball("it", HERE, 0.61), (0.1, 3)),
        ("relative_size", ball("it", HERE, 0.03), ball("it", HERE, 0.029), (0.05, 2)),
        ("turn", pointing(90).ring(7), pointing(91), 100),
        ("turn", pointing(180, tissue="gut"), pointing(180), 180),
        ("turn", fin(90), fin(-91), 100),
    ],
)
def test_a_breach_names_the_part_and_the_rule_which_can_be_changed(rule, passes, fails, wider):
    on_a_ball(passes)
    with pytest.raises(ScriptError, match=f'The part "it" breaks the growth rule "{rule}"'):
        on_a_ball(fails)
    for rules in (b.growth_rules(**{rule: wider}), b.growth_rules(**{rule: None}), None):
        on_a_ball(fails, rules=rules)


def test_the_tree_gives_the_skeleton_and_the_skin_and_it_walks():
    beast = biped()
    mesh, rig = beast.mesh(0.03), beast.skeleton
    assert beast.feet == ["shin.L.tip", "shin.R.tip"]
    assert rig.below("thigh.R") == ("thigh.R", "shin.R", "shin.R.tip")
    assert rig.place("shin.R") == approx((-0.25, 0.4, 0.1), abs=1e-6)
    x, y, _ = mesh.positions.T
    assert weight_of(mesh, "shin.L")[(x > 0) & (y < 0.25)] == approx(1)
    assert not weight_of(mesh, "shin.L")[(x < 0) | (y > 0.55)].any()
    assert weight_of(mesh, "shin.L")[(x > 0) & (abs(y - 0.4) < 0.02)].mean() == approx(0.5, abs=0.1)
    assert weight_of(mesh.pick("armour"), "plate") == approx(1)
    walk = b.gait(rig, beast.feet, stride=0.4, lift=0.1)
    soles = [mesh.posed(walk, time).positions[(x > 0) & (y == 0), 1].mean() for time in np.linspace(0, 1, 21)]
    assert (min(soles), max(soles)) == approx((0, 0.1), abs=0.015)


def chain(length, change=lambda part: part):
    return change(ball(f"link{length}", HERE, 0.1, *([chain(length - 1, change)] if length > 1 else [])))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: b.creature(ball("giant", HERE, 5.1)), '"giant" breaks the growth rule "size"'),
        (lambda: biped().moved("thigh", x=1), '"thigh" breaks the growth rule "distance"'),
        (lambda: on_a_ball(chain(30, lambda part: part.ring(100))), "limit is 2,000 parts"),
        (lambda: on_a_ball(chain(64)), "limit is 64 from the origin"),
        (lambda: on_a_ball(BUDS[0], BUDS[0]), 'Two parts are named "bud0"'),
        (lambda: on_a_ball(BUDS[0], ball("bud0.L", HERE, 0.1)), 'named "bud0.L", and so is a copy'),
        (lambda: on_a_ball(ball("it", HERE, 0.1, tissue="armor")), 'Did you mean "armour"'),
        (lambda: on_a_ball(structs.replace(BUDS[0], copies=-1)), '"bud0": count must be at least 1'),
        (lambda: on_a_ball(floor=2).mesh(), "no surface"),
        (lambda: b.creature(BUDS[0]), "is the origin"),
        (lambda: b.creature(ball("it", HERE, 1, tissue="gut"), TISSUES), "is the main one"),
        (lambda: b.Creature(b.BodyPart("it", b.Blob(HERE, HERE, (1, 0, 1)))).mesh(), "radius must be at least"),
        (lambda: ball("it", HERE, 1, b.ball(HERE, 1)), 'child of "it" must be a BodyPart'),
        (lambda: ball("it", HERE, 1, carves="horn"), "negative=True"),
        (lambda: biped().place("thigh"), 'Did you mean "thigh.'),
        (lambda: biped().without("body"), "cannot do without"),
        (lambda: b.growth_rules(size=3), "the least and then the most"),
    ],
)
def test_a_mistake_is_named(attempt, message):
    with pytest.raises(ScriptError, match=message):
        attempt()
