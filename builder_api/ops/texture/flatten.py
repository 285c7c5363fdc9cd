"""Layers and transparent borders as the plain maps that every engine reads."""

import math
from collections.abc import Mapping

import numpy as np
from msgspec import structs

from builder_api.core.arrays import Array
from builder_api.core.color import Color, to_linear
from builder_api.ops.texture.atlas import Atlas, atlas_of, uv_areas, uv_steps
from builder_api.ops.texture.patterns import solid
from builder_api.values.coating import lit_by, merged, with_maps
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.projection import with_corner_uvs
from builder_api.values.mesh_ops.rebuild import keep_triangles, slot_numbers
from builder_api.values.sampler import Sampler
from builder_api.values.texture import Texture
from builder_api.values.texture_ops.adjusting import with_slopes_turned
from builder_api.values.texture_ops.resampling import at_uvs

_SMALLEST, _LARGEST = 256, 4096


def flatten_layers(mesh: Mesh, materials: Mapping[str, Material]) -> tuple[Mesh, dict[str, Material]]:
    """The same look without either. Maps that lie differently are baked into one atlas, with new UVs if need be."""
    flat = dict(materials)
    for number, slot in enumerate(mesh.slots):
        material = materials[slot]
        samplers = {texture.sampler for texture in _textures(material)}
        if any(sampler.has_border for sampler in samplers) or (material.layers and len(samplers) > 1):
            mesh, material = _baked(mesh, slot_numbers(mesh) == number, material)
            samplers = {texture.sampler for texture in _textures(material)}
        for layer in material.layers:
            material = _laid(material, layer, next(iter(samplers), Sampler()))
        flat[slot] = structs.replace(material, layers=())
    return mesh, flat


def _laid(base: Material, layer: Material, sampler: Sampler) -> Material:
    def picture(material: Material) -> Texture:
        color: Texture | Color = lit_by(material.color, to_linear(material.tint).tolist())
        return structs.replace(color if isinstance(color, Texture) else solid(4, color), sampler=sampler)

    paint = picture(layer)
    share = paint.channel("alpha")
    if layer.alpha_mode in ("opaque", "cutout"):
        cutoff = layer.cutoff if layer.alpha_mode == "cutout" else 0
        share = share.levels(cutoff - 1e-4, cutoff)
    cover = structs.replace(paint, stored=paint.stored[..., : 3 if paint.stored.shape[2] > 2 else 1]).masked(share)
    return structs.replace(merged(base, layer, share), color=cover.over(picture(base)))


def _baked(mesh: Mesh, chosen: Array, material: Material) -> tuple[Mesh, Material]:
    """With every map of the chosen triangles redrawn in their first UV set."""
    textures = _textures(material)
    sources = {texture: mesh.uvs_for(texture)[mesh.triangles[chosen]] for texture in textures}
    old = new = mesh.uvs[mesh.triangles[chosen]]
    trial = atlas_of(old, _SMALLEST)
    is_shared = trial.doubled > 0 and any(texture.sampler.second_uvs for texture in textures)
    if old.min() < -1e-3 or old.max() > 1 + 1e-3 or is_shared or not trial.covered:
        unwrapped = keep_triangles(mesh, chosen).unwrap()
        corners = mesh.uvs[mesh.triangles]
        corners[chosen] = new = unwrapped.uvs[unwrapped.triangles]
        mesh = with_corner_uvs(mesh, corners, second=False)
    needed = max(_size_for(texture, uvs, new) for texture, uvs in sources.items())
    atlas = atlas_of(new, min(max(2 ** math.ceil(math.log2(max(needed, 1)) - 0.1), _SMALLEST), _LARGEST))
    sampler = Sampler("clamp", "clamp", nearest=all(texture.sampler.nearest for texture in textures))
    bumps = {it.normal for it in (material, *material.layers)}
    redrawn = {}
    for texture, uvs in sources.items():
        upright = (
            with_slopes_turned(texture, np.reshape(texture.sampler.matrix, (2, 3))[:, :2])
            if texture in bumps
            else texture
        )
        redrawn[texture] = Texture(at_uvs(upright, atlas.spread(uvs)), sampler)
        if texture in bumps and (new is not old or texture.sampler.second_uvs):
            redrawn[texture] = _turned(redrawn[texture], atlas, uvs, new)
    layers = tuple(with_maps(layer, redrawn.__getitem__) for layer in material.layers)
    return mesh, structs.replace(with_maps(material, redrawn.__getitem__), layers=layers)


def _textures(material: Material) -> set[Texture]:
    return {texture for it in (material, *material.layers) for texture in it.maps.values()}


def _size_for(texture: Texture, own: Array, new: Array) -> float:
    """The atlas that would keep all its detail, over the triangles on which it shows."""
    matrix = np.reshape(texture.sampler.matrix, (2, 3))
    placed = own @ matrix[:, :2].T + matrix[:, 2]
    shows = ((placed.max(axis=1) > 0) & (placed.min(axis=1) < 1)).all(axis=1) | (not texture.sampler.has_border)
    texels = uv_areas(placed[shows]).sum() * texture.width * texture.height
    return math.sqrt(texels / (uv_areas(new[shows]).sum() or math.inf))


def _turned(normals: Texture, atlas: Atlas, old: Array, new: Array) -> Texture:
    """A normal map's slopes are along the UVs, which now run another way."""
    ways = uv_steps(new) @ np.linalg.pinv(uv_steps(old)) * [[1, -1], [-1, 1]]  # green is up, and v is down
    ways = (ways / np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-20)).astype(np.float32)
    pixels = normals.rgba8[..., :3].reshape(-1, 3).copy()
    slopes = np.einsum("nij,nj->ni", ways[atlas.owners], pixels[:, :2] - np.float32(127.5))
    pixels[:, :2] = np.clip(slopes + 128, 0, 255)
    return Texture(pixels.reshape(atlas.size, atlas.size, 3), normals.sampler)
