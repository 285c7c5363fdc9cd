"""Opening the user's editor at a line."""

import os
import shlex
import shutil
import subprocess
import sys
import threading
from pathlib import Path

# How each editor is told the line. Others get "+LINE FILE". Without a setting, the first one found here is used.
_ARGUMENTS = {
    **dict.fromkeys(("code", "codium", "cursor"), ("--goto", "{file}:{line}")),
    **dict.fromkeys(("subl", "zed"), ("{file}:{line}",)),
    **dict.fromkeys(("pycharm", "pycharm64", "idea", "kate", "kwrite"), ("--line", "{line}", "{file}")),
    **dict.fromkeys(("gnome-text-editor", "gedit", "geany", "xed", "pluma", "gvim"), ("+{line}", "{file}")),
    "notepad++": ("-n{line}", "{file}"),
    "notepad": ("{file}",),
}
_IN_A_TERMINAL = {"vi", "vim", "nvim", "nano", "micro", "hx", "kak", "joe", "mcedit"}
_TERMINALS = {"x-terminal-emulator": "-e", "gnome-terminal": "--", "konsole": "-e", "xterm": "-e"}


class NoEditorError(Exception):
    pass


def editor_command(setting: str, file: Path, line: int) -> list[str]:
    """From the setting, $VISUAL, $EDITOR or what is installed. Never the system's "open", which may run the script."""
    chosen = filter(None, (setting, os.environ.get("VISUAL"), os.environ.get("EDITOR")))
    system = ["open -t {file}"] if sys.platform == "darwin" else []
    for written in (*chosen, *_ARGUMENTS, *system, "nano", "vi"):
        if words := _usable(written):
            return [word.replace("{line}", str(line)).replace("{file}", str(file)) for word in words]
        if written == setting:
            raise NoEditorError(f'The editor "{setting}" cannot be started. Change it under File > Choose Editor.')
    raise NoEditorError("No editor was found. Name one under File > Choose Editor.")


def open_editor(setting: str, file: Path, line: int) -> None:
    nothing = subprocess.DEVNULL
    try:
        command = editor_command(setting, file, max(line, 1))
        given = _for_cmd(command) if command[0].lower().endswith((".cmd", ".bat")) else command
        editor = subprocess.Popen(given, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True)
    except OSError as error:
        raise NoEditorError(f"The editor could not be started: {error}.") from None
    threading.Thread(target=editor.wait, daemon=True).start()  # so that it leaves no zombie


def _for_cmd(words: list[str]) -> str:
    """On Windows, VS Code and others start from a batch file, so cmd.exe reads the line, and would obey a name's &."""
    if unsafe := next((word for word in words if set(word) & set('%"\r\n')), None):
        raise NoEditorError(f'"{unsafe}" cannot be passed to a batch file. Choose the editor\'s .exe instead.')
    return " ".join(f'"{word}"' for word in words)


def _usable(written: str) -> list[str] | None:
    try:
        name, *rest = [written] if shutil.which(written) else shlex.split(written.replace("\\", "\\\\"))
    except ValueError:
        return None
    program = shutil.which(name)
    # Windows looks in the working folder first, where anyone's files may lie.
    if not program or (Path(name).name == name and not Path(program).is_absolute()):
        return None
    kind = Path(name).stem.lower()
    if "{file}" not in written:
        rest += _ARGUMENTS.get(kind, ("+{line}", "{file}"))
    if kind not in _IN_A_TERMINAL:
        return [program, *rest]
    return next(
        ([terminal, flag, program, *rest] for terminal, flag in _TERMINALS.items() if shutil.which(terminal)), None
    )
