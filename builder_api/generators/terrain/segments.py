"""A square of a terrain."""

from msgspec import Struct

from builder_api.core import limits
from builder_api.core.arguments import Vector, instance, whole
from builder_api.core.errors import ScriptError
from builder_api.generators.terrain import meshing, painting, planting
from builder_api.generators.terrain.ground import Terrain
from builder_api.generators.terrain.places import FARTHEST, grid_number, length, settle


class Segment(Struct, frozen=True):
    """A square of ground, from `terrain.segment`. It meets the next of the same size and detail exactly.

    Its meshes lie about the origin, so that they are as fine far out in the world as near.
    """

    terrain: Terrain
    column: int
    row: int
    size: float
    cells: int
    span: int

    def __post_init__(self) -> None:
        settle(
            self,
            terrain=instance(self.terrain, Terrain, "terrain"),
            column=grid_number(self.column, "column"),
            row=grid_number(self.row, "row"),
            size=length(self.size, "size"),
            cells=whole(self.cells, "cells", 1),
            span=whole(self.span, "span", 1, 1024),
        )
        limits.TRIANGLES.check(2 * self.cells**2, "The segment")
        if max(map(abs, self.origin)) + self.width / 2 > FARTHEST:
            raise ScriptError(f"A segment must lie within {FARTHEST:,.0f} metres of the origin.")

    @property
    def origin(self) -> Vector:
        """Where in the world its meshes belong, in metres."""
        return self.column * self.size, 0.0, self.row * self.size

    @property
    def width(self) -> float:
        """From side to side, in metres."""
        return self.size * self.span

    mesh = meshing.mesh
    rim = meshing.rim
    walls = meshing.walls
    paint = painting.paint
    normal_map = painting.normal_map
    spots = planting.spots
    scatter = planting.scatter
