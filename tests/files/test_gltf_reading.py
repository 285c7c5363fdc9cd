import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from builder_api.core.errors import ScriptError
from tests.files.support import TRIANGLE, Gltf, facing, frame_of, png, posed

QUARTER_ABOUT_Z = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]
UVS = [(0, 0), (1, 0), (0, 1)]


def moved_by(x=0, y=0, z=0):
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]


def one_triangle():
    file = Gltf()
    file.add("nodes", mesh=file.mesh(indices=file.rows([0, 1, 2], "u2")))
    return file


def test_instances_are_placed_and_a_mirrored_one_still_faces_out(folder):
    file = Gltf()
    mesh = file.mesh(attributes={"NORMAL": file.rows([(0, 0, 2)] * 3)})
    file["nodes"] = [
        {"children": [1, 2], "matrix": moved_by(z=5)},
        {"mesh": mesh, "name": "turned", "rotation": QUARTER_ABOUT_Z},
        {"mesh": mesh, "name": "mirrored", "scale": [-2, 1, 1]},
        {"mesh": mesh, "name": "in no scene", "translation": [100, 0, 0]},
        {"name": "muzzle", "translation": [1, 2, 3]},
    ]
    file["scenes"] = [{"nodes": [0, 4]}]
    loaded = folder.load("a.glb", file.glb())
    assert [submesh.name for submesh in loaded.submeshes] == ["turned", "mirrored"]
    assert_allclose(loaded.bounds, [(-2, 0, 5), (0, 1, 5)], atol=1e-6)
    assert (facing(loaded)[:, 2] > 0).all() and (loaded.normals[:, 2] > 0.999).all()
    assert [(point.name, point.position) for point in loaded.attachments] == [("muzzle", (1, 2, 3))]


def test_gpu_instances(folder):
    file = one_triangle()
    copies = {
        "attributes": {"TRANSLATION": file.rows([(0, 0, 0), (0, 0, 4)]), "SCALE": file.rows([(1, 1, 1), (3, 3, 3)])}
    }
    file["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": copies}
    assert folder.load("a.glb", file.glb()).bounds == ((0, 0, 0), (3, 3, 4))


@pytest.mark.parametrize(
    ("mode", "points"),
    [
        (5, [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0), (0, 2, 0)]),
        (6, [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (-1, 1, 0)]),
    ],
)
def test_strips_and_fans(folder, mode, points):
    file = Gltf()
    file.mesh(points, mode=mode)
    assert_allclose(facing(folder.load("a.gltf", file.text())), [(0, 0, 1)] * 3)


def test_quantised_interleaved_and_sparse_accessors(folder):
    file = Gltf()
    rows = np.zeros(4, [("position", "i2", 4), ("color", "u1", 4)])
    rows["position"][:, :3], rows["color"] = (
        [(0, 0, 0), (32767, 0, 0), (0, 9, 0), (9999, 9999, 9999)],
        (255, 51, 0, 255),
    )
    common = {"bufferView": file.view(rows.tobytes(), byteStride=12), "count": 4, "normalized": True}
    changes = {
        "count": 1,
        "indices": {"bufferView": file.view(b"\2"), "componentType": 5121},
        "values": {"bufferView": file.view(np.array([0, -32768, 0], "i2").tobytes())},
    }
    attributes = {
        "POSITION": file.add("accessors", componentType=5122, type="VEC3", sparse=changes, **common),
        "COLOR_0": file.add("accessors", componentType=5121, type="VEC4", byteOffset=8, **common),
        "TEXCOORD_1": file.rows([(0, 65535)] * 4, "u2", normalized=True),
    }
    file.add("meshes", primitives=[{"attributes": attributes, "indices": file.rows([0, 1, 2], "u1")}])
    file["extensionsRequired"] = ["KHR_mesh_quantization"]
    mesh = folder.load("a.glb", file.glb())
    assert_allclose(mesh.positions, [(0, 0, 0), (1, 0, 0), (0, -1, 0)])
    assert_allclose(mesh.colors, [(1, 0.2, 0, 1)] * 3)
    assert_allclose(mesh.uvs2, [(0, 1)] * 3)


def test_a_material_with_every_map(folder):
    file = Gltf()
    sampler = file.add("samplers", magFilter=9728, wrapS=33071, wrapT=33648)
    picture = {"index": file.texture([[(255, 200, 100, 50)]], sampler=sampler)}
    placing = {"offset": [0.5, 0.25], "rotation": math.pi / 2, "scale": [2, 3], "texCoord": 2}
    material = file.add(
        "materials",
        name="hide",
        pbrMetallicRoughness={
            "baseColorFactor": [0.2158605, 1, 1, 0.5],
            "baseColorTexture": picture | {"extensions": {"KHR_texture_transform": placing}},
            "metallicRoughnessTexture": picture,
            "roughnessFactor": 0.5,
        },
        normalTexture=picture | {"scale": 0},
        occlusionTexture={"index": file.texture([[0]]), "strength": 0.6},
        emissiveTexture={"index": file.texture([[255]])},
        emissiveFactor=[0.5, 0.10793, 0],
        alphaMode="MASK",
        alphaCutoff=0.25,
        doubleSided=True,
        extensions={
            "KHR_materials_emissive_strength": {"emissiveStrength": 8},
            "KHR_materials_specular": {"specularTexture": picture},
            "KHR_materials_unlit": {},
        },
    )
    file.mesh(attributes={"TEXCOORD_0": file.rows(UVS), "TEXCOORD_2": file.rows([(7, 8)] * 3)}, material=material)
    mesh = folder.load("a.gltf", file.text())
    hide = dict(mesh.materials)["hide"]
    assert hide.tint == pytest.approx((128 / 255, 1, 1, 0.5), abs=1e-4)
    found = {name: texture.rgba8[0, 0].tolist() for name, texture in hide.maps.items()}
    assert [found[name][0] for name in ("roughness", "metal", "specular", "occlusion")] == [100, 100, 50, 102]
    assert (found["normal"], found["emissive"], hide.glow) == ([128, 128, 0, 255], [255, 128, 0, 255], 4)
    assert (hide.alpha, hide.cutoff, hide.double_sided, hide.unlit) == ("cutout", 0.25, True, True)
    how = hide.color.sampler
    assert (how.address_u, how.address_v, how.nearest, how.second_uvs) == ("clamp", "mirror", True, True)
    assert how.matrix == pytest.approx((0, 3, 0.5, -2, 0, 0.25))
    assert_allclose(mesh.uvs2, [(7, 8)] * 3)


def test_materials_of_one_name_keep_their_own_slots(folder):
    file = Gltf()
    for red in (0, 1):
        file.mesh(
            material=file.add("materials", name="paint", pbrMetallicRoughness={"baseColorFactor": [red, 0, 0, 1]})
        )
    materials = folder.load("a.glb", file.glb()).materials
    assert [(slot, material.color[0]) for slot, material in materials] == [("paint", 0), ("paint.2", 1)]


@pytest.mark.parametrize("name", ["twin", None])
def test_a_clip_moves_only_its_own_node_whatever_the_names(folder, name):
    file = Gltf()
    mesh = file.mesh()
    file["nodes"] = [
        {"name": name, "mesh": mesh},
        {"name": name, "children": [2], "translation": [0, 0, 5]},
        {"name": "twin.2", "mesh": mesh, "translation": [1, 0, 0]},
        {"name": name, "mesh": mesh, "translation": [0, 0, 9]},
    ]
    file.animate(0, "scale", [0, 1], [(1, 1, 1), (2, 2, 2)], "STEP")
    file.animate(1, "rotation", [0, 2], [(0, 0, 0, 1), (0, 0, 1, 0)])
    loaded, clips = folder.load("a.glb", file.glb()), folder.clips("a.glb")
    assert list(clips) == ["clip0", "clip1"]
    assert_allclose(posed(loaded, clips["clip0"], 0.9), loaded.positions)
    expected = [*TRIANGLE, (0, 1, 5), (0, 2, 5), (-1, 1, 5), (0, 0, 9), (1, 0, 9), (0, 1, 9)]
    assert_allclose(posed(loaded, clips["clip1"], 1), expected, atol=1e-6)


def test_a_node_hidden_at_rest_can_be_scaled_up(folder):
    file = one_triangle()
    file["nodes"][0]["scale"] = [0, 0, 0]
    file.animate(0, "scale", [0, 1], [(0, 0, 0), (1, 1, 1)])
    assert_allclose(posed(folder.load("a.glb", file.glb()), folder.clips("a.glb")["clip0"], 1), TRIANGLE, atol=1e-5)


def test_a_spline_follows_its_tangents(folder):
    file = one_triangle()
    # x = t³ over two seconds, which has the slopes 0 and 12.
    keys = [(9, 9, 9), (0, 0, 0), (0, 0, 0), (12, 0, 0), (8, 0, 0), (9, 9, 9)]
    file.animate(0, "translation", [0, 2], keys, "CUBICSPLINE")
    (channel,) = folder.clips(folder.write("a.glb", file.glb()))["clip0"].channels
    for time in (0.3, 1, 1.77, 2):
        assert channel.at(time)[0] == pytest.approx(time**3, abs=2e-3)


def test_repeated_key_times_are_a_jump(folder):
    file = one_triangle()
    file.animate(0, "translation", [0, 1, 1, 2], [(0, 0, 0), (1, 0, 0), (5, 0, 0), (6, 0, 0)], name="hop")
    file.animate(0, "translation", [0], [(0, 0, 0)], name="hop")
    clips = folder.clips(folder.write("a.glb", file.glb()))
    assert list(clips) == ["hop", "hop.2"]
    assert [clips["hop"].channels[0].at(time)[0] for time in (0.5, 1.5)] == pytest.approx([0.5, 5.5])


def test_two_skins_that_bound_one_joint_differently(folder):
    file = Gltf()
    skinned = {"JOINTS_0": file.rows([(0, 0, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0)], "u1")}
    skinned["WEIGHTS_0"] = file.rows([(255, 0, 0, 0), (255, 0, 0, 0), (51, 51, 0, 0)], "u1", normalized=True)
    mesh = file.mesh(attributes=skinned)
    file["nodes"] = [
        {"name": "hip", "children": [1], "translation": [0, 0, 1]},
        {"name": "knee", "matrix": moved_by(x=1)},
        {"mesh": mesh, "skin": 0, "translation": [50, 50, 50]},  # which glTF says to ignore
        {"mesh": mesh, "skin": 1},
    ]
    file["skins"] = [{"joints": [0, 1], "inverseBindMatrices": file.rows([moved_by(), moved_by(x)])} for x in (-1, -3)]
    file.animate(1, "translation", [0, 1], [(1, 0, 0), (1, 4, 0)])
    loaded = folder.load("a.glb", file.glb())
    expected = [(0, 0, 1), (1, 4, 1), (0, 3, 1), (0, 0, 1), (-1, 4, 1), (-1, 3, 1)]
    assert_allclose(posed(loaded, folder.clips("a.glb")["clip0"], 1), expected, atol=1e-6)


def test_a_vertex_keeps_its_four_strongest_of_eight_joints(folder):
    file = Gltf()
    sets = {
        "JOINTS_0": (0, 1, 2, 3),
        "JOINTS_1": (4, 5, 0, 0),
        "WEIGHTS_0": (0.2, 0.1, 0.2, 0.1),
        "WEIGHTS_1": (0.2, 0.2, 0, 0),
    }
    mesh = file.mesh(
        attributes={name: file.rows([row] * 3, "u2" if "J" in name else "f4") for name, row in sets.items()}
    )
    file["nodes"], file["skins"] = [*[{}] * 6, {"mesh": mesh, "skin": 0}], [{"joints": list(range(6))}]
    loaded = folder.load("a.glb", file.glb())
    assert sorted(loaded.joints[0]) == [0, 2, 4, 5]
    assert_allclose(loaded.weights, 0.25)


def test_morphs_with_default_weights_and_their_own_clips(folder):
    file = Gltf()
    mesh = file.mesh(targets=[{"POSITION": file.rows([(0, 0, 0), (0, 0, 0), (0, 2, 0)])}])
    file["meshes"][mesh] |= {"weights": [0.5], "extras": {"targetNames": ["tall"]}}
    file["nodes"] = [{"mesh": mesh}, {"mesh": mesh, "scale": [1, 10, 1]}]
    file.animate(1, "weights", [0, 1], [0, 1])
    loaded, clip = folder.load("a.glb", file.glb()), folder.clips("a.glb")["clip0"]
    assert [morph.name for morph in loaded.morphs] == ["tall", "tall.2"]
    assert_allclose(loaded.positions[[2, 5], 1], [2, 20])
    assert_allclose(posed(loaded, clip, 1)[[2, 5], 1], [2, 30])
    assert dict(frame_of(loaded, clip, 0.75).morphs) == {"tall.2": 0.25}


def test_companions_are_found_however_they_are_spelt(folder):
    file = Gltf()
    texture = file.add("textures", source=file.add("images", uri="..\\textures\\Oak%20Wood.PNG"))
    file.mesh(material=file.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}}))
    folder.write("Textures/oak wood.png", png([[(1, 2, 3)]]))
    folder.write("models/100%25.bin", file.binary)
    mesh = folder.load("models/A.GLTF", b"\xef\xbb\xbf" + file.text("100%25.bin").encode())
    assert mesh.materials[0][1].color.stored.tolist() == [[[1, 2, 3]]]
    assert folder.warnings == []


def spoil(file, *path, to):
    for step in path[:-1]:
        file = file[step]
    file[path[-1]] = to


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["extensionsRequired"], ["KHR_draco_mesh_compression"], "needs the extension KHR_draco_mesh_compression"),
        (["asset", "version"], "1.0", "It is glTF 1.0"),
        (["nodes", 0, "mesh"], 7, "refers to mesh 7"),
        (["nodes", 0, "mesh"], -1, "not valid glTF"),
        (["nodes", 0, "children"], [0], "own ancestors"),
        (["accessors", 1, "count"], 2, "has the index 2"),
        (["accessors", 1, "count"], 4, "beyond the end"),
        (["accessors", 1, "type"], "VEC2", "unfit"),
        (["accessors", 0, "count"], 10**12, "limit is 10,000,000 triangles"),
        (["bufferViews", 0, "byteLength"], 10**6, "beyond the end"),
        (["meshes", 0, "primitives", 0, "mode"], 1, "no faces"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(folder, path, value, cause):
    file = one_triangle()
    spoil(file, *path, to=value)
    with pytest.raises(ScriptError, match=f"models/a.glb .*{cause}"):
        folder.load("models/a.glb", file.glb())


def test_a_missing_or_short_buffer_is_an_error(folder):
    file = one_triangle()
    with pytest.raises(ScriptError, match=r'a\.gltf .*needs "a\.bin"'):
        folder.load("a.gltf", file.text("a.bin"))
    folder.write("a.bin", file.binary[:-8])
    with pytest.raises(ScriptError, match=r"a\.bin is cut short"):
        folder.load("a.gltf")
