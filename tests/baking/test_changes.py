"""A bake redoes exactly what has changed."""

import os
import shutil

import pytest
import trimesh
from PIL import Image

from builder_api.formats.pack.read import Pack
from builder_api.library import files
from preview.batch.bake import bakery, orders
from preview.batch.bake.bakery import Settings, bake
from preview.batch.bake.file_keys import FileKeys
from preview.cli.main import main
from tests.baking.support import BLUE, GREEN, RED, color_of, files_in, swatch, write_presets
from tests.support import cube, script, until

ONE_AT_A_TIME = Settings(threads=1)


def rewrite(path, old, new):
    """With the same size and date."""
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


def test_each_kind_of_change_redoes_only_what_it_touches(media, tmp_path, capsys, monkeypatch):
    out = media.root / "baked"
    media.write(swatch('"#ff0000"'), "own.py")
    media.write("INK = '#ff0000'", "shared/ink.py")
    media.write(swatch("ink.INK", "from shared import ink"), "imports.py")
    media.write("def sprite():\n    return 'art/a.png'", "loads.py")
    media.write(swatch("['red', 'blue'][len(b.list_files('art')) - 1]"), "lists.py")
    maybe = "try:\n    from late import INK\nexcept ImportError:\n    INK = 'red'"
    media.write(swatch("INK", maybe), "misses.py")
    media.write(swatch("p.ink", "class Params(b.Params):\n    ink = b.color('red')"), "deep/dyed.py")
    write_presets(media, "deep/dyed", Green={"ink": "lime", "gone": 1}, Same={"ink": "blue"}, Doomed={})
    for name in ("still", "deleted", "damaged", "leaves"):
        media.write(swatch(), f"{name}.py")
    media.paint("art/a.png", "red")

    first = bake(media.root, out, ONE_AT_A_TIME)
    assert (len(first.baked), first.failed) == (13, [])
    assert files_in(out) == sorted(first.baked)
    assert {name: color_of(out / name) for name in first.baked if color_of(out / name) != RED} == {
        "deep/dyed@Green.pack": GREEN,
        "deep/dyed@Same.pack": BLUE,
    }
    assert 'deep/dyed.py with the preset "Green": note: Params has no "gone"' in capsys.readouterr().err
    os.utime(media.scripts / "still.py")
    assert sorted(bake(media.root, out, ONE_AT_A_TIME).unchanged) == sorted(first.baked)

    rewrite(media.scripts / "own.py", b"ff0000", b"0000ff")
    rewrite(media.scripts / "shared/ink.py", b"ff0000", b"0000ff")
    media.paint("art/a.png", "blue")
    media.paint("art/b.png", "black")
    media.write("INK = 'blue'", "late.py")
    write_presets(media, "deep/dyed", Same={"ink": "blue"}, Green={"ink": "blue"})
    (out / "deleted.pack").unlink()
    rewrite(out / "damaged.pack", (out / "damaged.pack").read_bytes()[-9:], b"my change")
    (media.scripts / "leaves.py").unlink()
    second = bake(media.root, out, ONE_AT_A_TIME)
    assert {name.removesuffix(".pack"): color_of(out / name) for name in second.baked} == {
        **dict.fromkeys(["own", "imports", "loads", "lists", "misses", "deep/dyed@Green"], BLUE),
        **dict.fromkeys(["deleted", "damaged"], RED),
    }
    assert sorted(second.removed) == ["deep/dyed@Doomed.pack", "leaves.pack"]
    assert files_in(out) == sorted([*second.baked, "still.pack", "deep/dyed.pack", "deep/dyed@Same.pack"])
    assert (out / ".mobs-bake/changed/damaged.pack").read_bytes().endswith(b"my change")

    moved = shutil.copytree(media.root, tmp_path / "elsewhere")
    assert len(bake(moved, out, ONE_AT_A_TIME).unchanged) == 11
    dates = {name: (out / name).stat().st_mtime_ns for name in files_in(out)}
    for module in (bakery, orders):
        monkeypatch.setattr(module, "maker_key", lambda: "a later Mobs")
    assert len(bake(moved, out, ONE_AT_A_TIME).baked) == 11
    assert dates == {name: (out / name).stat().st_mtime_ns for name in files_in(out)}


def test_failures_stop_no_other_and_lose_nothing(media, tmp_path, capsys):
    out = tmp_path / "out"
    command = ["bake", str(media.root), "-o", str(out), "-j", "1", "--timeout", "1"]
    for name in ("breaks", "fine", "spoilt"):
        media.write(swatch(), f"{name}.py")
    write_presets(media, "spoilt", Kept={})
    assert main(command) == 0
    media.write("def sprite(:", "breaks.py")
    media.write("def sprite():\n    while True:\n        pass", "endless.py")
    media.write(swatch("'blue'"), "fine.py")
    media.write(swatch(), "taken.py")
    media.write("{", "spoilt.presets.json")
    (out / "taken.pack").write_text("mine")
    capsys.readouterr()
    assert main(command) == 1
    printed = capsys.readouterr()
    assert printed.out == f"{out}: 1 baked, 1 unchanged, 4 failed\n"
    causes = ["spoilt.presets.json:1: ", "breaks.py:1: SyntaxError", "its limit of 1 s", 'taken.pack" is in the way']
    assert [cause in line for cause, line in zip(causes, printed.err.splitlines(), strict=True)] == [True] * 4
    assert [color_of(out / f"{name}.pack") for name in ("breaks", "fine", "spoilt@Kept")] == [RED, BLUE, RED]
    assert (out / "taken.pack").read_text() == "mine"


def test_a_script_and_a_model_of_one_name_get_packs_glbs_and_icons(media, tmp_path, capsys):
    out, small = tmp_path / "out", "def sprite():\n    return b.sprite(16, directions=2)\n"
    media.write(cube(2) + small, "wolf.py")
    media.write("v 0 0 0\nv 3 0 0\nv 0 1 0\nf 1 2 3\n", "wolf.obj")
    media.write(swatch(), "flat.py")
    command = ["bake", str(media.root), "-o", str(out), "-j", "1"]
    assert main([*command, "--glb", "--icons"]) == 0
    wolves = [f"{stem}.{ending}" for stem in ("wolf", "wolf.obj") for ending in ("glb", "pack", "png")]
    assert files_in(out) == sorted(["flat.pack", "flat.png", *wolves])
    assert [trimesh.load(out / name).extents[0] for name in ("wolf.glb", "wolf.obj.glb")] == [2, 3]
    assert Image.open(out / "wolf.png").convert("RGB").getpixel((64, 64)) == RED
    assert [Pack.open(out / name).layout.directions for name in ("wolf.pack", "wolf.obj.pack")] == [2, 8]
    assert main([*command, "--glb", "--icons"]) == 0
    assert capsys.readouterr().out.endswith(": 0 baked, 8 unchanged\n")

    media.write(swatch(), "wolf.py")
    assert main(command) == 0
    assert "not asked for: 2 files, such as wolf.glb" in capsys.readouterr().err
    assert (out / "wolf.glb").exists()


def test_an_edit_during_a_build_is_not_missed(media, tmp_path, monkeypatch):
    def make_then_edit(library, order):
        made = orders.make(library, order)
        media.write(swatch("'blue'"))
        return made

    media.write(swatch())
    monkeypatch.setattr(bakery, "make", make_then_edit)
    assert bake(media.root, tmp_path / "out", ONE_AT_A_TIME).baked == ["thing.pack"]
    assert color_of(tmp_path / "out/thing.pack") == BLUE


def test_a_large_file_is_read_again_only_once_it_is_touched(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "COARSEST_TIME_STAMP", 0.05)
    (path := tmp_path / "large").write_bytes(b"a" * 100_000)
    until(lambda: not files.stamp_of(path).recent)
    (keys := FileKeys(b"damaged")).key("input", path, lambda: "first")
    assert FileKeys(keys.stored()).key("input", path, lambda: "second") == "first"
    rewrite(path, b"a", b"b")
    until(lambda: not files.stamp_of(path).recent)
    assert FileKeys(keys.stored()).key("input", path, lambda: "second") == "second"


@pytest.mark.parametrize(
    ("root", "output", "message"),
    [
        ("nowhere", "out", "does not exist"),
        ("media/media_objects", "out", 'Did you mean "{}/media"?'),
        ("media", "media/media_objects/out", "is inside media_objects/"),
        ("media", "media/media_objects/thing.py", "is a file"),
    ],
)
def test_wrong_folders_are_refused_before_anything_is_written(media, tmp_path, capsys, root, output, message):
    media.write(script(""))
    assert main(["bake", str(tmp_path / root), "-o", str(tmp_path / output)]) == 2
    assert message.format(tmp_path) in capsys.readouterr().err
    assert not list(tmp_path.rglob(".mobs-bake"))
