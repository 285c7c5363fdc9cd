"""Any model file, by its ending."""

import importlib
import posixpath
import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from builder_api.core import memo
from builder_api.core.errors import ScriptError
from builder_api.core.keys import bytes_key
from builder_api.formats import ANIMATED_SUFFIXES, MODEL_SUFFIXES
from builder_api.formats.companions import Companions, FileService
from builder_api.values.clip import Clip
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.rebuild import vertex_arrays

_CHANNEL_SIZE = 400  # bytes, besides its keys
_QUOTED = 300  # characters
# What numpy and the standard library raise for nonsense that no reader has a sentence for.
_NONSENSE = (ValueError, LookupError, TypeError, ArithmeticError, RecursionError, struct.error)


class _Read(NamedTuple):
    value: Any
    companions: dict[str, str]
    """The key of what each name led to."""
    warnings: list[str]


def read_mesh(files: FileService, path: str) -> Mesh:
    suffix = _suffix(path)
    reader = importlib.import_module(f"{__package__}.{'gltf.meshes' if suffix in ANIMATED_SUFFIXES else suffix[1:]}")
    mesh: Mesh = _remembered(reader.read_mesh, files, path)
    return mesh


def read_clips(files: FileService, path: str) -> dict[str, Clip]:
    if _suffix(path) not in ANIMATED_SUFFIXES:
        files.read(path)  # the other formats have no clips, but a wrong path is still an error
        return {}
    from builder_api.formats.gltf import clips

    return dict(_remembered(clips.read_clips, files, path))


def _suffix(path: str) -> str:
    if (suffix := posixpath.splitext(path)[1].lower()) not in MODEL_SUFFIXES:
        endings = ", ".join(MODEL_SUFFIXES)
        raise ScriptError(f'"{path}" is not a model that Mobs reads: {endings}. Export it as GLB from your modeller.')
    return suffix


def _remembered(reader: Callable[[bytes, Companions], Any], files: FileService, path: str) -> Any:
    """A hit asks for the same files and gives the same warnings as a read, so that it is watched and shown alike."""
    data, companions = files.read(path), Companions(files, path)
    key = (reader, path, bytes_key(data))
    read: _Read | None = memo.operations.get(key)
    if read is None or any(companions.find(name).key != old for name, old in read.companions.items()):
        companions = Companions(files, path)
        value = _checked(reader, data, companions)
        read = _Read(value, {name: found.key for name, found in companions.found.items()}, companions.warnings)
        memo.operations.put(key, read, _size_of(value) + len(data))  # its arrays may be views of the file
    for warning in read.warnings:
        warnings.warn(warning, stacklevel=1)
    return read.value


def _size_of(value: Mesh | dict[str, Clip]) -> int:
    """Only what can be large, since a walk through every field takes a tenth of a small file's time."""
    if isinstance(value, dict):
        return sum(channel.values.nbytes + _CHANNEL_SIZE for clip in value.values() for channel in clip.channels)
    pictures = {id(it.stored): it.stored for _, material in value.materials for it in material.maps.values()}
    arrays = (value.triangles, *vertex_arrays(value).values(), *pictures.values())
    return sum(array.nbytes for array in arrays) + sum(map(memo.size_of, value.morphs))


def _shortened(message: str) -> str:
    """It may quote a name from the file, of any length. Its end often says what to do."""
    return message if len(message) <= 2 * _QUOTED else f"{message[:_QUOTED]}...{message[-_QUOTED:]}"


def _checked(reader: Callable[[bytes, Companions], Any], data: bytes, companions: Companions) -> Any:
    with decoding(companions.model, data):
        value = reader(data, companions)
        for item in value.values() if isinstance(value, dict) else [value]:
            item.check()
    return value


@contextmanager
def decoding(path: str, data: bytes) -> Iterator[None]:
    """Whatever goes wrong in here becomes an error that names the file."""
    try:
        if not data or data.isspace():
            raise ScriptError("The file is empty.")
        if data.startswith(b"version https://git-lfs"):
            raise ScriptError('It is a Git LFS pointer, not the model. Run "git lfs pull".')
        with np.errstate(all="ignore"):
            yield
    except ScriptError as error:
        raise ScriptError(f"{path} cannot be loaded. {_shortened(str(error))}") from None
    except _NONSENSE as error:
        raise ScriptError(f"{path} cannot be loaded. It is damaged: {error}.") from None
