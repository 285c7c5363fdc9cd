"""Particles against physics and geometry."""

import numpy as np
import pytest
from pytest import approx

import builder_api as b
from tests.playing import HAND, RIG, playing


def fired(emitter, time, trigger=b.action, mesh=HAND, seed=0, sent="go@0", **options):
    player = playing({"go": trigger("raise", particles="it", **options)}, sent, seed, particles={"it": emitter})
    return player.frame(mesh, time).particles[0].rows


def test_particles_fly_as_physics_says():
    drag, gravity, time = 1.5, 2.0, 0.4
    falling = fired(b.emitter(count=5, speed=0, gravity=gravity, drag=drag, at=(0, 5, 0)), time)
    height, speed = 5.0, 0.0
    for _ in range(40_000):
        speed -= (gravity + drag * speed) * time / 40_000
        height += speed * time / 40_000
    assert falling[:, :3] == approx(np.tile([0, height, 0], (5, 1)), abs=1e-4)
    sprayed = fired(b.emitter(count=2000, direction=(1, 0, 0), spread=30, speed=4), 0.5)[:, :3]
    distances = np.linalg.norm(sprayed, axis=1)
    assert 29 < np.degrees(np.arccos(sprayed[:, 0] / distances)).max() <= 30.01
    assert (distances.min(), distances.max()) == approx((1, 2), abs=0.01)


@pytest.mark.parametrize(
    ("shape", "inner", "is_flat"), [("ball", 1 / 8, False), ("disc", 1 / 4, True), ("ring", 0, True)]
)
def test_a_shape_is_filled_evenly_and_throws_outward(shape, inner, is_flat):
    emitter = b.emitter(count=4000, shape=shape, area=2, direction=None, spread=0)
    start, later = fired(emitter, 0)[:, :3], fired(emitter, 0.5)[:, :3]
    radii = np.linalg.norm(start, axis=1)
    assert (radii.max(), (radii < 0.5).mean(), not start[:, 1].any()) == (
        approx(1, abs=0.01),
        approx(inner, abs=0.02),
        is_flat,
    )
    assert np.abs(np.cross(start, later)).max() < 1e-5


def test_a_surface_emits_by_area_from_the_pieces_named_and_follows_their_joints():
    arm = b.box(1, 1, 1).translate(2, 1, 0).named("arm").bind(RIG, "lower")
    mesh = b.combine([arm, b.box(2, 2, 2).translate(-9).named("body")])
    everywhere = fired(b.emitter(count=5000, shape="surface", speed=0, life=5, space="local"), 1, mesh=mesh)[:, :3]
    raised = everywhere[everywhere[:, 0] > -5]
    assert len(raised) == approx(1000, abs=80)
    assert np.abs(raised - (0, 3, 0)).max(axis=1) == approx(0.5, abs=1e-5)
    assert fired(b.emitter(shape="surface", attach="body", speed=0), 0, mesh=mesh)[:, 0].max() <= -8


def test_local_particles_move_with_their_joint_and_world_ones_stay_where_they_were_born():
    options = {"attach": "tip", "speed": 0, "life": 2}
    assert fired(b.emitter(space="local", **options), 1)[0, :3] == approx([0, 3, 0], abs=1e-5)
    assert fired(b.emitter(**options), 1)[0, :3] == approx([2, 1, 0], abs=1e-5)
    trail, angles = fired(b.emitter(rate=100, **options), 0.905), np.arange(91) / 100 * np.pi / 2
    assert trail[:, :2] == approx(np.stack([2 * np.cos(angles), 1 + 2 * np.sin(angles)], axis=1), abs=1e-3)


def test_breath_stays_at_the_mouth_when_the_mesh_grows():
    player = playing(
        {"go": b.state("raise", particles="it")}, "go@0", particles={"it": b.emitter(rate=10, attach="tip", speed=0)}
    )
    small, large = (player.frame(mesh, 0.5).particles[0].rows[-1, :3] for mesh in (HAND, HAND.scale(3)))
    assert small == approx([2**0.5, 1 + 2**0.5, 0], abs=1e-4)
    assert large == approx(3 * small, abs=1e-4)


def test_size_colour_and_spin_follow_their_lists():
    emitter = b.emitter(count=500, life=10, size=(1, 3, 0), color=["red", "lime", "blue"], spin=90)
    born, older = fired(emitter, 0), fired(emitter, 2)
    assert born[:, 4:8] == approx(np.tile([1, 0, 0, 1], (500, 1)))
    green = older[:, 5]  # 2 s is a fifth to a third of a life
    assert (green.min(), green.max()) == approx((0.4, 2 / 3), abs=0.02)
    assert older[:, 3] / born[:, 3] == approx(1 + 2 * green, abs=1e-3)
    turned = older[:, 8] - born[:, 8]
    assert (np.abs(turned).min(), np.abs(turned).max(), (turned > 0).mean()) == approx((90, 180, 0.5), rel=0.15)


def test_turbulence_is_bounded_and_smooth():
    calm, stormy = (b.emitter(count=300, turbulence=amount, life=5) for amount in (0, 0.5))
    drift = fired(stormy, 2)[:, :3] - fired(calm, 2)[:, :3]
    assert 0.9 < np.abs(drift).max() <= 1.0001
    assert np.abs(fired(stormy, 2.001) - fired(stormy, 2))[:, :3].max() < 0.02


def test_a_stream_stays_level_and_follows_the_seed_and_its_count():
    stream = b.emitter(rate=500, life=1)
    assert 370 < len(fired(stream, 3600, b.state)) < 430  # lives are 0.6 to 1 of `life`
    assert 740 < len(fired(stream, 3600, b.state, count=2)) < 860
    assert np.array_equal(fired(stream, 7, b.state, seed=3), fired(stream, 7, b.state, seed=3))
    assert not np.array_equal(fired(stream, 7, b.state, seed=3)[-9:], fired(stream, 7, b.state, seed=4)[-9:])


def test_one_emitter_cannot_be_scaled_past_the_limit():
    assert len(fired(b.emitter(count=150_000), 0, count=50)) == 200_000
