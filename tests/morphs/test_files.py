"""Bases and targets from files."""

import gzip
import json

import numpy as np
import pytest

import builder_api as b
from builder_api.core.errors import ScriptError
from builder_api.formats import obj as obj_reader
from builder_api.script.files import serving
from tests.files.support import CORPUS, Folder
from tests.morphs.support import FACES, POINTS, asc, nose_of, obj, ply
from tests.support import is_closed

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="The corpus is not here.")
NOSE = "# by hand\n0 0 0 2\n3 0 0 0\n"


@pytest.mark.parametrize(("suffix", "model"), [("obj", obj), ("ASC", asc), ("ply", ply)])
@pytest.mark.parametrize("weight", [-0.25, 1.5])
def test_models_and_offsets_apply_in_the_files_own_order(head, suffix, model, weight):
    base = head.write(f"base.{suffix}", model())
    targets = {"copy": head.write(f"nose.{suffix}", model(3)), "listed": head.write("nose.target", NOSE)}
    morpher = b.morpher(base, targets | {"made": b.load_mesh(base).scale(1, 1, 3)})
    assert len(morpher.base.positions) > len(POINTS)
    for name in morpher.names:
        assert nose_of(mesh := morpher.apply({name: weight})) == 1 + 2 * weight
        assert is_closed(mesh)


def test_normals_agree_across_uv_seams_and_are_those_of_the_new_shape(head):
    mesh = b.morpher("head/base.obj", {"aside": head.write("a.target", "0 1 0 0\n")}).apply({"aside": 1})
    tips = mesh.normals[mesh.positions[:, 2] == 1]
    np.testing.assert_allclose(tips, [(0, 0, 1)] * 4, atol=1e-6)  # the sides of any pyramid add up to its floor


def test_faces_may_be_listed_in_another_order_and_from_another_corner(head):
    path = head.write("nose.obj", obj(2, faces=[(*face[1:], face[0]) for face in reversed(FACES)]))
    assert nose_of(b.morpher("head/base.obj", {"nose": path}).apply({"nose": 1})) == 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("n.target.gz", gzip.compress(NOSE.encode())),
        ("n.target", gzip.compress(NOSE.encode())),
        ("n.TARGET", NOSE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("n.target", NOSE.replace("\n", "\r").encode("utf-16")),
        ("n.target", "\n\n  0\t-0\t.0\t2,0 # the tip, größer"),
    ],
    ids=range(5),
)
def test_a_target_is_read_however_it_was_saved(head, name, content):
    head.write(f"head/{name}", content)
    assert nose_of(b.morpher("head/base.obj", "head").apply({"n": 1})) == 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "n.obj",
            obj(points=[*POINTS, (9, 9, 9)]),
            'head/n.obj has 6 vertices but base.obj has 5. Export both with "keep',
        ),
        ("n.obj", obj(faces=[(4, 3, 2, 0), *FACES[1:]]), "head/n.obj has the 5 vertices of base.obj, but other faces"),
        ("n.obj", obj(faces=[]), "but other faces"),
        ("n.obj", "", "head/n.obj cannot be loaded. The file is empty"),
        ("n.target", "5 0 0 1\n", "head/n.target needs at least 6 vertices but base.obj has 5"),
        ("n.target", "# one\n0 0 1\n1 0 0 1 1\n", 'head/n.target cannot be loaded. Line 2, "0 0 1",'),
        ("n.target", "0 0 0 1\n-1 0 0 1\n", "Line 2"),
        ("n.target", "0.5 0 0 1\n", "Line 1"),
        ("n.target", "0 0 nan 1\n", "Line 1"),
        ("n.target", "0 0 0 1e30\n", "too large"),
        ("n.target.gz", gzip.compress(NOSE.encode())[:-9], "cut short or damaged"),
        ("n.target.gz", gzip.compress(b" " * 2**21), "too much for a target of this base"),
    ],
    ids=range(12),
)
def test_a_wrong_target_is_refused(head, name, content, message):
    head.write(f"head/{name}", content)
    with pytest.raises(ScriptError, match=message):
        b.morpher("head/base.obj", "head")


def test_two_files_of_one_name_are_refused(head):
    head.write("head/n.obj", obj()), head.write("head/n.target", NOSE)
    with pytest.raises(ScriptError, match=r"head/n\.obj and head/n\.target would both be"):
        b.morpher("head/base.obj", "head")


def test_files_are_parsed_again_only_when_they_change(head, monkeypatch):
    head.write("head/n.obj", obj(2))
    b.morpher("head/base.obj", "head")
    with monkeypatch.context() as patched:
        patched.delattr(obj_reader, "parse")
        assert nose_of(b.morpher("head/base.obj", "head").apply({"n": 1})) == 2
    head.write("head/n.obj", obj(4))
    assert nose_of(b.morpher("head/base.obj", "head").apply({"n": 1})) == 4


def test_smooth_drops_flat_shading(head):
    flat = head.write("flat.obj", obj().replace("s 1", "s off"))
    mesh = b.morpher(flat, {"n": head.write("n.target", NOSE)}, smooth=True).apply({"n": 1})
    assert nose_of(mesh) == 3
    np.testing.assert_allclose(mesh.normals[mesh.positions[:, 2] == 3], [(0, 0, 1)] * 4, atol=1e-6)


@needs_corpus
def test_gltf_morphs_are_targets():
    path = "gltf/MorphStressTest/MorphStressTest.gltf"
    with serving(Folder(CORPUS)):
        loaded, morpher = b.load_mesh(path), b.morpher(path)
        by_name = b.morpher(path, {(name := morpher.names[2]): path})
    expected = loaded.morphed({name: 1.5}).positions
    assert len(morpher.names) == 8
    assert not np.allclose(expected, loaded.positions)
    for either in (morpher, by_name):
        np.testing.assert_allclose(either.apply({name: 1.5}).positions, expected, atol=1e-5)


@needs_corpus
def test_the_makehuman_base_takes_all_its_targets():
    manifest = json.loads((CORPUS / "manifest.json").read_text())
    entries = [it for it in (manifest["files"] if isinstance(manifest, dict) else manifest) if it["kind"] == "target"]
    lines = [line.split() for line in (CORPUS / "makehuman/base.obj").read_text().splitlines()]
    points = np.array([line[1:] for line in lines if line[:1] == ["v"]], float)
    quads = np.array([[corner.split("/")[0] for corner in line[1:]] for line in lines if line[:1] == ["f"]], int) - 1
    with serving(Folder(CORPUS)):
        morpher = b.morpher("makehuman/base.obj", "makehuman/targets")
    assert len(entries) == len(morpher.names) == 24

    # Each quad gives two triangles in turn, so a vertex's point is the nearest of its own quad's four.
    corners, base = morpher.base.triangles.reshape(-1, 6), morpher.base.positions
    nearest = np.abs(base[corners][:, :, None] - points[quads][:, None]).sum(axis=3).argmin(axis=2)
    source = np.zeros(len(base), int)
    source[corners] = np.take_along_axis(quads, nearest, axis=1)

    expected, weights = points.copy(), {}
    for entry, weight in zip(entries, np.linspace(-0.5, 1.5, 24), strict=True):
        rows, name = np.loadtxt(CORPUS / entry["path"], ndmin=2), entry["path"].split("/")[-1].removesuffix(".target")
        expected[rows[:, 0].astype(int)] += weight * rows[:, 1:]
        weights[name] = weight
        distances = np.linalg.norm(morpher.apply({name: 1}).positions - base, axis=1)
        assert len(np.unique(source[distances > 0])) == entry["expected"]["moved_vertices"], name
        assert distances.max() == pytest.approx(entry["expected"]["max_displacement"], abs=1e-5), name
    np.testing.assert_allclose(morpher.apply(weights).positions, expected[source], atol=1e-5)
