"""What a client is shown and told, whatever its server sends."""

import logging
import math
import re
import runpy
import sys
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder_api.library import AppearanceError, BuildError, GameObject, ListenerQueue, MediaLibrary
from builder_api.library.presets import save_preset
from builder_api.library.untrusted import Logbook, usable
from tests.game.conftest import BEAST, LOOK, Game
from tests.support import CHECKOUT, cube, script, until, width_of


def test_placeholders_improve_and_each_is_heard_on_the_clients_thread(media, tmp_path):
    media.write(BEAST, "beast.py")
    media.write("def mesh(:", "broken.py")
    media.write("while True: pass", "late.py")
    (tmp_path / "outside.py").write_text(cube(9))
    queue, heard = ListenerQueue(), []
    with MediaLibrary(media.root, deliver=queue.put, timeout=600) as library:
        game = Game(media, library)
        thing, shown = game.spawn("late.py", hangs=True, size=5)
        shown.on_change(lambda part: heard.append((part, width_of(shown.mesh), threading.current_thread())))

        def hears(width):
            heard.clear()
            until(lambda: queue.drain() >= 0 and ("mesh", width, threading.current_thread()) in heard)
            assert {thread for *_, thread in heard} == {threading.current_thread()}

        assert width_of(shown.mesh) == 0.5
        media.write(cube(7), "genericObject.py")
        hears(7)
        media.write(BEAST, "late.py")
        hears(1)
        assert (shown.parts, shown.shown["mesh"]) == ({}, shown.mesh)
        assert game.spawn("late.py", hangs=True, size=5)[1].mesh is shown.mesh  # at once
        thing.appearance["hangs"] = False
        hears(5)

        names = ["missing.py", "broken.py", "../../outside.py", str(tmp_path / "outside.py"), "", "a\0b", "x" * 5000]
        for name in [*names, "\ud800", None, 7, ["beast.py"], np.zeros(3)]:
            thing.mediaObject = name
            assert shown.wait(30)
            assert (len(shown.errors), shown.parts, width_of(shown.mesh)) == (1, {}, 7), name
            thing.mediaObject = "beast.py"
            assert shown.wait(30)
            assert (shown.errors, width_of(shown.mesh)) == ([], 5)
        assert len(queue) == 2  # however long it goes undrained
        library.release(thing)
        heard.clear()
        queue.drain()
        assert heard == []


def test_a_listener_hears_what_came_before_it_unless_that_was_seen(game):
    for look, expected in [(lambda _: None, LOOK), (lambda it: it.mesh, ["texture"]), (lambda it: it.wait(), [])]:
        (_, media), first, second = game.spawn(), [], []
        media.settled.wait(30)
        look(media)
        media.on_change(lambda part, media=media, first=first: (media.parts, first.append(part)))
        media.on_change(second.append)
        assert first == second == expected


TEXT = st.text("01.,e-#fä\0 ") | st.just("\ud800")
ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | TEXT
    | st.binary()
    | st.builds(pow, st.just(10), st.just(5000)),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=5,
)


def test_any_value_gives_one_that_the_script_takes(game):
    body = """
        class Params(b.Params):
            a, c, d = b.slider(1, 0, 2, soft=True), b.color("red"), b.integer(1, 0, 2)
            e, f, g, h = b.choice(1, "two"), b.text(""), b.toggle(False), b.seed(1)
    """
    game.media.write(script(body), "all.py")
    parameters = game.library.outline("all.py").parameters

    @given(ANYTHING, st.none() | st.integers() | TEXT)
    def check(value, key):
        values, _ = usable(parameters, {key: 1, **dict.fromkeys("acdefgh", value)})
        assert values == {it.name: it.accept(values[it.name]) for it in parameters}

    check()


def test_huge_appearances_give_few_and_short_warnings(game, caplog):
    junk = {f"{number}\nERROR \x1b[2J" * 100: 0 for number in range(20_000)}
    thing, media = game.spawn(size=10**5000, wound=math.nan, **junk)
    thing.appearance["name"] = "x" * 10**6
    assert media.wait(30)
    assert (width_of(media.mesh), media.report.values["wound"], media.report.values["name"]) == (1000, 0, "")
    assert len(caplog.messages) == 24
    assert all(len(line) < 400 and "\x1b" not in line and "\nERROR" not in line for line in caplog.messages)
    thing.appearance = "not even a dict"
    assert (media.wait(30), width_of(media.mesh)) == (True, 1)
    assert 'not "not even a dict"' in caplog.messages[-1]


def test_a_flood_of_messages_is_cut_off_with_a_word(caplog):
    book = Logbook(logging.WARNING)
    for number in range(5000):
        book.say(f"message {number // 2}")
    assert caplog.messages[:2] == ["message 0", "message 1"]
    assert 200 <= len(caplog.messages) < 205
    assert "some will be left out" in caplog.messages[199]


def test_a_picture_can_be_asked_for_without_drawing_it(game):
    game.media.write(BEAST + "def icon(p): return b.icon(size=16 + round(p.size))", "undrawn.py")
    game.objects.append(thing := GameObject("undrawn.py"))
    media = game.library.request(thing, ["icon"], draws=False)
    assert (media.wait(30), media.parts, media.report.status["icon"].uses) == (True, {}, ("size",))


def test_nothing_that_one_script_does_changes_what_another_builds(game):
    meddling = """
        import math, random, numpy as np
        from typing import List
        import common
        class Odd:
            def __hash__(self): return hash(complex)
            def __eq__(self, other): return other is complex and 1 / 0
        Kept = List[Odd()]
        common.SEEN.append(1)
        random.seed(1), np.random.seed(1), np.seterr(all="raise")
        def description():
            for spoil in (lambda: b.sphere(1).positions.fill(9), lambda: setattr(math, "pi", 3),
                          lambda: b.noise_at(np.ones((2, 3))).fill(9), lambda: setattr(b.Mesh, "bounds", 0)):
                try: spoil()
                except (ValueError, AttributeError): pass
            return "done"
    """
    plain = """
        import math, random, numpy as np
        from typing import List
        import common
        Numbers = List[complex]
        def description():
            own = common.SEEN, random.random(), np.random.rand(), np.log(np.zeros(1)), math.pi
            return str([own, b.sphere(1).bounds, b.noise_at(np.ones((2, 3)))])
    """
    for name, text in {"meddling.py": script(meddling), "plain.py": script(plain), "common.py": "SEEN = []"}.items():
        game.media.write(text, name)
    with MediaLibrary(game.media.root, cache=False) as untouched:
        expected = untouched.build("plain.py", "description")
    assert game.library.build("meddling.py", "description") == "done"
    assert game.library.build("plain.py", "description") == expected  # by the warmest worker, which is the same


def test_presets(game, caplog):
    path, library = game.media.write(BEAST, "orc.py"), game.library
    save_preset(path, "Chief", {"size": 3, "wound": 0.5})
    assert library.presets("orc.py") == {"Chief": {"size": 3, "wound": 0.5}}
    assert width_of(library.build("orc.py", "mesh", preset="chief")) == 3
    assert width_of(library.build("orc.py", "mesh", {"size": 4}, preset="Chief")) == 4
    with pytest.raises(AppearanceError, match='Did you mean "Chief"'):
        library.uses("orc.py", "mesh", preset="Chef")
    with pytest.raises(BuildError, match="outside the media root"):
        library.presets("../../orc.py")
    game.objects.append(thing := GameObject("orc.py", {"wound": 1}, preset="Chief"))
    media = library.request(thing, LOOK)
    assert (media.wait(30), width_of(media.mesh), media.texture["*"].color[0]) == (True, 3, 1)
    save_preset(path, "Chief", {"size": 6})
    until(lambda: width_of(media.mesh) == 6)
    thing.preset = "Chef"
    assert (media.wait(30), width_of(media.mesh)) == (True, 1)
    assert 'There is no preset "Chef". Did you mean "Chief"?' in caplog.text


def test_the_example_client_walks_through_a_field(media, monkeypatch, capsys):
    for name in ("items/rock.py", "plants/tree.py", "plants/dandelion.py"):
        media.write(
            script("class Params(b.Params): seed = b.seed(1)\ndef mesh(p): return b.box(1 + p.seed, 1, 1)"), name
        )
    monkeypatch.setattr(sys, "argv", ["walker.py", str(media.root), "--tiles", "3", "--speed", "120"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(CHECKOUT / "examples/walker.py"), run_name="__main__")
    lines = capsys.readouterr().out.splitlines()
    assert [re.search(r"of (\d+) objects", line)[1] for line in lines] == ["54"] * 4  # nine tiles of six
    assert lines[-1].startswith(f"At rest in tile 3: 54 of 54 objects ready, {54 * 12} triangles")
