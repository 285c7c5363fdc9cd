"""Exports and bare model files, through the library and the command line."""

import json

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from PIL import Image

from builder_api.core.color import to_linear
from builder_api.library import BuildError, GameObject, MediaLibrary
from builder_api.values.slots import materials_for
from builder_api.values.texture import Texture
from preview.model.export import ExportError, export
from tests.files.support import Folder, json_of, khronos_issues, png
from tests.files.test_obj_reading import CLEAN, MTL
from tests.files.test_other_reading import rich_gltf
from tests.support import SAMPLES, cube, mobs, script, until

SCRIPTS = sorted(
    path.relative_to(SAMPLES).as_posix()
    for path in SAMPLES.rglob("*.py")
    if "lib" not in path.relative_to(SAMPLES).parts
)
PAINTED = script("""
    def mesh():
        return b.combine([b.box(1, 1, 1).slot("wood"), b.box(1, 1, 1).slot("iron").translate(2)])
    def texture():
        bumps = b.solid(4, "#8080ff")
        return {"iron": "gray", "wood": b.Material(b.load_texture("oak.png"), normal=bumps, fluorescence=1)}
    def particles():
        return {}
""")


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    with MediaLibrary(SAMPLES.parent, tmp_path_factory.mktemp("samples")) as library:
        yield library


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_samples_glb_is_valid_and_another_reader_finds_the_same(name, samples, tmp_path):
    export(samples, name, {}, tmp_path / "a.glb")
    assert khronos_issues(tmp_path / "a.glb") == []
    mesh, scene = samples.build(name, "mesh"), trimesh.load_scene(tmp_path / "a.glb", process=False)
    materials = materials_for(mesh, samples.build(name, "texture"))
    assert sum(len(piece.faces) for piece in scene.dump()) == len(mesh.triangles)
    assert_allclose(scene.bounds, mesh.bounds, atol=1e-5)
    slots = np.repeat([s.slot for s in mesh.submeshes], [s.count for s in mesh.submeshes])
    for slot, ours in materials.items():
        pieces = [piece for piece in scene.geometry.values() if piece.visual.material.name == slot]
        triangles, theirs = mesh.triangles[slots == slot], pieces[0].visual.material
        corners = np.concatenate([piece.triangles for piece in pieces])
        assert_allclose(
            np.sort(corners.reshape(-1, 9), axis=0), np.sort(mesh.positions[triangles].reshape(-1, 9), axis=0)
        )
        if ours.layers:  # test_flattened_layers_look_the_same judges those
            continue
        factor = (255,) * 4 if theirs.baseColorFactor is None else theirs.baseColorFactor
        assert_allclose(factor, np.multiply(ours.color_factor, 255), atol=1)
        if isinstance(ours.color, Texture) and not ours.color.sampler.has_border:
            assert (np.asarray(theirs.baseColorTexture.convert("RGBA")) == ours.color.rgba8).all()
        if mesh.colors is not None:
            found = np.concatenate([piece.visual.vertex_attributes["color"][piece.faces] for piece in pieces])
            assert_allclose(
                found.mean(axis=(0, 1), dtype=float), mesh.colors[triangles].mean(axis=(0, 1), dtype=float), atol=1e-4
            )


def test_flattened_layers_look_the_same(media, tmp_path):
    source = media.write(
        script("""
        def mesh():
            return b.box(1, 1, 1)
        def texture():
            tattoo = b.solid(32, "blue").mapped(repeat=2, offset=(0.25, 0.25), address="border")
            return b.Material("orange", unlit=True).with_layer(tattoo).with_layer("#00ff0040")
        """)
    )
    assert mobs("export", source, "-o", tmp_path / "a.glb").returncode == 0
    assert khronos_issues(tmp_path / "a.glb") == []
    pictures = []
    for subject in (source, tmp_path / "a.glb"):
        assert mobs("render", subject, "-o", tmp_path / "a.png", "--size", "128").returncode == 0
        pictures.append(np.asarray(Image.open(tmp_path / "a.png"), float))
    assert pictures[0][..., 2].max() > 150
    assert np.abs(pictures[0] - pictures[1]).mean() < 1.5


def test_grey_is_the_same_grey_in_every_format(media, library, tmp_path):
    media.write(cube(color="#808080"))
    for name in ("a.glb", "a.obj", "a.PNG"):
        export(library, "thing.py", {}, tmp_path / name)
    (material,) = json_of(tmp_path / "a.glb")["materials"]
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == pytest.approx([0.216, 0.216, 0.216, 1], abs=5e-4)
    assert "KHR_materials_unlit" in material["extensions"]
    assert Image.open(tmp_path / "a.PNG").convert("RGB").getpixel((0, 0)) == (128, 128, 128)
    other = trimesh.load_mesh(tmp_path / "a.obj")
    assert (len(other.faces), other.bounds.tolist()) == (12, [[-0.5] * 3, [0.5] * 3])
    assert other.visual.material.diffuse[:3].tolist() == [128] * 3
    assert to_linear(Folder(tmp_path).load("a.obj").materials[0][1].color)[0] == pytest.approx(0.216, abs=5e-4)


def test_a_layer_that_loses_its_own_shine_is_named(media, library, tmp_path):
    media.write(
        script("""
        def mesh():
            return b.box(1, 1, 1).slot("skin")
        def texture():
            return b.Material("tan").with_layer(b.Material("#00ff0080", fluorescence=1))
    """)
    )
    (loss,) = export(library, "thing.py", {}, tmp_path / "a.glb")
    assert '"skin"' in loss and "fluorescence" in loss


def test_each_format_says_what_it_could_not_carry(media, tmp_path):
    media.paint("oak.png", "peru")
    source, out = media.write(PAINTED), tmp_path / "new/folder"
    notes = {name: mobs("export", source, "-o", out / name) for name in ("a.glb", "a.obj", "a.png")}
    assert [done.returncode for done in notes.values()] == [0, 0, 0]
    for name in ("a.glb", "a.obj"):
        assert "fluorescence" in notes[name].stderr and "particles" in notes[name].stderr
    assert 'slot "wood"' in notes["a.png"].stderr and "a.wood.normal.png" in notes["a.png"].stderr
    files = {"a.glb", "a.obj", "a.mtl", "a_wood_color.png", "a_wood_normal.png", "a.png", "a.wood.normal.png"}
    assert {path.name for path in out.iterdir()} == files
    assert Image.open(out / "a.png").getpixel((0, 0)) == (205, 133, 63, 255)
    primitives = json_of(out / "a.glb")["meshes"][0]["primitives"]
    assert ["TANGENT" in primitive["attributes"] for primitive in primitives] == [True, False]


def test_icons_values_and_wrong_usage(media, tmp_path):
    source = media.write(
        script("""
        class Params(b.Params):
            shade = b.color("red")
        def icon(p):
            return b.solid(8, p.shade)
        """)
    )
    assert mobs("export", source, "-o", tmp_path / "a.png", "--part", "icon", "--set", "shade=lime").returncode == 0
    assert Image.open(tmp_path / "a.png").getpixel((0, 0)) == (0, 255, 0, 255)
    for arguments, status, words in (
        (["-o", "b.fbx"], 2, ".glb, .obj, .png"),
        (["-o", "b.obj", "--part", "icon"], 2, "It takes mesh"),
        (["-o", "b.glb", "--set", "shape=1"], 2, '"shade"'),
        (["-o", "b.glb"], 1, "no triangles"),
        (["-o", "a.png/b.png", "--part", "icon"], 1, "could not be written"),
    ):
        done = mobs("export", source, *arguments, cwd=tmp_path)
        assert (done.returncode, words in done.stderr, "Traceback" in done.stderr) == (status, True, False)
    assert not list(tmp_path.glob("b.*"))


def test_an_export_is_never_stale(media, library, tmp_path):
    target = tmp_path / "out/a.glb"
    for size in (1, 2):
        media.write(cube(size))
        export(library, "thing.py", {}, target)
        assert trimesh.load_scene(target).extents[0] == size
    before = target.read_bytes()
    media.write(cube("1 / 0"))
    with pytest.raises(BuildError, match="ZeroDivisionError"):
        export(library, "thing.py", {}, target)
    assert (target.read_bytes(), list(target.parent.iterdir())) == (before, [target])


def test_sources_and_other_peoples_files_are_not_overwritten(media, library, tmp_path):
    media.paint("oak.png", "peru")
    media.write(PAINTED)
    (tmp_path / "link.png").symlink_to(media.root / "oak.png")
    (tmp_path / "a.mtl").write_text("mine")
    for target, cause in (
        (media.root / "oak.png", "made from"),
        (tmp_path / "link.png", "made from"),
        (tmp_path / "a.obj", "in the way"),
    ):
        with pytest.raises(ExportError, match=cause):
            export(library, "thing.py", {}, target)
    assert (tmp_path / "a.mtl").read_text() == "mine" and not list(tmp_path.glob("a[._]*[jg]"))
    for _ in range(2):
        export(library, "thing.py", {}, tmp_path / "b.obj")
    done = mobs("export", tmp_path / "b.obj", "-o", tmp_path / "b.obj")
    assert (done.returncode, "made from" in done.stderr) == (1, True)


def test_parts_may_return_a_models_path(media, library):
    Folder(media.root).write("models/fox.glb", rich_gltf().glb())
    media.write('def mesh():\n  return "models/fox.glb"\ndef animations():\n  return "models/fox.glb"\n')
    assert len(library.build("thing.py", "mesh").triangles) == 1
    assert list(library.build("thing.py", "triggers")) == ["clip0", "clip1"]
    done = mobs("info", media.root / "models/fox.glb", "--json")
    assert (json.loads(done.stdout)["signals"], done.stderr) == (["clip0", "clip1"], "")


def test_a_bare_model_and_its_companions_are_watched(media):
    files = Folder(media.root)
    library, name = MediaLibrary.for_script(media.root / files.write("models/Größe 'x'.OBJ", CLEAN))
    with library:
        shown = library.request(GameObject(name), ["mesh", "texture"])
        assert shown.wait(60) and len(shown.mesh.triangles) == 2
        assert shown.report.status["mesh"].printed.startswith(f'warning: {name}: It loads without "a.mtl"')
        files.write("models/a.mtl", MTL + "map_Kd ../textures/x.png\n")
        until(lambda: "x.png" in shown.report.status["mesh"].printed)
        files.write("Textures/X.png", png([[(1, 2, 3)]]))
        until(lambda: shown.texture["red brick"].maps)
        files.write(name, CLEAN + "f 1 2 3\n")
        until(lambda: len(shown.mesh.triangles) == 3)
        files.write(name, CLEAN + "f 1 2 9\n")
        (error,) = until(lambda: shown.errors)
        assert (error.file, error.line, error.trace, library.path_of(name)) == (name, None, (), media.root / name)


def test_a_bad_model_fails_on_the_command_line(tmp_path):
    (tmp_path / "fox.glb").write_bytes(rich_gltf().glb()[:500])
    done = mobs("render", "fox.glb", "-o", "a.png", cwd=tmp_path)
    assert done.returncode == 1 and done.stderr.startswith("fox.glb: ") and done.stderr.count("cut short") == 1
