"""Where the panels lie. Those for signals and sound are there only while the script has any."""

from collections.abc import Collection, Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from preview.model.settings import Settings
from preview.ui.widgets import restyle

_LAYOUT_VERSION = 2
_RESTORING_MS = 400  # Qt puts a restored layout's sizes back for a moment after the window is shown
_NARROWEST, _NARROWEST_BELOW = 264, 100  # so that all fit a screen 853 wide, which is 1280 at 150%
_SLACK = 12  # by which Qt may miss a size that it was asked for
_PICTURE_WIDTH = 300  # which a side panel leaves, if it can
_AREA = Qt.DockWidgetArea
_PLACES = {
    "Parameters": _AREA.RightDockWidgetArea,
    "Signals": _AREA.RightDockWidgetArea,
    "Parts": _AREA.BottomDockWidgetArea,
    "Console": _AREA.BottomDockWidgetArea,
}
_SIDE_WIDTHS = {"Browser": 280, "Glance": 280, "Crowd": 480, "Sprite": 380, "Textures": 320, "Check": 400}
_TABS = {"Timeline": "Parts", "Sound": "Parts", "Trace": "Console"}  # each optional panel, and whose place it shares


class Docks(dict[str, QDockWidget]):
    """By title."""

    def __init__(self, window: QMainWindow, settings: Settings, panels: Mapping[str, QWidget]) -> None:
        super().__init__()
        self._window, self._settings, self._panels = window, settings, panels
        self._blank_titles = {title: QWidget(window, visible=False) for title in panels}
        self._retitling = QTimer(window, singleShot=True, interval=0)
        self._retitling.timeout.connect(self._retitle)
        self._covered_by_errors: QDockWidget | None = None
        self._has_errors = False
        self._fitted = 0  # the height that the last script's signals needed
        self.switches: dict[str, QAction] = {}
        """For each panel, the action that shows and hides it."""
        window.setDockOptions(window.dockOptions() | QMainWindow.DockOption.GroupedDragging)  # tabs can be dragged
        window.setTabPosition(_AREA.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        window.setDocumentMode(True)
        window.setCorner(Qt.Corner.BottomRightCorner, _AREA.RightDockWidgetArea)
        window.setCorner(Qt.Corner.BottomLeftCorner, _AREA.LeftDockWidgetArea)
        for title, panel in panels.items():
            dock = self[title] = QDockWidget(title, window)
            dock.setObjectName(title)
            dock.setWidget(panel)
            dock.topLevelChanged.connect(partial(restyle, dock, "loose"))
            for moved in (dock.topLevelChanged, dock.visibilityChanged, dock.dockLocationChanged):
                moved.connect(lambda _: self._retitling.start())
            panel.setMinimumWidth(_NARROWEST if title == "Parameters" or title in _SIDE_WIDTHS else _NARROWEST_BELOW)
            switch = self.switches[title] = QAction(title, window, checkable=True)
            switch.triggered.connect(lambda on, title=title: self.reveal(title) if on else self[title].hide())
            dock.visibilityChanged.connect(switch.setChecked)

    def restore(self) -> None:
        self._arrange()
        self._window.restoreState(self._settings.docks, _LAYOUT_VERSION)

    def save(self) -> None:
        self._settings.docks = bytes(self._window.saveState(_LAYOUT_VERSION).data())

    def reset(self) -> None:
        self._settings.declined_panels = []
        self._arrange()

    def reveal(self, title: str) -> None:
        """Bring a panel to the front. Those at the side take each other's place, so that the picture keeps its room."""
        dock = self[title]
        is_at_side = title in _SIDE_WIDTHS and self._is_at_side(dock)
        for other in _SIDE_WIDTHS.keys() - {title} if is_at_side else ():
            if self._is_at_side(self[other]):
                self[other].hide()
        dock.show()
        dock.raise_()
        if is_at_side:
            width = min(_SIDE_WIDTHS[title], self._window.width() - self["Parameters"].width() - _PICTURE_WIDTH)
            self._window.resizeDocks([dock], [max(width, _NARROWEST)], Qt.Orientation.Horizontal)

    def offer(self, titles: Collection[str]) -> None:
        """Show these of the optional panels and hide the others. One that the user has closed stays so."""
        settings = self._settings
        changed = [title for title in _TABS if (title in titles) != (title in settings.offered_panels)]
        settings.offered_panels = list(titles)
        for title in changed:
            if title not in titles:
                others = [other for other in settings.declined_panels if other != title]
                settings.declined_panels = others + [title] * self[title].isHidden()
            self[title].setVisible(title in titles and title not in settings.declined_panels)
        if "Timeline" in changed:
            self._make_room()
            if settings.docks and not self._window.isVisible():
                QTimer.singleShot(_RESTORING_MS, self._window, self._make_room)
        if changed:
            self._choose_tabs()
        self._fit_signals()

    def note_errors(self, has_errors: bool) -> None:
        """The console comes to the front for as long as there are any."""
        if has_errors != self._has_errors:
            self._has_errors, console = has_errors, self["Console"]
            if has_errors and not console.isHidden() and (others := self._sharing(console)):
                self._covered_by_errors = next((dock for dock in others if is_in_view(dock)), None)
                console.raise_()
            elif (covered := self._covered_by_errors) and covered in self._sharing(console):
                self._covered_by_errors = None
                covered.raise_()

    def _arrange(self) -> None:
        for title, area in (_PLACES | dict.fromkeys(_SIDE_WIDTHS, _AREA.LeftDockWidgetArea)).items():
            self[title].setFloating(False)
            self._window.addDockWidget(area, self[title])
            self[title].setVisible(title not in _SIDE_WIDTHS)
        for title, host in _TABS.items():
            self[title].setFloating(False)
            self._window.tabifyDockWidget(self[host], self[title])
            self[title].setVisible(title in self._settings.offered_panels)
        self._make_room()
        self._choose_tabs()

    def _make_room(self) -> None:
        window, plays = self._window, "Timeline" in self._settings.offered_panels
        low, buttons = self._low_height, self._signals_height()
        left = (rest := window.width() - 384) * (10 if plays else 11) // 20
        sizes = {"Parameters": (340, window.height() - buttons - 56), "Signals": (340, buttons)}
        sizes |= {"Parts": (left, low), "Console": (rest - left, low)}
        usual = {title: size for title, size in sizes.items() if window.dockWidgetArea(self[title]) == _PLACES[title]}
        for side, orientation in enumerate((Qt.Orientation.Horizontal, Qt.Orientation.Vertical)):
            window.resizeDocks([self[title] for title in usual], [size[side] for size in usual.values()], orientation)

    @property
    def _low_height(self) -> int:
        """Of the panels below the picture."""
        height = self._window.height()
        return min(224, height * 2 // 7) if "Timeline" in self._settings.offered_panels else min(184, height // 4)

    def _signals_height(self) -> int:
        return min(max(self._panels["Signals"].sizeHint().height() + 30, self._low_height), self._window.height() // 2)

    def _fit_signals(self) -> None:
        """Follow the number of buttons, unless the user has chosen another height."""
        dock, old, new = self["Signals"], self._fitted, self._signals_height()
        self._fitted = new
        if (
            new != old
            and abs(dock.height() - old) <= _SLACK
            and self._window.dockWidgetArea(dock) == _PLACES["Signals"]
        ):
            heights = [self["Parameters"].height() + dock.height() - new, new]
            self._window.resizeDocks([self["Parameters"], dock], heights, Qt.Orientation.Vertical)

    def _choose_tabs(self) -> None:
        """Qt raises a tab only once the tab bar has been laid out."""

        def choose() -> None:
            for title in ("Timeline", "Console" if self._has_errors else "Trace"):
                if not self[title].isHidden() and self._sharing(self[title]):
                    self[title].raise_()
            self._covered_by_errors = self["Trace"] if self._has_errors else None

        choose()
        QTimer.singleShot(0, self._window, choose)

    def _is_at_side(self, dock: QDockWidget) -> bool:
        return not dock.isFloating() and self._window.dockWidgetArea(dock) == _AREA.LeftDockWidgetArea

    def _sharing(self, dock: QDockWidget) -> list[QDockWidget]:
        return [other for other in self._window.tabifiedDockWidgets(dock) if not other.isHidden()]

    def _retitle(self) -> None:
        """A tab stands in for the title bar, so tabs take no room."""
        for title, dock in self.items():
            wanted = self._blank_titles[title] if self._sharing(dock) and not dock.isFloating() else None
            if dock.titleBarWidget() is not wanted:
                dock.setTitleBarWidget(wanted)  # type: ignore[arg-type]  # None gives back Qt's own


def is_in_view(widget: QWidget) -> bool:
    """A dock behind another's tab counts as visible to Qt, which only moves it out of the window."""
    return widget.isVisible() and widget.window().rect().intersects(
        widget.rect().translated(widget.mapTo(widget.window(), widget.rect().topLeft()))
    )
