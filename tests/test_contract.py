"""Parts, their defaults and their recorded reads, through `MediaLibrary.build`."""

import random
import subprocess
import sys

import pytest

import builder_api as b
from builder_api.library import BuildError, MediaLibrary
from tests.support import cube, script, width_of

WOLF = script("""
    import random
    class Params(b.Params):
        age = b.slider(0.5, 0, 1)
        isUndead = b.toggle(False)
        rot = b.slider(0.25, 0, 1)
        hair = b.color("white")
    print("top")
    def mesh(p):
        print("meshing", p.age, sep=": ")
        return b.box(1 + p.age, 1, 1 + random.random())
    def texture(p):
        return b.Material(color=p.hair, roughness=p.rot if p.isUndead else 1)
    def description(p):
        return f"{mesh(p).bounds[1][2]} {texture(p).roughness}"
""")


def test_reads_are_recorded_for_the_values_given(media, library):
    media.write(WOLF)
    assert width_of(library.build("thing.py", "mesh")) == 1.5
    assert width_of(library.build("thing.py", "mesh", {"age": 1})) == 2
    assert library.uses("thing.py", "mesh") == ["age"]
    assert library.uses("thing.py", "texture") == ["hair", "isUndead"]
    assert library.uses("thing.py", "texture", {"isUndead": True}) == ["hair", "isUndead", "rot"]


@pytest.mark.parametrize("cache", [True, False])
def test_a_called_part_is_that_very_part_and_passes_on_its_reads(media, cache):
    media.write(WOLF)
    with MediaLibrary(media.root, cache=cache) as library:
        parts, report = library.snapshot("thing.py", ["description"])
        mesh = library.snapshot("thing.py", ["mesh"])
    assert parts["description"] == f"{mesh.parts['mesh'].bounds[1][2]} 1.0"
    assert report.status["description"].uses == ("age", "hair", "isUndead")
    assert mesh.report.status["mesh"].state == ("cached" if cache else "built")
    assert (report.printed, report.status["description"].printed) == ("top\n", "")
    assert mesh.report.status["mesh"].printed == "meshing: 0.5\n"


@pytest.mark.parametrize(
    "read", ["copy.deepcopy(p).age", "copy.copy(p).age", "getattr(p, 'age')", "'{0.age}'.format(p)"]
)
def test_a_read_is_recorded_however_it_is_made(shared, read):
    media, library = shared
    media.write(WOLF + f"import copy\ndef description(p): return str({read})")
    assert [library.build("thing.py", "description", {"age": age}) for age in (0, 1)] == ["0.0", "1.0"]


def test_a_part_called_with_other_values_is_a_plain_function(media, library):
    media.write(WOLF + "def icon(p): return b.Texture.from_pixels([[mesh(Params(age=0)).bounds[1][0]]])")
    assert library.build("thing.py", "icon", {"age": 1}).pixels[0, 0, 0] == 0.5
    assert library.uses("thing.py", "icon") == []


@pytest.mark.parametrize(
    "returned", ['"red"', "(1.0, 0.0, 0.0, 1.0)", "b.Texture.from_pixels([[1]])", '{"a": "red", "b": b.Material()}']
)
def test_a_caller_gets_texture_as_it_was_returned(shared, returned):
    media, library = shared
    media.write(
        script(f"def texture(): return {returned}\ndef description(): return str(repr(texture()) == repr({returned}))")
    )
    assert library.build("thing.py", "description") == "True"


def test_each_build_starts_afresh_and_repeats(media):
    media.write("seen = []", "state.py")
    source = "import random, state, numpy as np\ndef description():\n  state.seen.append(1)\n"
    source += "  return str((state.seen, random.random(), random.Random().random(), {*'abcdef'},\n"
    source += "    np.random.default_rng().random(), np.random.rand()))"
    media.write(source)
    media.write(source, "other.py")
    texts = []
    for _ in range(2):
        with MediaLibrary(media.root, cache=False) as library:
            texts += [library.build(name, "description") for name in ("thing.py", "other.py", "thing.py")]
    assert texts[0].startswith("([1],")
    assert texts[0] == texts[2] == texts[3] != texts[1]


def test_parts_from_a_module_and_top_level_randomness_agree_between_parts(media, library):
    base = "import random\nSIZE = random.random()\ndef mesh(): return b.box(SIZE, random.random(), 1)\n"
    media.write(script(base + "def description(): return str((mesh().bounds, round(SIZE, 4)))"), "base.py")
    media.write("from base import mesh, description")
    mesh = library.build("thing.py", "mesh")
    assert library.build("thing.py", "description") == str((mesh.bounds, width_of(mesh)))


def test_a_seed_set_at_the_top_level_holds_in_the_parts(media, library):
    media.write("import random\nrandom.seed(4)\ndef description(): return str(random.random())")
    assert library.build("thing.py", "description") == str(random.Random(4).random())


def test_a_part_that_is_no_function_is_pointed_out(media, library):
    media.write(script("mesh = b.box(1, 1, 1)"))
    assert "Write def mesh():" in library.snapshot("thing.py", []).report.printed


def test_the_defaults_of_a_script_with_no_parts(media, library):
    media.write('"""A ghost."""')
    assert len(library.build("thing.py", "mesh").triangles) == 0
    assert library.build("thing.py", "texture")["*"].color == (0.6, 0.6, 0.6, 1)
    assert [library.build("thing.py", part) for part in ("animations", "sounds", "particles", "triggers")] == [{}] * 4
    assert library.build("thing.py", "description") == "A ghost."


def test_a_texture_alone_is_shown_on_a_card_of_its_shape(media, library):
    media.paint("textures/flag.png", "blue", size=(8, 4))
    media.write('def texture(): return "textures\\\\flag.png"')
    assert library.build("thing.py", "mesh").bounds == ((-0.5, 0, 0), (0.5, 0.5, 0))
    assert library.build("thing.py", "texture")["*"].color.pixels[0, 0].tolist() == [0, 0, 1, 1]


def test_default_materials_and_triggers_come_from_the_other_parts(media, library):
    media.write(
        script("""
            def mesh(): return b.box(1, 1, 1).slot("fur").with_material("red")
            def animations(): return {"howl": b.keys("jaw", scale={0: 1, 2: 2}), "walk": b.clip([], 1)}
            def sounds(): return {"howl": b.Sound.from_samples([[0, 0]] * 4000, rate=8000)}
            def particles(): return {"dust": b.emitter()}
        """)
    )
    assert library.build("thing.py", "texture")["fur"].color == (1, 0, 0, 1)
    triggers = library.build("thing.py", "triggers")
    assert list(triggers) == ["howl", "walk", "dust"]
    assert triggers["howl"].cues == (b.Cue(0, "howl", ("howl",), ()),)
    sound = library.build("thing.py", "sounds")["howl"]
    assert (sound.rate, sound.channels, sound.seconds) == (8000, 2, 0.5)
    assert library.build("thing.py", "animations")["howl"].seconds == 2


def test_icons_and_sprites_are_rendered_and_middle_grey_stays_128(media, library):
    media.write(cube(color="#808080") + "def icon(): return b.icon(32)")
    icon, sprite = library.build("thing.py", "icon"), library.build("thing.py", "sprite")
    assert (icon.pixels.shape, sprite.view().albedo.shape, sprite.layout.directions) == ((32, 32, 4), (128, 128, 4), 8)
    assert sprite.view(0, 3).albedo[64, 64].tolist() == [128, 128, 128, 255]
    assert icon.rgba8[16, 16].tolist() == [128, 128, 128, 255]
    assert icon.rgba8[0, 0, 3] == 0
    media.write(cube(color="blue") + "def icon(): return b.icon(32)")
    assert library.build("thing.py", "icon").rgba8[16, 16].tolist() == [0, 0, 255, 255]


def test_only_the_last_64_kb_of_printed_text_are_kept(media, library):
    media.write("def description():\n  for i in range(200_000): print(i)\n  return ''")
    printed = library.snapshot("thing.py", ["description"]).report.status["description"].printed
    assert len(printed) == 65536
    assert printed.endswith("199998\n199999\n")


@pytest.mark.parametrize(("appearance", "message"), [({"agee": 1}, 'Did you mean "age"'), ({"age": 2}, "0 to 1")])
def test_build_refuses_a_value_that_the_script_does_not_take(shared, appearance, message):
    media, library = shared
    media.write(WOLF)
    with pytest.raises(BuildError, match=message) as raised:
        library.build("thing.py", "mesh", appearance)
    assert (raised.value.file, raised.value.part) == ("thing.py", "mesh")


def test_a_plain_program_needs_no_guard_and_no_script_shadows_its_workers_modules(media, tmp_path):
    media.write(cube(3))
    (media.root / "random.py").write_text("raise SystemExit('ran outside the sandbox')")
    (tmp_path / "game.py").write_text(
        "import sys\nfrom builder_api.library import MediaLibrary\n"
        "print(MediaLibrary('.').build('thing.py', 'mesh').bounds[1], "
        "{'PySide6', 'OpenGL', 'RestrictedPython'} & set(sys.modules))"
    )
    finished = subprocess.run([sys.executable, tmp_path / "game.py"], cwd=media.root, capture_output=True, text=True)
    assert (finished.stdout, finished.stderr) == ("(1.5, 1.5, 1.5) set()\n", "")
