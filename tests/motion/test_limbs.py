"""Two-bone IK and gaits."""

import numpy as np
import pytest
from pytest import approx

import builder_api as b
from builder_api.core.errors import ScriptError
from tests.files.support import CORPUS, Folder
from tests.motion.creatures import biped, crawler, quadruped

ARM = b.skeleton([b.chain(["top", "elbow", "hand", "tip"], [(0, 0, 0), (3, 0, 0), (7, 0, 0), (8, 0, 0)])])
MAN, DOG = biped(), quadruped()


@pytest.mark.parametrize(("pole", "elbow"), [((0, 9, 0), (0, 2.4, 1.8)), ((-1, 0, 3), (-2.4, 0, 1.8))])
def test_bones_of_three_and_four_reach_five(pole, elbow):
    clip = b.reach(ARM, "hand", (0, 0, 5), pole=pole, level=True)
    places = np.array([ARM.place(joint, clip) for joint in ("elbow", "hand", "tip")])
    assert places == approx(np.array([elbow, (0, 0, 5), (1, 0, 5)]), abs=1e-4)


def test_a_reach_is_remembered_by_all_that_shapes_it():
    first = b.reach(ARM, "hand", (0, 0, 5))
    assert b.reach(ARM, "hand", lambda _: (0, 0, 5), seconds=0) is first
    for change in ({"level": True}, {"pole": (0, 9, 0)}, {"softness": 0.4}, {"seconds": 1}):
        assert b.reach(ARM, "hand", (0, 0, 5), **change) is not first


def test_a_limb_straightens_without_a_snap_towards_what_it_cannot_reach():
    clip = b.reach(ARM, "hand", {0: (0, 6, 0), 2: (0, 8, 0)})
    elbows = np.array([ARM.place("elbow", clip, time) for time in np.linspace(0, 2, 201)])
    assert np.linalg.norm(np.diff(elbows, axis=0), axis=1).max() < 0.025  # a hard stop would move it by 0.18
    assert ARM.place("hand", clip, 2) == approx((0, 7, 0), abs=1e-4)
    assert ARM.place("hand", b.reach(ARM, "hand", (0, 0, 0.2))) == approx((0, 0, 1), abs=1e-3)


def test_a_hand_stays_put_while_another_clip_moves_the_body():
    sway = b.keys("top", translate={0: (0, 0, 0), 2: (1, 1, 0)}, rotate={0: (0, 0, 0), 2: (40, 0, 30)})
    clip = b.reach(ARM, b.limb("tip", "elbow", bend=(0, 1, 0)), (4, 0, 2), over=sway.with_event(1, "half"))
    assert (ARM.place("top", clip, 2), len(clip.events)) == (approx((1, 1, 0)), 1)
    assert ARM.place("tip", clip, 1.23) == approx((4, 0, 2), abs=1e-3)


def assert_planted(rig, feet, clip, stride, duty, size, way=(0, 0, 1)):
    clip.check()
    for foot, event in zip(feet, clip.events, strict=True):
        shares, home = np.linspace(0, 1, 24), np.array(rig.place(foot))
        path = np.array([rig.place(foot, clip, (event.at + it * clip.seconds) % clip.seconds) for it in shares])
        wanted = home + stride * (duty / 2 - shares)[:, None] * way
        assert path[shares <= duty] == approx(wanted[shares <= duty], abs=1e-3 * size)
        assert path[:, 1].min() > home[1] - 1e-3 * size
        assert path[:, 1].max() > home[1] + 0.05 * size
    assert rig.matrices(clip, 0) == approx(rig.matrices(clip, clip.seconds), abs=1e-5 * max(size, 1))


@pytest.mark.parametrize(
    ("creature", "style", "stride", "duty", "phases"),
    [
        (MAN, "walk", 1, 0.65, [0, 0.5]),
        (MAN, "run", 1.8, 0.35, [0, 0.5]),
        (MAN, "hop", 0, 0.45, [0, 0]),
        (DOG, "walk", 0.5, 0.65, [0, 0.25, 0.5, 0.75]),
        (DOG, "trot", 0.7, 0.45, [0, 0.5, 0.5, 0]),
        (DOG, "pace", 0.7, 0.45, [0, 0, 0.5, 0.5]),
        (DOG, "gallop", 1, 0.3, [0, 0.4, 0.12, 0.52]),
        (crawler(3), "tripod", 0.3, 0.55, [0, 0.5, 0, 0.5, 0, 0.5]),
        (crawler(4), "wave", 0.2, 0.75, np.array([0, 1, 2, 3, 3, 4, 5, 0]) / 6),
    ],
)
def test_planted_feet_go_with_the_ground(creature, style, stride, duty, phases):
    clip = b.gait(creature.rig, creature.feet, style, seconds=2, stride=stride)
    assert [event.at / 2 for event in clip.events] == approx(phases, abs=1e-5)
    assert_planted(creature.rig, creature.feet, clip, stride, duty, 0.5)


def test_the_fox_walks_on_its_own_rig():
    if not (CORPUS / "gltf/Fox.glb").is_file():
        pytest.skip("The corpus of third-party files is absent. Name its folder in MOBS_CORPUS.")
    rig = Folder(CORPUS).load("gltf/Fox.glb").scale(0.01).skeleton
    feet = ["b_LeftFoot01_017", "b_RightFoot01_021", "b_LeftHand_011", "b_RightHand_08"]
    clip = b.gait(rig, feet, stride=0.4)
    assert_planted(rig, feet, clip, 0.4, 0.65, 0.4)
    assert rig.place("b_LeftFoot02_018", clip, 0.3)[1] == approx(rig.place("b_LeftFoot02_018")[1], abs=4e-4)


def test_stepping_backwards_under_a_swaying_body():
    sway = b.keys("pelvis", rotate={0: (0, 8, 3), 1: (0, -8, -3), 2: (0, 8, 3)}, ease="smooth")
    clip = b.gait(MAN.rig, MAN.feet, stride=0.6, direction=(0, 0, -2), over=sway)
    assert_planted(MAN.rig, MAN.feet, clip, 0.6, 0.65, 0.8, (0, 0, -1))


def test_a_travelling_limp_leaves_its_feet_where_they_land_and_sags_on_the_sore_one():
    clip = b.gait(MAN.rig, MAN.feet, stride=1, limp=1, on_the_spot=False, sound="thud", particles={"foot.R": "dust"})
    assert MAN.rig.place("foot.L", clip, 0.05) == approx(MAN.rig.place("foot.L", clip, 0.38), abs=5e-4)
    assert np.subtract(MAN.rig.place("pelvis", clip, 1), MAN.rig.place("pelvis", clip)) == approx((0, 0, 1), abs=1e-5)
    assert MAN.rig.place("pelvis", clip, 0.2)[1] < MAN.rig.place("pelvis", clip, 0.7)[1] - 0.05
    assert [(it.sounds, it.particles) for it in clip.events] == [(("thud",), ()), (("thud",), ("dust",))]


@pytest.mark.parametrize(
    ("feet", "options", "message"),
    [
        (MAN.feet, {"stride": 9}, "Keep it under 2"),
        (MAN.feet, {"limp": {"foot.X": 1}}, "not a foot"),
        (MAN.feet, {"phases": [0]}, "2 feet but 1 phases"),
        (["hip.L"], {}, '"pelvis" is a root'),
        (["foot.L", "foot.L"], {}, "share a joint"),
        ([b.limb("foot.L", "knee.R")], {}, "does not hang from"),
    ],
)
def test_mistakes_are_explained(feet, options, message):
    with pytest.raises(ScriptError, match=message):
        b.gait(MAN.rig, feet, **options)
