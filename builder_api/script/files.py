"""The API that takes a path. It reads through the file service of the build in progress."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from builder_api.core import arguments
from builder_api.core.errors import ScriptError
from builder_api.formats import models
from builder_api.formats.companions import FileService as FileService
from builder_api.formats.images import read_image
from builder_api.formats.sounds import read_sound
from builder_api.values.clip import Clip
from builder_api.values.mesh import Mesh
from builder_api.values.sound import Sound
from builder_api.values.texture import Texture

_service: ContextVar[FileService | None] = ContextVar("file service", default=None)


@contextmanager
def serving(service: FileService) -> Iterator[None]:
    token = _service.set(service)
    try:
        yield
    finally:
        _service.reset(token)


def load_mesh(path: str) -> Mesh:
    """A GLB, glTF, OBJ, PLY, STL or 3D Studio ASC file under the media root: `b.load_mesh("models/fox.glb")`.

    It comes with its materials, skeleton, morphs and attachment points.
    """
    return models.read_mesh(current_files(), arguments.text(path, "path"))


def load_animations(path: str) -> dict[str, Clip]:
    """A GLB or glTF file's clips by name: `b.load_animations("models/fox.glb")["Walk"]`. Unnamed ones are "clip0"..."""
    return models.read_clips(current_files(), arguments.text(path, "path"))


def load_texture(path: str) -> Texture:
    """A PNG, JPEG, WebP, TGA or DDS file under the media root: `b.load_texture("textures/oak.png")`."""
    path = arguments.text(path, "path")
    return read_image(current_files().read(path), path)


def load_sound(path: str) -> Sound:
    """A WAV, OGG, FLAC or MP3 file under the media root, at its own rate: `b.load_sound("sounds/howl.ogg")`."""
    path = arguments.text(path, "path")
    return read_sound(current_files().read(path), path)


def list_files(folder: str) -> list[str]:
    """The sorted paths of the files in a folder under the media root: `b.list_files("textures/flags")`."""
    return [path for path in current_files().listing(arguments.text(folder, "folder")) if not path.endswith("/")]


def current_files() -> FileService:
    if (service := _service.get()) is None:
        raise ScriptError("Files can be loaded only by a script that Mobs is building, since they need a media root.")
    return service
