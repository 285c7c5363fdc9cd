"""`mobs check` as QA runs it."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from preview.batch.check.targets import find_targets
from preview.cli.main import main
from tests.checking.support import QUICK_WOLF
from tests.support import CHECKOUT, Media, cube, mobs, script

RUDE = script(r"""
    class Params(b.Params):
        motto = b.choice("calm", "\x1b[2J' $(touch x)\n")
    def description(p):
        print("]]> \x00 \uffff <a")
        if p.motto != "calm":
            raise ValueError("<b>&\x07\ufffe\npassed")
        return ""
""")
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def run_here(capsys, *words):
    status = main(["check", *map(str, words)])
    return status, *capsys.readouterr()


def test_a_folder_is_checked_with_no_display_and_each_command_shows_its_fault(tmp_path):
    media = Media(tmp_path / "Größe 狼")
    media.write(QUICK_WOLF, "beasts/wolf.py")
    media.write(RUDE, "rude.py")
    media.write(script("def mesh():\n    while True: pass"), "endless.py")
    media.write(script("from lib import shapes\ndef mesh(): return shapes.mesh(2, 3)"), "fine.py")
    media.write(script("def mesh(width, height): return b.box(width, height, 1)"), "lib/shapes.py")
    media.write(script("def mesh(): return b.sphere(1)"), "heavy.py")
    media.write(TRIANGLE, "bare.obj")
    words = ["--json", "--junit", "out/check.xml", "--timeout", 3, "--max-triangles", 100, "--random", 2]
    done = mobs("check", media.root.name, *words, cwd=tmp_path)
    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr, report["status"], report["complete"]) == (1, "", "failed", True)
    scripts = {it["script"]: it for it in report["scripts"]}
    assert {name: [finding["kind"] for finding in it["findings"]] for name, it in scripts.items()} == {
        "media_objects/bare.obj": [],
        "beasts/wolf.py": ["error", "reference", "unused", "unused"],
        "endless.py": ["timeout"],
        "fine.py": [],
        "heavy.py": ["triangles"],
        "rude.py": ["error"],
    }
    assert scripts["fine.py"]["coverage"]["drawn"] == 1
    assert not list((tmp_path / "home").rglob("*.mobs-part"))

    suite = ElementTree.parse(tmp_path / "out/check.xml").find("testsuite")
    failed = [Path(case.get("name")).name for case in suite if case.find("failure") is not None]
    assert (suite.get("tests"), suite.get("failures")) == ("6", "4")
    assert failed == ["wolf.py", "endless.py", "heavy.py", "rude.py"]

    crash, missing = scripts["beasts/wolf.py"]["findings"][:2]
    assert crash["command"] == "mobs info 'Größe 狼/media_objects/beasts/wolf.py' --set age=0 --set isUndead=true"
    for finding in (crash, missing, scripts["heavy.py"]["findings"][0], scripts["rude.py"]["findings"][0]):
        line = f'mobs() {{ "$PYTHON" -m preview "$@"; }}; {finding["command"]}'
        environment = os.environ | {"PYTHON": sys.executable, "PYTHONPATH": str(CHECKOUT)}
        shown = subprocess.run(["bash", "-c", line], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert shown.returncode == 1
        assert f"{finding['file']}:{finding['line']}: {finding['message'][:15]}" in shown.stdout + shown.stderr


def test_text_warnings_held_values_and_the_time_limit(media, capsys):
    wolf, quick = media.write(QUICK_WOLF, "wolf.py"), ("--no-draw", "--random", 0, "-j", 1)
    media.write('{"format": 1, "presets": {"Plain": {"breed": "timber", "size": 1}}}', "wolf.presets.json")
    status, out, _ = run_here(capsys, wolf, "--set", "age=0,2", "--preset", "plain", *quick)
    assert (status, out.splitlines()[-1]) == (0, "1 script: 1 passed, 2 warnings")
    assert "wolf.py: warning: fluff changes nothing" in out
    status, out, _ = run_here(capsys, media.write(RUDE, "rude.py"), *quick)
    assert (status, "\x1b" in out, "\x07" in out, "\npassed" in out) == (1, False, False, False)
    status, out, _ = run_here(capsys, wolf, "--time-limit", 0)
    assert (status, out.splitlines()[-1]) == (1, "1 script: 1 incomplete")
    status, out, _ = run_here(capsys, media.write("while True: pass"), "--time-limit", 0.5, "--junit")
    assert (status, ElementTree.fromstring(out.encode()).find(".//error").get("type")) == (1, "incomplete")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["media_objects/thinq.py"], 'Did you mean "media_objects/thing.py"?'),
        (["media_objects/lib"], "There is no script to check"),
        (["media_objects/lib/shapes.py"], "There is no script to check"),
        ([".", "--set", "size=1"], "are for one script"),
        (["media_objects/thing.py", "--set", "size=1"], 'has no "size"'),
        (["--junit", "media_objects/thing.py", "."], "does not end in .xml"),
    ],
)
def test_wrong_usage(media, capsys, monkeypatch, words, message):
    media.write(cube() + "from lib import shapes")
    media.write(cube(), "other.py")
    media.write("def square(side): return side**2", "lib/shapes.py")
    monkeypatch.chdir(media.root)
    status, _, error = run_here(capsys, *words)
    assert (status, message in error) == (2, True)


def test_each_script_is_found_once_and_in_its_own_root(tmp_path):
    first, second = Media(tmp_path / "a"), Media(tmp_path / "b/deep")
    paths = [first.write(cube(), "items/x.py"), second.write(cube(), "y.py"), tmp_path / "b/loose.py"]
    paths[2].write_text(cube())
    found = find_targets([tmp_path, first.scripts / "items", paths[0]])
    assert {(it.path, it.name, it.root, it.media) for it in found} == {
        (paths[0], "items/x.py", first.root, None),
        (paths[1], "y.py", second.root, None),
        (paths[2], "b/loose.py", tmp_path, tmp_path),
    }


def test_a_cluster_finds_the_same(media, capsys, tmp_path):
    from distributed import LocalCluster

    media.write(QUICK_WOLF)
    own = {"host": "127.0.0.1", "protocol": "tcp", "local_directory": tmp_path / "dask"}
    own["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, dashboard_address=None, **own) as cluster:
        words = ["--json", "--no-draw", "--random", 0, "--scheduler", cluster.scheduler_address]
        status, out, _ = run_here(capsys, media.root, *words)
    assert (status, json.loads(out)["scripts"][0]["findings"][0]["settings"]) == (1, {"age": 0, "isUndead": True})
