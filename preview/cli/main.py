"""The `mobs` command."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from preview.loading import loading

COMMANDS = {
    "new": "write a commented starter script",
    "info": "list a script's parameters, parts and signals",
    "render": "draw a script or a scenario to a PNG, GIF or WebP",
    "replay": "run saved scenarios, and compare them with their recordings",
    "export": "write a script's object as GLB, OBJ or PNG",
    "check": "find the settings that break scripts",
    "bake": "make sprite packs for whatever has changed",
}


def main(arguments: Sequence[str] | None = None) -> int:
    # Before numpy loads: its threads only spin on arrays of our sizes, and take a core from the renderer.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # PyOpenGL still checks for errors, but need not load all of OpenGL 4.6 (0.1 s) to word them.
    os.environ.setdefault("PYOPENGL_ERROR_DEBUG_OUTPUT", "0")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    name = words.pop(0) if words and words[0] in COMMANDS else None
    with loading():
        from builder_api.core.errors import did_you_mean
        from builder_api.core.text import plain
        from builder_api.core.version import __version__
        from builder_api.library import AppearanceError, BuildError
        from builder_api.render.gl import GraphicsError
        from preview.cli.script_options import UsageError, print_error
        from preview.model.scenario import ScenarioError

        command = importlib.import_module(f"preview.cli.{name or 'window'}")
    listing = "\n".join(f"  mobs {other:8}{summary}" for other, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog=f"mobs {name}" if name else "mobs",
        description=command.__doc__,
        epilog=None if name else f"other commands, each with its own --help:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"mobs {__version__}")
    command.configure(parser)
    try:
        is_bare_word = name is None and words and words[0].isalpha() and not Path(words[0]).exists()
        if is_bare_word and (hint := did_you_mean(words[0], COMMANDS)):
            raise UsageError(f'"{words[0]}" is neither a script nor a command.{hint}')
        return int(command.run(parser.parse_args(words)))
    except (UsageError, AppearanceError) as error:
        print(plain(f"{parser.prog}: {error}"), file=sys.stderr)
        return 2
    except BuildError as error:
        print_error(error)
    except BrokenPipeError:  # as in `mobs info | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (GraphicsError, OSError, ScenarioError) as error:
        print(plain(f"{parser.prog}: {error}"), file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1
