"""`request`: a media object that follows its game object."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from builder_api.library import GameObject, MediaLibrary
from builder_api.library.workshop import CancelledError
from tests.support import children, cube, is_running, script, until, width_of

WOLF = script("""
    class Params(b.Params):
        size = b.slider(1, 0, 100)
        wound = b.slider(0, 0, 1)
        work = b.integer(0, 0, 10**12)
    def mesh(p):
        for _ in range(p.work): pass
        return b.box(p.size, 1, 1)
    def texture(p):
        return (p.wound, 0, 0)
    def triggers():
        return {"walk": b.state()}
""")


@pytest.fixture
def wolf(media):
    media.write(WOLF)
    return GameObject("thing.py", {"size": 2})


def test_it_starts_with_placeholders_and_rebuilds_only_what_read_a_change(library, wolf):
    wolf.appearance["work"] = 10**12
    shown = library.request(wolf, parts=["mesh", "texture"])
    assert len(shown.mesh.triangles) == 12
    assert shown.texture["*"].color == (0.6, 0.6, 0.6, 1)
    assert shown.wait(timeout=0.5) is False
    until(lambda: width_of(shown.mesh) == 1 and shown.texture["*"].color == (0, 0, 0, 1))  # the default object
    assert shown.parts == {}
    heard = []
    shown.on_change(heard.append)
    del wolf.appearance["work"]
    assert shown.wait(10)
    assert (width_of(shown.mesh), heard) == (2, ["mesh", "texture"])
    wolf.appearance["wound"] = 0.6
    assert shown.wait(10)
    assert (shown.texture["*"].color, heard[2:]) == ((0.6, 0, 0, 1), ["texture"])
    assert {part: s.state for part, s in shown.report.status.items()} == {"mesh": "cached", "texture": "built"}


def test_bad_values_are_clamped_or_dropped_and_logged_once(library, wolf, caplog):
    wolf.appearance = {"size": 500, "wound": "deep", "wings": 2}
    shown = library.request(wolf, ["mesh", "texture", "description"])
    shown.wait(10)
    assert (width_of(shown.mesh), shown.texture["*"].color[0]) == (100, 0)
    warnings = [record.message for record in caplog.records if record.levelno == logging.WARNING]
    assert len(warnings) == 3
    assert all(name in warning for name, warning in zip(wolf.appearance, warnings, strict=True))


def test_a_drag_shows_builds_on_the_way_and_ends_on_the_last_value(library, wolf):
    wolf.appearance["work"] = 2_000_000
    shown = library.request(wolf, ["mesh"])
    shown.wait(10)
    widths = []
    shown.on_change(lambda _: widths.append(width_of(shown.mesh)))
    size = 2
    while len(widths) < 3:
        wolf.appearance["size"] = size = round(size + 0.01, 2)
        time.sleep(0.002)
    shown.wait(10)
    assert widths == sorted(widths)
    assert widths[-1] == size
    assert len(widths) < (size - 2) * 100


def test_a_part_made_from_the_mesh_is_swapped_in_with_it(media, library, wolf):
    slow = "def texture(p):\n  for _ in range(9_000_000): pass\n  return (mesh(p).bounds[1][0] / 50, 0, 0)"
    media.write(WOLF + slow)
    shown = library.request(wolf, ["mesh", "texture"])
    pairs = []
    shown.on_change(lambda _: pairs.append((width_of(shown.mesh), round(shown.texture["*"].color[0] * 100))))
    for size in (2, 3, 4):
        wolf.appearance["size"] = size
        shown.wait(10)
    assert set(pairs) - {(1, 1)} == {(2, 2), (3, 3), (4, 4)}


def test_so_is_any_other_part_that_was_made_from_it(media, library, wolf):
    media.write(WOLF + "def description(p): return str(2 * mesh(p).bounds[1][0])")
    shown = library.request(wolf, ["mesh", "texture", "triggers", "description"])
    shown.wait(10)
    pairs = []
    shown.on_change(lambda _: pairs.append((width_of(shown.mesh), shown.description)))
    wolf.appearance["size"] = 3
    shown.wait(10)
    assert set(pairs) == {(3, "3.0")}


def test_half_of_a_broken_look_is_never_shown(media, library, wolf):
    shown = library.request(wolf, ["mesh", "texture"])
    shown.wait(10)
    media.write(WOLF.replace("p.size, 1", "9, 1").replace("(p.wound, 0, 0)", "1 / 0"))
    until(lambda: shown.errors)
    wolf.appearance["size"] = 4
    shown.wait(10)
    assert width_of(shown.mesh) == 2


def test_a_slow_part_arrives_although_values_keep_changing(library, wolf):
    wolf.appearance["work"] = 150_000_000
    shown = library.request(wolf, ["mesh", "texture"])

    def change(_):
        wolf.appearance["wound"] = time.monotonic() % 1
        time.sleep(0.1)

    assert until(lambda: "mesh" in shown.parts, seconds=40, pause=change)


def test_after_a_killed_worker_saving_the_same_text_tries_again(media, library, wolf):
    others = set(children())
    shown = library.request(wolf, ["mesh"])
    shown.wait(10)
    wolf.appearance["work"] = 150_000_000
    time.sleep(0.3)
    for worker in set(children()) - others:
        os.kill(worker, signal.SIGKILL)
    until(lambda: shown.errors)
    media.write(WOLF)
    assert until(lambda: shown.report.status["mesh"].state == "built")


def test_a_signal_waits_for_the_triggers_of_a_new_script(media, library, wolf):
    media.write(script("def triggers(): return {'die': b.state()}"), "corpse.py")
    shown = library.request(wolf, ["triggers"])
    shown.wait(10)
    wolf.mediaObject = "corpse.py"
    shown.signal("die")
    shown.wait(10)
    assert shown.states == {"die"}


def test_signals_still_arrive_after_a_change_of_script_that_was_taken_back(library, wolf):
    shown = library.request(wolf, ["mesh", "triggers"])
    shown.wait(10)
    wolf.appearance["work"] = 10**12  # busy, so that no round sees the other script
    until(lambda: shown.report.status["mesh"].state == "building")
    wolf.mediaObject = "other.py"
    wolf.mediaObject = "thing.py"
    del wolf.appearance["work"]
    shown.signal("walk")
    shown.wait(10)
    assert shown.states == {"walk"}


def test_it_follows_another_script_and_stops_when_released(media, library, wolf):
    media.write(cube(7), "other.py")
    shown = library.request(wolf, ["mesh"])
    wolf.mediaObject = "other.py"
    shown.wait(10)
    assert width_of(shown.mesh) == 7
    library.release(wolf)
    wolf.mediaObject = "thing.py"
    assert shown.wait(0)
    assert width_of(shown.mesh) == 7


def test_a_hanging_script_and_a_faulty_listener_hold_up_nothing_else(media, library, wolf):
    media.write("while True: pass", "hangs.py")
    library.request(GameObject("hangs.py"), ["mesh"])
    shown = library.request(wolf, ["mesh", "triggers"])
    shown.on_change(lambda _: 1 / 0)
    shown.signal("walk")
    assert shown.wait(10)
    assert (width_of(shown.mesh), shown.states) == (2, {"walk"})


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_no_worker_outlives_its_program(media, ending):
    media.write("import itertools\nsum(itertools.count())")
    code = "from builder_api.library import MediaLibrary; MediaLibrary('.').build('thing.py', 'mesh')"
    program = subprocess.Popen([sys.executable, "-c", code], cwd=media.root, stderr=subprocess.DEVNULL)
    (worker,) = until(lambda: children(program.pid))
    time.sleep(0.7)
    program.send_signal(ending)
    program.wait(10)
    assert until(lambda: not is_running(worker))


def test_a_library_borrows_an_idle_warm_worker_but_never_holds_up_its_owner(media, library):
    media.write("def description():\n    return 'quick'")
    media.write("def description():\n    while True: pass", "hang.py")
    library.build("thing.py", "description")
    with MediaLibrary(media.root, cache=False) as guest, ThreadPoolExecutor() as pool:
        guest.borrow_from(library)
        before = set(children())
        assert guest.build("thing.py", "description") == "quick"
        assert set(children()) == before

        is_hanging, is_over = threading.Event(), threading.Event()

        def is_unwanted(part, _seconds):
            if part == "description":
                is_hanging.set()
            return is_over.is_set()

        hanging = pool.submit(guest.snapshot, "hang.py", ["description"], is_unwanted=is_unwanted)
        assert is_hanging.wait(20)
        media.write("def description():\n    return 'edited'")
        assert library.build("thing.py", "description") == "edited"
        is_over.set()
        assert isinstance(hanging.exception(20), CancelledError)
