"""What all commands that take a SCRIPT share."""

import argparse
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from builder_api.core.errors import did_you_mean
from builder_api.core.parameters import Value
from builder_api.core.text import plain
from builder_api.formats import PACK_SUFFIX
from builder_api.library import BuildError, MediaLibrary
from builder_api.library.files import is_model
from builder_api.library.media_library import Snapshot
from builder_api.library.presets import preset_values, without
from builder_api.playback.references import doubts
from preview.model.scenario import SUFFIX, Scenario, difference, locate, read_scenario


class UsageError(Exception):
    """The command was given wrongly: exit status 2."""


def add_script_options(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    parser.add_argument(
        "script", metavar="SCRIPT", type=Path, nargs="?" if optional else None, help="a builder script, or a model file"
    )
    add_appearance_options(parser)


def add_appearance_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set", metavar="NAME=VALUE", type=_setting, action="append", default=[], help="set a parameter (repeatable)"
    )
    parser.add_argument("--preset", metavar="NAME", help="start from one of the script's presets")
    parser.add_argument("--media", metavar="DIR", type=Path, help="the media root, if not the one around SCRIPT")


def appearance_from(
    options: argparse.Namespace, library: MediaLibrary, script: str, given: Mapping[str, Value] | None = None
) -> dict[str, Value]:
    """--preset, or else `given`, with --set on top. What the script no longer takes of a preset is a warning."""
    settings: dict[str, Value] = dict(options.set)
    if options.preset is None and not (given and settings):
        return {**(given or {}), **settings}
    parameters = library.outline(script).parameters
    if options.preset is None:
        return without(given or {}, settings, parameters) | settings
    values, complaints = preset_values(library.path_of(script) or options.script, options.preset, parameters, settings)
    for complaint in complaints:
        _print_output(f'{script}: warning: preset "{options.preset}": {complaint}')
    return values


def check_paths(script: Path, media: Path | None) -> None:
    if not script.is_file():
        known = (str(other) for other in script.parent.glob("*") if other.suffix == ".py" or is_model(other))
        problem = (
            "is a folder, not a script." if script.is_dir() else f"does not exist.{did_you_mean(str(script), known)}"
        )
        raise UsageError(f'"{script}" {problem}')
    if media and not media.is_dir():
        raise UsageError(f'--media: "{media}" is not a folder.')


@contextmanager
def opened(options: argparse.Namespace) -> Iterator[tuple[MediaLibrary, str]]:
    check_paths(options.script, options.media)
    if options.script.suffix.lower() == SUFFIX:
        raise UsageError(f'"{options.script}" is not a script. A scenario is for render, replay or the window.')
    if options.script.suffix.lower() == PACK_SUFFIX:
        raise UsageError(f'"{options.script}" is a sprite pack, not a script. The window plays it.')
    library, name = MediaLibrary.for_script(options.script, options.media)
    with library:
        yield library, name


@contextmanager
def opened_scenario(
    path: Path, media: Path | None, *, warn: bool = True
) -> Iterator[tuple[MediaLibrary, str, Scenario]]:
    check_paths(path, media)
    scenario = read_scenario(path)
    library, name = MediaLibrary.for_script(*locate(path, scenario, media))
    with library:
        if warn and (warning := difference(scenario, library, name)):
            _print_output(f"{path}: warning: {warning}")
        yield library, name, scenario


def amount(low: float, high: float) -> Callable[[str], float]:
    """Reads an option that is a number, with a dot or a comma."""

    def read(written: str) -> float:
        with suppress(ValueError):
            if low <= (number := float(written.replace(",", "."))) <= high:
                return number
        raise argparse.ArgumentTypeError(f'write a number from {low:g} to {high:,.0f}, not "{written}"')

    return read


def print_messages(script: str, snapshot: Snapshot) -> None:
    """What the script printed, warnings and errors all go to standard error."""
    _print_output(snapshot.report.printed)
    for status in snapshot.report.status.values():
        if not status.error:
            _print_output(status.printed)
    for warning in doubts(snapshot.parts):
        _print_output(f"{script}: warning: {warning}")
    for error in snapshot.report.errors:
        print_error(error)


def print_error(error: BuildError) -> None:
    _print_output(error.printed)
    _print_output(str(error))
    for line in reversed(error.trace[:-1]):
        _print_output(f"  called from {line.file}:{line.line}: {line.source}")


def _print_output(text: str) -> None:
    if text:
        print(plain(text).removesuffix("\n"), file=sys.stderr)


def _setting(written: str) -> tuple[str, str]:
    name, equals, value = written.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f'write NAME=VALUE, such as width=1.4, not "{written}"')
    return name.strip(), value
