"""Painting in 3D, mixing materials, and flattening layers."""

import numpy as np
import pytest
from pytest import approx

import builder_api as b
from builder_api.core.errors import ScriptError
from builder_api.ops.texture.flatten import flatten_layers

BYTE = 1.01 / 255


def at_vertices(texture, mesh):
    return texture.sample(mesh.uvs_for(texture))[:, 0]


def test_paint_meets_at_every_seam():
    ball = b.icosphere(1, 4).roughen(0.2, 1).unwrap()
    maps, (x, y, _) = b.surface_maps(ball, 512), ball.positions.T
    assert at_vertices(maps.height(-2, 2), ball) == approx(y / 4 + 0.5, abs=2e-3)
    assert at_vertices(maps.from_vertices(x * y), ball) == approx((x * y).clip(0, 1), abs=0.01)
    assert at_vertices(maps.noise(2, 2, 7), ball) == approx(b.noise_at(ball.positions, 2, 2, 7), abs=0.02)
    distances = np.linalg.norm(ball.positions - (1, 0, 0), axis=1)
    assert at_vertices(maps.spot((1, 0, 0), 1, 1), ball) == approx((1 - distances).clip(0, 1), abs=0.01)
    assert at_vertices(maps.position_map(), ball) == approx((x - x.min()) / np.ptp(x), abs=3e-3)
    assert at_vertices(maps.normal_map(), ball) == approx(ball.normals[:, 0] / 2 + 0.5, abs=0.03)
    assert np.linalg.norm(maps.positions, axis=2).min() > 0.75  # even between the charts


def test_masks_by_slope_and_by_name_in_the_second_uv_set():
    pieces = b.combine([b.plane(1, 1).named("flat"), b.plane(1, 1).rotate(x=40).translate(3).named("steep")])
    mesh = pieces.unwrap(gap=0.05, second=True)
    maps, is_steep = b.surface_maps(mesh, 128, second=True), mesh.positions[:, 0] > 2
    assert at_vertices(maps.slope(30, 50), mesh) == approx(is_steep * 0.5, abs=1e-3)
    assert at_vertices(maps.mask("steep"), mesh) == approx(is_steep * 1.0)


def test_occlusion_is_the_share_of_the_sky_that_is_open():
    """Under a ball of radius r at height h, the floor loses (r / h)² of its light."""
    floor = b.plane(4, 4, 2)
    mesh = b.combine([floor, b.sphere(0.5).translate(y=1)]).unwrap()
    middle = np.abs(mesh.positions).max(axis=1) == 0
    assert at_vertices(b.surface_maps(mesh, 256).occlusion(9), mesh)[middle] == approx(0.75, abs=0.04)
    assert at_vertices(b.surface_maps(mesh, 256).occlusion(0.3), mesh)[middle] == approx(1)
    assert b.surface_maps(b.sphere(1).unwrap(), 128).occlusion().pixels.min() > 0.97


def test_wear_lies_on_outward_edges_alone():
    step = b.extrude([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)], 2).unwrap()
    maps = b.surface_maps(step, 256)
    wear, (x, y, z) = maps.edges(0.2).pixels[..., 0], maps.positions.transpose(2, 0, 1)
    tread = (np.abs(y - 1) < 1e-4) & (x > 1) & (x < 2) & (np.abs(z) < 0.7) & (maps.normals[..., 1] > 0.99)
    assert tread.sum() > 500
    assert wear[tread] == approx((1 - (2 - x[tread]) / 0.2).clip(0, 1), abs=1e-3)


def test_projected_pictures_land_where_they_are_aimed():
    cube = b.box(2, 2, 2).unwrap()
    maps, ramp = b.surface_maps(cube, 256), b.gradient(64, (0, 0), (1, 0))
    x, y, z = maps.positions.transpose(2, 0, 1)
    front = (z > 0.999) & (np.abs(x - 0.5) < 0.2) & (np.abs(y) < 0.2)
    assert maps.project(ramp).pixels[front, 0] == approx(x[front], abs=0.01)
    decal = maps.decal(ramp, (0.5, 0, 1), 0.5).pixels
    assert decal[front, 0] == approx((x[front] - 0.25) / 0.5, abs=0.01)
    assert decal[front, 3] == approx(1)
    assert not decal[(z < 0) | (x < 0.2), 3].any()


def test_painting_without_an_atlas_says_to_unwrap():
    with pytest.warns(UserWarning, match="UVs overlap"):
        b.surface_maps(b.box(1, 1, 1), 64)
    with pytest.raises(ScriptError, match="no UVs"):
        b.surface_maps(b.Mesh.from_arrays(np.eye(3), [(0, 1, 2)]))


def test_materials_mix_map_by_map():
    iron = b.Material("#808080", roughness=0.2, metal=1, double_sided=True)
    rust = b.Material(b.stripes(8, 1).mapped(repeat=2), roughness=1, metal=1, normal=b.solid(2, (1, 0.5, 0.5)))
    mixed = iron.mix(rust, b.solid(8, 0.5))
    assert mixed.color.pixels[0, :, 0] == approx(([0.25] * 4 + [0.75] * 4) * 2, abs=BYTE)
    assert mixed.roughness.pixels[..., 0] == approx(0.6)
    assert mixed.normal.pixels[0, 0, :3] == approx((0.75, 0.5, 0.75), abs=BYTE)
    assert (mixed.metal, mixed.occlusion, mixed.double_sided) == (1, None, True)


@pytest.mark.parametrize(("amount", "filled"), [(0, 0), (0.3, 0.3), (0.8, 0.8), (1, 1)])
def test_a_coat_fills_the_hollows_of_a_relief_first(amount, filled):
    relief = b.gradient((100, 1), (0, 0), (1, 0))
    sand = (
        b.Material("black").mix("white", b.solid((100, 1), amount), relief=relief, softness=0.02).color.pixels[0, :, 0]
    )
    assert sand.mean() == approx(filled, abs=0.01)
    assert ((sand > 0.01) & (sand < 0.99)).sum() <= 3
    assert (np.diff(sand) <= 0).all()


def test_layers_flatten_in_order_with_their_own_finish():
    paint = b.Material("#0000ff80", roughness=0)
    layered = b.Material("red", roughness=1).with_layer(b.solid(4, "lime"), 0.5).with_layer(paint)
    mesh, flat = flatten_layers(b.box(1, 1, 1), {"default": layered})
    assert flat["default"].color.pixels[0, 0] == approx((0.25, 0.25, 0.5, 1), abs=2 * BYTE)
    assert flat["default"].roughness.pixels[0, 0, 0] == approx(0.5, abs=BYTE)
    assert (flat["default"].layers, len(mesh.positions)) == ((), 24)


def test_a_tattoo_on_the_second_uv_set_flattens_onto_one_place_of_a_shared_skin():
    limbs = [
        b.card(1, 1).translate(2 * i).with_uvs(b.card(1, 1).uvs + np.array([2 * i, 0]), second=True) for i in range(3)
    ]
    tattoo = b.disc(64, radius=0.3, color="blue").mapped(second_uvs=True, offset=(2, 0), address="border")
    skin = b.Material(b.gradient(64).ramp("black", "red")).with_layer(tattoo)
    mesh, flat = flatten_layers(b.combine(limbs), {"default": skin})
    picture = flat["default"].color
    middles = [mesh.uvs[np.abs(mesh.positions[:, 0] - 2 * i) < 1].mean(axis=0) for i in range(3)]
    assert picture.sample(middles) == approx(np.array([(0.5, 0, 0, 1), (0, 0, 1, 1), (0.5, 0, 0, 1)]), abs=0.02)
    assert not (picture.sampler.has_border or picture.sampler.second_uvs)


def test_a_normal_map_leans_the_same_way_in_the_world_after_new_uvs():
    card = b.card(1, 3).rotate(z=20)
    leaning = b.Material(b.solid(4, "red").mapped(address="border"), normal=b.solid(4, (0.8, 0.5, 0.9)))
    mesh, flat = flatten_layers(card.with_uvs(card.uvs * 3), {"default": leaning})
    corners = mesh.triangles[0]
    steps = np.linalg.solve(
        mesh.uvs[corners[1:]] - mesh.uvs[corners[0]], mesh.positions[corners[1:]] - mesh.positions[corners[0]]
    )
    right, down = steps / np.linalg.norm(steps, axis=1, keepdims=True)
    x, y = flat["default"].normal.sample([mesh.uvs.mean(axis=0)])[0, :2] * 2 - 1
    assert x * right - y * down == approx(0.6 * np.array([np.cos(np.radians(20)), np.sin(np.radians(20)), 0]), abs=0.02)


def test_a_rounded_edge_wears_too():
    maps = b.surface_maps(b.box(1, 1, 1, bevel=0.02, segments=5).unwrap())
    wear, is_flat = maps.edges().pixels[..., 0], np.sort(np.abs(maps.positions), axis=2)[..., 1] < 0.45
    assert (wear[np.abs(maps.normals).max(axis=2) < 0.8].mean() > 0.5, wear[is_flat].max()) == (True, 0)


def test_mixing_keeps_the_slopes_and_the_detail_of_a_turned_and_repeated_map():
    leaning = b.solid(64, (0.8, 0.5, 0.9)).mapped(angle=90, repeat=4)
    mixed = b.Material(normal=leaning).mix(b.Material(), 0).normal
    assert (mixed.width, mixed.pixels[0, 0, :3]) == (256, approx((0.5, 0.8, 0.9), abs=BYTE))


def test_a_piece_without_second_uvs_gets_no_tattoo():
    mesh = b.combine([b.card(1, 1).project_plane(second=True), b.card(1, 1).translate(2)])
    inked = b.Material("white").with_layer(b.solid(16, "black").mapped(second_uvs=True, address="border"))
    mesh, flat = flatten_layers(mesh, {"default": inked})
    assert flat["default"].color.sample(mesh.uvs[mesh.triangles].mean(axis=1))[:, 0].tolist() == [0, 0, 1, 1]
