"""numpy's functions as scripts get them: they show no uncleared memory, and change no read-only array."""

from collections.abc import Callable
from typing import Any

import numpy as np

from builder_api.core.errors import ScriptError


def clip(a: Any, a_min: Any = None, a_max: Any = None, out: Any = None, *, min: Any = None, max: Any = None) -> Any:
    """`np.clip` without its `where`."""
    return np.clip(a, min if a_min is None else a_min, max if a_max is None else a_max, out=out)


class Ufunc:
    def __init__(self, real: np.ufunc) -> None:
        self._real = real
        self.reduce, self.accumulate, self.reduceat = real.reduce, real.accumulate, real.reduceat

    def __call__(self, *operands: Any, **options: Any) -> Any:
        return self._masked(self._real, operands, options) if "where" in options else self._real(*operands, **options)

    def outer(self, *operands: Any, **options: Any) -> Any:
        return self._masked(self._real.outer, operands, {"where": True} | options)

    def at(self, array: Any, *rest: Any) -> None:
        if type(array) is not np.ndarray or not array.flags.writeable:  # numpy does not check
            raise ScriptError("This array is read-only. Use .copy() to get one that you can change.")
        self._real.at(array, *rest)

    def _masked(self, call: Callable[..., Any], operands: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """What `where` leaves out of a new array is zero."""
        inputs, given = operands[: self._real.nin], options.pop("out", None)
        given = operands[self._real.nin :] or (given if isinstance(given, tuple) else (given,))
        given = tuple(out if isinstance(out, np.ndarray) else None for out in (*given, None))[: self._real.nout]
        options["where"] = mask = np.array(options["where"], bool)
        made = call(*inputs, out=given, **options)
        pairs = zip(given, made if isinstance(made, tuple) else (made,), strict=True)
        results = tuple(np.where(mask, new, np.zeros_like(new)) if out is None else new for out, new in pairs)
        return results if isinstance(made, tuple) else results[0]

    def __repr__(self) -> str:
        return repr(self._real)
