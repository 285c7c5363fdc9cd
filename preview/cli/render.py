"""Draw a script to a PNG with a transparent background. No display is needed."""

import argparse
import math
import re
import sys
from pathlib import Path

from builder_api.core import limits
from builder_api.core.atomic import write_atomically
from builder_api.core.errors import did_you_mean
from builder_api.core.text import plain
from builder_api.formats.images import write_png
from builder_api.playback.player import Player
from builder_api.playback.score import Score
from builder_api.playback.timeline import Sent
from builder_api.render.camera import VIEWS, Camera
from builder_api.render.framing import points_to_frame
from builder_api.render.headless import headless_context
from builder_api.render.lighting import LIGHTINGS
from builder_api.render.look import SHOWN, Look
from builder_api.render.renderer import FALLBACK_NOTE, Renderer
from preview.cli.script_options import UsageError, add_script_options, opened, print_messages


def configure(parser: argparse.ArgumentParser) -> None:
    add_script_options(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="X.png", type=Path, required=True, help="the picture to write")
    add("--size", metavar="WxH", type=_size, default=(800, 600), help="in pixels (default: 800x600)")
    add("--view", metavar="VIEW", choices=VIEWS, default="perspective", help=f"one of {', '.join(VIEWS)}")
    add("--unlit", action="store_true", help="plain colours, with no shading")
    add("--lighting", metavar="NAME", choices=LIGHTINGS, default="studio", help=f"one of {', '.join(LIGHTINGS)}")
    add("--show", metavar="WHAT", choices=SHOWN, default="material", help=f"one of {', '.join(SHOWN)}")
    add("--wireframe", action="store_true", help="draw the edges of the triangles")
    add("--bounds", action="store_true", help="draw the box around the rest pose")
    add("--figure", action="store_true", help="stand a figure of 1.8 m beside it")
    add("--basic", action="store_true", help="no normal, specular or shadow maps")
    add(
        "--signal", metavar="NAME@SECONDS", type=_signal, action="append", default=[], help="send a signal (repeatable)"
    )
    add("--time", metavar="SECONDS", type=_seconds, default=0.0, help="the moment to draw (default: 0)")


def run(options: argparse.Namespace) -> int:
    if options.output.suffix.lower() != ".png":
        raise UsageError(f'"{options.output}" must end in .png.')
    with opened(options) as (library, script):
        snapshot = library.snapshot(script, ["mesh", "texture", *Score._fields], dict(options.set))
    print_messages(script, snapshot)
    if snapshot.report.errors:
        return 1
    mesh, score = snapshot.parts["mesh"], Score(*(snapshot.parts[name] for name in Score._fields))
    if not len(mesh.triangles):
        print(plain(f"{script}: warning: there is nothing to draw, so the picture is empty."), file=sys.stderr)
    player = Player()
    player.timeline.load(score)
    for name, time in sorted(options.signal, key=lambda signal: signal[1]):
        if name not in score.triggers:
            raise UsageError(f'{script} has no signal "{name}".{did_you_mean(name, score.triggers, "It has")}')
        if time <= options.time:
            player.timeline.add(Sent(time, name))
    frame = player.frame(mesh, options.time)
    width, height = options.size
    look = Look(**{name: value for name, value in vars(options).items() if name in Look._fields})
    camera = Camera().with_view(options.view)
    camera = camera.framing(points_to_frame(mesh, frame, camera, look), width / height, fill=0.9)
    with headless_context():
        renderer = Renderer()
        renderer.show(mesh, snapshot.parts["texture"], frame)
        picture = renderer.picture(options.size, camera, look)
    if renderer.fallback_cause:
        print(f"mobs: warning: {FALLBACK_NOTE}\n{plain(renderer.fallback_cause)}", file=sys.stderr)
    try:
        options.output.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(options.output, write_png(picture))
    except OSError as error:
        raise OSError(f'"{options.output}" could not be written: {error.strerror}.') from None
    return 0


def _size(written: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)(?:x(\d+))?", written.lower())
    width, height = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if min(width, height) < 1 or max(width, height) > limits.TEXTURE_SIDE.most:
        raise argparse.ArgumentTypeError(
            f'write a size like 800x600, up to {limits.TEXTURE_SIDE.wording}, not "{written}"'
        )
    return width, height


def _seconds(written: str) -> float:
    try:
        seconds = float(written.replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= 1e9:
        raise argparse.ArgumentTypeError(f'write a time in seconds from 0 on, not "{written}"')
    return seconds


def _signal(written: str) -> tuple[str, float]:
    name, at, time = written.rpartition("@")
    return (name, _seconds(time)) if at else (written, 0.0)
