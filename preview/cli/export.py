"""Write a script's object as GLB or OBJ, its pictures, sprite sheets or sprite pack, its sounds, or its creature."""

import argparse
import sys
from pathlib import Path

from builder_api.core.text import plain
from preview.cli.script_options import UsageError, add_script_options, appearance_from, opened, print_messages
from preview.model.export import FORMATS, ExportError, export, parts_for


def configure(parser: argparse.ArgumentParser) -> None:
    add_script_options(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", type=Path, required=True, help=f"the file to write: {', '.join(FORMATS)}")
    add("--part", metavar="PART", help="for PNG: texture (the default), icon or sprite; for GLB without clips: mesh")
    add("--sound", metavar="NAME", help="for WAV and OGG: write only this sound")


def run(options: argparse.Namespace) -> int:
    try:
        parts = parts_for(options.output, options.part, options.sound)
    except ExportError as error:
        raise UsageError(str(error)) from None
    with opened(options) as (library, script):
        appearance = appearance_from(options, library, script)
        snapshot = library.snapshot(script, parts, appearance)
        print_messages(script, snapshot)
        if snapshot.report.errors:
            return 1
        try:
            losses = export(library, script, appearance, options.output, options.part, options.sound)
        except ExportError as error:
            print(plain(f"mobs export: {error}"), file=sys.stderr)
            return 1
    for sentence in losses:
        print(plain(f"{options.output}: note: {sentence}"), file=sys.stderr)
    return 0
