"""Recording what a scenario does, and comparing that with what it did."""

import difflib
from typing import NamedTuple

import numpy as np
from msgspec import structs

from builder_api.core.arrays import Array
from builder_api.formats.images import read_image, write_png
from builder_api.playback.rules import Line
from builder_api.render.camera import Camera
from builder_api.render.look import Look
from builder_api.render.renderer import Renderer
from builder_api.values.texture import Texture
from preview.batch.stage import Stage
from preview.model.scenario import Scenario, Shot

_SIZE = (400, 300)
_BACKGROUND = (0.22, 0.23, 0.26, 1.0)
_AFTERMATH = 10.0  # seconds of trace after the last thing that the scenario names
_TIME_SLACK = 0.001
# With a tolerance of 1: the step in one of 255 that counts, the share of pixels that may make it, and the mean step.
_STEP, _SHARE, _MEAN = 16, 0.001, 1.5


class Difference(NamedTuple):
    summary: str
    file: str
    content: bytes


def recorded(stage: Stage, renderer: Renderer) -> Scenario:
    """The scenario with its trace and pictures as they are now."""
    given = stage.scenario
    times = [shot.time for shot in given.frames] or [given.time]
    camera = given.camera or Camera().framing(stage.points(times, Camera(), Look()), _SIZE[0] / _SIZE[1], fill=0.9)
    pictures = (stage.picture(renderer, time, _SIZE, camera, Look(_BACKGROUND)) for time in times)
    frames = [Shot(time, write_png(picture, compact=True)) for time, picture in zip(times, pictures, strict=True)]
    last = max(given.time, *times, *given.moments)
    return structs.replace(given, camera=camera, frames=frames, trace=stage.trace(last + _AFTERMATH))


def differences(before: Scenario, now: Scenario, tolerance: float) -> list[Difference]:
    found = []
    old, new = before.trace or [], now.trace or []
    if len(old) != len(new) or any(
        a[1:] != z[1:] or abs(a.time - z.time) > _TIME_SLACK for a, z in zip(old, new, strict=False)
    ):
        changes = "\n".join(
            difflib.unified_diff([*map(_spelt, old)], [*map(_spelt, new)], "recorded", "now", lineterm="")
        )
        found.append(Difference(f"The trace has changed:\n{changes}", "trace.diff", f"{changes}\n".encode()))
    for then, shot in zip(before.frames, now.frames, strict=False):
        a, z = (read_image(it.png or b"", f"The picture at {it.time:g} s").resized(_SIZE) for it in (then, shot))
        steps = np.abs(_softened(a) - _softened(z)).max(axis=2)
        is_drawn = np.maximum(*(np.abs(_softened(it) / 255 - _BACKGROUND[:3]).max(axis=2) for it in (a, z))) > 0.01
        share, mean = float((steps > _STEP).mean()), float(steps.sum() / max(is_drawn.sum(), 1))
        if share > _SHARE * tolerance or mean > _MEAN * tolerance:
            heat = Texture.from_pixels(np.minimum(steps / 64, 1)).resized(_SIZE).ramp("black", "red", "yellow")
            sheet = write_png(Texture(np.hstack([a.rgba8, z.rgba8, heat.rgba8])), compact=True)
            summary = f"The picture at {shot.time:g} s differs in {share:.1%} of it, and by {mean:.1f} in 255 overall."
            found.append(Difference(summary, f"frame-{shot.time:g}.png", sheet))
    return found


def _softened(picture: Texture) -> Array:
    """At half the size, since drivers antialias edges in different ways."""
    return np.asarray(picture.rgba8[..., :3].reshape(_SIZE[1] // 2, 2, -1, 2, 3).mean(axis=(1, 3)))


def _spelt(line: Line) -> str:
    return f"{line.time:9.3f}  {line.signal}  {line.outcome}  {line.detail}".rstrip()
