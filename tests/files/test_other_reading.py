"""PLY, STL, 3D Studio ASC and 16-bit PNG; and any format, damaged."""

import struct
import zlib

import numpy as np
import pytest
from numpy.testing import assert_allclose

import builder_api as b
from builder_api.core.errors import ScriptError
from tests.files.support import TRIANGLE, Gltf, facing, png
from tests.files.test_obj_reading import CLEAN

HOUSE = [(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0), (1, 3, 0)]
TEXT_STL = "solid left wing\n facet normal nan 0 0\n  outer loop\n{}  endloop\n endfacet\nendsolid left wing\n".format(
    "".join(f"   vertex {x}.0e+00 {y} {z}\n" for x, y, z in TRIANGLE)
)
ASC = """Ambient light color: Red=0.3 Green=0.3 Blue=0.3

Named object: "Tür"
Tri-mesh, Vertices: 4     Faces: 2
Mapped
Vertex list:
Vertex 0:  X: 0     Y: 0     Z: 0     U: 0     V: 0.25
Vertex 1:  X:0 Y:0 Z:3 U:0 V:1

                                     Page 1
\f
Vertex 2:  X: 1     Y: -0     Z: 0     U: 1     V: 0
Vertex 3:  X: 0     Y: -2     Z: 0     U: 1     V: 0
Face list:
Face 0:    A:0 B:2 C:1 AB:1 BC:1 CA:1
Material:"OAK"
Smoothing:  1, 32
Face 1:    A:0 B:1 C:3 AB:1 BC:1 CA:1
                                     Page 2
Material:"r255g0b51a0"
Smoothing:  32

Named object: "Light01"
Direct light
Position:  X:-25 Y:-46 Z:60
"""


def ply(encoding, *elements, comment="comment made for a test"):
    """An element is its name, its properties, and each row's struct codes and numbers."""
    lines = ["ply", f"format {encoding} 1.0", comment]
    for name, properties, rows in elements:
        lines += [f"element {name} {len(rows)}", *(f"property {kind}" for kind in properties.split(", "))]
    order = ">" if "big" in encoding else "<"
    body = (
        (" ".join(map(str, row)) + "\r\n").encode() if encoding == "ascii" else struct.pack(order + codes, *row)
        for *_, rows in elements
        for codes, *row in rows
    )
    return "\r\n".join([*lines, "end_header", ""]).encode() + b"".join(body)


def house(encoding):
    vertex = "float x, double y, short z, uchar red, uchar green, uchar blue, float32 s, float32 t"
    return ply(
        encoding,
        ("vertex", vertex, [("fdhBBBff", *point, 255, 128, 0, 0.5, 0.25) for point in HOUSE]),
        ("edge", "int a, list uchar short b", [("iBhh", 1, 2, 3, 4)]),
        ("face", "uchar flags, list ushort uint vertex_indices", [("BH4I", 7, 4, 0, 1, 2, 3), ("BH3I", 7, 3, 3, 2, 4)]),
    )


def binary_stl(header=b"solid, as some programs write"):
    return header.ljust(80) + struct.pack("<I12fH", 1, 0, 0, 0, *np.ravel(TRIANGLE), 0)


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_ply(folder, encoding):
    mesh = folder.load("a.PLY", house(encoding))
    assert_allclose(mesh.positions, HOUSE)
    assert_allclose(facing(mesh), [(0, 0, 4), (0, 0, 4), (0, 0, 2)])
    assert_allclose(mesh.colors, [(1, 0.21586, 0, 1)] * 5, atol=1e-5)
    assert_allclose(mesh.uvs, [(0.5, 0.75)] * 5)


def test_ply_with_a_texture_and_colours_by_face(folder):
    folder.write("scan 1.png", png([[7]]))
    points = ("vertex", "float x, float y, float z", [("fff", *point) for point in HOUSE])
    face = "list uchar int vertex_index, list uchar float texcoord, float red, float green, float blue"
    rows = [("", 3, 0, 1, 2, 6, 0, 0, 1, 0, 1, 1, 1, 0, 0), ("", 3, 0, 2, 3, 0, 0, 0, 1)]
    mesh = folder.load("a.ply", ply("ascii", points, ("face", face, rows), comment="comment TextureFile scan 1.png"))
    assert mesh.uvs[mesh.triangles[0]].tolist() == [[0, 1], [1, 1], [1, 0]]
    assert_allclose(mesh.colors[mesh.triangles[:, 0]], [(1, 0, 0, 1), (0, 0, 1, 1)], atol=1e-6)
    assert mesh.materials[0][1].color.stored.tolist() == [[[7]]]


def test_ply_strips_and_point_clouds(folder):
    points = ("vertex", "float x, float y, float z", [("fff", *point) for point in HOUSE])
    strips = ("tristrips", "list int int vertex_indices", [("9i", 8, 0, 1, 3, 2, -1, 3, 2, 4)])
    assert_allclose(facing(folder.load("a.ply", ply("binary_little_endian", points, strips)))[:, 2], [4, 4, 2])
    with pytest.raises(ScriptError, match=r"a\.ply .*no faces"):
        folder.load("a.ply", ply("ascii", points))


@pytest.mark.parametrize(
    "content",
    [binary_stl(), binary_stl() + b"\r\n", TEXT_STL, TEXT_STL.upper().replace("\n", "\r\n"), TEXT_STL.encode("utf-16")],
    ids=["binary", "padded", "text", "capitals", "utf-16"],
)
def test_stl(folder, content):
    mesh = folder.load("a.STL", content)
    assert_allclose(mesh.positions[mesh.triangles[0]], TRIANGLE)
    assert_allclose(mesh.normals, [(0, 0, 1)] * 3)


def test_each_solid_of_an_stl_is_a_submesh(folder):
    mesh = folder.load("a.stl", TEXT_STL + TEXT_STL.replace("left", "Right"))
    assert [(submesh.name, submesh.count) for submesh in mesh.submeshes] == [("left wing", 1), ("Right wing", 1)]


def test_asc(folder):
    mesh = folder.load("A.ASC", ASC.replace("\n", "\r\n").encode("cp1252"))
    assert mesh.bounds == ((0, 0, 0), (1, 3, 2))
    assert [(s.name, s.slot) for s in mesh.submeshes] == [("Tür", "OAK"), ("Tür", "r255g0b51a0")]
    assert dict(mesh.materials)["r255g0b51a0"].color == (1, 0, 0.2, 1)
    corner = mesh.triangles[0, 0]
    assert mesh.uvs[corner].tolist() == [0, 0.75]
    assert_allclose(mesh.normals[corner], (0.70711, 0, 0.70711), atol=1e-5)
    undefined = folder.load("a.asc", ASC.replace("U: 1 ", "U: 1.#QNAN "))
    assert undefined.uvs[:, 0].max() == 0
    apart = folder.load("a.asc", ASC.replace("Smoothing:  32", "Smoothing:  2"))
    assert_allclose(apart.normals[apart.triangles[:, 0]], [(0, 0, 1), (1, 0, 0)])


def test_each_face_of_an_asc_has_its_own_material_in_each_object(folder):
    def thing(name, *materials):
        lines = [f'Named object: "{name}"', f"Tri-mesh, Vertices: 3 Faces: {len(materials)}", 'Material:"stray"']
        lines += [f"vertex {i}:x:{x}y:{y}z:{z}" for i, (x, y, z) in enumerate(TRIANGLE)]
        return lines + ["Face 0: A:0B:1C:2AB:1" + f'\rMaterial:"{it}"' * bool(it) for it in materials]

    mesh = folder.load("a.asc", "\r".join(thing("a", "oak", "oak", "", "oak", "oaks") + thing("b", "", "oaks")))
    assert [(s.name, s.slot, s.count) for s in mesh.submeshes] == [
        *(("a", "oak", 2), ("a", "default", 1), ("a", "oak", 1), ("a", "oaks", 1)),
        *(("b", "default", 1), ("b", "oaks", 1)),
    ]


@pytest.mark.parametrize(
    ("old", "new", "line"), [("X: 1 ", "X: one ", 12), ("B:2", "B:2.5", 15), ("Z:3", "", 8), ("Faces: 2", "", 4)]
)
def test_a_damaged_line_of_an_asc_is_named(folder, old, new, line):
    with pytest.raises(ScriptError, match=rf"a\.asc .* Line {line}, "):
        folder.load("a.asc", ASC.replace(old, new))


@pytest.mark.parametrize(("color_type", "width"), [(0, 1), (4, 2), (2, 3), (6, 4)])
def test_a_16_bit_png_keeps_every_bit(folder, color_type, width):
    pixels = np.random.default_rng(width).integers(0, 65536, (5, 7, width), np.uint16)
    rows = pixels.astype(">u2").view(np.uint8).reshape(5, -1)
    filtered = np.hstack([np.full((5, 1), 2, np.uint8), np.diff(rows, axis=0, prepend=np.uint8(0))])  # "up"
    chunks = [
        b"IHDR" + struct.pack(">IIBBxxx", 7, 5, 16, color_type),
        b"IDAT" + zlib.compress(filtered.tobytes()),
        b"IEND",
    ]
    data = b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    assert (folder.load("a.png", b"\x89PNG\r\n\x1a\n" + data, b.load_texture).stored == pixels).all()


def rich_gltf():
    file = Gltf()
    material = file.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": file.texture([[1]])}})
    skin = {"JOINTS_0": file.rows([(0, 0, 0, 0)] * 3, "u1"), "WEIGHTS_0": file.rows([(1, 0, 0, 0)] * 3)}
    morphs = [{"POSITION": file.rows(TRIANGLE)}]
    mesh = file.mesh(attributes=skin, material=material, targets=morphs, indices=file.rows([0, 1, 2], "u1"))
    file["nodes"], file["skins"] = [{"mesh": mesh, "skin": 0}, {"scale": [1, 2, 3]}], [{"joints": [1]}]
    file.animate(1, "translation", [0, 1], [(0, 0, 0), (1, 1, 1)])
    file.animate(0, "weights", [0, 1], [0, 1, 0, 1, 0, 1], "CUBICSPLINE")
    return file


# Each with the place up to which a cut must be noticed. Nothing tells where an OBJ should have ended.
WHOLE = {
    "a.glb": (rich_gltf().glb(), None),
    "a.gltf": (rich_gltf().text().encode(), None),
    "a.obj": (CLEAN.encode(), CLEAN.index(" 3/2/1") + 5),
    "text.ply": (house("ascii"), -2),
    "binary.ply": (house("binary_big_endian"), None),
    "text.stl": (TEXT_STL.encode(), TEXT_STL.index("endsolid") + 7),
    "binary.stl": (binary_stl(), None),
    "a.asc": (ASC.encode(), ASC.index("C:3") + 3),
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_file_cut_anywhere_is_an_error_that_names_it(folder, name):
    data, end = WHOLE[name]
    for length in range(len(data[:end])):
        with pytest.raises(ScriptError, match=f"^{name} cannot be loaded. [A-Z]"):
            folder.load(name, data[:length])


@pytest.mark.parametrize("name", WHOLE)
def test_a_damaged_file_loads_or_is_an_error_that_names_it(folder, name):
    random, original = np.random.default_rng(7), WHOLE[name][0]
    digits = [place for place, byte in enumerate(original) if chr(byte).isdigit()]
    for attempt in range(400):
        data = bytearray(original)
        if attempt % 2 and digits:  # most other changes to text are mere syntax errors
            data[random.choice(digits)] = random.choice(list(b"0123456789-"))
        else:
            data[random.integers(len(data))] = random.integers(256)
        try:
            folder.load(name, bytes(data))
            folder.clips(name)
        except ScriptError as error:
            assert str(error).startswith(f"{name} cannot be loaded.")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.ply", house("binary_little_endian").replace(b"vertex 5", b"vertex 4000000000")),
        ("a.asc", ASC.replace("Faces: 2", "Faces: 4000000000")),
    ],
    ids=["ply", "asc"],
)
def test_limits_come_before_allocating(folder, name, data):
    with pytest.raises(ScriptError, match="the limit is"):
        folder.load(name, data)


def test_an_unknown_ending_lists_the_known_ones(folder):
    with pytest.raises(ScriptError, match=r"a\.fbx.*\.glb, \.gltf, \.obj"):
        folder.load("a.fbx", "x")
