"""Reading 3D Studio's ASCII export. It is a printed report, with page numbers, lights and cameras in between."""

import re
from typing import NamedTuple

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array, check_indices
from builder_api.core.errors import ScriptError
from builder_api.formats.companions import Companions
from builder_api.formats.polygons import Attribute, Polygons, Run
from builder_api.formats.text import as_utf8, byte_array, decoded, quoted_line
from builder_api.kernels import studio
from builder_api.kernels.weld import components, weld_columns
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.pieces import DEFAULT_SLOT

_LINE = re.compile(
    rb"""material\s*:[ \t]*(?P<material>[^\r\n]*)
    | named\s+object\s*:[ \t]*(?P<object>[^\r\n]*)
    | (?P<counts>tri-?mesh[\s,]*vertices\s*:\s*(?P<vertices>\d{1,18})[\s,]*faces\s*:\s*(?P<faces>\d{1,18}))
    | (?P<broken>tri-?mesh)""",
    re.IGNORECASE | re.VERBOSE,
)
_COLOR_NAME = re.compile(r"r(\d{1,3})g(\d{1,3})b(\d{1,3})a\d+", re.IGNORECASE)  # as converters name their materials


class _Object(NamedTuple):
    name: str
    promised: tuple[int, int]
    """Vertices and faces."""
    before: tuple[int, int]


def read_mesh(data: bytes, companions: Companions) -> Mesh:
    polygons, materials = parse(data)
    return polygons.to_mesh(materials)


def parse(data: bytes) -> tuple[Polygons, dict[str, Material]]:
    text = as_utf8(data)
    vertices, faces, others, fault = studio.read_lines(byte_array(text))
    objects, slots = _objects(text, others)
    if fault >= 0:
        raise _damaged(text, fault)
    if not objects:
        raise ScriptError('It has no "Tri-mesh", so it is no 3D Studio ASCII model. A cloud of points has no surface.')
    runs, (first_vertex, first_face) = list[Run](), objects[0].before  # what comes before it is passed over
    for thing, ends in zip(objects, [*(it.before for it in objects[1:]), (len(vertices), len(faces))], strict=True):
        (vertex, face), (vertex_count, face_count) = thing.before, thing.promised
        if (found := (ends[0] - vertex, ends[1] - face)) != thing.promised:
            raise ScriptError(
                f'It is cut short or damaged: "{thing.name}" promises {vertex_count:,} vertices and '
                f"{face_count:,} faces, but has {found[0]:,} and {found[1]:,}."
            )
        own = faces[face : face + face_count]
        check_indices(own[:, :3], f'A face of "{thing.name}"', vertex_count, "vertices")
        own[:, :3] += vertex - first_vertex
        for change in np.flatnonzero(np.diff(own[:, 4], prepend=-2)).tolist():
            run = Run(face - first_face + change, thing.name, slots.get(own[change, 4], DEFAULT_SLOT))
            if not runs or run[1:] != runs[-1][1:]:
                runs.append(run)

    (x, y, z, u, v), faces = vertices[first_vertex:].T, faces[first_face:]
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


def _objects(text: bytes, lines: Array) -> tuple[list[_Object], dict[int, str]]:
    """Also the slot that each line of a material names."""
    objects, slots, name, promised = list[_Object](), {}, "mesh", 0
    for row, (start, _, vertices, faces) in enumerate(lines.tolist()):
        if not (line := _LINE.match(text, start)):
            continue
        if line.lastgroup == "material":
            slots[row] = _name(line["material"]) or DEFAULT_SLOT
        elif line.lastgroup == "object":
            name = _name(line["object"]) or "mesh"
        elif line.lastgroup == "counts":
            objects.append(_Object(name, (int(line["vertices"]), int(line["faces"])), (vertices, faces)))
            limits.TRIANGLES.check(promised := promised + int(line["faces"]), "It")
        else:
            raise _damaged(text, start)
    return objects, slots


def _damaged(text: bytes, start: int) -> ScriptError:
    return ScriptError(f"{quoted_line(text, start)} is cut short or damaged.")


def _name(written: bytes) -> str:
    return decoded(written).strip().strip('"')


def _smoothing(corners: Array, masks: Array) -> Array:
    """A face may be in several groups, and is smooth with any neighbour that it shares one with."""
    links = [np.zeros((2, 0), np.int64)]
    used = int(np.bitwise_or.reduce(masks))
    for group in range(studio.MOST_GROUPS):
        if used >> group & 1:
            members = np.flatnonzero(masks >> group & 1)
            places, firsts = weld_columns(corners[members])
            links.append(np.stack([members, members[firsts[places]]]))
    return components(len(corners), *np.concatenate(links, axis=1))
