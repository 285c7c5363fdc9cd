"""Reading a glTF scene as one mesh."""

from typing import NamedTuple

import numpy as np
from msgspec import structs

from builder_api.core import limits
from builder_api.core.arrays import Array, sealed
from builder_api.core.errors import ScriptError
from builder_api.formats.companions import Companions
from builder_api.formats.gltf import schema
from builder_api.formats.gltf.document import Document
from builder_api.formats.gltf.materials import Materials
from builder_api.formats.gltf.poses import finite
from builder_api.formats.gltf.primitives import read_primitive, triangle_count
from builder_api.formats.gltf.rig import Rig, instances
from builder_api.formats.gltf.scene import IDENTITY, Scene
from builder_api.formats.polygons import NO_FACES, UNDER_VERTEX_COLORS, with_unit_normals
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.joining import joined
from builder_api.values.pieces import DEFAULT_SLOT, Submesh


class _Use(NamedTuple):
    """One primitive of one node."""

    node: int
    name: str
    primitive: schema.Primitive
    copies: Array | None


def read_mesh(data: bytes, companions: Companions) -> Mesh:
    document = Document(data, companions)
    scene = Scene(document)
    rig, materials = Rig(document, scene), Materials(document)
    uses = _uses(document, scene)
    shapes: dict[int, Mesh] = {}
    for use in uses:
        if id(use.primitive) not in shapes:
            second_uvs = materials.second_uv_set(use.primitive.material)
            shapes[id(use.primitive)] = read_primitive(document, use.primitive, second_uvs)
    limits.VERTICES.check(sum(len(shapes[id(use.primitive)].positions) * _count(use) for use in uses), "It")

    bindings = {}
    for number, use in enumerate(uses):
        shape, skin = shapes[id(use.primitive)], scene.nodes[use.node].skin
        if skin is not None and shape.joints is not None and shape.weights is not None:
            bindings[number] = rig.bind_skin(skin, np.flatnonzero(np.bincount(shape.joints[shape.weights > 0])))

    pieces = []
    for number, use in enumerate(uses):
        shape = _with_named_morphs(shapes[id(use.primitive)], scene.morphs.get(use.node, []))
        if number in bindings and shape.joints is not None:
            matrix, numbers = bindings[number]
            # A joint with no weight may be one that the skin lacks.
            shape = structs.replace(shape, joints=sealed(numbers.take(shape.joints, mode="clip")))
        else:
            matrix, joint = rig.place(use.node)
            shape = _carried(shape, joint, bool(scene.joints))
        submesh = Submesh(use.name, materials.slot(use.primitive.material), len(shape.triangles))
        shape = structs.replace(shape, submeshes=(submesh,))
        matrices = [matrix] if use.copies is None else matrix @ use.copies
        pieces += [shape if each is IDENTITY else with_unit_normals(shape.transform(finite(each))) for each in matrices]

    mesh, own = joined(pieces) if len(pieces) > 1 else pieces[0], materials.by_slot()
    if any(piece.colors is not None and piece.slots == (DEFAULT_SLOT,) for piece in pieces):
        own.setdefault(DEFAULT_SLOT, UNDER_VERTEX_COLORS)
    return structs.replace(mesh, skeleton=rig.skeleton(), attachments=rig.attachments(), materials=tuple(own.items()))


def _uses(document: Document, scene: Scene) -> list[_Use]:
    uses, total, has_lines = [], 0, False
    for index in scene.shown:
        if mesh := scene.mesh_of(index):
            node = scene.nodes[index]
            copies = instances(document, node.extensions)
            for primitive in mesh.primitives:
                use = _Use(index, node.name or mesh.name or "mesh", primitive, copies)
                has_lines |= primitive.mode < schema.TRIANGLES
                if count := triangle_count(document, primitive) * _count(use):
                    uses.append(use)
                    total += count
    if not uses:
        raise ScriptError(NO_FACES)
    limits.TRIANGLES.check(total, "It")
    if has_lines:
        document.companions.warn("Its points and lines are left out.")
    return uses


def _count(use: _Use) -> int:
    return 1 if use.copies is None else len(use.copies)


def _with_named_morphs(shape: Mesh, morphs: list[tuple[str, float]]) -> Mesh:
    """A mesh has no default weights, so they become part of its shape. Clips allow for that."""
    if not shape.morphs:
        return shape
    pairs = list(zip(shape.morphs, morphs, strict=False))
    named = structs.replace(shape, morphs=tuple(structs.replace(morph, name=name) for morph, (name, _) in pairs))
    defaults = {name: weight for _, (name, weight) in pairs if weight}
    return named.morphed(defaults) if defaults else named


def _carried(shape: Mesh, joint: int, has_skeleton: bool) -> Mesh:
    """Bound rigidly to a joint or, for -1, to none."""
    if not has_skeleton:
        return shape if shape.joints is None else structs.replace(shape, joints=None, weights=None)
    joints, weights = (np.zeros((len(shape.positions), 4), kind) for kind in (np.uint16, np.float32))
    joints[:, 0], weights[:, 0] = max(joint, 0), joint >= 0
    return structs.replace(shape, joints=sealed(joints), weights=sealed(weights))
