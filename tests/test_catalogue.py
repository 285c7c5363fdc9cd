"""Telling scripts from modules, without running either."""

import os

import pytest

from preview.model.catalogue import find_entries
from tests.support import SAMPLES

PARAMS = "class Params(b.Params):\n    size = b.slider(1, 0, 2)\n"


def labels(media):
    return [entry.label for entry in find_entries(media.root)]


def test_the_samples_are_all_but_their_modules():
    scripts = {path for path in SAMPLES.rglob("*.py") if path.parent.name != "lib"}
    assert {entry.path for entry in find_entries(SAMPLES.parent) if not entry.is_model} == scripts


@pytest.mark.parametrize(
    "line",
    [
        "import things.paint",
        "import math, things.paint as paint",
        "from things import (\n    other,  # not (this), nor that\n    paint as p,\n)",
        "from things import other, \\\r\n    paint",
        "from things.paint import *",
        "from . import paint",
        "from ..things.paint import RED",
        "def mesh():\r    from .paint import RED",
        "\ufeffimport things.paint",
    ],
)
def test_an_imported_module_is_no_script(media, line):
    media.write(line, "things/user.py")
    media.write(PARAMS, "things/paint.py")
    assert labels(media) == ["things/user.py"]


@pytest.mark.parametrize(
    ("text", "is_script"),
    [
        ("def mesh():\n    return b.box(1, 1, 1)", True),
        ("def mesh(p):\n    return b.box(1, 1, 1)", True),
        (PARAMS + "def mesh(q: Params) -> b.Mesh:\n    return q.size +", True),
        (PARAMS + "def mseh(p):\n    pass", True),
        ("from elsewhere import Params, mesh", True),
        ("def mesh(p):\n    return b.sphere(p.size)", False),
        ("def mesh(size):\n    pass\ndef texture(color, wear):\n    pass", False),
        ("def body(:", False),
    ],
)
def test_an_imported_file_is_a_script_if_it_stands_alone(media, text, is_script):
    media.write("import base", "user.py")
    media.write(text, "base.py")
    assert labels(media) == ["base.py"] * is_script + ["user.py"]


@pytest.mark.parametrize(
    ("text", "is_script"), [("def legs(count):\n    pass", False), ("def mseh():\n    pass", True), ("def (", True)]
)
def test_among_modules_only_what_may_be_a_script_is_reported(media, text, is_script):
    media.write("from tools import used", "user.py")
    media.write('"""Only a description."""', "words.py")
    for name in ("used", "__init__"):
        media.write("X = 1", f"tools/{name}.py")
    media.write(text, "tools/unused.py")
    assert labels(media) == ["tools/unused.py"] * is_script + ["user.py", "words.py"]


def test_models_links_and_litter(media):
    for name in ("z/b.py", "z/Fox.GLB", "z/fox.mtl", ".git/a.py", "z/.#b.py", "z/b.py~", "env/pyvenv.cfg", "env/a.py"):
        media.write("", name)
    (media.root / "more").mkdir()
    (media.root / "more/c.py").touch()
    links = {"alias": "z", "z/loop": "..", "up": "..", "more": "../more", "self.py": "self.py", "lost.py": "nothing"}
    for name, target in links.items():
        (media.scripts / name).symlink_to(target)
    os.mkfifo(media.scripts / "pipe.py")
    assert labels(media) == ["lost.py", "more/c.py", "pipe.py", "self.py", "z/b.py", "z/Fox.GLB"]
    assert find_entries(media.root)[-1] == ("media_objects/z/Fox.GLB", "z/Fox.GLB", media.scripts / "z/Fox.GLB", True)
