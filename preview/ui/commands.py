"""The window's menus and keys."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from preview.model.bundled import samples
from preview.ui import dialogs
from preview.ui.actions import add_action, add_switch, equip
from preview.ui.appearance_commands import AppearanceCommands
from preview.ui.client_view import ClientView
from preview.ui.comparison import Comparison
from preview.ui.header import ButtonGroup
from preview.ui.morphing import MorphCommands
from preview.ui.side_panels import ENTRIES
from preview.ui.view_menu import ViewMenu
from preview.ui.widgets import KeyKeeper, without_mnemonics

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow


class Commands:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        viewport, bar = window.viewport, window.menuBar()

        file = bar.addMenu("&File")
        add_action(file, "&New Script…", "Ctrl+N", "new", lambda: dialogs.new_script(window))
        self.morphs = MorphCommands(window)
        add_action(file, "New &Morph Class…", "", "", self.morphs.new_class)
        add_action(file, "&Open…", "Ctrl+O", "open", lambda: dialogs.open_script(window))
        self.recent, self.samples = file.addMenu("Open &Recent"), file.addMenu("Open &Sample")
        self.recent.aboutToShow.connect(self._list_recent)
        self.samples.aboutToShow.connect(self._list_samples)
        file.addSeparator()
        add_action(file, "Import &Target…", "Ctrl+I", "", self.morphs.import_target)
        add_action(file, "E&xport…", "Ctrl+Shift+E", "export", window.exporter.ask)
        file.addSeparator()
        add_action(file, "O&pen Scenario…", "Ctrl+Shift+O", "", window.scenarios.ask_to_open)
        add_action(file, "S&ave Scenario…", "Ctrl+S", "", window.scenarios.ask_to_save)
        add_action(file, "Save Cl&ip…", "Ctrl+Shift+S", "", window.scenarios.ask_for_clip)
        file.addSeparator()
        edit = add_action(file, "&Edit Script", "Ctrl+E", "edit", lambda: window.edit(window.document.name, 1))
        add_action(file, "&Choose Editor…", "", "", lambda: dialogs.choose_editor(window))
        reload = add_action(file, "Re&load", "F5", "reload", lambda: window.document.reload())
        file.addSeparator()
        add_action(file, "&Quit", "Ctrl+Q", "", window.close)

        self.appearance = AppearanceCommands(window, bar.addMenu("&Object"))
        bar.addMenu(window.playback.menu)

        self.view = view = ViewMenu(view_menu := bar.addMenu("&View"), viewport)
        view_menu.addSeparator()
        self.comparison, self.client_view = Comparison(window, view_menu), ClientView(window, view_menu)
        self.followers = (self.appearance, self.comparison, self.client_view)
        """Those that follow the document."""

        self.panels = bar.addMenu("&Window")
        self.on_top = add_switch(self.panels, "Always on &Top", "Ctrl+T", "pin", window.set_always_on_top)
        self.on_top.setChecked(window.settings.always_on_top)
        add_action(self.panels, "Reset &Layout", "", "", window.docks.reset)
        self.panels.addSeparator()
        self.panels.addActions(list(window.docks.switches.values()))
        self.rail = [equip(window.docks.switches[title], it.key, it.icon) for title, it in ENTRIES.items()]
        self.rail.insert(2, equip(window.docks.switches["Textures"], "T", "texture"))
        window.docks.switches["Browser"].triggered.connect(lambda on: on and window.side["Browser"].content.setFocus())

        add_action(bar.addMenu("&Help"), "&Keys and Mouse", "F1", "", lambda: dialogs.show_keys(window))
        keeper = KeyKeeper(window)
        for menu in (bar, *window.findChildren(QMenu)):
            menu.installEventFilter(keeper)
        self.button_groups = [
            ButtonGroup([edit, reload], rank=1),
            ButtonGroup([view.frame, view.cameras.menuAction()], rank=2),
            ButtonGroup([view.lighting.menu.menuAction(), view.show.menu.menuAction()], rank=0),
            ButtonGroup(view.switches, rank=3),
            ButtonGroup([self.on_top], rank=4),
        ]

    def _list_recent(self) -> None:
        recent = self._window.settings.recent
        self._list(
            self.recent, ((old.script, Path(old.script), Path(old.media) if old.media else None) for old in recent)
        )

    def _list_samples(self) -> None:
        folder = samples()
        names = sorted(path.relative_to(folder) for path in folder.rglob("*.py"))
        self._list(self.samples, ((name.as_posix(), folder / name, None) for name in names if name.parts[0] != "lib"))

    def _list(self, menu: QMenu, scripts: Iterable[tuple[str, Path, Path | None]]) -> None:
        menu.clear()
        for text, path, media in scripts:
            action = add_action(menu, without_mnemonics(text), "", "", partial(self._window.open, path, media))
            action.setEnabled(path.is_file())
