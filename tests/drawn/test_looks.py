"""Lighting, shadows, techniques and the views for inspection."""

from dataclasses import replace

import numpy as np
import pytest

import builder_api as b
from builder_api.render.lighting import LIGHTINGS
from builder_api.render.program import CompileError
from tests.drawn.support import FRONT, break_the_full_technique, draw, square, texture

CHALK = b.Material("#b0b0b0", specular=0)
BUMPY = b.Material("#b0b0b0", normal=texture([[(200, 128, 230)]]), specular=texture([[0]]), roughness=0.3)
# The studio's key light comes from (-0.48, 0.66, 0.58), so the tile's shadow falls around (0.166, -0.228).
SHELTERED = b.combine([square(), square().scale(0.15).translate(z=0.2).slot("tile")])
IN_SHADOW, IN_LIGHT = (87, 80, 0), (20, 20, 0)


def test_a_shadow_falls_where_the_geometry_says(renderer):
    pixels, flat = draw(renderer, CHALK, SHELTERED), draw(renderer, CHALK, SHELTERED, basic=True)
    rows, columns = np.nonzero(pixels[..., 0] < flat[..., 0] - 20)
    assert (rows.mean() + 0.5, columns.mean() + 0.5) == pytest.approx((60 + 120 * 0.228, 60 + 120 * 0.166), abs=1)
    assert len(rows) == pytest.approx(18**2, rel=0.15)
    assert np.ptp(flat[..., 0]) == 0


def test_holes_and_glass_let_the_light_through(renderer):
    for tile, casts in [("#ffffffc0", True), ("#ffffff40", False), (texture([[(9, 9, 9, 0)]]), False), ("red", True)]:
        pixels = draw(renderer, {"*": CHALK, "tile": b.Material(tile)}, SHELTERED)
        assert (pixels[IN_SHADOW] < pixels[IN_LIGHT] - 20) == casts


@pytest.mark.parametrize("lighting", LIGHTINGS)
@pytest.mark.parametrize("mesh", [b.sphere(0.45), b.box(0.5, 0.5, 0.5).rotate(20, 45, 0)], ids=["ball", "box"])
def test_a_convex_shape_does_not_shade_itself(renderer, mesh, lighting):
    shadowed, flat = (draw(renderer, CHALK, mesh, lighting=lighting, basic=basic) for basic in (False, True))
    assert np.abs(shadowed - flat).max() <= 3


def test_the_sun_casts_a_shadow_on_the_floor(renderer):
    ball, above = b.sphere(0.1).translate(0, 0.36, 0), replace(FRONT, pitch=90, target=(0, 0, 0))
    full, basic = (draw(renderer, CHALK, ball, above, lighting="day", ground=True, basic=on) for on in (False, True))
    rows, columns = np.nonzero(full[..., 3] > basic[..., 3] + 30)
    assert (rows.mean(), columns.mean()) == pytest.approx((60 - 120 * 0.29, 60 + 120 * 0.21), abs=1.5)


def test_the_presets_differ_and_only_black_light_brings_out_fluorescence(renderer):
    plain, glowing = (
        {name: draw(renderer, b.Material("#80ff80", fluorescence=on), lighting=name)[60, 60, :3] for name in LIGHTINGS}
        for on in (0, 1)
    )
    assert plain["day"][1] > plain["studio"][1] > plain["night"][1] + 60 > plain["black-light"][1] + 100
    assert glowing["black-light"][1] > 230
    assert all((plain[name] == glowing[name]).all() for name in ("studio", "day", "night"))


def test_polished_metal_mirrors_a_bright_sky_over_a_dark_horizon(renderer):
    column = draw(renderer, b.Material("white", metal=1, roughness=0.1), b.sphere(0.45))[:, 60, 0]
    assert column[56] > column[63] + 60
    assert column[85] > column[63]


def test_the_basic_technique_leaves_out_normal_specular_and_shadow_maps(renderer):
    expected = draw(renderer, b.Material("#b0b0b0", roughness=0.3), SHELTERED, basic=True)
    assert np.array_equal(draw(renderer, BUMPY, SHELTERED, basic=True), expected)
    assert np.abs(draw(renderer, BUMPY, SHELTERED) - expected)[IN_LIGHT] > 10
    assert renderer.fallback_cause is None


@pytest.mark.parametrize("feature", ["NORMAL_MAP", "SPECULAR_MAP", "SHADOWED"])
def test_the_basic_technique_takes_over_when_the_full_one_will_not_compile(renderer, tmp_path, monkeypatch, feature):
    break_the_full_technique(feature, tmp_path, monkeypatch)
    pixels = draw(renderer, BUMPY, SHELTERED)
    assert "error" in renderer.fallback_cause
    assert np.array_equal(pixels, draw(renderer, BUMPY, SHELTERED, basic=True))


def test_if_no_technique_compiles_the_drivers_words_are_raised(renderer, tmp_path, monkeypatch):
    break_the_full_technique("LIT", tmp_path, monkeypatch)
    with pytest.raises(CompileError, match="error"):
        draw(renderer, CHALK)
    assert renderer.fallback_cause is None


def test_each_channel_alone(renderer):
    maps = {"roughness": 30, "metal": 60, "specular": 90, "occlusion": 120, "emissive": (5, 99, 200)}
    maps |= {"normal": (128, 128, 255), "color": (200, 100, 50, 150)}
    material = b.Material(**{name: texture([[value]]) for name, value in maps.items()})
    expected = maps | {"color": (200, 100, 50), "alpha": 150, "normal-map": maps["normal"], "normals": maps["normal"]}
    for channel in expected.keys() - {"normal"}:
        pixel = draw(renderer, material, show=channel)[60, 60]
        assert np.abs(pixel[:3] - expected[channel]).max() <= 1, channel
        assert pixel[3] == 255


def test_normals_are_shown_in_the_objects_axes(renderer):
    pixel = draw(renderer, CHALK, b.box(1, 1, 1), replace(FRONT, yaw=80), show="normals")[60, 60]
    assert pixel == pytest.approx((255, 127.5, 127.5, 255), abs=0.6)


def test_the_checkers_follow_their_uv_sets(renderer):
    mesh = square().with_uvs(square().uvs[[1, 0, 3, 2]], second=True)
    first, second = (draw(renderer, CHALK, mesh, show=name, unlit=True) for name in ("uv-checker", "uv2-checker"))
    assert np.abs(first - second[:, ::-1]).max() <= 2
    brightness = first[2::15, 2::15, :3].max(axis=2)
    assert ((brightness < 190) == np.indices((8, 8)).sum(axis=0) % 2).all()


def test_the_wireframe_shows_the_edges_in_view_and_no_others(renderer):
    mesh = b.combine([square(), square(z=-0.3).scale(0.5)])
    changed = (draw(renderer, CHALK, mesh, wireframe=True) != draw(renderer, CHALK, mesh)).any(axis=2)[2:-2, 2:-2]
    rows, columns = np.nonzero(changed)
    assert changed.any(axis=0).all()
    assert np.abs(rows + columns - 115).max() <= 1


def test_the_bounds_are_a_box_around_the_object(renderer):
    rows, columns = np.nonzero(draw(renderer, CHALK, b.sphere(0.25), bounds=True)[:45, :, 3])
    assert (rows.min(), columns.min(), columns.max()) == pytest.approx((29.5, 29.5, 89.5), abs=0.5)
    assert draw(renderer, CHALK, b.sphere(0.25), bounds=True)[29:31, 33, 3].any()


@pytest.mark.parametrize("yaw", [0, 90, 180])
def test_the_figure_is_1_8_metres_tall_and_stands_clear_of_the_object(renderer, yaw):
    camera = replace(FRONT, distance=FRONT.distance * 3, target=(0, 0.5, 0), yaw=yaw)  # 40 pixels a metre
    alone, both = (draw(renderer, CHALK, b.box(1, 1, 1), camera, figure=on) for on in (False, True))
    rows, _ = np.nonzero(both[..., 3] > alone[..., 3])
    assert (rows.min(), rows.max()) == (100 - 72, 99)
    assert np.array_equal(both[alone[..., 3] > 0], alone[alone[..., 3] > 0])
