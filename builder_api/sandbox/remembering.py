"""`b.remembered` in a worker.

A function's text does not tell what it depends on. So it runs as a part does, in freshly run modules, where its result
can follow only from its arguments and from the files that were read for it.
"""

import contextvars
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from msgspec import Struct, structs

from builder_api.core import memo
from builder_api.core.arrays import sealed
from builder_api.core.errors import ScriptError, describe
from builder_api.core.keys import bytes_key, content_key
from builder_api.sandbox.allowed import NUMPY_SCALARS
from builder_api.script import files

if TYPE_CHECKING:
    from builder_api.sandbox.importer import Importer, Origin

_SCALARS = {type(None), bool, int, float, str, bytes, *NUMPY_SCALARS}
_CONTAINERS = {"tuple": tuple, "list": list, "dict": dict}
_SPELT: dict[str, Callable[..., Any]] = {"int": partial(int, base=16), "complex": complex}  # keys have no form for them
_PACKED_BYTES, _ITEM_BYTES = 96, 32  # what Python's own objects take


class _Packed(Struct, frozen=True, tag=True):
    """A container that belongs to no run. A NamedTuple's `kind` is the name of its class in `module`."""

    kind: str
    items: tuple[Any, ...]
    module: "Origin | None" = None


class _Mark(NamedTuple):
    """Which function it is: the one that a module marks in this turn. Another run must find it at the same line."""

    module: "Origin"
    turn: int
    file: str
    line: int


class _Memory(NamedTuple):
    reads: tuple[tuple[str, str, str], ...]
    """The way of reading, the path and the key of each answer, in order."""
    result: Any


class _Reader:
    """A file service that notes each answer."""

    def __init__(self, read_script: Callable[[str], bytes], service: files.FileService) -> None:
        self._ways: dict[str, Callable[[str], Any]] = {
            "script": read_script,
            "media": service.read,
            "listing": service.listing,
        }
        self.keys: dict[tuple[str, str], str] = {}

    def read_script(self, name: str) -> bytes:
        return bytes(self._ask("script", name))

    def read(self, path: str) -> bytes:
        return bytes(self._ask("media", path))

    def listing(self, folder: str) -> list[str]:
        return list(self._ask("listing", folder))

    def still_gives(self, way: str, path: str, key: str) -> bool:
        with suppress(ScriptError):
            self._ask(way, path)
        return self.keys[way, path] == key

    def _ask(self, way: str, path: str) -> Any:
        try:
            answer = self._ways[way](path)
        except ScriptError as error:
            self.keys[way, path] = content_key(type(error).__name__, repr(str(error)))
            raise
        self.keys[way, path] = bytes_key(answer) if isinstance(answer, bytes) else content_key(answer)
        return answer


def remembered(importer: "Importer", function: Callable[..., Any]) -> Callable[..., Any]:
    if not (importer.running and importer.guards.owns(function) and not isinstance(function, type)):
        raise ScriptError("b.remembered goes over a function at the top level of a script or a module.")
    module = importer.running[-1]
    marked = importer.marked.setdefault(module, [])
    marked.append(function)
    mark = _Mark(module, len(marked) - 1, function.__code__.co_filename, function.__code__.co_firstlineno)

    @wraps(function)
    def remembering(*args: Any, **kwargs: Any) -> Any:
        if module in importer.running:  # running it afresh would come to this same call
            return function(*args, **kwargs)
        given = _pack((args, kwargs), importer, f"{function.__name__} is remembered, so it takes")
        key = content_key(remembered.__name__, mark, given)
        reader = _Reader(importer.read, files.current_files())
        memory: _Memory | None = memo.operations.get(key)
        # In order: up to the first change, the function would read the same files again.
        if memory and all(reader.still_gives(*read) for read in memory.reads):
            return _unpack(memory.result, importer)
        said: list[str] = []
        mishaps = importer.guards.mishaps
        result = contextvars.Context().run(_run_afresh, importer, reader, mark, given, said)
        # What it prints must show each time, and what it made of being stopped or short of room is no answer.
        if not said and mishaps == importer.guards.mishaps:
            reads = tuple((*name, answer) for name, answer in reader.keys.items())
            memo.operations.put(key, _Memory(reads, result), _size_of(result))
        return _unpack(result, importer)

    return remembering


def _run_afresh(caller: "Importer", reader: _Reader, mark: _Mark, given: Any, said: list[str]) -> Any:
    def write(text: str) -> None:
        if not fresh.running:  # the caller's run has shown what the top level prints
            said.append(text)
            caller.write(text)

    def warn(show: Callable[..., None], message: object, *details: Any) -> None:
        if not fresh.running:
            said.append(str(message))
            show(message, *details)

    fresh = caller.sibling(mark.module, reader.read_script, write)
    try:
        with warnings.catch_warnings(action="always"), files.serving(reader):
            warnings.showwarning = partial(warn, warnings.showwarning)
            function = _marked(fresh, mark)
            args, kwargs = _unpack(given, fresh)
            fresh.chance.start_part(function.__name__)
            return _pack(function(*args, **kwargs), fresh, f"{function.__name__} is remembered, so it returns")
    except Exception as error:
        kind = type(error)
        if caller.guards.owns(kind) and (module := fresh.origin_of(kind)):
            # The caller's `except` names the class of its own run.
            with suppress(ScriptError, TypeError):
                error.__class__ = _own_class(caller, module, kind.__name__, Exception)
        raise


def _marked(fresh: "Importer", mark: _Mark) -> Callable[..., Any]:
    fresh.load(mark.module)
    for function in fresh.marked.get(mark.module, [])[mark.turn : mark.turn + 1]:
        if (function.__code__.co_filename, function.__code__.co_firstlineno) == (mark.file, mark.line):
            return function
    raise ScriptError(f"{mark.module.file} has other remembered functions when it is run by itself.")


def _pack(value: Any, importer: "Importer", rule: str) -> Any:
    """A copy that nobody can change."""
    kind = type(value)
    if _is_frozen(value) and kind is not tuple:
        return value
    if kind in (int, complex):
        return _Packed(kind.__name__, (hex(value),) if kind is int else (value.real, value.imag))
    if kind is np.ndarray and value.dtype.kind in "biufc":
        return sealed(value.copy())
    if kind in _CONTAINERS.values():
        items = value.items() if kind is dict else value
        return _Packed(kind.__name__, tuple(_pack(item, importer, rule) for item in items))
    if isinstance(value, tuple) and not hasattr(value, "__dict__") and (module := importer.origin_of(kind)):
        return _Packed(kind.__name__, tuple(_pack(item, importer, rule) for item in tuple.__iter__(value)), module)
    raise ScriptError(
        f"{rule} only numbers, text, arrays, the API's values, and tuples, lists and dicts of those, "
        f"not {describe(value)}."
    )


def _is_frozen(value: Any) -> bool:
    kind = type(value)
    if kind in _SCALARS:
        return value.bit_length() < 64 if kind is int else True
    if kind is np.ndarray:
        return value.dtype.kind in "biufc" and not value.flags.writeable and not isinstance(value.base, np.ndarray)
    if isinstance(value, Struct):
        return value.__struct_config__.frozen and all(map(_is_frozen, structs.astuple(value)))
    return kind is tuple and all(map(_is_frozen, value))


def _unpack(value: Any, importer: "Importer") -> Any:
    if type(value) is np.ndarray:
        return value.copy()
    if type(value) is not _Packed:
        return value
    items = [_unpack(item, importer) for item in value.items]
    if value.module is None:
        return _SPELT[value.kind](*items) if value.kind in _SPELT else _CONTAINERS[value.kind](items)
    return tuple.__new__(_own_class(importer, value.module, value.kind, tuple), items)


def _own_class(importer: "Importer", module: "Origin", name: str, base: type) -> Any:
    kind = vars(importer.load(module)).get(name)
    if not (isinstance(kind, type) and issubclass(kind, base) and importer.guards.owns(kind)):
        raise ScriptError(f"{module.file} has no {name} when it is run by itself.")
    return kind


def _size_of(value: Any) -> int:
    if type(value) is _Packed:
        return _PACKED_BYTES + sum(map(_size_of, value.items))
    return _ITEM_BYTES + memo.size_of(value)
