"""Reading Stanford PLY, as text or in either byte order."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array
from builder_api.core.errors import ScriptError
from builder_api.formats.companions import Companions
from builder_api.formats.polygons import NO_FACES, Attribute, Polygons, Run
from builder_api.formats.text import as_utf8, byte_array, decoded
from builder_api.kernels import scanning
from builder_api.kernels.weld import weld_columns
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.pieces import DEFAULT_SLOT

_ORDERS: dict[str, Literal["<", ">"]] = {"ascii": "<", "binary_little_endian": "<", "binary_big_endian": ">"}
_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "float": "f4"}
_SIZED_TYPE = re.compile(r"u?int(8|16|32|64)|float(32|64)|double")
_UVS = ("s t", "u v", "texture_u texture_v", "texture_s texture_t")
_COLORS = ("red green blue alpha", "diffuse_red diffuse_green diffuse_blue diffuse_alpha", "r g b a")


class _Property(NamedTuple):
    name: str
    kind: np.dtype[Any]
    count_kind: np.dtype[Any] | None
    """None unless it is a list."""


class _Element(NamedTuple):
    name: str
    rows: int
    properties: list[_Property]


class _Column(NamedTuple):
    values: Array
    kind: np.dtype[Any]
    lengths: Array | None = None
    """For a list, how many of the values each row has."""


_Table: TypeAlias = dict[str, _Column]


def read_mesh(data: bytes, companions: Companions) -> Mesh:
    polygons, pictures = parse(data)
    textures = ((slot, companions.image(companions.optional(name))) for slot, name in pictures)
    return polygons.to_mesh({slot: Material(texture) for slot, texture in textures if texture})


def parse(data: bytes) -> tuple[Polygons, list[tuple[str, str]]]:
    """The polygons, and each slot with the name of its picture."""
    encoding, elements, pictures, body = _header(as_utf8(data))
    tables = dict(_tables(body, elements, encoding))
    vertices, faces = tables.get("vertex", {}), tables.get("face", {})
    if (points := _side_by_side(vertices, "x y z")) is None:
        raise ScriptError("Its vertices have no x, y and z.")
    corners, sizes = _polygons(faces, tables.get("tristrips", {}))
    by_vertex = (_side_by_side(vertices, *_UVS), _side_by_side(vertices, "nx ny nz"), _colors(vertices))
    uvs, normals, colors = (None if values is None else Attribute(values, corners) for values in by_vertex)
    if (listed := faces.get("texcoord")) and listed.lengths is not None:
        has_uvs = listed.lengths == 2 * sizes
        by_corner = np.zeros((len(corners), 2), np.float32)
        by_corner[has_uvs.repeat(sizes)] = listed.values[has_uvs.repeat(listed.lengths)].reshape(-1, 2)
        uvs = _shared(by_corner)
    if colors is None and (by_face := _colors(faces)) is not None:
        colors = _shared(by_face.repeat(sizes, axis=0))

    slots = [DEFAULT_SLOT] if len(pictures) < 2 else pictures
    runs = [Run(0, slot=slots[0])]
    if len(slots) > 1 and "texnumber" in faces:
        numbers = faces["texnumber"].values.astype(int).clip(0, len(slots) - 1)
        runs = [Run(face, slot=slots[numbers[face]]) for face in np.flatnonzero(np.diff(numbers, prepend=-1)).tolist()]
    return Polygons(points, corners, sizes, runs, uvs, normals, colors), list(zip(slots, pictures, strict=False))


def _header(data: bytes) -> tuple[str, list[_Element], list[str], bytes]:
    if data[:64].lstrip()[:3].lower() != b"ply":
        raise ScriptError('It does not start with "ply", so it is no PLY file.')
    if not (end := re.search(rb"[\r\n][ \t]*end_header[ \t]*(\r?\n|\r)", data)):
        raise ScriptError("It is cut short: its header has no end.")
    encoding, elements, pictures = "", list[_Element](), []
    for line in map(decoded, data[: end.start()].splitlines()):
        match line.lower().split():
            case ["format", name, *_]:
                encoding = name
            case ["comment", "texturefile", _, *_]:
                pictures.append(line.split(None, 2)[2].strip())
            case ["element", name, rows] if rows.isdecimal() and len(rows) < 19:
                elements.append(_Element(name, int(rows), []))
            case ["property", "list", count_kind, kind, name] if elements:
                elements[-1].properties.append(_Property(name, _kind(kind), _kind(count_kind)))
            case ["property", kind, name] if elements:
                elements[-1].properties.append(_Property(name, _kind(kind), None))
            case ["element" | "property", *_]:
                raise ScriptError(f'Its header has a line that makes no sense: "{line.strip()[:60]}".')
    if encoding not in _ORDERS:
        raise ScriptError(f'Its format is "{encoding}", not one of {", ".join(_ORDERS)}.')
    return encoding, elements, pictures, data[end.end() :]


def _kind(name: str) -> np.dtype[Any]:
    if name not in _TYPES and not _SIZED_TYPE.fullmatch(name):
        raise ScriptError(f'Its header has the unknown type "{name}".')
    return np.dtype(_TYPES.get(name, name))


def _tables(body: bytes, elements: list[_Element], encoding: str) -> Iterator[tuple[str, _Table]]:
    """Text becomes a binary table in which every number is a float64, so that one walk serves both."""
    is_text = encoding == "ascii"
    cells = counts = byte_array(body)
    if is_text:
        numbers = scanning.numbers(cells)
        cells, counts = numbers.view(np.uint8), numbers.astype("<i8").view(np.uint8)

    def stored(kind: np.dtype[Any]) -> np.dtype[Any]:
        return np.dtype(float) if is_text else kind.newbyteorder(_ORDERS[encoding])

    at = 0
    for name, rows, properties in (element for element in elements if element.rows and element.properties):
        (limits.TRIANGLES if name == "face" else limits.VERTICES).check(rows, "It")
        layout = [
            (0 if p.count_kind is None else stored(p.count_kind).itemsize, stored(p.kind).itemsize) for p in properties
        ]
        offsets = np.cumsum([0, *(count or item for count, item in layout)]).tolist()
        end, table = at + rows * offsets[-1], {}
        has_lists = any(count for count, _ in layout)
        if has_lists and end <= len(cells):
            starts, lengths, end = scanning.walk_rows(counts, at, rows, np.array(layout), _ORDERS[encoding] == ">")
        if not 0 <= end <= len(cells):
            raise ScriptError(f'It is cut short: its header promises {rows:,} of "{name}", and they are not all there.')
        for index, field in enumerate(properties):
            kind = stored(field.kind)
            if has_lists:
                values = _items(cells, kind, starts[index], lengths[index])
                table[field.name] = _Column(values, field.kind, None if field.count_kind is None else lengths[index])
            else:
                table[field.name] = _Column(np.ndarray(rows, kind, cells, at + offsets[index], offsets[-1]), field.kind)
        at = end
        yield name, table


def _items(cells: Array, kind: np.dtype[Any], starts: Array, lengths: Array) -> Array:
    at_every_byte: Array = np.ndarray(max(len(cells) - kind.itemsize + 1, 0), kind, cells, strides=1)
    places = (starts - kind.itemsize * (lengths.cumsum() - lengths)).repeat(lengths)
    return np.asarray(at_every_byte[places + kind.itemsize * np.arange(len(places))])


def _polygons(faces: _Table, strips: _Table) -> tuple[Array, Array]:
    listed = next(
        (table[n] for table in (faces, strips) for n in ("vertex_indices", "vertex_index") if n in table), None
    )
    if listed is None or listed.lengths is None:
        raise ScriptError(NO_FACES)
    corners = listed.values.astype(np.int32)
    if (corners != listed.values).any():
        raise ScriptError("A face has something that is not the number of a vertex.")
    if faces:
        return corners, listed.lengths
    corners = np.insert(corners, listed.lengths.cumsum() - listed.lengths, -1)  # which starts a new strip
    places = np.arange(len(corners))
    is_odd = (places - np.maximum.accumulate(places * (corners < 0)))[:-2] % 2 == 0
    triangles = np.stack([corners[:-2], corners[1:-1], corners[2:]], axis=1)
    triangles[is_odd] = triangles[is_odd, ::-1]
    triangles = triangles[(triangles >= 0).all(axis=1)]
    return triangles.ravel(), np.full(len(triangles), 3, np.int32)


def _side_by_side(table: _Table, *spellings: str) -> Array | None:
    for names in map(str.split, spellings):
        if all(name in table and table[name].lengths is None for name in names):
            return np.stack([table[name].values for name in names], axis=1, dtype=np.float32, casting="unsafe")
    return None


def _colors(table: _Table) -> Array | None:
    for names in _COLORS:
        if (given := _side_by_side(table, names, names.rpartition(" ")[0])) is not None:
            kind = table[names.split()[0]].kind
            full = 65535 if kind == np.uint16 else 255 if kind.kind != "f" or given.max() > 1.5 else 1
            colors = np.ones((len(given), 4), np.float32)
            colors[:, : given.shape[1]] = given / full
            if not colors[:, 3].any():  # scanners leave it at 0
                colors[:, 3] = 1
            return colors
    return None


def _shared(by_corner: Array) -> Attribute:
    rows, firsts = weld_columns(by_corner)
    return Attribute(by_corner[firsts], rows)
