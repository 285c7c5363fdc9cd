"""The output folder: whose files are whose, and what they are called."""

import json
from pathlib import Path

import pytest
import xxhash

from builder_api.core.keys import bytes_key
from preview.batch.bake import shelf
from preview.batch.bake.bakery import Settings, bake
from preview.batch.bake.names import Subject, stems
from tests.baking.support import files_in


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def put(out, file, data, root="../media"):
    with shelf.opened(out, print) as opened:
        opened.put(shelf.Record(file=file, key=None, root=root, source="a.py", recipe="", inputs=()), data)


def only_record(out):
    (path,) = (out / ".mobs-bake").glob("*.json")
    return path


def test_what_is_no_longer_baked_goes_only_if_it_is_still_ours(media, out):
    for file in ("a/b/gone.pack", "c/gone.png", "edited.png"):
        put(out, file, b"baked")
    put(out, "other.pack", b"baked", root="../other media")
    (out / "edited.png").write_text("repainted")
    (out / "c/mine.pack").write_text("mine")
    assert sorted(bake(media.root, out, Settings()).removed) == ["a/b/gone.pack", "c/gone.png"]
    assert files_in(out) == ["c/mine.pack", "edited.png", "other.pack"]
    assert not (out / "a").exists()
    with pytest.raises(OSError, match="in the way"):
        put(out, "edited.png", b"baked")


def test_a_stop_between_the_record_and_the_file_leaves_the_old_one_known(out, monkeypatch):
    def replace_only_records(path, target, replace=Path.replace):
        if target.suffix != ".json":
            raise OSError(28, "No space left on device")
        replace(path, target)

    put(out, "a.pack", b"old")
    with monkeypatch.context() as patch, pytest.raises(OSError, match=r'a\.pack" could not be written: No space'):
        patch.setattr(Path, "replace", replace_only_records)
        put(out, "a.pack", b"new")
    with shelf.opened(out, print) as opened:
        assert (opened.is_intact("a.pack"), (out / "a.pack").read_bytes()) == (False, b"old")
    put(out, "a.pack", b"newer")
    assert (out / "a.pack").read_bytes() == b"newer"
    assert not (out / ".mobs-bake/changed").exists()


@pytest.mark.parametrize("damage", [b"", b'{"format": 0}', b"\xff" * 9, b"[" * 100_000], ids=range(4))
def test_a_damaged_record_costs_one_build_and_no_file(out, damage):
    put(out, "a.pack", b"old")
    only_record(out).write_bytes(damage)
    put(out, "a.pack", b"new")
    assert [(out / name).read_bytes() for name in ("a.pack", ".mobs-bake/changed/a.pack")] == [b"new", b"old"]


def test_without_a_record_only_the_very_same_bytes_are_adopted(out):
    put(out, "a.pack", b"old")
    only_record(out).unlink()
    with pytest.raises(OSError, match="in the way"):
        put(out, "a.pack", b"new")
    put(out, "a.pack", b"old")
    put(out, "a.pack", b"new")
    assert (out / "a.pack").read_bytes() == b"new"


def test_an_object_with_nothing_to_write_removes_only_its_own_file(out):
    put(out, "a.glb", b"old")
    put(out, "a.glb", None)
    assert files_in(out) == []
    (out / "a.glb").write_text("mine")
    put(out, "a.glb", None)
    with shelf.opened(out, print) as opened:
        assert opened.is_intact("a.glb")
    with pytest.raises(OSError, match="in the way"):
        put(out, "a.glb", b"new")
    assert (out / "a.glb").read_text() == "mine"


def test_a_newer_record_stops_the_bake(media, out):
    put(out, "a.pack", b"old")
    only_record(out).write_text('{"format": 2}')
    with pytest.raises(OSError, match="from a newer Mobs"):
        bake(media.root, out, Settings())
    assert (only_record(out).read_text(), files_in(out)) == ('{"format": 2}', ["a.pack"])


def test_neither_records_nor_links_reach_other_files(media, out, tmp_path):
    put(out, "a.pack", b"mine")
    record = json.loads(only_record(out).read_text()) | {"key": xxhash.xxh3_128_hexdigest(b"mine")}
    (out / "door").symlink_to(tmp_path)
    (out / "link.png").symlink_to(tmp_path / "my.png")
    for path in (tmp_path / "my.png", out / "notes.txt"):
        path.write_text("mine")
    for file in ("../my.png", str(tmp_path / "my.png"), "door/my.png", "link.png", "notes.txt"):
        (out / f".mobs-bake/{bytes_key(file.encode())}.json").write_text(json.dumps(record | {"file": file}))
    assert bake(media.root, out, Settings()).removed == ["a.pack"]
    for file, cause in (("door/my.png", "leads out"), ("link.png", "in the way")):
        with pytest.raises(OSError, match=cause):
            put(out, file, b"baked")
    assert [path.read_text() for path in (tmp_path / "my.png", out / "notes.txt", out / "link.png")] == ["mine"] * 3


@pytest.mark.parametrize(
    ("subject", "stem"),
    [
        (Subject("Größe/волк 狼.py", "Ice King"), "Größe/волк 狼@Ice King"),
        (Subject("wolf.glb"), "wolf.glb"),
        (Subject("orc.py", "../a\\b:\n"), "orc@..%2Fa%5Cb%3A%0A"),
        (Subject("orc.py", "CON"), "orc@CON"),
        (Subject("aux/nul.x.py"), "%61ux/%6Eul.x"),
        (Subject("a./orc@Chief.py"), "a%2E/orc%40Chief"),
        (Subject("\udcff.py"), "%ED%B3%BF"),
    ],
    ids=range(7),
)
def test_names_are_legal_everywhere(subject, stem):
    assert stems([subject]) == {subject: stem}


def test_names_differ_everywhere():
    presets = ["Chief", "chief", "\u00e9", "e\u0301", "狼" * 99 + "a", "狼" * 99 + "b", "Grunt"]
    subjects = [Subject("a.glb"), Subject("a.glb.py"), *(Subject("orc.py", name) for name in presets)]
    found = stems(subjects)
    assert len({stem.casefold().replace("e\u0301", "\u00e9") for stem in found.values()}) == len(subjects)
    assert max(len(stem.encode()) for stem in found.values()) < 240
    assert [stem for stem in found.values() if "~" not in stem] == ["orc@Grunt"]
    assert stems(subjects[::-1]) == found
