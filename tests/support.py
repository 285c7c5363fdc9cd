"""Helpers that several test files share."""

import os
import subprocess
import sys
import textwrap
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

CHECKOUT = Path(__file__).parents[1]
SAMPLES = CHECKOUT / "media/media_objects"
MOBS = [sys.executable, "-m", "preview"]


def script(body):
    """The body starts on line 2."""
    return "import builder_api as b\n" + textwrap.dedent(body).lstrip("\n")


def cube(size=1, color="red"):
    return script(f"""
        def mesh():
            return b.box({size}, {size}, {size})
        def texture():
            return b.Material(color="{color}", unlit=True)
    """)


class Media:
    """A media root to write into."""

    def __init__(self, root):
        self.root = root
        self.scripts = root / "media_objects"
        self.scripts.mkdir(parents=True)

    def write(self, text, name="thing.py"):
        path = self.scripts / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def paint(self, name, color, size=(4, 4)):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", size, color).save(self.root / name)


def until(condition, seconds=15, pause=time.sleep):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        pause(0.005)
    return result


def mobs(*arguments, cwd=None, **environment):
    """Runs the command with no display, unless one is given."""
    base = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    command = [*MOBS, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=base | environment, cwd=cwd, timeout=90)


def width_of(mesh):
    return round(mesh.bounds[1][0] - mesh.bounds[0][0], 4)


def volume_of(mesh):
    a, b, c = mesh.positions.astype(float)[mesh.triangles.T]
    return np.sum(a * np.cross(b, c)) / 6


def is_closed(mesh):
    """Whether every edge is met by one that runs the other way."""
    _, welded = np.unique(mesh.positions + 0.0, axis=0, return_inverse=True)
    edges = Counter((a, b) for x, y, z in welded.ravel()[mesh.triangles].tolist() for a, b in ((x, y), (y, z), (z, x)))
    return all(edges[b, a] == count for (a, b), count in edges.items())


def children(pid=None, of_kind="builder_api."):
    """The ids of a process's living workers."""
    found = []
    for listing in Path(f"/proc/{pid or os.getpid()}/task").glob("*/children"):
        try:
            ids = listing.read_text().split()
            found += [int(child) for child in ids if of_kind in Path(f"/proc/{child}/cmdline").read_text()]
        except OSError:  # it ended meanwhile
            continue
    return found


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False
