"""The builtins that a script sees."""

import abc
import builtins
import collections
import enum
import types
import typing
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from builder_api.core.errors import ScriptError
from builder_api.sandbox import policy
from builder_api.sandbox.allowed import words
from builder_api.sandbox.guards import Guards, RefusedAttributeError, name_of
from builder_api.sandbox.stand_ins import real, stand_in
from builder_api.script.params import Params

NO_FILES = 'Load media with b.load_texture("textures/oak.png"), and list a folder with b.list_files.'

_KEPT = words(
    """abs all any ascii bin bool bytearray bytes callable chr classmethod complex dict divmod enumerate filter float
    format frozenset hasattr hash hex id int isinstance issubclass iter len list map max min next object oct ord pow
    property range repr reversed round set slice sorted staticmethod str sum super tuple zip
    Ellipsis NotImplemented BaseException GeneratorExit"""
)
_REFUSED = {
    "open": NO_FILES,
    "input": "Declare a parameter in Params instead.",
    "breakpoint": "Use print, whose output is shown with the object.",
    **dict.fromkeys(("eval", "exec", "compile"), "Put shared code in a module under media_objects/, and import it."),
    **dict.fromkeys(("globals", "locals", "vars", "dir"), "Keep named values in a dict."),
    **dict.fromkeys(("exit", "quit"), "Return from the part, or raise an exception."),
}
_BASES = {
    *(object, int, float, str, list, tuple, dict, set, frozenset, Params),
    *(collections.Counter, collections.OrderedDict, collections.defaultdict, collections.deque),
    *(enum.Enum, enum.IntEnum, enum.StrEnum, enum.Flag, enum.IntFlag, abc.ABC, typing.Generic, typing.Protocol),
}


def _refuse(name: str, *_: Any, **__: Any) -> NoReturn:
    raise ScriptError(f"{name}() is not available in scripts. {_REFUSED[name]}")


_SHARED = {
    **{name: getattr(builtins, name) for name in _KEPT},
    **{name: kind for name, kind in vars(builtins).items() if isinstance(kind, type) and issubclass(kind, Exception)},
    **{name: partial(_refuse, name) for name in _REFUSED},
    "type": stand_in(type),
}


def make_builtins(guards: Guards, write: Callable[[str], None]) -> dict[str, Any]:
    def script_print(*values: object, sep: str | None = " ", end: str | None = "\n", **others: object) -> None:
        if unknown := others.keys() - {"flush"}:
            raise ScriptError(f'print takes no "{min(unknown)}" in scripts. Its text is shown with the object.')
        print(*values, sep=sep, end=end, file=types.SimpleNamespace(write=write))

    def script_getattr(thing: object, name: str, *default: object) -> Any:
        try:
            return guards.get(thing, name)
        except AttributeError as error:
            if default and not (isinstance(error, RefusedAttributeError) and hasattr(thing, name)):
                return default[0]
            raise

    def build_class(body: Any, name: str, *bases: Any, **keywords: Any) -> type:
        if "metaclass" in keywords:
            raise ScriptError("A metaclass is not available in scripts.")
        bases = tuple(map(real, bases))
        for base in types.resolve_bases([b for b in bases if b is not typing.NamedTuple and b is not typing.TypedDict]):
            if not (guards.owns(base) or base in _BASES or (isinstance(base, type) and issubclass(base, Exception))):
                raise ScriptError(f"A script's class cannot be based on {name_of(base)}. Write a function instead.")
        made: type = builtins.__build_class__(body, name, *bases, **keywords)
        if isinstance(made, enum.EnumType) and not len(made):  # calling it would make a class from unchecked names
            raise ScriptError(f"The enum {name} needs at least one member.")
        return guards.adopt(made)

    return _SHARED | {
        "print": script_print,
        "getattr": script_getattr,
        "setattr": lambda thing, name, value: setattr(guards.write(thing, name), name, value),
        "delattr": lambda thing, name: delattr(guards.write(thing, name), name),
        "__build_class__": build_class,
        policy.READ: guards.read,
        policy.WRITE: guards.write,
        policy.MATCH: guards.pattern,
        policy.HANDLING: guards.handling,
    }
