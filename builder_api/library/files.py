"""The host's side of every file that a script gets: confining, reading and keying it."""

import math
import os
import posixpath
import stat
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple, TypeAlias

import msgspec

from builder_api.core import arguments, limits
from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.core.keys import bytes_key
from builder_api.core.memo import ByteCache
from builder_api.formats import ANIMATED_SUFFIXES, MODEL_SUFFIXES
from builder_api.sandbox.messages import Area, Failure

FileName: TypeAlias = tuple[Area, str]

SCRIPTS_FOLDER = "media_objects"
_OF_EXPLORER = ("Thumbs.db", "desktop.ini")
COARSEST_TIME_STAMP = 2.5  # seconds; within it, two versions of a file can look alike to stat


class Content(NamedTuple):
    key: str
    """Also for a refusal, so that a build can depend on a file's absence."""
    data: bytes = b""
    failure: Failure | None = None


class Stamp(NamedTuple):
    inode: int
    size: int
    modified: int
    changed: int
    recent: bool


def stamp_of(path: Path) -> Stamp | None:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    recent = any(abs(time.time() - moment) < COARSEST_TIME_STAMP for moment in (found.st_mtime, found.st_ctime))
    return Stamp(found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns, recent)


def absolute(path: str | os.PathLike[str]) -> Path:
    """With `..` folded away but links kept, since a link's own place decides its media root."""
    return Path(os.path.normpath(Path(path).absolute()))


def is_model(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() in MODEL_SUFFIXES


def _script_for(model: str) -> Content:
    """What stands in for a bare model file. It calls nothing, so no error or warning has a line of it."""
    parts = ["mesh", "animations"] if model.lower().endswith(ANIMATED_SUFFIXES) else ["mesh"]
    text = "".join(f"def {part}():\n    return {model!a}\n" for part in parts).encode()
    return Content(bytes_key(text), text)


class MediaFiles:
    def __init__(self, root: Path, scripts: Path) -> None:
        self.root, self.scripts = root, scripts
        self._admitted: dict[FileName, Path] = {}
        self._known: ByteCache[tuple[Stamp, Content]] = ByteCache(32 * limits.MB)
        self._latest: ByteCache[tuple[float, Content]] = ByteCache(32 * limits.MB)
        self._paths: ByteCache[tuple[Path | None]] = ByteCache(16 * limits.MB)

    def admit(self, script: Path) -> str:
        """Serve this one script or model wherever it lies or links to, since a person chose it. Returns its name."""
        folder = self.root if is_model(script) else self.scripts
        name = arguments.text(
            script.relative_to(folder).as_posix() if script.is_relative_to(folder) else script.name, ""
        )
        self._admitted["media" if is_model(script) else "script", name] = script
        self._paths.clear()
        self._latest.clear()
        return name

    def forget(self) -> None:
        self._known.clear()

    def path_of(self, file: FileName) -> Path | None:
        """Where a file is or would be, or None if its very name leads outside."""
        if (known := self._paths.get(file)) is None:
            self._paths.put(file, known := (self._place(file),), 2 * len(file[1]))
        return known[0]

    def read(self, file: FileName, since: float = math.inf) -> Content:
        """As it was at some time after `since`, so that one look at the disk serves all who had asked by then."""
        if (latest := self._latest.get(file)) and latest[0] > since:
            return latest[1]
        began, content = time.monotonic(), self._read(file)
        if since < math.inf:
            self._latest.put(file, (began, content), len(content.data) + len(file[1]))
        return content

    def _place(self, file: FileName) -> Path | None:
        area, name = file
        if area == "script" and is_model(name):
            area = "media"
        if (area, name) in self._admitted:
            return self._admitted[area, name]
        tidy = posixpath.normpath(name.replace("\\", "/"))
        if PureWindowsPath(tidy).anchor or tidy.split("/")[0] == ".." or "\0" in tidy:
            return None
        return (self.scripts if area == "script" else self.root) / tidy

    def _read(self, file: FileName) -> Content:
        area, name = file
        if area == "script" and is_model(name):
            return _script_for(name)
        try:
            path = self._confined(file)
            if area == "listing":
                return self._listing(path, name)
            return self._file(path, name, limits.SCRIPT if area == "script" else limits.MEDIA_FILE)
        except (FileNotFoundError, NotADirectoryError):
            where = f"under {SCRIPTS_FOLDER}/" if area == "script" else "under the media root"
            where = "" if file in self._admitted else f" {where}"
            message = f'There is no "{name}"{where}.{self._nearest(path, name)}'
            return Content("missing", failure=Failure(message, missing=True))
        except (OSError, ScriptError) as error:
            message = f'"{name}" cannot be read: {error.strerror}.' if isinstance(error, OSError) else str(error)
            return Content(f"refused {message}", failure=Failure(message))

    def _confined(self, file: FileName) -> Path:
        if path := self.path_of(file):
            real = Path(os.path.realpath(path))
            folders = (self.root, self.scripts) if file[0] == "script" else (self.root,)
            if file in self._admitted or any(real.is_relative_to(os.path.realpath(folder)) for folder in folders):
                return real
        raise ScriptError(f'"{file[1]}" is outside the media root. Put the file inside, and name it from there.')

    def _file(self, path: Path, name: str, limit: limits.Limit) -> Content:
        before = stamp_of(path)
        if (known := self._known.get((path, limit))) and known[0] == before:
            return known[1]
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):  # a pipe would never end
            raise ScriptError(f'"{name}" is not a file.')
        limit.check(found.st_size, name)
        for _ in range(3):
            data = path.read_bytes()
            before, previous = stamp_of(path), before
            if before == previous:
                break
        content = Content(bytes_key(data), data)
        if before and not before.recent:
            self._known.put((path, limit), (before, content), len(data))
        return content

    def _listing(self, folder: Path, name: str) -> Content:
        entries = sorted(
            (entry.name, entry.is_dir())
            for entry in folder.iterdir()
            if (entry.is_file() or entry.is_dir()) and not _is_litter(entry.name)
        )
        data = msgspec.json.encode(
            [posixpath.normpath(posixpath.join(name, it)) + "/" * is_dir for it, is_dir in entries]
        )
        return Content(bytes_key(data), data)

    def _nearest(self, path: Path, name: str) -> str:
        try:
            names = [entry.name for entry in path.parent.iterdir() if not _is_litter(entry.name)]
        except OSError:
            return ""
        return _hint(name, tuple(sorted(names)))


@lru_cache(64)  # every import of a package looks for two files that are not there
def _hint(name: str, beside: tuple[str, ...]) -> str:
    return did_you_mean(name, (posixpath.join(posixpath.dirname(name), other) for other in beside))


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name.endswith("~") or name in _OF_EXPLORER or not name.isprintable()


class FileView:
    """The files as one round of builds sees them: each is read once, so that all its parts agree."""

    def __init__(
        self, files: MediaFiles, on_use: Callable[[Path], float | None] = lambda _: None, since: float = math.inf
    ) -> None:
        """No file is seen as it was before `since`, or before a time that `on_use` gives for it."""
        self._files, self._on_use, self._since = files, on_use, since
        self._seen: dict[FileName, Content] = {}
        self.path_of = files.path_of

    def read(self, file: FileName) -> Content:
        if file not in self._seen:
            watched_since = self._on_use(path) if (path := self.path_of(file)) else None
            self._seen[file] = self._files.read(file, max(self._since, watched_since or 0))
        return self._seen[file]

    def has_served(self, file: FileName) -> bool:
        """Whether it is a file that a person can open, and was given out."""
        return file in self._seen and self._seen[file].failure is None and not is_model(file[1])

    def is_outdated(self, path: Path) -> bool:
        """Whether what it saw of this path has changed since."""
        seen = [(file, content) for file, content in list(self._seen.items()) if self._files.path_of(file) == path]
        return any(self._files.read(file).key != content.key for file, content in seen)
