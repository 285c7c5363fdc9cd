"""The dialogs. Each opens only when the user asks for it."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox

from builder_api.core.version import __version__
from preview.model.bundled import write_starter

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_SCRIPTS = "Builder scripts (*.py)"
_KEYS = {
    "Drag": "Orbit",
    "Right, middle or Shift drag": "Pan",
    "Wheel": "Zoom to the pointer",
    "F": "Frame the object",
    "Z, X, Y, P": "Front, side, top, perspective",
    "G, U": "Grid and shadow, unlit colours",
    "1, 2, 3 …": "Send a signal",
    "Space": "Pause",
    "F5": "Reload",
    "Ctrl+E": "Edit the script",
    "Ctrl+R": "Reset all parameters",
    "Ctrl+T": "Always on top",
}


def open_script(window: "MainWindow") -> None:
    chosen, _ = QFileDialog.getOpenFileName(window, "Open a Script", str(window.document.path.parent), _SCRIPTS)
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
