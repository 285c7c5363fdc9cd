"""Sprites, against geometry worked out by hand and against the 3D picture."""

import math
from functools import partial
from unittest import mock

import msgspec
import numpy as np
import pytest
from PIL import Image

import builder_api as b
from builder_api.core.errors import ScriptError
from builder_api.playback.frame import Frame
from builder_api.render import server
from builder_api.render.camera import Camera
from builder_api.render.headless import headless_context
from builder_api.render.lighting import LIGHTINGS
from builder_api.render.program import Programs
from builder_api.render.relighting import Light, ground_shadow, relit
from builder_api.render.renderer import Look, Renderer
from builder_api.render.small_maps import small_maps
from builder_api.render.sprite_passes import SpritePasses
from builder_api.render.sprite_poses import frames_of
from builder_api.render.sprites import draw_sprite
from builder_api.values.clip import Channel
from tests.drawn.support import break_the_full_technique, square, texture


def rendered(renderer, layout, direction, light, mesh, materials):
    """The 3D picture of a sprite's view, with the key light moved, drawn at twice the size and halved."""
    camera = Camera(layout.pivot, layout.yaws[direction], layout.pitch, orthographic=True)
    camera = camera.zoomed(layout.height / 2 / layout.scale / camera.half_height)
    camera = camera.panned(2 * layout.anchor[0] / layout.width - 1, 1 - 2 * layout.anchor[1] / layout.height)
    key = Camera(yaw=0, pitch=layout.pitch).axes @ Camera(yaw=light.yaw, pitch=light.pitch).axes[2]
    renderer.show(mesh, materials, Frame())
    with mock.patch.dict(LIGHTINGS, studio=LIGHTINGS["studio"]._replace(key=tuple(key))):
        large = renderer.picture((2 * layout.width, 2 * layout.height), camera, Look())
    return np.asarray(Image.fromarray(large.stored).reduce(2))


def errors(picture, true):
    """The mean and the 95th percentile where both are opaque, and the mean error of alpha as a share."""
    difference = np.abs(picture.astype(int) - true)
    colors = difference[(picture[..., 3] == 255) & (true[..., 3] == 255), :3]
    return colors.mean(), np.percentile(colors, 95), difference[..., 3].sum() / true[..., 3].sum()


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """One context for all, since compiling shaders takes longer than drawing."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MESA_SHADER_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "shaders"))
        with headless_context():
            yield SpritePasses(Programs())


@pytest.fixture
def bake(studio):
    def draw(mesh, materials=None, animations=None, size=64, **settings):
        by_slot = materials if isinstance(materials, dict) else {"*": materials or b.Material()}
        sprite = draw_sprite(studio, b.sprite(size, **settings), mesh, by_slot, animations or {})
        sprite.check()
        return sprite

    return draw


def pixel_of(layout, direction, point):
    """The row and the column that show a point."""
    (x, y, z), yaw, pitch = np.subtract(point, layout.pivot), *np.radians([layout.yaws[direction], layout.pitch])
    right, near = x * math.cos(yaw) - z * math.sin(yaw), x * math.sin(yaw) + z * math.cos(yaw)
    up = y * math.cos(pitch) - near * math.sin(pitch)
    return int(layout.anchor[1] - up * layout.scale), int(layout.anchor[0] + right * layout.scale)


def on_plan(layout, x, z):
    return tuple(int(layout.plan_side / 2 + each * layout.plan_scale) for each in (z, x))


def clip(name, path, *values, seconds=1):
    times = np.linspace(0, seconds, len(values))
    return b.Clip((Channel.of(name, path, times, np.array(values, float).reshape(len(values), -1)),), seconds)


def test_depth_and_normals_are_those_of_a_ball_from_every_direction(bake):
    sprite = bake(b.sphere(1, 64, 32).translate(0.3, 1, 0), directions=20)  # more than are drawn at once
    layout = sprite.layout
    assert layout.yaws == tuple(range(0, 360, 18))
    assert (layout.pitch, layout.pivot) == (30, (0, 0, 0))
    for direction, yaw in enumerate(np.radians(layout.yaws)):
        view, (rows, columns) = sprite.view(0, direction), np.indices((64, 64)) + 0.5
        right = (columns - layout.anchor[0]) / layout.scale - 0.3 * math.cos(yaw)
        up = (layout.anchor[1] - rows) / layout.scale - (0.75**0.5 - 0.15 * math.sin(yaw))
        radii = np.hypot(right, up)
        assert (view.albedo[radii < 0.96, 3] == 255).all()
        assert not any(channel[radii > 1.04].any() for channel in view)
        inner = radii < 0.8
        normals = np.column_stack([right[inner], up[inner], np.sqrt(1 - radii[inner] ** 2)])
        assert np.abs(view.unit_normals()[inner] - normals).max() < 0.025
        depths = np.interp(view.depth[inner], (0, 255), layout.depths)
        assert np.abs(depths - (normals[:, 2] + 0.5 + 0.3 * math.sin(yaw) * 0.75**0.5)).max() < 0.03
        assert view.occlusion[inner].min() > 240  # nothing convex hides itself


def test_a_driver_that_refuses_normal_maps_gives_the_sprite_without_them(studio, tmp_path, monkeypatch):
    break_the_full_technique("NORMAL_MAP", tmp_path, monkeypatch)
    draw = partial(draw_sprite, SpritePasses(Programs()), b.sprite(16, directions=1), b.box(1, 1, 1))
    bumpy, plain = (
        server._sprite(partial(draw, {"*": b.Material("red", **maps)}, {}))
        for maps in ({"normal": texture([[(204, 128, 230)]])}, {})
    )
    assert (bumpy.is_basic, plain.is_basic) == (True, False)
    assert np.array_equal(bumpy.value.views.cells, plain.value.views.cells)


def test_each_material_channel(bake):
    slots = {
        "paint": b.Material("#804020", roughness=0.5),
        "gold": b.Material("#ffc040", metal=1, roughness=0.2),
        "flat": b.Material("#808080", unlit=True),
        "ember": b.Material("black", emissive="#ff8000"),
        "bumpy": b.Material(normal=texture([[(204, 128, 230)]]), occlusion=texture([[100]])),
        "glass": b.Material("#0000ff80"),
        "coated": b.Material("red").with_layer("lime"),
    }
    row = b.combine(square().translate(i - 3, 0.5).slot(slot) for i, slot in enumerate(slots))
    sprite = bake(row, slots, directions=1, pitch=0)
    view = sprite.view()
    paint, gold, flat, ember, bumpy, glass, coated = (pixel_of(sprite.layout, 0, (x, 0.5, 0)) for x in range(-3, 4))
    assert view.albedo[paint].tolist() == [128, 64, 32, 255]
    assert view.specular[paint].tolist() == [56] * 3  # 4% in sRGB
    assert 2 ** (13 * int(view.power[paint]) / 255) == pytest.approx(2 / 0.27**2, rel=0.02)
    assert (view.glow[paint], view.occlusion[paint], *view.normals[paint]) == (0, 255, 128, 128)
    assert view.specular[gold] == pytest.approx([255, 192, 64], abs=1)
    for lighting in LIGHTINGS:
        assert relit(sprite.layout, view, 0, Light(lighting=lighting))[flat].tolist() == [128, 128, 128, 255]
    assert (*view.albedo[ember], view.glow[ember]) == (255, 128, 0, 255, 255)
    assert view.unit_normals()[bumpy] == pytest.approx([0.6, 0, 0.8], abs=0.02)
    assert view.occlusion[bumpy] == 100
    assert view.albedo[glass].tolist() == [0, 0, 255, 128]
    assert view.albedo[coated].tolist() == [0, 255, 0, 255]


def test_a_roof_shades_the_slab_and_the_ground_away_from_each_light(bake):
    slab, roof = b.box(3, 0.1, 3).translate(y=0.05), b.box(0.6, 0.1, 0.6).translate(y=1.05)
    sprite, alone = bake(b.combine([slab, roof]), pitch=80), bake(roof)
    for light, yaw in enumerate(np.radians(np.arange(8) * 45)):
        x, z = -math.sin(yaw), -math.cos(yaw)  # at 45 degrees, a shadow lies as far off as the roof is high
        for direction in (0, 3):
            view, where = sprite.view(0, direction), pixel_of(sprite.layout, direction, (x, 0.1, z))
            assert view.shadows[where].tolist() == [255 * (each == light) for each in range(8)]
            assert 200 < view.occlusion[where] < 250
            lit, dark = (
                int(relit(sprite.layout, view, direction, Light(45 * (light - direction) + turn))[where][0])
                for turn in (90, 0)
            )
            assert dark < 0.7 * lit
        layout, plan = alone.layout, alone.plan()
        assert plan.shadows[on_plan(layout, x, z)].tolist() == [255 * (each == light) for each in range(8)]
        down, right = np.subtract(pixel_of(layout, 3, (x, 0, z)), layout.anchor[::-1])[:, None]
        darkness = [ground_shadow(layout, plan, 3, Light(45 * light - 135 + turn), right, down) for turn in (0, 9, 90)]
        assert np.ravel(darkness) == pytest.approx([1, 0.8, 0], abs=0.01)


def test_height_tells_where_one_can_walk(bake):
    step, tower = b.box(1, 0.5, 1).translate(-1, 0.25), b.box(1, 2, 1).translate(1, 1, 0.5)
    fence, pole = square().translate(0, 0.5, -1.5), b.box(0.02, 1.5, 0.02).translate(-1, 0.75, 1.5)
    sprite = bake(b.combine([step, tower, fence, pole]))
    layout = sprite.layout
    heights = sprite.plan().height * (layout.top / 255)

    def highest_near(x, z):
        row, column = on_plan(layout, x, z)
        return heights[row - 1 : row + 2, column - 1 : column + 2].max()

    places = [(-1, 0), (1, 0.5), (0, -1.5), (-1, 1.5), (0, 0), (1, -0.7)]
    assert [highest_near(*each) for each in places] == pytest.approx([0.5, 2, 1, 1.5, 0, 0], abs=0.02)


def test_skins_morphs_and_tints_play_at_one_scale_and_anchor(bake):
    cube = b.box(1, 1, 1).translate(y=0.5)
    mesh = cube.with_morph("tall", cube.scale(1, 2, 1)).bind(b.skeleton([b.joint("root")]), "root")
    clips = {
        "slide": clip("root", "translation", (0, 0, 0), (2, 0, 0)),
        "swell": clip("tall", "morph", 0, 1, 0),
        "blush": clip("*", "tint", (1, 1, 1, 1), (1, 0, 0, 1), seconds=0.5),
    }
    sprite = bake(mesh, b.Material("white"), clips, fps=4, pitch=0, directions=4)
    layout = sprite.layout
    assert [msgspec.structs.astuple(each) for each in layout.clips] == [
        ("slide", 1, 5, 0.25, False),
        ("swell", 6, 4, 0.25, True),
        ("blush", 10, 3, 0.25, False),
    ]
    slide, swell, blush = layout.clips
    assert [slide.frame_at(9), swell.frame_at(1.3), swell.seconds, slide.seconds] == [5, 7, 1, 1]

    def box_in(frame, direction=0):
        """Left, right and top, in metres."""
        rows, columns = np.nonzero(sprite.view(frame, direction).albedo[..., 3] > 127)
        x, y = layout.anchor
        return pytest.approx(
            np.divide([columns.min() - x, columns.max() + 1 - x, y - rows.min()], layout.scale), abs=0.09
        )

    assert box_in(0) == [-0.5, 0.5, 1]
    assert box_in(slide.frame_at(0.5)) == [0.5, 1.5, 1]
    assert box_in(slide.frame_at(1), 2) == [-2.5, -1.5, 1]
    assert box_in(swell.frame_at(0.5)) == [-0.5, 0.5, 2]
    assert layout.scale == pytest.approx(61 / 5)
    assert sprite.view(blush.frame_at(1)).albedo[pixel_of(layout, 0, (0, 0.5, 0))].tolist() == [255, 0, 0, 255]
    assert [sprite.plan(frame).height[on_plan(layout, 2, 0)] for frame in (0, 5)] == pytest.approx([0, 128], abs=1)
    assert [each.name for each in bake(mesh, None, clips, 8, fps=1, clips="swell").layout.clips] == ["swell"]


def test_a_relit_sprite_matches_the_3d_picture(bake):
    """The tolerances are those of docs/sprites.md."""
    mesh = b.combine(
        [
            b.box(2, 0.2, 1.4).translate(y=0.1).slot("floor"),
            b.sphere(0.45).translate(-0.5, 0.65).slot("gold"),
            b.box(0.5, 1.1, 0.5).rotate(y=20).translate(0.5, 0.75, 0.1).slot("paint"),
        ]
    )
    waves = b.noise(64, scale=3, octaves=1)
    materials = {
        "floor": b.Material(waves.ramp("#604020", "#e0c090"), normal=waves.normal_map()),
        "gold": b.Material("#e0b040", metal=1, roughness=0.35),
        "paint": b.Material("#3060c0", roughness=0.3),
    }
    sprite, renderer = bake(mesh, materials, size=128), Renderer()
    for direction, light, most in ((1, Light(), (5, 20)), (6, Light(90), (5, 20)), (3, Light(25, 35), (8, 40))):
        true = rendered(renderer, sprite.layout, direction, light, mesh, materials)
        mean, nearly_all, outline = errors(relit(sprite.layout, sprite.view(0, direction), direction, light), true)
        assert (mean < most[0], nearly_all <= most[1], outline < 0.02) == (True,) * 3, (mean, nearly_all, outline)
        wrong = light._replace(yaw=light.yaw + 90)
        assert errors(relit(sprite.layout, sprite.view(0, direction), direction, wrong), true)[0] > 2 * most[0]


@pytest.mark.parametrize("mesh", [b.combine([]), b.box(1e-6, 1e-6, 1e-6), b.box(1e6, 1e6, 1e6).translate(x=1e7)])
def test_any_size_of_object_fills_the_frame(bake, mesh):
    rows, columns = np.nonzero(bake(mesh).view(0, 1).albedo[..., 3])
    assert max(np.ptp(rows), np.ptp(columns)) >= 59 if len(mesh.triangles) else not len(rows)


def test_a_simpler_mesh_is_taken_only_if_it_looks_the_same(bake, studio):
    ball, grit = b.sphere(1, 200, 100), b.box(0.004, 0.004, 0.004).row(3000, (0.0003, 0, 0))
    hold = {"hold": b.Clip((), 1.5)}
    # The simplifier keeps every piece, so the grit would leave the ball no triangles.
    for mesh, (fewest, most) in ((ball, (1000, 4000)), (b.combine([b.sphere(1), grit]), (6000, 40000))):
        still, long = bake(mesh, size=32, directions=1), bake(mesh, None, hold, 32, directions=1)
        assert np.abs(long.view().albedo.astype(int) - still.view().albedo)[..., 3].mean() < 2
        assert fewest < len(studio._surfaces.shape.mesh.triangles) < most


def test_what_is_too_much_is_refused_at_once(bake):
    with pytest.raises(ScriptError, match=r"9,608 views.*lower size or fps"):
        bake(square(), None, {"long": b.Clip((), 100)}, 128, fps=12)
    with pytest.raises(ScriptError, match='Did you mean "walk"'):
        bake(square(), None, {"walk": b.Clip((), 1)}, clips="wakl")
    with pytest.raises(ScriptError, match="2048"):
        b.sprite(4096)
    clips, frames = frames_of(b.sprite(), square(), {"long": b.Clip((), 100), "short": b.Clip((), 0)})
    assert 500 < len(frames) <= 512
    assert [each.seconds for each in clips] == pytest.approx([100, 0])


def test_through_the_library(media, library):
    source = """
class Params(b.Params):
    own = b.toggle(False)
    seconds = b.slider(1, 0, 2)
def mesh(): return b.box(1, 1, 1)
def texture(): return b.Material("#808080", unlit=True)
def animations(p): return {"wait": b.Clip((), p.seconds)}
own = b.Texture.from_pixels([[(1, 0, 0, 1), (0, 0, 0, 0), (0, 0, 1, 0.2)]])
def sprite(p): return own if p.own else b.sprite(16, fps=3)
def icon(p): return sprite(p)
"""
    media.write("import builder_api as b" + source)
    assert (library.build("thing.py", "sprite").layout.frames, library.still_sprite("thing.py").layout.frames) == (4, 1)
    assert library.uses("thing.py", "sprite") == ["own", "seconds"]
    own, pixels = library.build("thing.py", "sprite", {"own": True}), [[[255, 0, 0, 255], [0] * 4, [0, 0, 255, 51]]]
    assert relit(own.layout, own.view(), 0).tolist() == pixels
    assert library.build("thing.py", "icon", {"own": True}).rgba8.tolist() == pixels
    cut_short = msgspec.structs.replace(own.views, cells=own.views.cells[:1], ends=np.ones(1, np.uint32))
    with pytest.raises(ScriptError, match="do not fit"):
        msgspec.structs.replace(own, views=cut_short).check()


def test_small_pictures_get_small_maps_unless_they_would_show_it():
    checks = b.Texture.from_pixels((np.indices((1024, 1024)) // 2).sum(axis=0) % 2 * 1.0)
    corner = square(uvs=((0, 0), (0.1, 0), (0, 0.1), (0.1, 0.1)))

    def shrunk(mesh, picture):
        return next(iter(small_maps(mesh, {"*": b.Material(picture)}, 128).values())).color

    assert shrunk(square(), checks).pixels[..., 0] == pytest.approx(np.full((256, 256), 0.735), abs=0.03)
    assert shrunk(corner, checks).width == shrunk(square(), checks.mapped(nearest=True)).width == 1024
