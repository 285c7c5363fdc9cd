"""A few words on what a built part holds."""

from builder_api.core.text import counted
from builder_api.values.mesh import Mesh
from builder_api.values.texture import Texture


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
