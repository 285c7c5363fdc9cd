"""What the browser costs the open script, and how soon it lists 2,000: `python -m benchmarks.browsing [--runs 30]`.

The saves are timed from outside, with the panel open both times so that the picture has one size. Exits 1 on a miss.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import save_to_pixels as timer
from benchmarks.outside import MOBS, TEMPLATES, Row, keep_kernels, region, report, timed

_DISPLAY = 64
_SCRIPTS = 2000
_MOST_SLOWING = 0.25
_AT_ONCE_MS = 500
_LAUNCHES = 3
_TILES, _TILE_COLOR = (50, 100, 96, 700), (0x3C, 0x40, 0x48)  # where the icons lie, and what lies behind each
# Grey, so that no icon counts as a save's colour.
_SCRIPT = '''"""Urn number {number}."""

import math

import builder_api as b


def mesh():
    outline = [(0.3 + 0.1 * math.sin(i / 9 + {number}), i / 100) for i in range(100)]
    return b.lathe([(0, 0), *outline, (0, 1)], segments=96)


def texture():
    return b.Material(b.noise(2048, seed={number}).blur(0.002).ramp(["black", "white"]), roughness=0.4)
'''


def _write_scripts(folder: Path) -> Path:
    for number in range(_SCRIPTS):
        path = folder / f"shelf{number // 100:02}/urn{number:04}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_SCRIPT.format(number=number))
    return folder


def _saves(model: str, runs: int, scripts: Path) -> Iterator[Row]:
    def median(key: str, *options: str) -> float:
        first = f"sleep 1 key {key} sleep 5"
        result = timed(TEMPLATES / f"{model}.mobs.py", runs, "--display", str(_DISPLAY), "--input", first, *options)
        if result["missed"]:
            raise SystemExit("A save never appeared.")
        return float(result["median_ms"])

    alone = median("ctrl+p", "--", MOBS)
    yield Row(f"{model}: save to pixels, nothing to fill", f"{alone} ms")
    with tempfile.TemporaryDirectory() as cache:
        filling = median("ctrl+p", "--beside", str(scripts), "--cache", cache, "--", MOBS)
        drawn = len(list(Path(cache, "mobs/cards").glob("*")))
    yield Row(f"{model}: icons drawn meanwhile", str(drawn), "some, but not all", 1 < drawn < _SCRIPTS)
    for case, ms in (("while the browser fills", filling), ("with the glance panel", median("i", "--", MOBS))):
        figure, most = f"{ms} ms ({ms / alone - 1:+.0%})", alone * (1 + _MOST_SLOWING)
        yield Row(f"{model}: save to pixels {case}", figure, f"at most {_MOST_SLOWING:+.0%}", ms <= most)


def _opening_ms(scripts: Path) -> float:
    """From the key to the rows."""
    with timer.stage(_DISPLAY) as (folder, environment, screen):
        script = shutil.copytree(scripts, folder / "work") / "model.py"
        color, text = next(timer.versions((TEMPLATES / "small.mobs.py").read_text()))
        script.write_text(text)
        with (
            timer.running([MOBS, str(script)], env=environment),
            subprocess.Popen(["xdotool", "-"], env=environment, stdin=subprocess.PIPE, text=True) as keys,
        ):
            screen.wait_for_color(color, 8000, 20)
            time.sleep(3)
            pressed = timer.now()
            print("key ctrl+p", file=keys.stdin, flush=True)
            shown = screen.wait(lambda sample: (region(sample, *_TILES) == _TILE_COLOR).all(axis=2).mean() > 0.4, 20)
    if shown is None:
        raise SystemExit("The list never appeared.")
    return 1000 * (shown - pressed)


def _rows(models: list[str], runs: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        scripts = _write_scripts(Path(folder))
        ms = statistics.median(_opening_ms(scripts) for _ in range(_LAUNCHES))
        yield Row(f"Ctrl+P to a list of {_SCRIPTS:,} scripts", f"{ms:.0f} ms", f"{_AT_ONCE_MS} ms", ms <= _AT_ONCE_MS)
        for model in models:
            yield from _saves(model, runs, scripts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--models", nargs="*", choices=["small", "medium", "heavy"], default=["small", "heavy"])
    options = parser.parse_args()
    keep_kernels()
    return report(_rows(options.models, options.runs))


if __name__ == "__main__":
    sys.exit(main())
