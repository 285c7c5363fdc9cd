"""The work on one script at one appearance. It writes nothing, so it can run on any machine."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import builder_api
from builder_api.core.errors import BuildError, ScriptError
from builder_api.core.keys import bytes_key
from builder_api.core.parameters import accepted, resolve
from builder_api.formats import PACK_SUFFIX
from builder_api.library import MediaLibrary
from builder_api.library.files import FileName
from builder_api.library.report import Report

Inputs: TypeAlias = tuple[tuple[FileName, str], ...]
"""Each file, listing or absence that a build read, with the key of what it found."""

PACK, GLB, ICON = PACK_SUFFIX, ".glb", ".png"
PARTS_OF = {PACK: ("sprite",), GLB: ("mesh", "texture", "animations"), ICON: ("icon",)}


class Order(NamedTuple):
    script: str
    preset: dict[str, object]
    """As it is stored, so perhaps with values that the script does not take."""
    suffixes: tuple[str, ...]
    maker: str
    """The `maker_key` of whoever ordered it."""


class Product(NamedTuple):
    data: bytes | None
    """None if the object has nothing for this kind of file."""
    inputs: Inputs
    notes: tuple[str, ...]


@cache
def maker_key() -> str:
    """Changes with the code that makes outputs, but not from one machine to the next."""
    package, here = Path(builder_api.__file__).parent, Path(__file__)
    found = (path for path in package.rglob("*") if path.suffix in (".py", ".glsl"))
    sources = [*sorted(found, key=Path.as_posix), here, here.parents[2] / "model/export.py"]
    return bytes_key(*(path.read_bytes().replace(b"\r\n", b"\n") for path in sources))


def make(library: MediaLibrary, order: Order) -> dict[str, Product | BuildError]:
    """By suffix. A part that fails stops only the files that hold it."""
    if order.maker != maker_key():
        raise BuildError("A worker has another version of Mobs. Install the same on every machine.", order.script)
    parameters = library.outline(order.script).parameters
    needed = [part for suffix in order.suffixes for part in PARTS_OF[suffix]]
    parts, report = library.snapshot(order.script, needed, accepted(parameters, order.preset))
    if report.outline and report.outline.parameters != parameters:
        raise BuildError("It was changed while it was being baked. Bake again.", order.script)
    complaints = tuple(map(str, resolve(parameters, order.preset)[1]))
    products: dict[str, Product | BuildError] = {}
    for suffix in order.suffixes:
        errors = [*(report.status[part].error for part in PARTS_OF[suffix]), *report.mistakes * (suffix == GLB)]
        if error := next(filter(None, errors), None):
            products[suffix] = error
            continue
        try:
            data, notes = _encoded(order.script, suffix, parts, report)
            products[suffix] = Product(data, tuple(report.inputs.items()), (*complaints, *notes))
        except ScriptError as refusal:
            products[suffix] = BuildError(f"It cannot be written as {suffix}. {refusal}", order.script)
    return products


def _encoded(script: str, suffix: str, parts: dict[str, Any], report: Report) -> tuple[bytes | None, list[str]]:
    # A bake with nothing to do need not load the writers.
    from builder_api.formats.outgoing import Written
    from preview.model.export import drawing_notes, fill

    if suffix == GLB and not len(parts["mesh"].triangles):
        return None, ["It has no triangles, so it gets no GLB."]
    written = Written(Path(script).stem)
    fill(written, suffix, {part: parts[part] for part in PARTS_OF[suffix]})
    return written.main, [*written.losses, *drawing_notes(report, PARTS_OF[suffix])]
