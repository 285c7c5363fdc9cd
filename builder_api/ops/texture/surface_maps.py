"""Painting in 3D: pictures in a mesh's UV space that are made from its shape, and so cross its seams unbroken."""

import warnings
from collections.abc import Callable

import numpy as np
from msgspec import Struct, structs
from numpy.typing import ArrayLike

from builder_api.core.arguments import Vector, instance, number, vector
from builder_api.core.arrays import Array, cross, sealed, to_array, unit
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.kernels import baking, drawing, weld
from builder_api.kernels.polygons import across
from builder_api.kernels.threads import in_parallel
from builder_api.ops.texture.atlas import Atlas, atlas_of
from builder_api.values import geometry
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.rebuild import places_of
from builder_api.values.mesh_ops.selection import triangles_in
from builder_api.values.noise import NoiseKind, noise_in_space
from builder_api.values.sampler import Sampler
from builder_api.values.texture import Texture
from builder_api.values.texture_ops.mixing import mixture
from builder_api.values.texture_ops.paint import Paint, is_fine, painted
from builder_api.values.texture_ops.resampling import at_uvs, pixel_size

_OCCLUSION_SIZE, _OCCLUSION_AXES = 384, 64


class SurfaceMaps(Struct, frozen=True):
    """A mesh's surface, texel by texel. Make one with `b.surface_maps`. Places and lengths are in metres."""

    mesh: Mesh
    size: int
    second: bool = False

    @property
    def positions(self) -> Array:
        """(size, size, 3) float32: the point that each texel shows."""
        return _spread(self, "positions")

    @property
    def normals(self) -> Array:
        """(size, size, 3) float32, of length 1."""
        return _spread(self, "normals")

    @memoised
    def position_map(self) -> Texture:
        """X, Y and Z as red, green and blue, from 0 to 1 across the mesh's bounds."""
        low, high = np.array(self.mesh.bounds, np.float32)[:, :, None]
        return _paint(self, lambda at: (at - low) / np.maximum(high - low, 1e-9), self.positions, fine=True)

    @memoised
    def normal_map(self) -> Texture:
        """The way that the surface faces, in the mesh's own axes, as colours. It is no map for `Material.normal`."""
        return _paint(self, lambda facing: 0.5 + facing / 2, self.normals, fine=True)

    @memoised
    def noise(
        self, scale: float | Vector = 4, octaves: int = 5, seed: int = 0, *, kind: NoiseKind = "fractal"
    ) -> Texture:
        """Solid noise, as `b.noise_at` gives: `maps.noise((40, 2, 40))` is a grain that runs upward."""
        shades = noise_in_space(self.positions.reshape(-1, 3), scale, octaves, seed, kind)
        return _texture(self, shades.reshape(self.size, self.size, 1))

    @memoised
    def gradient(self, start: Vector, end: Vector) -> Texture:
        """From black at one point to white at another: `maps.gradient(back, belly)`."""
        origin, step = _column(start, "start"), _column(end, "end") - _column(start, "start")
        rate = step / max(float((step * step).sum()), 1e-20)
        return _paint(self, lambda at: _dot(at - origin, rate), self.positions)

    def height(self, low: float, high: float) -> Texture:
        """From black at one height to white at another: `maps.height(1.5, 1.8)` is a snow line."""
        return self.gradient((0, number(low, "low"), 0), (0, number(high, "high"), 0))

    @memoised
    def spot(self, at: Vector, radius: float, softness: float = 0.5) -> Texture:
        """White within `radius` of a point, fading over the outer share `softness`: `maps.spot(wound, 0.1)`."""
        middle, radius = _column(at, "at"), number(radius, "radius", 0)
        fade = max(number(softness, "softness", 0, 1) * radius, 1e-9)
        return _paint(self, lambda at: (radius - np.sqrt(_dot(at - middle, at - middle))) / fade, self.positions)

    @memoised
    def facing(self, direction: Vector = (0, 1, 0), within: float = 30, beyond: float = 60) -> Texture:
        """White where the surface faces `within` so many degrees of a direction, and black `beyond`: dust, or moss."""
        way, beyond = unit(_column(direction, "direction").T).T, number(beyond, "beyond", 0, 180)
        fade = beyond - number(within, "within", 0, 180) or 1e-6
        return _paint(self, lambda to: (beyond - np.degrees(np.arccos(_dot(to, way).clip(-1, 1)))) / fade, self.normals)

    def slope(self, low: float = 30, high: float = 50) -> Texture:
        """From black where the surface is `low` degrees from level, to white at `high`: cliffs."""
        return 1 - self.facing((0, 1, 0), low, high)

    @memoised
    def mask(self, *names: str) -> Texture:
        """White on the submeshes that `mesh.pick` would give: `maps.mask("blade")`."""
        chosen = triangles_in(self.mesh, names).astype(np.float32)
        return _texture(self, chosen[_atlas(self).owners].reshape(self.size, self.size, 1))

    @memoised
    def from_vertices(self, greys: ArrayLike) -> Texture:
        """A grey from 0 to 1 for each vertex, blended between them: `maps.from_vertices(mesh.weights[:, 0])`."""
        shades = to_array(greys, "greys", (len(self.mesh.positions),)).clip(0, 1)
        return _texture(self, sealed(_atlas(self).spread(shades[self.mesh.triangles][:, :, None]).clip(0, 1)))

    @memoised
    def occlusion(self, distance: float | None = None) -> Texture:
        """Dark where the mesh shuts out the light around it, within `distance`: by default, a third of its size."""
        low, high = np.array(self.mesh.bounds, np.float32)
        middle, radius = (low + high) / 2, float(np.linalg.norm(high - low)) / 2 or 1.0
        reach = min(number((high - low).max() / 3 if distance is None else distance, "distance", 0) / radius, 2)
        coarse = structs.replace(self, size=min(self.size, _OCCLUSION_SIZE))
        points = (self.mesh.positions - middle) / radius
        heights, turns = (np.arange(_OCCLUSION_AXES) + 0.5) / _OCCLUSION_AXES, np.arange(_OCCLUSION_AXES) * 2.399963
        axes = np.stack([np.sqrt(1 - heights**2) * np.cos(turns), heights, np.sqrt(1 - heights**2) * np.sin(turns)], 1)
        frames = np.stack([*across(axes), axes], axis=1)
        # Each texel of a 2x2 block looks along a quarter of the axes, and then shares with its neighbours.
        sources = _atlas(coarse).sources
        rows, columns = np.divmod(own := np.flatnonzero(sources == np.arange(len(sources))), coarse.size)
        quarters = [own[rows % 2 * 2 + columns % 2 == quarter] for quarter in range(4)]

        def trace(start: int, stop: int) -> None:
            for quarter in range(start, stop):
                places, normals = (it.reshape(-1, 3).take(quarters[quarter], 0) for it in surface)
                seen = baking.openness(
                    points, self.mesh.triangles, (places - middle) / radius, normals, frames[quarter::4], reach
                )
                light[quarters[quarter]] = seen

        light, surface = np.zeros((len(sources), 2), np.float32), (coarse.positions, coarse.normals)
        in_parallel(trace, 4, len(sources))
        sums = np.pad(light.reshape(coarse.size, coarse.size, 2), ((1, 1), (1, 1), (0, 0)))
        sums = sums[:-2] + 2 * sums[1:-1] + sums[2:]
        arrived, whole = (sums[:, :-2] + 2 * sums[:, 1:-1] + sums[:, 2:]).reshape(-1, 2).take(sources, 0).T
        return _texture(self, (arrived / np.maximum(whole, 1)).reshape(coarse.size, coarse.size, 1)).resized(self.size)

    @memoised
    def edges(self, width: float = 0.01, angle: float = 30) -> Texture:
        """White on outward edges that turn more than `angle` degrees, fading over `width`: where things wear."""
        mesh, width = self.mesh, number(width, "width", 1e-9)
        places, firsts = places_of(mesh)
        twins, facing = (
            weld.twins(places[mesh.triangles], len(firsts)),
            geometry.face_normals(mesh.positions, mesh.triangles),
        )
        starts = np.flatnonzero(twins >= 0)
        ends, own, other = weld.all_following(len(twins))[starts], facing[starts // 3], facing[twins[starts] // 3]
        points, uvs = mesh.positions[mesh.triangles.ravel()], _corner_uvs(self)
        is_outward = np.einsum("ij,ij->i", cross(own, other), points[ends] - points[starts]) > 0
        turns = np.degrees(np.arccos(np.einsum("ij,ij->i", own, other).clip(-1, 1)))
        areas = geometry.face_areas(mesh.positions, mesh.triangles)
        lengths = np.linalg.norm(points[ends] - points[starts], axis=1)
        strips = (areas[starts // 3] + areas[twins[starts] // 3]) / np.maximum(lengths, 1e-30)
        # A rounded edge is many narrow strips, which turn that far together.
        together = turns * np.clip(2 * width / np.maximum(strips, 1e-30), 1, 8)
        kept = is_outward & (together > number(angle, "angle", 0, 180))
        starts, ends, texels = starts[kept], ends[kept], uvs.reshape(-1, 2) * self.size
        distances = np.full((self.size, self.size), width, np.float32)
        rows = np.column_stack([points[starts], points[ends], texels[starts], texels[ends]])
        drawing.edge_distances(distances, self.positions, rows)
        padded = distances.take(_atlas(self).sources).reshape(self.size, self.size, 1)
        return _paint(self, lambda distance: 1 - distance / width, padded)

    @memoised
    def project(self, texture: Texture, size: float = 1) -> Texture:
        """A tiling picture cast on from all six sides, blended between them, repeating every `size` metres."""
        texture, at = instance(texture, Texture, "texture"), self.positions / np.float32(number(size, "size", 1e-9))
        (x, y, z), (east, up, south) = at.transpose(2, 0, 1), np.copysign(1, self.normals).transpose(2, 0, 1)
        views = [at_uvs(texture, np.stack(uvs, axis=2)) for uvs in ((-east * z, -y), (x, up * z), (south * x, -y))]

        def formula(facing: Paint, side: Paint, top: Paint, front: Paint) -> Paint:
            x, y, z = np.square(np.square(facing.color))[:, None] + 1e-9
            return mixture(mixture(side, top, Paint(y / (x + y))), front, Paint(z / (x + y + z)))

        return _texture(self, painted(formula, self.normals, *views, fine=is_fine(texture.stored)))

    @memoised
    def decal(self, texture: Texture, at: Vector, size: float, direction: Vector = (0, 0, 1)) -> Texture:
        """A picture `size` metres wide, cast onto what is near a point and faces `direction`. The rest is clear."""
        texture, size = instance(texture, Texture, "texture"), number(size, "size", 1e-9)
        way = unit(_column(direction, "direction").T)
        right, up = across(way)
        seen = (self.positions - _column(at, "at").T) @ np.concatenate(
            [right, -up * texture.width / texture.height, way]
        ).T
        picture = at_uvs(texture.mapped(address="border", nearest=texture.sampler.nearest), seen[..., :2] / size + 0.5)
        near = _paint(self, lambda depth: 4 - np.abs(depth) * (8 / size), seen[..., 2:])
        return _texture(self, picture).masked(near * self.facing(direction, 70, 88))

    def check(self) -> None:
        """Raise if these are not usable maps."""
        instance(self.mesh, Mesh, "mesh").check()
        if type(self.size) is not int or not pixel_size(self.size) or not len(self.mesh.triangles):
            raise ScriptError("surface_maps needs a mesh with triangles, and one number for its size.")


def surface_maps(mesh: Mesh, size: int = 1024, *, second: bool = False) -> SurfaceMaps:
    """A mesh's surface, to paint by its shape: `maps = b.surface_maps(mesh(p))`. The mesh should be unwrapped.

    Each picture that it gives is padded around the charts, so that no seam shows. `second` uses the second UV set.
    """
    maps = SurfaceMaps(instance(mesh, Mesh, "mesh"), pixel_size((size, size))[0], bool(second))
    atlas = _atlas(maps)
    if atlas.owners[0] < 0:
        raise ScriptError("The mesh has no UVs to paint on. Call unwrap() on it in the mesh part.")
    if atlas.doubled > atlas.covered / 20:
        warnings.warn(
            "The mesh's UVs overlap, so some of it shows the paint of another place. Use unwrap().", stacklevel=2
        )
    return maps


def _corner_uvs(maps: SurfaceMaps) -> Array:
    if (uvs := maps.mesh.uvs2 if maps.second else maps.mesh.uvs) is None:
        raise ScriptError("The mesh has no second UV set. Make one with unwrap(second=True).")
    return np.take(uvs, maps.mesh.triangles, axis=0)


@memoised
def _atlas(maps: SurfaceMaps) -> Atlas:
    return atlas_of(_corner_uvs(maps), maps.size)


@memoised
def _spread(maps: SurfaceMaps, name: str) -> Array:
    return _atlas(maps).spread(getattr(maps.mesh, name)[maps.mesh.triangles], as_unit=name == "normals")


def _texture(maps: SurfaceMaps, stored: Array) -> Texture:
    return Texture(stored, Sampler(second_uvs=maps.second))


def _paint(maps: SurfaceMaps, shade: Callable[[Array], Array], values: Array, *, fine: bool = False) -> Texture:
    return _texture(maps, painted(lambda it: Paint(shade(it.color)), values, fine=fine))


def _column(value: Vector, name: str) -> Array:
    return np.array(vector(value, name), np.float32)[:, None]


def _dot(planes: Array, others: Array) -> Array:
    return np.asarray((planes * others).sum(axis=0, keepdims=True))
