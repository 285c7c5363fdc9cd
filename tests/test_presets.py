"""Files of presets, and what the window's model does with them."""

import json
import subprocess
import sys

import pytest

import builder_api as b
from builder_api.core.errors import ScriptError
from builder_api.library import AppearanceError
from builder_api.library.presets import PresetError, preset_values, presets_path, read_presets, save_preset
from builder_api.script.params import parameters_of
from preview.model.clipboard import pasted
from preview.model.document import Document
from preview.model.preset_shelf import PresetShelf
from preview.model.scenario import Change
from preview.model.settings import Opening, Settings
from tests.support import mobs, script, until

ORC = script("""
    class Params(b.Params):
        age = b.slider(0.5, 0, 1, was="years")
        isUndead = b.toggle()
        rot = b.slider(0, 0, 1, when=isUndead)
        skin = b.color("green")
    def description(p):
        return f"{p.age} {p.isUndead} {p.skin}"
""")


class Params(b.Params):
    age = b.slider(0.5, 0, 1, was="years")
    isUndead = b.toggle()
    breed = b.choice("timber", "ice")
    size = b.choice(1, 1.5)


ALL = parameters_of(Params)


def stock(path, **presets):
    presets_path(path).write_text(json.dumps({"format": 1, "presets": presets}))


@pytest.fixture
def orc(media):
    return media.write(ORC, "orc.py")


@pytest.fixture
def document(orc):
    opened = Document(orc)
    until(lambda: opened.parameters)
    yield opened
    opened.close()


def test_a_value_has_a_line_and_a_save_keeps_all_else_and_leaves_no_litter(orc):
    old = '{"note": "ours", "format": 1,\r\n"presets": {"Größe": {"gone": [1, null]}}}'
    presets_path(orc).write_bytes(old.encode("utf-8-sig"))
    presets_path(orc).chmod(0o660)
    save_preset(orc, " Grunt ", {"age": 1})
    save_preset(orc, "grunt", {"age": 0.25, "isUndead": True})
    data = presets_path(orc).read_bytes()
    presets = {"Größe": {"gone": [1, None]}, "Grunt": {"age": 0.25, "isUndead": True}}
    assert json.loads(data) == {"note": "ours", "format": 1, "presets": presets}
    assert b'    "Grunt": {\r\n      "age": 0.25,\r\n      "isUndead": true\r\n' in data
    assert "Größe".encode() in data
    assert presets_path(orc).stat().st_mode & 0o777 == 0o660
    assert sorted(it.name for it in orc.parent.iterdir()) == ["orc.presets.json", "orc.py"]
    presets_path(orc).write_bytes(old.encode("utf-16"))
    assert read_presets(orc) == {"Größe": {"gone": [1, None]}}


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (b'{"format": 1,\n"presets": {\n"a": {"age" 1}}}', 3, "column 13"),
        (b'{"format": 1,\n"presets": {', 2, "Expecting"),
        (b'{"format": 1, "presets": {"a": {"a": "{"},\n"\\u0061": {}}}', 2, '"a" comes a second time'),
        (b'{"format": 1, "presets": {"NaN": {\n"age": NaN}}}', 2, "not finite"),
        (b'{"format": 1, "presets": {"a": {"age": 1e999}}}', 1, "not finite"),
        (b'{"format": 1, "presets": {\n"Gr\xf6\xdfe": {}}}', 2, "not UTF-8"),
        (b'{"format": 1, "presets": {"Chief": 3}}', None, '"Chief" should hold values'),
        (b'{"format": 2, "looks": []}', None, "newer Mobs"),
        (b'{"presets": {}}', None, '"format"'),
        pytest.param(b"[" * 100_000, None, "too deeply", id="deep"),
    ],
)
def test_a_damaged_file_is_named_with_the_place_and_never_overwritten(orc, content, line, words):
    presets_path(orc).write_bytes(content)
    with pytest.raises(PresetError, match=words) as raised:
        save_preset(orc, "Grunt", {})
    assert (raised.value.file, raised.value.line) == (str(presets_path(orc)), line)
    assert presets_path(orc).read_bytes() == content


def test_processes_that_save_at_once_lose_none(orc):
    saver = (
        "import pathlib, sys, filelock; from builder_api.library.presets import save_preset\n"
        "print(flush=True); input()\n"
        "for n in range(40): save_preset(pathlib.Path(sys.argv[1]), f'{sys.argv[2]}{n}', {'age': n})"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    savers = [subprocess.Popen([sys.executable, "-c", saver, orc, name], **pipes) for name in "abc"]
    for each in savers:
        each.stdout.readline()
    for each in savers:
        each.stdin.write(b"\n")
    for each in savers:
        each.communicate(timeout=60)
    assert read_presets(orc) == {f"{name}{n}": {"age": n} for name in "abc" for n in range(40)}


def test_a_preset_is_fitted_to_the_script_and_given_values_go_over_it(orc):
    stock(orc, Grunt={"years": 3, "breed": "ICE", "tail": 1}, Old={"age": 1})
    values, complaints = preset_values(orc, "grunt", ALL)
    assert (values, [it.name for it in complaints]) == ({"age": 1.0, "breed": "ice"}, ["age", "tail"])
    assert preset_values(orc, "Old", ALL, {"years": 0}) == ({"years": 0}, [])
    with pytest.raises(AppearanceError, match='Did you mean "Grunt"'):
        preset_values(orc, "Grnt", ALL)


def test_the_command_line_takes_a_preset_and_lists_conditions_and_misfits(orc):
    stock(orc, Ghoul={"age": 7, "isUndead": True, "skin": "red"}, Plain={})
    done = mobs("info", orc, "--preset", "ghoul", "--set", "skin=blue", "--json")
    info = json.loads(done.stdout)
    assert (done.returncode, info["description"]) == (0, "1.0 True #0000ff")
    assert [(it["when"], it["enabled"]) for it in info["parameters"]][1:3] == [(None, True), ("isUndead", True)]
    problem = "age: 7 is outside its range, 0 to 1. Using 1."
    assert info["presets"] == [{"name": "Ghoul", "problems": [problem]}, {"name": "Plain", "problems": []}]
    assert problem in done.stderr
    done = mobs(orc, "--preset", "Chief")
    assert (done.returncode, "It has Ghoul, Plain." in done.stderr) == (2, True)


def test_the_shelf_keeps_misfits_and_follows_the_file_without_losing_work(orc, document):
    age, undead, *_ = document.parameters
    shelf = PresetShelf(document)

    def restock(**presets):
        stock(orc, **presets)
        shelf.read()
        shelf.follow()

    restock(Old={"years": 2, "tail": [1], "skin": [1, 0, 0]}, Plain={})
    assert list(shelf.misfits) == ["Old"]
    shelf.choose("Old")
    assert document.resolved(document.parameters) == {"age": 1, "isUndead": False, "rot": 0, "skin": "#ff0000"}
    assert not shelf.is_modified
    document.set(undead, True)
    assert shelf.is_modified
    shelf.saving("old")()()
    assert read_presets(orc)["Old"] == {"age": 2, "tail": [1], "skin": [1, 0, 0], "isUndead": True}
    shelf.refitting()()()
    assert read_presets(orc)["Old"] == {"age": 1, "skin": "#ff0000", "isUndead": True}
    assert (shelf.misfits, document.complaints, shelf.is_modified) == ({}, [], False)

    shelf.choose("Plain")
    restock(Plain={"age": 0.1})
    assert (document.overrides, shelf.is_modified) == ({"age": 0.1}, False)
    restock(Simple={"age": 0.1})
    assert shelf.chosen == "Simple"
    document.set(age, 0.2)
    restock(Simple={"age": 0.3})
    assert (document.overrides, shelf.was_changed_elsewhere("Simple")) == ({"age": 0.2}, True)

    late = shelf.saving("Chief")
    save_preset(orc, "chief", {"age": 0.9})
    with pytest.raises(ScriptError, match="elsewhere"):
        late()
    with pytest.raises(ScriptError, match="already"):
        shelf.renaming("Simple", "CHIEF")()
    shelf.renaming("Simple", "Grunt")()()
    assert (shelf.chosen, list(read_presets(orc))) == ("Grunt", ["Grunt", "chief"])
    shelf.deleting("Grunt")()()
    assert (shelf.chosen, read_presets(orc), document.overrides) == (None, {"chief": {"age": 0.9}}, {"age": 0.2})


def test_undo_gets_on_with_recording_and_locks_are_remembered(orc, document):
    age, undead, *_ = document.parameters
    recording, drag = document.recording, object()
    document.apply({"age": 0.5, "isUndead": True}, "Roll")
    assert document.overrides == {"isUndead": True}
    recording.is_on = True
    for time, value in ((1, 0.1), (2, 0.2)):
        document.transport.seek(time)
        document.set(age, value, drag)
    document.transport.seek(3)
    document.reset_all()
    recorded = [Change(1, {"age": 0.1}), Change(2, {"age": 0.2}), Change(3, {"age": 0.5, "isUndead": False})]
    for count in (3, 2):
        assert recording.changes == recorded[:count]
        document.undo()
    assert (recording.changes, document.overrides) == ([], {"isUndead": True})
    document.redo()
    recording.is_on = False
    document.set(age, 0.9)
    document.undo()
    assert recording.changes == recorded[:2]
    document.transport.reset()
    document.undo()
    assert (recording.changes, document.overrides, recording.history.to_undo) == ([], {}, None)

    document.locks, recording.preset = frozenset({"years"}), "Grunt"
    document.lock([undead], True)
    Settings(recent=[Opening.of(document)]).save()
    again = Settings.load().reopen(orc, None)
    until(lambda: again.parameters)
    again.close()
    assert (again.locked, again.recording.preset) == (["age", "isUndead"], "Grunt")
    again.lock([age], False)
    assert again.locked == ["isUndead"]


def test_pasted_values_are_read_as_typed_and_unknown_keys_are_named():
    text = '\ufeff{"years": "0,35",\r\n "isUndead": "True", "breed": "Ice", "size": "1,5", "tail": 2}\r\n'
    values, notes = pasted(text, ALL)
    assert values == {"age": 0.35, "isUndead": True, "breed": "ice", "size": 1.5}
    assert ['"tail"' in note for note in notes] == [True]
    assert pasted('{"mediaObject": "orc.py", "appearance": {"age": 1}}', ALL) == ({"age": 1.0}, [])
    for text, words in (("", "no text"), ("0.5", "not JSON"), ('{\n"age": }', "line 2"), ('{"tail": 1}', '"tail"')):
        with pytest.raises(ScriptError, match=words):
            pasted(text, ALL)
