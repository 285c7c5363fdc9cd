"""Reading Wavefront OBJ."""

import re

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array
from builder_api.core.errors import ScriptError
from builder_api.formats import mtl
from builder_api.formats.companions import Companions
from builder_api.formats.polygons import Attribute, Polygons, Run, corner_smoothing
from builder_api.formats.text import as_utf8, byte_array, decoded, quoted_line
from builder_api.kernels import wavefront
from builder_api.values.mesh import Mesh
from builder_api.values.pieces import DEFAULT_SLOT

# Only lines of numbers are continued: a comment may well end in a Windows folder's backslash.
_CONTINUED = re.compile(rb"(?:^|(?<=\r))[ \t]*(?:f|v[tn]?)[ \t](?:[^\\\r\n#]*\\[ \t]*(?:\r\n?|\n))+", re.MULTILINE)
_FAULTS = {
    wavefront.TOO_FEW_NUMBERS: "has too few numbers. The file may be cut short.",
    wavefront.BAD_NUMBER: "has something that is not a finite number.",
    wavefront.BAD_CORNER: "has a corner that is not of the form vertex/uv/normal.",
    wavefront.NO_SUCH_VERTEX: "refers to a vertex, UV or normal that is not there. The file may be cut short.",
    wavefront.UNFINISHED: "breaks off: the file is cut short.",
}


def read_mesh(data: bytes, companions: Companions) -> Mesh:
    polygons, libraries = parse(data)
    slots = {run.slot for run in polygons.runs}
    return polygons.to_mesh(mtl.read_materials(libraries, slots, companions))


def parse(data: bytes) -> tuple[Polygons, list[str]]:
    """The polygons, whose points are the `v` lines in their order, and what the `mtllib` lines say."""
    written = as_utf8(data)
    text = _CONTINUED.sub(_on_one_line, written) if b"\\" in written else written
    letters = byte_array(text)
    point_count, uv_count, normal_count, face_count, other_count, corner_count = wavefront.count_lines(letters).tolist()
    limits.TRIANGLES.check(max(face_count, corner_count - 2 * face_count), "It")
    limits.VERTICES.check(max(point_count, uv_count, normal_count), "It")
    points, colors = np.empty((point_count, 3), np.float32), np.empty((point_count, 4), np.float32)
    uvs, normals = np.zeros((uv_count, 2), np.float32), np.empty((normal_count, 3), np.float32)
    indices, faces = np.empty((3, corner_count), np.int32), np.empty((2, face_count), np.int32)
    others = np.empty((other_count, 3), np.int32)
    fault, line, colored = wavefront.read_lines(letters, points, colors, uvs, normals, indices, faces, others)
    if fault:
        raise ScriptError(f"{quoted_line(written, line)} {_FAULTS[fault]}")
    (corners, uv_rows, normal_rows), (sizes, groups) = indices, faces
    runs, libraries = _statements(text, others)
    smoothing = None
    if face_count and groups.max() != wavefront.UNSAID and normal_rows.min(initial=0) < 0:
        smoothing = corner_smoothing(np.maximum(groups, 0), sizes) * (normal_rows < 0)
    if colored and np.nanmax(colors) > 1.5:
        colors /= 255
    return Polygons(
        points,
        corners,
        sizes,
        runs,
        Attribute(uvs, uv_rows) if uv_count else None,
        Attribute(normals, normal_rows) if normal_count else None,
        Attribute(colors, corners) if colored else None,
        smoothing,
    ), libraries


def _on_one_line(continued: re.Match[bytes]) -> bytes:
    """Of the same length, so that a fault's place in the file still holds."""
    return continued[0].translate(bytes.maketrans(b"\\\r\n", b"   "))


def _statements(text: bytes, lines: Array) -> tuple[list[Run], list[str]]:
    runs, libraries = [Run(0)], []
    owner = name = "mesh"
    slot = DEFAULT_SLOT
    for start, end, face in lines.tolist():
        keyword, rest = mtl.statement(decoded(text[start:end]))
        if keyword == "mtllib" and rest:
            libraries.append(rest)
        elif keyword == "o":
            owner = name = rest or "mesh"
        elif keyword == "g":
            name = owner if rest in ("", "default", "(null)") else rest
        elif keyword == "usemtl":
            slot = DEFAULT_SLOT if rest in ("", "(null)") else rest
        if (name, slot) != runs[-1][1:]:
            runs.append(Run(face, name, slot))
    return runs, libraries
