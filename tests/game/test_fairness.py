"""What is slow, busy or out of sight must cost the other objects nothing that lasts."""

import threading

from builder_api.library import MediaLibrary
from builder_api.library.conversation import Conversation
from builder_api.library.scheduler import Crew, Scheduler, Task
from tests.game.conftest import BEAST, Game
from tests.support import script, until

SPINNER = script("""
    class Params(b.Params):
        size = b.slider(1, 0, 1000)
        own = b.toggle(False)
    def mesh(p):
        return b.sphere(p.size, 16, 8)
    def animations():
        return {"blink": b.Clip((), 1)}
    def description(p):
        return f"{len(mesh(p).triangles)} triangles"
    def icon(p):
        return b.noise(4) if p.own else b.icon(8)
    def sprite():
        return b.sprite(8, directions=1, fps=2)
""")


def hold(monkeypatch, part):
    """Its builds wait for the second event, and set the first when they begin to."""
    run, is_held, go_on = Conversation.run, threading.Event(), threading.Event()

    def slowly(self, job, *rest):
        if job.part == part:
            is_held.set()
            go_on.wait(60)
        return run(self, job, *rest)

    monkeypatch.setattr(Conversation, "run", slowly)
    return is_held, go_on


def test_a_sprite_has_its_clips_only_if_it_is_named_and_they_hold_up_no_icon(game, monkeypatch):
    game.media.write(SPINNER, "spinner.py")
    is_held, go_on = hold(monkeypatch, "sprite, rendered")
    thing, media = game.spawn("spinner.py", None)
    assert media.wait(60)
    assert (media.sprite.layout.width, media.sprite.layout.clips, len(media.parts)) == (8, (), 9)

    game.library.request(thing, ["sprite"])
    assert is_held.wait(60)
    _, other = game.spawn("spinner.py", ["icon"], size=2)
    assert other.wait(60)
    go_on.set()
    assert media.wait(60)
    assert (other.icon.width, [clip.name for clip in media.sprite.layout.clips]) == (8, ["blink"])

    thing.appearance["own"] = True
    assert media.wait(60)
    assert media.icon.width == 4


def test_an_object_settles_when_the_pictures_that_it_waited_for_are_no_longer_needed(game, monkeypatch):
    game.media.write(SPINNER, "spinner.py")
    is_held, go_on = hold(monkeypatch, "icon, rendered")
    game.spawn("spinner.py", ["icon"], size=3)
    assert is_held.wait(60)
    thing, media = game.spawn("spinner.py", ["icon"], size=3)
    until(lambda: game.library._roster[thing].pictures_round._awaited)
    thing.mediaObject = "missing.py"
    is_settled = media.wait(10)
    go_on.set()
    assert is_settled
    assert {path.name for path in game.library.watched(thing)} == {"missing.py"}


def test_a_part_that_is_built_again_for_another_is_not_left_building(media):
    media.write(SPINNER, "spinner.py")
    with MediaLibrary(media.root, cache=False, placeholders=False) as library:
        thing, shown = Game(media, library).spawn("spinner.py", ["mesh"], distance=50)
        assert shown.wait(60)
        library.request(thing, ["description"])  # from the full mesh, which was not kept
        assert shown.wait(60)
        assert (shown.level, shown.description, shown.report.is_building) == (2, "224 triangles", False)


def test_a_default_object_is_evicted_when_all_that_name_its_script_are_out_of_sight(media):
    media.write(BEAST.replace("b.box(size, 1, 1)", "b.sphere(size, 128, 64)"), "beast.py")
    with MediaLibrary(media.root, memory_budget=50_000, disk_budget=0) as library:
        thing, shown = Game(media, library).spawn(parts=["mesh"])
        assert shown.wait(60)
        assert library.memory_used > 200_000
        library.set_visible(thing, False)
        until(lambda: library.memory_used <= 50_000)
        library.set_visible(thing, True)
        until(lambda: "mesh" in shown.parts and shown.stand_in.mesh is shown.mesh)


def test_near_objects_that_never_stop_changing_do_not_starve_a_far_one():
    scheduler = Scheduler(1, lambda: None)

    class Restless(Task):
        def run(self):
            scheduler.submit(self)
            return True

    far = Task(Crew(threading.Event()))
    far.run, far.crew.distance = lambda: True, 100
    for task in (Restless(Crew(threading.Event())), Restless(Crew(threading.Event())), far):
        scheduler.submit(task)
    is_served = far.crew.settled.wait(10)
    scheduler.close()
    assert is_served
