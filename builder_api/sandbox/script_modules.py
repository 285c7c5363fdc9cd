"""The modules that a script may import, each cut down to what is safe."""

import __future__

import abc
import bisect
import cmath
import collections
import collections.abc
import colorsys
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
import random
import re
import string
import sys
import types
import typing
from collections.abc import Callable, Iterable
from typing import Any

import builder_api
from builder_api.core.errors import ScriptError
from builder_api.sandbox.allowed import public, words
from builder_api.sandbox.chance import Chance
from builder_api.sandbox.guards import Guards, Module
from builder_api.sandbox.script_builtins import NO_FILES
from builder_api.sandbox.script_numpy import make_numpy
from builder_api.sandbox.stand_ins import SCRIPT_MODULE_NAME, stand_in

_POPULAR = words("bpy cv2 matplotlib numba pandas scipy shapely skimage torch trimesh")
_INSTEAD = {
    **dict.fromkeys(words("os io pathlib shutil glob tempfile pickle json csv PIL"), NO_FILES),
    **dict.fromkeys(words("time datetime calendar"), "Scripts have no clock. Use a parameter, or a clip for motion."),
    **dict.fromkeys(
        words("socket ssl http urllib requests ftplib smtplib asyncio"),
        "Scripts have no network. Put the file under the media root and load it with b.load_texture.",
    ),
    **dict.fromkeys(
        words("sys subprocess multiprocessing threading ctypes signal importlib builtins"),
        "Scripts cannot reach processes or the system. Use builder_api, or a module under media_objects/.",
    ),
    **dict.fromkeys(words("secrets uuid"), "Use random, which is seeded so that a build repeats."),
}


def _pick(module: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names}


_FIXED: dict[str, dict[str, Any]] = {
    "builder_api": _pick(builder_api, builder_api.__all__),
    "__future__": _pick(__future__, __future__.all_feature_names),
    **{module.__name__: _pick(module, public(module)) for module in (math, cmath, itertools, bisect)},
    **{module.__name__: _pick(module, module.__all__) for module in (colorsys, heapq)},
    "enum": {"auto": enum.auto}
    | {name: stand_in(getattr(enum, name)) for name in words("Enum IntEnum StrEnum Flag IntFlag")},
    "operator": _pick(
        operator,
        words("add sub mul truediv floordiv mod pow neg matmul and_ or_ xor not_ eq ne lt le gt ge itemgetter"),
    ),
    "copy": {"copy": lambda value: copy.copy(value), "deepcopy": lambda value: copy.deepcopy(value)},
    "string": _pick(string, words("ascii_letters ascii_lowercase ascii_uppercase digits punctuation capwords")),
    "typing": _pick(
        typing,
        words(
            """TYPE_CHECKING Annotated Any Callable ClassVar Dict Final Generator Generic Iterable Iterator List Literal
            Mapping NamedTuple NoReturn Optional Protocol Self Sequence Set Tuple TypeAlias TypedDict TypeVar Union
            cast"""
        ),
    )
    | dict.fromkeys(("overload", "final", "override"), lambda marked: marked),
}

# dataclasses looks in a class's module to tell what the text of an annotation means.
_annotation_names = sys.modules[SCRIPT_MODULE_NAME] = types.ModuleType(SCRIPT_MODULE_NAME)
vars(_annotation_names).update(ClassVar=typing.ClassVar, InitVar=dataclasses.InitVar, KW_ONLY=dataclasses.KW_ONLY)


class Modules:
    """The modules of one run."""

    def __init__(self, guards: Guards, chance: Chance) -> None:
        self.guards = guards
        self.chance = chance
        self._makers: dict[str, Callable[[], dict[str, Any]]] = {
            **{name: members.copy for name, members in _FIXED.items()},
            "abc": lambda: {
                "ABC": abc.ABC,
                "abstractmethod": lambda method: abc.abstractmethod(method) if guards.owns(method) else method,
            },
            "collections": self._collections,
            "dataclasses": self._dataclasses,
            "functools": self._functools,
            "numpy": lambda: make_numpy(guards, chance),
            "random": self._random,
        }

    def make(self, name: str) -> Module | None:
        return Module(name, self._makers[name]()) if name in self._makers else None

    def why_not(self, name: str) -> str | None:
        """What to use in place of a well-known module."""
        if name in _INSTEAD or name in sys.stdlib_module_names or name in _POPULAR:
            usable = ", ".join(sorted(known for known in self._makers if known[0] != "_"))
            return _INSTEAD.get(name, f"They can import {usable}, and modules under media_objects/.")
        return None

    def _own_class(self, kind: Any, decorator: str) -> Any:
        if not (isinstance(kind, type) and self.guards.owns(kind)):
            raise ScriptError(f"{decorator} works only on a class that the script defines.")
        return kind

    def _collections(self) -> dict[str, Any]:
        def namedtuple(name: str, fields: Any, *, defaults: Any = None) -> type:
            made = collections.namedtuple(name, fields, defaults=defaults, module=SCRIPT_MODULE_NAME)  # type: ignore[misc]
            return self.guards.adopt(made)

        kinds = words("Callable Collection Generator Hashable Iterable Iterator Mapping MutableMapping Sequence Set")
        return _pick(collections, words("Counter OrderedDict defaultdict deque")) | {
            "namedtuple": namedtuple,
            "abc": Module("collections.abc", _pick(collections.abc, kinds)),
        }

    def _dataclasses(self) -> dict[str, Any]:
        def dataclass(kind: Any = None, /, **options: Any) -> Any:
            if kind is None:
                return functools.partial(dataclass, **options)
            annotations = vars(self._own_class(kind, "dataclass")).get("__annotations__", {})
            annotations.update({name: re.sub(r"^\w+\.", "", str(text)) for name, text in annotations.items()})
            # Field names end up in generated code. They come from annotated names alone, which the policy has seen.
            return self.guards.adopt(dataclasses.dataclass(**options)(kind))

        names = words("field fields replace asdict astuple is_dataclass InitVar KW_ONLY FrozenInstanceError")
        return _pick(dataclasses, names) | {"dataclass": dataclass}

    def _functools(self) -> dict[str, Any]:
        def wraps(wrapped: Any) -> Callable[[Any], Any]:
            def rename(wrapper: Any) -> Any:
                if self.guards.owns(wrapper) and self.guards.owns(wrapped):
                    wrapper.__name__, wrapper.__doc__, wrapper.__wrapped__ = wrapped.__name__, wrapped.__doc__, wrapped
                return wrapper

            return rename

        return _pick(functools, words("cache cached_property cmp_to_key lru_cache partial reduce")) | {
            "wraps": wraps,
            "total_ordering": lambda kind: functools.total_ordering(self._own_class(kind, "total_ordering")),
        }

    def _random(self) -> dict[str, Any]:
        chance = self.chance

        class Random(random.Random):
            def seed(self, a: Any = None, version: int = 2) -> None:
                super().seed(chance.seed_or_fresh(a), version)

        Random.__module__ = SCRIPT_MODULE_NAME
        self.guards.allow(Random, _DRAWS)
        shared = Random(0)
        return _pick(shared, _DRAWS) | {"Random": Random, "seed": chance.follow(shared.seed)}


_DRAWS = public(random.Random) - {"VERSION"}
