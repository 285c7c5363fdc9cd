"""Particles, animated materials and the skeleton, in pixels."""

import numpy as np
import pytest

import builder_api as b
from builder_api.playback.frame import Frame
from builder_api.playback.particles import Particles
from tests.drawn.support import SIDE, draw, square, texture

BLACK = b.Material("black", unlit=True)
WHITE = texture([[(255, 255, 255)]])


def spray(*rows, additive=False, picture=WHITE):
    return Particles(np.array(rows, np.float32), additive, picture)


def test_a_textured_particle_has_its_size_colours_and_angle(renderer):
    flag = texture([[(255, 0, 0), (128, 128, 255)]]).mapped(nearest=True)
    level, turned = (
        draw(renderer, BLACK, frame=Frame(particles=(spray((0, 0, 0.1, 0.5, 1, 0.5, 1, 1, angle), picture=flag),)))
        for angle in (0, 90)
    )
    assert (level[..., 0] > 0).sum() == (SIDE // 2) ** 2
    assert (*level[60, 45, :3], *level[60, 75, :3]) == pytest.approx((255, 0, 0, 128, 64, 255), abs=1)
    assert np.abs(turned - np.rot90(level)).max() <= 1


def test_blended_particles_cover_from_far_to_near_and_additive_ones_add(renderer):
    rows = (0, 0, 0.2, 1, 1, 0, 0, 0.5, 0), (0, 0, 0.1, 1, 0, 0, 1, 0.5, 0), (0, 0, -0.1, 1, 0, 1, 0, 1, 0)
    blended, added = (
        draw(renderer, BLACK, frame=Frame(particles=(spray(*rows, additive=it),))) for it in (False, True)
    )
    assert blended[60, 60, :3] == pytest.approx((128, 0, 64), abs=1)
    assert added[60, 60, :3] == pytest.approx((128, 0, 128), abs=1)


def test_a_clips_tint_shows(renderer):
    frame = Frame(shades=(("default", 1, (1, 0.5, 0, 1)),))
    assert draw(renderer, b.Material("white", unlit=True), frame=frame)[60, 60, :3] == pytest.approx(
        (255, 128, 0), abs=1
    )


def test_the_skeleton_shows_through_the_mesh_where_it_is_posed(renderer):
    rig = b.skeleton([b.joint("a", (-0.25, 0, -0.2)), b.joint("b", (0.25, 0, -0.2), "a")])
    lifted = np.array([np.eye(4), np.eye(4)])
    lifted[1, 1, 3] = 0.25
    pixels = draw(renderer, BLACK, square().bind(rig, "a"), frame=Frame(lifted), skeleton=True)[..., 2]
    assert min(pixels[60, 30], pixels[45, 60], pixels[30, 90]) > 100
    assert pixels[60, 90] == 0
