"""Reading 3D Studio's ASCII export. It is a printed report, with page numbers, lights and cameras in between."""

import re
from dataclasses import dataclass, field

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
    rb"""(?:^|(?<=\r))[ \t\f]*(?:
      (?P<vertex>vertex\s*\d+\s*:\s*x\s*:\s*(\S+?)\s*y\s*:\s*(\S+?)\s*z\s*:\s*([^\su]+)(?:\s*u\s*:\s*(\S+?)\s*v\s*:\s*(\S+))?)
    | (?P<face>face\s*\d+\s*:\s*a\s*:\s*(\d{1,9})\s*b\s*:\s*(\d{1,9})\s*c\s*:\s*(\d{1,9}))
    | smoothing\s*:(?P<smoothing>[\d, \t]*)
    | material\s*:[ \t]*(?P<material>[^\r\n]*)
    | named\s+object\s*:[ \t]*(?P<object>[^\r\n]*)
    | (?P<counts>tri-?mesh\s*,?\s*vertices\s*:\s*(\d{1,18})\s*,?\s*faces\s*:\s*(\d{1,18}))
    | (?P<broken>vertex\s*\d|face\s*\d|tri-?mesh)
    )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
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
    faces: list[list[int]] = field(default_factory=list)
    """Three vertices each, and a bit for each smoothing group."""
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
        tables.append(np.array(thing.faces, np.int64).reshape(-1, 4))
        check_indices(tables[-1][:, :3], f'A face of "{thing.name}"', thing.vertex_count, "vertices")
        tables[-1][:, :3] += vertex_count
        for face in range(thing.face_count):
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
    for line in _LINE.finditer(text):
        kind, rest = line.lastgroup, line.groups()[line.lastindex :]
        thing = objects[-1] if objects else None
        if kind == "object":
            name = _name(line["object"]) or "mesh"
        elif kind == "counts":
            objects.append(_Object(name, int(rest[0]), int(rest[1])))
            limits.TRIANGLES.check(promised := promised + objects[-1].face_count, "It")
        elif kind == "broken":
            raise ScriptError(f"{quoted_line(text, line.start())} is cut short or damaged.")
        elif thing and kind == "vertex":
            thing.vertices.append(b" ".join([*rest[:3], rest[3] or b"0", rest[4] or b"1"]))
        elif thing and kind == "face":
            thing.faces.append([*map(int, rest[:3]), 0])
        elif thing and thing.faces and kind == "material":
            thing.slots[len(thing.faces) - 1] = _name(line["material"]) or DEFAULT_SLOT
        elif thing and thing.faces and kind == "smoothing":
            groups = {int(group[:9]) for group in re.findall(rb"\d+", line["smoothing"])}
            thing.faces[-1][3] = sum({1 << group % _MOST_GROUPS for group in groups if group})
    if not objects:
        raise ScriptError('It has no "Tri-mesh", so it is no 3D Studio ASCII model. A cloud of points has no surface.')
    return objects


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
