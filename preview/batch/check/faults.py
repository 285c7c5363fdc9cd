"""What is wrong with a built part, or between several."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from msgspec import Struct, structs

from builder_api.core.errors import BuildError, TraceLine, did_you_mean
from builder_api.core.keys import content_key
from builder_api.library.result import Result
from builder_api.playback import references
from builder_api.values.mesh import Mesh
from builder_api.values.picture_settings import PictureSettings
from builder_api.values.texture import Texture
from preview.batch.check.findings import Fault, Kind, Options

RELATED = ("mesh", "texture", "animations", "sounds", "particles", "triggers", "sprite")
"""The parts that name things in each other."""

_VARYING = re.compile(r"""-?\d[\d.,]*(e[+-]?\d+)?|"[^"]*"|'[^']*'""")
_EXCEPTION = re.compile(r"\w+(Error|Exception)\b")
_WARNING = re.compile(r"^(.+?\.py)(?::(\d{1,9}))?: warning: (.+)$", re.MULTILINE)


def of_error(error: BuildError, kind: Kind | None = None) -> Fault:
    """One line that raises one sort of exception is one cause, whatever values its message quotes."""
    kind = kind or ("nan" if re.search(r"\bNaN\b|\bis infinite\b", error.message) else "error")
    sort = _EXCEPTION.match(error.message)
    cause = f"{error.place} {sort[0] if sort and error.line else _gist(error.message)}"
    cause = "endless" if kind == "timeout" else cause  # a loop is stopped on any of its lines
    return Fault(kind, error.message, error.file, error.line, error.part, cause, error.trace, error.printed)


def in_part(script: str, part: str, result: Result, options: Options, *, is_own: bool) -> Iterator[Fault]:
    """Of a part that was built. It `is_own` if the script has a function for it."""

    def fault(kind: Kind, message: str) -> Fault:
        return _at(script, result.record.source, kind, message, part, f"{part} {_gist(message)}")

    value = result.value
    if isinstance(value, Mesh) and is_own:
        if not len(value.triangles):
            yield fault("empty", "The mesh is empty: it has no triangles.")
        elif np.count_nonzero(np.subtract(*value.bounds)) < 2:
            yield fault("empty", "The mesh is empty: all of it lies on one point or line.")
        if (count := len(value.triangles)) > options.max_triangles:
            yield fault("triangles", f"The mesh has {count:,} triangles, but the budget is {options.max_triangles:,}.")
    if part in ("texture", "particles") and (size := _texture_mb(value, options)) > options.max_texture_mb:
        message = f"Its textures take {size:,.3g} MB, but the budget is {options.max_texture_mb:g} MB."
        yield fault("texture-memory", message)
    if (seconds := result.record.processor_seconds) > options.max_seconds and is_own:
        message = f"It took {seconds:.3g} s of processor time, but the budget is {options.max_seconds:g} s."
        yield fault("build-time", message)
    yield from _warnings(result, part)


def in_outline(script: str, result: Result) -> Iterator[Fault]:
    if not result.value.parts:
        yield Fault("warning", "It has no parts: no function is called mesh, texture or the like.", script)
    yield from _warnings(result, None)


def between(script: str, parts: Mapping[str, Any], sources: Mapping[str, tuple[TraceLine, ...]]) -> Iterator[Fault]:
    """Names that refer to nothing. `sources` has the line that returned each part."""
    for part, message in references.mistakes(parts):
        yield _at(script, sources[part], "reference", message, part, _first_sentence(message))
    if isinstance(sprite := parts.get("sprite"), PictureSettings) and "animations" in parts:
        for clip in (clip for clip in sprite.clips or () if clip not in parts["animations"]):
            message = f'The sprite names the clip "{clip}", but there is none.'
            hint = did_you_mean(clip, parts["animations"], "There are")
            yield _at(script, sources["sprite"], "reference", message + hint, "sprite", message)
    for message in references.doubts(parts):
        yield Fault("warning", message, script, cause=_first_sentence(message))


def names_key(part: str, result: Result) -> str:
    """Equal for two builds of a part if `between` cannot tell them apart. It spares keeping the large ones."""
    value = result.value
    if isinstance(value, Mesh):
        named = [[it.name for it in group] for group in (value.morphs, value.attachments)]
        joints = value.skeleton and value.skeleton.names
        return content_key(value.names, value.slots, named, joints, [slot for slot, _ in value.materials])
    return content_key(list(value)) if part in ("texture", "sounds") else result.key


def _warnings(result: Result, part: str | None) -> Iterator[Fault]:
    for file, line, message in _WARNING.findall(result.record.printed):
        yield Fault("warning", message, file, int(line) if line else None, part, f"{file}:{line} {_gist(message)}")


def _at(script: str, source: tuple[TraceLine, ...], kind: Kind, message: str, part: str, cause: str) -> Fault:
    file, line = (source[-1].file, source[-1].line) if source and script.endswith(".py") else (script, None)
    return Fault(kind, message, file, line, part, cause)


def _gist(message: str) -> str:
    return _VARYING.sub("_", _first_sentence(message))


def _first_sentence(message: str) -> str:
    return message.partition(". ")[0].removesuffix(".")


def _texture_mb(value: object, options: Options) -> float:
    """At four bytes a pixel. Pictures are compared, so as to count each once, only if that could matter."""
    textures = list(_textures(value))
    if sum(it.width * it.height for it in textures) * 4e-6 > options.max_texture_mb:
        textures = list({content_key(it.stored): it for it in textures}.values())
    return sum(it.width * it.height for it in textures) * 4e-6


def _textures(value: object) -> Iterator[Texture]:
    if isinstance(value, Texture):
        yield value
    elif isinstance(value, Struct | dict | tuple):
        inside = structs.astuple(value) if isinstance(value, Struct) else value
        for item in inside.values() if isinstance(inside, dict) else inside:
            yield from _textures(item)
