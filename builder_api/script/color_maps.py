"""Loading a palette."""

from collections.abc import Sequence

from msgspec import structs

from builder_api.core import arguments
from builder_api.core.errors import ScriptError
from builder_api.formats.color_tables import TABLE_ENDINGS, read_color_table
from builder_api.script.files import current_files, load_texture
from builder_api.values.color_map import ColorMap


def load_color_map(
    path: str, columns: Sequence[str] | int | None = None, rows: Sequence[str] | int | None = None
) -> ColorMap:
    """A palette from a CSV or TSV table, or a picture: `b.load_color_map("palettes/moods.csv").color("leaf", "joy")`.

    A table names its own columns and rows. For a picture of equal swatches, give their names or how many there are.
    """
    path = arguments.text(path, "path")
    if path.lower().endswith((".xlsx", ".xls", ".ods")):
        raise ScriptError(f"{path} is a workbook, which Mobs does not read. Save its sheet as CSV.")
    if not path.lower().endswith(TABLE_ENDINGS):
        return structs.replace(ColorMap.from_texture(load_texture(path), columns, rows), source=path)
    if columns is not None or rows is not None:
        raise ScriptError(f"{path} is a table, which names its own columns and rows. Leave those arguments out.")
    return read_color_table(current_files().read(path), path)
