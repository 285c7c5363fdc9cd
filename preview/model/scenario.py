"""Scenarios: a script, values and timed signals in one JSON file, with what they were seen to do."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple, TypeAlias

import msgspec
from msgspec import Meta, Struct

from builder_api.core.atomic import write_atomically
from builder_api.core.parameters import Value
from builder_api.core.strict_json import parse_json
from builder_api.library import BuildError, MediaLibrary
from builder_api.library.files import SCRIPTS_FOLDER, absolute
from builder_api.playback.rules import Line
from builder_api.playback.timeline import MOST_SIGNALS, Sent
from builder_api.render.camera import Camera

FORMAT = 1
SUFFIX = ".json"
LATEST_TIME = 1e9
# Mobs's other JSON files, by a key that tells them apart.
_LOOKALIKES = {
    "origin": 'a creature, which a script shows with b.load_creature("PATH").mesh()',
    "presets": "presets, which the Parameters panel lists when their script is open",
    "meta": "the atlas of a sprite sheet, which is for other programs",
}

Seconds: TypeAlias = Annotated[float, Meta(ge=0, le=LATEST_TIME)]


class ScenarioError(Exception):
    """The message names the file and the cause."""


class Change(Struct, forbid_unknown_fields=True):
    """New values for some parameters, from a time on."""

    time: Seconds
    appearance: dict[str, Value]


class Shot(Struct, forbid_unknown_fields=True):
    """A moment whose picture is compared."""

    time: Seconds
    png: bytes | None = None


class Scenario(Struct, kw_only=True, forbid_unknown_fields=True):
    format: int = FORMAT
    script: str
    """Relative to the media root."""
    script_hash: str = ""
    media: str = ""
    """The media root, as seen from the scenario's own folder."""
    appearance: dict[str, Value] = {}
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    signals: list[Sent] = []
    changes: list[Change] = []
    camera: Camera | None = None
    """Without one, the object is framed."""
    time: Seconds = 0.0
    frames: list[Shot] = []
    trace: list[Line] | None = None
    """None until it is recorded."""

    @property
    def moments(self) -> list[float]:
        """The times of its signals and changes."""
        return [*(sent.time for sent in self.signals), *(change.time for change in self.changes)]

    def appearance_at(self, time: float) -> dict[str, Value]:
        values = dict(self.appearance)
        for change in sorted(self.changes, key=lambda change: change.time):
            values |= change.appearance if change.time <= time else {}
        return values


class Place(NamedTuple):
    script: Path
    media_root: Path


class _Heading(Struct):
    format: Annotated[int, Meta(ge=1)]


def read_scenario(path: Path) -> Scenario:
    try:
        content = parse_json(path.read_bytes())
        if isinstance(content, dict) and (keys := _LOOKALIKES.keys() & content) and "script" not in content:
            raise ScenarioError(f'"{path}" is not a scenario. It holds {_LOOKALIKES[min(keys)]}.')
        if (number := msgspec.convert(content, _Heading).format) > FORMAT:
            raise ScenarioError(f'"{path}" has format {number}, from a newer Mobs. This one reads up to {FORMAT}.')
        scenario = msgspec.convert(content, Scenario)
    except OSError as error:
        raise ScenarioError(f'"{path}" cannot be read: {error.strerror}.') from None
    except ValueError as error:
        raise ScenarioError(f'"{path}" is not a scenario, or is damaged: {error}.') from None
    if len(scenario.signals) > MOST_SIGNALS or not all(0 <= sent.time <= LATEST_TIME for sent in scenario.signals):
        raise ScenarioError(f'"{path}" may have up to {MOST_SIGNALS:,} signals, at times from 0 to {LATEST_TIME:g} s.')
    if scenario.camera and not scenario.camera.is_usable:
        raise ScenarioError(f'"{path}" has a camera with no distance, or one that is too far away or upside down.')
    return scenario


def write_scenario(path: Path, scenario: Scenario) -> None:
    """It replaces only a scenario that can be read. Each signal, change and line of the trace has a line of its own."""
    if path.exists() and (path.is_dir() or path.stat().st_size):
        try:
            read_scenario(path)
        except ScenarioError as error:
            raise ScenarioError(f"{error} It was left as it is; choose another name.") from None

    def spelt(value: object) -> bytes:
        if isinstance(value, list) and value:
            return b"[\n    " + b",\n    ".join(map(spelt_inline, value)) + b"\n  ]"
        return spelt_inline(value)

    def spelt_inline(value: object) -> bytes:
        return msgspec.json.format(msgspec.json.encode(value), indent=0)

    entries = (b'  "%s": %s' % (name.encode(), spelt(it)) for name, it in msgspec.structs.asdict(scenario).items())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, b"{\n", b",\n".join(entries), b"\n}\n")
    except OSError as error:
        raise ScenarioError(f'"{path}" could not be written: {error.strerror}.') from None


def scenario_for(library: MediaLibrary, script: str, path: Path) -> Scenario:
    """An empty one for a script, to be kept at `path`."""
    file = library.path_of(script)
    if file is None or not file.is_relative_to(library.root):
        raise ScenarioError(f"{script} is outside the media root, so a scenario could not find it again.")
    try:
        media = Path(os.path.relpath(library.root, absolute(path).parent))
    except ValueError:  # on another drive
        media = library.root
    name = file.relative_to(library.root).as_posix()
    return Scenario(script=name, script_hash=script_hash(library, script), media=media.as_posix())


def locate(path: Path, scenario: Scenario, *roots: Path | None) -> Place:
    """Its script, from the first that has it: `roots`, the stored root, a folder around the file, the working one."""
    name, folder = Path(scenario.script.replace("\\", "/")), absolute(path).parent
    around = [root for each in (folder, *folder.parents, Path.cwd()) for root in (each, each / "media")]
    if not name.is_absolute() and ".." not in name.parts:
        for root in map(absolute, filter(None, (*roots, folder / scenario.media, *around))):
            for script in (root / name, root / SCRIPTS_FOLDER / name):
                if os.path.isfile(script):  # noqa: PTH113  # Path's own raises for a name that is too long
                    return Place(script, root)
    raise ScenarioError(f'"{path}" is for {scenario.script}, which was not found. Name its media root with --media.')


def script_hash(library: MediaLibrary, script: str) -> str:
    """Of the script and the modules that it imports at its top, whatever their line endings."""
    digest, files = hashlib.sha256(), {library.path_of(script)}
    with suppress(BuildError):
        files.update(library.sources(script, []))
    for file in sorted(files, key=str):
        if file and file.is_file():
            digest.update(b"\n".join(file.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines()) + b"\0")
    return digest.hexdigest()


def difference(scenario: Scenario, library: MediaLibrary, script: str) -> str | None:
    """A warning, if the script is not the one that the scenario was saved with."""
    if scenario.script_hash in ("", script_hash(library, script)):
        return None
    return f"{script}, or a module that it imports, has changed since this scenario was saved. It may play differently."
