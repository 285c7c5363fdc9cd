"""The manual's examples run, and its reference is complete and current."""

import inspect
import re
import subprocess
import sys

import numpy as np
import pytest

import builder_api as b
from docs.make_reference import DOCS, OWNERS, PAGES, entries, page_text

PAGES_TEXT = {path: path.read_text() for path in [DOCS.parent / "README.md", *DOCS.glob("*.md")]}


@pytest.mark.parametrize("entry", list(entries()), ids=lambda entry: entry.name)
def test_an_example_gives_the_same_in_the_sandbox_as_in_plain_python(shared, entry):
    media, library = shared
    media.write(entry.script)
    parts, report = library.snapshot("thing.py", [entry.part])
    assert (report.errors, report.status[entry.part].printed) == ([], "")
    exec(entry.script, scope := {})
    built, plain = parts[entry.part], scope[entry.part]()
    if entry.part == "mesh":
        assert len(built.triangles)
        assert np.array_equal(built.positions[built.triangles], plain.positions[plain.triangles])
    elif entry.part == "sounds":
        assert 0.1 < built["example"].peak < 1.5
        assert np.array_equal(built["example"].samples, plain["example"].samples)
    else:
        assert np.array_equal(built["*"].color.pixels, plain.pixels)


@pytest.mark.parametrize("page", PAGES)
def test_the_reference_is_current(page):
    assert (DOCS / f"{page}.md").read_text() == page_text(page), "Run python -m docs.make_reference"


def test_every_operation_is_in_the_manual():
    pictured, text = {entry.name for entry in entries()}, "".join(PAGES_TEXT.values())
    functions = {
        f"{owner}.{name}": function
        for owner, kind in OWNERS.items()
        for name, function in vars(kind).items()
        if inspect.isfunction(function) and not name.startswith("_") and name != "check"
    }
    for name, function in functions.items():
        must_be_pictured = re.search(r"ops\.(mesh|texture|sound|outlines)|_ops\.(?!rigging)", function.__module__)
        assert name in pictured if must_be_pictured else re.search(rf"[`.]{name.partition('.')[2]}\b", text), name
    assert {f"b.{name}" for name in b.__all__ if name.islower()} <= functions.keys()


def test_the_program_that_draws_runs():
    (code,) = re.findall(r"## From a program.*?```python\n(.*?)```", PAGES_TEXT[DOCS / "materials.md"], re.DOTALL)
    shown = subprocess.check_output([sys.executable, "-c", code + "print(picture, picture.has_alpha)"], text=True)
    assert shown == "<Texture 400x300> True\n"


def test_every_link_and_picture_is_there():
    for path, text in PAGES_TEXT.items():
        for target in re.findall(r'(?:\]\(|src=")([\w./-]+\.\w+)', text):
            assert (path.parent / target).is_file(), f"{path.name}: {target}"
