"""The View menu: the camera, the lighting, and what is drawn."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

from builder_api.render.lighting import LIGHTINGS
from builder_api.render.look import CHANNELS
from preview.ui.actions import add_action, add_switch
from preview.ui.theme import icon
from preview.ui.viewport import Viewport

_CAMERAS = {"perspective": "P", "front": "Z", "side": "X", "top": "Y"}
_SURFACES = {
    "material": ("Material", "M"),
    "normals": ("Normals", "N"),
    "uv-checker": ("UV Checker", "V"),
    "uv2-checker": ("Second UV Checker", ""),
}
_CHANNEL_TITLES = {"color": "Colour"}
_SWITCHES = {
    "ground": ("&Grid and Shadow", "G", "grid"),
    "wireframe": ("&Wireframe", "W", "wireframe"),
    "bounds": ("&Bounds", "B", "bounds"),
    "figure": ("Figure of 1.8 &m", "H", "figure"),
}


class Options:
    """A menu's choices for one field of the look. The first is the usual one, and choosing twice goes back to it."""

    def __init__(self, menu: QMenu, viewport: Viewport, field: str) -> None:
        self.menu, self._viewport, self._field = menu, viewport, field
        self.actions: dict[str, QAction] = {}
        self._group = QActionGroup(menu)

    def add(self, titles_and_keys: Mapping[str, tuple[str, str]]) -> None:
        for name, (title, key) in titles_and_keys.items():
            action = self.actions[name] = add_action(self.menu, title, key, "", partial(self._toggle, name))
            action.setCheckable(True)
            action.setChecked(name == self.current)
            self._group.addAction(action)

    def step_through(self, names: list[str]) -> None:
        """After the last comes the usual one."""
        following = names[names.index(self.current) + 1 :] if self.current in names else names
        self._choose(following[0] if following else self._usual)

    @property
    def current(self) -> str:
        return str(getattr(self._viewport.look, self._field))

    @property
    def _usual(self) -> str:
        return next(iter(self.actions))

    def _toggle(self, name: str) -> None:
        self._choose(self._usual if name == self.current else name)

    def _choose(self, name: str) -> None:
        self.actions[name].setChecked(True)
        self._viewport.set_look(**{self._field: name})


class ViewMenu:
    def __init__(self, menu: QMenu, viewport: Viewport) -> None:
        self._switches: dict[str, QAction] = {}

        def switch(parent: QMenu, field: str, text: str, key: str, picture: str = "") -> QAction:
            action = add_switch(parent, text, key, picture, lambda on: viewport.set_look(**{field: on}))
            self._switches[field] = action
            action.setChecked(getattr(viewport.look, field))
            return action

        self.frame = add_action(menu, "&Frame the Object", "F", "frame", viewport.frame_object)
        self.cameras = menu.addMenu(icon("perspective"), "&Camera")
        for name, key in _CAMERAS.items():
            add_action(self.cameras, name.capitalize(), key, name, partial(viewport.set_view, name))

        self.lighting = Options(menu.addMenu(icon("lighting"), "&Lighting"), viewport, "lighting")
        self.lighting.add({name: (_title(name), "") for name in LIGHTINGS})
        self.lighting.menu.addSeparator()
        add_action(self.lighting.menu, "&Next Lighting", "L", "", partial(self.lighting.step_through, [*LIGHTINGS]))
        self.lighting.menu.addSeparator()
        self.unlit = switch(self.lighting.menu, "unlit", "&Unlit", "U")
        self.basic = switch(self.lighting.menu, "basic", "&Basic Technique", "Ctrl+B")

        self.show = Options(menu.addMenu(icon("channels"), "&Show"), viewport, "show")
        self.show.add(_SURFACES)
        self.show.menu.addSeparator()
        channels = [name for name in CHANNELS if name not in _SURFACES]
        self.show.add({name: (_CHANNEL_TITLES.get(name, _title(name)), "") for name in channels})
        add_action(self.show.menu, "Next &Channel", "C", "", partial(self.show.step_through, channels))

        menu.addSeparator()
        self.switches = [switch(menu, field, *details) for field, details in _SWITCHES.items()]
        self.skeleton = switch(menu, "skeleton", "S&keleton", "K")
        self.balls = switch(menu, "balls", "Creature's B&alls and Links", "O")

    @property
    def choices(self) -> dict[str, bool | str]:
        """By field of the look. One that the graphics card has forced is no choice."""
        switches = {field: action.isChecked() for field, action in self._switches.items() if action.isEnabled()}
        return {**switches, "lighting": self.lighting.current, "show": self.show.current}

    def restore(self, choices: Mapping[str, bool | str]) -> None:
        for field, action in self._switches.items():
            action.setChecked(bool(choices.get(field, action.isChecked())))
        for field, options in (("lighting", self.lighting), ("show", self.show)):
            if (name := str(choices.get(field))) in options.actions and name != options.current:
                options.actions[name].trigger()

    def unusual(self) -> list[str]:
        """The choices in force that change the object's colours, which one could forget having made."""
        chosen = (action for options in (self.lighting, self.show) for action in list(options.actions.values())[1:])
        return [action.text().replace("&", "") for action in (*chosen, self.unlit, self.basic) if action.isChecked()]


def _title(name: str) -> str:
    return name.replace("-", " ").title()
