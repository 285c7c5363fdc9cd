"""Write a commented starter script."""

import argparse
from pathlib import Path

from preview.cli.script_options import UsageError
from preview.model.bundled import write_starter


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="the new script, such as media_objects/items/lamp.py")


def run(options: argparse.Namespace) -> int:
    if Path(options.path).is_dir() or options.path.endswith(("/", "\\")):
        raise UsageError(f'"{options.path}" is a folder. Name the script too, as in {Path(options.path, "lamp.py")}')
    try:
        path = write_starter(Path(options.path))
    except FileExistsError as error:
        raise UsageError(f'"{error.filename}" exists already, and is left as it is. Choose another name.') from None
    print(f'Wrote {path}. Open it with: mobs "{path}"')
    return 0
