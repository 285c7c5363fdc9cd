"""Time Mobs beside OpenSCAD from a save to the new picture, and hold the figures against the targets.

    scripts/benchmark [--runs 30] [--models small medium heavy]

Exits 1 if a target is missed. Run it on a quiet machine.
"""

import argparse
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.outside import MOBS, TEMPLATES, timed
from benchmarks.settling import watch_settling

HERE = Path(__file__).parent

SPEED_UPS = {"small": 7, "medium": 5, "heavy": 4}
LAUNCH_RATIO = 2
REFINED_WITHIN_MS = 250
IDLE_PERCENT = 1
SMALL_MODEL_MB = 400


class Row(NamedTuple):
    measure: str
    mobs: str
    peer: str
    target: str
    met: bool


def measure(model: str, runs: int) -> Iterator[Row]:
    def pair(saves: int) -> tuple[dict[str, Any], dict[str, Any]]:
        scad = ("--config", str(HERE / "config/openscad"), "--", "openscad")
        return timed(TEMPLATES / f"{model}.mobs.py", saves, "--", MOBS), timed(
            TEMPLATES / f"{model}.scad", saves, *scad
        )

    pairs = [pair(runs), pair(0), pair(0)]  # the short ones are for the launch alone
    mobs, peer = pairs[0]
    speed_up = peer["median_ms"] / mobs["median_ms"]
    figures = f"{mobs['median_ms']} ms ({speed_up:.1f}x)", f"{peer['median_ms']} ms"
    yield Row("save to pixels", *figures, f"{SPEED_UPS[model]}x", speed_up >= SPEED_UPS[model])
    yield Row("saves missed", str(mobs["missed"]), str(peer["missed"]), "0", mobs["missed"] == 0)
    ours, theirs = (statistics.median(run["first_picture_ms"] for run in tool) for tool in zip(*pairs, strict=True))
    figures = f"{ours} ms ({ours / theirs:.2f}x)", f"{theirs} ms"
    yield Row("launch to picture", *figures, f"at most {LAUNCH_RATIO}x", ours <= LAUNCH_RATIO * theirs)
    if model == "small":
        ours, theirs = (round(run["peak_pss_mib"] * 2**20 / 1e6) for run in (mobs, peer))
        yield Row("memory (PSS)", f"{ours} MB", f"{theirs} MB", f"under {SMALL_MODEL_MB} MB", ours < SMALL_MODEL_MB)

    settling = watch_settling(TEMPLATES / f"{model}.mobs.py", MOBS)
    refined = settling.slowest_ms
    yield Row(
        "first frame to last, worst", f"{refined:.0f} ms", "", f"{REFINED_WITHIN_MS} ms", refined <= REFINED_WITHIN_MS
    )
    idle = settling.idle_percent
    yield Row("idle CPU", f"{idle:.2f}%", "", f"under {IDLE_PERCENT}%", idle < IDLE_PERCENT)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--models", nargs="+", choices=SPEED_UPS, default=list(SPEED_UPS))
    options = parser.parse_args()
    print("| Model | Measure | Mobs | OpenSCAD | Target | |\n" + "| --- " * 6 + "|")
    all_met = True
    for model in options.models:
        for row in measure(model, options.runs):
            print(f"| {' | '.join((model, *row[:-1]))} | {'met' if row.met else 'MISSED'} |", flush=True)
            all_met &= row.met
    return int(not all_met)


if __name__ == "__main__":
    sys.exit(main())
