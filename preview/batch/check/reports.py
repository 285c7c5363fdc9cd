"""A check's verdicts as text, JSON and JUnit XML."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any
from xml.etree import ElementTree

import msgspec

from builder_api.core.text import counted, plain
from preview.batch.check.commands import command
from preview.batch.check.findings import Coverage, Finding, Options, Status, Verdict
from preview.batch.check.targets import Target

FORMAT = 1
Verdicts = Mapping[Target, Verdict]


def status_of(verdicts: Verdicts) -> Status:
    each = {verdict.status for verdict in verdicts.values()}
    return "failed" if "failed" in each else "incomplete" if "incomplete" in each else "passed"


def headline(verdicts: Verdicts) -> str:
    """Such as: 15 scripts: 13 passed, 2 failed, 1 warning."""
    counts = Counter(verdict.status for verdict in verdicts.values())
    cut_short = sum(bool(verdict.cut_short) for verdict in verdicts.values())
    warnings = sum(len(verdict.findings) - len(verdict.failures) for verdict in verdicts.values())
    tallies = {"passed": counts["passed"], "failed": counts["failed"], "incomplete": cut_short}
    words = [f"{count:,} {word}" for word, count in tallies.items() if count]
    return f"{counted(len(verdicts), 'script')}: {', '.join(words + [counted(warnings, 'warning')] * bool(warnings))}"


def total(verdicts: Verdicts) -> Coverage:
    each = [vars(verdict.coverage) for verdict in verdicts.values()]
    return Coverage(**{name: sum(coverage[name] for coverage in each) for name in asdict(Coverage())})


def covered(coverage: Coverage) -> str:
    if not coverage.builds and not coverage.drawn:
        return "nothing was built"
    some = f"{coverage.pairs:,} of " * (coverage.pairs < coverage.possible_pairs)
    cases = {
        "defaults": True,
        counted(coverage.presets, "preset"): coverage.presets,
        counted(coverage.extremes, "extreme"): coverage.extremes,
        some + counted(coverage.possible_pairs, "pair"): coverage.possible_pairs,
        f"{coverage.random:,} random": coverage.random,
    }
    work = f"{counted(coverage.builds, 'build')}, {coverage.skipped:,} skipped as identical, {coverage.drawn:,} drawn"
    return f"{', '.join(words for words, count in cases.items() if count)}; {work}"


def script_text(target: Target, verdict: Verdict, options: Options) -> str:
    lines = [f"{verdict.status:11}{_one_line(str(target.path))}", f"{'':11}{covered(verdict.coverage)}"]
    if verdict.cut_short:
        lines.append(f"{'':11}incomplete: {_one_line(verdict.cut_short)}")
    for finding in verdict.findings:
        lines += ["", *(f"  {line}" for line in _finding_lines(target, finding, options))]
    return "\n".join(lines + [""] * bool(verdict.findings))


def as_json(verdicts: Verdicts, options: Options) -> str:
    def finding(target: Target, found: Finding) -> dict[str, Any]:
        facts = {name: value for name, value in found.fault._asdict().items() if name != "cause"}
        severity = "error" if found.fault.is_failure else "warning"
        return {"severity": severity, **facts, "settings": found.settings, "command": command(target, found, options)}

    scripts = [
        {
            "path": str(target.path),
            "script": target.name,
            "status": verdict.status,
            "incomplete": verdict.cut_short or None,
            "seconds": round(verdict.seconds, 3),
            "coverage": asdict(verdict.coverage),
            "findings": [finding(target, found) for found in verdict.findings],
        }
        for target, verdict in verdicts.items()
    ]
    whole: dict[str, Any] = {
        "format": FORMAT,
        "status": status_of(verdicts),
        "complete": not any(it["incomplete"] for it in scripts),
    }
    whole |= {"options": asdict(options), "coverage": asdict(total(verdicts)), "scripts": scripts}
    return json.dumps(whole, indent=2, default=msgspec.to_builtins)


def as_junit(verdicts: Verdicts, options: Options) -> bytes:
    """A test case for each script. One that is incomplete has an error, so that no server takes it for a pass."""

    def add(parent: ElementTree.Element, tag: str, text: str = "", **facts: object) -> ElementTree.Element:
        element = ElementTree.SubElement(parent, tag, {name: _xml(str(value)) for name, value in facts.items()})
        element.text = _xml(text)
        return element

    counts = Counter(verdict.status for verdict in verdicts.values())
    suites, seconds = ElementTree.Element("testsuites"), sum(verdict.seconds for verdict in verdicts.values())
    tallies = {"tests": len(verdicts), "failures": counts["failed"], "errors": counts["incomplete"], "skipped": 0}
    suite = add(suites, "testsuite", "", name="mobs check", **tallies, time=f"{seconds:.3f}")
    for target, verdict in verdicts.items():
        case = add(suite, "testcase", classname="mobs.check", name=target.path, time=f"{verdict.seconds:.3f}")
        if failures := verdict.failures:
            text = "\n\n".join("\n".join(_finding_lines(target, failure, options)) for failure in failures)
            first, more = failures[0].fault, f" (and {len(failures) - 1} more)" * (len(failures) > 1)
            add(case, "failure", text, type=first.kind, message=f"{first.place}: {first.message}{more}")
        elif verdict.cut_short:
            add(case, "error", type="incomplete", message=f"incomplete: {verdict.cut_short}")
        add(case, "system-out", script_text(target, verdict, options))
    ElementTree.indent(suites)
    return bytes(ElementTree.tostring(suites, "utf-8", xml_declaration=True)) + b"\n"


def _finding_lines(target: Target, finding: Finding, options: Options) -> Iterator[str]:
    fault = finding.fault
    yield _one_line(f"{fault.place}: {'' if fault.is_failure else 'warning: '}{fault.message}")
    for line in reversed(fault.trace[:-1]):
        yield "  " + _one_line(f"called from {line.file}:{line.line}: {line.source}")
    if where := " ".join(filter(None, [fault.part and f"in {fault.part}", finding.when])):
        yield "  " + _one_line(where)
    if shown_by := command(target, finding, options):
        yield "  " + plain(shown_by)


def _one_line(text: str) -> str:
    """So that no script's text can pass for a line of the report."""
    return plain(text).replace("\n", "\\n")


def _xml(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", plain(text))
