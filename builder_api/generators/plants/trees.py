"""Whole trees and shrubs."""

import numpy as np
from msgspec import structs

from builder_api.core.arguments import number, vector, whole
from builder_api.core.memo import memoised
from builder_api.generators.plants import meshing, presets
from builder_api.generators.plants.branching import grown
from builder_api.generators.plants.canopy import Canopy
from builder_api.generators.plants.habit import Species
from builder_api.generators.plants.surfaces import SUMMER, tree_materials
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.joining import joined


def tree(
    species: str | Species = "oak",
    *,
    height: float | None = None,
    age: float = 1,
    foliage: float = 1,
    detail: float = 1,
    seed: int = 0,
    season: float = SUMMER,
    illness: float = 0,
    materials: bool = True,
) -> Mesh:
    """A tree standing on the origin, with its own "bark" and "leaves": `b.tree("birch", age=0.6, seed=3)`.

    `height` is in metres, when grown. `age`, `foliage` and `detail` go from 0 to 1, and never reshuffle its branches.
    At `detail=0` it has about 400 to 1,100 triangles. `season` and `illness` are those of `b.tree_materials`.
    With `materials=False` it leaves both slots to the script's `texture`.
    """
    kind, detail = presets.species(species), number(detail, "detail", 0, 1)
    metres = kind.height if height is None else number(height, "height", 0.001, 1000)
    shape = _shape(kind, number(age, "age", 0, 1), number(foliage, "foliage", 0, 1), detail, whole(seed, "seed"))
    if not materials:
        return shape.scale(metres)
    by_slot = tree_materials(kind, season=season, illness=illness, size=512 if detail >= 0.5 else 256)
    own = tuple((slot, by_slot[slot]) for slot in shape.slots)
    return structs.replace(shape.scale(metres), materials=own)


@memoised
def _shape(kind: Species, age: float, foliage: float, detail: float, seed: int) -> Mesh:
    *branches, sprigs = grown((*kind.levels, kind.sprigs), kind.girth, seed, age)
    canopy = Canopy(sprigs)
    pieces = [meshing.wood(kind, depth, shoots, canopy, detail) for depth, shoots in enumerate(branches)]
    pieces.append(meshing.leaves(kind, sprigs, canopy, detail, foliage))
    top = branches[0].along(np.array(-1), np.array(1.0))[0]
    return joined([piece for piece in pieces if piece is not None]).with_attachment("top", vector(top, "top"))
