"""Noise, layers, unwrapping and simplifying, each beside the best peer."""

from collections.abc import Iterator

import fast_simplification
import numpy as np
import xatlas
from PIL import Image
from pyfastnoiselite import pyfastnoiselite as fast_noise

import builder_api as b
from benchmarks.contest import Contest
from builder_api.ops.texture.atlas import uv_areas


def contests() -> Iterator[Contest]:
    yield from _noise()
    yield _layers()
    knot = b.tube([_on_knot(t) for t in np.linspace(0, 2 * np.pi, 250, endpoint=False)], 0.35, 20, closed=True)
    yield _unwrap("rock", b.sphere(1, 100, 51).roughen(0.3, 1.5))
    yield _unwrap("knot", knot)
    yield _simplify("rock", b.sphere(1, 206, 103).roughen(0.3, 1.5))
    yield _simplify("ground", b.height_field(b.noise(512), 10, 10, 2))


def _noise() -> Iterator[Contest]:
    def peer(octaves: int) -> fast_noise.FastNoiseLite:
        made = fast_noise.FastNoiseLite(0)
        made.noise_type, made.frequency = fast_noise.NoiseType.NoiseType_Perlin, 8
        if octaves > 1:
            made.fractal_type, made.fractal_octaves = fast_noise.FractalType.FractalType_FBm, octaves
        return made

    five, one = peer(5), peer(1)
    grid = (np.mgrid[:1024, :1024].reshape(2, -1) / 1024).astype(np.float32)
    yield Contest(
        "noise, 1024², 5 octaves", "FastNoiseLite", 10, lambda: b.noise(1024), lambda: five.gen_from_coords(grid)
    )
    points = np.random.default_rng(0).random((1_000_000, 3), np.float32)
    planes = np.ascontiguousarray(points.T)
    name = "3D noise, 1M points"
    yield Contest(
        f"{name}, 5 octaves", "FastNoiseLite", 5, lambda: b.noise_at(points, 8), lambda: five.gen_from_coords(planes)
    )
    yield Contest(
        f"{name}, 1 octave", "FastNoiseLite", 5, lambda: b.noise_at(points, 8, 1), lambda: one.gen_from_coords(planes)
    )


def _layers() -> Contest:
    layers = np.random.default_rng(0).integers(0, 256, (3, 2048, 2048, 4), np.uint8)
    skin, tattoo, shirt = map(b.Texture.from_pixels, layers)
    first, second, third = map(Image.fromarray, layers)
    return Contest(
        "three layers, 2048²",
        "Pillow",
        4,
        lambda: shirt.over(tattoo.over(skin)),
        lambda: Image.alpha_composite(Image.alpha_composite(first, second), third),
    )


def _unwrap(name: str, mesh: b.Mesh) -> Contest:
    def shortfall() -> str:
        flat = mesh.unwrap()
        used = uv_areas(flat.uvs[flat.triangles]).sum()
        return "" if used >= 0.5 else f"it uses only {used:.0%} of the atlas"

    points, triangles = _welded(mesh)
    title = f"unwrap, {name}, {len(triangles):,} triangles"
    return Contest(title, "xatlas", 50, mesh.unwrap, lambda: xatlas.parametrize(points, triangles), shortfall)


def _simplify(name: str, mesh: b.Mesh) -> Contest:
    def shortfall() -> str:
        kept = len(mesh.simplify(0.1).triangles) / len(mesh.triangles)
        return "" if kept < 0.101 else f"it keeps {kept:.1%} of the triangles"

    points, triangles = _welded(mesh)
    title = f"simplify to a tenth, {name}, {len(triangles):,} triangles"
    peer = fast_simplification.simplify
    return Contest(
        title, "fast-simplification", 2, lambda: mesh.simplify(0.1), lambda: peer(points, triangles, 0.9), shortfall
    )


def _welded(mesh: b.Mesh) -> tuple[np.ndarray, np.ndarray]:
    """The peers get the surface with its seams closed, which they need and which Mobs must work out for itself."""
    points, places = np.unique(mesh.positions, axis=0, return_inverse=True)
    return points, places.ravel()[mesh.triangles].astype(np.uint32)


def _on_knot(t: float) -> tuple[float, float, float]:
    return np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)
