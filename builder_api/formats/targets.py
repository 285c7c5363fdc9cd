"""Reading morph bases and targets in their files' own vertex order: models, and MakeHuman's `.target`."""

import gzip
import importlib
import io
import posixpath
import re
import zlib
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar, cast

import numpy as np

from builder_api.core import limits, memo
from builder_api.core.arrays import Array, check_array, check_indices, sealed
from builder_api.core.errors import ScriptError
from builder_api.core.keys import bytes_key, content_key
from builder_api.formats import ANIMATED_SUFFIXES, models
from builder_api.formats.companions import FileService
from builder_api.formats.polygons import Polygons
from builder_api.formats.target_names import BASE_SUFFIXES, OFFSET_SUFFIXES, TARGET_SUFFIXES, suffix_of
from builder_api.formats.text import as_utf8, byte_array, quoted_line
from builder_api.generators.morphs.targets import Base, Shape, Target, offsets_between
from builder_api.kernels import scanning

T = TypeVar("T")

_COMMENT = re.compile(rb"#[^\r\n]*")
_GZIP = b"\x1f\x8b"
_LONGEST_ROW = 256  # bytes


class BaseFile(NamedTuple):
    path: str
    base: Base
    key: str
    """Of its shape."""


def read_base(files: FileService, path: str) -> BaseFile:
    is_gltf = suffix_of(path, BASE_SUFFIXES, "a morph base") in ANIMATED_SUFFIXES
    mesh = models.read_mesh(files, path)
    if is_gltf:
        return BaseFile(path, Base.of(mesh), content_key(mesh.positions, mesh.triangles))
    data = files.read(path)

    def traced() -> tuple[Shape, Array]:
        # Shading splits vertices further, but keeps the triangles in their order.
        plain, firsts = (polygons := _polygons(path, data)).split()
        source = np.zeros(len(mesh.positions), np.uint32)
        source[mesh.triangles] = polygons.corners[firsts][plain.triangles]
        return _shape(polygons), sealed(source)

    key = bytes_key(data)
    return BaseFile(path, Base(mesh, *_remembered((read_base, path, key), traced)), key)


def read_target(files: FileService, path: str, base: BaseFile, name: str) -> Target:
    """A glTF file that has a morph of this name gives its shape with that morph."""
    suffix, shape = suffix_of(path, TARGET_SUFFIXES, "a morph target"), base.base.shape
    is_beside = posixpath.dirname(path) == posixpath.dirname(base.path)
    base_name = posixpath.basename(base.path) if is_beside else base.path
    if suffix in ANIMATED_SUFFIXES:
        mesh = models.read_mesh(files, path)
        if any(morph.name == name for morph in mesh.morphs):
            mesh = mesh.morphed({name: 1})
        return _remembered(
            (read_target, base.key, content_key(mesh.positions, mesh.triangles)),
            lambda: Target.sparse(offsets_between(shape, Shape.of(mesh), base_name, path)),
        )
    data = files.read(path)

    def offsets() -> Array:
        if suffix in OFFSET_SUFFIXES:
            return _listed_offsets(path, data, len(shape.points), base_name)
        return offsets_between(shape, _shape(_polygons(path, data)), base_name, path)

    return _remembered((read_target, base.key, suffix, bytes_key(data)), lambda: Target.sparse(offsets()))


def _remembered(key: Hashable, work: Callable[[], T]) -> T:
    """By keys that are at hand, where `memoised` would hash the base again for each target."""
    if (value := memo.operations.get(key)) is None:
        value = work()
        memo.operations.put(key, value, memo.size_of(value))
    return cast(T, value)


def _polygons(path: str, data: bytes) -> Polygons:
    reader = importlib.import_module(f"{__package__}{suffix_of(path, BASE_SUFFIXES, 'a model')}")
    with models.decoding(path, data):
        polygons: Polygons = reader.parse(data)[0]
        check_array(polygons.points, "The list of vertices", (None, 3))
        check_indices(polygons.corners, "A face", len(polygons.points), "vertices")
    return polygons


def _shape(polygons: Polygons) -> Shape:
    return Shape(*(sealed(array.copy()) for array in (polygons.points, polygons.corners, polygons.sizes)))


def _listed_offsets(path: str, data: bytes, point_count: int, base_name: str) -> Array:
    with models.decoding(path, data):
        rows = _rows(as_utf8(_unzipped(data, limits.MB + _LONGEST_ROW * point_count)))
        check_array(moves := rows[:, 1:].astype(np.float32), "The list of offsets", (None, 3))
    if (last := rows[:, 0].max(initial=0)) >= point_count:
        raise ScriptError(
            f"{path} needs at least {last + 1:,.0f} vertices but {base_name} has {point_count:,}. "
            "Use the base that it was made for."
        )
    offsets = np.zeros((point_count, 3), np.float32)
    offsets[rows[:, 0].astype(np.int64)] = moves
    return offsets


def _unzipped(data: bytes, most: int) -> bytes:
    if not data.startswith(_GZIP):
        return data
    try:
        text = gzip.GzipFile(fileobj=io.BytesIO(data)).read(min(most, limits.MEDIA_FILE.most) + 1)
    except (OSError, EOFError, zlib.error):
        raise ScriptError("Its gzip data is cut short or damaged.") from None
    if len(text) > min(most, limits.MEDIA_FILE.most):
        raise ScriptError(f"It unpacks to over {len(text) - 1:,} bytes, which is too much for a target of this base.")
    return text


def _rows(written: bytes) -> Array:
    """The (n, 4) numbers on the lines `vertex dx dy dz`."""
    text = _COMMENT.sub(lambda comment: b" " * len(comment[0]), written)  # so that a fault's place still holds
    letters = byte_array(text)
    words = np.flatnonzero(np.diff((letters > scanning.SPACE).view(np.int8), prepend=np.int8(0)) > 0)
    line_starts = np.concatenate([[0], np.flatnonzero((letters == ord("\n")) | (letters == ord("\r"))) + 1])
    counts = np.diff(np.searchsorted(words, line_starts), append=len(words))
    line_starts, is_wrong = line_starts[counts > 0], counts[counts > 0] != 4
    if not is_wrong.any():
        rows = scanning.numbers(letters).reshape(-1, 4)
        is_wrong = ~np.isfinite(rows).all(axis=1) | (rows[:, 0] < 0) | (rows[:, 0] != rows[:, 0].round())
        if not is_wrong.any():
            return rows
    line = quoted_line(written, line_starts[is_wrong.argmax()])
    raise ScriptError(f"{line} is not a vertex's number, counted from 0, and three offsets.")
