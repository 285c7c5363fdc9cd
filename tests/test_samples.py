import re

import pytest

from builder_api.library import MediaLibrary
from builder_api.playback.references import doubts
from builder_api.script.parts import PARTS, PICTURES
from tests.support import CHECKOUT, SAMPLES, mobs, volume_of

NAMES = [path.relative_to(SAMPLES).as_posix() for path in SAMPLES.rglob("*.py") if path.parent.name != "lib"]
BUILT = [part for part in PARTS if part not in PICTURES]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    with MediaLibrary(SAMPLES.parent, tmp_path_factory.mktemp("samples")) as library:
        yield library


@pytest.mark.parametrize("name", sorted(NAMES))
def test_a_sample_stands_on_the_floor_at_every_extreme_and_uses_every_parameter(samples, name):
    parameters = samples.outline(name).parameters
    extremes = {
        p.name: (p.low, p.high) if p.is_numeric else (False, True) if p.type == "toggle" else p.options
        for p in parameters
    }
    appearances = [{}, *({name: value} for name, values in extremes.items() for value in values)]
    appearances += [{name: values[end] for name, values in extremes.items() if values} for end in (0, -1)]
    used = set()
    for appearance in appearances:
        parts, report = samples.snapshot(name, BUILT, appearance)
        assert (report.errors, list(doubts(parts))) == ([], [])
        assert parts["mesh"].bounds[0][1] == pytest.approx(0, abs=1e-5)
        assert volume_of(parts["mesh"]) > 0
        used.update(*(status.uses for status in report.status.values()))
    assert used == set(extremes)


def test_the_table_has_the_size_asked_for(samples):
    low, high = samples.build("items/table.py", "mesh", {"width": 1.4, "depth": 0.8, "height": 0.9}).bounds
    assert (*low, *high) == pytest.approx((-0.7, 0, -0.4, 0.7, 0.9, 0.4), abs=1e-5)


def test_the_scripts_in_the_manual_build(shared):
    media, library = shared
    pages = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")]
    blocks = [block for page in pages for block in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)]
    scripts = [block for block in blocks if "import builder_api as b" in block and "def " in block]
    assert scripts
    (media.root / "models").mkdir()
    assert mobs("export", SAMPLES / "genericObject.py", "-o", media.root / "models/fox.glb").returncode == 0
    for source in scripts:
        media.write(source)
        parts, report = library.snapshot("thing.py", BUILT)
        assert (report.errors, list(doubts(parts))) == ([], [])
        assert len(parts["mesh"].triangles)
