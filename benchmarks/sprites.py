"""The chest's eight views and its plan, with all channels, beside Blender rendering the exported GLB.

Neither's start-up is counted, nor Blender's import. Each of Mobs's turns includes uploading the mesh and its maps;
Blender keeps its scene between renders. Mobs takes four samples for each pixel, and looks at every light for each.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image

from builder_api.library import MediaLibrary
from builder_api.values.sprite import Sprite

_MEDIA = Path(__file__).parents[1] / "media"
_CHEST = "items/chest.py"
_TARGET, _TURNS, _SAMPLES = 20, 3, 4


def _with_mobs(folder: Path) -> tuple[float, Sprite]:
    with MediaLibrary(_MEDIA, folder / "cache") as library:
        usual, times = library.snapshot(_CHEST, ["description"]).report.values, []
        for turn in range(4 * _TURNS):
            # A chest that looks the same, but that no cache has seen and of which nothing is uploaded.
            values = {name: float(usual[name]) + turn / 1e4 for name in ("width", "wear")}
            library.snapshot(_CHEST, ["mesh", "texture"], values)
            began = time.perf_counter()
            sprite = library.still_sprite(_CHEST, values)
            times.append(time.perf_counter() - began)
    return statistics.median(times[1:]), sprite


def _with_blender(folder: Path, sprite: Sprite, engine: str, samples: int) -> tuple[float, float]:
    """Its seconds, and how much of its last view's outline is that of the sprite."""
    job = {"glb": str(folder / "chest.glb"), "picture": str(folder / "last.png"), "layout": sprite.layout}
    job |= {"engine": engine, "samples": samples, "turns": _TURNS if engine == "CYCLES" else 1}
    script = Path(__file__).with_name("templates") / "sprites_in_blender.py"
    command = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python", str(script)]
    command = command if engine == "CYCLES" else ["xvfb-run", "--auto-servernum", *command]
    printed = subprocess.run(
        [*command, "--", msgspec.json.encode(job).decode()], capture_output=True, check=True
    ).stdout
    theirs, ours = np.array(Image.open(folder / "last.png"))[..., 3] > 127, sprite.view(0, 7).albedo[..., 3] > 127
    seconds = statistics.median(json.loads(printed.partition(b"TIMES")[2].splitlines()[0]))
    return seconds, float((theirs & ours).sum() / (theirs | ours).sum())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--eevee", action="store_true", help="time Eevee too, which needs Xvfb and takes minutes")
    peers = [("Cycles, 4 samples for each light", "CYCLES", _SAMPLES, True)]
    peers += [("Eevee, 4 samples", "BLENDER_EEVEE", _SAMPLES, True)] * parser.parse_args().eevee
    peers += [("Cycles, 1 sample for each light (noisy shadows)", "CYCLES", 1, False)]
    missed = False
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        export = ["export", str(_MEDIA / "media_objects" / _CHEST), "-o", str(folder / "chest.glb")]
        subprocess.run([Path(sys.executable).with_name("mobs"), *export], capture_output=True, check=True)
        ours, sprite = _with_mobs(folder)
        print("| Blender | Mobs (ms) | Blender (ms) | Faster by | Target | Outlines agree |\n" + "| --- " * 6 + "|")
        for title, engine, samples, counts in peers:
            theirs, agreement = _with_blender(folder, sprite, engine, samples)
            is_miss = counts and (theirs / ours < _TARGET or agreement < 0.97)
            target = f"{_TARGET}x{' MISSED' * is_miss}" if counts else ""
            figures = f"{1000 * ours:.0f} | {1000 * theirs:.0f} | {theirs / ours:.1f}x | {target} | {agreement:.1%}"
            print(f"| {title} | {figures} |", flush=True)
            missed |= is_miss
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
