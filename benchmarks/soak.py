"""Many reloads, some of them bad, then looping signals: `python -m benchmarks.soak [--reloads 1000] [--minutes 10]`.

What the window holds is counted a third of the way through each, and at its end. It exits 1 if anything has grown, or
if the last picture is not the one that a new window draws.
"""

import argparse
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import ImageGrab
from PySide6.QtCore import QPoint

from benchmarks import save_to_pixels as timer
from benchmarks.census import Census, take_census, workers
from benchmarks.outside import Row, open_window, pump, report
from builder_api.core.arrays import Array
from preview.ui.main_window import MainWindow

_DISPLAY = 66
_MOST_GROWTH_MB = 25
_SCRIPT = """
import builder_api as b
class Params(b.Params):
    pNUMBER = b.slider(0, 0, 1)
print("x" * 2000)
def mesh():
    FAULT
    return b.sphere(1 + NUMBER / 1e5, 16, 8).bind(b.skeleton([b.joint("hub")]), "hub")
def texture(): return b.Texture.from_pixels([[NUMBER % 997 / 997, 0.5] * 16] * 32)
def animations(): return {"spin": b.keys("hub", rotate={0: (0, 0, 0), 1: (0, 360, 0)})}
def sounds(): return {"beep": b.Sound.from_samples([NUMBER % 7 / 10, 0] * 4000)}
def particles(): return {"puff": b.emitter(count=200), "smoke": b.emitter(rate=300), "nNUMBER": b.emitter()}
def triggers(): return {"spin": b.state("spin", "beep", "smoke"), "puff": b.action(sound="beep", particles="puff")}
def description(): return "NUMBER"
"""
_HANG, _DEAF_HANG = "while True: pass", "sum(range(10**15))"
_CYCLE = 50
# By a reload's place in the cycle: the line, and whether the workers are killed.
_FAULTS = {
    5: ("def broken(:", False),
    12: ("1 / 0", False),
    19: (_HANG, False),
    26: (_DEAF_HANG, False),
    33: (_HANG, True),
    40: ("pass", True),
}


class Soak:
    def __init__(self, script: Path) -> None:
        self._script = script
        self._write(0)
        self.window: MainWindow = open_window(script)
        self._media = self.window.document.media

    def reload(self, numbers: range) -> Census:
        for number in numbers:
            self._reload(number)
        self._reload(numbers.stop * _CYCLE)  # a good one
        self._settle()
        pump(2)  # the spare worker comes a moment later
        return take_census(self.window)

    def play(self, seconds: float) -> Census:
        transport = self.window.document.transport
        transport.press("spin")
        transport.press("puff", repeat=0.25)
        self.window.viewport.redraw()
        pump(seconds)
        transport.stop_all()
        self._settle()
        return take_census(self.window)

    def differing_pixels(self) -> int:
        """Between the picture now, and that of a new window on the same script."""
        self.window.playback.reset.trigger()
        self.window.viewport.frame_object()
        last = self._picture()
        self.window.close()
        self.window = open_window(self._script)
        self._media = self.window.document.media
        self._settle()
        self.window.viewport.frame_object()
        fresh = self._picture()
        self.window.close()
        return int((last != fresh).any(axis=2).sum()) if last.shape == fresh.shape else last.size // 3

    def _reload(self, number: int) -> None:
        media, (fault, kills) = self._media, _FAULTS.get(number % _CYCLE, ("pass", False))
        if fault in (_HANG, _DEAF_HANG):
            self._write(number, fault)
            _until(lambda: media.report.status["mesh"].state == "building")
            pump(0.2)
        for worker in workers() if kills else ():
            with suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
        if fault == "pass":
            self._write(number)
            _until(lambda: media.description == str(number) and not media.errors)
        elif fault not in (_HANG, _DEAF_HANG):
            self._write(number, fault)
            _until(lambda: media.errors)

    def _write(self, number: int, fault: str = "pass") -> None:
        self._script.write_text(_SCRIPT.replace("NUMBER", str(number)).replace("FAULT", fault))

    def _settle(self) -> None:
        for _ in range(2):  # the panels follow a moment later, and may change the picture's size
            pump(0.5)
            _until(lambda: self._media.wait(0) and self.window.viewport.is_at_rest)

    def _picture(self) -> Array:
        self._settle()
        viewport = self.window.viewport
        corner = viewport.mapToGlobal(QPoint())
        box = corner.x(), corner.y(), corner.x() + viewport.width(), corner.y() + viewport.height()
        return np.array(ImageGrab.grab(box, xdisplay=os.environ["DISPLAY"]))


def _until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit("The window did not follow a save within a minute.")
        pump(0.005)


def _growth(stretch: str, early: Census, late: Census) -> Iterator[Row]:
    for name, count in early.counts.items():
        yield Row(f"{stretch}: {name}", f"{count}, then {late.counts[name]}", "no more", late.counts[name] <= count)
    figure, grown = f"{early.megabytes:.0f} MB, then {late.megabytes:.0f}", late.megabytes - early.megabytes
    yield Row(f"{stretch}: memory", figure, f"under {_MOST_GROWTH_MB} MB more", grown < _MOST_GROWTH_MB)


def _rows(script: Path, reloads: int, minutes: float) -> Iterator[Row]:
    soak, third = Soak(script), reloads // 3
    yield from _growth(f"{reloads:,} reloads", soak.reload(range(1, third)), soak.reload(range(third, reloads)))
    yield from _growth(f"{minutes:g} min of signals", soak.play(20 * minutes), soak.play(40 * minutes))
    wrong = soak.differing_pixels()
    yield Row("pixels unlike a new window's", str(wrong), "0", not wrong)
    yield Row("workers left after closing", str(len(workers())), "0", not workers())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reloads", type=int, default=1000)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--script", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.script:
        logging.disable()  # the errors are meant
        return report(_rows(options.script, options.reloads, options.minutes))
    with timer.stage(_DISPLAY) as (folder, environment, _):  # Qt must end before its display does
        (folder / "work").mkdir()
        command = [sys.executable, "-m", __spec__.name, *sys.argv[1:], "--script", str(folder / "work/ball.py")]
        return subprocess.run(command, env=environment | {"MOBS_AUDIO": "none"}, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
