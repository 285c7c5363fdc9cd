"""Reading one glTF primitive, and putting it in its place."""

import numpy as np
from msgspec import structs

from builder_api.core.arrays import Array, check_indices, sealed, unit
from builder_api.core.errors import ScriptError
from builder_api.formats.gltf import schema
from builder_api.formats.gltf.document import Document
from builder_api.formats.polygons import with_unit_normals
from builder_api.kernels.threads import in_parallel
from builder_api.values import geometry
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.rebuild import take_vertices
from builder_api.values.mesh_ops.shading import with_fresh_normals
from builder_api.values.pieces import Morph

_TRIANGLES_IN_CACHE = 16384
_MOST_MERGED = 32  # of a vertex's weights


def triangle_count(document: Document, primitive: schema.Primitive) -> int:
    if "POSITION" not in primitive.attributes or primitive.mode not in (schema.TRIANGLES, schema.STRIP, schema.FAN):
        return 0
    count = document.accessor(
        primitive.attributes["POSITION"] if primitive.indices is None else primitive.indices
    ).count
    return count // 3 if primitive.mode == schema.TRIANGLES else max(count - 2, 0)


def read_primitive(document: Document, primitive: schema.Primitive, second_uv_set: int) -> Mesh:
    """With no submesh yet, morphs named by their place, and joints that count within the node's skin."""
    given = primitive.attributes
    positions = document.floats(given["POSITION"], 3)
    count = len(positions)

    def read(among: dict[str, int], name: str, *widths: int) -> Array | None:
        if name not in among:
            return None
        reader = document.fractions if name.startswith(("COLOR", "WEIGHTS")) else document.floats
        values = reader(among[name], *widths)
        if len(values) != count:
            raise ScriptError(f"A primitive has {count:,} positions but {len(values):,} of {name}.")
        return values

    def finite(among: dict[str, int], name: str, width: int) -> Array:
        """Zeros where there is nothing, or where an exporter divided by zero."""
        values = read(among, name, width)
        if values is None:
            return sealed(np.zeros((count, width), np.float32))
        return values if np.isfinite(np.vdot(values, values)) else np.nan_to_num(values, posinf=0, neginf=0)

    triangles = _triangles(document, primitive, count)
    colors, second = read(given, "COLOR_0", 3, 4), f"TEXCOORD_{second_uv_set}"
    if colors is not None:
        colors = sealed(np.hstack([colors, np.ones((count, 4 - colors.shape[1]), np.float32)]).clip(0, 1))
    joints = weights = None
    if sets := [n for n in range(len(given)) if f"JOINTS_{n}" in given and f"WEIGHTS_{n}" in given]:
        joints, weights = _skin(
            np.hstack([finite(given, f"JOINTS_{n}", 4) for n in sets]).astype(np.uint16),
            np.hstack([finite(given, f"WEIGHTS_{n}", 4) for n in sets]).clip(0),
        )
    morphs = tuple(
        Morph.sparse(str(place), finite(target, "POSITION", 3), finite(target, "NORMAL", 3))
        for place, target in enumerate(primitive.targets)
    )
    mesh = Mesh(
        *(positions, triangles, finite(given, "NORMAL", 3), finite(given, "TEXCOORD_0", 2), ()),
        uvs2=finite(given, second, 2) if second in given else None,
        colors=colors,
        joints=joints,
        weights=weights,
        morphs=morphs,
    )
    return with_unit_normals(_without_strays(mesh) if "NORMAL" in given else _faceted(mesh))


def _triangles(document: Document, primitive: schema.Primitive, vertex_count: int) -> Array:
    if primitive.indices is None:
        corners = sealed(np.arange(vertex_count, dtype=np.uint32))
    else:
        corners = document.integers(primitive.indices, 1)[:, 0]
        check_indices(corners, "A primitive", vertex_count, "vertices")
    if primitive.mode == schema.TRIANGLES:
        # Through a read-only buffer, so that the mesh need not copy them.
        return np.ndarray((len(corners) // 3, 3), np.uint32, np.ascontiguousarray(corners).data.toreadonly())
    first = np.arange(len(corners) - 2)
    odd = first % 2
    places = (
        (first, first + 1 + odd, first + 2 - odd)
        if primitive.mode == schema.STRIP
        else (first + 1, first + 2, 0 * first)
    )
    return sealed(corners[np.stack(places, axis=1)])


def _skin(joints: Array, weights: Array) -> tuple[Array, Array]:
    if joints.shape[1] > 4:
        strongest = np.argsort(-weights, axis=1, kind="stable")[:, :_MOST_MERGED]
        return geometry.merged_skin(*(np.take_along_axis(it, strongest, axis=1) for it in (joints, weights)))
    totals = weights @ np.ones((4, 1), np.float32)
    return sealed(joints * (weights > 0)), sealed(weights / np.where(totals > 0, totals, 1))


def _without_strays(mesh: Mesh) -> Mesh:
    """Primitives often share one list of vertices, and each uses a part of it."""
    is_used = np.zeros(len(mesh.positions), bool)

    def mark(first: int, end: int) -> None:
        for start in range(first, end, _TRIANGLES_IN_CACHE):
            is_used[mesh.triangles[start : start + _TRIANGLES_IN_CACHE].ravel().astype(np.intp)] = True

    in_parallel(mark, len(mesh.triangles))
    if is_used.all():
        return mesh
    return take_vertices(mesh, np.flatnonzero(is_used), (is_used.cumsum() - 1)[mesh.triangles])


def _faceted(mesh: Mesh) -> Mesh:
    """glTF says that a primitive without normals is shaded flat."""
    corners = np.arange(mesh.triangles.size)
    apart = take_vertices(mesh, mesh.triangles.ravel(), corners)
    if apart.morphs:
        return with_fresh_normals(apart, corners)
    facing = unit(geometry.face_normals(mesh.positions, mesh.triangles)).astype(np.float32)
    return structs.replace(apart, normals=sealed(facing.repeat(3, axis=0)))
