import numpy as np
import pytest
from numpy.testing import assert_allclose

from builder_api.core.errors import ScriptError
from builder_api.formats import obj
from tests.files.support import facing, png

POINTS = "v 0 0 0\nv 1.5 0 0\nv 1.5 2 0\nv 0 2 0\n"
CLEAN = f"mtllib a.mtl\n{POINTS}vt 0 0\nvt 1 0.25\nvn 0 0 1\no wall\nusemtl red brick\nf 1/1/1 2/2/1 3/2/1 4/1/1\n"
MTL = "newmtl red brick\nKd 1 0.5 0\n"
FOLD = "v 0 0 0\nv 0 1 0\nv 1 0 0\nv 0 0 1\n{}\nf 1 3 2\n{}\nf 1 2 4\n"  # two faces at a right angle

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "local comments": lambda text: (
        "# Größe C:\\Modelle\\\n".encode("cp1252") + "# 狼\n".encode("shift_jis") + text.encode()
    ),
    "tabs and indents": lambda text: text.replace("\nv ", "\n  v\t ").replace("\n", " \n\n"),
    "no last newline": str.rstrip,
    "comments after numbers": lambda text: text.replace(" 0\n", " 0 # x 1\n").replace("/1\n", "/1# 9\n"),
    "exponents": lambda text: text.replace("1.5", "+15.0E-001").replace("0.25", ".25"),
    "decimal commas": lambda text: text.replace("1.5", "1,5").replace("0.5", "0,5").replace("0.25", "0,25"),
    "continued lines": lambda text: text.replace(" 3/2/1", " \\\r\n3/2/1").replace("1.5 2", "1.5 \\\n 2"),
    "negative indices": lambda text: text.replace("1/1/1 2/2/1 3/2/1 4/1/1", "-4/-2/-1 -3/-1/-1 -2/-1/-1 -1/-2/-1"),
    "weights and third uvs": lambda text: text.replace("v 0 2 0", "v 0 2 0 1").replace("0.25", "0.25 0"),
    "strays": lambda text: text.replace("o wall", "v 9 9 9\nl 1 5\nvp 1 2\nf 1 5\no wall"),
    "unusable normals": lambda text: text.replace("vn 0 0 1", "vn -1.#IND00 nan 1.#QNAN"),
}


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_files_as_people_save_them(folder, saved):
    folder.write("A.MTL", saved(MTL))
    mesh = folder.load("a.OBJ", saved(CLEAN))
    assert mesh.positions[mesh.triangles].tolist() == [
        [[0, 0, 0], [1.5, 0, 0], [1.5, 2, 0]],
        [[0, 0, 0], [1.5, 2, 0], [0, 2, 0]],
    ]
    assert mesh.uvs[mesh.triangles[0]].tolist() == [[0, 1], [1, 0.75], [1, 0.75]]
    assert mesh.normals.tolist() == [[0, 0, 1]] * 4
    assert [(s.name, s.slot, s.count) for s in mesh.submeshes] == [("wall", "red brick", 2)]
    assert (mesh.materials[0][1].color, mesh.colors, folder.warnings) == ((1, 0.5, 0, 1), None, [])


def test_numbers_are_read_to_the_last_bit():
    numbers = (np.random.default_rng(3).normal(size=(500, 3)) * 10.0 ** np.arange(-12, 13, 0.05)[:, None]).astype("f4")
    for form in ("%.9g", "%.25f", "%.17e"):
        text = "".join(f"v {form} {form} {form}\n" % tuple(row) for row in numbers.tolist())
        assert (obj.parse(text.encode())[0].points == numbers).all()


def test_the_parser_keeps_the_order_of_points_across_seams():
    polygons, _ = obj.parse(f"{POINTS}vt 0 0\nvt 1 1\nf 4/1 2/1 3/1\nf 1/2 2/2 4/2\n".encode())
    mesh, corners = polygons.split()
    assert polygons.points[:, 0].tolist() == [0, 1.5, 1.5, 0]
    assert polygons.corners[corners].tolist() == [3, 1, 2, 0, 1, 3]
    assert (mesh.positions == polygons.points[polygons.corners[corners]]).all()


def test_a_concave_polygon_is_filled_inside_its_outline(folder):
    outline = [(3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3), (0, 0)]
    mesh = folder.load("u.obj", "".join(f"v {x} 0 {-z}\n" for x, z in outline) + "f 1 2 3 4 5 6 7 8\n")
    assert len(mesh.triangles) == 6
    assert (facing(mesh)[:, 1] >= 0).all() and facing(mesh)[:, 1].sum() / 2 == 7


@pytest.mark.parametrize(
    ("first", "second", "vertices"), [("s 1", "", 4), ("s on", "", 4), ("s 1", "s 2", 6), ("s off", "", 6), ("", "", 6)]
)
def test_smoothing_groups(folder, first, second, vertices):
    mesh = folder.load("fold.obj", FOLD.format(first, second))
    assert len(mesh.positions) == vertices
    assert_allclose(
        mesh.normals[mesh.triangles[0, 0]], (0.70711, 0, 0.70711) if vertices == 4 else (0, 0, 1), atol=1e-5
    )


@pytest.mark.parametrize("color", ["1 0.50196 0", "255 128 0"])
def test_vertex_colours_show_as_written(folder, color):
    mesh = folder.load("a.obj", f"v 0 0 0 {color}\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert_allclose(mesh.colors, [(1, 0.21586, 0, 1), (1, 1, 1, 1), (1, 1, 1, 1)], atol=1e-5)
    assert mesh.materials[0][1].color == (1, 1, 1, 1)


def material(folder, lines):
    folder.write("a.mtl", lines)
    return folder.load("a.obj", CLEAN).materials[0][1]


def test_numbers_of_a_material(folder):
    found = material(folder, MTL + "Ns 250\nKs 0.25 0.25 0.25\nKe 0 1 0\nTr 0.25\nPm 0.5\n")
    assert (found.color, found.roughness, found.specular, found.metal) == ((1, 0.5, 0, 0.75), 0.5, 0.5, 0.5)
    assert found.emissive == (0, 1, 0, 1)
    assert material(folder, MTL + "Ns 250\nPr 0.1\nd 1\nTr 1\n").roughness == 0.1
    assert material(folder, "# Blender 4.1 MTL File\n" + MTL).color == pytest.approx((1, 0.73536, 0, 1), abs=1e-5)


def test_maps_and_their_options(folder):
    folder.write("maps/Old Brick.png", png([[(10, 20, 30)]]))
    folder.write("holes.tga", png([[0, 255]], "TGA"))
    folder.write("slope.png", png([[0, 60, 120, 180]] * 4))
    found = material(
        folder,
        MTL + "map_Kd -s 2 4 1 -o 0.5 0.25 -clamp on .\\MAPS\\old brick.PNG\nmap_d C:\\Users\\Jo\\Desktop\\holes.tga\n"
        'map_Pr -imfchan g "maps/Old Brick.png"\nbump -bm 0.5 slope.png\nmap_Ke /home/jo/maps/Old Brick.png\n',
    )
    assert folder.warnings == []
    assert found.color.stored.tolist() == [[[10, 20, 30, 0], [10, 20, 30, 255]]]
    assert (found.color.sampler.matrix, found.color.sampler.address_u) == ((2, 0, 0.5, 0, 4, -3.25), "clamp")
    assert (found.tint, found.roughness.stored.tolist()) == ((1, 0.5, 0, 1), [[[20]]])
    red, _, blue, _ = found.normal.rgba8[1, 1]
    assert red < 127 and blue > 200


def test_what_is_missing_is_a_warning_each_time_until_it_is_there(folder):
    for _ in range(2):
        assert len(folder.load("a.obj", CLEAN).triangles) == 2
        assert ["a.obj" in text and '"a.mtl"' in text for text in folder.warnings] == [True]
    assert material(folder, MTL + "map_Kd brick.png\n").color == (1, 0.5, 0, 1)
    assert ['"brick.png"' in text for text in folder.warnings] == [True]
    for red in (5, 6):
        folder.write("Brick.png", png([[(red, 0, 0)]]))
        assert folder.load("a.obj").materials[0][1].color.stored[0, 0, 0] == red
        assert folder.warnings == []
    folder.write("Brick.png", png([[0]], "BMP"))
    folder.load("a.obj")
    assert "Brick.png is not a PNG" in folder.warnings[0]
    folder.write("Brick.png", png(np.random.default_rng(0).integers(0, 255, (30, 30)))[:200])
    with pytest.raises(ScriptError, match=r"Brick\.png is damaged or cut short"):
        folder.load("a.obj")


def test_a_companion_outside_the_root_is_not_read(folder):
    (folder.root.parent / "secret.png").write_bytes(png([[9]]))
    assert material(folder, MTL + "map_Kd ../secret.png\n").maps == {}
    assert "outside the media root" in folder.warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (POINTS, "no faces"),
        (POINTS + "v 1 2\nf 1 2 3\n", 'Line 5, "v 1 2", has too few numbers'),
        (POINTS + "v 1 2 x\nf 1 2 3\n", "Line 5.*not a finite number"),
        (POINTS + "f 1 2 5\n", "Line 5.*not there"),
        (POINTS + "f 1 2 -5\n", "Line 5.*not there"),
        (POINTS + "f 0 1 2\n", "Line 5.*not there"),
        (POINTS + "f 1 2 99999999999999999999999\n", "Line 5.*not there"),
        (POINTS + "f 1 2 three\n", "Line 5.*vertex/uv/normal"),
        (POINTS + "f 1 2 3\nf 1 2", "Line 6.*cut short"),
        (POINTS + "f 1 2 3\nv 1 2 3.1", "Line 6.*cut short"),
        (CLEAN[:-5], "cut short"),
        ("", "empty"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(folder, text, cause):
    with pytest.raises(ScriptError, match=f"a.obj .*{cause}"):
        folder.load("a.obj", text)
