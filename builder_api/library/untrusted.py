"""What a server sends may be anything, and may come at any rate."""

import logging
import math
import os
import threading
import time
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from builder_api.core import arguments, limits
from builder_api.core.errors import BuildError, describe, did_you_mean
from builder_api.core.parameters import Complaint, Parameter, Value, resolve
from builder_api.core.text import plain
from builder_api.library import presets
from builder_api.library.files import FileView, is_model
from builder_api.library.game_object import GameObject

log = logging.getLogger("builder_api")

_MOST_UNKNOWN, _LONGEST_KEY, _LONGEST_LINE = 20, 100, 2000
_BURST, _LINES_A_MINUTE, _REPEAT_SECONDS = 200, 10, 2.0


def script_name(given: object) -> str | BuildError:
    name = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(name, str) or not name:
        return BuildError(f"It must be the name of a script, not {describe(name)}.", "mediaObject")
    if len(name) > limits.SCRIPT_NAME.most:
        return BuildError(f"{describe(name)} is too long: the limit is {limits.SCRIPT_NAME.wording}.", "mediaObject")
    return arguments.text(name, "")


def usable(
    parameters: Sequence[Parameter], appearance: Mapping[object, object]
) -> tuple[dict[str, Value], list[Complaint]]:
    """Like `resolve`, at a cost that no size of appearance can drive up."""
    known = {name for parameter in parameters for name in (parameter.name, *parameter.was)}
    screened: dict[str, object] = {}
    complaints, unknown = [], 0
    for key, value in appearance.items():
        if key not in known:
            if (unknown := unknown + 1) <= _MOST_UNKNOWN:
                screened[
                    key[:_LONGEST_KEY] + "..." * (len(key) > _LONGEST_KEY)
                    if isinstance(key, str)
                    else f"<{describe(key)}>"
                ] = None
        elif isinstance(value, str | list | tuple) and len(value) > limits.VALUE.most:
            cause = f"{key}: its value is too long. The limit is {limits.VALUE.wording}."
            complaints.append(Complaint(str(key), cause, "Using the default."))
        elif isinstance(value, int) and value.bit_length() > 128:  # too long even to be printed
            screened[str(key)] = math.inf if value > 0 else -math.inf
        else:
            screened[str(key)] = value
    if unknown > _MOST_UNKNOWN:
        complaints.append(Complaint("", f"Params lacks {unknown - _MOST_UNKNOWN:,} more names.", "They are not used."))
    values, others = resolve(parameters, screened)
    return values, others + complaints


def with_preset(
    source: GameObject, script: str, parameters: Sequence[Parameter], view: FileView
) -> tuple[presets.Stored, list[Complaint]]:
    """The values of its preset that its appearance does not replace. Reading through `view` has the file watched."""
    if (name := source.preset) is None:
        return {}, []
    cause = f"A preset is given by its name, not by {describe(name)}."
    if isinstance(name, str) and len(name) <= presets.NAME.most:
        file = view.read(("media" if is_model(script) else "script", presets.presets_path(Path(script)).as_posix()))
        try:
            known = {} if file.failure else _presets(view.path_of(("script", script)), file.key)
            if (found := presets.find_preset(known, name)) is not None:
                return presets.without(known[found], source.appearance.copy(), parameters), []
            unknown = f"There is no preset {describe(name)}.{did_you_mean(name, known)}"
            cause = file.failure.message if file.failure and not file.failure.missing else unknown
        except presets.PresetError as error:
            cause = str(error)
    return {}, [Complaint("", cause, "No preset is used.")]


@lru_cache(256)
def _presets(script: Path, _content_key: str) -> dict[str, presets.Stored]:
    return presets.read_presets(script)


class Logbook:
    """Logs at one level. What many objects say at once is said once, and a flood is cut to a trickle."""

    def __init__(self, level: int) -> None:
        self._level = level
        self._said: dict[str, float] = {}
        self._credit, self._credited_at, self._dropped = float(_BURST), time.monotonic(), 0
        self._lock = threading.Lock()

    def say(self, text: str) -> None:
        text, now = text[:_LONGEST_LINE], time.monotonic()
        with self._lock:
            if now < self._said.get(text, -math.inf) + _REPEAT_SECONDS:
                return
            self._credit = min(self._credit + (now - self._credited_at) * _LINES_A_MINUTE / 60, _BURST)
            self._credited_at = now
            if self._credit < 1:
                self._dropped += 1
                return
            self._credit -= 1
            self._said = {said: at for said, at in self._said.items() if now < at + _REPEAT_SECONDS} | {text: now}
            dropped, self._dropped = self._dropped, 0
            if dropped:
                text += f" ({dropped:,} other messages were left out.)"
            elif self._credit < 1:
                text += " (There are too many messages, so some will be left out.)"
        # Further lines are indented, so that none can pass for a record of its own.
        log.log(self._level, "%s", plain(text).replace("\n", "\n    "))
