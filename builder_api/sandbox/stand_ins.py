"""Stand-ins for classes that a script may name but must not call, such as `type` and `numpy.ndarray`."""

import types
from functools import cache
from typing import Any

import numpy as np

from builder_api.core.errors import ScriptError
from builder_api.sandbox.allowed import API_TYPES, NUMPY_SCALARS, PLAIN_TYPES

SCRIPT_MODULE_NAME = "mobs_script"  # every script's __name__, and so its classes' __module__

_HARMLESS = {*PLAIN_TYPES, *API_TYPES, *NUMPY_SCALARS, types.NoneType, object}
_REAL = "<real>"


class StandIn(type):
    """Its classes serve in annotations, `isinstance` and `is`, and for nothing else."""

    def __instancecheck__(cls, thing: object) -> bool:
        return isinstance(thing, real(cls))

    def __subclasscheck__(cls, kind: type) -> bool:
        return issubclass(real(kind), real(cls))

    def __getitem__(cls, _: object) -> "StandIn":
        return cls

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        if real(cls) is type and len(args) == 1 and not kwargs:
            return _type_of(args[0])
        instead = "Use np.array or np.zeros." if real(cls) is np.ndarray else "Use a class statement."
        raise ScriptError(f"{cls.__name__} cannot be called like this in scripts. {instead}")


@cache
def stand_in(kind: type) -> type:
    return StandIn(kind.__name__, (), {_REAL: kind})


def real(kind: Any) -> Any:
    return vars(kind)[_REAL] if type(kind) is StandIn else kind


def _type_of(thing: object) -> type:
    kind: type = type(thing)
    if isinstance(thing, type):
        return stand_in(type)
    harmless = kind in _HARMLESS or kind.__module__ == SCRIPT_MODULE_NAME or issubclass(kind, Exception)
    return kind if harmless else stand_in(kind)
