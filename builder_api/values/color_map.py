"""A palette with named columns and rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from builder_api.core import arguments
from builder_api.core.arrays import Array, check_array, seal_fields
from builder_api.core.color import Rgba, rgba
from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.values.texture import Texture


class ColorMap(Struct, frozen=True, eq=False):
    """Colours by column and row, each chosen by its name or by its number from 0. See `b.load_color_map`."""

    columns: tuple[str, ...]
    rows: tuple[str, ...]
    cells: Array
    """(rows, columns, 4) float32: sRGB and alpha."""
    source: str = "The colour map"
    """What errors call it."""

    def __post_init__(self) -> None:
        seal_fields(self, ("cells",))
        self.check()

    @staticmethod
    def from_texture(
        texture: Texture, columns: Sequence[str] | int | None = None, rows: Sequence[str] | int | None = None
    ) -> "ColorMap":
        """From the middles of a picture's equal swatches: `b.ColorMap.from_texture(picture, ["fur", "eyes"], 4)`.

        Give the names of the columns and rows, or how many there are. Otherwise each pixel is a swatch.
        """
        arguments.instance(texture, Texture, "texture").check()
        across, xs = _swatches(columns, texture.width, "column")
        down, ys = _swatches(rows, texture.height, "row")
        return ColorMap(across, down, Texture(texture.stored[np.ix_(ys, xs)]).pixels)

    def color(self, column: str | int, row: str | int) -> Rgba:
        """One colour: `palette.color("leaf", "joy")`."""
        cell = self.cells[self._index(row, self.rows, "row"), self._index(column, self.columns, "column")]
        return rgba(cell)

    def row(self, row: str | int) -> dict[str, Rgba]:
        """A row's colours by column: `palette.row(p.emotion)["leaf"]`."""
        cells = self.cells[self._index(row, self.rows, "row")]
        return dict(zip(self.columns, map(rgba, cells), strict=True))

    def column(self, column: str | int) -> dict[str, Rgba]:
        """A column's colours by row: `noise.ramp(*palette.column("leaf").values())`."""
        cells = self.cells[:, self._index(column, self.columns, "column")]
        return dict(zip(self.rows, map(rgba, cells), strict=True))

    def _index(self, wanted: str | int, names: tuple[str, ...], kind: str) -> int:
        if not isinstance(wanted, str):
            return arguments.whole(wanted, f"The number of the {kind}", 0, len(names) - 1)
        folded = [name.casefold() for name in names]
        if wanted.casefold() not in folded:
            hint = did_you_mean(wanted, names, "It has" if len(names) <= 40 else "")
            raise ScriptError(f'{self.source} has no {kind} "{wanted}".{hint}')
        return folded.index(wanted.casefold())

    def check(self) -> None:
        """Raise if this is not a usable colour map."""
        check_array(self.cells, "The colour map's cells", (len(self.rows), len(self.columns), 4))
        for kind, names in (("column", self.columns), ("row", self.rows)):
            for name, count in Counter(name.casefold() for name in arguments.names(names, kind)).items():
                if count > 1:
                    raise ScriptError(f'{self.source} has {count} {kind}s named "{name}". Give each its own name.')

    def __repr__(self) -> str:
        return f"<ColorMap of {len(self.columns)} columns and {len(self.rows)} rows>"


def _swatches(given: Sequence[str] | int | None, pixels: int, kind: str) -> tuple[tuple[str, ...], Array]:
    """The names along one side of a picture, and the pixel in the middle of each."""
    if isinstance(given, str | Sequence):
        names = arguments.names(given, kind)
    else:
        names = tuple(map(str, range(pixels if given is None else arguments.whole(given, f"{kind}s", 1, pixels))))
    if not 1 <= len(names) <= pixels:
        raise ScriptError(f"The picture has room for 1 to {pixels} {kind}s, but {len(names)} are named.")
    return names, ((np.arange(len(names)) + 0.5) * pixels / len(names)).astype(np.intp)
