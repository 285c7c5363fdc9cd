"""The list of a media root's scripts."""

import ctypes
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

from PIL import Image

from preview.model.build_queue import BuildQueue
from preview.model.shelf import _INDEXER
from tests.support import children, cube, script, until
from tests.window.driver import area_of, screen

LAMP = script("""
    from lib import paint
    def mesh(): return b.box(1, 1, 1)
    def texture(): return b.Material(paint.COLOR, unlit=True)
    def description(): return "A <i>glowing</i> " + "lantern"
""")
# At idle priority it would get no time beside other tests.
EAGER_INDEXER = (
    *(sys.executable, "-c"),
    "import preview.model.indexer as it; it.make_polite = lambda *_, idle: None; it.main()",
)


def test_scripts_are_listed_searched_opened_and_followed(open_window, media, monkeypatch):
    monkeypatch.setattr("preview.model.shelf._INDEXER", EAGER_INDEXER)
    media.write("def mesh():\n  while True: pass", "a_hang.py")
    media.write('\ufeff"""Of crockery."""\r\ndef mesh(:', "broken.py")
    media.write("COLOR = 'blue'", "lib/paint.py")
    lamp = media.write(LAMP, "Größe/волк 狼.py")
    ui = open_window(cube())
    ui.send("key", "ctrl+p", "type", "crock")
    panel = ui.window.side["Browser"].content
    shelf = panel.shelf

    def listed():
        return [entry.label for entry in panel.list.entries]

    def color_of(name):
        png = shelf.icons.get(name)
        return png and Image.open(io.BytesIO(png)).getpixel((48, 48))[:3]

    def indexers():
        return children(of_kind="preview.model.indexer")

    ui.until(lambda: listed() == ["broken.py"] and shelf.card("broken.py").state == "failed")
    assert shelf.card("broken.py").description.startswith("broken.py:2: SyntaxError")
    ui.send("key", "Escape")
    assert listed() == ["a_hang.py", "broken.py", "Größe/волк 狼.py", "thing.py"]
    ui.until(lambda: color_of("Größe/волк 狼.py") and shelf.card("a_hang.py").state == "slow")
    ui.until(lambda: area_of(screen(ui.display), "blue") > 500)

    ui.send("type", "LANTERN glow")
    ui.send("key", "Return")
    assert (ui.window.document.path, panel.shelf, listed()) == (lamp, shelf, ["Größe/волк 狼.py"])
    assert ui.sees("blue")
    ui.send("key", "ctrl+p", "BackSpace", "Down", "Return")
    assert ui.window.document.name == "thing.py"

    media.write("COLOR = 'lime'", "lib/paint.py")
    media.write(cube(color="blue"), "broken.py")
    media.write(cube(), "new/added.py")
    (media.scripts / "a_hang.py").unlink()
    ui.until(lambda: panel.count.text() == "4 scripts" and color_of("Größe/волк 狼.py") == (0, 255, 0))
    assert listed() == ["broken.py", "Größe/волк 狼.py", "new/added.py", "thing.py"]
    assert (color_of("broken.py"), color_of("new/added.py")) == ((0, 0, 255), (255, 0, 0))
    ui.click(panel.list.viewport(), down=0.03)
    assert ui.window.document.name == "broken.py"

    ui.send("key", "ctrl+p", "ctrl+p")
    ui.until(lambda: not indexers())
    shelf.icons.clear()
    monkeypatch.setattr("preview.model.shelf._INDEXER", _INDEXER)
    ui.send("key", "ctrl+p")
    ui.until(lambda: color_of("Größe/волк 狼.py") == (0, 255, 0))
    (indexer,) = indexers()
    assert not children(indexer)  # it came from the disk
    threads = Path(f"/proc/{indexer}/task")
    ui.until(lambda: os.SCHED_IDLE in {os.sched_getscheduler(int(it.name)) for it in threads.iterdir()})
    ui.window.close()
    assert ui.until(lambda: not indexers())


def test_the_indexer_is_held_when_the_open_script_builds_and_then_goes_on(open_window, media, monkeypatch):
    monkeypatch.setattr("preview.model.shelf._GIVING_WAY_SECONDS", 1.5)
    monkeypatch.setattr("preview.model.shelf._INDEXER", EAGER_INDEXER)
    ui = open_window(cube())
    ui.send("key", "ctrl+p")
    shelf = ui.window.side["Browser"].content.shelf
    ui.until(lambda: shelf.card("thing.py").state == "built")
    (indexer,) = children(of_kind="preview.model.indexer")
    family = [indexer, *children(indexer)]

    def stopped():
        return {"State:\tT" in Path(f"/proc/{pid}/status").read_text() for pid in family}

    assert len(family) > 1
    media.write(cube(color="blue"))
    ui.until(lambda: stopped() == {True})
    assert ui.sees("blue")
    ui.until(lambda: stopped() == {False})


def test_a_held_indexer_ends_with_a_program_that_is_killed(media):
    media.write(cube())
    holding = f"""
import sys, threading
from pathlib import Path
from preview.model import shelf
shelf._GIVING_WAY_SECONDS, news = 600, threading.Event()
it = shelf.Shelf(Path({str(media.root)!r}), Path({str(media.scripts)!r}), news.set)
it.start(), news.wait(), it.give_way(), print(flush=True)
"""
    # The kernel would wake an orphaned group by itself, but not under a reaper of its own session, as in a container.
    set_child_subreaper, prctl = 36, ctypes.CDLL(None).prctl
    prctl(set_child_subreaper, 1)
    try:
        with subprocess.Popen([sys.executable, "-c", holding], stdout=subprocess.PIPE) as program:
            program.stdout.readline()
            (indexer,) = children(program.pid, of_kind="preview.model.indexer")
            program.kill()
        assert until(lambda: os.waitpid(indexer, os.WNOHANG) == (indexer, signal.SIGKILL))
    finally:
        prctl(set_child_subreaper, 0)


def test_rows_in_view_go_first_and_hanging_scripts_give_way():
    queue = BuildQueue()
    queue.add(["far", "hang", "hang too", "near"])
    queue.in_view = {"hang", "hang too", "near"}
    patient, quick = queue.take(is_patient=True), queue.take(is_patient=False)
    assert (patient.name, quick.name) == ("hang", "hang too")
    for turn in (patient, quick):
        assert queue.is_outranked(turn)
        queue.finish(turn, is_done=False)
    queue.finish(near := queue.take(is_patient=False), is_done=True)
    patient, quick = queue.take(is_patient=True), queue.take(is_patient=False)
    assert (near.name, patient.name, quick.name, patient.patience) == ("near", "hang", "far", 2 * near.patience)
