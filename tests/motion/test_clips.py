"""Keys, easings, functions of time, and edits of clips."""

import math

import numpy as np
import pytest
from pytest import approx

import builder_api as b
from builder_api.core.errors import ScriptError
from tests.files.support import Folder, Gltf, frame_of
from tests.playing import HAND, RAISE, RIG


def values(clip, *times):
    clip.check()
    return [clip.channels[-1].at(time)[0] for time in times]


def weight(keys, **options):
    return b.morph_keys("it", keys, **options)


def test_a_cubic_passes_its_keys_and_rests_at_its_ends():
    # The slope at the middle key is 1.5, and a Hermite span is halfway at its mean plus (m0 - m1) / 8.
    clip = weight({0: 0, 1: 1, 2: 3}, ease="cubic")
    assert values(clip, 0, 0.5, 1, 1.5, 2) == approx([0, 0.5 - 1.5 / 8, 1, 2 + 1.5 / 8, 3], abs=4e-4)


def test_a_looping_cubic_closes_and_keeps_its_speed_over_the_join():
    clip = weight({0: 0, 1: 1, 2: 0, 3: -1}, ease="cubic", loop=True, seconds=4)
    assert values(clip, 0.5, 3.5, 4) == approx([0.625, -0.625, 0], abs=3e-4)


@pytest.mark.parametrize(
    ("ease", "time", "value"),
    [("anticipate", 0.5, -0.0875), ("overshoot", 0.5, 1.0875), ("bounce", 6 / 11, 0.75), ("elastic", 1 / 6, 1.4823)],
)
def test_lively_easings(ease, time, value):
    assert values(weight({0: 0, 1: 1}, ease=ease), 0, time, 1) == approx([0, value, 1], abs=1e-4)


def test_a_function_is_sampled_and_needless_keys_go():
    assert weight(lambda t: abs(t - 1), seconds=3).channels[0].times.tolist() == [0, 1, 3]
    times = np.linspace(0, 100, 371)
    assert values(weight(math.sin, seconds=100), *times) == approx(np.sin(times), abs=3e-4)
    spin = b.keys("upper", rotate=lambda t: (0, 0, 720 * t), seconds=1)
    assert HAND.posed(spin, 0.625).positions[0] == approx([0, 3, 0], abs=1e-3)


def test_morphs_and_materials_play():
    box = b.box(1, 1, 1).slot("eyes")
    box = box.with_morph("it", box.scale(3))
    clip = b.clip([weight({0: 0, 2: 1}), b.material_keys("eyes", glow={0: 1, 2: 5}, tint={0: "white", 2: "red"})])
    assert frame_of(box, clip, 1).shades == (("eyes", 3, (1, 0.5, 0.5, 1)),)
    assert box.posed(clip, 1).bounds == ((-1, -1, -1), (1, 1, 1))


@pytest.mark.parametrize("mirror", [1, -1])
def test_keys_count_from_a_loaded_rest_pose_in_the_models_axes(tmp_path, mirror):
    file = Gltf()
    arm = file.add("nodes", name="arm", mesh=file.mesh(), translation=[0, 2, 0], rotation=[0.5, 0.5, 0.5, 0.5])
    file.add("scenes", nodes=[file.add("nodes", children=[arm], rotation=[0.6, 0, 0, 0.8], scale=[3, 3, 3])])
    file.animate(arm, "scale", [0], [(1, 1, 1)])
    mesh = Folder(tmp_path).load("arm.glb", file.glb()).scale(mirror, 1, 1)
    pivot = np.array(mesh.skeleton.place("arm"))
    assert pivot == approx([0, 6 * 0.28, 6 * 0.96], abs=1e-5)
    clip = b.keys("arm", rotate={0: (20, 30, 40)}, translate={0: (1, 2, 3)}, scale={0: 2}, skeleton=mesh.skeleton)
    wanted = mesh.translate(*-pivot).scale(2).rotate(20, 30, 40).translate(*pivot).translate(1, 2, 3)
    assert mesh.posed(clip).positions == approx(wanted.positions, abs=1e-4)
    assert mesh.posed(clip).normals == approx(wanted.normals, abs=1e-4)


def test_edits_move_keys_and_events_alike():
    ramp = weight({0: 0, 4: 8}).with_event(1, "early").with_event(3, "late", sound="thud")
    for clip, seconds, wanted, moments in [
        (b.clip([RAISE, ramp], 2), 2, [0, 2, 4], [1]),
        (ramp.retimed(2), 2, [0, 4, 8], [0.5, 1.5]),
        (ramp.trimmed(2, 3.5), 1.5, [4, 6, 7], [1]),
        (ramp.trimmed(0, 2).reversed(), 2, [4, 2, 0], [1]),
        (ramp.retimed(1).then(ramp), 5, [0, 0, 2], [0.25, 0.75, 2, 4]),
        (ramp.retimed(0.5).then(ramp, blend=1), 5.5, [0, 4, 1], [0.125, 0.375, 2.5, 4.5]),
    ]:
        assert (clip.seconds, values(clip, 0, 1, 2)) == (seconds, approx(wanted))
        assert [event.at for event in clip.events] == moments


def test_steps_stay_steps_backwards_and_beside_gliding_keys():
    steps = weight({0: 1, 1: 2, 3: 5}, ease="step", seconds=4)
    assert values(steps.reversed(), 0, 0.9, 1.1, 2.9, 3.1, 4) == [5, 5, 2, 2, 1, 1]
    assert values(steps.then(weight({0: 0, 2: 1})), 0.9, 1, 2.9, 3.9, 4, 5) == [1, 2, 2, 5, 0, 0.5]


def test_only_some_joints():
    both = b.clip([RAISE, b.keys("lower", rotate={1: (0, 0, 90)})])
    assert HAND.posed(both.only(RIG.below("lower")), 1).attachment("tip") == approx([1, 2, 0], abs=1e-5)
    assert HAND.posed(both.without("lower"), 1).attachment("tip") == approx([0, 3, 0], abs=1e-5)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: weight(math.sin), "seconds=2"),
        (lambda: weight(lambda t: math.nan, seconds=1), "at 0 s is NaN"),
        (lambda: weight(math.sin, seconds=1000, rate=1e6), "2,000,000 keys"),
        (lambda: weight({0: 1}, ease="bouncy"), 'mean "bounce"'),
        (lambda: b.material_keys(), "glow or tint"),
        (lambda: b.keys("uper", scale={0: 1}, skeleton=RIG), 'mean "upper"'),
        (lambda: RAISE.only("uper"), 'mean "upper"'),
        (lambda: RAISE.trimmed(0.5, 0.2), "end must be at least 0.5"),
    ],
)
def test_mistakes_are_explained(mistake, message):
    with pytest.raises(ScriptError, match=message):
        mistake()
