"""The dialogs. Each opens only when the user asks for it."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox

from builder_api.core.version import __version__
from builder_api.formats import MODEL_SUFFIXES
from preview.model.bundled import write_starter

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_SCRIPTS = "Builder scripts (*.py)"
_MODELS = " ".join(f"*{suffix}" for suffix in MODEL_SUFFIXES)
_OPENABLE = f"Scripts and models (*.py {_MODELS});;{_SCRIPTS};;Models ({_MODELS})"
_KEYS = {
    "Drag": "Orbit",
    "Right, middle or Shift drag": "Pan",
    "Wheel": "Zoom to the pointer",
    "F": "Frame the object",
    "Z, X, Y, P": "Front, side, top, perspective",
    "G, W, B, H": "Grid and shadow, wireframe, bounds, a figure of 1.8 m",
    "L, U": "The next lighting, unlit colours",
    "M, N, V, C": "Material, normals, UV checker, the next channel",
    "Ctrl+B": "Basic technique, for weak hardware",
    "T": "Texture inspector",
    "K, O": "Skeleton, a creature's balls and links",
    "1, 2, 3 …": "Send a signal, or turn it off",
    "S, Ctrl+Shift+R": "Stop all signals, reset the timeline",
    "Space": "Pause or play",
    "Comma, full stop": "Step a frame back, forward",
    "Ctrl+Home, Ctrl+End": "Go to the start, the end",
    "On the timeline": "Drag scrubs, the wheel zooms, right drag pans, double click shows all",
    "Ctrl+M, Ctrl+K": "Mark this frame, record parameter changes",
    "Ctrl+Shift+C, Ctrl+Shift+M": "Copy the trace, mute",
    "Ctrl+S, Ctrl+Shift+O": "Save a scenario, open one",
    "Ctrl+Shift+S": "Save a clip",
    "F5": "Reload",
    "Ctrl+E": "Edit the script",
    "Ctrl+I": "Import a morph target",
    "Ctrl+Shift+E": "Export",
    "Ctrl+R": "Reset all parameters",
    "Ctrl+T": "Always on top",
}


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
    rows = "".join(f"<tr><td><b>{key}</b></td><td>{effect}</td></tr>" for key, effect in _KEYS.items())
    QMessageBox.about(window, f"Mobs {__version__}", f"<table cellpadding='4'>{rows}</table>")
