"""Times how long each sample takes to rebuild after a change of one parameter, and exits 1 if a target is missed.

Each time is that of all parts but the icon and the sprite, through MediaLibrary, for an appearance that is new. A
parameter is one of shape if the mesh reads it, and else one of surface. One that nothing reads by default is timed
with every toggle on.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from builder_api.core.parameters import Parameter, Value
from builder_api.library import MediaLibrary
from builder_api.script.parts import PARTS, PICTURES

MEDIA = Path(__file__).parents[1] / "media"
TARGETS = {"surface": 50, "shape": 200}
_BUILT = [part for part in PARTS if part not in PICTURES]
_TRIES = 7


def new_values(parameter: Parameter) -> list[Value]:
    chance = random.Random(parameter.name)
    match parameter.type:
        case "slider":
            return [chance.uniform(parameter.low, parameter.high) for _ in range(_TRIES)]
        case "color" | "text":
            return [f"#{chance.getrandbits(24):06x}" for _ in range(_TRIES)]
        case "integer" | "seed":
            span = range(int(parameter.low), int(parameter.high) + 1)
            options: list[Value] = list(chance.sample(span, min(len(span), _TRIES)))
        case _:
            options = list(parameter.options or (False, True))
    return [option for option in options if option != parameter.default][:_TRIES]


def nudged(parameters: Sequence[Parameter], turn: int) -> dict[str, Value]:
    """Every colour anew, and each slider that is off its lower end a little nearer to that."""
    colors = {it.name: new_values(it)[turn] for it in parameters if it.type == "color"}
    sliders = (it for it in parameters if it.type == "slider")
    return colors | {it.name: it.low + (float(it.default) - it.low) * (1 - 0.003 * turn) for it in sliders}


def medians(library: MediaLibrary, script: str) -> Iterator[tuple[str, str, float]]:
    """Each parameter's kind, name and milliseconds."""
    parameters = library.outline(script).parameters
    in_use = {name for status in library.snapshot(script, _BUILT).report.status.values() for name in status.uses}
    all_on = {parameter.name: True for parameter in parameters if parameter.type == "toggle"}
    for parameter in parameters:
        times, kind, base = list[float](), "surface", {} if parameter.name in in_use else all_on
        values, others = new_values(parameter), dict[str, Value](base)
        for turn in range(_TRIES):
            if turn >= len(values):  # it has no new value left, so it is changed again on a slightly new object
                others |= nudged(parameters, turn)
            library.snapshot(script, _BUILT, others)
            began = time.perf_counter()
            report = library.snapshot(script, _BUILT, {**others, parameter.name: values[turn % len(values)]}).report
            took = 1000 * (time.perf_counter() - began)
            if not times or all(it.state == "built" for it in report.status.values() if parameter.name in it.uses):
                times.append(took)
            if report.errors:
                raise report.errors[0]
            kind = "shape" if parameter.name in report.status["mesh"].uses else kind
        yield kind, parameter.name, statistics.median(times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="time only what has one of these in its name")
    parser.add_argument("--each", action="store_true", help="list every parameter")
    options, scripts, missed = parser.parse_args(), MEDIA / "media_objects", False
    names = sorted(path.relative_to(scripts).as_posix() for path in scripts.rglob("*.py") if path.parent.name != "lib")
    print("| Sample | Triangles | Surface: median, slowest (ms) | Shape: median, slowest (ms) |\n" + "| --- " * 4 + "|")
    for name in (name for name in names if not options.words or any(word in name for word in options.words)):
        with tempfile.TemporaryDirectory() as cache, MediaLibrary(MEDIA, cache) as library:
            cells, found = [f"{len(library.build(name, 'mesh').triangles):,}"], list(medians(library, name))
        for kind, target in TARGETS.items():
            times = {parameter: it for its_kind, parameter, it in found if its_kind == kind}
            worst = max(times, key=times.__getitem__, default="")
            is_missed = bool(times) and times[worst] >= target
            missed |= is_missed
            figures = times and f"{statistics.median(times.values()):.0f}, {times[worst]:.0f} (`{worst}`)"
            cells.append(f"{figures or ''}{' MISSED' * is_missed}")
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
        if options.each:
            print(*(f"{parameter} {it:.0f}" for _, parameter, it in found), sep=", ")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
