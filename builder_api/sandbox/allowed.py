"""The attributes that a script may read, by exact type. Whatever is not here is refused."""

import collections
import dataclasses
import enum
import functools
import itertools
import types
from typing import Any

import numpy as np

import builder_api
from builder_api.sandbox.safe_ufunc import Ufunc
from builder_api.values.clip import Channel, Event
from builder_api.values.pieces import Attachment, Morph, Submesh
from builder_api.values.sampler import Sampler


def words(text: str) -> set[str]:
    return set(text.split())


def public(thing: object) -> set[str]:
    return {name for name in dir(thing) if not name.startswith("_")}


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__") and len(name) > 4


_OPERATORS = words("add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor")

# Left out: those that steer attribute lookup (numpy would take raw addresses through them), or run after a build.
SPECIAL_METHODS = {f"__{side}{operator}__" for operator in _OPERATORS for side in ("", "r", "i")} | {
    f"__{name}__"
    for name in words(
        """init post_init repr str format bool hash call eq ne lt le gt ge neg pos abs invert int float complex index
        round floor ceil trunc len iter next reversed contains getitem setitem delitem missing enter exit"""
    )
}

_ARRAY = words(
    """T mT all any argmax argmin argpartition argsort astype choose compress conj conjugate copy cumprod cumsum
    diagonal dot dtype fill flat flatten imag item itemsize max mean min nbytes ndim nonzero partition prod put ravel
    real repeat reshape round searchsorted shape size sort squeeze std sum swapaxes take tobytes tolist trace
    transpose var view is_integer"""
)
NUMPY_SCALARS: tuple[type[Any], ...] = (
    *(np.bool_, np.float16, np.float32, np.float64, np.complex64, np.complex128, np.longlong, np.ulonglong),
    *(np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32, np.uint64),
)
PLAIN_TYPES: tuple[type[Any], ...] = (
    *(bool, int, float, complex, str, bytes, bytearray, list, tuple, dict, set, frozenset, range, slice),
    *(collections.Counter, collections.OrderedDict, collections.defaultdict, collections.deque),
)
API_TYPES: tuple[type[Any], ...] = (
    *(kind for name in builder_api.__all__ if isinstance(kind := getattr(builder_api, name), type)),
    *(Attachment, Channel, Event, Morph, Sampler, Submesh),
)

ATTRIBUTES: dict[type, set[str]] = {
    **{kind: public(kind) for kind in API_TYPES},
    **{kind: public(kind) | SPECIAL_METHODS for kind in PLAIN_TYPES},
    **dict.fromkeys((np.ndarray, *NUMPY_SCALARS), _ARRAY),
    **{type(view): {"isdisjoint"} for view in ({0: 0}.keys(), {0: 0}.items())},
    **{type(np.dtype(kind)): words("name kind itemsize") for kind in NUMPY_SCALARS},
    # These two are given in a guarded form, as is an array's `clip`.
    **dict.fromkeys((str, np.str_), public(str) - {"format", "format_map"} | SPECIAL_METHODS),
    Ufunc: words("reduce accumulate reduceat outer at"),
    itertools.chain: words("from_iterable"),
    np.finfo: words("eps max min tiny"),
    np.iinfo: words("max min bits"),
    types.GeneratorType: words("send close"),
    types.FunctionType: words("__name__ __doc__"),
    types.BuiltinFunctionType: words("__name__ __doc__"),
    property: words("getter setter deleter"),
    BaseException: words("args add_note"),
    StopIteration: words("value"),
    dataclasses.Field: words("name type default"),
    enum.Enum: words("name value"),
    type(functools.cache(len)): words("cache_clear cache_info __name__"),
}
