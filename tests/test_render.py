"""`mobs render`, on real OpenGL with no display."""

import numpy as np
import pytest
from PIL import Image

from tests.support import SAMPLES, cube, mobs, script


@pytest.fixture
def render(media, tmp_path):
    def rendered(source, *flags):
        path = media.write(source) if isinstance(source, str) else source
        finished = mobs("render", path, "-o", tmp_path / "out.png", "--size", "200x160", *flags)
        assert (finished.returncode, finished.stderr) == (0, "")
        return np.array(Image.open(tmp_path / "out.png")).astype(int)

    return rendered


def extent(mask):
    rows, columns = np.nonzero(mask)
    return np.ptp(columns) + 1, np.ptp(rows) + 1


def test_unlit_grey_is_128_on_a_clear_background_with_smooth_edges(render):
    pixels = render(script("def mesh(): return b.sphere(1)\ndef texture(): return '#808080'"), "--unlit")
    alpha = pixels[..., 3]
    assert pixels.shape == (160, 200, 4)
    assert set(pixels[alpha == 255, :3].ravel()) == {128}
    assert not alpha[[0, -1]].any()
    edge = pixels[(alpha > 0) & (alpha < 255), :3]
    assert len(edge) > 300
    assert np.abs(edge - 128).max() <= 2


def test_every_grey_of_a_texture_survives(render, media):
    Image.fromarray(np.arange(256, dtype=np.uint8).repeat(8)[None].repeat(64, axis=0)).save(media.root / "ramp.png")
    pixels = render("def texture(): return 'ramp.png'", "--unlit", "--view", "front", "--size", "4000x200")
    assert set(pixels[100, pixels[100, :, 3] == 255, 0]) == set(range(256))


@pytest.mark.parametrize(("view", "ratio"), [("front", 1 / 2), ("side", 4 / 2), ("top", 1 / 4)])
def test_flat_views_have_true_proportions(render, view, ratio):
    width, height = extent(render(script("def mesh(): return b.box(1, 2, 4)"), "--view", view)[..., 3] > 127)
    assert width / height == pytest.approx(ratio, rel=0.04)


@pytest.mark.parametrize("shape", ["b.box(1, 1, 1)", "b.sphere(1)"])
def test_a_textures_top_left_is_at_the_top_left(render, media, shape):
    quarters = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], np.uint8)
    Image.fromarray(quarters.repeat(32, 0).repeat(32, 1)).save(media.root / "q.png")
    pixels = render(script(f"def mesh(): return {shape}\ndef texture(): return 'q.png'"), "--unlit", "--view", "front")
    assert (pixels[[[50], [110]], [70, 130], :3] == quarters).all()


def test_slots_vertex_colours_and_transparency(render):
    source = script("""
        def mesh():
            return b.combine(b.card(1, 1).translate(x).slot(s).with_colors(c) for x, s, c in [
                (0, "a", "white"), (1, "b", "white"), (2, "a", "#808080"), (3, "other", "white")])
        def texture():
            return {"a": "yellow", "b": "#0000ff80", "*": "lime"}
    """)
    row = render(source, "--unlit", "--view", "front")[80, [32, 78, 122, 168]]
    assert row.tolist() == [[255, 255, 0, 255], [0, 0, 255, 128], [128, 128, 0, 255], [0, 255, 0, 255]]


def test_light_comes_from_above(render):
    pixels = render(script("def mesh(): return b.sphere(1)"), "--view", "front")
    assert pixels[35, 100, 0] > pixels[80, 100, 0] > pixels[135, 100, 0] > 30


@pytest.mark.parametrize("size", ["1e-4", "1e5"])
def test_tiny_and_huge_objects_look_alike(render, size):
    assert np.abs(render(cube(size)) - render(cube(1))).mean() < 0.1


def test_a_skinned_pose_equals_the_mesh_moved_by_hand(render):
    source = script("""
        class Params(b.Params):
            byHand = b.toggle()
        def mesh(p):
            arm = b.cone(0.2, 1).translate(0, 0.5, 0)
            arm = arm.rotate(20, 0, 60) if p.byHand else arm.bind(b.skeleton([b.joint("arm")]), "arm")
            return b.combine([arm, b.box(3, 3, 0.1).translate(z=-1), b.box(0.1, 0.1, 0.1).translate(z=1)])
        def animations(p):
            return {"turn": b.clip([] if p.byHand else [b.keys("arm", rotate={0: (0, 0, 0), 2: (40, 0, 120)})])}
    """)
    posed, at_rest = render(source, "--signal", "turn@3", "--time", "4"), render(source, "--signal", "turn@3")
    assert np.abs(posed - render(source, "--set", "byHand=on")).mean() < 0.01
    assert np.abs(posed - at_rest).mean() > 0.3


def test_the_chest_opens_with_sparkles_and_closes_again(render):
    chest, opening = SAMPLES / "items/chest.py", ("--signal", "open@0")
    shut, wide = render(chest, "--view", "side"), render(chest, "--view", "side", *opening, "--time", "1")
    assert (shut[..., 3] == 255).sum() > 1.5 * (wide[..., 3] == 255).sum()  # framed from further away
    glow = (wide[..., 3] > 0) & (wide[..., 3] < 255) & (wide[..., 0] == 255)
    assert glow.sum() > 100
    assert np.array_equal(render(chest, "--view", "side", *opening, "--signal", "close@2", "--time", "9"), shut)


def test_without_opengl_it_says_what_to_install(media, tmp_path):
    finished = mobs(
        "render",
        media.write(cube()),
        "-o",
        tmp_path / "x.png",
        MESA_GL_VERSION_OVERRIDE="2.1",
        __EGL_VENDOR_LIBRARY_DIRS=str(tmp_path),
    )
    assert finished.returncode == 1
    assert "OpenGL 3.3" in finished.stderr
    assert "apt install" in finished.stderr
    assert "Traceback" not in finished.stderr


def test_the_options_of_the_look(render):
    source = script("def mesh(): return b.sphere(0.45)\ndef texture(): return b.Material('white', roughness=0.2)")
    assert render(source, "--show", "roughness")[80, 100].tolist() == [51, 51, 51, 255]
    red, _, blue, _ = render(source, "--lighting", "night", "--basic")[60, 85]
    assert red + 20 < blue < 200
    plain = render(source)
    for flag in ("--wireframe", "--bounds"):
        assert np.abs(render(source, flag) - plain).mean() > 1
    solid = render(source, "--figure", "--view", "front")[..., 3] > 127
    assert extent(solid)[1] == pytest.approx(0.9 * 160, abs=2)
    assert extent(solid[:, 110:])[1] == pytest.approx(0.9 * 160 / 2, abs=2)
