import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import builder_api as b
from builder_api.core.errors import ScriptError
from tests.support import is_closed, volume_of

SOLIDS = {
    "box": (b.box(1, 2, 3), 6, (0.5, 1, 1.5)),
    "sphere": (b.sphere(2, 128, 64), 4 / 3 * math.pi * 8, (2, 2, 2)),
    "cylinder": (b.cylinder(1, 3, 128), math.pi * 3, (1, 1.5, 1)),
    "cone": (b.cone(1, 3, 128), math.pi, (1, 1.5, 1)),
    "lathe up": (b.lathe([(0, -1), (2, -1), (1, 1), (0, 1)], 128), math.pi * 2 / 3 * 7, (2, 1, 2)),
    "lathe down": (b.lathe([(0, 1), (1, 1), (2, -1), (0, -1)], 128), math.pi * 2 / 3 * 7, (2, 1, 2)),
    "ring": (b.lathe([(1, -1), (2, -1), (2, 1), (1, 1), (1, -1)], 128), math.pi * 6, (2, 1, 2)),
}
factors = st.floats(0.1, 5) | st.floats(-5, -0.1)
angles = st.floats(-360, 360)


def normals_face_outwards(mesh):
    first, second, third = mesh.positions.astype(float)[mesh.triangles.T]
    faces = np.cross(second - first, third - first)
    return (np.einsum("ij,ikj->ik", faces, mesh.normals[mesh.triangles]) > 0).all()


@pytest.mark.parametrize(("mesh", "volume", "reach"), SOLIDS.values(), ids=SOLIDS)
def test_solids_are_closed_and_of_the_right_size(mesh, volume, reach):
    mesh.check()
    assert volume_of(mesh) == pytest.approx(volume, rel=2e-3)
    assert np.allclose(mesh.bounds, [np.negative(reach), reach])
    assert is_closed(mesh)
    assert normals_face_outwards(mesh)
    assert np.allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-6)
    assert (mesh.uvs.min(), mesh.uvs.max()) == (0, 1)
    assert (mesh.positions.dtype, mesh.triangles.dtype) == (np.float32, np.uint32)


def test_a_sphere_has_no_degenerate_triangles():
    assert len(b.sphere(1, segments=24, rings=11).triangles) == 24 * 2 + 24 * 9 * 2


def test_a_lathe_keeps_corners_crisp_and_curves_smooth():
    can = b.lathe([(0, 0), (1, 0), (1, 1), (0, 1)])
    assert set(np.round(can.normals[:, 1], 6)) == {-1, 0, 1}
    ball = b.lathe([(math.sin(a), -math.cos(a)) for a in np.linspace(0, math.pi, 13)])
    assert np.allclose(ball.normals, ball.positions, atol=1e-6)
    assert is_closed(ball)


def test_rotation_is_about_the_fixed_axes_x_then_y_then_z():
    point = b.Mesh.from_arrays([(1, 2, 3)] * 3, [(0, 1, 2)])
    assert point.rotate(x=90).positions[0].tolist() == [1, -3, 2]
    assert point.rotate(y=90).positions[0].tolist() == [3, 2, -1]
    assert point.rotate(z=90).positions[0].tolist() == [-2, 1, 3]
    assert np.allclose(point.rotate(10, 20, 30).positions, point.rotate(x=10).rotate(y=20).rotate(z=30).positions)


@given(factors, factors, factors, angles, angles)
def test_transforms_keep_a_solid_the_right_way_out(x, y, z, pitch, yaw):
    mesh = b.cone(1, 2, 12).rotate(pitch, yaw).scale(x, y, z).translate(1, 2, 3)
    assert volume_of(mesh) == pytest.approx(abs(x * y * z) * 2, rel=1e-3)  # a 12-gon of radius 1 has area 3
    crate = b.box(1, 1, 1).rotate(pitch, yaw).scale(x, y, z)
    first, second, third = crate.positions.astype(float)[crate.triangles.T]
    faces = np.cross(second - first, third - first)
    assert np.allclose(crate.normals[crate.triangles[:, 0]], faces / np.linalg.norm(faces, axis=1)[:, None], atol=1e-4)


def test_a_stretched_sphere_has_an_ellipsoids_normals():
    mesh = b.sphere(1).scale(1, 2, 4)
    gradient = mesh.positions / [1, 4, 16]
    assert np.allclose(mesh.normals, gradient / np.linalg.norm(gradient, axis=1)[:, None], atol=1e-5)


def test_raw_arrays_get_smooth_normals():
    corners = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)])
    mesh = b.Mesh.from_arrays(corners, [(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)])
    assert np.allclose(mesh.normals, corners / math.sqrt(3))


def test_a_mesh_is_immutable_even_through_the_arrays_it_was_made_from():
    points = np.eye(3, dtype=np.float32)
    mesh = b.Mesh.from_arrays(points, [(0, 1, 2)])
    direct = b.Mesh(np.broadcast_to(points, (3, 3)), mesh.triangles, mesh.normals, mesh.uvs, mesh.submeshes)
    points[:] = 7
    assert mesh.positions.max() == direct.positions.max() == 1
    with pytest.raises(ValueError, match="read-only"):
        mesh.translate(1).positions[0] = 0
    with pytest.raises(AttributeError):
        mesh.positions = points


def test_combine_keeps_names_slots_and_optional_arrays():
    top = b.box(1, 1, 1).named("top").slot("wood").with_colors("#808080")
    leg = b.box(1, 1, 1).translate(5).named("leg").slot("iron")
    leg = leg.with_uvs(leg.uvs + 2, second=True)
    mesh = b.combine(piece for piece in (top, leg, leg))
    mesh.check()
    assert [(s.name, s.slot, s.count) for s in mesh.submeshes] == [("top", "wood", 12), ("leg", "iron", 24)]
    assert mesh.positions[mesh.triangles[12:], 0].min() == 4.5
    assert np.allclose(mesh.colors[[0, 24]], [(0.2159, 0.2159, 0.2159, 1), (1, 1, 1, 1)], atol=1e-4)
    assert (mesh.uvs2[:24].max(), mesh.uvs2[24:].min()) == (-1024, 2)


def test_combined_pieces_keep_their_own_materials():
    red, blue = (b.box(1, 1, 1).with_material(color) for color in ("red", "blue"))
    mesh = b.combine([red, blue, b.box(1, 1, 1), red])
    own = dict(mesh.materials)
    colors = [own[s.slot].color if s.slot in own else None for s in mesh.submeshes]
    assert colors == [(1, 0, 0, 1), (0, 0, 1, 1), None, (1, 0, 0, 1)]


def test_morphs_store_what_moved_and_follow_transforms_and_combine():
    base = b.box(2, 2, 2)
    raised = base.positions + (base.positions[:, 1:2] > 0) * [0, 1, 0]
    morphing = base.with_morph("tall", b.Mesh.from_arrays(raised, base.triangles))
    assert len(morphing.morphs[0].vertices) == 12
    mesh = b.combine([b.box(1, 1, 1), morphing.scale(2).rotate(z=-90)]).morphed({"tall": 0.5})
    assert mesh.bounds == ((-2, -2, -2), (3, 2, 2))


def test_skin_keeps_the_four_strongest_weights():
    rig = b.skeleton([b.joint(name) for name in "abcde"])
    mesh = b.box(1, 1, 1).skin(rig, {name: np.full(24, i + 1) for i, name in enumerate("abcde")})
    assert mesh.joints[0].tolist() == [4, 3, 2, 1]
    assert np.allclose(mesh.weights[0], np.array([5, 4, 3, 2]) / 14)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b.box(1, math.nan, 1), "height is NaN"),
        (lambda: b.box("1", 1, 1), 'width must be a number, not "1"'),
        (lambda: b.sphere(-1), "radius must be at least 0"),
        (lambda: b.sphere(1, 100_000, 100_000), "the limit is 10,000,000 triangles"),
        (lambda: b.cylinder(1, 1, 10**9), "the limit is 10,000,000 triangles"),
        (lambda: b.combine([b.sphere(1, 200, 200)] * 200), "the limit is 10,000,000 triangles"),
        (lambda: b.lathe([(1, 0), (1, 0)]), "at least two different"),
        (lambda: b.lathe([(1, 0, 0), (1, 1, 0)]), r"shape \(n, 2\)"),
        (lambda: b.combine(b.box(1, 1, 1)), "takes a list of meshes"),
        (lambda: b.combine([None]), "must be a Mesh, not None"),
        (lambda: b.box(1, 1, 1).scale(1, 2), "one factor, or three"),
        (lambda: b.Mesh.from_arrays(np.eye(3), [(0, 1, 3)]), "index 3, but there are 3 vertices"),
        (lambda: b.Mesh.from_arrays(np.eye(3), [(0, 1, -1)]), "index -1"),
        (lambda: b.box(1, 1, 1).with_morph("big", b.card(1, 1)), "has 4 vertices but the mesh has 24"),
        (lambda: b.box(1, 1, 1).bind(b.skeleton([b.joint("lid")]), "lids"), 'Did you mean "lid"'),
    ],
)
def test_bad_arguments_are_named(make, message):
    with pytest.raises(ScriptError, match=message):
        make()
