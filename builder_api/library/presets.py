"""Named appearances, in a JSON file beside their script: `orc.presets.json` for `orc.py`."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

from builder_api.core import limits
from builder_api.core.errors import AppearanceError, BuildError, ScriptError, describe, did_you_mean
from builder_api.core.overwrite import overwrite
from builder_api.core.parameters import Complaint, Parameter, Value, accepted, resolve
from builder_api.core.strict_json import DamagedJsonError, parse_json
from builder_api.core.text import plain

FORMAT = 1
SUFFIX = ".presets.json"
FILE = limits.Limit(32 * limits.MB, "bytes", "32 MB for a file of presets")
NAME = limits.Limit(100, "characters", "100 characters")

Stored: TypeAlias = dict[str, Any]
"""A preset as it is written, which may hold what its script does not take."""

_LOCK_PATIENCE = 10.0  # seconds


class PresetError(BuildError):
    """A file of presets cannot be read or written. `file` is its path."""


def presets_path(script: Path) -> Path:
    """A model keeps its ending, so that `fox.glb` and `fox.py` do not share a file."""
    return script.with_name((script.stem if script.suffix.lower() == ".py" else script.name) + SUFFIX)


def read_presets(script: Path) -> dict[str, Stored]:
    """By name, in the file's order. A script with no file has none. Raises PresetError."""
    path = presets_path(script)
    presets: dict[str, Stored] = _parse(path, _read(path))["presets"]
    return presets


def find_preset(presets: Mapping[str, Stored], name: str) -> str | None:
    """The name as it is stored, whatever the letter case."""
    folded = name.strip().casefold()
    return name if name in presets else next((other for other in presets if other.casefold() == folded), None)


def read_preset(script: Path, name: str) -> tuple[str, Stored]:
    """Its name as it is stored, and its values. Raises AppearanceError if there is none."""
    presets = read_presets(script)
    if (found := find_preset(presets, name)) is None:
        hint = did_you_mean(name, presets, "It has") or f" There are none in {presets_path(script).name}."
        raise AppearanceError(f'There is no preset "{name}".{hint}', script.name)
    return found, presets[found]


def preset_values(
    script: Path, name: str, parameters: Sequence[Parameter], over: Mapping[str, object] | None = None
) -> tuple[dict[str, Any], list[Complaint]]:
    """A preset as the script takes it now, with `over` on top, and what had to be clamped or left out of it.

    Raises AppearanceError if there is no such preset, and PresetError if the file cannot be read.
    """
    stored = without(read_preset(script, name)[1], over or {}, parameters)
    return {**accepted(parameters, stored), **(over or {})}, resolve(parameters, stored)[1]


def without(stored: Mapping[str, Any], names: Mapping[str, object], parameters: Sequence[Parameter]) -> Stored:
    """Less the values of the parameters that are named, by a present name or an earlier one."""
    present = {parameter.name for parameter in parameters}
    families = ({parameter.name, *(set(parameter.was) - present)} for parameter in parameters)
    gone = set(names).union(*(family for family in families if family & names.keys()))
    return {name: value for name, value in stored.items() if name not in gone}


def checked_name(name: str) -> str:
    """Raises ScriptError."""
    name = " ".join(name.split())
    NAME.check(len(name), "A preset's name")
    if not name or plain(name) != name:
        raise ScriptError("A preset needs a name, without control characters.")
    return name


def save_preset(script: Path, name: str, appearance: Mapping[str, Value]) -> None:
    """Add or replace one preset. The others stay as they are in the file."""
    name = checked_name(name)
    change_presets(script, lambda presets: presets.update({find_preset(presets, name) or name: dict(appearance)}))


def change_presets(script: Path, change: Callable[[dict[str, Stored]], object]) -> dict[str, Stored]:
    """Read the file, let `change` alter the presets, and write it, while no other process can. Gives the result."""
    path = presets_path(script)
    try:
        with _locked(path.resolve()):
            old = _read(path)
            content = _parse(path, old)
            presets: dict[str, Stored] = content["presets"]
            before = _spelt(content)
            change(presets)
            if (text := _spelt(content)) != before:
                # Half of a surrogate pair becomes the escape that it was read from.
                data = text.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode(errors="backslashreplace")
                if len(data) > FILE.most:
                    raise PresetError(f"It was left as it is, since the limit is {FILE.wording}.", str(path))
                overwrite(path, data)
    except TimeoutError:
        raise PresetError("Another program is writing it. Try again.", str(path)) from None
    except OSError as error:
        raise PresetError(f"It could not be written: {error.strerror}.", str(path)) from None
    return presets


def _spelt(content: Mapping[str, Any]) -> str:
    """A value to a line, so that a change is a line in a diff."""
    return json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _read(path: Path) -> bytes:
    try:
        FILE.check(path.stat().st_size, "It")
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise PresetError(f"It cannot be read: {error.strerror}.", str(path)) from None
    except ScriptError as error:
        raise PresetError(str(error), str(path)) from None


def _parse(path: Path, data: bytes) -> dict[str, Any]:
    """The whole file, with any keys that this version has no use for."""

    def damaged(cause: str, line: int | None = None) -> PresetError:
        return PresetError(f"The presets are damaged: {cause}.", str(path), line)

    if not data.removeprefix(b"\xef\xbb\xbf").strip():
        return {"format": FORMAT, "presets": {}}
    try:
        content = parse_json(data)
    except DamagedJsonError as error:
        raise damaged(error.cause, error.line) from None
    if not isinstance(content, dict) or type(number := content.get("format")) is not int or number < 1:
        raise damaged(f'"format" should be a whole number at the top, as in {{"format": {FORMAT}, "presets": {{}}}}')
    if number > FORMAT:
        raise PresetError(f'"format" is {number}, from a newer Mobs. This one reads up to {FORMAT}.', str(path))
    if not isinstance(content.get("presets"), dict):
        raise damaged('"presets" should hold appearances by name, in braces')
    for name, stored in content["presets"].items():
        if not name.strip():
            raise damaged('one in "presets" has no name')
        if not isinstance(stored, dict):
            raise damaged(f"{describe(name)} should hold values by name, in braces, not {describe(stored)}")
    return content


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    from filelock import FileLock

    lock = path.with_name(f".{path.name}.lock")
    with FileLock(lock, _LOCK_PATIENCE, poll_interval=0.01):
        try:
            yield
        finally:
            # Safe while it is held: whoever waits sees that its file has gone, and makes another.
            with suppress(OSError):
                lock.unlink()
