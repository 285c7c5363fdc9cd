import json
import re

import pytest

from builder_api.library import MediaLibrary
from builder_api.playback.references import doubts
from builder_api.script.parts import PARTS, PICTURES
from preview.batch.check import faults
from preview.cli.main import main
from tests.support import CHECKOUT, SAMPLES, mobs, volume_of

NAMES = [path.relative_to(SAMPLES).as_posix() for path in SAMPLES.rglob("*.py") if path.parent.name != "lib"]
BUILT = [part for part in PARTS if part not in PICTURES]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    with MediaLibrary(SAMPLES.parent, tmp_path_factory.mktemp("samples")) as library:
        yield library


def test_every_sample_passes_the_check_with_no_warning_and_always_stands_on_the_floor(monkeypatch, capsys):
    judge, stances = faults.in_part, []

    def looking_too(script, part, result, *arguments, **options):
        if part == "mesh":
            stances.append((script, abs(result.value.bounds[0][1]) <= 1e-5, volume_of(result.value) > 0))
        return judge(script, part, result, *arguments, **options)

    monkeypatch.setattr(faults, "in_part", looking_too)
    status = main(["check", str(SAMPLES.parent), "--json"])
    scripts = json.loads(capsys.readouterr().out)["scripts"]
    assert {it["script"]: (it["status"], it["findings"]) for it in scripts} == dict.fromkeys(NAMES, ("passed", []))
    assert all(0 < it["coverage"]["pairs"] == it["coverage"]["possible_pairs"] for it in scripts)
    assert (status, set(stances)) == (0, {(name, True, True) for name in NAMES})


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
