"""Reading STL, as text or binary."""

import re

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array
from builder_api.core.errors import ScriptError
from builder_api.formats.companions import Companions
from builder_api.formats.polygons import Polygons, Run
from builder_api.formats.text import as_utf8, byte_array, decoded
from builder_api.kernels import scanning
from builder_api.kernels.weld import weld_columns
from builder_api.values.mesh import Mesh

_HEADER_SIZE = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
_SOLID = re.compile(rb"solid[ \t]*([^\r\n]*)")
_VERTEX = re.compile(rb"vertex(\s+\S+\s+\S+\s+\S+)")


def read_mesh(data: bytes, companions: Companions) -> Mesh:
    """Facets' own normals are passed over: they are often zero or stale, and the winding says the same."""
    promised = int.from_bytes(data[_HEADER_SIZE - 4 : _HEADER_SIZE], "little")
    # Binary files may start with "solid" too. But their count of facets has a zero byte, as no text has.
    fits = len(data) == _HEADER_SIZE + promised * _FACET.itemsize
    is_text = not fits and b"\0" not in (text := as_utf8(data))[:1024]
    corners, runs = _from_text(text) if is_text else (_from_binary(data, promised), [Run(0)])
    points, firsts = weld_columns(corners)
    return Polygons(corners[firsts], points, np.full(len(points) // 3, 3, np.int32), runs).to_mesh()


def _from_binary(data: bytes, promised: int) -> Array:
    there = (len(data) - _HEADER_SIZE) // _FACET.itemsize
    if there < promised:
        raise ScriptError(f"It is cut short: its header promises {promised:,} triangles, and {max(there, 0):,} follow.")
    count = promised or there  # programs that stream a file leave the count at 0
    limits.TRIANGLES.check(count, "It")
    return np.frombuffer(data, _FACET, count, _HEADER_SIZE)["corners"].astype(np.float32).reshape(-1, 3)


def _from_text(text: bytes) -> tuple[Array, list[Run]]:
    lower = text.lower()
    runs, numbers, count, at = [], [], 0, 0
    while solid := _SOLID.search(lower, at):
        end = lower.find(b"endsolid", solid.end())
        if end < 0 and (end := lower.find(b"end solid", solid.end())) < 0:
            raise ScriptError('It is cut short: it does not end in "endsolid".')
        facets = lower.count(b"endloop", solid.end(), end)
        limits.TRIANGLES.check(count + facets, "It")
        numbers.append(scanning.numbers(byte_array(b"".join(_VERTEX.findall(lower, solid.end(), end)))))
        if len(numbers[-1]) != 9 * facets or np.isnan(numbers[-1]).any():
            raise ScriptError("It has a facet that is not three vertices of three numbers each.")
        runs.append(Run(count, decoded(text[solid.start(1) : solid.end()]).strip() or "mesh"))
        closing = _SOLID.search(lower, end)
        count, at = count + facets, closing.end() if closing else len(text)
    if not runs:
        raise ScriptError('It is neither a binary STL file nor text that starts with "solid".')
    return np.concatenate(numbers, dtype=np.float32).reshape(-1, 3), runs
