"""The icon and the sprite of the build that is on show."""

from collections.abc import Callable
from typing import NamedTuple

from builder_api.core.arrays import Array
from builder_api.core.text import counted
from builder_api.render.relighting import relit
from preview.model.document import Document
from preview.model.summaries import pixel_size

_MOST_DIRECTIONS = 32


class Pictures(NamedTuple):
    facts: str = ""
    views: tuple[tuple[str, Array], ...] = ()
    """Each has a caption, and (height, width, 4) uint8."""


def made_from(document: Document, part: str) -> object:
    """What the icon or the sprite is drawn from, to compare with `==`. None while that is building or has failed."""
    report, parts = document.media.report, document.media.parts
    if report.outline is None:
        return None
    sources = [name for name in ("mesh", "texture", part) if name != part or name in report.outline.parts]
    if any(name not in report.status or report.status[name].state in ("building", "failed") for name in sources):
        return None
    return [(parts.get(name), [report.values.get(used) for used in report.status[name].uses]) for name in sources]


def drawing(document: Document, part: str) -> Callable[[], Pictures]:
    """The work of drawing it, for any thread. The mesh and the texture come from the library's cache."""
    library, script, values = document.library, document.name, dict(document.media.report.values)

    def icon() -> Pictures:
        picture = library.build(script, "icon", values)
        return Pictures(pixel_size(picture), (("", picture.rgba8),))

    def directions() -> Pictures:
        sprite = library.still_sprite(script, values)
        layout, count = sprite.layout, sprite.layout.directions
        views = tuple(
            (f"{layout.yaws[it] % 360:.0f}\N{DEGREE SIGN}" * (count > 1), relit(layout, sprite.view(0, it), it))
            for it in range(0, count, -(-count // _MOST_DIRECTIONS))
        )
        return Pictures(f"{counted(count, 'direction')}, {pixel_size(layout)}", views)

    return icon if part == "icon" else directions
