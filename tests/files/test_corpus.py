"""Other people's files, against values that other programs worked out. MOBS_CORPUS names their folder."""

import json

import numpy as np
import pytest

import builder_api as b
from builder_api.library import MediaLibrary
from builder_api.playback.references import doubts, mistakes
from preview.model.export import export
from tests.files.support import CORPUS, Folder, in_export_order, khronos_issues, posed

if not (CORPUS / "manifest.json").is_file():
    pytest.skip("The corpus of third-party files is absent. Name its folder in MOBS_CORPUS.", allow_module_level=True)

ENTRIES = json.loads((CORPUS / "manifest.json").read_text("utf-8"))


def each(key):
    return pytest.mark.parametrize("entry", [e for e in ENTRIES if key in e["expected"]], ids=lambda e: e["path"])


@each("triangles")
def test_a_model_gives_its_manifest_values(entry):
    corpus, expected = Folder(CORPUS), entry["expected"]
    clips, mesh = corpus.clips(entry["path"]), corpus.load(entry["path"])
    assert len(mesh.triangles) == expected["triangles"]
    box = expected["bounds"] or entry["bounds_by_tool"]["assimp" if expected["joints"] else "Blender"]
    bounds = np.array([box["min"], box["max"]])
    if entry["path"].startswith("asc"):
        bounds = np.sort(bounds[:, [0, 2, 1]] * (1, 1, -1), axis=0)
        assert [s.name for s in mesh.submeshes if s.name == expected["objects"][0]["name"]]
        for thing in expected["objects"]:
            assert sum(s.count for s in mesh.submeshes if s.name == thing["name"]) == thing["triangles"]
    np.testing.assert_allclose(mesh.bounds, bounds, atol=1e-4 * np.abs(bounds).max())

    assert len(mesh.morphs) == expected["morph_count"]
    if names := expected["morph_names"] or expected.get("morph_accessor_names"):
        assert [morph.name for morph in mesh.morphs] == names
    if expected["joints"] or not clips:  # without a skin, the nodes that clips move are joints
        assert len(mesh.skeleton.names if mesh.skeleton else ()) == expected["joints"]
    assert list(clips) == [clip["name"] or f"clip{i}" for i, clip in enumerate(expected["animations"])]
    assert [c.seconds for c in clips.values()] == pytest.approx(
        [c["duration"] for c in expected["animations"]], abs=1e-5
    )
    parts = {"mesh": mesh, "animations": clips}
    assert not [*mistakes(parts), *doubts(parts)]

    missing = entry.get("missing_companions", [])
    assert all(any(name in warning for name in missing) for warning in corpus.warnings)
    assert bool(corpus.warnings) == bool(missing)


@each("mean_rgba")
def test_an_image_gives_its_manifest_values(entry):
    expected, texture = entry["expected"], Folder(CORPUS).load(entry["path"], loader=b.load_texture)
    assert (texture.width, texture.height) == (expected["width"], expected["height"])
    corner = texture.pixels[: texture.height // 2, : texture.width // 2]
    for pixels, means in ((texture.pixels, expected["mean_rgba"]), (corner, expected["mean_rgba_top_left"])):
        for found, mean in zip(pixels.mean(axis=(0, 1), dtype=float), means, strict=True):
            assert mean is None or found == pytest.approx(mean, abs=1e-3)


@pytest.fixture(scope="module")
def corpus_library():
    with MediaLibrary(CORPUS, cache=False) as library:
        yield library


@each("triangles")
def test_a_model_exports_as_a_valid_glb_that_moves_alike(entry, corpus_library, folder):
    export(corpus_library, entry["path"], {}, folder.root / "again.glb")
    assert khronos_issues(folder.root / "again.glb") == []
    mesh, again = Folder(CORPUS).load(entry["path"]), folder.load("again.glb")
    clips, clips_again = Folder(CORPUS).clips(entry["path"]), folder.clips("again.glb")
    order, tolerance = in_export_order(mesh), 1e-4 * np.abs(mesh.bounds).max()
    np.testing.assert_allclose(again.positions[again.triangles], mesh.positions[order], atol=tolerance)
    assert list(clips_again) == list(clips)
    for name, clip in list(clips.items())[:9]:
        moved, moved_again = (posed(*pair, 0.37 * clip.seconds) for pair in ((mesh, clip), (again, clips_again[name])))
        np.testing.assert_allclose(moved_again[again.triangles], moved[order], atol=tolerance)
