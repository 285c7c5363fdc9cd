"""Planted faults, found with one library."""

import json
import re
from itertools import combinations, product

import pytest

from preview.batch.check.findings import Options
from preview.batch.check.survey import Task, check_script
from tests.checking.support import WOLF, sliders
from tests.support import script


@pytest.fixture
def check(shared):
    media, library = shared

    def checked(text, name="thing.py", lanes=1, **options):
        media.write(text, name)
        return check_script(library, Task(name, Options(**{"draw": False, "random": 0} | options), lanes=lanes))

    return checked


@pytest.fixture
def builders(shared, monkeypatch):
    """Each that the library hands out, with what it built."""
    builder, made = shared[1].builder, []

    def noting(*arguments, **options):
        made.append(new := builder(*arguments, **options))
        return new

    monkeypatch.setattr(shared[1], "builder", noting)
    return made


def found(verdict):
    return [(fault.kind, fault.line, settings) for fault, settings in verdict.findings]


def test_a_crash_a_missing_sound_and_idle_sliders_are_each_told_once(check):
    verdict = check(WOLF, lanes=3, random=8)
    assert sorted(found(verdict), key=str) == [
        ("error", 15, {"age": 0, "isUndead": True}),
        ("reference", 22, {"isGhost": True, "breed": "dire wolf's <cub>"}),
        ("unused", None, None),
        ("unused", None, None),
    ]
    assert [fault.message for fault, _ in verdict.findings[2:]] == [
        "fluff changes nothing: no part reads it.",
        "shine changes nothing: mesh and texture read it, but came out the same at every value tried.",
    ]
    # Five sliders have two extremes, and four parameters have one.
    coverage = verdict.coverage
    assert (coverage.extremes, coverage.pairs, coverage.possible_pairs) == (14, 14 * 13 // 2 - 5, 14 * 13 // 2 - 5)


def test_packed_rows_that_fail_or_return_early_hide_no_pair(check, builders):
    """Judged by what the script itself prints at its last line."""
    body = """
        def mesh(p):
            if p.a_ == 0 and p.b_ == 1:
                raise ValueError("one")
            if p.c_ == 1 and p.d_ == 1:
                return b.box(1, 1, 1)
            values = [p.a_, p.b_, p.c_, p.d_, p.e_, p.f_, p.g_]
            if p.e_ == 0 and p.g_ == 1:
                raise ValueError("two")
            print(values)
            return b.box(1, 1, 1 + sum(values))
    """
    verdict = check(sliders(7, body), pairs="packed")
    assert sorted(found(verdict), key=str) == [("error", 4, {"a_": 0, "b_": 1}), ("error", 9, {"e_": 0, "g_": 1})]
    results = [it.results["mesh"] for it in builders if "mesh" in it.results]
    rows = [json.loads(it.record.printed) for it in results if it.record.printed]
    held = {(i, row[i], j, row[j]) for row in rows for i, j in combinations(range(7), 2)}
    wanted = {(i, x, j, y) for i, j in combinations(range(7), 2) for x, y in product((0, 1), repeat=2)}
    assert wanted - held == {(0, 0, 1, 1), (2, 1, 3, 1), (4, 0, 6, 1)}
    assert verdict.coverage.builds < len(wanted) * 0.8


def test_reads_spare_builds_and_are_followed_behind_a_toggle(check):
    text = script("""
        class Params(b.Params):
            isUndead = b.toggle(False)
            rot = b.slider(0.5, 0, 1)
            wounds = b.slider(0.5, 0, 1)
            paint = b.choice("red", "blue")
        def mesh(p):
            return b.box(1, 1 + p.wounds, 1 / (1 + p.rot - p.wounds) if p.isUndead else 1)
        def texture(p):
            return p.paint
    """)
    assert found(check(text)) == [("error", 8, {"isUndead": True, "rot": 0, "wounds": 1})]
    # Of the defaults, 6 extremes, 13 pairs and 2 corners, these differ: three meshes and two textures.
    coverage = check(
        text.replace("if p.isUndead", "if False").replace("return p.paint", "return p.paint or 1")
    ).coverage
    assert (coverage.builds, coverage.skipped) == (5, 2 * (1 + 6 + 13 + 2) - 5)


def test_each_kind_of_fault(check):
    text = script("""
        import numpy as np
        class Params(b.Params):
            flaw = b.choice("none", "nan", "empty", "flat", "heavy", "large", "cast", "clip")
            detail = b.integer(8, 3, 40)
        def mesh(p):
            if p.flaw == "nan":
                return b.Mesh.from_arrays(np.full((3, 3), np.nan), [(0, 1, 2)])
            if p.flaw == "flat":
                return b.Mesh.from_arrays(np.ones((3, 3)), [(0, 1, 2)])
            return b.combine([b.box(1, 1, 1)] * {"empty": 0, "heavy": p.detail}.get(p.flaw, 1))
        def texture(p):
            np.sqrt(np.full(1, -1.0 if p.flaw == "cast" else 1.0))
            picture = b.Texture.from_pixels(np.zeros((1000 if p.flaw == "large" else 400, 500), np.uint8))
            return {"*": picture, "again": picture}
        def sprite(p):
            return b.sprite(clips=["wlak"] if p.flaw == "clip" else [])
    """)
    verdict = check(text, max_triangles=250, max_texture_mb=1)
    assert sorted(found(verdict), key=str) == [
        ("empty", 10, {"flaw": "flat"}),
        ("empty", 11, {"flaw": "empty"}),
        ("nan", 8, {"flaw": "nan"}),
        ("reference", 17, {"flaw": "clip"}),
        ("texture-memory", 15, {"flaw": "large"}),
        ("triangles", 11, {"flaw": "heavy", "detail": 21}),
        ("warning", 13, {"flaw": "cast"}),
    ]
    assert "The mesh has 252 triangles, but the budget is 250." in [it.fault.message for it in verdict.findings]


def test_a_script_with_no_parts_gets_warnings(check):
    first, second = (fault.message for fault, _ in check(script("mesh = b.box(1, 1, 1)")).findings)
    assert (first[:15], second[:24]) == ("It has no parts", '"mesh" is not a function')


def test_the_budget_of_time_counts_work(check):
    body = """
        def description(p):
            return str(p.a_ + sum(range(5_000_000 if p.b_ == 1 else 1)))
    """
    assert found(check(sliders(2, body), max_seconds=0.02)) == [("build-time", 3, {"b_": 1})]


def test_a_fault_between_the_extremes_is_found_again_from_the_same_seed(check):
    body = """
        def description(p):
            assert not 0.55 < p.c_ < 0.95
            return str(p.a_ + p.b_ + p.c_)
    """
    assert found(check(sliders(3, body))) == []
    first, second = (check(sliders(3, body), random=12) for _ in range(2))
    assert (found(first), first.coverage) == ([("error", 3, {"c_": 0.6})], second.coverage)


def test_presets_and_randomize_are_tried(check, shared):
    body = """
        def description(p):
            assert p.a_ != 0.123
            return str(p.a_ + p.b_)
        def randomize(roll):
            assert roll.between(Params.a_, 0, 1) < 0.95
    """
    presets = {"format": 1, "presets": {"Odd": {"a_": 0.123, "b_": 0.7}, "Old": {"b_": 7}}}
    shared[0].write(json.dumps(presets), "rolled.presets.json")
    verdict = check(sliders(2, body), "rolled.py")
    assert found(verdict) == [("error", 3, {"a_": 0.123}), ("randomize", 6, None), ("outdated-preset", None, None)]
    seed = int(re.search(r"The seed was (\d+)", verdict.findings[1].fault.message)[1])
    with pytest.raises(Exception, match="AssertionError"):
        shared[1].roll("rolled.py", [seed])
    assert 'The preset "Old": b_: 7 is outside its range' in verdict.findings[2].fault.message
    shared[0].write('{"format": 1,\n"presets": {', "rolled.presets.json")
    assert check(sliders(2, body), "rolled.py", once=True).findings[0].fault.place == "rolled.presets.json:2"


def test_an_endless_loop_is_given_its_whole_time_only_once(check, builders):
    body = """
        def mesh(p):
            size = p.b_ + p.c_ + p.d_
            while p.a_ == 0:
                pass
            return b.box(1, 1 + p.a_, size + 1)
        def texture(p):
            return (0, 0, 1 / (mesh(p).bounds[1][2] + 1))
        def description(p):
            return str(1 / p.d_)
    """
    verdict = check(sliders(4, body), timeout=2, random=4)
    assert [(kind, settings) for kind, _, settings in found(verdict)] == [("timeout", {"a_": 0}), ("error", {"d_": 0})]
    assert sum("mesh" in it.built and bool(it.results["mesh"].error) for it in builders) == 1
    assert verdict.coverage.possible_pairs - verdict.coverage.pairs == 6
