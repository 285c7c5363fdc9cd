"""Writing one GLB that Godot, Unity and three.js all take: PNG pictures, and no extension that a reader must have."""

from collections.abc import Mapping
from itertools import groupby

import numpy as np
from msgspec import structs

from builder_api.core.arrays import Array, unit
from builder_api.formats.gltf import schema
from builder_api.formats.gltf.container import Container
from builder_api.formats.gltf.write_materials import MaterialWriter, uv_leaders
from builder_api.formats.gltf.write_rig import RigWriter
from builder_api.formats.outgoing import Written, picture_uvs, surfaces
from builder_api.values.clip import Clip
from builder_api.values.geometry import merged_skin
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.rebuild import take_vertices
from builder_api.values.tangents import mikk_tangents


def write_glb(written: Written, mesh: Mesh, materials: Mapping[str, Material], clips: Mapping[str, Clip]) -> None:
    """A node for each submesh name. `materials` has one without layers or borders for each slot."""
    container = Container()
    root, rig, paints = container.root, RigWriter(container, mesh), MaterialWriter(container, written)
    morphs, morphing = [morph.name for morph in mesh.morphs], []
    groups = [(name, list(group)) for name, group in groupby(surfaces(mesh), lambda it: it.submeshes[0].name)]
    moves_any = any(len(morph.vertices) for _, group in groups for surface in group for morph in surface.morphs)
    for name, group in groups:
        is_skinned = any(surface.weights is not None and surface.weights.any() for surface in group)
        has_morphs = any(len(morph.vertices) or not moves_any for surface in group for morph in surface.morphs)
        shape = schema.Mesh(name=name)
        for surface in group:
            material = materials[slot := surface.submeshes[0].slot]
            primitive = _primitive(container, surface, material, rig if is_skinned else None, has_morphs)
            primitive.material = paints.add(
                slot, material, surface.colors is not None and surface.colors[:, 3].min() < 1
            )
            shape.primitives.append(primitive)
        node = container.add_node(schema.Node(name, mesh=len(root.meshes), skin=0 if is_skinned else None))
        root.meshes.append(shape)
        if has_morphs:
            shape.weights, shape.extras = [0.0] * len(morphs), {"targetNames": morphs}
            morphing.append(node)
    paints.add_pictures()
    if mesh.skeleton:
        rig.add_skin()
    rig.add_clips(clips, morphs, morphing, written)
    written.main = container.glb()


def _primitive(
    container: Container, mesh: Mesh, material: Material, rig: RigWriter | None, has_morphs: bool
) -> schema.Primitive:
    mesh, tangents = structs.replace(mesh, normals=unit(mesh.normals)), None
    if material.normal:
        sources, triangles, tangents = mikk_tangents(structs.replace(mesh, uvs=picture_uvs(mesh, material.normal)))
        mesh = take_vertices(mesh, sources, triangles)
    uv_sets = {False: mesh.uvs, True: mesh.uvs2}
    uv_sets |= {texture.sampler.second_uvs: mesh.uvs_for(texture) for texture in material.maps.values()}
    uv_sets |= {is_second: picture_uvs(mesh, texture) for is_second, texture in uv_leaders(material).items()}
    arrays = {"POSITION": mesh.positions, "NORMAL": mesh.normals, "TANGENT": tangents, "TEXCOORD_0": uv_sets[False]}
    arrays |= {"TEXCOORD_1": uv_sets[True], "COLOR_0": None if mesh.colors is None else mesh.colors.clip(0, 1)}
    if rig and mesh.joints is not None and mesh.weights is not None:
        arrays["JOINTS_0"], arrays["WEIGHTS_0"] = _skin(mesh.joints, mesh.weights, rig)

    def accessors(rows: Mapping[str, Array | None], sparse: bool) -> dict[str, int]:
        return {
            name: container.add_rows(array, schema.VERTEX_DATA, bounded=name == "POSITION", sparse=sparse)
            for name, array in rows.items()
            if array is not None
        }

    count = len(mesh.positions)
    targets = (dict(zip(("POSITION", "NORMAL"), morph.dense(count), strict=True)) for morph in mesh.morphs)
    corners = mesh.triangles.reshape(-1, 1).astype(np.uint16 if count < 65535 else np.uint32)
    return schema.Primitive(
        accessors(arrays, False),
        container.add_rows(corners, schema.INDEX_DATA),
        targets=[accessors(target, True) for target in targets] if has_morphs else [],
    )


def _skin(joints: Array, weights: Array, rig: RigWriter) -> tuple[Array, Array]:
    joints, weights = (array.copy() for array in merged_skin(joints, weights.clip(0).astype(np.float64)))
    if (is_loose := weights[:, 0] == 0).any():
        joints[is_loose, 0], weights[is_loose, 0] = rig.still_joint(), 1
    return joints, weights.astype(np.float32)
