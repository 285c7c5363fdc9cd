"""From a real click on a signal's button to the pixels: `python -m benchmarks.clicking`. It exits 1 on a miss.

A state swaps a red ball for a green one. The window runs in a process of its own, where it notes which frame after each
click first held the change. The time is taken from outside, at the X server.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import save_to_pixels as timer

_DISPLAY = 63
_CLICKS = 20
_PIXELS = 8000
_SCRIPT = """
import builder_api as b
def mesh():
    rig = b.skeleton([b.joint("red"), b.joint("green"), b.joint("hand")])
    red, green = (b.sphere(radius, 48, 24).slot(name).bind(rig, name) for name, radius in (("red", 1), ("green", 0.1)))
    return b.combine([red, green, b.box(0.05, 2.4, 0.05).bind(rig, "hand")])
def texture():
    return {"red": "red", "green": "lime", "*": "grey"}
def animations():
    spin = b.keys("hand", rotate={0: (0, 0, 0), 1: (0, 0, 360)})
    return {"swap": b.keys("green", scale={0: (10.5, 10.5, 10.5)}), "spin": spin}
def triggers():
    return {"swap": b.state("swap", fade=0, loop=False), "spin": b.state("spin")}
"""


def main() -> int:
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
        folder = Path(name)
        (script := folder / "ball.py").write_text(_SCRIPT)
        environment = {key: value for key, value in os.environ.items() if not key.startswith(("XDG_", "WAYLAND_"))}
        environment |= {"DISPLAY": f":{_DISPLAY}", "HOME": name}
        command = [sys.executable, "-m", "benchmarks.clicking", str(script)]
        with (
            timer.desktop(folder, _DISPLAY, environment, maximise=True) as screen,
            timer.running(command, env=environment, stdout=subprocess.PIPE) as window,
        ):
            assert window.stdout
            x, y = json.loads(window.stdout.readline())
            is_met = True
            for case, first in (("At rest", "sleep 0"), ("While a loop plays", "key 2")):
                subprocess.run(f"xdotool mousemove {x} {y} {first} sleep 0.5".split(), env=environment, check=True)
                times = [_click(screen, ("green", "red")[number % 2], environment) for number in range(_CLICKS)]
                frames = [int(window.stdout.readline()) for _ in times]
                is_met &= set(frames) == {1}
                print(
                    f"{case}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms; "
                    f"{frames.count(1)} of {_CLICKS} clicks showed in the next frame"
                )
    return int(not is_met)


def _click(screen: timer.Screen, color: str, environment: dict[str, str]) -> float:
    """Milliseconds, from just before the button goes down."""
    before = timer.count(screen.sample(), color)
    with subprocess.Popen(["xdotool", "-"], env=environment, stdin=subprocess.PIPE, text=True) as mouse:
        assert mouse.stdin
        time.sleep(0.5)  # it has started by now, and this is no double click
        pressed = timer.now()
        print("click 1", file=mouse.stdin, flush=True)
        shown = screen.wait_for_color(color, before + _PIXELS, 5)
    if shown is None:
        raise SystemExit("A click never showed.")
    return 1000 * (shown - pressed)


def _run_window(script: Path) -> None:
    """Prints where the button is, and then for each click the number of frames that it took."""
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from builder_api.playback.frame import Frame
    from builder_api.values.mesh import Mesh
    from preview.model.document import Document
    from preview.model.settings import Settings
    from preview.ui.main_window import MainWindow
    from preview.ui.theme import apply_theme

    apply_theme(application := QApplication([]))
    window, document = MainWindow(Settings()), Document(script)
    document.media.wait()
    if document.media.errors:
        raise SystemExit(document.media.errors[0])
    window.show_document(document)
    viewport, button, was_green, drawn_by_the_click = window.viewport, window.signals.buttons["swap"], False, 0

    def note_click() -> None:
        nonlocal drawn_by_the_click
        drawn_by_the_click = viewport.frames_drawn

    def watched_frame(mesh: Mesh) -> Frame:
        nonlocal was_green
        frame = window.playback.frame(mesh)
        if was_green != (frame.skin is not None and bool(frame.skin[1, 0, 0] > 10)):
            was_green = not was_green
            print(viewport.frames_drawn + 1 - drawn_by_the_click, flush=True)
        return frame

    button.pressed.connect(note_click)
    viewport.show_media(document.media, watched_frame, None)
    window.appear()
    QTimer.singleShot(2000, lambda: print(json.dumps(button.mapToGlobal(button.rect().center()).toTuple()), flush=True))
    application.exec()


if __name__ == "__main__":
    if sys.argv[1:]:
        _run_window(Path(sys.argv[1]))
    else:
        sys.exit(main())
