"""Draw a script or a saved scenario: a PNG of one moment, or an animated GIF or WebP. No display is needed.

With --crowd or --grid, the PNG shows many variations of the script.
"""

import argparse
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.atomic import write_atomically
from builder_api.core.errors import did_you_mean
from builder_api.core.parameters import LARGEST_SEED, resolve
from builder_api.core.text import plain
from builder_api.formats.films import FILM_SUFFIXES, write_film
from builder_api.formats.images import write_png
from builder_api.playback.timeline import Sent
from builder_api.render.camera import VIEWS, Camera
from builder_api.render.headless import headless_context
from builder_api.render.lighting import LIGHTINGS
from builder_api.render.look import SHOWN, Look
from builder_api.render.renderer import FALLBACK_NOTE, Renderer
from preview.batch.stage import FailedError, Stage
from preview.cli import render_lineup
from preview.cli.script_options import (
    UsageError,
    add_script_options,
    amount,
    appearance_from,
    opened,
    opened_scenario,
    print_messages,
)
from preview.model.scenario import LATEST_TIME, SUFFIX, Scenario

_GIF_BACKGROUND = (0.22, 0.23, 0.26, 1.0)
_TURN_SECONDS, _LOOP_SECONDS, _FRAMING_SAMPLES = 4.0, 4.0, 24
_USUAL_SIZE = (800, 600)
_FILM_PIXELS = 500_000_000
_seconds = amount(0, LATEST_TIME)


def configure(parser: argparse.ArgumentParser) -> None:
    add_script_options(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="X.png", type=Path, required=True, help="the file to write: .png, .gif or .webp")
    add("--size", metavar="WxH", type=_size, help="in pixels (default: 800x600; about 1800x1500 for a crowd or a grid)")
    add = parser.add_argument_group("the look").add_argument
    add("--view", metavar="VIEW", choices=VIEWS, help=f"one of {', '.join(VIEWS)}")
    add("--unlit", action="store_true", help="plain colours, with no shading")
    add("--lighting", metavar="NAME", choices=LIGHTINGS, default="studio", help=f"one of {', '.join(LIGHTINGS)}")
    add("--show", metavar="WHAT", choices=SHOWN, default="material", help=f"one of {', '.join(SHOWN)}")
    add("--wireframe", action="store_true", help="draw the edges of the triangles")
    add("--bounds", action="store_true", help="draw the box around the rest pose")
    add("--skeleton", action="store_true", help="draw the joints")
    add("--balls", action="store_true", help="draw a creature's balls and their links")
    add("--figure", action="store_true", help="stand a figure of 1.8 m beside it")
    add("--basic", action="store_true", help="no normal, specular or shadow maps")
    add = parser.add_argument_group("playback").add_argument
    many = {"metavar": "NAME@SECONDS", "action": "append", "dest": "sent", "default": []}
    add("--signal", type=_signal, help="send a signal, perhaps as hit@0.5:strength=2 (repeatable)", **many)  # type: ignore[arg-type]
    add("--stop", type=lambda it: structs.replace(_signal(it), kind="stop"), help="stop one (repeatable)", **many)  # type: ignore[arg-type]
    add("--time", metavar="SECONDS", type=_seconds, help="the moment to draw, or to start from (default: 0)")
    add("--seed", metavar="N", type=amount(0, LARGEST_SEED), help="for the particles, or the crowd (default: 0)")
    add = parser.add_argument_group("GIF and WebP").add_argument
    add("--seconds", metavar="N", type=amount(0.01, 600), help="the length (default: until it comes to rest)")
    add("--fps", metavar="N", type=amount(1, 50), default=25.0, help="frames a second (default: 25)")
    add("--turntable", action="store_true", help="go once round it, which is the default if nothing moves")
    render_lineup.configure(parser)


def run(options: argparse.Namespace) -> int:
    suffix = options.output.suffix.lower()
    if suffix not in (".png", *FILM_SUFFIXES):
        raise UsageError(f'"{options.output}" must end in .png, .gif or .webp.')
    if suffix == ".png" and (options.turntable or options.seconds):
        raise UsageError("--turntable and --seconds need a file that ends in .gif or .webp.")
    look = Look(**{name: value for name, value in vars(options).items() if name in Look._fields})
    if plan := render_lineup.plan_from(options, look):
        picture, has_failures = render_lineup.draw(options, plan)
        _write(options.output, write_png(picture, compact=True))
        return int(has_failures)
    options.size = options.size or _USUAL_SIZE
    look = look._replace(background=_GIF_BACKGROUND) if suffix == ".gif" else look
    try:
        with _staged(options) as stage, headless_context():
            renderer = Renderer()
            shots = _shots(stage, options, look)
            pictures = (stage.picture(renderer, time, options.size, camera, look) for time, camera in shots)
            content = write_png(next(pictures)) if suffix == ".png" else write_film(pictures, options.fps, suffix)
    except FailedError:
        return 1
    if renderer.fallback_cause:
        print(f"mobs: warning: {FALLBACK_NOTE}\n{plain(renderer.fallback_cause)}", file=sys.stderr)
    _write(options.output, content)
    return 0


def _write(output: Path, content: bytes) -> None:
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(output, content)
    except OSError as error:
        raise OSError(f'"{output}" could not be written: {error.strerror}.') from None


@contextmanager
def _staged(options: argparse.Namespace) -> Iterator[Stage]:
    """A script counts as a scenario with nothing in it. The options add to either."""
    is_scenario = options.script.suffix.lower() == SUFFIX
    with (
        opened_scenario(options.script, options.media) if is_scenario else opened(options) as (library, script, *saved)
    ):
        given: Scenario = saved[0] if saved else Scenario(script=script)
        scenario = structs.replace(
            given,
            appearance=appearance_from(options, library, script, given.appearance),
            signals=[*given.signals, *options.sent],
            seed=given.seed if options.seed is None else int(options.seed),
        )
        stage = Stage(library, script, scenario, partial(print_messages, script))
        for mistake in _mistakes(stage, script, options.sent):
            raise UsageError(mistake)
        for mistake in dict.fromkeys(_mistakes(stage, script, given.signals)):
            print(plain(f"{options.script}: warning: {mistake}"), file=sys.stderr)
        if not len(stage.cast_at(0).mesh.triangles) and not stage.cast_at(0).player.timeline.score.particles:
            print(plain(f"{script}: warning: there is nothing to draw, so the picture is empty."), file=sys.stderr)
        yield stage


def _mistakes(stage: Stage, script: str, signals: Iterable[Sent]) -> Iterator[str]:
    for sent in signals:
        triggers = stage.cast_at(sent.time).player.timeline.score.triggers
        if trigger := triggers.get(sent.signal):
            yield from (it.cause for it in resolve(trigger.arguments, sent.arguments, f'The signal "{sent.signal}"')[1])
        elif sent.kind != "stop all":
            yield f'{script} has no signal "{sent.signal}".{did_you_mean(sent.signal, triggers, "It has")}'


def _shots(stage: Stage, options: argparse.Namespace, look: Look) -> list[tuple[float, Camera]]:
    """The time and the camera of each picture."""
    if options.output.suffix.lower() == ".png":
        times, turns = [stage.scenario.time if options.time is None else options.time], False
    else:
        start = options.time or 0.0
        rest = _time_of_rest(stage, start, 1 / options.fps)
        turns = options.turntable or (rest == start and not options.seconds)
        count = max(round((options.seconds or max(rest - start, _TURN_SECONDS * turns)) * options.fps), 1)
        if count * options.size[0] * options.size[1] > _FILM_PIXELS:
            raise UsageError(f"{count:,} frames of that size are too many. Lower --seconds, --fps or --size.")
        times = (start + np.arange(count) / options.fps).tolist()
    saved = None if options.view else stage.scenario.camera
    camera = saved or Camera().with_view(options.view or "perspective")
    if saved is None:
        points = stage.points(times[:: -(-len(times) // _FRAMING_SAMPLES)], camera, look)
        camera = camera.framing(_all_round(points) if turns else points, options.size[0] / options.size[1], fill=0.9)
    return [(time, replace(camera, yaw=camera.yaw - 360 * turns * i / len(times))) for i, time in enumerate(times)]


def _time_of_rest(stage: Stage, start: float, step: float) -> float:
    """When nothing moves any more, or a few seconds after the last signal or change."""
    time = last = max([start, *stage.scenario.moments])
    while stage.frame_at(time).moving and time < last + _LOOP_SECONDS - step / 2:
        time += step
    return time + step * (time > start and not stage.frame_at(time).moving)


def _all_round(points: np.ndarray) -> np.ndarray:
    """The rims of an upright cylinder that holds the points."""
    if not len(points):
        return points
    low, high = points.min(axis=0), points.max(axis=0)
    middle, angles = (low + high) / 2, np.linspace(0, 2 * np.pi, 48)
    radius = np.hypot(*(points - middle)[:, [0, 2]].T).max()
    rims = [
        (middle[0] + radius * np.cos(a), y, middle[2] + radius * np.sin(a)) for a in angles for y in (low[1], high[1])
    ]
    return np.array(rims)


def _size(written: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)(?:x(\d+))?", written.lower())
    width, height = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if min(width, height) < 1 or max(width, height) > limits.TEXTURE_SIDE.most:
        raise argparse.ArgumentTypeError(
            f'write a size like 800x600, up to {limits.TEXTURE_SIDE.wording}, not "{written}"'
        )
    return width, height


def _signal(written: str) -> Sent:
    name, at, rest = written.rpartition("@")
    if not at:
        return Sent(0.0, written)
    time, *arguments = rest.split(":")
    return Sent(_seconds(time), name, {key.strip(): value for key, _, value in (it.partition("=") for it in arguments)})
