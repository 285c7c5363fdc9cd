"""The texture mixer, against Pillow and values worked out by hand."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageChops
from pytest import approx

import builder_api as b
from builder_api.core.errors import ScriptError

KINDS = ["fractal", "ridged", "cellular", "cracks", "shades"]
BYTE = 1.01 / 255


def random_bytes(seed, channels=4, size=(24, 32)):
    return np.random.default_rng(seed).integers(0, 256, (*size, channels), np.uint8)


def grey(texture):
    return texture.pixels[..., 0]


def pixel(texture, x=0, y=0):
    return tuple(texture.pixels[y, x])


def rolled(texture):
    return b.Texture.from_pixels(np.roll(texture.stored, (7, 11), (0, 1)))


@pytest.mark.parametrize("kind", KINDS[:4])
@given(st.integers(1, 6), st.integers(1, 6), st.integers(1, 3), st.integers(0, 2**32 - 1))
def test_noise_is_as_smooth_across_its_edges_as_inside(kind, across, down, octaves, seed):
    shades = grey(b.noise((256, 192), (across, down), octaves, seed, kind=kind))
    assert 0 <= shades.min() <= shades.max() <= 1
    for rows in (shades, shades.T):
        assert np.abs(rows[0] - rows[-1]).max() <= 1.3 * np.abs(np.diff(rows, axis=0)).max() + 1e-6


def test_noise_is_grey_fills_its_range_and_follows_its_seed_and_scale():
    pixels = b.noise(256).pixels
    assert (pixels[..., :3] == pixels[..., :1]).all()
    assert (pixels[..., 3] == 1).all()
    assert (pixels[..., 0].mean(), pixels[..., 0].std()) == approx((0.5, 0.15), abs=0.04)
    assert abs(np.corrcoef(pixels[..., 0].ravel(), grey(b.noise(256, seed=1)).ravel())[0, 1]) < 0.2
    for scale in (8, 32):
        power = np.abs(np.fft.fft2(grey(b.noise(256, scale, 1)) - 0.5)) ** 2
        frequencies = np.hypot(*np.meshgrid(*[np.fft.fftfreq(256, 1 / 256)] * 2))
        assert 0.5 * scale < (power * frequencies).sum() / power.sum() < 0.9 * scale
    assert len(np.unique(grey(b.noise(256, 5, 1, kind="shades")))) == 25


@pytest.mark.parametrize("kind", KINDS[:4])
def test_noise_in_space_is_continuous_and_depends_on_the_place_alone(kind):
    points = np.random.default_rng(0).uniform(-3, 3, (200_000, 3))
    shades = b.noise_at(points, 2, 2, kind=kind)
    assert shades.std() > 0.1
    assert np.percentile(np.abs(b.noise_at(points + 1e-4, 2, 2, kind=kind) - shades), 99.9) < 0.01
    assert (b.noise_at(points[1000:1003], 2, 2, kind=kind) == shades[1000:1003]).all()


def test_plain_patterns():
    assert pixel(b.solid((3, 2), "#ff000080")) == approx((1, 0, 0, 128 / 255))
    assert grey(b.gradient((1, 4)))[:, 0] == approx([0.125, 0.375, 0.625, 0.875])
    assert grey(b.radial_gradient(5))[2] == approx([0.2, 0.6, 1, 0.6, 0.2], abs=1e-6)
    assert grey(b.checker(4, 2)) == approx(np.kron([[0, 1], [1, 0]], np.ones((2, 2))), abs=1e-5)
    assert grey(b.stripes(8, 2, 0.25))[3] == approx([0, 0, 0, 1] * 2, abs=1e-5)
    assert grey(b.stripes(50, (3, 7), 0.3)).mean() == approx(0.3, abs=1e-3)


def test_bricks_lie_in_bond():
    wall = grey(b.bricks(80, (2, 4), mortar=0.05, bevel=0, variety=0)) > 0.5
    assert np.flatnonzero(~wall[10]).tolist() == [0, 1, 38, 39, 40, 41, 78, 79]
    assert np.flatnonzero(~wall[30]).tolist() == [18, 19, 20, 21, 58, 59, 60, 61]
    assert not wall[18:22].any()


@pytest.mark.parametrize(
    ("draw", "area"),
    [
        (lambda: b.disc(200, radius=0.3), np.pi * 0.09),
        (lambda: b.disc((200, 100), radius=0.2, softness=0.02), 2 * np.pi * 0.04),
        (lambda: b.rectangle(200, (0.9, 0.1), (0.2, 0.5), rounding=0.1), 0.28 - (4 - np.pi) * 0.01),
        (lambda: b.polygon(200, [(0.1, 0.1), (0.9, 0.1), (0.5, 0.4), (0.1, 0.9)]), 0.28),
        (lambda: b.polygon(200, [(-1, -1), (0.5, -1), (0.5, 2), (-1, 2)]), 0.5),
        (lambda: b.line(200, [(0.2, 0.1), (0.5, 0.5)], 0.1), 0.05 + np.pi * 0.0025),
    ],
)
def test_a_shape_covers_its_area(draw, area):
    assert draw().pixels[..., 3].mean() == approx(area, rel=0.005)


@pytest.mark.parametrize("store", [lambda a: a, lambda a: a / 255, lambda a: a.astype(np.uint16) * 257])
def test_over_agrees_with_pillow(store):
    top, bottom = random_bytes(1), random_bytes(2)
    expected = np.array(Image.alpha_composite(Image.fromarray(bottom), Image.fromarray(top))) / 255
    result = b.Texture.from_pixels(store(top)).over(b.Texture.from_pixels(bottom))
    assert result.pixels == approx(expected, abs=BYTE)


@pytest.mark.parametrize(
    ("mode", "reference"),
    [
        *(
            (name, getattr(ImageChops, name.replace(" ", "_")))
            for name in ("multiply", "screen", "overlay", "hard light")
        ),
        *((name, getattr(ImageChops, name)) for name in ("add", "subtract", "difference")),
        ("darken", ImageChops.darker),
        ("lighten", ImageChops.lighter),
    ],
)
def test_blend_modes_agree_with_pillow(mode, reference):
    top, bottom = random_bytes(1, 3), random_bytes(2, 3)
    expected = np.array(reference(Image.fromarray(bottom), Image.fromarray(top))) / 255
    result = b.Texture.from_pixels(top).over(b.Texture.from_pixels(bottom), mode)
    assert result.pixels[..., :3] == approx(expected, abs=2 * BYTE)


@pytest.mark.parametrize(("mode", "expected"), [("dodge", 0.9), ("burn", 0.0), ("soft light", 0.408), ("normal", 0.6)])
def test_the_other_modes_and_opacity(mode, expected):
    assert pixel(b.solid(1, 0.6).over(0.36, mode))[0] == approx(expected, abs=1e-5)
    assert pixel(b.solid(1, 0.6).over(0.36, mode, opacity=0.5))[0] == approx((expected + 0.36) / 2, abs=1e-5)


def test_masks_ramps_and_tones():
    half = b.solid(2, 0.5)
    assert pixel(b.solid(2, "red").mix("blue", b.solid(2, 0.25))) == approx((0.75, 0, 0.25, 1), abs=BYTE)
    assert pixel(b.solid(2, "red").mix("transparent", half)) == approx((1, 0, 0, 0.5), abs=BYTE)
    assert pixel(b.solid(2, "red").masked(b.solid(2, "#ffffff40"))) == approx((1, 0, 0, 0.25), abs=BYTE)
    assert pixel(half.ramp({0.4: "red", 0.8: "lime"})) == approx((0.75, 0.25, 0, 1), abs=BYTE)
    assert pixel(half.ramp("transparent", "yellow")) == approx((1, 1, 0, 0.5), abs=BYTE)
    assert pixel(half.levels(0.4, 0.8, 2, low=0.2, high=0.4))[0] == approx(0.3)
    assert pixel(1 - (half * 0.5 + 0.1) - half)[0] == approx(0.15)
    assert pixel(np.float32(0.5) * half)[0] == 0.25
    assert pixel(half.tint("#3366cc")) == approx((0.2, 0.4, 0.8, 1), abs=BYTE)
    assert pixel(b.solid(1, "red").hue(120)) == approx((0, 1, 0, 1), abs=BYTE)
    assert pixel(b.solid(1, "lime").hue(saturation=0)) == approx((0.7152,) * 3 + (1,), abs=BYTE)
    packed = b.pack_channels(half, 0.2, b.solid(4, 1), half)
    assert (pixel(packed), packed.width) == (approx((0.5, 0.2, 1, 0.5), abs=BYTE), 4)
    assert pixel(packed.channel("green")) == approx((0.2, 0.2, 0.2, 1), abs=BYTE)


@pytest.mark.parametrize("pixels", [0.4, 1.7, 6])
def test_a_blur_keeps_the_light_and_spreads_it_by_its_radius(pixels):
    dot = np.zeros((64, 64))
    dot[32, 32] = 1
    spread, offsets = grey(b.Texture.from_pixels(dot).blur((pixels / 64, 0))), np.arange(64) - 32
    assert (spread.sum(), spread[32] @ offsets**2) == approx((1, pixels**2), rel=1e-3)


def test_filtering_draws_no_colour_from_what_is_transparent():
    dot = b.Texture.from_pixels(np.where(b.disc(32, radius=0.2).pixels[..., 3:] > 0.5, (1, 1, 0, 1.0), (0, 0, 1, 0.0)))
    for soft in (dot.blur(0.05), dot.resized(11), dot.transform(angle=30)):
        assert soft.pixels[soft.pixels[..., 3] > 0.01, 2].max() == 0


@pytest.mark.parametrize("channels", [1, 3])
def test_a_picture_of_many_bands_is_resized_whole(channels):
    array = random_bytes(5, channels, (700, 1200))
    picture = b.Texture.from_pixels(array)
    means = array.reshape(350, 2, 300, 4, channels).mean(axis=(1, 3)) / 255
    assert np.abs(picture.resized((300, 350)).pixels[..., :channels] - means).max() < BYTE / 2
    larger = Image.fromarray(array[..., 0].astype(np.float32)).resize((1500, 900), Image.Resampling.BILINEAR)
    ours = picture.mapped(address="clamp").resized((1500, 900)).pixels[..., 0]
    assert np.abs(ours - np.asarray(larger) / 255).max() < BYTE / 2


@pytest.mark.parametrize("size", [(4096, 2), (2, 4096)])
def test_resizing_a_strip_to_lie_the_other_way_takes_little_memory(size):
    strip = b.Texture.from_pixels(np.full((*size, 3), 77, np.uint8))
    strip.resized((3, 3)).resized((4, 4))  # loads the kernels
    tracemalloc.start()
    turned, (_, peak) = strip.resized(size), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.array_equal(turned.stored, np.full((*size[::-1], 3), 77))
    assert peak < 2_000_000


def test_moving_pixels():
    array = random_bytes(3, 3, (16, 16))
    picture = b.Texture.from_pixels(array)
    assert (picture.transform(offset=(0.25, 0.5)).stored == np.roll(array, (8, 4), (0, 1))).all()
    assert (picture.transform(angle=90).stored == np.rot90(array)).all()
    assert (picture.transform(scale=(-1, 1)).stored == array[:, ::-1]).all()
    halved = array.reshape(8, 2, 8, 2, 3).mean(axis=(1, 3))
    assert picture.resized(8).stored == approx(halved, abs=0.51)
    assert picture.tile(2).stored == approx(np.tile(halved, (2, 2, 1)), abs=0.51)
    assert (picture.warp(b.solid(4, (1, 0.5, 0)), (0.25, 0)).stored == np.roll(array, 4, 1)).all()
    assert not picture.mapped(address="border").transform(offset=(0.5, 0)).pixels[:, :8, 3].any()
    assert picture.mapped(repeat=2, offset=(1, 0)).sample([(1 + 1.5 / 32, 2.5 / 32)])[0, :3] == approx(
        array[2, 1] / 255
    )


def test_a_normal_map_leans_downhill_with_green_up():
    rising_right, rising_down = b.gradient(64, (0, 0), (1, 0)), b.gradient(64)
    assert pixel(rising_right.normal_map(1), 32, 32)[:3] == approx((0.5 - 0.3536, 0.5, 0.8536), abs=BYTE)
    assert pixel(rising_down.normal_map(1), 32, 32)[:3] == approx((0.5, 0.8536, 0.8536), abs=BYTE)


def test_a_stamp_lands_upright_and_wraps():
    flag = b.Texture.from_pixels([[(1, 0, 0), (0, 0, 1)]]).mapped(nearest=True)
    stamped = b.solid(16, "black").stamp(flag, (0, 0.25), 0.5)
    expected = np.zeros((16, 16, 3))
    expected[2:6, 12:, 0] = expected[2:6, :4, 2] = 1
    assert stamped.pixels[..., :3] == approx(expected)
    assert pixel(b.solid(16, "black").stamp(flag, size=0.5, angle=90), 8, 5) == (0, 0, 1, 1)


def test_scattered_decals_follow_their_mask_and_seed():
    left = b.Texture.from_pixels([[0, 1.0, 0, 0]])
    spots = [grey(b.solid(128, 0).scatter(b.disc(16), 60, seed, size=0.05, mask=left)) for seed in (0, 1)]
    assert spots[0][:, 28:68].sum() == approx(spots[0].sum())
    assert 0.5 < spots[0].sum() / (60 * np.pi * (0.45 * 6.4) ** 2) <= 1
    assert (spots[0] != spots[1]).any()


@pytest.mark.parametrize(
    "operation",
    [
        lambda it: it.blur(0.1),
        lambda it: it.normal_map(0.1),
        lambda it: it.warp(it, 0.2),
        lambda it: it.transform(offset=(0.31, 0.77)),
        lambda it: it.over(it.hue(40), "overlay").levels(0.2, 0.9).ramp("red", "blue"),
    ],
)
def test_an_operation_knows_no_edge_so_tiles_stay_tiles(operation):
    picture = b.Texture.from_pixels(random_bytes(5, 3) / 255)
    assert operation(rolled(picture)).pixels == approx(rolled(operation(picture)).pixels, abs=BYTE)


def test_large_pictures_come_out_the_same_on_both_sides_of_a_split_between_cores():
    picture = b.Texture.from_pixels(np.tile(random_bytes(6, 4, (8, 8)), (80, 80, 1)))
    for result in (picture.blur(0.004), picture.over(picture), picture.hue(30), picture.transform(offset=(0.5, 0.25))):
        assert np.abs(result.pixels - np.tile(result.pixels[:8, :8], (80, 80, 1))).max() <= BYTE


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: b.noise(8193), "limit is 8192 pixels"),
        (lambda: b.noise(0), "size must be at least 1"),
        (lambda: b.noise(8, kind="ridge"), 'Did you mean "ridged"'),
        (lambda: b.noise(8).over("reed"), 'Did you mean "red"'),
        (lambda: b.noise(8).over(b.box(1, 1, 1)), "not a Mesh"),
        (lambda: b.noise(8).ramp("red"), "at least two colours"),
        (lambda: b.noise(8).blur(float("nan")), "NaN"),
        (lambda: b.noise_at([(0, 0)]), r"shape \(n, 3\)"),
    ],
)
def test_a_mistake_is_named(attempt, message):
    with pytest.raises(ScriptError, match=message):
        attempt()


def test_drawn_shapes_invert_join_and_intersect_as_masks():
    left, right = (b.rectangle((4, 1), (start, -1), (start + 0.5, 2)) for start in (0, 0.25))
    results = 1 - left, left.levels(1, 0), left + right, left * right, b.solid((4, 1), 1) * right / 2, (left * 0.5) ** 2
    expected = [0, 0, 1, 1], [0, 0, 1, 1], [1, 1, 1, 0], [0, 1, 0, 0], [0, 0.5, 0.5, 0], [0.25, 0.25, 0, 0]
    assert [grey(result.grey())[0].tolist() for result in results] == list(expected)
    assert pixel(b.solid(1, "#ff000080") * 0.5) == approx((0.5, 0, 0, 0.5), abs=BYTE)


def test_what_does_not_tile_does_not_wrap():
    assert grey(b.gradient(16).resized(256))[[0, -1], 0] == approx([1 / 32, 31 / 32])
    assert not grey(b.solid(16, 0).mapped(address="clamp").stamp(b.solid(2, 1), (0, 0), 0.5))[8:].any()


def test_cropping():
    array = random_bytes(1)
    assert (b.Texture.from_pixels(array).crop((0.5, 1), (0.25, 0.5)).stored == array[12:, 8:16]).all()


def test_a_decal_on_an_opaque_picture_matches_pillow():
    chance = np.random.default_rng(3)
    top, bottom = (chance.integers(0, 256, (300, 401, channels), np.uint8) for channels in (4, 3))
    expected = Image.alpha_composite(Image.fromarray(bottom).convert("RGBA"), Image.fromarray(top))
    result = b.Texture.from_pixels(top).over(b.Texture.from_pixels(bottom))
    assert np.abs(result.rgba8.astype(int) - np.asarray(expected)).max() <= 1
