"""A knight's sword, standing on its point."""

import math
import random

import numpy as np

import builder_api as b

METALS = {"brass": "#d8b15c", "iron": "#7b8087", "silver": "#dde2e8"}
STEEL = (128, 1024)


class Params(b.Params):
    length = b.slider(0.78, 0.35, 1.2, group="Blade", help="In metres")
    width = b.slider(0.085, 0.04, 0.14, group="Blade", help="At the guard, in metres")
    curve = b.slider(0, 0, 35, group="Blade", help="In degrees, as of a sabre")
    nicks = b.integer(3, 0, 10, group="Blade", help="Bites out of its edges")
    guard = b.slider(0.26, 0.14, 0.4, group="Hilt", help="From tip to tip, in metres")
    grip = b.slider(0.15, 0.1, 0.3, group="Hilt", help="In metres")
    fittings = b.choice("brass", "iron", "silver", group="Hilt")
    leather = b.color("#5b2c1c", group="Hilt")
    gem = b.color("#1fa6d8", group="Magic", help="Also the colour of the runes")
    runes = b.slider(0.6, 0, 1, group="Magic", help="How brightly they glow")
    rust = b.slider(0.25, 0, 1, group="Age", help="It spreads from the guard")
    seed = b.seed(3, group="Age", help="Picks the nicks, the runes and the rust")


def randomize(roll: b.Roll) -> None:
    length = roll.bell(Params.length, 0.8, 0.2)
    roll.bell(Params.guard, 0.12 + 0.18 * length, 0.03)
    roll.bell(Params.grip, 0.05 + 0.15 * length, 0.02)
    roll.between(Params.curve, 12, 32, chance=0.3)
    roll.color(Params.gem, ["#1fa6d8", "#d8281f", "#28c060", "#a040e0", "#f0a020"])
    rust = roll.bell(Params.rust, 0.1, 0.35)
    roll.bell(Params.nicks, 9 * rust, 1)


def blade(p: Params) -> b.Mesh:
    """It hangs down from height 0."""

    def section(along: float, breadth: float, groove: float) -> list[tuple[float, float, float]]:
        x, z = p.width / 2 * breadth, 0.007 * min(1.3 * breadth, 1)
        half = [
            (x, 0),
            (0.5 * x, 0.8 * z),
            (0.3 * x, z),
            (0.2 * x, z - groove),
            (-0.2 * x, z - groove),
            (-0.3 * x, z),
            (-0.5 * x, 0.8 * z),
        ]
        return [(side * x, -along * p.length, side * z) for side in (1, -1) for x, z in half]

    stations = [(0, 1, 0.003), (0.06, 0.9, 0.003), (0.68, 0.8, 0.003), (0.74, 0.78, 0), (0.84, 0.7, 0), (0.93, 0.42, 0)]
    metal = b.loft([*(section(*station) for station in stations), [(0, -p.length, 0)]], sharp=14)
    chance = random.Random(p.seed)
    for _ in range(p.nicks):
        along, bite = chance.uniform(0.15, 0.68), chance.uniform(0.003, 0.007)
        edge = chance.choice((-1, 1)) * p.width / 2 * (0.91 - 0.16 * along)
        metal -= (
            b.box(bite * 1.4, bite * 1.4, 0.05).rotate(z=chance.uniform(30, 60)).translate(edge, -along * p.length, 0)
        )
    # Both faces share one picture, which runs from edge to edge and from guard to point.
    downs = -metal.positions[:, 1] / p.length
    breadths = np.interp(downs, *np.array([*stations, (1, 0.01, 0)]).T[:2])
    metal = metal.with_uvs(np.stack([0.5 + metal.positions[:, 0] / (p.width * breadths), downs], axis=1))
    return metal.bend(p.curve, toward="x").named("blade").slot("blade")


def hilt(p: Params) -> b.Mesh:
    reach = p.guard / 2
    arm = b.curve([(0, 0.012, 0), (0.55 * reach, 0.01, 0), (0.88 * reach, -0.006, 0), (reach, -0.03, 0)], 4)
    quillon = b.sweep(b.circle((0.011, 0.013), 8), arm, scale=(1.3, 0.9, 0.7, 0.8), sharp=60)
    tip = b.sphere(0.014, 12, 8).translate(*arm[-1])
    shield = b.extrude(
        [(0, -0.045), (0.034, 0), (0.024, 0.032), (-0.024, 0.032), (-0.034, 0)], 0.034, bevel=0.006, sharp=20
    )
    collar = b.torus(0.015, 0.009, 16, 8)
    top = 0.03 + p.grip
    wheel = b.lathe(
        [(0, -0.014), (0.02, -0.014), (0.031, -0.006), (0.031, 0.006), (0.02, 0.014), (0, 0.014)], 24, sharp=25
    )
    fittings = [b.combine([quillon, tip]).mirror(), shield, collar.translate(y=0.035), collar.translate(y=top)]
    fittings.append(wheel.rotate(x=90).translate(y=top + 0.028))

    turns = np.linspace(0, p.grip / 0.014 * math.tau, round(p.grip * 700))
    swell = 0.0105 + 0.003 * np.sin(np.linspace(0, math.pi, len(turns)))
    cord = np.stack([swell * np.cos(turns), np.linspace(0.036, top - 0.003, len(turns)), swell * np.sin(turns)], axis=1)
    wrapping = b.tube(cord, 0.0078, 6)
    stone = b.icosphere(0.016, 1).scale(1, 1, 1.3).shade(0)
    gems = b.combine([stone.translate(y=top + 0.028), stone.scale(0.7, 0.9, 1.1)])
    pieces = {"fittings": b.combine(fittings), "grip": wrapping, "gem": gems}
    return b.combine(piece.named(name).slot(name) for name, piece in pieces.items()).unwrap()


def mesh(p: Params) -> b.Mesh:
    return b.combine([blade(p), hilt(p)]).with_attachment("hand", (0, 0.03 + p.grip / 2, 0)).on_floor()


def inscription(seed: int) -> b.Texture:
    """A column of runes down the groove: each a stave with two twigs."""
    chance, size = random.Random(seed), (32, 448)
    column = b.solid(size, 0)
    for rune in range(9):
        top, foot = (rune + 0.12) / 9, (rune + 0.88) / 9
        a, c, d = (chance.uniform(top, foot) for _ in range(3))
        strokes = [(0.5, top), (0.5, foot), (0.5, a), (0.85, c), (0.5, d), (chance.choice((0.15, 0.5)), c)]
        column += b.line(size, strokes, 0.13)
    return b.solid(STEEL, 0).stamp(column, (0.5, 0.35), 0.3)


def steel(p: Params) -> b.Material:
    ground, pits = b.noise(STEEL, (40, 6), 2), b.noise(STEEL, (14, 130), 3, p.seed)
    honed = 1 - b.gradient(STEEL, (0.04, 0), (0.12, 0)) * b.gradient(STEEL, (0.96, 0), (0.88, 0))
    bright = b.Material(
        ground.ramp("#aab3bd", "#d8dfe6").mix("white", honed * 0.8),
        metal=1,
        roughness=ground.levels(low=0.25, high=0.45),
    )
    rust = b.Material(pits.ramp("#3a1c0e", "#9a5426"), roughness=0.9, normal=pits.normal_map(0.02))
    near_guard = b.gradient(STEEL, (0.5, 0.2), (0.5, 0))
    decay = (b.noise(STEEL, (2, 11), seed=p.seed).levels(0.3, 0.8) + near_guard * 0.5 - honed * 0.3) * (1.2 * p.rust)
    engraved = b.Material(b.mix_colors(p.gem, "black", 0.7), emissive=p.gem, glow=2.5 * p.runes)
    return bright.mix(rust, decay, relief=pits, softness=0.3).mix(engraved, inscription(p.seed))


def texture(p: Params) -> dict[str, b.Material]:
    maps = b.surface_maps(hilt(p), 256)
    light, pores = maps.occlusion(0.04), maps.noise(160, 3)
    return {
        "blade": steel(p),
        "fittings": b.Material(light.ramp({0.3: "#241a10", 0.9: METALS[p.fittings]}), metal=1, roughness=0.38),
        "grip": b.Material((pores * 0.5 + light * 0.6).ramp({0.3: "#120805", 0.8: p.leather}), roughness=0.7),
        "gem": b.Material(p.gem, roughness=0.08, emissive=p.gem, glow=0.1 + 0.4 * p.runes),
    }


def description(p: Params) -> str:
    kind = "sabre" if p.curve > 12 else "dagger" if p.length < 0.45 else "sword"
    magic = ", and runes that glow" if p.runes else ""
    return f"A {'rusty' if p.rust > 0.5 else 'keen'} {kind} with {p.fittings} fittings{magic}."
