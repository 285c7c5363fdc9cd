"""The window as a whole: its menus, its keys, and its room."""

import re
from collections import Counter

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu

from preview.model.settings import Settings
from preview.ui.dialogs import _KEYS
from preview.ui.parameter_panel import Heading
from preview.ui.widgets import Label
from tests.support import CHECKOUT, cube
from tests.window.driver import pump

SIGNALS = cube() + "def triggers(): return {f'go{n}': b.action() for n in range(%d)}\n"


def test_an_open_menu_takes_its_own_letters_and_every_key_is_listed(open_window):
    ui = open_window(cube())
    ui.send("key", "alt+o")
    ui.until(QApplication.activePopupWidget)
    ui.send("key", "s")  # otherwise Stop All
    ui.until(lambda: QApplication.activePopupWidget() is ui.window.commands.appearance.presets.menu)
    ui.send("key", "d", "w", "Escape", "Escape", "Escape")
    assert not ui.window.viewport.look.wireframe

    for menu in (ui.window.menuBar(), *ui.window.findChildren(QMenu)):
        letters = Counter(letter for it in menu.actions() for letter in re.findall(r"&(\w)", it.text().lower()))
        assert [letter for letter, count in letters.items() if count > 1] == [], menu.actions()[0].text()

    keys = {it.shortcut().toString() for it in ui.window.findChildren(QAction)} - {"", ",", ".", "F1"}
    helped = ", ".join(key for group in _KEYS.values() for key in group)
    table = (CHECKOUT / "docs/window.md").read_text(encoding="utf-8").partition("## Panels")[0]
    for text in (helped, " ".join(re.findall(r"^\| (.*?) \|", table, re.MULTILINE))):
        assert keys - set(re.split("[,; ]+", text)) == set()


def test_the_panels_fit_a_small_screen_and_their_words(open_window, media):
    ui = open_window(SIGNALS % 14)
    window = ui.window
    for label in window.playback.bar.findChildren(Label):
        assert label.fontMetrics().elidedText(label.text(), window.parts.textElideMode(), label.width()) == label.text()
    window.parts.rows["mesh"].setText(1, "building")
    assert window.parts.sizeHintForColumn(1) <= window.parts.columnWidth(1)

    tall = window.signals.height()
    media.write(SIGNALS % 2)
    ui.until(lambda: window.signals.height() < tall - 50)

    window.resize(830, 490)  # as it opens on 1280x800 at 150%
    for title in ("Check", "Sprite"):
        window.docks.reveal(title)
        pump(0.2)
        assert (window.width(), window.height()) == (830, 490)


def test_a_list_takes_typing_and_enter_and_the_view_is_as_it_was_left(open_window):
    ui = open_window(cube() + "class Params(b.Params):\n    wood = b.choice('oak', 'walnut', group='Stuff')\n")
    ui.click(ui.row("wood").field.choices)
    ui.until(QApplication.activePopupWidget)
    ui.send("key", "w", "Return")
    assert (ui.window.document.overrides, ui.window.viewport.look.wireframe) == ({"wood": "walnut"}, False)

    ui.click(ui.window.parameters.findChild(Heading))
    ui.send("key", "g", "l", "n")
    look, path = ui.window.viewport.look, ui.window.document.path
    assert (look.ground, look.lighting, look.show) == (False, "day", "normals")
    ui.window.close()
    left = Settings.load().opening_of(path)
    ui = open_window(path)
    assert (ui.window.viewport.look, left.folded, ui.row("wood").isVisible()) == (look, ["Stuff"], True)
    ui.window.replace_document(Settings([left]).reopen(path, None))
    assert ui.row("wood").isHidden()
