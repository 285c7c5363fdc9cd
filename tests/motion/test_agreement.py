"""Posed vertices against the glTF specification, and against Blender."""

import base64
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from builder_api.library import MediaLibrary
from preview.model.export import export
from tests.files.support import CORPUS, Folder, Gltf, khronos_issues, posed
from tests.motion.specification import Asset

SHARES = (0.137, 0.41, 0.683, 0.929)
MODELS = {
    "Fox": "Fox.glb",
    "Knight": "Knight.glb",
    "AnimatedMorphCube": "AnimatedMorphCube.glb",
    **{it: f"{it}/{it}.gltf" for it in ("RiggedFigure", "interpolation_test", "SimpleMorph", "MorphStressTest")},
}
WALKER = """
import math
import builder_api as b

LEG = b.chain(["hip.L", "knee.L", "foot.L"], [(0.1, 0.9, 0), (0.1, 0.5, 0.03), (0.1, 0.1, 0)], "body")
RIG = b.skeleton([b.joint("body", (0, 1, 0)), b.joint("head", (0, 1.4, 0), "body"), b.mirror_joints(LEG)])

def mesh():
    leg = b.lathe([(0.06, y / 10) for y in range(11)], 8).translate(0.1, 0, 0)
    whole = b.combine([leg.mirror(), b.capsule(0.2, 0.8, 8, 3).translate(0, 1.3, 0)])
    return whole.with_morph("fat", whole.scale(1.3, 1, 1.3)).skin(RIG)

def animations():
    nod = b.keys("head", rotate={0: (0, 0, 0), 0.3: (30, 20, 0)}, seconds=1, ease="cubic", loop=True)
    kick = b.reach(RIG, "foot.L", {0: (0.1, 0.2, 0), 1: (0.2, 0.7, 0.9)}, ease="overshoot")
    jump = b.keys("body", translate={0: (0, 0, 0), 0.4: (0, 0.3, 0)}, scale={0: 1, 0.5: 1.2}, ease="step")
    return {
        "walk": b.gait(RIG, ["foot.L", "foot.R"], over=nod, limp=0.3),
        "kick": b.clip([kick, b.morph_keys("fat", lambda t: math.sin(3 * t), seconds=1)]),
        "jump": jump.then(b.keys("body", translate={0: (1, 0, 0), 1: (0, 0, 0)})).reversed(),
    }
"""


def apart(ours, theirs):
    """The furthest that a vertex of either is from all of the other's, as a share of the model's size."""
    worst = 0
    for first, second in ((ours, theirs), (theirs, ours)):
        first, second = (np.unique(np.asarray(it, float), axis=0) for it in (first, second))
        some = first[:: len(first) // 500 + 1]
        squares = (some**2).sum(axis=1)[:, None] - 2 * some @ second.T + (second**2).sum(axis=1)
        worst = max(worst, squares.min(axis=1).max())
    return np.sqrt(worst) / np.ptp(theirs, axis=0).max()


def loaded(name):
    if not (path := CORPUS / "gltf" / MODELS[name]).is_file():
        pytest.skip("The corpus of third-party files is absent. Name its folder in MOBS_CORPUS.")
    folder = Folder(path.parent)
    return path, folder.load(path.name), list(folder.clips(path.name).values())


@pytest.fixture(scope="module")
def walker(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("walker"))
    folder.write("walker.py", WALKER)
    with MediaLibrary(folder.root, cache=False) as library:
        export(library, "walker.py", {}, folder.root / "walker.glb")
        mesh, clips = (library.build("walker.py", part) for part in ("mesh", "animations"))
    return folder.root / "walker.glb", mesh, list(clips.values())


def some_of(clips):
    return list(enumerate(clips))[:: 1 if len(clips) < 10 else 26]


@pytest.mark.parametrize("name", [*MODELS, "walker"])
def test_playback_and_posed_meshes_follow_the_specification(name, request):
    path, mesh, clips = request.getfixturevalue(name) if name == "walker" else loaded(name)
    asset, used = Asset(path), np.unique(mesh.triangles)
    for index, clip in some_of(clips):
        for time in np.multiply(SHARES, clip.seconds):
            played = posed(mesh, clip, time)[used]
            assert apart(played, asset.posed(index, time)) < 2e-4, (index, time)
            np.testing.assert_allclose(mesh.posed(clip, time).positions[used], played, atol=1e-4 * np.ptp(played))


def test_our_clips_export_as_a_valid_glb_that_reads_back_alike(walker):
    path, mesh, clips = walker
    folder = Folder(path.parent)
    again = folder.load(path.name)
    for clip, read in zip(clips, folder.clips(path.name).values(), strict=True):
        assert read.seconds == pytest.approx(clip.seconds)
        assert apart(posed(again, read, 0.37), posed(mesh, clip, 0.37)) < 1e-5
    assert khronos_issues(path) == []


@pytest.mark.parametrize("span", [0.03, 1, 20])
@pytest.mark.parametrize(("path", "width"), [("translation", 3), ("rotation", 4), ("scale", 3)])
def test_a_wild_spline_is_followed_closely_at_any_speed(tmp_path, path, width, span):
    keys = np.random.default_rng(1).uniform(-1, 1, (3, 3, width))
    keys[:, 1] = keys[:, 1] / 2 + 1
    keys[:, 1] /= np.linalg.norm(keys[:, 1], axis=1, keepdims=True)
    keys[:, ::2] *= 2 / span
    file, folder = Gltf(), Folder(tmp_path)
    file.add("scenes", nodes=[file.add("nodes", mesh=file.mesh())])
    file.animate(0, path, [0, span, 2 * span], keys.reshape(9, width), "CUBICSPLINE")
    mesh, clip = folder.load("it.glb", file.glb()), folder.clips("it.glb")["clip0"]
    asset = Asset(tmp_path / "it.glb")
    for time in np.linspace(0, 2 * span, 38):
        np.testing.assert_allclose(mesh.posed(clip, time).positions, asset.posed(0, time), atol=1e-3)


def with_one_clip(asset, index, path):
    """Blender plays only a file's first clip as it comes."""
    buffers = [{"byteLength": len(it), "uri": "data:;base64," + base64.b64encode(it).decode()} for it in asset.buffers]
    bare = {key: value for key, value in asset.json.items() if key not in ("images", "textures")}
    bare["materials"] = [{} for _ in bare.get("materials", ())]
    path.write_text(json.dumps(bare | {"buffers": buffers, "animations": [asset.json["animations"][index]]}))
    return str(path)


def turning(asset, index):
    """How a clip's rotations are interpolated. Blender does not slerp, so its linear ones are a little off."""
    clip = asset.json["animations"][index]
    samplers = (clip["samplers"][it["sampler"]] for it in clip["channels"] if it["target"]["path"] == "rotation")
    return {sampler.get("interpolation", "LINEAR") for sampler in samplers}


def comparable_times(asset, index, clip):
    """Blender drops a spline's tangents. Only the rotation has any that matter, so it is compared at its keys."""
    if "CUBICSPLINE" in turning(asset, index):
        return asset.accessor(asset.json["animations"][index]["samplers"][0]["input"])[:, 0].tolist()
    return [share * clip.seconds for share in SHARES]


@pytest.mark.skipif(not shutil.which("blender"), reason="Blender is not installed.")
@pytest.mark.parametrize("name", [*MODELS, "walker"])
def test_playback_agrees_with_blender(name, request, tmp_path):
    path, mesh, clips = request.getfixturevalue(name) if name == "walker" else loaded(name)
    asset = Asset(path)
    jobs = [
        {
            "name": index,
            "path": with_one_clip(asset, index, tmp_path / f"{index}.gltf"),
            "times": comparable_times(asset, index, clip),
        }
        for index, clip in some_of(clips)
    ]
    (tmp_path / "jobs.json").write_text(json.dumps(jobs))
    command = ["blender", "-b", "--python-exit-code", "1", "-P", Path(__file__).with_name("in_blender.py")]
    done = subprocess.run(
        [*command, "--", tmp_path / "jobs.json"],
        capture_output=True,
        text=True,
        env={"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)},
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    with np.load(tmp_path / "jobs.npz") as results:
        for job in jobs:
            for index, time in enumerate(job["times"]):
                found = apart(posed(mesh, clips[job["name"]], time), results[f"{job['name']} {index}"])
                assert found < (2e-3 if turning(asset, job["name"]) == {"LINEAR"} else 1e-4), (job["name"], time)
