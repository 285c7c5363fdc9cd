"""The Check panel."""

from PySide6.QtWidgets import QApplication

from tests.checking.support import QUICK_WOLF
from tests.support import cube, script, until
from tests.window.driver import pump


def click_row(ui, rows, number):
    place = rows.viewport().mapToGlobal(rows.visualItemRect(rows.item(number)).center())
    ui.send("mousemove", place.x(), place.y(), "click", 1)


def test_qa_checks_a_media_root_and_clicks_through_to_a_crash(open_window, media):
    wolf = media.write(QUICK_WOLF, "wolf.py")
    ui = open_window(cube())
    ui.send("key", "F7")
    panel = ui.window.side["Check"].content
    ui.until(panel.isVisible)
    ui.settle()
    ui.click(panel.all)
    until(lambda: panel.verdicts and not panel.errand.is_running, 90, pump)
    assert panel.headline.text() == "2 scripts: 1 passed, 1 failed, 2 warnings"
    kinds = [row.finding.fault.kind if row.finding else row.target.name for row in panel.list.rows]
    assert kinds == ["wolf.py", "error", "reference", "unused", "unused", "thing.py"]

    pump(0.1)  # the summary moves the list
    click_row(ui, panel.list, 1)
    ui.until(lambda: "wolf.py:15: ZeroDivisionError" in ui.console())
    assert (ui.window.document.path, ui.window.document.overrides) == (wolf, {"age": 0, "isUndead": True})
    ui.click(panel.copy)
    assert QApplication.clipboard().text() == f"mobs info {wolf} --set age=0 --set isUndead=true"
    click_row(ui, panel.list, 2)
    ui.until(lambda: 'names the sound "howl"' in ui.console())
    ui.send("key", "ctrl+z")
    assert ui.window.document.overrides == {"age": 0, "isUndead": True}

    media.write(script("def mesh():\n    while True: pass"), "wolf.py")
    ui.click(panel.this)
    ui.until(panel.stop.isVisible)
    ui.click(panel.stop)
    ui.until(lambda: not panel.errand.is_running)
    assert panel.headline.text() == "1 script: 1 incomplete"
    media.write(cube(), "wolf.py")
    ui.until(panel.stale.isVisible)
