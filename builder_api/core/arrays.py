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
    return sealed(as_array(data, name, shape, dtype, copy=True))


def as_array(
    data: ArrayLike, name: str, shape: tuple[int | None, ...], dtype: DTypeLike = np.float32, *, copy: bool = False
) -> Array:
    """The same for numbers that are only read at once: without `copy`, it may be the script's own array."""
    try:
        with np.errstate(over="ignore"):
            array = np.array(data, dtype, order="C") if copy else np.asarray(data, dtype)
    except (TypeError, ValueError, OverflowError):
        raise ScriptError(f"{name} must be numbers of shape {_spell(shape)}, not {describe(data)}.") from None
    if array.size == 0:
        array = np.zeros([length or 0 for length in shape], dtype)
    check_array(array, name, shape, dtype)
    return array


def check_array(array: object, name: str, shape: tuple[int | None, ...], dtype: DTypeLike = np.float32) -> None:
    if type(array) is not np.ndarray or array.dtype != dtype:
        raise ScriptError(f"{name} must be an array of {np.dtype(dtype).name}.")
    if array.shape != shape and not _fits(array.shape, shape):
        raise ScriptError(f"{name} must have shape {_spell(shape)}, not {_spell(array.shape)}.")
    # One pass settles nearly every case, since NaN and huge numbers both spoil a sum of squares.
    if array.dtype.kind != "f" or float(np.vdot(flat := array.ravel("K"), flat)) <= LARGEST**2:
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
    if np.count_nonzero(lengths) == len(lengths):
        return np.asarray(vectors / lengths[:, None])
    return unit(np.where(lengths[:, None] > 0, vectors, np.array([0, 1, 0], vectors.dtype)))


def rolled(rows: Array, steps: int) -> Array:
    """As np.roll along the first axis, which takes five times as long on a few rows."""
    return np.concatenate([rows[-steps:], rows[:-steps]])


def cross(first: ArrayLike, second: ArrayLike) -> Array:
    """Along the last axis. On a few rows, np.cross spends three times as long on its options."""
    first, second = np.asarray(first), np.asarray(second)
    a, b, c, x, y, z = first[..., 0], first[..., 1], first[..., 2], second[..., 0], second[..., 1], second[..., 2]
    across = b * z - c * y
    out = np.empty(
        (*across.shape, 3), across.dtype, "F" if first.ndim == 2 and first.strides[0] < first.strides[1] else "C"
    )
    out[..., 0], out[..., 1], out[..., 2] = across, c * x - a * z, a * y - b * x
    return out


def _fits(shape: tuple[int, ...], wanted: tuple[int | None, ...]) -> bool:
    if len(shape) != len(wanted):
        return False
    for axis, length in enumerate(wanted):  # noqa: SIM110 (a generator would double the time of a check)
        if length is not None and length != shape[axis]:
            return False
    return True


def _spell(shape: tuple[int | None, ...]) -> str:
    return f"({', '.join('n' if length is None else str(length) for length in shape)})"
