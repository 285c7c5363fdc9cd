"""A glTF or GLB file opened: its JSON, and the arrays in its buffers."""

import base64
import struct
from collections.abc import Sequence
from typing import Any, TypeVar
from urllib.parse import unquote, unquote_to_bytes

import msgspec
import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array, check_indices
from builder_api.core.errors import ScriptError, describe
from builder_api.formats.companions import Companions, Found
from builder_api.formats.gltf import schema
from builder_api.formats.text import as_utf8

T = TypeVar("T")

_EXTENSIONS = {
    *("KHR_texture_transform", "KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "KHR_lights_punctual"),
    *("KHR_materials_unlit", "KHR_materials_specular", "KHR_materials_emissive_strength", "KHR_materials_ior"),
    *("KHR_materials_pbrSpecularGlossiness", "EXT_texture_webp", "MSFT_texture_dds"),
}
_ZEROS_A_BYTE = 64
_root = msgspec.json.Decoder(schema.Root, strict=False)
_accessor = msgspec.json.Decoder(schema.Accessor, strict=False)


def pick(items: Sequence[T], index: int, thing: str) -> T:
    if type(index) is not int or not 0 <= index < len(items):  # one from an extension can be anything
        raise ScriptError(f"It refers to {thing} {describe(index)}, but has {len(items):,} of them, counted from 0.")
    return items[index]


class Document:
    def __init__(self, data: bytes, companions: Companions) -> None:
        self.companions = companions
        text, self._binary = _chunks(data) if data.startswith(schema.GLB_MAGIC) else (data, None)
        self.root = _parsed(as_utf8(text).rstrip(b"\0 "))
        self._buffers: dict[int, memoryview] = {}

    @property
    def ignored_extensions(self) -> list[str]:
        """Those that would change how a material looks."""
        used = self.root.extensions_used
        return [name for name in used if name.startswith("KHR_materials_") and name not in _EXTENSIONS]

    def accessor(self, index: int) -> schema.Accessor:
        try:
            return _accessor.decode(pick(self.root.accessors, index, "accessor"))
        except msgspec.DecodeError as error:
            raise ScriptError(f"Accessor {index} is not valid glTF: {error}.") from None

    def floats(self, index: int, *widths: int) -> Array:
        """(count, width) float32, read-only or fresh."""
        accessor = self.accessor(index)
        return _as_floats(self._stored(index, accessor, widths), accessor.normalized)

    def fractions(self, index: int, *widths: int) -> Array:
        """The same for colours and weights, whose integers are shares of their range even if the file forgot to say."""
        return _as_floats(self._stored(index, self.accessor(index), widths), True)

    def integers(self, index: int, width: int) -> Array:
        return self._stored(index, self.accessor(index), (width,)).astype(np.uint32, copy=False)

    def view(self, index: int) -> memoryview:
        view = pick(self.root.buffer_views, index, "buffer view")
        data = self._buffer(view.buffer)[view.byte_offset : view.byte_offset + view.byte_length]
        if len(data) < view.byte_length:
            raise ScriptError(f"Buffer view {index} reaches beyond the end of its buffer.")
        return data

    def file(self, uri: str, name: str, *, optional: bool = False) -> Found | None:
        """What a URI leads to. `name` is for one that holds its data itself."""
        if uri.startswith("data:"):
            kind, _, content = uri.partition(",")
            if not kind.endswith(";base64"):
                return Found(name, unquote_to_bytes(content))
            try:
                return Found(name, base64.b64decode(unquote(content) + "=="))
            except ValueError:
                raise ScriptError(f"{name} is cut short or damaged: it is not base64.") from None
        path = unquote(uri).removeprefix("file://")
        if "%" in uri and self.companions.find(path).problem and not self.companions.find(uri).problem:
            path = uri  # the exporter did not escape it
        if not optional and (problem := self.companions.find(path).problem):
            raise ScriptError(f'It needs "{path}". {problem}')
        return self.companions.optional(path)

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            buffer, name = pick(self.root.buffers, index, "buffer"), f"Buffer {index}"
            if found := buffer.uri and self.file(buffer.uri, name):
                name, data = found.path, memoryview(found.data)
            elif index == 0 and self._binary is not None:
                data = self._binary
            else:
                raise ScriptError(f"{name} has no data.")
            if len(data) < buffer.byte_length:
                raise ScriptError(f"{name} is cut short: it has {len(data):,} of {buffer.byte_length:,} bytes.")
            self._buffers[index] = data
        return self._buffers[index]

    def _stored(self, index: int, accessor: schema.Accessor, widths: tuple[int, ...]) -> Array:
        width, kind = schema.WIDTHS.get(accessor.type, 0), schema.COMPONENTS.get(accessor.component_type)
        if width not in widths or kind is None:
            raise ScriptError(
                f"Accessor {index} holds {accessor.type} of type {accessor.component_type}, unfit for its use."
            )
        limits.VERTICES.check(accessor.count, f"Accessor {index}")
        if accessor.buffer_view is None:
            # Zeros go with rows that were read before, as a morph's do. A few bytes must not stand for gigabytes.
            if accessor.count > _ZEROS_A_BYTE * (16 + sum(map(len, self._buffers.values()))):
                raise ScriptError(f"Accessor {index} promises {accessor.count:,} rows, but has no data for them.")
            values = np.zeros((accessor.count, width), kind)
        else:
            values = self._rows(accessor.buffer_view, accessor.byte_offset, (accessor.count, width), kind)
        if sparse := accessor.sparse:
            places, news = sparse.indices, sparse.values
            if (place_kind := schema.COMPONENTS.get(places.component_type)) is None or place_kind.kind == "f":
                raise ScriptError(f"Accessor {index} is sparse, but does not count its rows in whole numbers.")
            rows = self._rows(places.buffer_view, places.byte_offset, (sparse.count, 1), place_kind)[:, 0]
            check_indices(rows, f"Accessor {index}", accessor.count, "rows")
            values = values.copy()
            values[rows] = self._rows(news.buffer_view, news.byte_offset, (sparse.count, width), kind)
        return values

    def _rows(self, view: int, offset: int, shape: tuple[int, int], kind: np.dtype[Any]) -> Array:
        data, row_size = self.view(view), shape[1] * kind.itemsize
        if not shape[0]:
            return np.zeros(shape, kind)
        stride = self.root.buffer_views[view].byte_stride or row_size
        if stride < row_size or offset + stride * (shape[0] - 1) + row_size > len(data):
            raise ScriptError(f"An accessor reaches beyond the end of buffer view {view}.")
        rows: Array = np.ndarray(shape, kind, data, offset, (min(stride, len(data)), kind.itemsize))
        return rows if stride == row_size and rows.flags.aligned else rows.copy()


def _as_floats(stored: Array, normalized: bool) -> Array:
    if normalized and stored.dtype.kind != "f":
        return np.maximum(np.divide(stored, np.iinfo(stored.dtype).max, dtype=np.float32), -1)
    return stored.astype(np.float32, copy=False)


def _chunks(data: bytes) -> tuple[bytes, memoryview | None]:
    if len(data) < 20:
        raise ScriptError("It is cut short within its header.")
    version, length = struct.unpack_from("<II", data, 4)
    _require_version(version)
    if len(data) < length:
        raise ScriptError(f"It is cut short: it has {len(data):,} of {length:,} bytes.")
    chunks, at = dict[bytes, memoryview](), 12
    while at + 8 <= length:
        size, kind = struct.unpack_from("<I4s", data, at)
        chunks.setdefault(kind, memoryview(data)[at + 8 : at + 8 + size])
        at += 8 + size
    if schema.JSON_CHUNK not in chunks:
        raise ScriptError("It is damaged: it has no JSON chunk.")
    return bytes(chunks[schema.JSON_CHUNK]), chunks.get(schema.BINARY_CHUNK)


def _parsed(text: bytes) -> schema.Root:
    if not text.isascii():  # a name may be in some local encoding
        text = text.decode(errors="replace").encode()
    try:
        try:
            root = _root.decode(text)
        except msgspec.ValidationError:
            _require_support(msgspec.json.decode(text, type=schema.Heading))  # the likelier cause
            raise
    except msgspec.ValidationError as error:
        raise ScriptError(f"It is not valid glTF: {error}.") from None
    except msgspec.DecodeError as error:
        raise ScriptError(f"It is cut short, damaged or not glTF at all: {error}.") from None
    _require_support(root)
    return root


def _require_support(heading: schema.Heading) -> None:
    _require_version(heading.asset.version)
    if lacking := [name for name in heading.extensions_required if name not in _EXTENSIONS]:
        raise ScriptError(f"It needs the extension {' and '.join(lacking)}, which Mobs lacks. Export it without.")


def _require_version(version: object) -> None:
    if str(version).partition(".")[0] != "2":
        raise ScriptError(f"It is glTF {version}, and Mobs reads glTF 2. Export it again.")
