"""The morpher's API."""

from collections.abc import Mapping

from builder_api.core import arguments
from builder_api.generators.morphs.morpher import Morpher, morpher_of
from builder_api.generators.morphs.pairs import LESS, MORE
from builder_api.generators.morphs.targets import target_of_mesh
from builder_api.values.mesh import Mesh


def morpher(base: Mesh, targets: Mapping[str, Mesh | tuple[Mesh, Mesh]]) -> Morpher:
    """A base and reshaped copies of it: `b.morpher(head, {"tall": head.scale(1, 1.3, 1)}).apply({"tall": 0.5})`.

    A pair, `(small, big)`, shares one weight from -1 to 1.
    """
    arguments.instance(base, Mesh, "base").check()
    found = {}
    for name, given in targets.items():
        sides = {f"{name}-{LESS}": given[0], f"{name}-{MORE}": given[1]} if isinstance(given, tuple) else {name: given}
        for side, mesh in sides.items():
            arguments.instance(mesh, Mesh, f'The target "{side}"').check()
            found[side] = target_of_mesh(base, mesh, side)
    return morpher_of(base, found)
