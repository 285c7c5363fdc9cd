"""The API that takes a path. It reads through the file service of the build in progress."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

from builder_api.core import arguments
from builder_api.core.errors import ScriptError
from builder_api.formats.images import read_image
from builder_api.values.texture import Texture


class FileService(Protocol):
    """Paths are relative to the media root. Both raise ScriptError for one that is missing or out of bounds."""

    def read(self, path: str) -> bytes: ...
    def listing(self, folder: str) -> list[str]: ...


_service: ContextVar[FileService | None] = ContextVar("file service", default=None)


@contextmanager
def serving(service: FileService) -> Iterator[None]:
    token = _service.set(service)
    try:
        yield
    finally:
        _service.reset(token)


def load_texture(path: str) -> Texture:
    """A PNG, JPEG, WebP, TGA or DDS file under the media root: `b.load_texture("textures/oak.png")`."""
    path = arguments.text(path, "path")
    return read_image(_current().read(path), path)


def list_files(folder: str) -> list[str]:
    """The sorted paths of the files in a folder under the media root: `b.list_files("textures/flags")`."""
    return _current().listing(arguments.text(folder, "folder"))


def _current() -> FileService:
    if (service := _service.get()) is None:
        raise ScriptError("Files can be loaded only by a script that Mobs is building, since they need a media root.")
    return service
