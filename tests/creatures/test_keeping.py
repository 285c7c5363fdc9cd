"""Creatures in files, and what a mesh keeps of them."""

import json

import numpy as np
import pytest
from msgspec import structs
from pytest import approx

import builder_api as b
from builder_api.core.errors import ScriptError
from builder_api.formats.creatures import read_creature
from builder_api.playback.frame import Frame
from builder_api.render.headless import headless_context
from builder_api.render.renderer import Renderer
from builder_api.values.anatomy import END
from preview.model.export import ExportError, export
from tests.creatures.support import ball, biped, on_a_ball, random_creature
from tests.drawn.support import draw
from tests.support import cube, script

# As format 1 has it. Files like this must load for ever.
WRITTEN = """{"format": 1, "floor": null,
"tissues": [{"name": "hide"}, {"name": "bone", "kind": "shell", "cell": 0.01}],
"origin": {"name": "body", "shape": {"start": [0, 1, 0], "end": [0, 1, 0], "radii": [0.3, 0.3, 0.3]}, "children": [
  {"name": "hörn", "tissue": "bone", "mirror": true, "rotate": [0, 0, 90],
   "shape": {"start": [0.25, 0, 0], "end": [0.75, 0, 0], "radii": [0.1, 0.1, 0.1], "taper": 0}}]}}"""


@pytest.mark.parametrize("seed", range(8))
def test_a_creature_comes_back_from_its_file(seed):
    text = (beast := random_creature(seed)).to_json()
    assert json.loads(text)["format"] == 1
    assert read_creature(text.encode(), "it.json") == beast


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_written_file_is_read(encoding):
    beast = read_creature(WRITTEN.replace("\n", "\r\n").encode(encoding), "it.json")
    assert (beast.place("hörn.R"), beast.floor, beast.rules) == (approx((-0.25, 1.5, 0)), None, b.growth_rules())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2, "wings": 4', "has format 2, and this Mobs reads up to format 1"),
        ('"format": 1', '"format": "1"', "must be a whole number"),
        ('"format": 1,', "", 'no "format"'),
        ('"origin"', '"script"', "holds something else"),
        ('"taper"', '"tapir"', r"unknown field `tapir` - at `\$.origin.children\[0\].shape`"),
        ('"mirror": true', '"mirror": true, "mirror": false', '"mirror" twice for "hörn"'),
        ('"mirror": true', '"mirror": True', "not JSON at line 4"),
        ('"mirror": true', '"copies": 2000', "limit is 2,000 parts"),
        ('"taper": 0', '"taper": NaN', '"hörn": taper is NaN'),
        ("[0.25, 0, 0]", "[0.5, 0, 0]", 'growth rule "distance"'),
        ("null", "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:24],
)
def test_a_faulty_file_is_refused_by_name(old, new, message):
    with pytest.raises(ScriptError, match=f"it.json cannot be read as a creature. .*{message}"):
        read_creature(WRITTEN.replace(old, new).encode(), "it.json")


def test_a_script_loads_edits_and_exports_one(shared):
    media, library = shared
    (media.root / "biped.json").write_text(biped().to_json())
    media.write(script('def mesh(): return b.load_creature("biped.json").without("plate").mesh(0.05).unwrap()'))
    saved = media.root / "saved.json"
    for _ in range(2):
        assert export(library, "thing.py", {}, saved) == []
    assert saved.read_text() == biped().without("plate").to_json()
    saved.write_text(newer := saved.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(ExportError, match="in the way"):
        export(library, "thing.py", {}, saved)
    assert saved.read_text() == newer
    media.write(cube())
    with pytest.raises(ExportError, match="holds no creature"):
        export(library, "thing.py", {}, media.root / "cube.json")


def test_the_balls_go_where_the_mesh_goes():
    def feet(mesh):
        mesh.check()
        return np.array([it.points[biped().names.index("shin.L"), END] for it in mesh.creatures])

    mesh, kick = biped().mesh(0.05), b.keys("shin.L", translate={0: (0, 0, 0.5)})
    assert feet(mesh.unwrap().simplify(0.5).pick("flesh").scale(2).rotate(y=90)) == approx(
        np.array([(0, 0, -0.5)]), abs=1e-6
    )
    assert feet(mesh.deform(lambda at: at * (3, 1, 1))) == approx(np.array([(0.75, 0, 0)]), abs=1e-6)
    pair = b.combine([b.box(1, 1, 1), mesh, mesh.rotate(y=180).translate(x=2)])
    assert feet(pair.posed(kick)) == approx(np.array([(0.25, 0, 0.5), (1.75, 0, -0.5)]), abs=1e-6)
    carried = mesh.bind(b.skeleton([b.joint("other", (0.25, 0.4, 0.1)), b.joint("shin.L", (5, 5, 5))]), "shin.L")
    assert feet(carried.posed(kick)) == approx(np.array([(0.25, 0, 0.5)]), abs=1e-6)
    wrong = structs.replace(mesh.creatures[0], parents=mesh.creatures[0].parents + 50)
    with pytest.raises(ScriptError, match="parents has the index"):
        structs.replace(mesh, creatures=(wrong,)).check()


def test_the_overlay_outlines_each_ball_hatches_a_negative_one_and_follows_the_pose():
    dent = b.body_part("dent", b.ball((-0.3, 0, 0), 0.1, negative=True))
    mesh = on_a_ball(dent, ball("knob", (0.35, 0, 0), 0.1)).mesh(0.05).translate(y=-1)
    lifted = np.stack([np.eye(4), np.eye(4)]).astype(np.float32)
    lifted[1, 1, 3] = 0.3
    with headless_context():
        renderer, black = Renderer(), b.Material("black")
        plain, rest, posed = (
            draw(renderer, black, mesh, frame=frame, unlit=True, balls=balls)
            for frame, balls in ((None, False), (None, True), (Frame(skin=lifted), True))
        )

    def is_yellow(picture, x, y):  # the picture shows one square metre in 120 pixels
        red, green, blue, _ = picture[round(60 - 120 * y), round(60 + 120 * x)]
        return red > 150 and green > 130 and blue < 100

    assert not plain[..., :3].any()
    assert [is_yellow(rest, 0, y) for y in (0.3, 0.2, -0.3)] == [True, False, True]
    assert [is_yellow(picture, 0.35, y) for picture in (rest, posed) for y in (0.1, 0.4)] == [True, False, False, True]
    hatched = rest[52:57, 18:30]
    assert 0.2 < ((hatched[..., 0] > 120) & (hatched[..., 1] < 70)).mean() < 0.6
    assert rest[60, 70, 2] > 120  # a blue link
