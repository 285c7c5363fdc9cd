"""A weathered boulder."""

import math
import random

import numpy as np

import builder_api as b


class Params(b.Params):
    size = b.slider(1.2, 0.2, 4, group="Shape", help="From side to side, in metres")
    flatness = b.slider(0.25, 0, 0.7, group="Shape", help="From a boulder to a slab")
    facets = b.integer(18, 0, 30, group="Shape", help="Faces where it has split")
    triangles = b.integer(1500, 60, 5000, group="Shape", help="About as many as the mesh has")
    seed = b.seed(2, group="Shape", help="Picks the shape and the markings")
    color = b.color("#8b867e", label="Stone", group="Surface")
    moss = b.slider(0.55, 0, 1, group="Surface", help="It grows on top and at the foot")
    snow = b.slider(0, 0, 1, group="Surface", help="It settles on what faces up")


def randomize(roll: b.Roll) -> None:
    roll.bell(Params.size, 1.2, 0.25)
    roll.keep(Params.triangles)
    roll.color(Params.color, {"#8b867e": 3, "#5f6268": 2, "#b09878": 1, "#96604a": 1}, spread=0.15)
    snow = roll.between(Params.snow, 0.3, 0.9, chance=0.2)
    roll.between(Params.moss, 0, 0.2 if snow else 0.9)


def split(stone: b.Mesh, facets: int, seed: int) -> b.Mesh:
    """With slabs gone from its sides: each point sinks towards the middle until it is behind every face."""
    chance = random.Random(seed)
    faces = [(0.0, 0.0, 0.0)]
    for _ in range(facets):
        depth, up, turn = chance.uniform(0.34, 0.5), chance.uniform(-0.3, 1), chance.uniform(0, math.tau)
        out = math.sqrt(1 - up * up)
        faces.append((out * math.sin(turn) / depth, up / depth, out * math.cos(turn) / depth))
    beyond = (stone.positions @ np.array(faces).T).max(axis=1, keepdims=True)
    return b.Mesh.from_arrays(weathered(stone.positions / np.maximum(beyond, 1), seed), stone.triangles)


def weathered(points: np.ndarray, seed: int) -> np.ndarray:
    drift = np.stack([b.noise_at(points, 3, 3, seed + axis) - 0.5 for axis in range(3)], axis=1)
    return np.asarray(points + 0.07 * drift)


def shape(p: Params) -> b.Mesh:
    """About a metre wide, so that the same rock is painted alike however large it is."""
    stone = split(b.icosphere(0.6, 5).roughen(0.1, 1.2, 1, p.seed), p.facets, p.seed)
    bedded = b.Mesh.from_arrays(np.maximum(stone.positions, (-1, -0.14, -1)), stone.triangles)
    coarse = bedded.scale(1, 1 - p.flatness, 0.85).simplify(p.triangles / len(bedded.triangles))
    return coarse.shade(32).on_floor().unwrap()


def mesh(p: Params) -> b.Mesh:
    return shape(p).scale(p.size).named("rock")


def texture(p: Params) -> b.Material:
    # What changes slowly is painted by the shape. The grit is too fine to show a seam, so it is a flat picture.
    rock = shape(p)
    maps, grit = b.surface_maps(rock, 384), b.noise(768, 220, 2)
    blotches = maps.noise(4, seed=p.seed)
    strata = maps.noise((2, 16, 2), 4, seed=p.seed + 1)
    cracks = maps.noise(2.6, 3, p.seed, kind="ridged").levels(0.72, 0.92)
    relief = blotches * 0.35 + strata * 0.4 + grit * 0.22 - cracks * 0.25
    light = b.surface_maps(rock, 192).occlusion()
    shades = relief.ramp(
        {0.22: b.mix_colors(p.color, "#14110f", 0.6), 0.5: p.color, 0.75: b.mix_colors(p.color, "ivory", 0.4)}
    )
    lichen = maps.noise(22, 3, seed=2).levels(0.64, 0.7) * blotches.levels(0.45, 0.6)
    stone = b.Material(
        shades.mix("#c2bd96", lichen * 0.7), roughness=0.85, normal=relief.normal_map(0.009), occlusion=light
    )

    greens = grit.ramp({0.25: "#22330f", 0.55: "#435c1f", 0.8: "#6f8530"})
    moss = b.Material(greens, roughness=1, normal=grit.normal_map(0.004), occlusion=light)
    damp = maps.facing(within=10, beyond=110) + maps.height(0.15, 0) * 0.7
    damp *= maps.noise(3, seed=p.seed + 2).levels(0.2, 0.6)
    snow = b.Material("#eef3fa", roughness=0.55, normal=blotches.normal_map(0.004), occlusion=light)
    drifts = maps.facing(within=50 * p.snow, beyond=110 * p.snow) * min(3 * p.snow, 1)
    mossy = stone.mix(moss, damp * (1.3 * p.moss), relief=relief, softness=0.2)
    return mossy.mix(snow, drifts, relief=relief, softness=0.1) if p.snow else mossy


def description(p: Params) -> str:
    cover = "capped with snow" if p.snow > 0.3 else "green with moss" if p.moss > 0.3 else "worn bare"
    return f"A {'boulder' if p.size > 0.7 else 'stone'}, {cover}."
