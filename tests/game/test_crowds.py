"""Many objects at once: sharing, order, and who waits for whom."""

import gc
import math
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from builder_api.library import GameObject, MediaLibrary
from builder_api.library.conversation import Conversation
from builder_api.library.scheduler import DRAWING, Crew, Scheduler, Task
from tests.game.conftest import BEAST, Game
from tests.support import children, script, until, width_of


def builds(shown, part):
    assert all(media.wait(30) for media in shown)
    return sum(media.report.status[part].state == "built" for media in shown)


def test_objects_that_agree_on_what_was_read_share_one_build_and_one_copy(game):
    game.media.write(BEAST, "herd.py")
    herd = [game.spawn("herd.py", size=1 + i % 2, wound=i % 5 / 8, name=str(i), work=300_000)[1] for i in range(60)]
    assert (builds(herd, "mesh"), builds(herd, "texture")) == (2, 5)
    assert [width_of(media.mesh) for media in herd] == [1, 2] * 30
    assert [media.texture["*"].color[0] for media in herd] == [i % 5 / 8 for i in range(60)]
    assert len({id(media.mesh) for media in herd}) == 2
    assert game.library.build("herd.py", "mesh", {"size": 2}) is herd[1].mesh  # other values, but the same bytes


def test_threads_that_block_share_a_build_too(game):
    def state(name):
        values = {"size": 31, "work": 3_000_000, "name": name}
        return game.library.snapshot("beast.py", ["mesh"], values).report.status["mesh"].state

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(state, "abcd")) == ["built", "cached", "cached", "cached"]


def test_rapid_changes_are_coalesced_and_the_last_arrives(game):
    thing, media = game.spawn()
    media.wait(30)
    widths = []
    media.on_change(lambda _: widths.append(width_of(media.mesh)))
    game.library.delay = 3600
    for size in range(2, 50):
        thing.appearance["size"] = size
    assert (media.wait(0.1), widths) == (False, [])
    game.library.delay = 0.01
    thing.appearance["size"] = 50
    assert (media.wait(30), widths) == (True, [50])


def test_hanging_scripts_hold_up_no_other_object(media):
    media.write(BEAST, "beast.py")
    media.write(BEAST, "other.py")
    for number in range(2):
        media.write("while True: pass", f"hangs{number}.py")
    others = set(children())
    with MediaLibrary(media.root, timeout=600, workers=1, placeholders=False) as library:
        game = Game(media, library)
        stuck = [game.spawn(f"hangs{i % 2}.py", size=i)[1] for i in range(400)]
        stuck += [game.spawn(hangs=True, size=i % 2, name=str(i))[1] for i in range(400)]
        _, sibling = game.spawn(distance=5, size=3)
        stuck += [game.spawn(distance=8, hangs=True, size=i)[1] for i in range(400)]  # each in a way of its own
        _, stranger = game.spawn("other.py", distance=10, size=4)
        assert (sibling.wait(60), stranger.wait(60)) == (True, True)
        assert (width_of(sibling.mesh), width_of(stranger.mesh)) == (3, 4)
        assert not any(media.wait(0) or media.parts for media in stuck)
        assert len(set(children()) - others) <= 6


def test_all_who_name_a_hanging_script_hear_of_one_failure(media, caplog):
    media.write(BEAST.replace("while p.hangs: pass", "while p.hangs: sum(range(10**12))"), "beast.py")
    with MediaLibrary(media.root, timeout=0.3, placeholders=False) as library:
        herd = [Game(media, library).spawn(parts=["mesh"], hangs=True, name=str(i))[1] for i in range(40)]
        assert all(media.wait(30) for media in herd)
        (error,) = {media.errors[0] for media in herd}
        assert "limit of 0.3 s" in error.message
        assert caplog.messages == [str(error)]


def test_a_sprite_being_drawn_holds_up_no_mesh_not_even_its_own(game, monkeypatch):
    run, drawing, go_on = Conversation.run, threading.Event(), threading.Event()

    def slowly(self, job, *rest):
        if job.part.endswith("rendered"):
            drawing.set()
            go_on.wait(60)
        return run(self, job, *rest)

    monkeypatch.setattr(Conversation, "run", slowly)
    game.media.write(BEAST + "def icon(): return b.icon(size=16)", "drawn.py")
    herd = [game.spawn("drawn.py", ["mesh", "icon"], size=size) for size in (1, 2, 3, 4, 5)]
    assert drawing.wait(30)
    for thing, _ in herd:
        thing.appearance["size"] += 10
    until(lambda: [width_of(media.mesh) for _, media in herd] == [11, 12, 13, 14, 15])
    assert not any("icon" in media.parts for _, media in herd)
    go_on.set()
    assert all(media.wait(60) for _, media in herd)
    for thing, media in herd:
        assert media.icon is game.library.build("drawn.py", "icon", thing.appearance)


def test_objects_are_built_in_the_order_of_their_latest_distances(media):
    media.write(BEAST, "beast.py")
    order, is_held, gate = [], threading.Event(), threading.Event()
    with MediaLibrary(media.root, workers=1, placeholders=False) as library:
        game = Game(media, library)
        thing, first = game.spawn()
        first.wait(30)
        first.on_report(lambda: (is_held.set(), gate.wait(30)))  # which keeps the one quick thread busy
        thing.appearance["wound"] = 1
        assert is_held.wait(30)
        herd = {distance: game.spawn(size=distance) for distance in (9, 3, 12, 6)}
        for distance, (thing, shown) in herd.items():
            library.set_distance(thing, distance)
            shown.on_report(lambda distance=distance: order.append(distance))
        gate.set()
        assert all(shown.wait(30) for _, shown in herd.values())
    assert list(dict.fromkeys(order)) == [3, 6, 9, 12]


def test_the_nearest_go_first_and_a_full_lane_stops_no_other():
    order, gate = [], threading.Event()

    class Noted(Task):
        def run(self):
            gate.wait(30)
            order.append(self.crew.distance)
            return True

    scheduler = Scheduler(1, lambda: None)
    tasks = [Noted(Crew(threading.Event())) for _ in range(6)]
    scheduler.submit(tasks[0])
    until(lambda: tasks[0].lane)
    for task, distance in zip(tasks[1:], (30, 10, 50, 20, 40), strict=True):
        task.crew.distance = distance
        scheduler.submit(task)
    for step in range(3000):  # the one at 50 m wanders, and ends up nearest
        scheduler.set_distance(tasks[3].crew, (500, 5)[step % 2])
    other = Noted(Crew(threading.Event()))
    other.run = lambda: True
    scheduler.submit(other, lane=DRAWING)
    assert other.crew.settled.wait(30)
    gate.set()
    assert all(task.crew.settled.wait(30) for task in tasks)
    scheduler.close()
    assert order == [0, 5, 10, 20, 30, 40]


def test_distance_picks_a_level_of_detail_that_does_not_flap(game):
    body = """
        import numpy as np
        def mesh(): return b.sphere(1, 64, 32)
        def texture(): return b.Texture.from_pixels(np.full((128, 256, 3), 200, np.uint8))
    """
    game.media.write(script(body), "ball.py")
    (thing, media), seen = game.spawn("ball.py"), {}
    for distance, level in [(0, 0), (15, 1), (14, 1), (36, 2), (500, 3), (73, 3), (71, 2), (13, 0), (14.9, 0)]:
        game.library.set_distance(thing, distance)
        assert (media.wait(120), media.level, media.errors) == (True, level, [])
        picture = media.texture["*"].color
        assert (picture.width, picture.height) == (256 >> level, 128 >> level)
        assert (picture.rgba8 == (200, 200, 200, 255)).all()
        assert len(media.mesh.triangles) == pytest.approx(64 * 31 * 2 * 0.4**level, rel=0.03)
        assert abs((media.mesh.positions**2).sum(axis=1) - 1).max() < 1e-5
        assert seen.setdefault(level, media.mesh) is media.mesh
    _, far = game.spawn("ball.py", distance=100)
    assert (builds([far], "mesh"), far.mesh) == (0, seen[3])
    with pytest.raises(ValueError, match="0 or more metres"):
        game.library.set_distance(thing, math.nan)


def test_memory_keeps_to_its_budget_and_parts_come_back_into_sight(media):
    body = """
        import numpy as np
        class Params(b.Params):
            shade = b.integer(0, 0, 255)
        def texture(p): return b.Texture.from_pixels(np.full((250, 100, 4), p.shade, np.uint8))
    """
    media.write(script(body))
    with MediaLibrary(media.root, memory_budget=450_000, disk_budget=0, placeholders=False) as library:
        game = Game(media, library)
        (_, held), (thing, hidden) = (game.spawn("thing.py", ["texture"], shade=shade) for shade in (1, 2))
        assert builds([held, hidden], "texture") == 2
        library.set_visible(thing, False)
        hidden.wait(30)
        assert "texture" in hidden.parts  # while there is room
        thing.appearance["shade"] = 3
        heard = []
        hidden.on_change(heard.append)
        for shade in range(10, 20):
            library.build("thing.py", "texture", {"shade": shade})
            assert 200_000 < library.memory_used <= 450_000
        assert (hidden.wait(0), hidden.parts, heard) == (True, {}, ["texture"])
        _, twin = game.spawn("thing.py", ["texture"], shade=1)
        assert builds([twin], "texture") == 0  # long gone from the cache, but another holds it
        assert twin.parts["texture"] is held.parts["texture"]
        library.request(thing, ["texture"])
        hidden.wait(30)
        assert hidden.texture["*"].color.stored[0, 0, 0] == 3


def test_a_released_objects_parts_are_freed_without_the_cycle_collector(game):
    thing, media = game.spawn(size=77)
    media.wait(30)
    positions = weakref.ref(media.mesh.positions)
    gc.disable()
    try:
        game.library.release(thing)
        del media
        game.library._shop.cache.memory.forget_all()
        until(lambda: positions() is None)
    finally:
        gc.enable()


@pytest.mark.parametrize("leave", [MediaLibrary.release, lambda it, thing: it.set_distance(thing, math.inf)])
def test_pending_work_is_dropped_when_an_object_leaves(game, leave):
    thing, media = game.spawn(hangs=True, size=time.monotonic() % 100)
    until(lambda: media.report.outline or media.report.is_building)
    leave(game.library, thing)
    assert media.wait(20)
    until(lambda: not game.library._site.scheduler._running)
    assert (media.parts, media.errors) == ({}, [])


def test_a_save_reaches_all_who_read_the_file_and_none_is_watched_after_release(game):
    game.media.write("SIZE = 2", "sizes.py")
    game.media.write(script("import sizes\ndef mesh(): return b.box(sizes.SIZE, 1, 1)"), "crate.py")
    herd, (_, other) = [game.spawn("crate.py")[1] for _ in range(30)], game.spawn()
    builds([*herd, other], "mesh")
    report = other.report
    game.media.write("SIZE = 3", "sizes.py")
    until(lambda: all(width_of(media.mesh) == 3 for media in herd))
    assert other.report.saves == report.saves
    for thing in game.objects:
        game.library.release(thing)
    game.library.release(GameObject("never requested"))
    until(lambda: not game.library._site.following.watcher._stamps)
