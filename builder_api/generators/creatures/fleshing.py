"""The surface of a creature: a closed mesh for each tissue, fixed to the joints of the parts that shape it."""

from collections.abc import Sequence

import numpy as np
from msgspec import structs

from builder_api.core.arrays import Array, sealed
from builder_api.core.errors import ScriptError
from builder_api.generators.creatures.blobs import Blob
from builder_api.generators.creatures.layout import Placed
from builder_api.generators.creatures.metaballs import Side, confined_metaballs, fields_at
from builder_api.generators.creatures.parts import Tissue
from builder_api.kernels import skinning
from builder_api.values.anatomy import ROLES, Anatomy
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.joining import joined
from builder_api.values.skeleton import Skeleton

_SKIN_REACH = 1.15  # times a blob's own, since a vertex lies only near the true surface
_UNDER_THE_SKIN = Side(1.0, 0.1)
_SEAT, _DEEPEST_SEAT = 1.2, 0.45  # the field one cell into a ball, times its radius in cells; and the most
_FIELDS_AT_ONCE = 1 << 22
_BAND = 1 << 13  # vertices, which lie near each other and so near few joints


def flesh_out(
    placed: Sequence[Placed], tissues: Sequence[Tissue], skeleton: Skeleton, cell: float, floor: float | None
) -> Mesh:
    """These tissues, each in a submesh and a slot of its name."""
    main, pieces = blobs_of(placed, placed[0].tissue.name), []
    numbers = {name: number for number, name in enumerate(skeleton.names)}
    for tissue in tissues:
        own_cell, others = min(cell, tissue.cell or cell), [] if tissue.kind == "soft" else main
        side = _UNDER_THE_SKIN if tissue.kind == "internal" else _on_the_skin(placed[0].blob, own_cell)
        piece = confined_metaballs(blobs_of(placed, tissue.name), others, side, own_cell, floor)
        if len(piece.triangles):
            adding = [it for it in placed if it.shapes(tissue.name) and not it.blob.negative]
            carriers = [numbers[placed[it.carrier].name] for it in adding]
            joints, weights = _skin(piece.positions, [it.blob for it in adding], carriers)
            pieces.append(structs.replace(piece.named(tissue.name).slot(tissue.name), joints=joints, weights=weights))
    if not pieces:
        raise ScriptError(
            f"The creature has no surface: it is below the floor, carved away, or smaller than a cell of {cell:g} m."
        )
    return structs.replace(joined(pieces), skeleton=skeleton)


def blobs_of(placed: Sequence[Placed], tissue: str) -> list[Blob]:
    return [it.blob for it in placed if it.shapes(tissue)]


def anatomy_of(placed: Sequence[Placed], saved: bytes) -> Anatomy:
    return Anatomy(
        saved,
        np.array([(it.blob.start, it.blob.end, placed[it.carrier].blob.start) for it in placed], np.float32),
        np.array([it.axes * it.blob.radii for it in placed], np.float32),
        np.array([it.blob.taper for it in placed], np.float32),
        np.array([ROLES.index("negative" if it.blob.negative else it.tissue.kind) for it in placed], np.uint8),
        np.array([max(it.parent, 0) for it in placed], np.uint16),
        tuple(placed[it.carrier].name for it in placed),
    )


def _on_the_skin(origin: Blob, cell: float) -> Side:
    """A shell's underside is hidden about a cell deep. Else its rim, being thinner than a cell, would be ragged."""
    return Side(-1.0, -min(_SEAT * cell / min(origin.radii), _DEEPEST_SEAT))


def _skin(positions: Array, blobs: Sequence[Blob], carriers: Sequence[int]) -> tuple[Array, Array]:
    """A joint moves a vertex by its share of the field there, so a bend spreads as far as the parts melt together."""
    used, owners = np.unique(carriers, return_inverse=True)
    bones = np.array([(it.start, it.end) for it in blobs], np.float32)
    joints, weights = np.zeros((len(positions), 4), np.uint16), np.zeros((len(positions), 4), np.float32)
    for start in range(0, len(positions), size := min(_FIELDS_AT_ONCE // len(used), _BAND)):
        rows, points = slice(start, start + size), positions[start : start + size]
        fields = fields_at(points, blobs, owners.tolist(), widen=_SKIN_REACH)
        if len(beyond := np.flatnonzero(fields.max(axis=0) == 0)):  # as the tip of a claw may be
            fields[owners[skinning.nearest_bones(points[beyond], bones)], beyond] = 1
        near, every = np.flatnonzero(fields.max(axis=1) > 0), np.arange(len(points))
        fields = np.ascontiguousarray(fields[near].T)
        for column in range(4):
            strongest = fields.argmax(axis=1)
            joints[rows, column], weights[rows, column] = used[near[strongest]], fields[every, strongest]
            fields[every, strongest] = 0
        # Less the fifth, a weight is at 0 by the time that it drops out of the strongest four.
        weights[rows] -= 0.999 * fields[every, fields.argmax(axis=1), None]
    joints[weights == 0] = 0
    return sealed(joints), sealed(weights / weights.sum(axis=1, keepdims=True))
