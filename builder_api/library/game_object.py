"""What the server holds of an object."""

import threading
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any, Self

from builder_api.core.errors import describe
from builder_api.core.parameters import Complaint

_editing = threading.RLock()  # or two threads that set different values at once could lose one


class Appearance(MutableMapping[str, Any]):
    """A mapping of parameter values that reports each change. An `update` counts as one."""

    def __init__(self, values: Mapping[str, Any] | None, changed: Callable[[], None]) -> None:
        self._values: dict[str, Any] = {}  # replaced, never changed, so that other threads can read it
        self.complaints: tuple[Complaint, ...] = ()
        self._changed = changed
        self._take(values)

    def copy(self) -> dict[str, Any]:
        return dict(self._values)

    def replace(self, values: Mapping[str, Any]) -> None:
        with _editing:
            self._take(values)
        self._changed()

    def update(self, *args: Any, **kwargs: Any) -> None:
        more = dict(*args, **kwargs)
        with _editing:
            self._take(self._values | more)
        self._changed()

    def clear(self) -> None:
        self.replace({})

    def __ior__(self, values: Mapping[str, Any]) -> Self:
        self.update(values)
        return self

    def __setitem__(self, name: str, value: Any) -> None:
        with _editing:
            self._values = {**self._values, name: value}
        self._changed()

    def __delitem__(self, name: str) -> None:
        with _editing:
            del (values := self.copy())[name]
            self._take(values)
        self._changed()

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)

    def _take(self, values: object) -> None:
        self._values, self.complaints = dict(values) if isinstance(values, Mapping) else {}, ()
        if not (values is None or isinstance(values, Mapping)):
            self.complaints = (
                Complaint("", f"An appearance is values by name, not {describe(values)}.", "It is not used."),
            )


class GameObject:
    """Names a script and holds its parameter values. A library that was asked for it follows them."""

    def __init__(
        self, mediaObject: str, appearance: Mapping[str, Any] | None = None, preset: str | None = None
    ) -> None:
        self._script, self._preset = mediaObject, preset
        self._appearance = Appearance(appearance, self._changed)
        self.listeners: list[Callable[[], None]] = []

    @property
    def mediaObject(self) -> str:
        return self._script

    @mediaObject.setter
    def mediaObject(self, script: str) -> None:
        self._script = script
        self._changed()

    @property
    def preset(self) -> str | None:
        """The name of one of the script's presets, which `appearance` goes on top of."""
        return self._preset

    @preset.setter
    def preset(self, name: str | None) -> None:
        self._preset = name
        self._changed()

    @property
    def appearance(self) -> Appearance:
        return self._appearance

    @appearance.setter
    def appearance(self, values: Mapping[str, Any]) -> None:
        self._appearance.replace(values)

    def _changed(self) -> None:
        for listener in tuple(self.listeners):
            listener()

    def __getstate__(self) -> dict[str, Any]:
        """A copy has values of its own, and no library follows it."""
        return vars(self) | {"_appearance": self._appearance.copy(), "listeners": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _appearance=Appearance(state["_appearance"], self._changed))

    def __repr__(self) -> str:
        return f"GameObject({self._script!r}, {self._appearance!r})"
