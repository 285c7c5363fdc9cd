"""Run saved scenarios with no display, and compare their traces and pictures with those recorded.

It exits 1 if anything has changed, and writes the differences to a folder beside the file.
"""

import argparse
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import structs

from builder_api.core.atomic import write_atomically
from builder_api.core.errors import ScriptError
from builder_api.core.text import counted, plain
from builder_api.library import BuildError
from builder_api.render.headless import headless_context
from builder_api.render.renderer import Renderer
from preview.batch.replay import Difference, differences, recorded
from preview.batch.stage import FailedError, Stage
from preview.cli.script_options import amount, check_paths, opened_scenario, print_error, print_messages
from preview.model.scenario import ScenarioError, script_hash, write_scenario


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", metavar="FILE", type=Path, nargs="+", help="a scenario, as the window saves it")
    add("--update", action="store_true", help="record the trace and the pictures anew")
    add("--media", metavar="DIR", type=Path, help="the media root, if it is not where the scenario expects it")
    add("--tolerance", metavar="N", type=amount(0, 1000), default=1.0, help="how much pictures may differ (default: 1)")
    add("-o", "--output", metavar="DIR", type=Path, help="where the folders of differences go")


def run(options: argparse.Namespace) -> int:
    for path in options.files:
        check_paths(path, options.media)
    failures = 0
    with headless_context():
        renderer = Renderer()
        for path in options.files:
            try:
                failures += not _replay(path, options, renderer)
                continue
            except BuildError as error:
                print_error(error)
            except ScenarioError as error:
                print(plain(str(error)), file=sys.stderr)
            except ScriptError as error:
                print(plain(f'"{path}" is damaged. {error}'), file=sys.stderr)
            except FailedError:
                pass
            print(plain(f"{path}: failed"))
            failures += 1
    return int(failures > 0)


def _replay(path: Path, options: argparse.Namespace, renderer: Renderer) -> bool:
    with opened_scenario(path, options.media, warn=not options.update) as (library, script, before):
        is_recorded = before.trace is not None and before.frames and all(shot.png for shot in before.frames)
        if not (is_recorded or options.update):
            raise ScenarioError(f'"{path}" has not been recorded yet. Run mobs replay --update on it.')
        now = recorded(Stage(library, script, before, partial(print_messages, script)), renderer)
        now = structs.replace(now, script_hash=script_hash(library, script))
    if options.update:
        write_scenario(path, now)
    found = [] if options.update else differences(before, now, options.tolerance)
    folder = (options.output or path.parent) / f"{path.stem}.differences"
    _write(found, folder)
    extent = f"{counted(len(now.trace or []), 'line')} of trace and {counted(len(now.frames), 'picture')}"
    verdict = f"recorded {extent}" if options.update else f"changed; see {folder}" if found else f"the same in {extent}"
    print(plain("\n".join([f"{path}: {verdict}", *(difference.summary for difference in found)])))
    return not found


def _write(found: list[Difference], folder: Path) -> None:
    """Those of an earlier run go, so that the folder always tells of the last."""
    for old in (*folder.glob("trace.diff"), *folder.glob("frame-*.png")):
        old.unlink()
    for difference in found:
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / difference.file, difference.content)
    with suppress(OSError):
        folder.rmdir()
