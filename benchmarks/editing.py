"""The wolf and the orc from outside: `python -m benchmarks.editing [saves] [sliders] [launch]`. It exits 1 on a miss.

A save changes one line of the sample. So that it can be told from the idle clip, it also gives one small slot a marker
colour, which arrives in the same frame: the mesh and the texture are published together.
"""

import argparse
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QSlider

from benchmarks import save_to_pixels as timer
from benchmarks.outside import MOBS, Row, keep_kernels, open_window, pump, region, report, timed
from benchmarks.samples import MEDIA

_DISPLAY = 65
_SAVE_MS = {"surface": 100, "shape": 250}
_NOTE_SECONDS, _WOLF_SECONDS = 2, 15
_HEADER, _PICTURE = (100, 30, 600, 60), (60, 70, 900, 500)  # boxes on the screen
_NEW_COLOR = "(0.45 + @N@ / 10, 0.42 + @N@ * 100 % 1 / 10, 0.4 + @N@ * 10000 % 1 / 10)"  # never like a marker
_MARKER = """

def texture(p):
    return {{**own_texture(p), "{slot}": b.Material("@COLOR@", unlit=True)}}
"""


class Sample(NamedTuple):
    script: str
    marked_slot: str
    edits: dict[str, tuple[str, str]]
    """For the surface and the shape: some of its text, and what replaces that."""


_SAMPLES = {
    "wolf": Sample(
        "creatures/iceWolf.py",
        "ice",
        {"surface": ('"#b0c3da"', _NEW_COLOR), "shape": ("snout_length=0.122", "snout_length=0.11 + @N@ / 40")},
    ),
    "orc": Sample(
        "humanoids/orc.py",
        "hide",
        {"surface": ('"#62853a"', _NEW_COLOR), "shape": ("0.3 * p.age", "@N@ * p.age")},
    ),
}
_SLIDERS = {"surface": "woundAmount", "shape": "age"}


def saves(runs: int) -> Iterator[Row]:
    scripts = MEDIA / "media_objects"
    for name, sample in _SAMPLES.items():
        for kind, (old, new) in sample.edits.items():
            text = (scripts / sample.script).read_text()
            if old not in text:
                raise SystemExit(f"{sample.script} no longer has {old}.")
            text = text.replace(old, new, 1).replace("def texture(", "def own_texture(")
            for case, keys in (("paused", "key space"), ("playing", "")):
                with tempfile.TemporaryDirectory() as folder:
                    (template := Path(folder, "sample.py")).write_text(text + _MARKER.format(slot=sample.marked_slot))
                    options = f"--display {_DISPLAY} --min-pixels 500 --gap 0.5 --timeout 120".split()
                    options += ["--beside", str(scripts), "--input", f"sleep 5 {keys}", "--", MOBS]
                    result = timed(template, runs, *options)
                ms, most = result["median_ms"], _SAVE_MS[kind]
                figure = f"{ms:.0f} ms, slowest {result['max_ms']:.0f}"
                yield Row(
                    f"{name}: a save of its {kind}, {case}", figure, f"{most} ms", ms <= most and not result["missed"]
                )


def sliders(runs: int) -> Iterator[Row]:
    """From a move of the held handle to any change of the paused picture."""
    for name, sample in _SAMPLES.items():
        with timer.stage(_DISPLAY) as (_, environment, screen):
            command = [sys.executable, "-m", __spec__.name, "--show", str(MEDIA / "media_objects" / sample.script)]
            with (
                timer.running(command, env=environment, stdout=subprocess.PIPE) as window,
                subprocess.Popen(["xdotool", "-"], env=environment, stdin=subprocess.PIPE, text=True) as mouse,
            ):
                assert window.stdout
                send = partial(print, file=mouse.stdin, flush=True)
                for kind, (left, right, y) in json.loads(window.stdout.readline()).items():
                    times = []
                    send(f"mousemove {left} {y} mousedown 1")
                    for x in random.sample(range(left + (right - left) // 4, right), runs):  # no value comes twice
                        time.sleep(1)
                        before, moved = region(screen.sample(), *_PICTURE).tobytes(), timer.now()
                        send(f"mousemove {x} {y}")
                        if shown := screen.wait(partial(_differs_from, before), 10):
                            times.append(1000 * (shown - moved))
                    send("mouseup 1")
                    ms, most = statistics.median(times), _SAVE_MS[kind]
                    figure = f"{ms:.0f} ms, slowest {max(times):.0f}"
                    is_met = ms <= most and len(times) == runs
                    yield Row(f"{name}: the slider `{_SLIDERS[kind]}` to pixels", figure, f"{most} ms", is_met)


def launch(_: int) -> Iterator[Row]:
    """With no cache of kernels, shaders or parts."""

    def has_badge(sample: bytes) -> bool:
        header = region(sample, *_HEADER).astype(int)
        return bool((header[..., 0] - header[..., 2] > 80).sum() > 10)

    def has_wolf(sample: bytes) -> bool:
        return bool((region(sample, *_PICTURE)[..., 2] > 150).sum() > 500)

    with timer.stage(_DISPLAY) as (folder, environment, screen):
        script = shutil.copytree(MEDIA, folder / "media") / "media_objects" / _SAMPLES["wolf"].script
        environment = {
            name: it for name, it in environment.items() if not name.startswith(("MOBS_KERNEL", "MESA_SHADER"))
        }
        began = timer.now()
        with timer.running([MOBS, str(script)], env=environment, stderr=subprocess.DEVNULL):
            for what, test, most in (
                ("a progress note", has_badge, _NOTE_SECONDS),
                ("the wolf", has_wolf, _WOLF_SECONDS),
            ):
                seconds = (screen.wait(test, 20 * most, poll_s=0.02) or float("inf")) - began
                yield Row(f"the very first launch to {what}", f"{seconds:.1f} s", f"{most} s", seconds <= most)


def _differs_from(before: bytes, sample: bytes) -> bool:
    return region(sample, *_PICTURE).tobytes() != before


def _show(script: Path) -> None:
    """Prints the ends of each slider, and runs on."""
    window = open_window(script)
    pump(2)
    window.playback.pause.setChecked(True)
    places = {}
    for kind, name in _SLIDERS.items():
        slider = window.parameters.rows[name].findChild(QSlider)
        assert slider
        middle, reach = slider.mapToGlobal(slider.rect().center()), slider.width() // 2 - 7
        places[kind] = middle.x() - reach, middle.x() + reach, middle.y()
    print(json.dumps(places), flush=True)
    pump(3600)


def main() -> int:
    cases = {case.__name__: case for case in (saves, sliders, launch)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(cases), help=", ".join(cases))
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--show", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    keep_kernels()
    if options.show:
        _show(options.show)
        return 0
    return report(row for case in options.cases for row in cases[case](options.runs))


if __name__ == "__main__":
    sys.exit(main())
