"""List a script's parameters, presets and signals, and what each part uses and costs."""

import argparse
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from builder_api.core.parameters import Parameter, Value, spell
from builder_api.core.text import byte_size, duration, plain
from builder_api.library import PartStatus
from builder_api.library.media_library import Snapshot
from builder_api.library.presets import PresetError, read_presets
from builder_api.script.outline import Outline
from builder_api.script.parts import PARTS, PICTURES
from preview.cli.script_options import add_script_options, appearance_from, opened, print_error, print_messages
from preview.model.preset_shelf import misfits
from preview.model.summaries import summary


def configure(parser: argparse.ArgumentParser) -> None:
    add_script_options(parser)
    parser.add_argument("--json", action="store_true", help="write JSON")


def run(options: argparse.Namespace) -> int:
    with opened(options) as (library, script):
        outline = library.outline(script)
        # The pictures that Mobs would render itself say nothing about the script, and need OpenGL.
        parts = [part for part in PARTS if part in outline.parts or part not in PICTURES]
        snapshot = library.snapshot(script, parts, appearance_from(options, library, script))
    print_messages(script, snapshot)
    presets, has_failed = {}, bool(snapshot.report.errors)
    try:
        presets = {name: misfits(it, outline.parameters) for name, it in read_presets(options.script).items()}
    except PresetError as error:
        print_error(error)
        has_failed = True
    if options.json:
        listed = [{"name": name, "problems": notes} for name, notes in presets.items()]
        print(json.dumps(_as_json(script, outline, snapshot) | {"presets": listed}, indent=2))
    else:
        print(plain("\n".join(_as_text(script, outline, snapshot, presets))))
    return int(has_failed)


def _as_json(script: str, outline: Outline, snapshot: Snapshot) -> dict[str, Any]:
    values = snapshot.report.values

    def parameter(described: Parameter, value: Value) -> dict[str, Any]:
        unused = ("options",) if described.is_numeric else ("low", "high", "soft", "options" * (not described.options))
        facts = {k: v for k, v in msgspec.to_builtins(described).items() if k not in unused} | {"value": value}
        return facts | {"when": described.when and str(described.when), "enabled": described.is_enabled(values)}

    def part(name: str, status: PartStatus) -> dict[str, Any]:
        facts = {"uses": status.uses, "defined": name in outline.parts, "seconds": status.seconds, "bytes": status.size}
        return facts | ({"error": str(status.error)} if status.error else {"summary": summary(snapshot.parts[name])})

    return {
        "script": script,
        "description": snapshot.parts.get("description", ""),
        "parameters": [parameter(p, values[p.name]) for p in outline.parameters],
        "parts": {name: part(name, status) for name, status in snapshot.report.status.items()},
        "signals": list(snapshot.parts.get("triggers", ())),
    }


def _as_text(script: str, outline: Outline, snapshot: Snapshot, presets: Mapping[str, list[str]]) -> Iterator[str]:
    parts, report = snapshot
    yield f"{script}\n{parts.get('description', '')}".strip()
    rows: list[Sequence[str]] = [
        (p.name, p.type, spell(report.values[p.name]), p.allowed, f"{p.help} {when}".strip())
        for p in outline.parameters
        for when in [f"(when {p.when})" if p.when else ""]
    ]
    yield from _table("Parameters", rows)
    if presets:
        yield from _table("Presets", [(name, " ".join(notes)) for name, notes in presets.items()])
    rows = [
        (name, summary(parts[name]) if name in parts else "failed", duration(s.seconds), byte_size(s.size), uses)
        for name, s in report.status.items()
        if name in outline.parts
        for uses in [f"uses {', '.join(s.uses) or 'no parameters'}"]
    ]
    yield from _table("Parts", rows)
    rows = [
        (name, it.kind, it.group or "", f"priority {it.priority}" * bool(it.priority), ", ".join(arguments))
        for name, it in parts.get("triggers", {}).items()
        for arguments in [[f"{each.name}={spell(each.default)}" for each in it.arguments]]
    ]
    yield from _table("Signals", rows)


def _table(heading: str, rows: Sequence[Sequence[str]]) -> Iterator[str]:
    yield f"\n{heading}" + ("" if rows else ": none")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
