"""Shapes and operations against values worked out by hand."""

import math

import numpy as np
import pytest
from pytest import approx

import builder_api as b
from builder_api.core.errors import ScriptError
from tests.files.support import posed as posed_by
from tests.shapes import (
    SQUARE,
    area_of,
    assert_sound,
    crosses,
    dressed,
    level,
    posed,
    signed_uv_areas,
    times_covered,
    weight_of,
)
from tests.support import is_closed, volume_of

PI = math.pi


def bounds(mesh):
    return [*mesh.bounds[0], *mesh.bounds[1]]


@pytest.mark.parametrize(
    ("make", "volume", "corner"),
    [
        (lambda: b.box(2, 2, 2, bevel=0.5, segments=24), 1 + 6 * 0.5 + 3 * PI / 4 + PI / 6, (1, 1, 1)),
        (lambda: b.box(2, 2, 2, bevel=0.5, segments=1), 1 + 6 * 0.5 + 12 / 8 + 8 / 48, (1, 1, 1)),
        (lambda: b.icosphere(2, 5), 32 * PI / 3, (2, 2, 2)),
        (lambda: b.capsule(1, 5, 128, 32), 3 * PI + 4 * PI / 3, (1, 2.5, 1)),
        (lambda: b.torus(2, 1, 256, 128), 2 * PI**2 * 2 * 0.25, (2.5, 0.5, 2.5)),
        (lambda: b.extrude(SQUARE, 3, holes=[np.array(SQUARE) / 2]), 9, (1, 1, 1.5)),
        (lambda: b.extrude(SQUARE, 1, bevel=0.5), 2 * 0.5 / 3 * (4 + 2 + 1), (1, 1, 0.5)),
        (lambda: b.tube([(0, -2, 0), (0, 2, 0)], 1, 128), 4 * PI, (1, 2, 1)),
        (lambda: b.tube(level(b.circle(2, 256), 0), 0.5, 128, closed=True), PI**2, (2.5, 0.5, 2.5)),
        (lambda: b.sweep(np.array(SQUARE) / 2, level(np.array(SQUARE) * 2, 0), closed=True), 16, (2.5, 0.5, 2.5)),
        (lambda: b.loft([level(SQUARE, -1), [(0, 1, 0)]]), 8 / 3, (1, 1, 1)),
        (lambda: b.loft([level(SQUARE, 1), level([*SQUARE[::-1], (0, -1)][:4], -1)[::-1]]), 8, (1, 1, 1)),
        (lambda: b.loft([level(SQUARE, 1), level([(-1, 1), (1, 1), (1, 0), (1, -1), (-1, -1)], -1)]), 8, (1, 1, 1)),
    ],
)
def test_a_shape_has_its_volume_and_size(make, volume, corner):
    assert volume_of(make()) == approx(volume, rel=3e-3)
    assert bounds(make()) == approx([*(-np.array(corner)), *corner], abs=3e-3)


def test_a_plane_faces_up_with_the_top_of_its_texture_at_the_back():
    plane = b.plane(4, 2, (3, 2))
    assert (len(plane.triangles), bounds(plane)) == (12, [-2, 0, -1, 2, 0, 1])
    assert (crosses(plane)[:, 1] > 0).all()
    assert plane.uvs == approx(plane.positions[:, [0, 2]] / (4, 2) + 0.5)


@pytest.mark.parametrize("wrap", [np.array, b.Texture.from_pixels])
def test_a_height_field_has_a_vertex_for_each_number(wrap):
    ground = b.height_field(wrap([[0, 0.5, 1], [0, 0.5, 1]]), 2, 1, 2)
    assert ground.positions[:, 1] == approx(ground.positions[:, 0] + 1, abs=1e-6)
    assert ground.normals == approx(np.tile([-(0.5**0.5), 0.5**0.5, 0], (6, 1)), abs=1e-6)


def test_a_curve_passes_through_its_points():
    points = [(0, 0), (1, 2), (1.1, 2), (4, 0)]
    assert b.curve(points, 5)[::5] == approx(np.array(points))
    assert np.hypot(*b.curve(b.circle(1, 12), closed=True).T) == approx(1, abs=2e-3)


def test_a_pole_bends_into_an_arc_with_its_normals_and_attachments():
    pole = b.cylinder(0.1, PI / 2).on_floor().with_attachment("tip", (0, PI / 2, 0)).bend(90)
    assert pole.attachment("tip") == approx((0, 1, 1), abs=1e-5)
    assert volume_of(pole) == approx(0.01 * PI * PI / 2, rel=0.02)
    side = np.hypot(np.hypot(pole.positions[:, 1], pole.positions[:, 2] - 1) - 1, pole.positions[:, 0])
    assert side.max() == approx(0.1, abs=1e-4)
    tip = np.linalg.norm(pole.positions - (0, 1, 1), axis=1) < 1e-4
    assert pole.normals[tip] == approx(np.tile([0, 0, 1], (tip.sum(), 1)), abs=1e-3)


def test_a_fine_mesh_keeps_its_vertices_so_that_a_bent_copy_is_a_morph():
    ball = b.sphere(1)
    assert ball.with_morph("bent", ball.bend(60)).morphed({"bent": 1}).positions == approx(
        ball.bend(60).positions, abs=1e-6
    )
    assert len(b.box(1, 1, 1).bend(90, slices=1).positions) == 24


def test_twist_and_taper_follow_their_axis():
    bar = b.box(1, 2, 1).on_floor().with_attachment("corner", (1, 2, 0))
    assert bar.twist(90).attachment("corner") == approx((0, 2, -1), abs=1e-5)
    assert volume_of(bar.taper(0.5)) == approx(2 / 3 * (1 + 0.5 + 0.25))
    assert volume_of(bar.taper(0)) == approx(2 / 3, rel=1e-3)


def test_displacing_goes_along_the_normal_by_the_textures_grey():
    assert np.linalg.norm(b.icosphere(1).displace(0.4, b.solid(4, 0.5)).positions, axis=1) == approx(1.2, abs=1e-3)


def test_smoothing_removes_bumps_but_not_size():
    rough = b.icosphere(1, 4).roughen(0.05, 20)
    radii = [np.linalg.norm(mesh.positions, axis=1) for mesh in (rough, rough.smooth(10))]
    assert radii[1].std() < radii[0].std() / 2
    assert radii[1].mean() == approx(1, abs=0.01)


def test_smooth_subdivision_follows_loops_rule():
    corners = np.vstack([np.eye(3), -np.eye(3)])
    faces = [(0, 1, 2), (1, 3, 2), (3, 4, 2), (4, 0, 2), (1, 0, 5), (3, 1, 5), (4, 3, 5), (0, 4, 5)]
    radii = np.linalg.norm(b.Mesh.from_arrays(corners, faces).subdivide(smooth=True).positions, axis=1)
    assert sorted(radii) == approx([3 / 8 * 2**0.5] * 12 + [5 / 8] * 6)


def test_slices_lie_at_even_heights():
    assert np.unique(b.box(1, 5, 1).on_floor().sliced(5).positions[:, 1].round(5)).tolist() == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(("angle", "normals"), [(0, 10), (44, 10), (46, 10), (91, 18)])
def test_shading_keeps_edges_sharper_than_the_angle(angle, normals):
    mesh = b.cylinder(1, 1, 8).shade(angle)
    assert len(np.unique(mesh.normals.round(4) + 0.0, axis=0)) == normals
    is_radial = np.abs(np.cross(mesh.normals, mesh.positions)[:, 1]) < 1e-5
    assert is_radial.all() == (angle > 45)


def test_a_mirrored_half_is_a_whole():
    ball = b.sphere(1, 8, 4)
    half = b.Mesh.from_arrays(ball.positions, ball.triangles[ball.positions[ball.triangles, 0].min(axis=1) >= 0])
    assert is_closed(half.mirror())
    assert volume_of(half.mirror()) == approx(volume_of(ball))
    assert area_of(b.box(1, 1, 1).translate(0.5).mirror()) == approx(10)


def test_rows_and_rings():
    assert bounds(b.box(1, 1, 1).row(3, (2, 0, 0))) == approx([-0.5, -0.5, -0.5, 4.5, 0.5, 0.5])
    middles = b.box(0.1, 0.1, 0.1).ring(3, 2, angle=180).positions.reshape(3, -1, 3).mean(axis=1)
    assert middles == approx(np.array([(0, 0, 2), (2, 0, 0), (0, 0, -2)]), abs=1e-5)
    pair = b.combine([b.box(1, 1, 1).slot("a"), b.sphere(1).slot("b")]).row(3, (5, 0, 0))
    assert volume_of(pair.pick("a")) == approx(3, rel=1e-4)


def test_scattered_copies_stand_on_the_surface_and_move_with_it():
    ball = dressed(b.icosphere(1, 4))
    spikes = b.cone(0.001, 0.5, 3).on_floor().scatter(ball, 200)
    radii = np.linalg.norm(spikes.positions, axis=1).reshape(200, -1)
    assert (radii.min(axis=1), radii.max(axis=1)) == (approx(1, abs=3e-3), approx(1.5, abs=3e-3))
    feet = spikes.positions.reshape(200, -1, 3)[:, 0, 1]
    assert weight_of(spikes, "high").reshape(200, -1)[:, -1] == approx((feet + 1) / 2, abs=1e-3)
    assert spikes.morphs[0].offsets[:, 1].reshape(200, -1)[:, -1] == approx(feet, abs=1e-3)


def test_a_mask_gathers_scattered_copies():
    right = b.Texture.from_pixels([[0.0, 1.0]]).mapped(nearest=True)
    stones = b.box(0, 0, 0).scatter(b.plane(2, 2), 300, mask=right)
    assert len(stones.triangles) == 300 * 12
    assert (stones.bounds[0][0], stones.bounds[1][0]) == approx((0, 1), abs=0.03)
    assert stones.bounds[0][0] >= 0


def test_a_cut_has_the_slot_uvs_and_turned_normals_of_the_cutter():
    cube = b.box(2, 2, 2).slot("stone")
    cut = cube - b.box(2, 2, 2).slot("core").project_plane(size=4).translate(1, 1, 1)
    assert (volume_of(cut), area_of(cut.pick("core")), area_of(cut.pick("stone"))) == approx((7, 3, 21))
    core = cut.pick("core")
    assert core.normals.min() == 0
    assert core.uvs == approx((core.positions[:, :2] - 1) * (0.25, -0.25) + 0.5, abs=1e-6)


def test_overlapping_pieces_count_as_one_solid_and_a_hollow_stays_hollow():
    cross = b.combine([b.box(3, 1, 1), b.box(1, 1.5, 3)])
    assert volume_of(b.box(4, 4, 4) - cross) == approx(64 - 6.5)
    assert volume_of((b.box(4, 4, 4) - b.box(1, 1, 1)) & b.box(3, 3, 3)) == approx(26)


def test_a_cut_in_a_moving_mesh_never_opens():
    wounded = dressed(b.sphere(1)) - b.sphere(0.4).translate(0.9, 0.2, 0)
    assert_sound(wounded)
    assert is_closed(wounded.morphed({"tall": 1}))
    assert is_closed(posed(wounded, "high", (0, 0, 1)))


def test_submeshes_are_picked_dropped_and_moved_by_name_slot_or_pattern():
    red, blue = b.Material("red"), b.Material("blue")
    parts = [b.box(1, 1, 1).named("armL").slot("skin"), b.box(2, 2, 2).named("armR").slot("skin")]
    body = b.combine([*(part.with_material(red) for part in parts), b.box(3, 3, 3).named("hat").with_material(blue)])
    assert [volume_of(body.pick(name)) for name in ("armR", "skin", "arm*")] == approx([8, 9, 9])
    assert (len(body.drop("armL", "hat").positions), dict(body.drop("hat").materials)) == (24, {"skin": red})
    moved = body.slot("metal", of="armR")
    assert dict(moved.materials) == {"skin": red, "metal": red, "default": blue}
    assert volume_of(moved.pick("metal")) == approx(8)


def test_projections_have_their_scale_and_are_not_mirrored():
    boxed = b.box(1, 2, 3).project_box(0.5)
    assert signed_uv_areas(boxed) == approx(np.linalg.norm(crosses(boxed), axis=1) / 2 / 0.25)
    wrapped = b.cylinder(1, 2).project_cylinder()
    assert signed_uv_areas(wrapped).sum() == approx(1)
    front = np.abs(wrapped.positions - (0, 1, 1)).max(axis=1) < 1e-6
    assert wrapped.uvs[front] == approx(np.tile([0.5, 0], (front.sum(), 1)), abs=1e-6)
    card = b.card(2, 1)
    assert card.project_plane(second=True).uvs2 == approx(card.uvs)


def test_a_spiral_ramp_that_lies_over_itself_unwraps_without_overlap():
    turns = np.linspace(0, 6 * PI, 120)
    ramp = b.sweep([(-0.9, 0), (0.9, 0), (0, -0.01)], np.stack([np.cos(turns), turns / 200, np.sin(turns)], axis=1))
    assert times_covered(ramp.unwrap()).max() == 1


@pytest.mark.parametrize(
    "make",
    [
        lambda: b.sphere(1, 100, 51).roughen(0.3, 2),
        lambda: b.torus(1, 0.3),
        lambda: b.tube([(0, y, 0) for y in range(50)], 0.2),
        lambda: b.icosphere(0.1, 0).scatter(b.plane(9, 9), 400, size=(0.3, 2)),
        lambda: b.box(1, 1, 1),
        lambda: b.cylinder(1, 0.203125, 3).subdivide(),
    ],
)
def test_an_atlas_is_at_least_half_full_at_an_even_scale(make):
    flat = make().unwrap()
    areas = signed_uv_areas(flat)
    density = areas / np.linalg.norm(crosses(flat), axis=1)
    assert areas.sum() > 0.5
    assert density.min() > 0.3 * np.average(density, weights=areas / density)  # the steepest that a chart may lean
    assert times_covered(flat).max() == 1


@pytest.mark.parametrize("prepare", [lambda m: m, lambda m: m.unwrap(), lambda m: m.shade(0), dressed])
def test_a_simplified_ball_is_still_a_ball(prepare):
    ball = prepare(b.sphere(1, 100, 51)).simplify(0.1)
    assert len(ball.triangles) == 1000
    assert is_closed(ball)
    assert np.linalg.norm(ball.positions[ball.triangles].mean(axis=1), axis=1).min() > 0.97
    assert (np.einsum("ij,ij->i", crosses(ball), ball.normals[ball.triangles[:, 0]]) > 0).all()


def test_simplifying_keeps_corners_rims_and_the_atlas():
    cube = b.box(1, 1, 1).subdivide(4).simplify(12 / 3072)
    assert (len(cube.triangles), volume_of(cube), signed_uv_areas(cube).sum()) == approx((12, 1, 6))
    assert area_of(b.plane(2, 3, 20).simplify(0.01)) == approx(6)
    atlas = b.sphere(1, 100, 51).unwrap()
    fewer = atlas.simplify(0.1)
    assert signed_uv_areas(fewer).sum() == approx(signed_uv_areas(atlas).sum(), rel=0.03)
    assert signed_uv_areas(fewer).min() > 0


def test_simplifying_keeps_the_rings_that_an_elbow_bends_at():
    arm = b.cylinder(0.1, 2, 12).sliced(40)
    share = (arm.positions[:, 1] / 0.2 + 0.5).clip(0, 1)
    fewer = arm.skin(b.skeleton([b.joint("upper"), b.joint("lower")]), {"upper": 1 - share, "lower": share}).simplify(
        0.1
    )
    assert np.abs(fewer.positions[:, 1]).min() < 0.11


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: b.box(1, 1, 1) - b.plane(2, 2), "on the right of - is not closed"),
        (lambda: b.box(1, 1, 1).flip() | b.sphere(1), r"on the left of \| is inside out"),
        (lambda: b.box(1, 1, 1) & [b.sphere(1)], "must be a Mesh, not a list"),
        (lambda: b.box(1, 1, 1).named("lid").pick("lyd"), 'Did you mean "lid"'),
        (lambda: b.box(1, 1, 1).bend(10, "w"), 'axis cannot be "w"'),
        (lambda: b.box(1, 1, 1).subdivide(12), "limit is 10,000,000 triangles"),
        (lambda: b.sphere(1).row(100_000, (1, 0, 0)), "limit is 10,000,000 triangles"),
        (lambda: b.plane(1, 1, 5000), "limit is 10,000,000 triangles"),
        (lambda: b.extrude([(0, 0), (2, 2), (2, 0), (0, 1)], 1), "crosses itself"),
        (lambda: b.extrude(SQUARE, 1, holes=[b.circle(0.2, at=(5, 0))]), "not wholly inside"),
        (lambda: b.extrude([(0, 0), (1, 1)], 1), "at least 3 different points"),
        (lambda: b.tube([(0, 0, 0), (1, 0, 0), (0, 0, 0)], 0.1), "straight back"),
        (lambda: b.extrude(b.circle(0.1), 1, bevel=0.3), "bevel is too wide"),
        (lambda: b.box(1, 1, 1) + b.box(1, 1, 1), "b.combine"),
        (lambda: b.combine([b.sphere(1), b.card(1, 1).named("cape")]) - b.sphere(1), 'openings in "cape"'),
        (lambda: b.Mesh.from_arrays(np.eye(3), [(0, 1.7, 2)]), "whole numbers"),
        (lambda: b.SurfaceMaps(b.box(1, 1, 1), type("Odd", (int,), {})(64)).positions, "one number for its size"),
        (lambda: b.box(1, 1, 1).simplify(2), "ratio must be at most 1"),
        (lambda: b.box(1, 1, 1).deform(lambda points: points[:3]), "must have shape"),
    ],
)
def test_a_mistake_is_named(attempt, message):
    with pytest.raises(ScriptError, match=message):
        attempt()


def test_a_forged_mesh_never_reaches_a_kernel():
    cube = b.box(1, 1, 1)
    forged = b.Mesh(cube.positions, cube.triangles + 10**6, cube.normals, cube.uvs, cube.submeshes)
    for attempt in (forged.unwrap, forged.shade, lambda: cube - forged, lambda: b.surface_maps(forged)):
        with pytest.raises(ScriptError, match="has the index"):
            attempt()


def test_slicing_adds_only_the_triangles_that_it_needs():
    assert len(b.cylinder(0.1, 2).sliced(1000).triangles) == 64 * (2 * 1000 - 1) + 64  # the sides, and the caps


def test_a_straight_path_gets_the_stations_that_its_radii_and_twist_need():
    spindle = b.tube([(0, 0, 0), (0, 2, 0)], [0, 1, 0], 256)
    assert volume_of(spindle) == approx(2 * PI / 3, rel=1e-3)
    screw = b.sweep(SQUARE, [(0, 0, 0), (0, 0, 9)], twist=180)
    assert (screw.bounds[1][0], volume_of(screw)) == approx((2**0.5, 36), rel=0.1)


def test_a_function_that_mirrors_leaves_it_right_side_out():
    mirrored = b.sphere(1).deform(lambda points: points * (-1, 1, 1))
    assert volume_of(mirrored) > 4
    assert mirrored.normals == approx(mirrored.positions, abs=1e-3)


def test_a_mirrored_half_shares_the_joints_on_the_mirror_and_gets_its_own_beside_it():
    rig = b.skeleton([b.joint("spine", (0, -1, 0)), b.joint("arm", (0.5, 0, 0), "spine")])
    half = b.sphere(1) & b.box(4, 4, 4).translate(2)
    reach = (half.positions[:, 0] + 0.1).clip(0, 1)
    whole = half.skin(rig, {"spine": 1 - reach, "arm": reach}).mirror()
    assert (whole.skeleton.names, whole.skeleton.parents) == (("spine", "arm", "arm"), (-1, 0, 0))
    moved = posed_by(
        whole, b.clip([b.keys("spine", translate={0: (3, 0, 0)}), b.keys("arm", rotate={0: (0, 0, 40)})]), 0
    )
    left, right = np.split(moved - (3, 0, 0), 2)
    assert left * (-1, 1, 1) == approx(right, abs=1e-5)
    assert np.abs(left[whole.positions[: len(left), 0] == 0, 0]).max() < 1e-5


def test_cracks_left_by_rounding_do_not_stop_a_boolean():
    cube = b.box(1, 1, 1)
    cracked = b.Mesh.from_arrays(cube.positions + np.arange(24)[:, None] % 2 * 6e-8, cube.triangles)
    assert volume_of(cracked - cube.translate(0.5, 0.5, 0.5)) == approx(0.875)


def test_equal_materials_share_a_slot_and_keep_their_look_through_unwrap():
    pair = b.combine(b.box(1, 1, 1).with_material(b.noise(8).mapped(repeat=2)).translate(2 * i) for i in range(2))
    flat = pair.unwrap()
    assert pair.slots == ("default",)
    assert np.array_equal(flat.uvs_for(flat.materials[0][1].color)[flat.triangles], pair.uvs[pair.triangles])


def test_scale_takes_a_named_axis():
    assert b.box(1, 1, 1).scale(y=4).bounds[1] == (0.5, 2, 0.5)
