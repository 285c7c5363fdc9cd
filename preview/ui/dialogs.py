"""The dialogs. Each opens only when the user asks for it."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QLabel, QWidget

from builder_api.core.version import __version__
from builder_api.formats import MODEL_SUFFIXES, PACK_SUFFIX
from preview.model.bundled import write_starter
from preview.model.scenario import SUFFIX
from preview.ui.theme import COLORS
from preview.ui.widgets import Scroller, line_up

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_SCRIPTS = "Builder scripts (*.py)"
_MODELS = " ".join(f"*{suffix}" for suffix in MODEL_SUFFIXES)
_PACKS = f"*{PACK_SUFFIX}"
_OPENABLE = (
    f"All that Mobs opens (*.py {_MODELS} {_PACKS} *{SUFFIX});;"
    f"{_SCRIPTS};;Models ({_MODELS});;Sprite packs ({_PACKS});;Scenarios (*{SUFFIX})"
)
_KEYS = {
    "The picture": {
        "Drag": "Orbit",
        "Right, middle or Shift drag": "Pan",
        "Wheel": "Zoom to the pointer",
        "F": "Frame the object",
        "Z, X, Y, P": "Front, side, top, perspective",
        "G, W, B, H": "Grid, wireframe, bounds, a figure of 1.8 m",
        "K, O": "Skeleton, a creature's balls and links",
        "L, U": "The next lighting, unlit colours",
        "M, N, V, C": "Material, normals, UV checker, the next channel",
        "Ctrl+B": "Basic technique, for weak hardware",
        "D": "Before the last save, and back",
        "Ctrl+L": "As the client sees it",
    },
    "Panels": {
        "Ctrl+P": "Browser: type, then Enter opens",
        "I, T": "Glance at all parts, textures",
        "Ctrl+G, Ctrl+J, F7": "Crowd, sprite, check",
        "Ctrl+T": "Always on top",
    },
    "Files": {
        "Ctrl+N, Ctrl+O, Ctrl+Q": "New script, open, quit",
        "F5, Ctrl+E": "Reload, edit the script",
        "Ctrl+Shift+E": "Export",
        "Ctrl+I": "Import a morph target",
        "Ctrl+S, Ctrl+Shift+O": "Save a scenario, open one",
        "Ctrl+Shift+S": "Save a clip",
    },
    "Parameters": {
        "Ctrl+Z, Ctrl+Shift+Z": "Undo, redo",
        "Ctrl+R": "Reset all",
        "Ctrl+F": "Filter",
        "Ctrl+D, Ctrl+Shift+D": "Roll, mutate",
        "Ctrl+C, Ctrl+V": "Copy the appearance, paste one",
        "Ctrl+Shift+P": "Save the preset",
    },
    "Signals and time": {
        "1, 2, 3 …": "Send a signal, or turn it off",
        "S, Ctrl+Shift+R": "Stop all signals, reset the timeline",
        "Space": "Pause or play",
        "Comma, full stop": "Step a frame back, forward",
        "Ctrl+Home, Ctrl+End": "Go to the start, the end",
        "Ctrl+M, Ctrl+K": "Mark this frame, record changes",
        "Ctrl+Shift+C, Ctrl+Shift+M": "Copy the trace, mute",
    },
    "On the timeline": {"Drag, right drag": "Scrub, pan", "Wheel, double click": "Zoom, show all"},
}
_FIRST_COLUMN = 3  # groups of keys


def open_script(window: "MainWindow") -> None:
    chosen, _ = QFileDialog.getOpenFileName(window, "Open", str(window.document.path.parent), _OPENABLE)
    if chosen:
        window.open(Path(chosen))


def new_script(window: "MainWindow") -> None:
    folder, never_overwrites = str(window.document.path.parent), QFileDialog.Option.DontConfirmOverwrite
    chosen, _ = QFileDialog.getSaveFileName(window, "New Script", folder, _SCRIPTS, options=never_overwrites)
    if chosen:
        try:
            window.open(write_starter(Path(chosen)))
        except OSError as error:
            window.say(f"{chosen} was not written: {error.strerror}.")


def choose_editor(window: "MainWindow") -> None:
    prompt = "A program, such as code, or a command with {file} and {line}.\nIf this is empty, Mobs looks for one."
    command, accepted = QInputDialog.getText(window, "Choose Editor", prompt, text=window.settings.editor)
    if accepted:
        window.settings.editor = command.strip()
        window.settings.save()


def show_keys(window: "MainWindow") -> None:
    dialog, groups = QDialog(window), list(_KEYS.items())
    dialog.setWindowTitle(f"Mobs {__version__}: Keys and Mouse")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    content, room = QWidget(), window.screen().availableSize() * 0.9
    row = line_up(content, margins=(20, 4, 20, 16), gap=24)
    for column in (groups[:_FIRST_COLUMN], groups[_FIRST_COLUMN:]):
        rows = "".join(
            f"<tr><td colspan='2' style='padding-top: 14px; color: {COLORS['accent']}'><b>{title}</b></td></tr>"
            + "".join(f"<tr><td><b>{key}</b> &nbsp;</td><td>{effect}</td></tr>" for key, effect in keys.items())
            for title, keys in column
        )
        row.addWidget(QLabel(f"<table cellpadding='2'>{rows}</table>"), alignment=Qt.AlignmentFlag.AlignTop)
    if content.sizeHint().width() > room.width():
        row.setDirection(row.Direction.TopToBottom)
    line_up(dialog).addWidget(Scroller(content))
    dialog.resize((content.sizeHint() + QSize(16, 0)).boundedTo(room))
    dialog.open()
