"""A wolf's colours. What a slider changes comes last, so that all before it is remembered."""

import math
import random

import builder_api as b
from lib import canine_pelt
from lib.canine_body import on_head
from lib.canine_head import Face
from lib.fields import Point

# Where claws strike, how long the marks are, and how steep in degrees. The first open first.
_BLOWS: list[tuple[Point, float, float]] = [
    ((0.14, 0.615, 0.06), 0.3, 35),
    ((-0.14, 0.615, 0.06), 0.28, -30),
    ((-0.15, 0.56, -0.33), 0.18, 40),
    ((0.15, 0.56, -0.33), 0.18, -35),
    ((0.1, 0.29, 0.26), 0.15, 35),
    (on_head(0.04, 0.002, 0.085), 0.1, -50),
]


def pelt(skin: b.Mesh, face: Face, color: b.Color, *, wounds: float, is_undead: bool) -> b.Material:
    """For the hide, and for the locks that stand on it."""
    maps = b.surface_maps(skin, 1024)
    upright = maps.from_vertices(canine_pelt.hanging(skin.positions, skin.normals))
    hairs = maps.noise((210, 210, 17), 2).mix(maps.noise((210, 20, 210), 2), upright)
    shades = maps.from_vertices(canine_pelt.tones(skin, face)).mix(hairs, 0.3)
    if is_undead:
        color = b.mix_colors(color, "#5f6a58", 0.62)
    dark, pale = b.mix_colors(color, "#0c1220", 0.74), b.mix_colors(color, "#b9bfa8" if is_undead else "white", 0.92)
    painted = shades.ramp({0.16: "#0b0b10", 0.31: dark, 0.59: color, 0.89: pale})
    if is_undead:
        painted = _decay(maps).over(painted)
    if wounds:
        edge = 0.9 - 0.54 * wounds**0.5
        blood = {0.48 * edge: "#5a0e0e00", 0.8 * edge: "#661012c0", edge: "#a8161a", min(edge + 0.28, 1): "#30040a"}
        painted = b.blob_mask(maps, _gashes()).mix(hairs, 0.22).ramp(blood).over(painted)
    return b.Material(painted, roughness=0.85, specular=0.3, double_sided=True)


def _decay(maps: b.SurfaceMaps) -> b.Texture:
    points, ragged = maps.mesh.positions, maps.noise(70, 1)
    flesh = {0.3: "#3a3d2c00", 0.4: "#33301f", 0.46: "#857a74", 0.56: "#4d2f33", 0.72: "#12070a"}
    bone = {0.36: "#2a141600", 0.46: "#2a1416", 0.54: "#8f8462", 0.72: "#c4ba96", 0.9: "#e6dfc2"}
    rot = maps.from_vertices(canine_pelt.rot(points)).mix(ragged, 0.3).ramp(flesh)
    return maps.from_vertices(canine_pelt.skull(points)).mix(ragged, 0.24).ramp(bone).over(rot)


def _gashes() -> list[b.Blob]:
    """Three to a blow. Each is thin and long, and deep enough to cross the skin."""
    gashes, chance = [], random.Random(5)
    for number, ((x, y, z), length, slope) in enumerate(_BLOWS):
        for claw in (-1, 0, 1):
            across, along = 0.19 * length * claw, length * chance.uniform(-0.1, 0.1)
            cos, sin = math.cos(math.radians(slope)), math.sin(math.radians(slope))
            at = x, y + across * cos - along * sin, z + across * sin + along * cos
            radii = 0.24 * length, length * chance.uniform(0.032, 0.048), length * chance.uniform(0.26, 0.42)
            gashes.append(b.ellipsoid(at, radii, (slope + 7 * claw, 0, 0), strength=0.6 - 0.035 * number))
    return gashes


def eye(color: b.Color, *, is_undead: bool) -> b.Material:
    rim, light = b.mix_colors(color, "black", 0.75), b.mix_colors(color, "white", 0.35)
    pupil = "white" if is_undead else "black"
    iris = b.radial_gradient(64).ramp({0.05: rim, 0.3: color, 0.6: light, 0.68: pupil})
    return b.Material(iris, roughness=0.15, emissive=iris, glow=2.5 if is_undead else 0.55)
