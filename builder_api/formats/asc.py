"""Reading 3D Studio's ASCII export. It is a printed report, with page numbers, lights and cameras in between."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import chain

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array, check_indices
from builder_api.core.errors import ScriptError
from builder_api.formats.companions import Companions
from builder_api.formats.polygons import Attribute, Polygons, Run
from builder_api.formats.text import as_utf8, byte_array, decoded, quoted_line
from builder_api.kernels import scanning
from builder_api.kernels.weld import components, weld_columns
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.pieces import DEFAULT_SLOT

_LINE = re.compile(
    rb"""\n[ \t\f]*(?:
      (?P<vertex>vertex\s*\d+\s*:\s*x\s*:\s*(?P<x>[^\sy]+)\s*y\s*:\s*(?P<y>[^\sz]+)\s*z\s*:\s*(?P<z>[^\su]+)
        (?:\s*u\s*:\s*(?P<u>[^\sv]+)\s*v\s*:\s*(?P<v>\S+))?)
    | (?P<face>face\s*\d+\s*:\s*a\s*:\s*(?P<a>\d{1,9})\s*b\s*:\s*(?P<b>\d{1,9})\s*c\s*:\s*(?P<c>\d{1,9}))
    | smoothing\s*:(?P<smoothing>[\d, \t]*)
    | material\s*:[ \t]*(?P<material>[^\r\n]*)
    | named\s+object\s*:[ \t]*(?P<object>[^\r\n]*)
    | (?P<counts>tri-?mesh\s*,?\s*vertices\s*:\s*(?P<vertices>\d{1,18})\s*,?\s*faces\s*:\s*(?P<faces>\d{1,18}))
    | (?P<broken>vertex\s*\d|face\s*\d|tri-?mesh)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_COLOR_NAME = re.compile(r"r(\d{1,3})g(\d{1,3})b(\d{1,3})a\d+", re.IGNORECASE)  # as converters name their materials
_MOST_GROUPS = 32


@dataclass
class _Object:
    name: str
    vertex_count: int
    face_count: int
    vertices: list[bytes] = field(default_factory=list)
    """Five numbers each: X, Y, Z, U, V."""
    faces: list[tuple[bytes, ...]] = field(default_factory=list)
    """Three vertices each."""
    smoothing: dict[int, int] = field(default_factory=dict)
    """By face, a bit for each group."""
    slots: dict[int, str] = field(default_factory=dict)


def read_mesh(data: bytes, companions: Companions) -> Mesh:
    polygons, materials = parse(data)
    return polygons.to_mesh(materials)


def parse(data: bytes) -> tuple[Polygons, dict[str, Material]]:
    objects = _objects(as_utf8(data))
    runs, tables, vertex_count, face_count = list[Run](), [], 0, 0
    for thing in objects:
        if (len(thing.vertices), len(thing.faces)) != (thing.vertex_count, thing.face_count):
            raise ScriptError(
                f'It is cut short or damaged: "{thing.name}" promises {thing.vertex_count:,} vertices and '
                f"{thing.face_count:,} faces, but has {len(thing.vertices):,} and {len(thing.faces):,}."
            )
        tables.append(np.zeros((thing.face_count, 4), np.int64))
        tables[-1][:, :3] = scanning.numbers(byte_array(b" ".join(chain.from_iterable(thing.faces)))).reshape(-1, 3)
        tables[-1][list(thing.smoothing), 3] = list(thing.smoothing.values())
        check_indices(tables[-1][:, :3], f'A face of "{thing.name}"', thing.vertex_count, "vertices")
        tables[-1][:, :3] += vertex_count
        for face in sorted({0, *thing.slots, *(it + 1 for it in thing.slots)} - {thing.face_count}):
            run = Run(face_count + face, thing.name, thing.slots.get(face, DEFAULT_SLOT))
            if not runs or run[1:] != runs[-1][1:]:
                runs.append(run)
        vertex_count, face_count = vertex_count + thing.vertex_count, face_count + thing.face_count

    numbers = scanning.numbers(byte_array(b" ".join(vertex for thing in objects for vertex in thing.vertices)))
    if len(numbers) != 5 * vertex_count:
        raise ScriptError("A vertex has something that is not a number.")
    x, y, z, u, v = numbers.astype(np.float32).reshape(-1, 5).T
    faces = np.concatenate(tables)
    corners = faces[:, :3].astype(np.int32).ravel()
    named = ((run.slot, _COLOR_NAME.fullmatch(run.slot)) for run in runs)
    colors = {slot: [min(int(byte) / 255, 1) for byte in match.groups()] for slot, match in named if match}
    return Polygons(
        np.stack([x, z, 0 - y], axis=1),
        corners,
        np.full(len(faces), 3, np.int32),
        runs,
        Attribute(np.stack([u, v], axis=1), corners),
        smoothing=_smoothing(corners, faces[:, 3].repeat(3)),
    ), {slot: Material(color) for slot, color in colors.items()}


def _objects(text: bytes) -> list[_Object]:
    objects, name, promised = list[_Object](), "mesh", 0
    thing, masks = _Object(name, 0, 0), cache(_mask)  # what comes before the first object is passed over
    for line in _LINE.finditer(b"\n" + text.replace(b"\r", b"\n")):
        kind = line.lastgroup
        if kind == "face":
            thing.faces.append(line.group("a", "b", "c"))
        elif kind == "smoothing" and thing.faces:
            thing.smoothing[len(thing.faces) - 1] = masks(line["smoothing"])
        elif kind == "vertex":
            thing.vertices.append(b" ".join([*line.group("x", "y", "z"), line["u"] or b"0", line["v"] or b"1"]))
        elif kind == "material" and thing.faces:
            thing.slots[len(thing.faces) - 1] = _name(line["material"]) or DEFAULT_SLOT
        elif kind == "object":
            name = _name(line["object"]) or "mesh"
        elif kind == "counts":
            objects.append(thing := _Object(name, int(line["vertices"]), int(line["faces"])))
            limits.TRIANGLES.check(promised := promised + thing.face_count, "It")
        elif kind == "broken":
            raise ScriptError(f"{quoted_line(text, line.start())} is cut short or damaged.")
    if not objects:
        raise ScriptError('It has no "Tri-mesh", so it is no 3D Studio ASCII model. A cloud of points has no surface.')
    return objects


def _mask(written: bytes) -> int:
    groups = {int(group[:9]) for group in re.findall(rb"\d+", written)}
    return sum({1 << group % _MOST_GROUPS for group in groups if group})


def _name(written: bytes) -> str:
    return decoded(written).strip().strip('"')


def _smoothing(corners: Array, masks: Array) -> Array:
    """A face may be in several groups, and is smooth with any neighbour that it shares one with."""
    links = [np.zeros((2, 0), np.int64)]
    for group in range(_MOST_GROUPS):
        if len(members := np.flatnonzero(masks >> group & 1)):
            places, firsts = weld_columns(corners[members])
            links.append(np.stack([members, members[firsts[places]]]))
    return components(len(corners), *np.concatenate(links, axis=1))
