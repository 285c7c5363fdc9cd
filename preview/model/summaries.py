"""A few words on what a built part holds."""

from functools import lru_cache

from builder_api.core.parameters import spell
from builder_api.core.text import counted
from builder_api.values.mesh import Mesh
from builder_api.values.sprite import Sprite
from builder_api.values.sprite_layout import SpriteLayout
from builder_api.values.texture import Texture


def rounded(number: float, digits: int) -> str:
    """To so many significant digits, spelt as one would type it."""
    return spell(float(f"{number:.{digits}g}"))


@lru_cache(1)  # the panels ask again after every change, and the bounds of a large mesh take a while
def measures(mesh: Mesh) -> str:
    if not len(mesh.triangles):
        return ""
    size = " \N{MULTIPLICATION SIGN} ".join(extents(mesh))
    return f"{summary(mesh)}  \N{MIDDLE DOT}  {size} m"


def extents(mesh: Mesh) -> list[str]:
    """Its width, height and depth."""
    return [rounded(high - low, 3) for low, high in zip(*mesh.bounds, strict=True)]


def pixel_size(picture: Texture | SpriteLayout) -> str:
    return f"{picture.width} x {picture.height} px"


def summary(part: object) -> str:
    match part:
        case Mesh():
            return counted(len(part.triangles), "triangle")
        case Texture():
            return pixel_size(part)
        case Sprite(layout=layout):
            return f"{pixel_size(layout)}, {counted(layout.directions, 'direction')}, {counted(layout.frames, 'frame')}"
        case dict() if part:
            return counted(len(part), type(next(iter(part.values()))).__name__.lower())
        case str() if part:
            return counted(len(part.split()), "word")
    return "empty"
