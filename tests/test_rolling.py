"""Random appearances, plain and by a script's rules."""

import colorsys
import statistics

import pytest

from builder_api.library import BuildError, MediaLibrary
from tests.support import SAMPLES, script

PARAMS = script("""
    class Params(b.Params):
        age = b.slider(0.5, 0, 1)
        lean = b.slider(0, -1, 1, soft=True)
        bigNose = b.slider(0, 0, 1)
        smallNose = b.slider(0, 0, 1)
        beard = b.slider(0.4, 0, 1)
        legs = b.integer(4, 3, 6)
        isUndead = b.toggle(False)
        rot = b.slider(0.4, 0, 1, when=isUndead)
        skin = b.color("#40802080")
        breed = b.choice("timber", "ice", "dire")
        motto = b.text("Never again")
        seed = b.seed(1)
""")
RULES = f"""{PARAMS}
def randomize(roll: b.Roll) -> None:
    age = roll.bell(Params.age, 0.5, 0.1)
    roll.set(Params.beard, 0.8 * age)
    roll.one_of(Params.bigNose, Params.smallNose)
    for nose in (Params.bigNose, Params.smallNose):
        roll.between(nose, 0.01, 1)
    is_undead = roll.chance(Params.isUndead, 0.3)
    roll.pick(Params.breed, ["dire"] if is_undead else {{"timber": 3, "ice": 1}})
    roll.color(Params.skin, ["red", "blue"], spread=0)
    roll.between(Params.legs, 5, 6, chance=0.5)
    roll.keep(Params.seed)
"""
MANY = range(600)


@pytest.fixture(scope="module")
def library(shared):
    media, library = shared
    media.write(PARAMS, "plain.py")
    media.write(RULES, "ruled.py")
    return library


def column(rolls, name):
    return [roll[name] for roll in rolls]


def share(rolls, name, value):
    return column(rolls, name).count(value) / len(rolls)


def test_a_plain_roll_spreads_about_the_defaults(library):
    rolls = library.roll("plain.py", MANY, {"motto": "Mine", "age": 1})
    assert set(column(rolls, "motto")) == {"Mine"}
    assert set(column(rolls, "legs")) == {3, 4, 5, 6}
    assert len(set(column(rolls, "seed"))) > 590
    assert share(rolls, "isUndead", True) == pytest.approx(0.25, abs=0.06)
    assert share(rolls, "breed", "ice") == pytest.approx(1 / 3, abs=0.06)
    assert share(rolls, "bigNose", 0) == pytest.approx(0.5, abs=0.06)
    assert {roll["rot"] for roll in rolls if not roll["isUndead"]} == {0.4}
    assert len(set(column(rolls, "rot"))) > 50
    leans = column(rolls, "lean")
    assert -1 <= min(leans) < -0.8
    assert 0.8 < max(leans) <= 1
    assert (statistics.mean(leans), statistics.stdev(leans)) == pytest.approx((0, 6**-0.5), abs=0.05)
    assert all(round(lean, 3) == lean for lean in leans)
    for skin in column(rolls, "skin"):
        *rgb, alpha = bytes.fromhex(skin[1:])
        assert alpha == 0x80
        assert colorsys.rgb_to_hsv(*rgb)[0] * 360 == pytest.approx(100, abs=34)


def test_rules_shape_the_roll(library):
    rolls = library.roll("ruled.py", MANY, {"seed": 77})
    ages = column(rolls, "age")
    assert (statistics.mean(ages), statistics.stdev(ages)) == pytest.approx((0.5, 0.1), abs=0.012)
    assert all(roll["beard"] == round(0.8 * roll["age"], 3) for roll in rolls)
    assert all((roll["bigNose"] > 0) != (roll["smallNose"] > 0) for roll in rolls)
    assert all(roll["isUndead"] == (roll["breed"] == "dire") for roll in rolls)
    assert share(rolls, "bigNose", 0) == pytest.approx(0.5, abs=0.06)
    assert share(rolls, "breed", "timber") == pytest.approx(0.7 * 0.75, abs=0.06)
    assert [share(rolls, "legs", legs) for legs in (3, 4, 5, 6)] == pytest.approx([0, 0.5, 0.25, 0.25], abs=0.06)
    assert (set(column(rolls, "skin")), set(column(rolls, "seed"))) == ({"#ff0000", "#0000ff"}, {77})


@pytest.mark.parametrize("name", ["plain.py", "ruled.py"])
def test_a_seed_repeats_and_a_lock_reshuffles_nothing_else(library, name):
    rolls = library.roll(name, range(20))
    assert library.roll(name, [7], {"age": 0.9, "bigNose": 1, "skin": "pink"}) == [rolls[7]]
    locked = library.roll(name, range(20), {"skin": "#123456"}, locked=["skin"])
    assert locked == [roll | {"skin": "#123456"} for roll in rolls]


def test_rules_see_locked_values(library):
    given = {"age": 1, "isUndead": True, "smallNose": 0.3}
    for roll in library.roll("ruled.py", range(20), given, locked=given):
        assert roll.items() >= (given | {"beard": 0.8, "breed": "dire", "bigNose": 0}).items()
    assert all(column(library.roll("ruled.py", range(20), locked=["smallNose"]), "bigNose"))


def test_a_mutation_stays_near_and_keeps_the_rules(library):
    (start,) = library.roll("ruled.py", [3])
    start |= {"lean": 1.5}
    assert library.roll("ruled.py", [1, 2], start, amount=0) == [start, start]
    rolls = library.roll("ruled.py", MANY, start, amount=0.2)
    assert len(set(column(rolls, "age"))) > 40
    assert 0 < share(rolls, "isUndead", not start["isUndead"]) < 0.2
    for roll in rolls:
        assert all(abs(roll[name] - start[name]) <= 0.201 for name in ("age", "bigNose", "smallNose", "beard"))
        assert 1 <= roll["lean"] <= 1.5
        assert roll["beard"] == round(0.8 * roll["age"], 3)
        assert not (roll["bigNose"] and roll["smallNose"])
        assert roll["isUndead"] == (roll["breed"] == "dire")


def test_a_mutation_leaves_what_the_user_put_outside_the_rules(library):
    for roll in library.roll("ruled.py", range(50), {"age": 1, "beard": 0.1}, amount=0.1):
        assert (roll["age"] >= 0.92, roll["beard"]) == (True, 0.1)


def test_a_script_may_use_random_and_a_folder_of_morphs(shared):
    media, library = shared
    for name in ("base", "nose", "ears"):
        media.write(f"v 0 0 0\nv 1 0 0\nv 0 {len(name)} 0\nf 1 2 3\n", f"../morphs/{name}.obj")
    media.write(
        script("""
            import random
            class Params(b.Params):
                shape = b.morph_sliders("morphs")
            def randomize(roll):
                sliders = roll.each(Params.shape)
                roll.set(sliders["ears"], 1 - roll.set(sliders["nose"], random.random()))
        """)
    )
    rolls = library.roll("thing.py", [1, 2, 1])
    assert rolls[0] == rolls[2] != rolls[1]
    assert rolls[0]["shape.nose"] + rolls[0]["shape.ears"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("roll.chance(Params.age, 0.5)", "chance is for a toggle, but age is a b.slider."),
        ("roll.bell(Params.agee, 0, 1)", 'Did you mean "age"?'),
        ('roll.bell("age", 0, 1)', 'as Params.NAME, not "age"'),
        ('roll.pick(Params.breed, ["timbre"])', 'Did you mean "timber"?'),
        ("roll.pick(Params.breed, [])", "nothing to pick"),
        ("roll.between(Params.age, 1, 0)", "high must be at least 1"),
        ('roll.set(Params.age, float("nan"))', "age is NaN"),
        ("roll._current.clear()", "not available in scripts"),
    ],
)
def test_a_mistake_is_shown_at_its_line(shared, line, message):
    media, library = shared
    media.write(f"{PARAMS}def randomize(roll):\n    {line}\n")
    with pytest.raises(BuildError) as caught:
        library.roll("thing.py", [1])
    assert (caught.value.place, message in caught.value.message) == ("thing.py:16", True), caught.value


@pytest.mark.parametrize("function", ["def randomize():\n    pass", "def randomize(roll):\n    return {'age': 1}"])
def test_a_function_of_the_wrong_form_is_explained(shared, function):
    media, library = shared
    media.write(PARAMS + function)
    with pytest.raises(BuildError, match=r"thing.py:15: randomize .*roll"):
        library.roll("thing.py", [1])


def test_every_sample_rolls_and_mutates_from_its_extremes():
    with MediaLibrary(SAMPLES.parent) as samples:
        for name in (it.relative_to(SAMPLES).as_posix() for it in SAMPLES.rglob("*.py") if it.parent.name != "lib"):
            assert len({repr(it) for it in samples.roll(name, range(24))}) == 24, name
            for end in ("low", "high"):
                given = {it.name: getattr(it, end) for it in samples.outline(name).parameters if it.is_numeric}
                assert all(it.items() >= given.items() for it in samples.roll(name, range(4), given, locked=given))
                assert len({repr(it) for it in samples.roll(name, range(4), given, amount=0.15)}) > 1, name
        orcs = samples.roll("humanoids/orc.py", range(200))
        assert {(it["hasThePox"], it["isUndead"]) for it in orcs} == {(False, False), (True, False), (False, True)}
