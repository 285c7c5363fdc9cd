"""What a change of shape does to all that a mesh carries, and to its smoothness."""

import numpy as np
from pytest import approx

import builder_api as b
from tests.shapes import signed_uv_areas, times_covered
from tests.support import is_closed


def test_a_smoothly_subdivided_cylinder_has_no_ripples():
    rounded = b.cylinder(1, 2, 32).subdivide(2, smooth=True)
    x, y, z = rounded.positions.T
    radii = np.hypot(x, z)
    # A surface of revolution has no normal that leans around its axis.
    leaning = (rounded.normals[:, 0] * z - rounded.normals[:, 2] * x)[radii > 0.3] / radii[radii > 0.3]
    assert np.degrees(np.abs(leaning).max()) < 2
    assert is_closed(rounded) and np.hypot(radii, y).max() < 1.2, "its rims, at 1.41, are rounded off"


def test_a_tapered_face_shows_a_line_down_its_middle_straight():
    post = b.card(1, 1).taper(0.35)
    middles = post.positions[post.triangles].mean(axis=1), post.uvs[post.triangles].mean(axis=1)
    (x, y, _), (u, _) = (it.T for it in middles)
    assert x == approx((u - 0.5) * (1 - 0.65 * (y + 0.5)), abs=0.01)
    assert len(b.card(1, 1).taper(0.35, slices=1).triangles) == 2
    assert len(b.sphere(1).taper(0.2).positions) == len(b.sphere(1).positions)


def test_attachment_points_stay_on_a_surface_that_moves():
    ball = b.icosphere(1, 3).with_attachment("top", (0, 1, 0)).with_attachment("middle", (0, 0, 0))
    swollen = ball.displace(0.5, np.ones(len(ball.positions)))
    assert swollen.attachment("top") == approx((0, 1.5, 0), abs=1e-4)
    assert swollen.attachment("middle") == approx((0, 0, 0), abs=0.02)
    spike = b.icosphere(1, 0).with_attachment("top", (0, 1, 0))
    for moved in (spike.subdivide(2, smooth=True), spike.smooth(), spike.roughen(0.3, 1.3)):
        assert np.linalg.norm(moved.positions - moved.attachment("top"), axis=1).min() < 1e-5


def test_tufts_vanish_before_the_body_loses_its_shape():
    body = b.sphere(1, 48, 24).named("body")
    furry = b.combine([body, b.card(0.02, 0.04).named("tufts").scatter(body, 2000), b.sphere(0.02).named("eye")])
    fewer = furry.simplify(0.1)
    assert len(fewer.triangles) == approx(len(furry.triangles) / 10, abs=2)
    kept = fewer.pick("body")
    assert np.linalg.norm(kept.positions[kept.triangles].mean(axis=1), axis=1).min() > 0.94
    assert is_closed(kept) and is_closed(fewer.pick("eye"))
    assert len(furry.simplify(0.9).pick("tufts").triangles) > 3000


def test_a_fan_of_slivers_unwraps_without_overlap():
    flat = b.cone(1, 0.2, 2000).unwrap()
    assert times_covered(flat).max() == 1
    assert np.abs(signed_uv_areas(flat)).sum() > 0.4


def test_a_vertex_keeps_its_four_strongest_joints():
    rig, card = b.skeleton([b.joint(name) for name in "abcdef"]), b.card(1, 1)
    table = [(1, 6, 2, 5, 3, 4), (0, 0, 0, 0, 0, 0), (0, 0, 2, 0, 0, 0), (1, 1, 1, 1, 1, 1)]
    skinned = card.skin(rig, dict(zip("abcdef", np.transpose(table), strict=True)))
    assert skinned.joints.tolist() == [[1, 3, 5, 4], [0, 0, 0, 0], [2, 0, 0, 0], [0, 1, 2, 3]]
    assert skinned.weights == approx(np.array([np.array([6, 5, 4, 3]) / 18, [0] * 4, [1, 0, 0, 0], [0.25] * 4]))
