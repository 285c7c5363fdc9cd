import json

import pytest

from tests.support import SAMPLES, cube, mobs, script

TABLE = SAMPLES / "items/table.py"


def test_help_and_version():
    assert all(word in mobs("--help").stdout for word in ("SCRIPT", "mobs new", "mobs info", "mobs render"))
    assert mobs("--version").stdout == "mobs 0.1.0\n"


def test_info_as_json_has_dots_in_a_german_locale():
    finished = mobs("info", TABLE, "--json", "--set", "width=1,5", "--set", "color=red", LC_ALL="de_DE.UTF-8")
    info = json.loads(finished.stdout)
    parameters = {p["name"]: (p["type"], p["default"], p["value"]) for p in info["parameters"]}
    assert parameters["width"] == ("slider", 1.2, 1.5)
    assert parameters["color"] == ("color", "#a8703f", "#ff0000")
    assert info["parts"]["texture"]["uses"] == ["color", "polish", "wear"]
    assert (info["signals"], finished.returncode) == ([], 0)


def test_a_new_script_works_and_none_is_overwritten(tmp_path):
    assert mobs("new", tmp_path / "a b/lamp").returncode == 0
    path = tmp_path / "a b/lamp.py"
    listed = mobs("info", path)
    assert (listed.returncode, listed.stderr) == (0, "")
    assert all(word in listed.stdout for word in ("capColor", "triangles", "uses height", "poke"))
    path.write_text("# mine")
    assert mobs("new", path).returncode == 2
    assert path.read_text() == "# mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["info", TABLE, "--set", "widht=1"], 'Did you mean "width"?'),
        ([TABLE, "--set", "widht=1"], 'Did you mean "width"?'),
        (["render", TABLE, "-o", "x.png", "--set", "width=9"], "0.5 to 3"),
        (["info", TABLE, "--set", "legStyle=bobin"], 'Did you mean "bobbin"?'),
        (["info", TABLE, "--set", "width"], "NAME=VALUE"),
        (["info", SAMPLES / "items/tabel.py"], "table.py"),
        (["inof", TABLE], 'Did you mean "info"?'),
        (["new", "."], "is a folder"),
        (["rendr"], 'Did you mean "render"?'),
        (["info", TABLE, "--media", "nowhere"], "not a folder"),
        (["render", TABLE, "-o", "x.jpg"], ".png"),
        (["render", TABLE, "-o", "x.png", "--size", "0x9"], "800x600"),
        (["render", SAMPLES / "items/chest.py", "-o", "x.png", "--signal", "opne@0"], 'Did you mean "open"?'),
    ],
)
def test_wrong_usage_exits_2_and_names_the_cure(arguments, message, tmp_path):
    finished = mobs(*arguments, cwd=tmp_path)
    assert finished.returncode == 2
    assert message in finished.stderr
    assert not list(tmp_path.glob("x.*"))


def test_a_failing_script_exits_1_and_leaves_the_old_picture(media, tmp_path):
    path = media.write(script("def mesh():\n  return 1 / 0"), "items/bad.py")
    (tmp_path / "x.png").write_text("old")
    for arguments in (["info", path], ["render", path, "-o", tmp_path / "x.png"]):
        finished = mobs(*arguments)
        assert (finished.returncode, finished.stderr) == (1, "items/bad.py:3: ZeroDivisionError: division by zero\n")
    assert (tmp_path / "x.png").read_text() == "old"


def test_a_picture_that_cannot_be_written_says_so(media, tmp_path):
    (tmp_path / "file").touch()
    finished = mobs("render", media.write(cube()), "-o", tmp_path / "file/x.png")
    assert finished.returncode == 1
    assert "could not be written" in finished.stderr


def test_a_scripts_text_never_reaches_the_terminal_as_codes(media):
    path = media.write(
        script(r"""
            class Params(b.Params):
                a = b.text("\x1b[2J", help="\x9b31m")
            def description(): print("\x1b]0;title\x07"); return "\x1b[31m"
            def mesh(): raise ValueError("\x1b[0m\r")
        """)
    )
    for flags in ([], ["--json"]):
        finished = mobs("info", path, *flags)
        assert (finished.stdout + finished.stderr).replace("\n", "").isprintable()
        assert r"ValueError: \x1b[0m\r" in finished.stderr


def test_names_that_refer_to_nothing_are_pointed_out(media):
    body = 'def animations(): return {"walk": b.clip([])}\ndef triggers(): return {"go": b.action(animation="wlak")}'
    assert (
        'names the clip "wlak", but there is none. Did you mean "walk"?'
        in mobs("info", media.write(script(body))).stderr
    )


def test_the_media_root_of_a_script(media, tmp_path):
    body = script("from lib import word\ndef description(): return f'{word.IT} {b.load_texture(\"a.png\").width}'")
    media.write("IT = 'inside'", "lib/word.py")
    media.paint("a.png", "red", (3, 3))
    media.paint("../loose/a.png", "red", (5, 5))
    (tmp_path / "loose/lib").mkdir()
    (tmp_path / "loose/lib/word.py").write_text("IT = 'loose'")
    (tmp_path / "loose/thing.py").write_text(body)

    def described(*arguments):
        return json.loads(mobs("info", "--json", *arguments).stdout)["description"]

    assert described(media.write(body, "deep/down/thing.py")) == "inside 3"
    assert described(tmp_path / "loose/thing.py") == "loose 5"
    assert described(tmp_path / "loose/thing.py", "--media", media.root) == "inside 3"
