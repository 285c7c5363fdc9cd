"""Reading sounds behind the wall, and exporting them."""

import io
import json

import miniaudio
import numpy as np
import pytest
import soundfile

import builder_api as b
from builder_api.library import BuildError
from preview.model.export import ExportError, export
from tests.files.support import CORPUS, json_of, khronos_issues
from tests.sound.support import level, pitch
from tests.support import mobs, script

MANIFEST = CORPUS / "manifest.json"
ENTRIES = [it for it in json.loads(MANIFEST.read_bytes()) if it["kind"] == "sound"] if MANIFEST.is_file() else []
FORMATS = ["wav", "ogg", "flac", "mp3"]


def encoded(kind):
    soundfile.write(file := io.BytesIO(), (b.tone(2, 440) * 0.5 + b.noise_sound(2) * 0.3).samples, 44100, format=kind)
    return file.getvalue()


def loaded(shared, name, data):
    media, library = shared
    (media.root / name).write_bytes(data)
    media.write(script(f"def sounds(): return {{'it': {name!r}}}"))
    return library.build("thing.py", "sounds")["it"]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["path"])
def test_a_corpus_sound_gives_its_manifest_values(shared, entry):
    path = CORPUS / entry["path"]
    sound = loaded(shared, path.name, path.read_bytes())
    assert {key: getattr(sound, key) for key in entry["expected"]} == pytest.approx(entry["expected"], abs=1e-6)
    assert sound.peak > 0.01
    with pytest.raises(BuildError, match="cut short"):
        loaded(shared, path.name, path.read_bytes()[: path.stat().st_size * 2 // 3])


@pytest.mark.parametrize("kind", FORMATS)
def test_a_file_loads_whole_or_not_at_all(shared, kind):
    data, name = encoded(kind), f"волк.{kind}"
    sound = loaded(shared, name, data)
    assert (sound.seconds, pitch(sound), level(sound, 440)) == pytest.approx((2, 440, 0.5), abs=0.03)
    for broken in (b"", b"Not a sound.", data[:4], data[:30], data[: len(data) // 2], data[:-700]):
        with pytest.raises(BuildError, match=f"{name} cannot be loaded"):
            loaded(shared, name, broken)


def test_a_path_alone_is_a_sound_named_after_its_file(shared):
    media, library = shared
    loaded(shared, "howl.wav", encoded("wav"))
    media.write(script("def sounds(): return 'howl.wav'"))
    assert list(library.build("thing.py", "sounds")) == ["howl"]


@pytest.mark.parametrize("suffix", [".wav", ".ogg"])
def test_sounds_export_side_by_side_and_never_clip(shared, tmp_path, suffix):
    media, library = shared
    path = media.write(script("def sounds(): return {'low': b.tone(9, 220) * 0.5, '../hi': b.tone(1, 880).pan(0) * 9}"))
    for _ in range(2):  # an export may replace its own files
        notes = export(library, "thing.py", {}, tmp_path / f"out/x{suffix}")
    assert sorted(it.name for it in (tmp_path / "out").iterdir()) == [f"x._hi{suffix}", f"x{suffix}"]
    assert "turned down" in notes[0] and f"x._hi{suffix}" in notes[1]
    for name, expected in (("x", (9, 220, 0.5)), ("x._hi", (1, 880, 1))):
        read = miniaudio.decode_file(str(tmp_path / f"out/{name}{suffix}"))
        sound = b.Sound.from_samples(np.reshape(read.samples, (-1, 2)) / 32768)
        assert (sound.seconds, pitch(sound), level(sound, expected[1])) == pytest.approx(expected, abs=0.03)
    assert mobs("export", path, "-o", tmp_path / f"one/x{suffix}", "--sound", "../hi").returncode == 0
    assert [soundfile.info(it).channels for it in (tmp_path / "one").iterdir()] == [2]


@pytest.mark.parametrize(
    ("sounds", "target", "sound", "words"),
    [
        ("{}", "x.wav", None, "no sounds"),
        ("{'howl': b.tone(1)}", "x.wav", "hwol", 'Did you mean "howl"'),
        ("{'howl': b.tone(1)}", "x.glb", "howl", "cannot hold a sound"),
        ("{'howl': b.tone(1).resampled(384000)}", "x.ogg", None, "resampled"),
    ],
)
def test_an_export_that_cannot_be_made_writes_nothing(shared, tmp_path, sounds, target, sound, words):
    media, library = shared
    media.write(script(f"def sounds(): return {sounds}"))
    with pytest.raises(ExportError, match=words):
        export(library, "thing.py", {}, tmp_path / target, sound=sound)
    assert not (tmp_path / target).exists()


def test_a_glb_says_what_it_leaves_out_of_a_clip_and_stays_valid(shared, tmp_path):
    media, library = shared
    media.write(
        script("""
        def mesh():
            return b.box(1, 1, 1).slot("lid").bind(b.skeleton([b.joint("lid", at=(0, 0, 0))]), "lid")
        def animations():
            turn = b.keys("lid", rotate={0: (0, 0, 0), 1: (0, 90, 0)})
            shine = b.material_keys("lid", glow={0: 0, 1: 2}, tint={0: "white", 1: "red"})
            return {"open": b.clip([turn, shine]).with_event(0.5, "click"), "shine": shine}
    """)
    )
    notes = export(library, "thing.py", {}, tmp_path / "x.glb")
    assert 'GLB cannot carry these of the clip "open": glow, tint, events.' in notes
    assert [(it["name"], len(it["channels"])) for it in json_of(tmp_path / "x.glb")["animations"]] == [("open", 1)]
    assert khronos_issues(tmp_path / "x.glb") == []
