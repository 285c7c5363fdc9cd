"""The window's menus and keys."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from preview.model.bundled import samples
from preview.ui import dialogs
from preview.ui.theme import icon
from preview.ui.widgets import without_mnemonics

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow


class Commands:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        viewport, bar = window.viewport, window.menuBar()

        file = bar.addMenu("&File")
        self._add(file, "&New Script…", "Ctrl+N", "new", lambda: dialogs.new_script(window))
        self._add(file, "&Open…", "Ctrl+O", "open", lambda: dialogs.open_script(window))
        self.recent, self.samples = file.addMenu("Open &Recent"), file.addMenu("Open &Sample")
        self.recent.aboutToShow.connect(self._list_recent)
        self.samples.aboutToShow.connect(self._list_samples)
        file.addSeparator()
        edit = self._add(file, "&Edit Script", "Ctrl+E", "edit", lambda: window.edit(window.document.name, 1))
        self._add(file, "&Choose Editor…", "", "", lambda: dialogs.choose_editor(window))
        reload = self._add(file, "Re&load", "F5", "reload", lambda: window.document.reload())
        file.addSeparator()
        self._add(file, "&Quit", "Ctrl+Q", "", window.close)

        target = bar.addMenu("&Object")
        self.pause = self._add_switch(target, "&Pause", "Space", "pause", window.set_paused)
        self._add(target, "&Reset All Parameters", "Ctrl+R", "reset", window.reset_all)

        view = bar.addMenu("&View")
        frame = self._add(view, "&Frame the Object", "F", "frame", viewport.frame_object)
        views = [
            self._add(view, name.capitalize(), key, name, partial(viewport.set_view, name))
            for name, key in (("perspective", "P"), ("front", "Z"), ("side", "X"), ("top", "Y"))
        ]
        view.addSeparator()
        ground = self._add_switch(view, "&Grid and Shadow", "G", "grid", lambda on: viewport.set_look(ground=on))
        ground.setChecked(True)
        unlit = self._add_switch(view, "&Unlit", "U", "unlit", lambda on: viewport.set_look(unlit=on))

        self.panels = bar.addMenu("&Window")
        self.on_top = self._add_switch(self.panels, "Always on &Top", "Ctrl+T", "pin", window.set_always_on_top)
        self.on_top.setChecked(window.settings.always_on_top)
        self._add(self.panels, "Reset &Layout", "", "", window.reset_layout)
        self.panels.addSeparator()

        self._add(bar.addMenu("&Help"), "&Keys and Mouse", "F1", "", lambda: dialogs.show_keys(window))
        self.button_groups = [[edit, reload, self.pause], [frame, *views], [ground, unlit, self.on_top]]

    def _add(self, menu: QMenu, text: str, key: str, picture: str, run: Callable[[], object]) -> QAction:
        action = self._action(menu, text, key, picture)
        action.triggered.connect(lambda: run())
        return action

    def _add_switch(self, menu: QMenu, text: str, key: str, picture: str, run: Callable[[bool], object]) -> QAction:
        action = self._action(menu, text, key, picture)
        action.setCheckable(True)
        action.setIconVisibleInMenu(False)  # the tick takes its place
        action.toggled.connect(run)
        return action

    def _action(self, menu: QMenu, text: str, key: str, picture: str) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(key)
        action.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
        action.setToolTip(
            f"{text.replace('&', '')}  ({QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)})"
        )
        if picture:
            action.setIcon(icon(picture))
        return action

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
            action = self._add(menu, without_mnemonics(text), "", "", partial(self._window.open, path, media))
            action.setEnabled(path.is_file())
