"""What the benchmarks that watch a real window share."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from benchmarks import save_to_pixels as timer
from builder_api.core.arrays import Array

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

MOBS = str(Path(sys.executable).with_name("mobs"))
TEMPLATES = Path(__file__).with_name("templates")


class Row(NamedTuple):
    measure: str
    figure: str
    target: str = ""
    is_met: bool = True


def report(rows: Iterable[Row]) -> int:
    """Print each as it comes. Returns 1 after a miss."""
    print("| Measure | Figure | Target | |\n" + "| --- " * 4 + "|")
    is_missed = False
    for row in rows:
        print(f"| {' | '.join(row[:3])} | {'MISSED' if not row.is_met else 'met' * bool(row.target)} |", flush=True)
        is_missed |= not row.is_met
    return int(is_missed)


def keep_kernels() -> None:
    """Each timed window has a new home folder, and would otherwise be compiling them all the while."""
    os.environ.setdefault("MOBS_KERNEL_CACHE", str(Path(sys.prefix, "kernels")))


def timed(template: Path, runs: int, *options: str) -> dict[str, Any]:
    """The outside timer's result. `options` end with the command, to which the watched file is added."""
    command = [sys.executable, timer.__file__, "--template", str(template), "--runs", str(runs), *options, "{}"]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if not finished.stdout:
        raise SystemExit(f"{template.name} could not be timed:\n{finished.stderr}")
    return dict(json.loads(finished.stdout))


def region(sample: bytes, left: int, top: int, right: int, bottom: int) -> Array:
    """The RGB of a sample's rows within a box of the screen."""
    rows = np.frombuffer(sample, np.uint8).reshape(-1, timer.WIDTH, 4)
    return rows[-(-top // timer.STEP) : bottom // timer.STEP, left:right, 2::-1]


def open_window(script: Path) -> "MainWindow":
    """In this process, for a benchmark that must look inside. It returns once the script is built."""
    from PySide6.QtWidgets import QApplication

    from preview.model.document import Document
    from preview.model.settings import Settings
    from preview.ui.main_window import MainWindow
    from preview.ui.theme import apply_theme

    if not QApplication.instance():
        apply_theme(QApplication([]))
    window, document = MainWindow(Settings()), Document(script)
    document.media.wait()
    if document.media.errors:
        raise SystemExit(document.media.errors[0])
    window.show_document(document)
    window.appear()
    return window


def pump(seconds: float) -> None:
    """Let that window run."""
    from PySide6.QtCore import QEventLoop, QTimer

    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()
