"""From settings that show a fault to the plainest that still do."""

from bisect import bisect_left
from collections.abc import Callable, Iterable

from builder_api.core.parameters import Parameter
from preview.batch.check.findings import Case
from preview.batch.check.values import way_back


def fewest(case: Case, shows: Callable[[Case], bool]) -> Case:
    """No one change can be taken from the result. Large groups are dropped first, so that many cost few builds."""
    size = len(case)
    while size:
        names, before = list(case), len(case)
        for start in range(0, len(names), size):
            dropped = set(names[start : start + size])
            if shows(smaller := {name: value for name, value in case.items() if name not in dropped}):
                case = smaller
        size = min((size + 1) // 2, len(case)) if size > 1 or len(case) < before else 0
    return case


def mildest(case: Case, parameters: Iterable[Parameter], shows: Callable[[Case], bool]) -> Case:
    """With each number moved, in round steps, as near to its default as still shows it."""
    for parameter in parameters:
        if parameter.name in case:
            milder = [{**case, parameter.name: value} for value in way_back(parameter, case[parameter.name])]
            # The nearest step is tried first, since many faults need the very extreme.
            if milder and shows(milder[-1]):
                case = milder[bisect_left(milder, True, hi=len(milder) - 1, key=shows)]
    return case
