"""Poses and fades. The rules of triggers are in test_triggers.py, and particles in test_particles.py."""

import math

import numpy as np
import pytest
from pytest import approx

import builder_api as b
from builder_api.playback.frame import Frame
from builder_api.values.clip import Channel, Clip
from tests.playing import HAND, RAISE, place, playing, slide


def posed(clip, time, mesh=HAND, vertex=0):
    player = playing({"go": b.state("clip", loop=False)}, "go@0", animations={"clip": clip})
    return place(mesh, player.frame(mesh, time), vertex)


def depths(player, *times):
    return [place(HAND, player.frame(HAND, time))[2] for time in times]


def test_a_child_joint_follows_its_parent():
    both = b.clip([RAISE, b.keys("lower", rotate={0: (0, 0, 0), 1: (0, 0, 90)})])
    assert posed(both, 1) == approx([-1, 2, 0], abs=1e-5)
    angle = 0.37 * math.pi / 2
    assert posed(RAISE, 0.37) == approx([2 * math.cos(angle), 1 + 2 * math.sin(angle), 0], abs=1e-5)


def test_a_long_chain_adds_up():
    rig = b.skeleton([b.joint(str(i), (i, 0, 0), str(i - 1) if i else None) for i in range(37)])
    tip = b.Mesh.from_arrays([(37, 0, 0)] * 3, [(0, 1, 2)]).bind(rig, "36")
    curl = b.clip([b.keys(str(i), rotate={0: (0, 0, 10)}) for i in range(37)])
    assert posed(curl, 0, tip) == approx([math.cos(math.radians(10)), math.sin(math.radians(10)), 0], abs=1e-4)


def test_keys_turn_as_mesh_rotate_does_and_can_spin_right_round():
    wanted = HAND.translate(0, -1, 0).rotate(20, 30, 40).translate(0, 1, 0).positions[0]
    assert posed(b.keys("upper", rotate={0: (20, 30, 40)}), 0) == approx(wanted, abs=1e-5)
    assert posed(b.keys("upper", rotate={0: (0, 0, 0), 1: (0, 360, 0)}), 0.5) == approx([-2, 1, 0], abs=1e-5)


@pytest.mark.parametrize(
    ("ease", "share"), [("linear", 0.25), ("step", 0), ("smooth", 0.15625), ("in", 0.0625), ("out", 0.4375)]
)
def test_easing(ease, share):
    assert posed(b.keys("lower", translate={0: (0, 0, 0), 2: (0, 0, 1)}, ease=ease), 0.5)[2] == approx(share)


def test_a_rig_moves_with_its_mesh_and_copies_keep_their_own_pivots():
    pair = b.combine([HAND, HAND.scale(2).translate(10, 0, 0), HAND])
    assert pair.skeleton.names == ("upper", "lower", "upper", "lower")
    assert posed(RAISE, 1, pair, 0) == approx([0, 3, 0], abs=1e-5)
    assert posed(RAISE, 1, pair, 3) == approx([10, 6, 0], abs=1e-5)


def test_an_action_ends_and_a_state_loops_until_stopped():
    player = playing({"once": b.action("raise"), "loop": b.state("raise")}, "once@0 loop@2 -loop@13")
    assert player.frame(HAND, 0.5).moving
    assert player.frame(HAND, 1.2).skin is None
    assert place(HAND, player.frame(HAND, 12.5)) == approx(posed(RAISE, 0.5))
    assert player.frame(HAND, 13.2) == Frame()


def test_two_states_of_a_group_cross_fade_without_a_dip():
    triggers = {"a": b.state("a", group="legs"), "b": b.state("b", group="legs", fade=1)}
    player = playing(triggers, "a@0 b@5", animations={"a": slide(4), "b": slide(8)})
    assert depths(player, 0, 5, 5.25, 5.5, 6, 9) == approx([4, 4, 4 + 4 * 0.15625, 6, 8, 8])


def test_a_fade_turns_the_short_way():
    clips = {name: b.keys("upper", rotate={0: (0, 0, angle)}) for name, angle in (("a", 170), ("b", -170))}
    player = playing({name: b.state(name, group="arm", fade=1) for name in clips}, "a@0 b@1", animations=clips)
    assert place(HAND, player.frame(HAND, 1.5)) == approx([-2, 1, 0], abs=1e-5)


def test_a_one_shot_fades_in_over_a_loop_and_out_again_and_leaves_other_joints_to_it():
    clips = {"walk": b.clip([slide(1, "upper"), slide(2)]), "wave": slide(6, seconds=2)}
    player = playing({"walk": b.state("walk"), "wave": b.action("wave", fade=0.5)}, "wave@1 walk@0", animations=clips)
    assert depths(player, 1, 1.25, 2, 3, 3.25, 3.5) == approx([3, 5, 7, 7, 5, 3])


def test_a_held_action_keeps_its_last_pose_at_rest_over_later_states():
    triggers = {"die": b.action("raise", hold=True), "walk": b.state("sway")}
    sway = b.keys("upper", rotate={0: (0, 0, 5)})
    player = playing(triggers, "die@0 walk@5", animations={"raise": RAISE, "sway": sway})
    assert place(HAND, player.frame(HAND, 100)) == approx([0, 3, 0], abs=1e-5)
    assert not player.frame(HAND, 100).moving


def test_a_later_cue_takes_over_the_clip():
    combo = b.action("a", cues=[b.cue(3, "b")], fade=1)
    player = playing({"combo": combo}, "combo@0", animations={"a": slide(2), "b": slide(4, seconds=2)})
    assert depths(player, 2.9, 3.5, 5, 5.5, 6) == approx([2, 3, 4, 2, 0])


def test_arguments_scale_weight_and_speed():
    hit = b.action(
        "push", arguments={"force": b.slider(1, 0, 1), "pace": b.integer(1, 1, 4)}, weight="force", speed="pace"
    )
    push = b.keys("lower", translate={0: (0, 0, 0), 4: (0, 0, 8)})
    player = playing({"hit": hit}, "hit@0,force=0.5,pace=2", animations={"push": push})
    assert depths(player, 1, 2, 2.2) == approx([2, 4, 0])


def test_glow_and_tint_multiply_the_materials_own():
    lamp = b.combine([b.box(1, 1, 1).slot("glass"), b.box(1, 1, 1).slot("frame")])
    times = np.float32([0, 2])
    glow = Channel("glass", "glow", times, np.float32([[1], [5]]))
    tint = Channel("*", "tint", times, np.float32([[1, 1, 1, 1], [1, 0, 0, 1]]))
    frame = playing({"on": b.action("on")}, "on@0", animations={"on": Clip((glow, tint), 2)}).frame(lamp, 1)
    shown = frame.shaded(dict.fromkeys(lamp.slots, b.Material("white", glow=2)))
    assert (shown["glass"].glow, shown["frame"].glow) == (6, 2)
    assert shown["frame"].color_factor == approx((1, 0.214, 0.214, 1), abs=1e-3)
