"""`mobs render --crowd` and `--grid`."""

import argparse
import shlex
import sys
from collections.abc import Callable

from builder_api.core.parameters import spell
from builder_api.core.text import counted, plain
from builder_api.render.look import Look
from builder_api.values.texture import Texture
from preview.cli.script_options import UsageError, amount, appearance_from, opened, print_error
from preview.model.lineup import MOST_IN_A_CROWD, MOST_STEPS, USUAL_COUNT, USUAL_STEPS, Crowd, Grid, Plan
from preview.model.portraits import USUAL_VIEW

_SMALLEST_SIDE = 200


def configure(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("crowds and grids")
    add, choose = group.add_argument, group.add_mutually_exclusive_group().add_argument
    members, steps = _whole(1, MOST_IN_A_CROWD), _whole(2, MOST_STEPS)
    rolled = f"N random variations, rolled from --seed (default: {USUAL_COUNT})"
    choose("--crowd", metavar="N", type=members, nargs="?", const=USUAL_COUNT, help=rolled)
    choose("--grid", metavar="NAME", nargs="+", help="one parameter across, and perhaps a second one down")
    add("--lock", metavar="NAME", action="append", default=[], help="do not roll it (repeatable); --set locks too")
    add("--steps", metavar="N", type=steps, help=f"along each side of a grid (default: {USUAL_STEPS})")
    add("--own-scale", action="store_true", help="let each variation fill its cell, whatever its size")


def plan_from(options: argparse.Namespace, look: Look) -> Plan | None:
    if options.lock and not options.crowd:
        raise UsageError("--lock is for --crowd.")
    if options.steps and not options.grid:
        raise UsageError("--steps is for --grid.")
    if not (options.crowd or options.grid):
        if options.own_scale:
            raise UsageError("--own-scale is for --crowd or --grid.")
        return None
    if options.output.suffix.lower() != ".png":
        raise UsageError("A crowd or a grid needs a file that ends in .png.")
    if look != Look() or options.sent or options.time is not None:
        raise UsageError("A crowd or a grid is drawn at rest and in the usual look. Of those options it takes --view.")
    if options.size and min(options.size) < _SMALLEST_SIDE:
        raise UsageError(f"A crowd or a grid needs a --size of at least {_SMALLEST_SIDE}x{_SMALLEST_SIDE}.")
    if options.crowd:
        locked = (*options.lock, *(name for name, _ in options.set))
        return Crowd(int(options.seed or 0), options.crowd, locked)
    if len(options.grid) > 2:
        raise UsageError(f"--grid takes one parameter or two, not {len(options.grid)}.")
    across, *down = options.grid
    return Grid(across, down[0] if down else None, options.steps or USUAL_STEPS)


def draw(options: argparse.Namespace, plan: Plan) -> tuple[Texture, bool]:
    """The picture, and whether any cell failed."""
    from preview.batch.sheet import make_sheet

    view = USUAL_VIEW if options.view in (None, "perspective") else USUAL_VIEW.with_view(options.view)
    with opened(options) as (library, script):
        appearance = appearance_from(options, library, script)
        defaults = library.builder(script).values
        library.builder(script, appearance)  # refuses a value that the script does not take
        picture, lineup, failures = make_sheet(
            library, script, plan, appearance, view, size=options.size, one_scale=not options.own_scale
        )
    if lineup.warning:
        print(plain(f"{script}: warning: {lineup.warning}"), file=sys.stderr)
    for cause in dict.fromkeys(str(error) for _, error in failures):
        number, error = (alike := [it for it in failures if str(it[1]) == cause])[0]
        changed = (f"{name}={spell(it)}" for name, it in lineup.cells[number].items() if it != defaults[name])
        settings = shlex.join(word for it in changed for word in ("--set", it)) or "the defaults"
        print_error(error)
        print(plain(f"  in {counted(len(alike), 'cell')}, first in number {number + 1}: {settings}"), file=sys.stderr)
    return picture, bool(failures)


def _whole(low: int, high: int) -> Callable[[str], int]:
    def read(written: str) -> int:
        if not (number := amount(low, high)(written)).is_integer():
            raise argparse.ArgumentTypeError(f'write a whole number, not "{written}"')
        return int(number)

    return read
