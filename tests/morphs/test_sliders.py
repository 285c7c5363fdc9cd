"""A folder of targets as parameters, and morph classes made without code."""

import json

import pytest

import builder_api as b
from builder_api.core.errors import ScriptError
from builder_api.core.parameters import resolve
from builder_api.script.params import parameters_of, recording
from preview.model.document import Document
from preview.model.export import export
from preview.model.morph_class import import_target, morph_folders, write_morph_class
from tests.files.support import Folder
from tests.morphs.support import FACES, nose_of, obj
from tests.support import mobs, script

ELSEWHERE = script("""
    class Params(b.Params):
        face = b.morph_sliders("targets")
    def mesh(p):
        return b.morpher("models/head.obj", "targets").apply(p.face)
""")


def test_each_target_or_pair_has_a_soft_slider(head):
    for name in ("bigNose", "ear-decr", "ear-incr", "jaw-down", "jaw-up", "jaw-in", "a=b"):
        head.write(f"head/{name}.target", "0 0 0 1\n")
    head.write("head/skin.png", "")

    class Params(b.Params):
        age = b.slider(0, 0, 1)
        faceShape = b.morph_sliders("head", was="face")
        tall = b.toggle()

    parameters = parameters_of(Params)
    assert [(it.name, it.title, it.low, it.high, it.soft, it.group) for it in parameters[1:-1]] == [
        ("faceShape.a_b", "A=b", 0, 1, True, "Face shape"),
        ("faceShape.bigNose", "Big nose", 0, 1, True, "Face shape"),
        ("faceShape.ear", "Ear", -1, 1, True, "Face shape"),
        ("faceShape.jaw-down-up", "Jaw down up", -1, 1, True, "Face shape"),
        ("faceShape.jaw-in", "Jaw in", 0, 1, True, "Face shape"),
    ]
    values, complaints = resolve(parameters, {"face.bigNose": "-0,5", "faceShape.ear-incr": 1.5})
    weights = recording(Params, values, reads := set()).faceShape
    assert weights == {"a=b": 0, "bigNose": -0.5, "ear": 1.5, "jaw-down-up": 0, "jaw-in": 0}
    assert (complaints, reads) == ([], {it.name for it in parameters[1:-1]})
    assert nose_of(b.morpher("head/base.obj", "head").apply(weights)) == 2
    assert "faceShape.ear=0.0" in repr(Params())


def test_the_command_line_sets_and_lists_them(media):
    files = Folder(media.root)
    files.write("models/head.obj", obj()), files.write("targets/большой нос-2.obj", obj(3))
    done = mobs("info", media.write(ELSEWHERE), "--json", "--set", "face.большой нос-2=-0.5")
    info = json.loads(done.stdout)
    assert [(it["name"], it["type"], it["value"]) for it in info["parameters"]] == [
        ("face.большой нос-2", "slider", -0.5)
    ]
    assert info["parts"]["mesh"]["uses"] == ["face.большой нос-2"]


def test_a_new_class_takes_the_models_companions_and_overwrites_nothing(media, library, tmp_path):
    desk = Folder(tmp_path / "desk")
    desk.write("head.obj", "mtllib skin.mtl\nusemtl skin\n" + obj()), desk.write("skin.mtl", "newmtl skin\nKd 1 0 0\n")
    Folder(media.root).write("morphs/größe's/base.obj", "kept")
    written = write_morph_class(desk.root / "head.obj", media.scripts / "people/Größe's")
    mesh = library.build("people/Größe's.py", "mesh", {"liveTargets": True})
    assert (nose_of(mesh), mesh.materials[0][0]) == (1, "skin")
    before = sorted(media.root.rglob("*"))
    with pytest.raises(ScriptError, match="exists already"):
        write_morph_class(desk.root / "head.obj", written)
    with pytest.raises(ScriptError, match=r"broken\.obj cannot be loaded"):
        write_morph_class(desk.root / desk.write("broken.obj", "v 1\n"), media.scripts / "broken.py")
    assert sorted(media.root.rglob("*")) == before
    assert (media.root / "morphs/größe's/base.obj").read_text() == "kept"


def test_a_target_is_checked_against_the_base_that_the_script_loads(media, tmp_path):
    files, nose = Folder(media.root), tmp_path / "nose.obj"
    files.write("models/head.obj", obj()), files.write("targets/taken.target", "0 0 0 1\n")
    nose.write_text(obj(faces=FACES[1:]))
    document = Document(media.write(ELSEWHERE))
    try:
        document.wait_until_read(15)
        assert morph_folders(document) == ("targets",)
        before = sorted(media.root.rglob("*"))
        refusals = {"Taken": "already", "../up": "cannot be called", "base": "cannot be called"}
        for name, message in (
            refusals | {"nose": "^nose.obj has the 5 vertices of models/head.obj, but other"}
        ).items():
            with pytest.raises(ScriptError, match=message):
                import_target(document, "targets", nose, name)
        nose.write_text(obj(1.000001))
        with pytest.raises(ScriptError, match=r"very shape of head\.obj"):
            import_target(document, "targets", nose, "nose")
        assert sorted(media.root.rglob("*")) == before
    finally:
        document.close()


def test_live_targets_are_exported_and_give_sliders_again(media, library):
    files = Folder(media.root)
    files.write("models/head.obj", obj()), files.write("targets/nose.obj", obj(3))
    media.write(ELSEWHERE.replace(".apply(", ".live("))
    (media.root / "again").mkdir()
    export(library, "thing.py", {"face.nose": 0.5}, media.root / "again/base.glb")
    media.write(ELSEWHERE.replace("models/head.obj", "again/base.glb").replace("targets", "again"), "again.py")
    assert [nose_of(library.build("again.py", "mesh", {"face.nose": weight})) for weight in (0, 1)] == [2, 4]


def test_a_condition_holds_for_every_slider_of_a_folder(head):
    head.write("head/bigNose.target", "0 0 0 1\n")

    class Params(b.Params):
        isMasked = b.toggle()
        face = b.morph_sliders("head", when=~isMasked)

    _, *sliders = parameters_of(Params)
    assert sliders and all(it.when.holds({"isMasked": False}) for it in sliders)
    assert not any(it.when.holds({"isMasked": True}) for it in sliders)
