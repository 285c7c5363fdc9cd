"""The first wall at run time: every attribute that a script reads or writes is decided here."""

import enum
import sys
import types
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from builder_api.core.errors import did_you_mean
from builder_api.sandbox import safe_ufunc
from builder_api.sandbox.allowed import ATTRIBUTES, SPECIAL_METHODS, is_special
from builder_api.sandbox.policy import FILE_PREFIX

T = TypeVar("T")

_INSTEAD = {
    **dict.fromkeys(("dump", "dumps", "tofile"), " Scripts cannot write files. Return the data as a part."),
    **dict.fromkeys(("flags", "setflags"), " Use .copy() to get an array that you can change."),
    "__dict__": " Use getattr, or dataclasses.asdict.",
    "__class__": " Use type(...) or isinstance.",
}
_NAMED_TUPLE = {"_asdict", "_replace", "_fields", "_make"}


class RefusedAttributeError(AttributeError):
    """The attribute is there, but not for scripts."""


class Interrupted(BaseException):
    """The host wants the build to stop."""


class Module:
    """What a script gets from `import`. It is no real module, so Python never looks in `sys.modules` for it."""

    def __init__(self, name: str, members: dict[str, Any]) -> None:
        self.__dict__ = members
        members["<name>"] = name

    def __repr__(self) -> str:
        return f"<module {name_of(self)}>"


class ScriptModule(Module):
    """Its members are a script's globals."""


def name_of(thing: object) -> str:
    if isinstance(thing, Module):
        return str(vars(thing)["<name>"])
    return (thing if isinstance(thing, type) else type(thing)).__name__


class Guards:
    """One for each run of a script, since it knows the classes that the run defined."""

    def __init__(self) -> None:
        self._own: set[type] = set()
        self._readable: dict[type, set[str]] = dict(ATTRIBUTES)
        self._writable: set[tuple[type, str]] = set()
        self._patterns: dict[tuple[type, tuple[str, ...], int], type] = {}
        self.mishaps = 0
        """How often the script has met an exception that came of circumstances, and not of its own text."""

    def adopt(self, kind: type[T]) -> type[T]:
        self._own.add(kind)
        return kind

    def allow(self, kind: type, names: set[str]) -> None:
        self._readable[kind] = set(names)

    def owns(self, thing: object) -> bool:
        """Whether it is a class or function that the script defined."""
        if type(thing) is types.FunctionType:
            return thing.__code__.co_filename.startswith(FILE_PREFIX)
        return isinstance(thing, type) and thing in self._own

    def read(self, thing: Any, name: str) -> Any:
        """The object to take the attribute from: `thing` itself, or a stand-in with a safe form of it."""
        if name in self._readable.get(type(thing), ()):
            return thing
        if self._may_read(thing, name):
            if type(thing) in self._own or (isinstance(thing, Module) and not name.startswith("_")):
                self._readable.setdefault(type(thing), set()).add(name)
            return thing
        if substitute := self._substitute(thing, name):
            return types.SimpleNamespace(**{name: substitute})
        if is_special(name) or hasattr(thing, name):
            raise RefusedAttributeError(
                f'"{name}" of {name_of(thing)} is not available in scripts.{_INSTEAD.get(name, "")}'
            )
        raise AttributeError(name=name, obj=thing)

    def write(self, thing: T, name: str) -> T:
        kind = type(thing)
        if (kind, _exact(name)) in self._writable:
            return thing
        if not (kind in self._own or kind is ScriptModule or self.owns(thing)):
            raise RefusedAttributeError(f'"{name}" of {name_of(thing)} cannot be changed. Make a new value instead.')
        if is_special(name) or not self._may_read(thing, name):
            raise RefusedAttributeError(f'"{name}" cannot be changed in scripts.')
        if kind in self._own:
            self._writable.add((kind, name))
        return thing

    def get(self, thing: object, name: str) -> Any:
        return getattr(self.read(thing, _exact(name)), name)

    def pattern(self, kind: type, keywords: tuple[str, ...], positional: int) -> type:
        """A class for a `case` to name. It matches what `kind` does, once the attributes asked for have passed."""
        by_position = tuple(getattr(kind, "__match_args__", ())[:positional])
        if not (keywords or by_position):
            return kind
        if (key := (kind, keywords, positional)) not in self._patterns:

            def matches(_: type, subject: object) -> bool:
                if not isinstance(subject, kind):
                    return False
                for name in (*by_position, *keywords):
                    if self.read(subject, _exact(name)) is not subject:
                        raise RefusedAttributeError(f'"{name}" is not available in a pattern.')
                return True

            checking = type("Checking", (type,), {"__instancecheck__": matches})
            self._patterns[key] = checking(name_of(kind), (), {"__match_args__": by_position})
        return self._patterns[key]

    def handling(self) -> None:
        """Called wherever a script could swallow an exception."""
        error = sys.exception()
        if isinstance(error, MemoryError | RecursionError | BaseExceptionGroup | Interrupted):
            self.mishaps += 1

    def explain(self, error: AttributeError) -> str | None:
        """The message for a misspelt attribute."""
        if error.name is None or isinstance(error, RefusedAttributeError):
            return None
        known = [name for name in dir(error.obj) if name[0] not in "_<" and self._may_read(error.obj, name)]
        subject = "None" if error.obj is None else name_of(error.obj)
        within = " in scripts" if type(error.obj) is Module and subject != "builder_api" else ""
        return f'{subject} has no "{error.name}"{within}.{did_you_mean(error.name, known)}'

    def _may_read(self, thing: Any, name: str) -> bool:
        if isinstance(thing, Module) or (type(thing) is types.FunctionType and self.owns(thing)):
            return not is_special(name) and not name.startswith("<")
        if type(thing) is super:
            return self.owns(kind := thing.__self_class__) and self._inherits_safely(kind, name)  # type: ignore[attr-defined]
        if isinstance(thing, type):
            if name in ("__name__", "__doc__"):
                return True
            if hasattr(type(thing), name) and name not in SPECIAL_METHODS:
                return False  # the metaclass's, such as `mro`
            if thing in self._own:
                return self._inherits_safely(thing, name)
            return name in self._readable.get(thing, ()) or (name == "__init__" and issubclass(thing, Exception))
        kind = type(thing)
        if kind in self._own:
            return name in ("__class__", "__doc__") or self._inherits_safely(kind, name)
        if isinstance(thing, BaseException):
            return any(name in ATTRIBUTES.get(base, ()) for base in kind.__mro__)
        if isinstance(thing, tuple) and name in getattr(kind, "_fields", ()):
            return True
        return name in self._readable.get(kind, ())

    def _inherits_safely(self, kind: type, name: str) -> bool:
        """A script's class may use its own names, and of its foreign bases' only those that are allowed."""
        if is_special(name):
            return name in SPECIAL_METHODS
        if issubclass(kind, tuple) and name in _NAMED_TUPLE:
            return True
        if issubclass(kind, enum.Enum) and name.startswith("_") and name.endswith("_"):
            return False
        foreign = [base for base in kind.__mro__ if base not in self._own and name in vars(base)]
        return all(name in self._readable.get(base, ()) for base in foreign)

    def _substitute(self, thing: Any, name: str) -> Callable[..., Any] | None:
        if name in ("format", "format_map") and (thing is str or isinstance(thing, str)):

            def formatted(template: Any, /, *args: Any, **kwargs: Any) -> Any:
                guarded = {key: _Guarded(self, value) for key, value in kwargs.items()}
                return getattr(str, name)(template, *(_Guarded(self, value) for value in args), **guarded)

            return formatted if thing is str else partial(formatted, thing)
        if name == "clip" and isinstance(thing, np.ndarray | np.generic):
            return partial(safe_ufunc.clip, thing)
        if name == "__setattr__" and thing is object:  # how a frozen dataclass sets a field
            return lambda own, field, value: object.__setattr__(self.write(own, field), field, value)
        return None


class _Guarded:
    """Carries a value through the attribute and item lookups of a format field."""

    def __init__(self, guards: Guards, value: Any) -> None:
        self.state = (guards, value)

    def __getattribute__(self, name: str) -> "_Guarded":
        guards, value = _state(self)
        return _Guarded(guards, guards.get(value, name))

    def __getitem__(self, key: Any) -> "_Guarded":
        guards, value = _state(self)
        return _Guarded(guards, value[key])

    def __format__(self, spec: str) -> str:
        return format(_state(self)[1], spec)

    def __str__(self) -> str:
        return str(_state(self)[1])

    def __repr__(self) -> str:
        return repr(_state(self)[1])


def _state(guarded: _Guarded) -> Any:
    return object.__getattribute__(guarded, "state")


def _exact(name: object) -> str:
    if type(name) is not str:  # a subclass could compare equal to an allowed name
        raise TypeError("An attribute's name must be a string.")
    return name
