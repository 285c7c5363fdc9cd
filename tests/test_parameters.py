import subprocess
import sys
from itertools import product

import pytest

import builder_api as b
from builder_api.core.errors import BuildError, ScriptError
from builder_api.core.parameters import resolve
from builder_api.script.params import parameters_of
from preview.model.stepping import Stepping
from tests.support import CHECKOUT, script


class Params(b.Params):
    age = b.slider(0, 0, 1, was="years")
    reach = b.slider(1, 0, 2, soft=True)
    legs = b.integer(4, 2, 8)
    isUndead = b.toggle(False)
    hairColor = b.color("red")
    breed = b.choice("timber", "ice")
    sides = b.choice(4, 6)
    motto = b.text("hi")
    seed = b.seed(3)


ALL = parameters_of(Params)


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        *(("age", given, 0.5) for given in (0.5, "0.5", "0,5", " ,5 ", "5e-1")),
        ("age", 1, 1.0),
        ("reach", -7, -7.0),
        ("legs", "6", 6),
        ("legs", 6.0, 6),
        ("isUndead", "True", True),
        ("isUndead", 0, False),
        ("hairColor", "Blue", "#0000ff"),
        ("hairColor", (1, 0, 0, 0.2), "#ff000033"),
        ("breed", "ICE", "ice"),
        ("sides", "6", 6),
        ("motto", "0,5", "0,5"),
    ],
)
def test_values_take_one_standard_form(name, given, value):
    values, complaints = resolve(ALL, {name: given})
    assert (values[name], type(values[name]), complaints) == (value, type(value), [])


@pytest.mark.parametrize(
    ("name", "given", "used", "message"),
    [
        ("age", 7, 1, "outside its range, 0 to 1"),
        ("age", -(10**400), 0, "outside its range"),
        ("age", float("nan"), 0, "not a number"),
        ("age", "1,000.5", 0, "not a number"),
        ("reach", float("inf"), 1, "too large"),
        ("legs", 2.5, 4, "not a whole number"),
        ("legs", True, 4, "not a number"),
        ("isUndead", "maybe", False, "neither true nor false"),
        ("breed", "timbre", "timber", 'Did you mean "timber"'),
        ("breed", ["ice"], "timber", "not one of timber, ice"),
        ("motto", None, "hi", "must be text"),
    ],
)
def test_unusable_values_fall_back_and_are_reported(name, given, used, message):
    values, (complaint,) = resolve(ALL, {name: given})
    assert values[name] == used
    assert name in complaint.cause
    assert message in complaint.cause


def test_an_earlier_name_still_works_but_the_present_one_wins():
    assert resolve(ALL, {"years": 0.25})[0]["age"] == 0.25
    assert resolve(ALL, {"age": 0.5, "years": 0.25})[0]["age"] == 0.5


def test_params_work_in_plain_python():
    class Pup(Params):
        width = depth = b.slider(1, 0, 2)

    p = Pup(depth=2)
    assert (p.width, p.depth, p.hairColor, p.seed) == (1, 2, "#ff0000", 3)
    with pytest.raises(ScriptError, match="cannot be changed"):
        p.width = 2


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: b.slider(5, 0, 1), "outside its range"),
        (lambda: b.slider(0, 1, 0.5), "runs backwards"),
        (lambda: b.choice(["a", "b"]), "List the choices"),
        (lambda: b.toggle(True, hlep="x"), 'Did you mean "help"'),
    ],
)
def test_bad_declarations(declare, message):
    with pytest.raises(ScriptError, match=message):
        declare()


def test_a_condition_holds_when_the_same_python_does(shared):
    media, library = shared
    media.write(
        script("""
            class Base(b.Params):
                age = b.slider(0, 0, 1)
                isUndead = b.toggle()
            class Params(Base):
                isUndead = b.toggle(True)
                breed = b.choice("timber", "ice")
                rot = b.toggle(when=Base.isUndead)
                frost = b.toggle(when=~(isUndead & (0.5 < Base.age) | (breed == "ICE")))
        """)
    )
    *_, rot, frost = library.outline("thing.py").parameters
    assert str(frost.when) == '(not isUndead or age <= 0.5) and breed != "ice"'
    for age, undead, breed in product((0, 0.5, 1), (False, True), ("timber", "ice")):
        values = {"age": age, "isUndead": undead, "breed": breed}
        assert rot.is_enabled(values) == undead
        assert frost.is_enabled(values) == (not ((undead and age > 0.5) or breed == "ice"))


@pytest.mark.parametrize(
    ("condition", "words", "line"),
    [
        ("isUnded", "isUnded", 8),
        ('"isUndead"', "parameters declared above it", 8),
        ("not isUndead", "~", 8),
        ("age", "Only a toggle", 8),
        ("age > 0.5 & isUndead", "brackets", 8),
        ('breed == "ise"', 'Did you mean "ice"', 8),
        ("breed < 3", "Only numbers", 8),
        ("Other.stray", "condition of rot must name another parameter", None),
    ],
)
def test_a_condition_that_names_nothing_is_an_error(shared, condition, words, line):
    media, library = shared
    media.write(
        script(f"""
            class Other(b.Params):
                stray = b.toggle()
            class Params(b.Params):
                age = b.slider(0, 0, 1)
                isUndead = b.toggle()
                breed = b.choice("timber", "ice")
                rot = b.toggle(when={condition})
        """)
    )
    with pytest.raises(BuildError, match=words) as raised:
        library.outline("thing.py")
    assert raised.value.line == line


@pytest.mark.parametrize(("low", "high", "step"), [(0, 1, 0.01), (0, 10, 0.1), (0.035, 0.12, 0.0001), (-500, 3333, 10)])
def test_sliders_stop_at_round_numbers_and_reach_both_ends(low, high, step):
    stepping = Stepping(b.slider(low, low, high).parameter)
    assert (stepping.value_at(0), stepping.value_at(stepping.last)) == (low, high)
    assert stepping.value_at(7) == round(low + 7 * step, 6)
    assert stepping.stop_at(stepping.value_at(7)) == 7


def test_a_type_checker_finds_a_misspelt_parameter(tmp_path):
    (tmp_path / "wolf.py").write_text(
        script("""
            class Params(b.Params):
                hairColor = b.color("grey")
                age = b.slider(0.5, 0, 1)
                isOld = b.toggle(when=(age > 0.5) & (hairColor != "grey"))
                limp = b.toggle(when=~isOld | (age == 1))
                stoop = b.toggle(when=age)
            def description(p: Params) -> str:
                return str(p.hairColour) + p.hairColor.upper() + p.age.hex()
        """)
    )
    command = [sys.executable, "-m", "mypy", str(tmp_path / "wolf.py")]
    errors = [
        e
        for e in subprocess.run(command, capture_output=True, text=True, cwd=CHECKOUT).stdout.splitlines()
        if "error:" in e
    ]
    assert len(errors) == 2
    assert 'wolf.py:7: error: Argument "when"' in errors[0]
    assert 'has no attribute "hairColour"' in errors[1]


def test_importing_the_api_loads_nothing_heavy():
    code = "import sys, builder_api; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "numpy" in loaded
    assert not {"PIL", "OpenGL", "PySide6", "RestrictedPython", "watchdog", "preview"} & set(loaded)
