"""Materials for a small picture, whose large maps would take longer to send and upload than it takes to draw."""

from collections.abc import Mapping

import numpy as np
from msgspec import structs

from builder_api.core.arrays import Array, sealed
from builder_api.render.camera import Camera
from builder_api.values.material import COLOR_MAPS, Material
from builder_api.values.mesh import Mesh
from builder_api.values.slots import materials_for
from builder_api.values.texture import Texture

_TEXELS_TO_A_PIXEL = 1.5
_WORTH_SHRINKING = 512  # pixels a side
_SOME_TRIANGLES = 64


def for_picture(
    mesh: Mesh, materials: Mapping[str, Material], size: tuple[int, int], camera: Camera
) -> tuple[Mesh, dict[str, Material]]:
    """No more than this picture of the rest pose can show."""
    side = float(np.ptp(mesh.bounds, axis=0).max()) * size[1] / (2 * camera.half_height)
    plain = structs.replace(mesh, skeleton=None, joints=None, weights=None, morphs=(), materials=(), creatures=())
    return plain, small_maps(mesh, materials, side)


def small_maps(mesh: Mesh, materials: Mapping[str, Material], side: float) -> dict[str, Material]:
    """For each slot in use, if the whole mesh spans about `side` pixels."""
    corners: dict[str, list[Array]] = {}
    first = 0
    for submesh in mesh.submeshes:
        step = 1 + submesh.count // _SOME_TRIANGLES
        corners.setdefault(submesh.slot, []).append(mesh.triangles[first : first + submesh.count : step].ravel())
        first += submesh.count
    shrunk: dict[tuple[Texture, int, bool], Texture] = {}

    def small(material: Material, vertices: Array) -> Material:
        maps = {}
        for name, texture in material.maps.items():
            if (step := _step(texture, mesh, vertices, side)) > 1:
                key = (texture, step, name in COLOR_MAPS)
                maps[name] = shrunk[key] = shrunk.get(key) or _shrunk(*key)
        layers = tuple(small(layer, vertices) for layer in material.layers)
        return structs.replace(material, layers=layers, **maps) if maps or layers else material

    return {slot: small(it, np.concatenate(corners[slot])) for slot, it in materials_for(mesh, materials).items()}


def _step(texture: Texture, mesh: Mesh, vertices: Array, side: float) -> int:
    """How many texels along each side can become one. A slot may use only a corner of its map."""
    sampler, size = texture.sampler, (texture.width, texture.height)
    if min(size) < _WORTH_SHRINKING or sampler.nearest or not len(vertices):
        return 1
    uvs = mesh.uvs2 if sampler.second_uvs and mesh.uvs2 is not None else mesh.uvs
    used = np.minimum(np.ptp(uvs[vertices] @ np.reshape(sampler.matrix, (2, 3))[:, :2].T, axis=0), 1) * size
    step = 1 << max(int(used.min() / (_TEXELS_TO_A_PIXEL * side + 1)).bit_length() - 1, 0)
    while size[0] % step or size[1] % step:
        step //= 2
    return 1 if step > 1 and texture.has_alpha else step


def _shrunk(texture: Texture, step: int, is_color: bool) -> Texture:
    """From four texels of each block. Colours are averaged as squares, which is close to linear light."""
    offsets = ((0, 0), (0, 1), (1, 0), (1, 1)) if step == 2 else np.array([(0, 1), (1, 3), (2, 0), (3, 2)]) * step // 4
    stored, (height, width, channels) = np.ascontiguousarray(texture.stored), texture.stored.shape
    texels = stored.view(f"V{channels * stored.itemsize}")  # a whole texel at a time is copied several times faster
    total = np.zeros((height // step, width // step, channels), np.float32)
    for row, column in offsets:
        values = texels[row::step, column::step].copy().view(stored.dtype).astype(np.float32)
        total += values * values if is_color else values
    mean = np.sqrt(total / 4) if is_color else total / 4
    return Texture(sealed((mean if stored.dtype.kind == "f" else mean + 0.5).astype(stored.dtype)), texture.sampler)
