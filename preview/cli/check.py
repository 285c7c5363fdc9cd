"""Build every part of every script at its defaults, its presets, each extreme and choice, all pairs of those, and some
random settings. Each failure is reduced to the fewest changed parameters, and given with a command that shows it.

It exits 1 if anything failed, or if the check is incomplete. Warnings alone do not fail it.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path

from tqdm import tqdm

from builder_api.core.atomic import write_atomically
from builder_api.core.parameters import LARGEST_SEED
from builder_api.library.files import is_model
from preview.batch.check import reports
from preview.batch.check.findings import Options, Verdict
from preview.batch.check.running import Check
from preview.batch.check.targets import Target, find_targets
from preview.cli.script_options import UsageError, add_appearance_options, amount, check_paths

_TERMINAL = Path("-")


def configure(parser: argparse.ArgumentParser) -> None:
    def number(flag: str, metavar: str, read: Callable[[str], float], meaning: str) -> None:
        usual = getattr(Options(), flag.removeprefix("--").replace("-", "_"))
        add(flag, metavar=metavar, type=read, default=usual, help=f"{meaning} (default: %(default)g)")

    add = parser.add_argument
    add("paths", metavar="PATH", type=Path, nargs="+", help="a media root, a folder of scripts, a script or a model")
    add("--json", action="store_true", help="write JSON in place of text")
    add("--junit", metavar="FILE", type=Path, nargs="?", const=_TERMINAL, help="write JUnit XML, to FILE if given")
    add_appearance_options(parser)

    add = parser.add_argument_group(
        "what is tried", "With one script, --set and --preset hold values fixed."
    ).add_argument
    add("--once", action="store_true", help="vary nothing")
    number("--random", "N", _whole(0, 1_000_000), "how many random settings for each script")
    number("--seed", "N", _whole(0, LARGEST_SEED), "of the random settings")
    pairs = "build pairs one by one (plain), many at once (packed), or one by one where that is cheap (the default)"
    add("--pairs", choices=("auto", "plain", "packed"), default="auto", help=pairs)
    add("--no-draw", dest="draw", action="store_false", help="draw no icons or sprites, and so need no OpenGL")

    add = parser.add_argument_group("budgets").add_argument
    number("--max-triangles", "N", _whole(0, 10**9), "in a mesh")
    number("--max-texture-mb", "MB", amount(0, 10**6), "of a script's textures, at 4 bytes a pixel")
    number("--max-seconds", "SECONDS", amount(0, 86_400), "of processor time, to build one part")
    number("--timeout", "SECONDS", amount(0.1, 86_400), "after which a build is taken for endless")

    add = parser.add_argument_group("running").add_argument
    add("--time-limit", metavar="SECONDS", type=amount(0, 10**7), default=float("inf"), help="for the whole check")
    add("-j", "--jobs", metavar="N", type=_whole(1, 1024), help="how many builds at once (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="build on a Dask cluster, such as tcp://HOST:8786")


def run(given: argparse.Namespace) -> int:
    targets = _targets(given)
    _check_outputs(given)
    given.held = dict(given.set)
    options = Options(**{field.name: getattr(given, field.name) for field in fields(Options)})
    check = Check(targets, options, time_limit=given.time_limit, cores=given.jobs, scheduler=given.scheduler)
    is_text = not given.json and given.junit != _TERMINAL
    found: dict[Target, Verdict] = {}
    form = "{percentage:3.0f}%|{bar}| {desc} [{elapsed}]"
    with tqdm(total=1, bar_format=form, leave=False, dynamic_ncols=True, miniters=0, disable=None) as bar:

        def tick() -> None:
            bar.set_description_str(f"{len(found):,} of {len(targets):,} scripts", refresh=False)
            bar.update(check.share - bar.n)

        for target, verdict in check.verdicts(tick):
            found[target] = verdict
            if is_text:
                bar.write(reports.script_text(target, verdict, options), sys.stdout)
                sys.stdout.flush()
    verdicts = {target: found[target] for target in targets}
    if is_text:
        print(f"\n{reports.headline(verdicts)}")
        if len(verdicts) > 1:
            print(f"In all: {reports.covered(reports.total(verdicts))}")
    if given.json:
        print(reports.as_json(verdicts, options))
    if given.junit == _TERMINAL:
        sys.stdout.buffer.write(reports.as_junit(verdicts, options))
    elif given.junit:
        write_atomically(given.junit, reports.as_junit(verdicts, options))
    return int(reports.status_of(verdicts) != "passed")


def _targets(given: argparse.Namespace) -> list[Target]:
    if given.media and not given.media.is_dir():
        raise UsageError(f'--media: "{given.media}" is not a folder.')
    for path in (path for path in given.paths if not path.is_dir()):
        check_paths(path, None)
        if path.suffix.lower() != ".py" and not is_model(path):
            raise UsageError(f'"{path}" is neither a script nor a model.')
    if not (targets := find_targets(given.paths, given.media)):
        paths = ", ".join(f'"{path}"' for path in given.paths)
        raise UsageError(f"There is no script to check in {paths}. Modules are checked by the scripts that use them.")
    if len(targets) > 1 and (given.set or given.preset is not None):
        raise UsageError(f"--set and --preset are for one script, but there are {len(targets):,}.")
    return targets


def _check_outputs(given: argparse.Namespace) -> None:
    """Before the work, so that none is lost."""
    if given.junit == _TERMINAL and given.json:
        raise UsageError("--json and --junit cannot both be printed. Give --junit a file.")
    if given.junit in (None, _TERMINAL):
        return
    # `--junit a.py b.py` must not write over a script.
    if given.junit.suffix.lower() != ".xml":
        raise UsageError(f'--junit: "{given.junit}" does not end in .xml. To print the XML, put --junit last.')
    if given.junit.is_dir():
        raise UsageError(f'--junit: "{given.junit}" is a folder.')
    given.junit.parent.mkdir(parents=True, exist_ok=True)


def _whole(low: int, high: int) -> Callable[[str], int]:
    def read(written: str) -> int:
        if written.isdecimal() and low <= int(written) <= high:
            return int(written)
        raise argparse.ArgumentTypeError(f'write a whole number from {low} to {high:,}, not "{written}"')

    return read
