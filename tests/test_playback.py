import math

import numpy as np
import pytest

import builder_api as b
from builder_api.playback import runs
from builder_api.playback.frame import Frame, frame_at
from builder_api.playback.player import Player
from builder_api.playback.runs import Score

RIG = b.skeleton([b.joint("upper", at=(0, 1, 0)), b.joint("lower", at=(1, 1, 0), parent="upper")])
HAND = b.Mesh.from_arrays([(2, 1, 0)] * 3, [(0, 1, 2)]).with_attachment("tip", (2, 1, 0)).bind(RIG, "lower")
RAISE = b.keys("upper", rotate={0: (0, 0, 0), 1: (0, 0, 90)})


def player(triggers, animations=None, particles=None):
    made = Player()
    made.load(Score(triggers, animations or {"raise": RAISE}, particles or {}), 0)
    return made


def place(mesh, frame, vertex=0):
    point = np.array([*mesh.positions[vertex], 1], float)
    return (point if frame.skin is None else frame.skin[mesh.joints[vertex, 0]] @ point)[:3]


def posed(clip, time, mesh=HAND, vertex=0):
    playing = player({"go": b.state(animation="clip", loop=False)}, {"clip": clip})
    playing.signal("go", 0)
    return place(mesh, playing.frame(mesh, time), vertex)


def fired(emitter, time, trigger=b.action):
    playing = player({"go": trigger(animation="raise", particles="it")}, particles={"it": emitter})
    playing.signal("go", 0)
    return playing.frame(HAND, time).particles[0].rows


def test_a_child_joint_follows_its_parent():
    both = b.clip([RAISE, b.keys("lower", rotate={0: (0, 0, 0), 1: (0, 0, 90)})])
    assert posed(both, 1) == pytest.approx([-1, 2, 0], abs=1e-5)
    assert posed(RAISE, 0.37) == pytest.approx(
        [2 * math.cos(0.37 * math.pi / 2), 1 + 2 * math.sin(0.37 * math.pi / 2), 0], abs=1e-5
    )


def test_keys_turn_as_mesh_rotate_does_and_can_spin_right_round():
    wanted = HAND.translate(0, -1, 0).rotate(20, 30, 40).translate(0, 1, 0).positions[0]
    assert posed(b.keys("upper", rotate={0: (20, 30, 40)}), 0) == pytest.approx(wanted, abs=1e-5)
    assert posed(b.keys("upper", rotate={0: (0, 0, 0), 1: (0, 360, 0)}), 0.5) == pytest.approx([-2, 1, 0], abs=1e-5)


@pytest.mark.parametrize(
    ("ease", "share"), [("linear", 0.25), ("step", 0), ("smooth", 0.15625), ("in", 0.0625), ("out", 0.4375)]
)
def test_easing(ease, share):
    assert posed(b.keys("lower", translate={0: (0, 0, 0), 2: (0, 0, 1)}, ease=ease), 0.5)[2] == pytest.approx(share)


def test_a_rig_moves_with_its_mesh_and_copies_keep_their_own_pivots():
    pair = b.combine([HAND, HAND.scale(2).translate(10, 0, 0), HAND])
    assert pair.skeleton.names == ("upper", "lower", "upper", "lower")
    assert posed(RAISE, 1, pair, 0) == pytest.approx([0, 3, 0], abs=1e-5)
    assert posed(RAISE, 1, pair, 3) == pytest.approx([10, 6, 0], abs=1e-5)


def test_an_action_ends_and_a_state_loops_until_stopped():
    playing = player({"once": b.action(animation="raise"), "loop": b.state(animation="raise")})
    playing.signal("once", 0)
    assert playing.frame(HAND, 0.5).moving
    assert playing.frame(HAND, 1.1) == Frame()
    playing.signal("loop", 2)
    assert place(HAND, playing.frame(HAND, 12.5)) == pytest.approx(posed(RAISE, 0.5))
    playing.stop("loop", 13)
    assert (playing.states_on(13), playing.frame(HAND, 13).moving) == (set(), False)


def test_a_group_has_one_state_on_and_goes_back_to_its_initial_one():
    held = {"animation": "raise", "loop": False, "group": "arm"}
    playing = player({"down": b.state(group="arm"), "up": b.state(**held, initial=True)})
    assert playing.states_on(0) == {"up"}
    assert place(HAND, playing.frame(HAND, 0)) == pytest.approx([0, 3, 0], abs=1e-5)
    assert not playing.frame(HAND, 0).moving
    playing.signal("down", 1)
    assert playing.states_on(1) == {"down"}
    playing.stop("down", 2)
    playing.stop("up", 2)
    assert playing.states_on(2) == {"up"}


def test_a_rebuild_keeps_states_and_drops_those_that_are_gone():
    playing = player({"a": b.state(), "b": b.state(), "idle": b.state(initial=True)})
    for name in ("a", "b", "unknown"):
        playing.signal(name, 1)
    playing.stop("idle", 1)
    playing.load(Score({"a": b.state(), "idle": b.state(initial=True)}, {}, {}), 2)
    assert playing.states_on(2) == {"a"}


def test_particles_fly_as_physics_says():
    drag, gravity, time = 1.5, 2.0, 0.4
    falling = fired(b.emitter(count=5, speed=0, gravity=gravity, drag=drag, at=(0, 5, 0)), time)
    height, speed = 5.0, 0.0
    for _ in range(40_000):
        speed -= (gravity + drag * speed) * time / 40_000
        height += speed * time / 40_000
    assert falling[:, :3] == pytest.approx(np.tile([0, height, 0], (5, 1)), abs=1e-4)
    sprayed = fired(b.emitter(count=2000, direction=(1, 0, 0), spread=30), 0.5)[:, :3]
    widest = np.degrees(np.arccos(sprayed[:, 0] / np.linalg.norm(sprayed, axis=1))).max()
    assert 29 < widest <= 30.01


def test_an_attached_emitter_follows_the_pose():
    assert fired(b.emitter(attach="tip", speed=0, life=5), 1)[0, :3] == pytest.approx([0, 3, 0], abs=1e-5)


def test_a_stream_stays_level_and_is_the_same_whenever_it_is_looked_at():
    stream = b.emitter(rate=500, life=1)
    assert 370 < len(fired(stream, 3600, b.state)) < 430  # lives are 0.6 to 1 of `life`
    assert np.array_equal(fired(stream, 7, b.state), fired(stream, 7, b.state))


def test_an_hour_of_effects_stays_within_the_limits_and_ends():
    triggers = {"hit": b.action(particles="sparks"), "burn": b.state(particles="fire")}
    score = Score(triggers, {}, {"sparks": b.emitter(count=9000, life=60), "fire": b.emitter(rate=100)})
    running = runs.after_signal(score, (), "burn", 0)
    for tick in range(7200):
        running = runs.after_signal(score, running, "hit", tick / 2)
    assert len(running) == runs.MOST_RUNS
    assert runs.states_on(score, running, 3600) == {"burn"}
    assert sum(len(p.rows) for p in frame_at(HAND, score, running, 3600).particles) == 200_000
    assert frame_at(HAND, score, runs.after_stop(score, running, "burn", 3600), 3661) == Frame()
