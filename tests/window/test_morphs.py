"""Making a morph class and importing a target, with no code."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QInputDialog, QLineEdit, QMessageBox

from builder_api.values.mesh import Mesh
from tests.files.support import Folder
from tests.morphs.support import POINTS, nose_of, obj
from tests.support import cube, is_closed


def choose(driver, command, *answers):
    """Each answer is typed into the next dialog."""

    def answer(waiting):
        dialog = QApplication.activeModalWidget()
        if dialog and dialog.isActiveWindow():
            (dialog.setTextValue if isinstance(dialog, QInputDialog) else dialog.focusWidget().setText)(str(waiting[0]))
            dialog.accept()
            waiting = waiting[1:]
        if waiting:
            QTimer.singleShot(30, lambda: answer(waiting))

    answer(answers)
    next(it for it in driver.window.findChildren(QAction) if it.text().replace("&", "") == command).trigger()
    driver.until(lambda: not driver.window.commands.morphs.errand.is_running)


def shows_nose(driver, depth):
    return driver.until(lambda: isinstance(mesh := driver.media.parts.get("mesh"), Mesh) and nose_of(mesh) == depth)


def test_an_artist_imports_a_big_nose(open_window, media, tmp_path):
    desk = Folder(tmp_path / "desk")
    head, right = (desk.root / desk.write(name, obj(nose)) for name, nose in (("head.obj", 1), ("nose v2.obj", 2)))
    wrong = desk.root / desk.write("wrong.obj", obj(points=[*POINTS, (9, 9, 9)]))
    driver = open_window(cube(), settle=False)

    choose(driver, "New Morph Class…", head, media.scripts / "head.py")
    assert driver.window.document.name == "head.py"
    driver.row("liveTargets")

    before = sorted(media.root.rglob("*"))
    choose(driver, "Import Target…", wrong, "big nose")
    refusal = driver.window.findChild(QMessageBox)
    assert "wrong.obj has 6 vertices but morphs/head/base.obj has 5." in refusal.text()
    assert sorted(media.root.rglob("*")) == before
    refusal.close()

    choose(driver, "Import Target…", right, "big nose")
    row = driver.row("shape.big nose")
    driver.until(lambda: driver.window.isActiveWindow() and row.isVisible())
    driver.settle()  # the row moves down once its heading is laid out
    for typed, depth in (("-0.5", 0.5), ("1,5", 2.5)):
        driver.type_into(row.findChild(QLineEdit), typed)
        shows_nose(driver, depth)
        assert is_closed(driver.media.mesh)

    (media.root / "morphs/head/鼻.target").write_text("0 0 0 1\n")
    assert driver.row("shape.鼻").parameter.title == "鼻"
    shows_nose(driver, 2.5)
