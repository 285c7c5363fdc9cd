"""What the texture inspector shows."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from builder_api.core.arrays import Array
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.slots import materials_for
from builder_api.values.texture import Texture

CHANNELS = ("RGBA", "RGB", "R", "G", "B", "A")

_MOST_LINES = 40_000  # more would be slow to draw, and a solid patch
_LAYOUTS = {1: "grey", 2: "grey and alpha", 3: "RGB", 4: "RGBA"}
_DEPTHS = {"uint8": "8-bit", "uint16": "16-bit", "float32": "float"}


class Place(NamedTuple):
    """Where a texture is used."""

    slot: str
    layer: int
    """0 is the material itself."""
    map: str

    def __str__(self) -> str:
        return " \N{MIDDLE DOT} ".join([self.slot, *[f"layer {self.layer}"] * (self.layer > 0), self.map])


def textures_of(mesh: Mesh, materials: Mapping[str, Material]) -> dict[Place, Texture]:
    return {
        Place(slot, number, name): texture
        for slot, material in (materials_for(mesh, materials) or materials).items()
        for number, layer in enumerate((material, *material.layers))
        for name, texture in layer.maps.items()
    }


def picture_of(texture: Texture, channel: str) -> Array:
    """Bytes as stored, with no stretching of their range: RGBA, RGB or, for one channel, grey."""
    pixels = texture.rgba8
    return np.ascontiguousarray(pixels[..., : len(channel)] if len(channel) > 1 else pixels[..., "RGBA".index(channel)])


def format_of(texture: Texture) -> str:
    depth, layout = _DEPTHS[texture.stored.dtype.name], _LAYOUTS[texture.stored.shape[2]]
    return f"{texture.width} \N{MULTIPLICATION SIGN} {texture.height} px, {depth} {layout}"


def pixel_at(texture: Texture, u: float, v: float) -> tuple[str, str] | None:
    """The place and the values of the pixel there, if there is one."""
    if not (0 <= u < 1 and 0 <= v < 1):
        return None
    x, y = int(u * texture.width), int(v * texture.height)
    pixel = Texture(texture.stored[y : y + 1, x : x + 1])
    values = "  ".join(f"{name} {value:.3f}" for name, value in zip("RGBA", pixel.pixels.ravel(), strict=True))
    return f"x {x}, y {y}  \N{MIDDLE DOT}  #{pixel.rgba8.tobytes().hex()}", values


def uv_lines(mesh: Mesh, slot: str, texture: Texture) -> Array:
    """(n, 2, 2): the slot's edges where they lie on the picture, which spans 0 to 1. Of a dense mesh, only outlines."""
    in_slot = np.repeat([each.slot == slot for each in mesh.submeshes], [each.count for each in mesh.submeshes])
    if not in_slot.any():
        return np.zeros((0, 2, 2))
    uvs = mesh.uvs_for(texture)
    packed, welded = np.unique(np.ascontiguousarray(uvs + np.float32(0)).view(np.uint64).ravel(), return_inverse=True)
    starts = welded[mesh.triangles[in_slot]]
    ends = np.roll(starts, 1, axis=1)
    edges, uses = np.unique(np.minimum(starts, ends) * len(packed) + np.maximum(starts, ends), return_counts=True)
    if len(edges) > _MOST_LINES:
        edges = edges[uses == 1]
        edges = edges[:: 1 + len(edges) // _MOST_LINES]
    points = packed.view(np.float32).reshape(-1, 2)[np.stack(np.divmod(edges, len(packed)), axis=1)]
    matrix = np.reshape(texture.sampler.matrix, (2, 3))
    return np.asarray(points @ matrix[:, :2].T + matrix[:, 2])
