"""A dandelion, from seedling to seed."""

import math
import random

import numpy as np

import builder_api as b
from lib import botany

LEAVES, SEEDS = 17, 150
HEAD, CLOCK = 0.034, 0.036  # radii, in metres


class Params(b.Params):
    growth = b.slider(1, 0, 1, help="From a seedling, through buds, to full flower")
    autumn = b.slider(0.3, 0, 1, help="The flowers go to seed one by one, and the leaves redden")
    illness = b.slider(0, 0, 1, help="It wilts, and its leaves spot")
    stalks = b.integer(6, 0, 9, help="Each bears one flower")
    seed = b.seed(4)
    petals = b.color("#ffd014", when=stalks > 0)


def randomize(roll: b.Roll) -> None:
    growth = roll.bell(Params.growth, 0.9, 0.25)
    roll.between(Params.autumn, 0, growth**2)
    roll.between(Params.illness, 0.3, 0.9, chance=0.15)
    roll.color(Params.petals, ["#ffd014"])


def ramp(value: float, start: float, end: float) -> float:
    return min(max((value - start) / (end - start), 0), 1)


def flower(opened: float) -> b.Mesh:
    """Ray florets in a green cup: a bud at 0."""
    inward = np.linspace(0, 1, 150)
    lengths = HEAD * (1 - 0.62 * inward**1.1) * (0.55 + 0.45 * opened) * (1 + 0.07 * np.sin(inward * 900))
    rises = 104 + opened * (80 * inward - 96)
    florets = botany.rosette(lengths, rises - 12 * (1 - opened), 26, 0.15, rows=3, fold=0.25)
    return florets.translate(y=0.007).named("flowers").slot("petals")


def bracts(opened: float) -> b.Mesh:
    height = 0.018 - 0.0105 * opened
    cup = b.lathe(b.curve([(0.002, -0.002), (0.0065, 0.002), (0.0068, 0.55 * height), (0.003, height)], 3), 10)
    collar = botany.rosette(np.full(11, 0.014), np.full(11, 50.0), 95, 0.2, rows=4, fold=0.2).flip().scale(1, -1, 1)
    return b.combine([cup, collar.translate(y=0.001)]).named("bracts").slot("green")


def clock(opened: float) -> b.Mesh:
    """A ball of parachutes, each a shallow funnel on a hair."""
    out = botany.over_a_ball(SEEDS, 0.8 - 1.7 * opened)
    east = np.cross(out, (0, 1, 0))
    east /= np.linalg.norm(east, axis=1, keepdims=True)
    north = np.cross(out, east)
    radius, span = CLOCK * (0.6 + 0.4 * opened), np.array([-1, 0, 1])
    across, along = (it[None, :, :, None] for it in np.meshgrid(span, span))
    reach = 0.86 + 0.07 * (across**2 + along**2)
    tufts = radius * (reach * out[:, None, None] + 0.27 * (across * east[:, None, None] + along * north[:, None, None]))
    lit = np.broadcast_to((out + np.array([0, 0.8, 0]))[:, None, None], tufts.shape)
    steps, widths = np.array([0.1, 0.24, 0.36, 0.86])[:, None, None], np.array([0.01, 0.03, 0.004, 0.003])
    hairs = radius * (steps * out[:, None, None] + np.outer(widths, (-1, 1))[..., None] * east[:, None, None])
    pieces = [botany.sheets(hairs).slot("seeds"), b.icosphere(0.005, 1).slot("seeds")]
    return b.combine([*pieces, botany.sheets(tufts, lit).slot("down")]).translate(y=0.007).named("clocks")


def stalk(p: Params, number: int) -> list[b.Mesh]:
    """Each is younger than the one before, so one plant shows several stages."""
    chance = random.Random(p.seed * 100 + number)
    youth = number / max(p.stalks - 1, 4)
    risen, opened = ramp(p.growth, 0.15 + 0.4 * youth, 0.6 + 0.45 * youth), ramp(p.growth - 0.42 * youth**3, 0.55, 0.8)
    if not risen:
        return []
    seeded = ramp(p.autumn * opened * ramp(p.growth, 0.8, 0.95), 0.02 + 0.75 * youth, 0.14 + 0.75 * youth)
    length = risen * (0.265 - 0.13 * youth + chance.uniform(-0.015, 0.015))
    along = np.linspace(0, 1, 13)
    bow = chance.uniform(24, 36) + 16 * youth
    lean = np.radians(bow * (1 - 0.6 * np.sin(2.6 * along)) + p.illness * chance.uniform(80, 125) * along**3)
    path = (np.cumsum(np.stack([0 * lean, np.cos(lean), np.sin(lean)], axis=1), axis=0) * length / 13).tolist()
    head = [bracts(max(opened, seeded))]
    if seeded < 0.5:
        head.append(flower(opened * (1 - 2 * seeded) * (1 - 0.45 * p.illness)))
    else:
        head.append(clock(2 * seeded - 1))
    crown = b.combine(head).scale(0.45 + 0.55 * risen).rotate(x=math.degrees(lean[-1])).translate(*path[-1])
    stem = b.tube([(0, 0.003, 0), *path], [0.003, 0.0019], 7).named("stalks").slot("stalk")
    turn = 265 + number * botany.GOLDEN_ANGLE + chance.uniform(-15, 15)
    return [stem.rotate(y=turn), crown.rotate(y=turn)]


def mesh(p: Params) -> b.Mesh:
    inward, chance = np.linspace(0, 1, LEAVES), np.random.default_rng(p.seed)
    unfurled = np.clip((p.growth + 0.36 - 0.8 * inward) / 0.5, 0, 1)
    lengths = (0.185 - 0.06 * inward) * chance.uniform(0.85, 1.1, LEAVES) * unfurled * (0.35 + 0.65 * p.growth)
    rises = (20 + 56 * inward + chance.uniform(-6, 6, LEAVES)) * (1 - 0.3 * p.illness) + 25 * (1 - p.growth)
    there = lengths > 0
    leaves = botany.rosette(lengths[there], rises[there], 52 + 45 * p.illness, 0.33, rows=10, fold=0.3)
    root = b.sphere(0.0012 + 0.007 * p.growth, 8, 4).scale(1, 0.6, 1).on_floor().named("stalks").slot("stalk")
    stalks = [piece for number in range(p.stalks) for piece in stalk(p, number)]
    return b.wind_rig(b.combine([leaves.named("leaves").slot("leaves"), root, *stalks]).on_floor())


def leaf(p: Params) -> b.Texture:
    """Lion's teeth, which point back toward the root, under an arrowhead."""
    size = (128, 384)
    edge = [(0.0, 0.005), (0.2, 0.05), (0.36, 0.13), (0.46, 0.235)]
    for tooth, width in enumerate((0.48, 0.43, 0.34, 0.24, 0.14)):
        top = 0.235 + 0.128 * tooth
        edge += [(0.3 * width, top - 0.012), (0.6 * width, top + 0.045), (width, top + 0.128)]
    edge += [(0.05, 0.87), (0.04, 1.0)]
    outline = [(0.5 + x, y) for x, y in edge] + [(0.5 - x, y + 0.02 * math.sin(math.pi * y)) for x, y in edge[:0:-1]]
    mottle, rootward = b.noise(size, (4, 12), 4), b.gradient(size)
    veins = b.stripes(size, (3, 8), 0.05).mix(
        b.stripes(size, (-3, 8), 0.05), b.stripes(size, 1, 0.5).transform(offset=(-0.25, 0))
    )
    blade = (mottle * 0.45 + (1 - rootward) * 0.5 + veins * 0.16).ramp("#234a1c", "#457e2a", "#86b040")
    turned = (mottle * 0.35 + (1 - rootward) * 0.65).levels(1.05 - 0.85 * p.autumn, 1.6 - 0.85 * p.autumn)
    blade = blade.mix(turned.ramp("#b0b038", "#d0a030", "#a04a26"), turned.levels(0, 0.5)).mix(
        "#b0a648", 0.6 * p.illness
    )
    spots = b.noise(size, (4, 12), 3, seed=3)
    blade = blade.mix("#4a2e18", spots.levels(1 - 0.47 * p.illness, 1.12 - 0.47 * p.illness))
    rib = b.polygon(size, [(0.5, 0.03), (0.545, 1), (0.455, 1)])
    holes = spots.levels(1.24 - 0.5 * p.illness, 1.22 - 0.5 * p.illness)
    return blade.mix(rootward.ramp("#a5cc66", "#c9dc94", "#b0626a"), rib).masked(b.polygon(size, outline) * holes)


def parachute() -> b.Texture:
    hairs = b.polygon(96, b.star(0.5, 0.045, 18, at=(0.5, 0.5)))
    return b.solid(96, "white").masked(hairs * 0.85 + b.radial_gradient(96) * 0.2)


def texture(p: Params) -> dict[str, b.Material]:
    tipward = b.gradient((16, 32), (0.5, 1), (0.5, 0))
    petal = b.mix_colors(p.petals, "#8a6a30", 0.55 * p.illness)
    green = b.mix_colors("#5f9432", "#8c7c3a", max(p.illness, 0.5 * p.autumn))
    petals = tipward.ramp(b.mix_colors(petal, "#d06000", 0.6), petal, b.mix_colors(petal, "#fffbb0", 0.25))
    # A little glow stands in for the light that shines through leaves, petals and down.
    return {
        "leaves": b.Material(
            leaf(p), roughness=0.55, specular=0.5, emissive="#22330f", alpha="cutout", double_sided=True
        ),
        "stalk": b.Material(tipward.ramp("#a8766a", b.mix_colors(green, "#d0dc90"), "#9cc05a"), roughness=0.5),
        "green": b.Material(green, double_sided=True),
        "petals": b.Material(petals, roughness=0.8, specular=0.2, emissive=petals, glow=0.22, double_sided=True),
        "seeds": b.Material(tipward.ramp({0.3: "#7a5632", 0.7: "#e8e4d4"}), roughness=1, double_sided=True),
        "down": b.Material(parachute(), roughness=1, emissive="#9a9a96", alpha="blend", double_sided=True),
    }


def animations() -> dict[str, b.Clip]:
    return {"breeze": b.sway(4, seconds=4), "blow": b.sway(11, seconds=1.4)}


def particles(p: Params) -> dict[str, b.Emitter]:
    has_seeds = "clocks" in mesh(p).names
    seeds = b.emitter(
        count=70 if has_seeds else 0,
        life=3.5,
        shape="surface",
        attach="clocks" if has_seeds else None,
        direction=(1, 0.35, 0),
        speed=0.22,
        drag=0.3,
        turbulence=0.04,
        size=0.02,
        spin=90,
        texture=parachute(),
        additive=False,
    )
    return {"seeds": seeds}


def triggers() -> dict[str, b.Trigger]:
    return {"breeze": b.state("breeze", initial=True), "blow": b.action("blow", particles="seeds", fade=0.3)}


def description(p: Params) -> str:
    names = mesh(p).names
    stage = "in flower" if p.growth > 0.65 else "in bud"
    stage = "all leaves" if "bracts" not in names else "going to seed" if "clocks" in names else stage
    return f"A {'wilting ' if p.illness > 0.4 else ''}dandelion, {stage}."
