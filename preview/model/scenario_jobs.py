"""Opening a scenario, and saving what the window shows as one or as a clip."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from builder_api.core.parameters import Value
from builder_api.render.camera import Camera
from preview.model.document import Document
from preview.model.scenario import (
    Change,
    Scenario,
    ScenarioError,
    Shot,
    locate,
    read_scenario,
    scenario_for,
    write_scenario,
)


class ClipOptions(NamedTuple):
    start: float
    seconds: float
    fps: int
    size: str
    turntable: bool


def open_scenario(path: Path, media_root: Path | None = None, values: Mapping[str, Value] | None = None) -> Document:
    """Paused at its time. `values` go over its own. Raises ScenarioError."""
    scenario = read_scenario(path)
    scenario.appearance |= values or {}
    document = Document(*locate(path, scenario, media_root), scenario.appearance_at(scenario.time))
    document.scenario, document.scenario_path = scenario, path
    document.transport.load(scenario)
    return document


def saving(document: Document, camera: Camera, target: Path) -> Callable[[], list[str]]:
    """The work of writing the present state and recording what it does, for any thread. It says what was lost."""
    write, earliest = _writer(document, camera), document.media.timeline.earliest

    def work() -> list[str]:
        lost = [f"The signals before {earliest:g} s were too many to keep."] if earliest else []
        document.scenario, document.scenario_path = write(target), target
        try:
            _run("replay", target, "--update")
        except ScenarioError as error:
            lost += ["Its trace and pictures could not be recorded.", str(error)]
        return lost

    return work


def clipping(document: Document, camera: Camera, target: Path, options: ClipOptions) -> Callable[[], list[str]]:
    """The work of drawing an animated GIF or WebP, for any thread."""
    write = _writer(document, camera)
    words = ["--time", options.start, "--seconds", options.seconds, "--fps", options.fps, "--size", options.size]

    def work() -> list[str]:
        with tempfile.TemporaryDirectory(prefix="mobs-") as folder:
            write(scenario := Path(folder, "clip.json"))
            turning = ["--turntable"] * options.turntable
            _run("render", scenario, "-o", target, "--media", document.library.root, *words, *turning)
        return []

    return work


def _writer(document: Document, camera: Camera) -> Callable[[Path], Scenario]:
    """The state is taken now. The rest waits for the script to be read, so it is left for later."""
    transport, recording = document.transport, document.recording
    now, changes = transport.now, ((it.time, document.accepted(it.appearance)) for it in recording.changes)
    state = {
        "appearance": document.accepted(recording.first),
        "seed": document.media.player.seed,
        "signals": list(document.media.timeline.sent),
        "changes": [Change(time, values) for time, values in changes if values],
        "camera": camera,
        "time": now,
        "frames": [Shot(time) for time in transport.marks or [now]],
    }

    def write(path: Path) -> Scenario:
        with document.kept_open:
            scenario = structs.replace(scenario_for(document.library, document.name, path), **state)
        write_scenario(path, scenario)
        return scenario

    return write


def _run(*words: object) -> None:
    """Another process draws, since this one's OpenGL belongs to the window."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", "preview", *map(str, words)],  # or a platform.py in this folder would be run
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
    )
    if done.returncode:
        said = (done.stderr.strip() or done.stdout.strip()).splitlines()[-4:]
        raise ScenarioError("\n".join(said) or f"mobs {words[0]} ended with status {done.returncode}.")
