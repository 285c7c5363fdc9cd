"""Parameters that change nothing."""

from collections.abc import Iterator

from builder_api.core.parameters import Parameter
from preview.batch.check import values
from preview.batch.check.findings import Case, Fault
from preview.batch.check.ledger import Ledger

_MOST_BUILDS = 200  # for one parameter. Those that change nothing are quick, since their operations are remembered.


def idleness(ledger: Ledger, parameter: Parameter) -> Fault | None:
    """After all other cases, since it looks among them for two that differ in this parameter alone."""
    bench, name = ledger.bench, parameter.name
    readers = [part for part in bench.outline.parts if any(name in trial.reads for trial in ledger.cases[part])]
    for part, case, other in _comparisons(ledger, parameter, readers):
        known = bench.known(part, case), bench.known(part, other)
        if known[0] and known[1] and known[0].key != known[1].key:
            return None
    most = bench.builds + _MOST_BUILDS
    for part, case, other in _comparisons(ledger, parameter, readers):
        if bench.builds >= most:
            break
        if len({trials[part].key for _, trials in ledger.trying([(case, [part]), (other, [part])], count=False)}) > 1:
            return None
    why = (
        f"{' and '.join(readers)} read it, but came out the same at every value tried"
        if readers
        else "no part reads it"
    )
    return Fault("unused", f"{name} changes nothing: {why}.", bench.script)


def _comparisons(ledger: Ledger, parameter: Parameter, readers: list[str]) -> Iterator[tuple[str, Case, Case]]:
    """With nothing else changed, and then with the most changed first, since that turns on whatever it waits for."""
    name = parameter.name
    around = [(part, case) for part in readers for trial, case in ledger.cases[part].items() if name in trial.reads]
    probes = values.probes(parameter)
    for part, case in sorted(around, key=lambda it: (bool(it[1]), -len(it[1]))):
        without = {other: value for other, value in case.items() if other != name}
        for value in [case[name], *probes] if name in case else probes:
            yield part, without, {**without, name: value}
