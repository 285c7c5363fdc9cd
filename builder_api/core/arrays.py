"""Read-only arrays, and checks of their shape and contents."""

from typing import Any, TypeAlias

import numpy as np
from msgspec import Struct, structs
from numpy.typing import ArrayLike, DTypeLike, NDArray

from builder_api.core.errors import ScriptError, describe

Array: TypeAlias = NDArray[Any]

# Beyond this, squared lengths overflow float32 and nothing can be framed or lit.
LARGEST = 1e15


def sealed(fresh: Array) -> Array:
    """Make read-only an array that nobody else holds."""
    if fresh.base is not None:
        fresh = fresh.copy()
    fresh.setflags(write=False)
    return fresh


def seal_fields(value: Struct, names: tuple[str, ...]) -> None:
    """Copy those of a new value's arrays that someone could still write to."""
    for name in names:
        array = getattr(value, name)
        if type(array) is np.ndarray and (array.flags.writeable or isinstance(array.base, np.ndarray)):
            structs.force_setattr(value, name, sealed(array.copy()))


def to_array(data: ArrayLike, name: str, shape: tuple[int | None, ...], dtype: DTypeLike = np.float32) -> Array:
    """A script's numbers as a checked, read-only array. None in `shape` stands for any length."""
    try:
        with np.errstate(over="ignore"):
            array = np.array(data, dtype=dtype, order="C")
    except (TypeError, ValueError, OverflowError):
        raise ScriptError(f"{name} must be numbers of shape {_spell(shape)}, not {describe(data)}.") from None
    if array.size == 0:
        array = np.zeros([length or 0 for length in shape], dtype)
    check_array(array, name, shape, dtype)
    return sealed(array)


def check_array(array: object, name: str, shape: tuple[int | None, ...], dtype: DTypeLike = np.float32) -> None:
    if type(array) is not np.ndarray or array.dtype != dtype:
        raise ScriptError(f"{name} must be an array of {np.dtype(dtype).name}.")
    if array.ndim != len(shape) or any(want not in (None, got) for want, got in zip(shape, array.shape, strict=True)):
        raise ScriptError(f"{name} must have shape {_spell(shape)}, not {_spell(array.shape)}.")
    # One pass settles nearly every case, since NaN and huge numbers both spoil a sum of squares.
    if array.dtype.kind != "f" or np.vdot(array, array) <= LARGEST**2:
        return
    if not -LARGEST <= array.min() <= array.max() <= LARGEST:
        if np.isfinite(array).all():
            raise ScriptError(f"{name} has numbers beyond {LARGEST:g}, which is too large to work with.")
        raise ScriptError(f"{name} has NaN or infinite numbers. Look for a division by zero or a negative root.")


def check_indices(indices: Array, name: str, count: int, things: str) -> None:
    if indices.size and (indices.max() >= count or (indices.dtype.kind == "i" and indices.min() < 0)):
        wrong = indices.max() if indices.max() >= count else indices.min()
        raise ScriptError(f"{name} has the index {wrong}, but there are {count:,} {things}, counted from 0.")


def unit(vectors: Array) -> Array:
    """Each row at length 1. A row of zeros points up."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    if lengths.all():
        return np.asarray(vectors / lengths[:, None])
    return unit(np.where(lengths[:, None] > 0, vectors, np.array([0, 1, 0], vectors.dtype)))


def _spell(shape: tuple[int | None, ...]) -> str:
    return f"({', '.join('n' if length is None else str(length) for length in shape)})"
