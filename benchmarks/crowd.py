"""From a real click on Roll to 24 orcs on the screen: `python -m benchmarks.crowd`. It exits 1 on a miss.

The orc plays its idle clip, as it does when opened. Each roll has a seed that no cache has seen. The window runs in a
process of its own, which says when it has painted the last cell; the time is taken from outside.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import IO, Any

from benchmarks import save_to_pixels as timer

_DISPLAY = 67
_ROLLS = 7
_TARGET_SECONDS = 2.0
_SAMPLES = Path(__file__).parents[1] / "media"


def main() -> int:
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
        folder = Path(name)
        script = shutil.copytree(_SAMPLES, folder / "media") / "media_objects/humanoids/orc.py"
        environment = {key: value for key, value in os.environ.items() if not key.startswith(("XDG_", "WAYLAND_"))}
        environment |= {"DISPLAY": f":{_DISPLAY}", "HOME": name, "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, "-m", "benchmarks.crowd", str(script)]
        with timer.desktop(folder, _DISPLAY, environment, maximise=True):
            for count in (0, _ROLLS):  # the first start only fills the graphics driver's cache of shaders
                shutil.rmtree(folder / ".config", ignore_errors=True)  # or the panel would be open already
                with timer.running(command, env=environment, stdout=subprocess.PIPE) as window:
                    assert window.stdout
                    window.stdout.readline()
                    opened = _time("key ctrl+g", window.stdout, environment)
                    x, y = opened[2]
                    rolls = [_time(f"mousemove {x} {y} click 1", window.stdout, environment) for _ in range(count)]
    times = [it[0] for it in rolls]
    median = statistics.median(times)
    print("| 24 orcs | The first | All | Slowest | Target |\n| --- | --- | --- | --- | --- |")
    first = statistics.median(it[1] for it in rolls)
    print(
        f"| A roll, median of {_ROLLS} | {first:.2f} s | {median:.2f} s | {max(times):.2f} s | {_TARGET_SECONDS:g} s |"
    )
    print(f"| Opening the panel, which starts its processes | {opened[1]:.2f} s | {opened[0]:.2f} s | | |")
    return int(median > _TARGET_SECONDS)


def _time(words: str, news: IO[bytes], environment: dict[str, str]) -> tuple[float, float, tuple[int, int]]:
    """Seconds until all are painted and until the first is, and where Roll is."""
    with subprocess.Popen(["xdotool", "-"], env=environment, stdin=subprocess.PIPE, text=True) as hand:
        assert hand.stdin
        time.sleep(1)
        began = timer.now()
        print(words, file=hand.stdin, flush=True)
        news.readline()
        first = timer.now()
        if not (line := news.readline()):
            raise SystemExit("The crowd did not appear.")
        return timer.now() - began, first - began, json.loads(line)


def _run_window(script: Path) -> None:
    """Prints a line when the orc is up. For each crowd it prints one when a cell is painted, and one when all are."""
    from PySide6.QtCore import QTimer

    from preview.cli.main import main as mobs
    from preview.model.lineup import USUAL_COUNT
    from preview.model.portraits import Portrait
    from preview.ui.crowd_canvas import CrowdCanvas
    from preview.ui.main_window import MainWindow

    appear, paint, begun, finished = MainWindow.appear, CrowdCanvas.paintEvent, set[str](), set[str]()

    def watched_appear(self: MainWindow) -> None:
        appear(self)
        self.viewport.first_drawn.connect(lambda: QTimer.singleShot(3000, partial(print, flush=True)))

    def watched_paint(self: CrowdCanvas, event: Any) -> None:
        paint(self, event)
        seed, count = self.progress.lineup.caption, sum(isinstance(it, Portrait) for it in self.progress.outcomes)
        panel: Any = self.parent()
        if self.progress.is_complete and count < USUAL_COUNT:
            QTimer.singleShot(0, self.window().close)
        for told, is_due in ((begun, count > 0), (finished, count == USUAL_COUNT)):
            if is_due and seed not in told:
                told.add(seed)
                place = json.dumps(panel.roll.mapToGlobal(panel.roll.rect().center()).toTuple())
                QTimer.singleShot(0, partial(print, place, flush=True))  # once it has been sent to the screen

    MainWindow.appear, CrowdCanvas.paintEvent = watched_appear, watched_paint  # type: ignore[method-assign]
    mobs([str(script)])


if __name__ == "__main__":
    if sys.argv[1:]:
        _run_window(Path(sys.argv[1]))
    else:
        sys.exit(main())
