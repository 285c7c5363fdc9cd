"""Make a sprite pack for each script, preset and bare model of a media root, redoing only what has changed.

It exits 1 if anything failed, and deletes nothing that it did not write.
"""

import argparse
from pathlib import Path

from builder_api.core import limits
from builder_api.core.text import plain
from builder_api.library.files import SCRIPTS_FOLDER, absolute
from preview.batch.bake.bakery import Settings, bake
from preview.batch.bake.orders import GLB, ICON, PACK
from preview.cli.script_options import UsageError, amount


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("root", metavar="MEDIA_ROOT", type=Path, help=f"the folder that holds {SCRIPTS_FOLDER}/")
    add("-o", "--output", metavar="DIR", type=Path, required=True, help="the folder to bake into")
    add("--glb", action="store_true", help="also write each object as GLB")
    add("--icons", action="store_true", help="also write each object's icon as PNG")
    add("--force", action="store_true", help="build everything again, changed or not")
    add(
        "--timeout",
        metavar="SECONDS",
        type=amount(0.1, 86_400),
        default=limits.BUILD_SECONDS,
        help="the limit on building one part (default: %(default)g)",
    )
    add("-j", "--jobs", metavar="N", type=amount(1, 1024), help="how many objects at once (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="build on a Dask cluster, such as tcp://HOST:8786")


def run(options: argparse.Namespace) -> int:
    _check_folders(options.root, options.output)
    suffixes = [PACK, *[GLB] * options.glb, *[ICON] * options.icons]
    threads = options.jobs and int(options.jobs)
    settings = Settings(suffixes, options.force, options.timeout, options.scheduler, threads)
    tally = bake(options.root, options.output, settings)
    counts = [f"{len(files):,} {word}" for word, files in vars(tally).items() if files or word == "baked"]
    print(plain(f"{options.output}: {', '.join(counts)}"))
    return int(bool(tally.failed))


def _check_folders(root: Path, output: Path) -> None:
    if not root.is_dir():
        raise UsageError(f'"{root}" {"is not a folder" if root.exists() else "does not exist"}.')
    if not (scripts := root / SCRIPTS_FOLDER).is_dir():
        near = (*absolute(root).parents, absolute(root) / "media")
        hint = next((f' Did you mean "{it}"?' for it in near if (it / SCRIPTS_FOLDER).is_dir()), "")
        raise UsageError(f'"{root}" is not a media root: it has no {SCRIPTS_FOLDER}/.{hint}')
    if output.exists() and not output.is_dir():
        raise UsageError(f'-o: "{output}" is a file, not a folder.')
    if output.resolve().is_relative_to(scripts.resolve()):
        raise UsageError(f'-o: "{output}" is inside {SCRIPTS_FOLDER}/, where what is baked would be taken for models.')
