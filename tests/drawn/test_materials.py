"""Samplers, alpha, layers and maps, against values that are worked out here."""

from dataclasses import replace

import numpy as np
import pytest

import builder_api as b
from builder_api.ops.texture.flatten import flatten_layers
from builder_api.playback.player import Player
from builder_api.playback.score import Score
from builder_api.playback.timeline import Sent, Timeline
from builder_api.render.gl import gl
from builder_api.values.clip import Channel, Clip
from tests.drawn.support import FRONT, SIDE, draw, square, texture

MIDDLE = SIDE // 2, SIDE // 2
RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def unlit(color, **more):
    return b.Material(color, unlit=True, **more)


def srgb(light):
    return 255 * (1.055 * light ** (1 / 2.4) - 0.055)


def linear(byte):
    return ((byte / 255 + 0.055) / 1.055) ** 2.4


def over(top, bottom):
    """Bytes of RGBA over opaque RGB."""
    top = np.array(top, float)
    return top[..., :3] * top[..., 3:] / 255 + np.array(bottom) * (1 - top[..., 3:] / 255)


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("wrap", [RED, GREEN, RED, GREEN, RED, GREEN]),
        ("mirror", [GREEN, RED, RED, GREEN, GREEN, RED]),
        ("clamp", [RED, RED, RED, GREEN, GREEN, GREEN]),
        ("border", [CLEAR, CLEAR, RED, GREEN, CLEAR, CLEAR]),
    ],
)
def test_addressing(renderer, address, expected):
    picture = texture([[RED, GREEN]]).mapped(repeat=(3, 1), offset=(1 / 3, 0), address=address, nearest=True)
    assert np.array_equal(draw(renderer, unlit(picture))[60, 1:-1][::20], expected)


def test_filtering_and_tint_work_in_linear_light(renderer):
    ramp = texture([[0, 255]]).mapped(address="clamp")
    assert draw(renderer, unlit(ramp))[60, 45, 0] == pytest.approx(srgb(15.5 / 60), abs=1.5)
    tinted = draw(renderer, unlit(texture([[200]]), tint="#808080"))
    assert tinted[MIDDLE][0] == pytest.approx(srgb(linear(200) * linear(128)), abs=1)


@pytest.mark.parametrize("alpha", ["blend", "cutout"])
@pytest.mark.parametrize("repeat", [1, 7, 300])
def test_hidden_colours_leave_no_fringe(renderer, alpha, repeat):
    holed = texture([[(255, 200, 0, 255), (0, 0, 255, 0)]] * 2).mapped(repeat=repeat)
    pixels = draw(renderer, unlit(holed, alpha=alpha, cutoff=0.3))
    assert (pixels[..., 3] > 100).mean() > 0.4
    assert np.abs(pixels[pixels[..., 3] > 100, :3] - (255, 200, 0)).max() <= 4


def test_alpha_modes(renderer):
    picture = texture([[(200, 100, 50, alpha) for alpha in (0, 100, 160, 255)]]).mapped(nearest=True)
    for alpha, expected in {"opaque": [255] * 4, "cutout": [0, 0, 255, 255], "blend": [0, 100, 160, 255]}.items():
        row = draw(renderer, unlit(picture, alpha=alpha))[60, 15::30]
        assert row[:, 3].tolist() == expected
        assert np.abs(row[row[:, 3] > 0, :3] - (200, 100, 50)).max() <= 2


@pytest.mark.parametrize("shrink", [2, 10, 30])
def test_a_bordered_picture_stays_in_its_square_at_every_mip_level(renderer, shrink):
    stamp = texture(np.full((256, 256, 3), 255)).mapped(repeat=shrink, offset=(0.25, 0.25), address="border")
    expected = np.full((SIDE, SIDE), 128)
    expected[30 : 30 + SIDE // shrink, 30 : 30 + SIDE // shrink] = 255
    assert np.array_equal(draw(renderer, unlit("#808080").with_layer(stamp))[..., 0], expected)


@pytest.mark.parametrize("spot", range(3))
def test_a_tattoo_moves_between_places_in_the_second_uv_set(renderer, spot):
    parts = [
        square().with_uvs(square().uvs + np.array([2 * n, 0]), second=True).scale(1 / 3, 1, 1).translate((n - 1) / 3)
        for n in range(3)
    ]
    tattoo = texture([[(0, 0, 255, 204)]]).mapped(second_uvs=True, offset=(2 * spot, 0), address="border")
    row = draw(renderer, unlit("#c89664").with_layer(tattoo), b.combine(parts))[60, :, :3]
    expected = np.tile([200.0, 150, 100], (SIDE, 1))
    expected[40 * spot : 40 * spot + 40] = over((0, 0, 255, 204), (200, 150, 100))
    assert np.abs(row - expected).max() <= 1


def test_layers_blend_in_order_on_the_stored_values(renderer):
    skin, ink, cloth = np.random.default_rng(1).integers(0, 256, (3, 6, 6, 4))
    first, second, third = (texture(pixels).mapped(nearest=True) for pixels in (skin[..., :3], ink, cloth))
    pixels = draw(renderer, unlit(first).with_layer(second).with_layer(third, opacity=0.5))
    expected = over(cloth * (1, 1, 1, 0.5), over(ink, skin[..., :3]))
    assert np.abs(pixels[10::20, 10::20, :3] - expected).max() <= 2.5


@pytest.mark.parametrize("alpha", ["cutout", "blend"])
def test_a_layer_covers_holes_in_what_lies_beneath(renderer, alpha):
    base, patch = texture([[RED, CLEAR]]).mapped(nearest=True), texture([[BLUE], [CLEAR]]).mapped(nearest=True)
    pixels = draw(renderer, unlit(base, alpha=alpha).with_layer(patch))
    assert np.array_equal(pixels[30::60, 30::60], [[BLUE, BLUE], [RED, CLEAR]])


def test_a_layer_lies_on_a_curved_posed_surface_without_flecks(renderer):
    ball, camera = b.sphere(0.45).bind(b.skeleton([b.joint("hub")]), "hub"), replace(FRONT, orthographic=False)
    coated = draw(renderer, b.Material("red").with_layer(b.Material(texture([[BLUE]]), metal=1)), ball, camera)
    assert np.abs(coated - draw(renderer, b.Material("blue", metal=1), ball, camera)).max() <= 2


@pytest.mark.parametrize("yaw", [0, 40, 140, 180])
@pytest.mark.parametrize("orthographic", [True, False])
def test_close_panes_are_sorted_across_slots_from_any_side(renderer, yaw, orthographic):
    colors = {"a": (255, 0, 0, 128), "b": (0, 255, 0, 128), "c": (0, 0, 255, 128)}
    stack = [(0.01, "a"), (-0.02, "b"), (0.02, "c"), (-0.01, "a"), (0, "b")]
    mesh = b.combine(square(z=z).slot(slot) for z, slot in stack)
    glass = {slot: unlit("#" + bytes(color).hex(), double_sided=True) for slot, color in colors.items()}
    camera = replace(FRONT, yaw=yaw, pitch=15, orthographic=orthographic)
    expected = (0, 0, 0)
    for _, slot in sorted(stack, reverse=yaw > 90):
        expected = over(colors[slot], expected)
    pixels = draw(renderer, glass, mesh, camera, background=(0, 0, 0, 1))
    assert np.abs(pixels[30:90, 30:90, :3] - expected).max() <= 2


def test_dense_shells_are_sorted_inside_each_other(renderer):
    mesh = b.combine([b.sphere(0.48, 96, 48).slot("outer"), b.sphere(0.4, 96, 48).slot("inner")])
    glass = {"outer": unlit("#ff000080", double_sided=True), "inner": unlit("#0000ff80", double_sided=True)}
    red, blue = (255, 0, 0, 128), (0, 0, 255, 128)
    pixels = draw(renderer, glass, mesh, replace(FRONT, yaw=30, pitch=20), background=(0, 0, 0, 1))
    assert np.abs(pixels[30:90, 30:90, :3] - over(red, over(blue, over(blue, over(red, (0, 0, 0)))))).max() <= 2


def test_opaque_pixels_of_crossing_cards_hide_each_other(renderer):
    mesh = b.combine([square().rotate(y=30).slot("a"), square().rotate(y=-30).slot("b")])
    pixels = draw(renderer, {"a": unlit("red", alpha="blend"), "b": unlit("blue", alpha="blend")}, mesh)
    assert (pixels[:, 15:58] == RED).all()
    assert (pixels[:, 62:105] == BLUE).all()


@pytest.mark.parametrize("color", ["red", "#ff000080"])
def test_only_a_double_sided_material_shows_from_behind_and_is_lit_alike(renderer, color):
    back, both = square().rotate(y=180), b.Material(color, double_sided=True)
    assert not draw(renderer, b.Material(color), back).any()
    assert np.abs(draw(renderer, both, back) - draw(renderer, both)).max() <= 1


@pytest.mark.parametrize("name", ["roughness", "metal", "specular"])
def test_a_map_equals_its_number(renderer, name):
    ball, plain = b.sphere(0.45), {"color": "#804020", "roughness": 0.3}
    by_number = draw(renderer, b.Material(**plain | {name: 0.8}), ball)
    for pixels in (np.uint8([[(204, 0, 0)]]), np.uint16([[52428]]), [[0.8]]):
        by_map = draw(renderer, b.Material(**plain | {name: b.Texture.from_pixels(pixels)}), ball)
        assert np.abs(by_map - by_number).max() <= 1
    assert np.abs(by_number - draw(renderer, b.Material(**plain | {name: 0.1}), ball)).max() > 30


def test_emission_is_exact_and_occlusion_dims_only_the_surrounding_light(renderer):
    lamp = b.Material("black", specular=0, emissive=texture([[(160, 80, 40)]]), glow=2)
    assert draw(renderer, lamp)[MIDDLE][:3] == pytest.approx(srgb(2 * linear(np.array([160, 80, 40]))), abs=1)
    covered = draw(renderer, b.Material("white", specular=0, occlusion=texture([[0]])))
    key_alone = np.array([0.98, 0.92, 0.82]) * 0.58 / np.linalg.norm([0.48, 0.66, 0.58])
    assert covered[MIDDLE][:3] == pytest.approx(srgb(key_alone), abs=1)


@pytest.mark.parametrize("second", [False, True])
@pytest.mark.parametrize(
    ("uvs", "placing", "expected"),
    [
        ([(0, 0), (1, 0), (0, 1), (1, 1)], {}, (0.6, 0.2)),
        ([(1, 0), (0, 0), (1, 1), (0, 1)], {}, (-0.6, 0.2)),
        ([(1, 0), (1, 1), (0, 0), (0, 1)], {}, (-0.2, 0.6)),
        ([(0, 0), (1, 0), (0, 1), (1, 1)], {"angle": 90, "repeat": (2, 5)}, (-0.2, 0.6)),
        ([(1, 0), (2, 0), (1, 1), (2, 1)], {"address": "mirror"}, (-0.6, 0.2)),
    ],
)
def test_a_normal_map_leans_the_way_that_its_picture_lies(renderer, uvs, placing, expected, second):
    leaning = b.Texture.from_pixels([[(0.8, 0.6, 0.5 + 0.6**0.5 / 2)]]).mapped(second_uvs=second, **placing)
    mesh = square([(0, 0)] * 4).with_uvs(uvs, second=second)
    pixels = draw(renderer, b.Material(normal=leaning), mesh, show="normals")
    assert pixels[MIDDLE][:3] / 127.5 - 1 == pytest.approx((*expected, 0.6**0.5), abs=0.015)


def test_a_clips_morph_weight_equals_the_mesh_morphed_by_hand(renderer):
    ball = b.sphere(0.3).with_morph("tall", b.sphere(0.3).scale(1, 2, 1))
    keys = (Channel(name, "morph", np.float32([0, 4]), np.float32([[0], [1]])) for name in ("tall", "absent"))
    player = Player(Timeline(Score({"grow": b.action("grow")}, {"grow": Clip(tuple(keys), 4)}), [Sent(0, "grow")]))
    bumpy = b.Material(normal=texture([[(128, 160, 250)]]))
    at_rest, grown, after = (draw(renderer, bumpy, ball, frame=player.frame(ball, time)) for time in (0, 1, 5))
    assert (grown[:, 60, 3] > 127).sum() == pytest.approx(SIDE * 0.6 * 1.25, abs=1)
    assert np.abs(grown - draw(renderer, bumpy, ball.morphed({"tall": 0.25}))).mean() < 0.05
    assert np.array_equal(after, at_rest)


@pytest.mark.parametrize("alpha", ["auto", "cutout", "opaque"])
def test_flattened_layers_look_the_same(renderer, alpha):
    skin, ink = np.random.default_rng(2).integers(40, 220, (2, 6, 6, 4))
    first, second = (texture(pixels).mapped(nearest=True) for pixels in (skin[..., :3], ink))
    layered = b.Material(first).with_layer(b.Material(second, alpha=alpha))
    mesh, flat = flatten_layers(square(), {"default": layered})
    assert np.abs(draw(renderer, layered, unlit=True) - draw(renderer, flat, mesh, unlit=True)).max() <= 2
    # Lighting before mixing and after it differ a little, since sRGB is not linear.
    assert np.abs(draw(renderer, layered) - draw(renderer, flat, mesh)).max() <= 6


def test_textures_and_samplers_level_off(renderer):
    def objects_after(numbers):
        for number in numbers:
            picture = texture([[(number, 0, 0, 99)]]).mapped(address=("wrap", "border")[number % 2], repeat=number + 1)
            draw(renderer, b.Material(normal=picture, metal=picture).with_layer(picture), figure=True, ground=True)
        kinds = (gl.glIsTexture, gl.glIsSampler, gl.glIsBuffer, gl.glIsProgram, gl.glIsFramebuffer)
        return [sum(bool(exists(name)) for name in range(1, 500)) for exists in kinds]

    assert objects_after(range(4)) == objects_after(range(4, 20))
