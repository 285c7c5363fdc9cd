"""A weathered boulder."""

import math
import random

import numpy as np

import builder_api as b


class Params(b.Params):
    size = b.slider(1.2, 0.2, 4, group="Shape", help="From side to side, in metres")
    flatness = b.slider(0.25, 0, 0.7, group="Shape")
    facets = b.integer(18, 0, 30, group="Shape", help="Faces where it has split")
    triangles = b.integer(1500, 60, 5000, group="Shape")
    seed = b.seed(2, group="Shape")
    color = b.color("#8b867e", label="Stone", group="Surface")
    moss = b.slider(0.55, 0, 1, group="Surface")
    snow = b.slider(0, 0, 1, group="Surface")


def split(stone: b.Mesh, chance: random.Random) -> b.Mesh:
    """With a slab gone from one side."""
    slab = b.box(2, 1, 2).translate(y=0.5 + chance.uniform(0.34, 0.5))
    return stone - slab.rotate(x=math.degrees(math.acos(chance.uniform(-0.3, 1))), y=chance.uniform(0, 360))


def weathered(points: np.ndarray, seed: int) -> np.ndarray:
    drift = np.stack([b.noise_at(points, 3, 3, seed + axis) - 0.5 for axis in range(3)], axis=1)
    return np.asarray(points + 0.07 * drift)


def mesh(p: Params) -> b.Mesh:
    chance, stone = random.Random(p.seed), b.icosphere(0.6, 2).roughen(0.1, 1.2, 1, p.seed)
    for _ in range(p.facets):
        stone = split(stone, chance)
    stone = stone.sliced(16, "x").sliced(16, "y").sliced(16, "z").deform(lambda points: weathered(points, p.seed))
    bedded = stone.scale(1, 1 - p.flatness, 0.85) - b.box(2, 1, 2).translate(y=-0.5 - 0.14 * (1 - p.flatness))
    return (
        bedded.simplify(min(p.triangles / len(bedded.triangles), 1))
        .shade(32)
        .on_floor()
        .unwrap()
        .scale(p.size)
        .named("rock")
    )


def texture(p: Params) -> b.Material:
    # Painted at one size, so that the same rock looks alike however large it is.
    maps = b.surface_maps(mesh(p).scale(1 / p.size))
    blotches, grit = maps.noise(4, seed=p.seed), maps.noise(110, 2)
    strata = maps.noise((2, 16, 2), 4, seed=p.seed + 1)
    cracks = maps.noise(2.6, 3, p.seed, kind="ridged").levels(0.72, 0.92)
    relief = blotches * 0.35 + strata * 0.4 + grit * 0.22 - cracks * 0.25
    light = maps.occlusion()
    shades = relief.ramp(
        {0.22: b.mix_colors(p.color, "#14110f", 0.6), 0.5: p.color, 0.75: b.mix_colors(p.color, "ivory", 0.4)}
    )
    lichen = maps.noise(22, 3, seed=2).levels(0.64, 0.7) * blotches.levels(0.45, 0.6)
    stone = b.Material(
        shades.mix("#c2bd96", lichen * 0.7), roughness=0.85, normal=relief.normal_map(0.009), occlusion=light
    )

    moss = b.Material(
        grit.ramp({0.25: "#22330f", 0.55: "#435c1f", 0.8: "#6f8530"}), roughness=1, normal=grit.normal_map(0.004)
    )
    damp = maps.facing(within=10, beyond=110) + maps.height(0.15, 0) * 0.7
    damp *= maps.noise(3, seed=p.seed + 2).levels(0.2, 0.6)
    snow = b.Material("#eef3fa", roughness=0.55, normal=blotches.normal_map(0.004))
    drifts = maps.facing(within=50 * p.snow, beyond=110 * p.snow) * min(3 * p.snow, 1)
    return stone.mix(moss, damp * (1.3 * p.moss), relief=relief, softness=0.2).mix(
        snow, drifts, relief=relief, softness=0.1
    )


def description(p: Params) -> str:
    cover = "capped with snow" if p.snow > 0.3 else "green with moss" if p.moss > 0.3 else "worn bare"
    return f"A {'boulder' if p.size > 0.7 else 'stone'}, {cover}."
