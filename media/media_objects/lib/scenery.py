"""Plants and props of few triangles, for scattering. Each is about a metre high."""

import math
import random

import numpy as np

import builder_api as b


def lit_from_above(thing: b.Mesh, darkest: float = 0.55) -> b.Mesh:
    """With vertex colours that darken toward its foot, in place of the shadow that it would cast on itself."""
    heights = thing.positions[:, 1:2]
    shares = (heights - heights.min()) / np.ptp(heights)
    return thing.with_colors((darkest + (1 - darkest) * shares) * np.ones(3))


def trunk(radius: float, height: float) -> b.Mesh:
    return b.lathe([(1.4 * radius, -0.1), (0.7 * radius, height)], 4, sharp=180).slot("bark")


def pine(sides: int = 6, tiers: int = 3, jagged: float = 0) -> b.Mesh:
    """With `jagged`, every other corner of each tier is drawn in by that share."""
    boughs, notches = [], jagged * (np.arange(sides) % 2)
    for tier in range(tiers):
        radius, foot = 0.29 * (1 - 0.68 * tier / tiers), 0.14 + 0.68 * tier / tiers
        turns, reach = (np.arange(sides) + 0.7 * tier) * math.tau / sides, radius * (1 - notches)
        hem = np.column_stack([reach * np.sin(turns), foot + 0.6 * radius * notches, reach * np.cos(turns)])
        fan = [(corner, (corner + 1) % sides, sides) for corner in range(sides)]
        skirt = b.Mesh.from_arrays(np.vstack([hem, (0, foot + 0.2 + 0.7 / tiers, 0)]), fan)
        skirt = skirt.shade(0) if jagged else skirt
        boughs.append(lit_from_above(skirt, 0.72 + 0.2 * tier / tiers))
    return b.combine([trunk(0.04, 0.25), b.combine(boughs).slot("needles")]).named("pines")


def puffs(places: list[tuple[float, float, float, float]], levels: int = 0) -> b.Mesh:
    """A cloud of leaves, from (x, y, z, radius)."""
    balls = [b.icosphere(radius, levels).rotate(90 * x, 200 * z).translate(x, y, z) for x, y, z, radius in places]
    return lit_from_above(b.combine(balls)).slot("leaves")


def broadleaf() -> b.Mesh:
    crown = puffs([(0, 0.72, 0, 0.32), (0.2, 0.52, 0.08, 0.26), (-0.17, 0.5, -0.1, 0.27)])
    return b.combine([trunk(0.05, 0.45), crown]).named("trees")


def bush() -> b.Mesh:
    core = puffs([(0, 0.4, 0, 0.5), (0.45, 0.22, 0.15, 0.36), (-0.3, 0.2, 0.35, 0.33)], 1)
    return lit_from_above(b.combine([core, blade(0.3, 0.2, 45, 35).scatter(core, 170).slot("leaves")])).named("bushes")


def blade(length: float, width: float, lean: float, droop: float) -> b.Mesh:
    """A pointed leaf that leaves the origin `lean` degrees from upright, and curls toward +X."""
    knee = (0.55 * length * math.sin(math.radians(lean)), 0.55 * length * math.cos(math.radians(lean)))
    onward = math.radians(lean + droop)
    tip = (knee[0] + 0.5 * length * math.sin(onward), knee[1] + 0.5 * length * math.cos(onward), 0)
    points = [(0, 0, 0), (*knee, -width / 2), tip, (*knee, width / 2)]
    leaf = b.Mesh.from_arrays(points, [(0, 3, 1), (1, 3, 2)], normals=[(0, 1, 0)] * 4)
    # Both sides face up, so that it takes the light as the ground does.
    back = b.Mesh.from_arrays(points, [(0, 1, 3), (1, 2, 3)], normals=[(0, 1, 0)] * 4)
    return b.combine([leaf, back])


def palm() -> b.Mesh:
    stem = b.tube([(0, -0.1, 0), (0.1, 0.35, 0), (0.15, 0.7, 0), (0.15, 0.95, 0)], [0.04, 0.022], 4, caps=False)
    fronds = b.combine([blade(0.5, 0.15, 70, 60).ring(6), blade(0.42, 0.13, 40, 55).ring(4).rotate(y=25)])
    crown = lit_from_above(fronds, 0.75).translate(0.15, 0.94).slot("fronds")
    return b.combine([stem.slot("bark"), crown]).named("palms")


def tuft(blades: int = 6) -> b.Mesh:
    chance = random.Random(blades)
    leaves = [blade(chance.uniform(0.7, 1.1), 0.17, chance.uniform(8, 30), 28) for _ in range(blades)]
    bunch = b.combine([leaf.translate(0.08).rotate(y=137 * i) for i, leaf in enumerate(leaves)])
    return lit_from_above(bunch, 0.7).slot("grass").named("grass")


def flower(slot: str) -> b.Mesh:
    petals = blade(0.3, 0.2, 68, 14).ring(6).slot(slot)
    head = b.combine([petals, b.icosphere(0.085, 0).translate(y=0.04).with_colors("#ffc629").slot("painted")])
    stalk = b.combine([b.lathe([(0.03, 0), (0.02, 0.9)], 3), blade(0.5, 0.16, 35, 30).ring(2)]).slot("grass")
    return b.combine([stalk, head.rotate(x=18).translate(y=0.9)]).named("flowers")


def toadstool() -> b.Mesh:
    stem = b.lathe([(0.2, -0.1), (0.13, 0.6)], 7).with_colors("#f3e7cf")
    cap = b.lathe([(0, 0.55), (0.5, 0.52), (0.43, 0.76), (0.24, 0.92), (0, 0.97)], 10).with_colors("#d9382b")
    dot = b.icosphere(0.07, 0).with_colors("white")
    dots = [dot.translate(y=0.74).ring(5, 0.41), dot.translate(y=0.9).ring(3, 0.19)]
    return b.combine([stem, cap, *dots]).slot("painted").named("toadstools")


def boulder(levels: int = 0, seed: int = 0) -> b.Mesh:
    lump = b.icosphere(0.6, levels).roughen(0.28, 1.4, 1, seed).scale(1.15, 0.8, 0.9).shade(0).translate(y=0.18)
    return lit_from_above(lump, 0.6).slot("stone").named("stones")


def mottled(color: b.Color, dark: b.Color, light: b.Color, grey: b.Texture, amount: float = 0.3) -> b.Texture:
    """A colour, turned toward `dark` and `light` by a grey picture."""
    return grey.ramp({0.25: b.mix_colors(color, dark, amount), 0.5: color, 0.75: b.mix_colors(color, light, amount)})
