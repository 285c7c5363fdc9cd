"""`mobs bake` as a whole command, start-up included: 500 scripts with nothing changed, and all of the samples.

python -m benchmarks.baking [--scripts 500] [--no-samples]
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import platformdirs
from PIL import Image

from builder_api.core.text import byte_size, duration
from builder_api.formats import PACK_SUFFIX
from builder_api.kernels.store import FOLDER_VARIABLE

_SAMPLES = Path(__file__).parents[1] / "media"
_TARGET = 1.0  # seconds
_RUNS = 5
_SCRIPT = '''"""Crate {number}."""

import builder_api as b
from lib import shapes


class Params(b.Params):
    size = b.slider(0.5 + {number} / 1000, 0.1, 100)


def mesh(p: Params) -> b.Mesh:
    return shapes.crate(p.size)


def texture() -> b.Material:
    return b.Material(color=b.load_texture("textures/{picture}.png"))


def sprite():
    return b.sprite({side})
'''


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scripts", type=int, default=500)
    parser.add_argument("--size", type=int, default=64, help="of their sprites, in pixels")
    parser.add_argument("--no-samples", action="store_true")
    options = parser.parse_args()
    print("| Bake | Time | Result | Target |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as temporary:
        folder, count = Path(temporary), options.scripts
        _write_scripts(root := folder / "crates", count, options.size)
        _report(f"{count} scripts, from nothing", root, f"{count:,} baked")
        _report(f"{count} scripts, the first with nothing changed", root, f"0 baked, {count:,} unchanged")
        seconds = _report(f"{count} scripts, nothing changed", root, f"0 baked, {count:,} unchanged", _RUNS, _TARGET)
        with (root / "media_objects/set0/crate0.py").open("a") as script:
            script.write("# edited\n")
        _report(f"{count} scripts, one edited", root, f"1 baked, {count - 1:,} unchanged")
        if not options.no_samples:
            root = shutil.copytree(_SAMPLES, folder / "samples")
            _report("The samples, from nothing", root, " baked")
            _report("The samples, nothing changed", root, " unchanged", _RUNS)
    return int(seconds >= _TARGET)


def _write_scripts(root: Path, count: int, side: int) -> None:
    """Each imports a module, and every five share a picture of 200 kB."""
    for folder in ("textures", "media_objects/lib", *(f"media_objects/set{number}" for number in range(20))):
        (root / folder).mkdir(parents=True)
    module = "import builder_api as b\n\n\ndef crate(size):\n    return b.box(size, 1, 1)\n"
    (root / "media_objects/lib/shapes.py").write_text(module)
    random = np.random.default_rng(0)
    for number in range(count):
        if number % 5 == 0:
            Image.fromarray(random.integers(0, 256, (256, 256, 3), np.uint8)).save(root / f"textures/{number // 5}.png")
        text = _SCRIPT.format(number=number, picture=number // 5, side=side)
        (root / f"media_objects/set{number % 20}/crate{number}.py").write_text(text)


def _report(name: str, root: Path, expected: str, runs: int = 1, target: float | None = None) -> float:
    """Prints a row, and gives the median time. The cache of parts starts empty, and that of kernels is the user's."""
    output, times = root.with_suffix(".baked"), []
    kernels = os.environ.get(FOLDER_VARIABLE) or platformdirs.user_cache_path("mobs", appauthor=False) / "kernels"
    caches = {"XDG_CACHE_HOME": str(root.with_suffix(".cache")), FOLDER_VARIABLE: str(kernels)}
    for _ in range(runs):
        started = time.perf_counter()
        command = [sys.executable, "-m", "preview", "bake", str(root), "-o", str(output)]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | caches)
        times.append(time.perf_counter() - started)
        if done.returncode or not done.stdout.strip().endswith(expected):
            raise RuntimeError(f"{name}: {done.stdout}{done.stderr}")
    seconds, size = statistics.median(times), sum(path.stat().st_size for path in output.rglob(f"*{PACK_SUFFIX}"))
    result = f"{done.stdout.strip().rpartition(': ')[2]}; {byte_size(size)} of packs"
    verdict = "" if target is None else f"under {target:g} s: {'met' if seconds < target else 'MISSED'}"
    print(f"| {name} | {duration(seconds)} | {result} | {verdict} |", flush=True)
    return seconds


if __name__ == "__main__":
    sys.exit(main())
