"""A triangle mesh."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from msgspec import Struct, structs
from numpy.typing import ArrayLike

from builder_api.core import arguments, limits
from builder_api.core.arguments import Vector, number
from builder_api.core.arrays import Array, check_array, check_indices, seal_fields, sealed, to_array, unit
from builder_api.core.color import Color, channels_of, rgba, to_linear
from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.values import geometry
from builder_api.values.anatomy import Anatomy
from builder_api.values.material import Material
from builder_api.values.mesh_ops import (
    booleans,
    copies,
    deforming,
    mirroring,
    placing,
    projection,
    refining,
    rigging,
    selection,
    shading,
    simplifying,
    slicing,
)
from builder_api.values.pieces import DEFAULT_SLOT, VERTEX_ARRAYS, Attachment, Morph, Submesh
from builder_api.values.skeleton import Skeleton
from builder_api.values.texture import Texture

Bounds: TypeAlias = tuple[Vector, Vector]

_ARRAYS = (*VERTEX_ARRAYS, "triangles")


class Mesh(Struct, frozen=True, eq=False):
    """Triangles in named submeshes. Every method returns a new mesh. Lengths are metres, angles degrees."""

    positions: Array
    """(n, 3) float32, in the rest pose."""
    triangles: Array
    """(m, 3) uint32, counter-clockwise, in the order of `submeshes`."""
    normals: Array
    uvs: Array
    submeshes: tuple[Submesh, ...]
    uvs2: Array | None = None
    colors: Array | None = None
    """(n, 4) float32 in linear light. They multiply the material's colour."""
    skeleton: Skeleton | None = None
    joints: Array | None = None
    """(n, 4) uint16: the joints that move each vertex."""
    weights: Array | None = None
    """(n, 4) float32. A row sums to 1, or to 0 for a vertex that no joint moves."""
    morphs: tuple[Morph, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    materials: tuple[tuple[str, Material], ...] = ()
    """The mesh's own materials by slot, for slots that the script's `texture` leaves out."""
    creatures: tuple[Anatomy, ...] = ()
    """Those that it was grown from, for the overlay and for export."""

    def __post_init__(self) -> None:
        seal_fields(self, _ARRAYS)

    @staticmethod
    def from_arrays(
        positions: ArrayLike, triangles: ArrayLike, *, normals: ArrayLike | None = None, uvs: ArrayLike | None = None
    ) -> "Mesh":
        """From (n, 3) positions and (m, 3) vertex numbers. Normals are smooth and UVs zero unless given."""
        points = to_array(positions, "positions", (None, 3))
        corners = to_array(triangles, "triangles", (None, 3), np.int64)
        if corners.size and not np.array_equal(corners, triangles):
            raise ScriptError("triangles must be whole numbers: those of its vertices, counted from 0.")
        limits.TRIANGLES.check(len(corners), "The mesh")
        check_indices(corners, "triangles", len(points), "vertices")
        if normals is None:
            normals = unit(geometry.summed_normals(points, corners, np.arange(len(points))))
        return Mesh(
            points,
            sealed(corners.astype(np.uint32)),
            sealed(unit(to_array(normals, "normals", (len(points), 3)))),
            to_array(np.zeros((len(points), 2)) if uvs is None else uvs, "uvs", (len(points), 2)),
            (Submesh("mesh", DEFAULT_SLOT, len(corners)),) if len(corners) else (),
        )

    @property
    def bounds(self) -> Bounds:
        """The lowest and the highest corner of the box around the rest pose."""
        return geometry.bounds(self.positions)

    @property
    def slots(self) -> tuple[str, ...]:
        """The names of the material slots in use."""
        return tuple(dict.fromkeys(submesh.slot for submesh in self.submeshes))

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its submeshes."""
        return tuple(dict.fromkeys(submesh.name for submesh in self.submeshes))

    translate = placing.translate
    scale = placing.scale
    rotate = placing.rotate
    transform = placing.transform
    on_floor = placing.on_floor
    flip = placing.flip

    bend = deforming.bend
    twist = deforming.twist
    taper = deforming.taper
    deform = deforming.deform
    displace = deforming.displace
    roughen = deforming.roughen
    smooth = refining.smooth
    subdivide = refining.subdivide
    sliced = slicing.sliced
    simplify = simplifying.simplify
    shade = shading.shade

    mirror = mirroring.mirror
    row = copies.row
    ring = copies.ring
    scatter = copies.scatter
    __add__ = booleans.refuse_adding
    __or__ = booleans.union
    __sub__ = booleans.difference
    __and__ = booleans.intersection

    named = selection.named
    slot = selection.slot
    pick = selection.pick
    drop = selection.drop

    project_plane = projection.project_plane
    project_box = projection.project_box
    project_cylinder = projection.project_cylinder
    unwrap = projection.unwrap

    bind = rigging.bind
    skin = rigging.skin
    posed = rigging.posed
    with_attachment = rigging.with_attachment

    def with_material(self, material: Material | Texture | Color) -> "Mesh":
        """Give every slot a material of the mesh's own."""
        own = material if isinstance(material, Material) else Material(material)
        return structs.replace(self, materials=tuple((slot, own) for slot in self.slots))

    def with_colors(self, colors: Color | ArrayLike) -> "Mesh":
        """Paint the vertices: one colour, or rows of sRGB (3 or 4 numbers from 0 to 1), one for each."""
        count = len(self.positions)
        if np.ndim(colors) < 2:
            return structs.replace(self, colors=sealed(to_linear([rgba(colors)]).repeat(count, axis=0)))
        width, painted = 3 if np.shape(colors)[1] == 3 else 4, np.ones((count, 4), np.float32)
        painted[:, :width] = to_linear(channels_of(np.asarray(colors), "colors", (count, width)))
        return structs.replace(self, colors=sealed(painted))

    def with_uvs(self, uvs: ArrayLike, *, second: bool = False) -> "Mesh":
        """Replace the first or the second UV set with (n, 2) numbers. (0, 0) is a texture's top left."""
        checked = to_array(uvs, "uvs", (len(self.positions), 2))
        return structs.replace(self, uvs2=checked) if second else structs.replace(self, uvs=checked)

    def uvs_for(self, texture: Texture) -> Array:
        """The UV set that a texture is mapped by. Without a second set, the first serves."""
        return self.uvs2 if texture.sampler.second_uvs and self.uvs2 is not None else self.uvs

    def attachment(self, name: str) -> Vector:
        """Where a named point is: `gem.translate(*sword.attachment("pommel"))`."""
        places = {point.name: point.position for point in reversed(self.attachments)}
        if name not in places:
            raise ScriptError(f'The mesh has no attachment "{name}".{did_you_mean(str(name), places, "It has")}')
        return places[name]

    def with_morph(self, name: str, target: "Mesh") -> "Mesh":
        """Store a reshaped copy, with the same vertex order, as a morph: `ball.with_morph("tall", tall_ball)`."""
        ours, theirs = len(self.positions), len(arguments.instance(target, Mesh, "target").positions)
        if ours != theirs:
            raise ScriptError(f'The morph "{name}" has {theirs:,} vertices but the mesh has {ours:,}.')
        offsets, turns = target.positions - self.positions, target.normals - self.normals
        morph = Morph.sparse(arguments.text(name, "name"), offsets, turns)
        return structs.replace(self, morphs=(*(m for m in self.morphs if m.name != name), morph))

    def morphed(self, weights: Mapping[str, float]) -> "Mesh":
        """The shape with its morphs at these weights: `ball.morphed({"tall": 0.5})`."""
        positions, normals = self.positions.copy(), self.normals.copy()
        by_name = {morph.name: morph for morph in self.morphs}
        for name, weight in weights.items():
            if name not in by_name:
                raise ScriptError(f'The mesh has no morph "{name}".{did_you_mean(name, by_name, "It has")}')
            morph, amount = by_name[name], number(weight, f'The weight of "{name}"')
            positions[morph.vertices] += amount * morph.offsets
            normals[morph.vertices] += amount * morph.normal_offsets
        return structs.replace(self, positions=sealed(positions), normals=sealed(unit(normals)))

    def check(self) -> None:
        """Raise if this is not a usable mesh."""
        check_array(self.positions, "The mesh's positions", (None, 3))
        check_array(self.triangles, "The mesh's triangles", (None, 3), np.uint32)
        count = len(self.positions)
        limits.TRIANGLES.check(len(self.triangles), "The mesh")
        limits.VERTICES.check(count, "The mesh")
        check_indices(self.triangles, "The mesh's triangles", count, "vertices")
        for name, (width, dtype) in list(VERTEX_ARRAYS.items())[1:]:
            if (array := getattr(self, name)) is not None or name in ("normals", "uvs"):
                check_array(array, f"The mesh's {name}", (count, width), dtype)
        counts = [submesh.count for submesh in self.submeshes]
        if set(map(type, counts)) - {int} or sum(counts) != len(self.triangles) or min(counts, default=0) < 0:
            raise ScriptError("The mesh's submeshes must cover its triangles exactly.")
        if not (self.skeleton is None) == (self.joints is None) == (self.weights is None):
            raise ScriptError("A mesh has a skeleton, joints and weights together, or none of them.")
        joint_count = 0
        if self.skeleton is not None and self.joints is not None:
            self.skeleton.check()
            joint_count = len(self.skeleton.names)
            check_indices(self.joints, "The mesh's joints", joint_count, "joints")
        for point in self.attachments:
            arguments.vector(point.position, f'The attachment "{point.name}"')
            arguments.whole(point.joint, f'The joint of "{point.name}"', -1, joint_count - 1)
        for morph in self.morphs:
            morph.check(count)
        for _, material in self.materials:
            material.check()
        for anatomy in self.creatures:
            arguments.instance(anatomy, Anatomy, "Each of a mesh's creatures").check()

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.triangles):,} triangles in {', '.join(self.slots) or 'no slot'}>"


EMPTY_MESH = Mesh.from_arrays([], [])
