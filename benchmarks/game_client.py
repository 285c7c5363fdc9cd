"""The library under a game's load: `python -m benchmarks.game_client`."""

import math
import random
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from builder_api.core.limits import MB
from builder_api.library import GameObject, ListenerQueue, MediaLibrary, MediaObject

_SAMPLES = Path(__file__).parents[1] / "media"
_FRAME, _SECONDS, _CHANGES_A_SECOND, _DELAY = 1 / 60, 10, 200, 0.05
_BUDGET, _KINDS, _NEAR, _FARTHEST = 20 * MB, 8, 15.0, 100.0
_DISTANCES_A_SECOND = 4  # how often each object's distance is given
_LOOK = ("mesh", "texture")

_SCRIPT = """
import numpy as np
import builder_api as b

class Params(b.Params):
    size = b.slider(1, 0.1, 10)
    wound = b.slider(0, 0, 1)

def mesh(p):
    return b.sphere(p.size, {segments}, 8)

def texture(p):
    return b.Texture.from_pixels(np.full((64, 64, 3), p.wound, np.float32))
"""


class Play(NamedTuple):
    frame_ms: float
    """In the library's calls, 99th percentile."""
    arrival_ms: float
    """Of a change to a near object, 95th percentile."""
    most_memory: int
    growth: int
    """Of the whole process, from before the requests."""
    loading_seconds: float
    playing_seconds: float
    """This and the last are of the client's process's processor time."""


class Field:
    def __init__(self, library: MediaLibrary, count: int) -> None:
        self.library, self.chance = library, random.Random(1)
        self.distances = [self.chance.uniform(0, _FARTHEST) for _ in range(count)]
        values = [{"size": self.chance.choice((1, 2, 3)), "wound": self.chance.randrange(4) / 4} for _ in range(count)]
        self.objects = [GameObject(f"kind{i % _KINDS}.py", it) for i, it in enumerate(values)]
        self.media = [
            library.request(it, _LOOK, distance=d) for it, d in zip(self.objects, self.distances, strict=True)
        ]
        self.sent: dict[tuple[int, str], list[tuple[float, float]]] = {}
        self.arrivals: list[float] = []
        for number, media in enumerate(self.media):
            media.on_change(partial(self._arrived, number, media))

    def next_change(self) -> tuple[int, str, float]:
        """To a value that has never been built."""
        number, name = self.chance.randrange(len(self.objects)), self.chance.choice(("size", "wound"))
        value = self.chance.uniform(0.1, 1)
        if self.distances[number] < _NEAR:
            self.sent.setdefault((number, name), []).append((value, time.perf_counter()))
        return number, name, value

    def _arrived(self, number: int, media: MediaObject, part: str) -> None:
        """A change has arrived when it or a later one is shown."""
        name = "size" if part == "mesh" else "wound"
        sent = self.sent.get((number, name), [])
        values = [value for value, _ in sent]
        if (shown := media.report.values.get(name)) in values:
            done = values.index(shown) + 1
            self.arrivals += [time.perf_counter() - moment for _, moment in sent[:done]]
            del sent[:done]


def play(folder: Path, count: int) -> Play:
    queue, resident, began = ListenerQueue(), _resident(), time.process_time()
    with MediaLibrary(
        folder, folder / f"cache{count}", memory_budget=_BUDGET, delay=_DELAY, deliver=queue.put
    ) as library:
        field = Field(library, count)
        if not all(media.wait(300) and not media.errors for media in field.media):
            raise SystemExit("The field did not load.")
        queue.drain()
        loading, began, start = time.process_time() - began, time.process_time(), time.perf_counter()
        frames, memory, changes, stride = [], 0, 0, round(1 / _FRAME / _DISTANCES_A_SECOND)
        for frame in range(round(_SECONDS / _FRAME)):
            time.sleep(max(start + frame * _FRAME - time.perf_counter(), 0))
            due = [field.next_change() for _ in range(round(frame * _FRAME * _CHANGES_A_SECOND) - changes)]
            moved = [
                (field.objects[i], field.distances[i] + frame % 7 / 100) for i in range(frame % stride, count, stride)
            ]
            changes, entered = changes + len(due), time.perf_counter()
            for number, name, value in due:
                field.objects[number].appearance[name] = value
            for game_object, distance in moved:
                library.set_distance(game_object, distance)
            queue.drain()
            frames.append(time.perf_counter() - entered)
            memory = max(memory, library.memory_used)
        playing, growth = time.process_time() - began, _resident() - resident
        for _ in range(30):
            time.sleep(_FRAME)
            queue.drain()
        arrivals = field.arrivals + [math.inf for sent in field.sent.values() for _ in sent]
    slow_frame, late = np.percentile(frames, 99), np.percentile(arrivals, 95, method="higher")
    return Play(1000 * float(slow_frame), 1000 * float(late), memory, growth, loading, playing)


def start_up(root: Path, cache: Path) -> float:
    """The seconds from making a library until it has the look of every sample."""
    scripts = [path.relative_to(root / "media_objects") for path in sorted(root.glob("media_objects/*/*.py"))]
    began = time.perf_counter()
    with MediaLibrary(root, cache) as library:
        field = [library.request(GameObject(it.as_posix()), _LOOK) for it in scripts if it.parts[0] != "lib"]
        if not all(media.wait(300) and not media.errors for media in field):
            raise SystemExit("A sample failed.")
        return time.perf_counter() - began


def _resident() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind in range(_KINDS):
            (folder / f"kind{kind}.py").write_text(_SCRIPT.format(segments=12 + kind))
        play(folder, 10)  # so that neither count pays for imports or for compiling kernels
        few, many = play(folder, 1000), play(folder, 10_000)
        root = shutil.copytree(_SAMPLES, folder / "media")
        start_up(root, folder / "compiling")
        built, fetched = start_up(root, folder / "samples"), start_up(root, folder / "samples")
    rows = [
        ("The library's calls in a frame, 99th percentile", few.frame_ms, 1, "ms"),
        ("A change to a near object, 95th percentile", few.arrival_ms, 1000 * _DELAY + 100, "ms"),
        ("Parts in memory, at most", few.most_memory / MB, _BUDGET / MB, "MB"),
        ("The same, at 10,000 objects", many.most_memory / MB, _BUDGET / MB, "MB"),
        ("10,000 objects against 1,000: calls in a frame", many.frame_ms / few.frame_ms, 10, "x"),
        ("10,000 against 1,000: processor time to load", many.loading_seconds / few.loading_seconds, 10, "x"),
        ("10,000 against 1,000: processor time in play", many.playing_seconds / few.playing_seconds, 10, "x"),
        (f"The samples from the disk cache (built: {built:.2f} s)", fetched, built / 10, "s"),
    ]
    print(f"| 1,000 objects, {_CHANGES_A_SECOND} changes a second | Measured | At most |\n| --- | --- | --- |")
    for title, measured, most, unit in rows:
        print(f"| {title} | {measured:.3g} {unit} | {most:.3g} {unit} |")
    print(
        f"\nThe client's process grew by {few.growth / MB:.0f} MB, and by {many.growth / MB:.0f} MB at 10,000 objects."
    )
    print(f"In play it used {few.playing_seconds / _SECONDS:.0%} of a core, and {many.playing_seconds / _SECONDS:.0%}.")
    return int(any(not measured <= most for _, measured, most, _ in rows))


if __name__ == "__main__":
    raise SystemExit(main())
