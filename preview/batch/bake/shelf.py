"""The output folder, and the records that say which of its files a bake wrote, and from what.

A record is written before its file. So after a kill at any moment the file is either the one that the record
describes, or the one that it names as the earlier, and both are known to be ours.
"""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import msgspec
import xxhash
from filelock import FileLock, Timeout
from msgspec import Meta, Struct, structs

from builder_api.core import limits
from builder_api.core.keys import bytes_key
from builder_api.formats.text import unused_name
from preview.batch.bake.file_keys import FileKeys
from preview.batch.bake.orders import PARTS_OF, Inputs

FORMAT = 1
OWN_FOLDER = ".mobs-bake"

_LARGEST_RECORD = 64 * limits.MB
_NOT_A_FILE = "not a file"


class Record(Struct, frozen=True, kw_only=True):
    format: Annotated[int, Meta(ge=1)] = FORMAT
    file: str
    """From the output folder."""
    key: str | None
    """Of the file's bytes. None if the object has nothing for this kind of file."""
    earlier: str | None = None
    root: str
    """The media root, as seen from the output folder."""
    source: str
    recipe: str
    """The key of all that it depends on besides files."""
    inputs: Inputs


class _Heading(Struct):
    format: int


class Shelf:
    """Use `opened`. Trouble with a file is an OSError whose text is fit to show."""

    def __init__(self, folder: Path, note: Callable[[str], None]) -> None:
        self.folder, self._own, self._note = folder, folder / OWN_FOLDER, note
        self.records: dict[str, Record] = {}
        self.keys = FileKeys(_small_file(self._own / "stamps"))
        self._damaged: set[str] = set()
        for path in self._own.glob("*.json"):
            self._read_record(path)
        for path in self._own.glob("*.unfinished"):
            path.unlink()

    def is_intact(self, file: str) -> bool:
        record, there = self.records[file], self._key_of(file)
        return there == record.key or not (record.key or there == record.earlier)

    def put(self, record: Record, data: bytes | None) -> None:
        """It fills in the record's keys. Raises, and changes nothing, if someone else's file is in the way."""
        path, new = self._confined(record.file), None if data is None else xxhash.xxh3_128_hexdigest(data)
        there, old = self._key_of(record.file), self.records.get(record.file)
        if there not in (None, new) and not (old and there in (old.key, old.earlier)):
            if data is not None:
                was_ours = (old and old.key) or _record_name(record.file) in self._damaged
                if there == _NOT_A_FILE or not was_ours:
                    raise OSError(f'"{path}" is in the way, and no bake into this folder wrote it. Move or delete it.')
                self._set_aside(path)
            there = None
        try:
            self.keep(structs.replace(record, key=new, earlier=there))
            if data is None and there:
                path.unlink()
            elif data is not None and there != new:  # the same bytes keep their date, for tools downstream
                path.parent.mkdir(parents=True, exist_ok=True)
                self._place(path, data)
        except OSError as error:
            raise OSError(f'"{path}" could not be written: {error.strerror}.') from None

    def keep(self, record: Record) -> None:
        self._place(self._own / _record_name(record.file), msgspec.json.encode(record))
        self.records[record.file] = record

    def remove(self, file: str) -> bool:
        """Forget an output, and delete it if it is still as it was written. Gives whether it did."""
        record, there = self.records[file], self._key_of(file)
        is_ours = there is not None and there in (record.key, record.earlier)
        if is_ours:
            self._confined(file).unlink()
            with suppress(OSError):  # at the first that holds anything else
                for folder in Path(file).parents[:-1]:
                    (self.folder / folder).rmdir()
        elif there and record.key:
            self._note(f'"{self.folder / file}" is no longer baked. It was changed by someone else, so it stays.')
        (self._own / _record_name(file)).unlink()
        del self.records[file]
        return is_ours

    def close(self) -> None:
        if stamps := self.keys.stored():
            with suppress(OSError):
                self._place(self._own / "stamps", stamps)

    def _read_record(self, path: Path) -> None:
        text = _small_file(path)
        with suppress(ValueError, RecursionError):
            if (number := msgspec.json.decode(text, type=_Heading).format) > FORMAT:
                raise OSError(f'"{path}" has format {number}, from a newer Mobs. This one reads up to {FORMAT}.')
            record = msgspec.json.decode(text, type=Record)
            if _is_output(record.file) and path.name == _record_name(record.file):
                self.records[record.file] = record
                return
        self._damaged.add(path.name)

    def _key_of(self, file: str) -> str | None:
        """None if nothing is there."""
        path = self.folder / file
        try:
            if not stat.S_ISREG(path.lstat().st_mode):
                return _NOT_A_FILE
            return self.keys.key("output", path, lambda: _hashed(path))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return _NOT_A_FILE

    def _confined(self, file: str) -> Path:
        path = self.folder / file
        if not Path(os.path.realpath(path.parent)).is_relative_to(os.path.realpath(self.folder)):
            raise OSError(f'"{path}" is behind a link that leads out of the output folder.')
        return path

    def _place(self, path: Path, data: bytes) -> None:
        """Atomically. Unlike `write_atomically` it follows no link, and a kill leaves nothing among the outputs."""
        unfinished = self._own / f"{os.urandom(8).hex()}.unfinished"
        try:
            unfinished.write_bytes(data)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)

    def _set_aside(self, path: Path) -> None:
        """It may be damage, or someone's work."""
        folder = self._confined(f"{OWN_FOLDER}/changed/{path.name}").parent
        folder.mkdir(exist_ok=True)
        kept = folder / unused_name(path.name.casefold(), {other.name for other in folder.iterdir()})
        path.rename(kept)
        self._note(f'"{path}" was not as it was baked, and is replaced. What was there is now "{kept}".')


@contextmanager
def opened(folder: Path, note: Callable[[str], None]) -> Iterator[Shelf]:
    """For this process alone: it waits for any other bake into the folder. A killed one holds up nobody."""
    own = folder / OWN_FOLDER
    if own.is_symlink():
        raise OSError(f'"{own}" is a link. A bake keeps its records in a real folder of that name.')
    lock = FileLock(own / "lock")
    try:
        own.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            note(f'Waiting for another bake into "{folder}" to finish.')
            lock.acquire()
    except OSError as error:
        raise OSError(f'"{folder}" cannot be written to: {error.strerror}.') from None
    try:
        shelf = Shelf(folder, note)
        try:
            yield shelf
        finally:
            shelf.close()
    finally:
        lock.release()


def _record_name(file: str) -> str:
    return f"{bytes_key(file.encode())}.json"


def _is_output(file: str) -> bool:
    """Whether a bake could have chosen this name. A record may have come with a download."""
    steps = file.split("/")
    is_plain = all(step and not step.startswith(".") for step in steps) and not {"\\", "\0", ":"} & set(file)
    return is_plain and file.endswith(tuple(PARTS_OF))


def _small_file(path: Path) -> bytes:
    """Nothing, unless it is a plain file of a likely size."""
    with suppress(OSError):
        if stat.S_ISREG((facts := path.lstat()).st_mode) and facts.st_size <= _LARGEST_RECORD:
            return path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    return b""


def _hashed(path: Path) -> str:
    digest = xxhash.xxh3_128()
    with path.open("rb", buffering=0) as file:
        while chunk := file.read(256 * limits.KB):
            digest.update(chunk)
    return digest.hexdigest()
