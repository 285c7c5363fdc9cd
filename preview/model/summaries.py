"""A few words on what a built part holds."""

from functools import lru_cache

from builder_api.core.parameters import spell
from builder_api.core.text import counted
from builder_api.values.mesh import Mesh
from builder_api.values.texture import Texture


def rounded(number: float, digits: int) -> str:
    """To so many significant digits, spelt as one would type it."""
    return spell(float(f"{number:.{digits}g}"))


@lru_cache(1)  # the panels ask again after every change, and the bounds of a large mesh take a while
def measures(mesh: Mesh) -> str:
    if not len(mesh.triangles):
        return ""
    size = " \N{MULTIPLICATION SIGN} ".join(rounded(high - low, 3) for low, high in zip(*mesh.bounds, strict=True))
    return f"{summary(mesh)}  \N{MIDDLE DOT}  {size} m"


def summary(part: object) -> str:
    match part:
        case Mesh():
            return counted(len(part.triangles), "triangle")
        case Texture():
            return f"{part.width} x {part.height} px"
        case dict() if part:
            return counted(len(part), type(next(iter(part.values()))).__name__.lower())
        case str() if part:
            return counted(len(part.split()), "word")
    return "empty"
