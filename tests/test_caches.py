import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from builder_api.core.keys import content_key
from builder_api.core.memo import ByteCache
from builder_api.library import BuildError, GameObject, MediaLibrary
from tests.support import cube, script, width_of

SCRIPT = script("""
    import numpy as np
    from lib import sizes
    class Params(b.Params):
        size = b.slider(1, 0, 9)
        painted = b.toggle(False)
    def mesh(p):
        print("size", p.size, np.log(np.zeros(1)))
        return b.box(p.size * sizes.UNIT, 1, 1)
    def texture(p):
        return b.load_texture(b.list_files("textures")[-1]) if p.painted else "red"
    def description(p):
        return f"{mesh(p).bounds} {texture(p).pixels[0, 0] if p.painted else ''}"
""")


@pytest.fixture
def filled(media):
    media.write(SCRIPT)
    media.write("UNIT = 1", "lib/sizes.py")
    media.paint("textures/a.png", "red")
    return media


def rebuilt(library, **appearance):
    status = library.snapshot("thing.py", ["mesh", "texture"], appearance).report.status
    return {part for part in status if status[part].state == "built"}


def test_a_part_is_rebuilt_only_when_something_that_it_read_has_changed(filled, library):
    assert rebuilt(library) == {"mesh", "texture"}
    assert rebuilt(library) == set()
    assert rebuilt(library, size=2) == {"mesh"}
    assert rebuilt(library, painted=True) == {"texture"}
    filled.paint("textures/a.png", "blue")
    assert rebuilt(library) == set()
    assert rebuilt(library, painted=True) == {"texture"}
    filled.paint("textures/b.png", "blue")
    assert rebuilt(library, painted=True) == {"texture"}
    filled.write("UNIT = 2", "lib/sizes.py")
    assert rebuilt(library) == {"mesh", "texture"}


def test_a_hit_from_disk_cannot_be_told_from_a_build(filled, tmp_path):
    snapshots = []
    for _ in range(2):
        with MediaLibrary(filled.root, tmp_path / "cache") as library:
            snapshots.append(library.snapshot("thing.py", ["mesh"]))
    first, second = (snapshot.report.status["mesh"] for snapshot in snapshots)
    assert (first.state, second.state) == ("built", "cached")
    assert (
        first.printed == second.printed == "thing.py:8: warning: divide by zero encountered in log\nsize 1.0 [-inf]\n"
    )
    assert snapshots[0].parts["mesh"].positions.tobytes() == snapshots[1].parts["mesh"].positions.tobytes()


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-400] + bytes(400)])
def test_a_damaged_entry_is_rebuilt(filled, tmp_path, damage):
    with MediaLibrary(filled.root, tmp_path / "cache") as library:
        library.build("thing.py", "mesh")
    for entry in (tmp_path / "cache").iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    with MediaLibrary(filled.root, tmp_path / "cache") as library:
        assert rebuilt(library) == {"mesh", "texture"}


def test_an_unusable_cache_folder_stops_nothing(media, tmp_path):
    media.write(cube(2))
    (tmp_path / "file").touch()
    with MediaLibrary(media.root, tmp_path / "file/cache") as library:
        assert width_of(library.build("thing.py", "mesh")) == 2


def test_the_disk_cache_keeps_to_its_budget_and_deletes_only_its_own(filled, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/notes.txt").write_text("mine")
    with MediaLibrary(filled.root, tmp_path / "cache", disk_budget=50_000) as library:
        for step in range(90):
            library.build("thing.py", "mesh", {"size": step / 10})
    assert 0 < sum(entry.stat().st_size for entry in (tmp_path / "cache").iterdir()) < 50_000
    assert (tmp_path / "cache/notes.txt").read_text() == "mine"


def test_the_least_recently_used_goes_first():
    cache = ByteCache(25_000)
    cache.put("a", 1, 10_000)
    cache.put("b", 2, 10_000)
    cache.get("a")
    cache.put("c", 3, 10_000)
    cache.put("too large", 4, 30_000)
    assert [cache.get(key) for key in ("a", "b", "c", "too large")] == [1, None, 3, None]


def test_an_edit_that_keeps_size_and_time_stamp_is_seen(media, library):
    path = media.write(cube(1))
    os.utime(path, (1e9, 1e9))
    library.build("thing.py", "mesh")
    media.write(cube(2))
    os.utime(path, (1e9, 1e9))
    assert width_of(library.build("thing.py", "mesh")) == 2


def test_a_caller_cannot_spoil_the_cache(media, library):
    media.write(cube())
    library.build("thing.py", "texture").clear()
    assert list(library.build("thing.py", "texture")) == ["*"]


def test_after_any_edits_a_part_equals_one_built_with_no_cache(filled, library, monkeypatch):
    monkeypatch.setattr("builder_api.library.round._BAD_NEWS_DELAY", 0)
    monkeypatch.setattr("builder_api.library.watcher._EMPTY_SECONDS", 0.01)
    texts = (SCRIPT, SCRIPT.replace("p.size * sizes.UNIT", "3 if p.painted else p.size"), SCRIPT.replace("red", "tan"))
    edits = [
        *(lambda text=text: filled.write(text) for text in texts),
        *(lambda unit=unit: filled.write(f"UNIT = {unit}", "lib/sizes.py") for unit in (1, 2, "1 / 0")),
        *(lambda n=n, c=c: filled.paint(f"textures/{n}.png", c) for n in "ab" for c in ("red", "blue")),
        lambda: (filled.root / "textures/b.png").unlink(missing_ok=True),
        lambda: filled.write("class sizes:\n  UNIT = 5", "lib.py"),
        lambda: (filled.scripts / "lib.py").unlink(missing_ok=True),
    ]

    parts, library.delay = ["mesh", "texture", "description"], 0
    things = [GameObject("thing.py") for _ in range(2)]

    def outcome(built, report):
        return [str(error) for error in report.errors] or content_key([built[part] for part in parts])

    def snapshot(library, appearance):
        try:
            return outcome(*library.snapshot("thing.py", parts, appearance))
        except BuildError as error:
            return [str(error)]

    with MediaLibrary(filled.root, cache=False) as uncached:

        @settings(max_examples=80, suppress_health_check=list(HealthCheck))
        @given(st.lists(st.sampled_from(edits), max_size=3), st.integers(1, 2), st.booleans(), st.sampled_from(things))
        def check(chosen, size, painted, thing):
            thing.appearance = appearance = {"size": size, "painted": painted}  # so that the edits fall into its builds
            for edit in chosen:
                edit()
            shown = library.request(thing, parts)
            assert snapshot(library, appearance) == (expected := snapshot(uncached, appearance))
            assert shown.wait(30)
            assert outcome(shown.parts, shown.report) == expected

        check()
