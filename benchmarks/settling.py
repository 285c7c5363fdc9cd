"""From outside: how long the picture keeps changing after a save has appeared, and the CPU used at rest."""

import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import save_to_pixels as timer

_DISPLAY = 61
_SAVES = 10
_PIXELS = 8000
_IDLE_SECONDS = 10


class Settling(NamedTuple):
    slowest_ms: float
    idle_percent: float
    """Of one core, by all of the tool's processes."""


def watch_settling(template: Path, mobs: str) -> Settling:
    with timer.stage(_DISPLAY) as (folder, environment, screen):
        watched = folder / "work/model.py"
        watched.parent.mkdir()
        edits = timer.versions(template.read_text())
        color, text = next(edits)
        watched.write_text(text)
        with timer.running([mobs, str(watched)], env=environment) as tool:
            screen.wait_for_color(color, _PIXELS, 20)
            time.sleep(2)
            times = []
            for _ in range(_SAVES):
                color, text = next(edits)
                before = timer.count(screen.sample(), color)
                watched.write_text(text)
                shown = screen.wait_for_color(color, before + _PIXELS, 20)
                if shown is None:
                    raise SystemExit("A save never appeared.")
                times.append(_last_change(screen, shown) - shown)
            time.sleep(3)
            used = _cpu_seconds(tool.pid)
            time.sleep(_IDLE_SECONDS)
            return Settling(1000 * max(times), 100 * (_cpu_seconds(tool.pid) - used) / _IDLE_SECONDS)


def _last_change(screen: timer.Screen, since: float) -> float:
    while moment := screen.wait(screen.sample().__ne__, timeout=1):
        since = moment
    return since


def _cpu_seconds(pid: int) -> float:
    tasks = list(Path(f"/proc/{pid}/task").iterdir())
    own = sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9
    return own + sum(_cpu_seconds(int(child)) for task in tasks for child in (task / "children").read_text().split())
