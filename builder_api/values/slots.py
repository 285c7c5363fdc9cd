"""Which material each slot of a mesh shows."""

from collections.abc import Mapping

from builder_api.values.material import Material
from builder_api.values.mesh import Mesh

OTHER_SLOTS = "*"

_NEUTRAL = Material()


def materials_for(mesh: Mesh, materials: Mapping[str, Material]) -> dict[str, Material]:
    """For each slot in use: its entry in `materials`, else the entry "*", else the mesh's own, else neutral grey."""
    own, rest = dict(mesh.materials), materials.get(OTHER_SLOTS)
    return {slot: materials.get(slot) or rest or own.get(slot) or _NEUTRAL for slot in mesh.slots}
