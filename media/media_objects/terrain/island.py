"""An island, cut out of the sea."""

import math
import random

import builder_api as b
from lib import scenery

WIDTH = 150
SEA_BED = -7
PIXELS = 1024
PATTERN = WIDTH / 4  # so that a pattern of 256 pixels needs no resizing
OFFING = [(-46, -46), (46, -46), (46, 46), (-46, 46)]
CAPE, SUMMIT = (-40.0, 38.0), (0.0, -18.0)


class Params(b.Params):
    seed = b.seed(4, group="Shape")
    peak = b.slider(40, 20, 55, group="Shape", help="Above the sea, in metres")
    ruggedness = b.slider(0.6, 0, 1, group="Shape")
    cliffs = b.slider(5.5, 0, 9, group="Shape", help="Their height, in metres")
    crater = b.slider(0, 0, 1, group="Shape", help="Makes a volcano of the peak")
    tide = b.slider(0, -2, 3, group="Shape", help="In metres")
    forest = b.slider(0.55, 0, 1, group="Shape", help="How much of it is wooded")
    hasLighthouse = b.toggle(True, label="Lighthouse", group="Shape")
    snow = b.slider(0.33, 0, 1, group="Surface", help="How far down the mountain it lies")
    autumn = b.slider(0, 0, 1, group="Surface", help="Yellows the grass and reddens the leaves")
    grassColor = b.color("#6da53e", label="Grass", group="Surface")
    sandColor = b.color("#efdca4", label="Sand", group="Surface")
    rockColor = b.color("#8d857c", label="Rock", group="Surface")
    seaColor = b.color("#1c8fc2", label="Sea", group="Surface")


def randomize(roll: b.Roll) -> None:
    is_volcano = roll.between(Params.crater, 0.4, 1, chance=0.25) > 0
    roll.between(Params.snow, 0, 0.1 if is_volcano else 0.55)
    roll.bell(Params.tide, 0, 0.5)
    roll.color(Params.sandColor, ["#5a5550"] if is_volcano else ["#efdca4"])
    roll.color(Params.grassColor, ["#6da53e"], spread=0.2)
    roll.color(Params.seaColor, ["#1c8fc2", "#20a8b0"], spread=0.15)


def spurs(chance: random.Random) -> list[tuple[float, float]]:
    """A line that runs out from the summit and back, five times."""
    turns = [math.radians(72 * spur + chance.uniform(0, 40)) for spur in range(5)]
    return [
        (SUMMIT[0] + away * math.cos(turn), SUMMIT[1] + away * math.sin(turn)) for turn in turns for away in (0, 34)
    ]


def land(p: Params) -> b.Terrain:
    """With the sea at height 0."""
    chance = random.Random(p.seed)
    rise = p.peak * (0.62 - 0.22 * p.ruggedness)  # the horn, spurs and ridges add the rest
    points = [
        (SUMMIT[0], rise, SUMMIT[1]),
        (chance.uniform(24, 30), rise * chance.uniform(0.6, 0.8), chance.uniform(-28, -16)),
        (chance.uniform(-30, -24), rise * chance.uniform(0.45, 0.6), chance.uniform(-20, -6)),
        (chance.uniform(-10, 0), 5.5, 14),
        (chance.uniform(26, 34), 3.5, 8),
        (CAPE[0], 2.5, CAPE[1]),
        (-12, 2.2, 42),
        (chance.uniform(17, 23), -1.5, chance.uniform(33, 39)),  # a bay
        (16, -3, 58),
        (47, 1.8, 44),
    ]
    for angle in range(-12, 200, 29):  # the shore behind
        away, turn = chance.uniform(50, 61), math.radians(angle + chance.uniform(-7, 7))
        points.append((away * math.cos(turn), chance.uniform(0, 1.6), -away * math.sin(turn)))
    ground = (
        b.terrain(points, base=SEA_BED, reach=85)
        .roughened(1.9, 22, 6, p.seed)
        .raised(0.2 * p.peak, b.area(SUMMIT, edge=17))
        .raised(0.2 * p.peak, b.area(spurs(chance), edge=9), above=(4, 4 + 1.3 * rise))
        .roughened(0.45 * p.peak * p.ruggedness, 21, 5, p.seed + 1, kind="ridged", above=(2, 2 + 1.4 * rise))
        .raised(p.cliffs, b.area([(-20, 48), CAPE, (-54, 0), (-38, -40)], 12, edge=20), above=(0.5, 1.5))
    )
    if p.crater:
        radius = 3 + 6 * p.crater
        ground = ground.levelled(p.peak * (0.92 - 0.2 * p.crater), b.area(SUMMIT, 0.7 * radius, edge=1.6 * radius))
        ground = ground.cratered(SUMMIT, radius, 0.3 * radius)
        ground = ground.roughened(0.9, 4, 2, within=b.area(SUMMIT, radius, edge=6))
    if p.hasLighthouse:
        ground = ground.levelled(footing(p), b.area(CAPE, 4.5, edge=4))
    return ground.levelled(SEA_BED, ~b.area(OFFING, 14, closed=True, edge=17)).raised(-p.tide)


def footing(p: Params) -> float:
    return 3 + p.cliffs


def block(p: Params) -> b.Segment:
    return land(p).segment(size=WIDTH, cells=176)


def lighthouse() -> b.Mesh:
    bands = [
        b.lathe([(2 - 0.15 * i, 2.0 * i), (1.85 - 0.15 * i, 2.0 * i + 2)], 12).with_colors(color)
        for i, color in enumerate(("#f6f1e7", "#d5382c", "#f6f1e7", "#d5382c", "#f6f1e7"))
    ]
    gallery = b.lathe([(1.2, 9.5), (1.9, 10), (1.9, 10.4), (0, 10.4)], 12).with_colors("#39414d")
    roof = b.lathe([(0, 11.7), (1.5, 11.7), (0.2, 13), (0, 13.7)], 12).with_colors("#d5382c")
    gable = b.extrude([(-1.5, -1), (1.5, -1), (1.5, 2), (0, 3.1), (-1.5, 2)], 4).with_colors("#f6f1e7")
    eaves = b.extrude([(-1.9, 1.7), (0, 3.1), (1.9, 1.7), (1.9, 2), (0, 3.4), (-1.9, 2)], 4.5).with_colors("#b8452f")
    cottage = b.combine([gable, eaves]).translate(z=-3).rotate(y=-70)
    lamp = b.cylinder(1, 1.4, 12).translate(y=11.1).slot("lamp")
    return b.combine([b.combine([*bands, gallery, roof, cottage]).slot("painted"), lamp]).named("lighthouse")


def woods(p: Params) -> b.Area:
    return b.patches(24, 0.85 * p.forest, softness=0.35, seed=p.seed + 2) & ~(
        b.area(CAPE, 9, edge=6) | b.area(SUMMIT, 9)
    )


def mesh(p: Params) -> b.Mesh:
    ground, wooded, tree_line = block(p), woods(p), 9 + 0.24 * p.peak
    floor = SEA_BED - p.tide - 4
    things = [
        ground.mesh().slot("land"),
        b.plane(WIDTH, WIDTH).named("sea").slot("sea"),
        ground.walls(0).named("sea").slot("depths"),
        b.combine([ground.walls(floor), b.plane(WIDTH, WIDTH).flip().translate(y=floor)]).named("bed").slot("bed"),
        ground.scatter(
            scenery.pine(), 2.5, 1, heights=(5.5, tree_line), slopes=(0, 44), within=wooded, size=(3.4, 6), variety=0.5
        ),
        ground.scatter(
            scenery.broadleaf(), 3.3, 2, heights=(2, 6), slopes=(0, 30), within=wooded, size=(3, 4.8), variety=0.5
        ),
        ground.scatter(
            scenery.palm(), 4, 3, share=0.7 * p.forest, heights=(0.7, 1.6), slopes=(0, 15), size=(4, 6), variety=0.3
        ),
        ground.scatter(scenery.boulder(), 4, 4, share=0.5, heights=(-1, 1.2), slopes=(17, 90), size=(1, 3)),
    ]
    if p.hasLighthouse:
        things.append(lighthouse().translate(CAPE[0], footing(p) - p.tide, CAPE[1]))
    return b.combine(things).on_floor()


def dry_layers(p: Params) -> list[b.Layer]:
    clouds, strata = b.noise(256, 6, 6), b.noise(256, (5, 30), 4, 1)
    grass = b.mix_colors(p.grassColor, "#b79a3e", 0.7 * p.autumn)
    rock, snow_line = (
        scenery.mottled(p.rockColor, "#241f22", "#f1e2c8", strata, 0.3),
        1.15 * p.peak * (1 - p.snow) ** 1.3,
    )
    return [
        b.Layer(
            scenery.mottled(p.sandColor, "#b08a4e", "white", clouds, 0.16), PATTERN, heights=(-6.2, None), ragged=0
        ),
        b.Layer(b.mix_colors(p.sandColor, "#8a6c3c", 0.3), heights=(-6, 0.25), blend=0.3, ragged=0.3),
        b.Layer(
            scenery.mottled(grass, "#1f5a2a", "#e4e26a", clouds, 0.2),
            PATTERN,
            heights=(1.5, None),
            blend=0.3,
            ragged=1.6,
        ),
        b.Layer(b.mix_colors(grass, "#173d22", 0.6), heights=(2.2, None), within=woods(p), opacity=0.7),
        b.Layer(rock, PATTERN, heights=(11 + 0.24 * p.peak, None), blend=3, ragged=1.5, strata=True),
        b.Layer(rock, PATTERN, slopes=(47, 90), strata=True),
        b.Layer(
            "#f7faff", heights=(snow_line + 1, None), slopes=(0, 69), blend=1.2, ragged=2.5, opacity=min(20 * p.snow, 1)
        ),
    ]


def sea_layers(p: Params) -> list[b.Layer]:
    """The sea is painted by its depth, onto the same picture as the land, so it needs no blending."""
    ripples = b.noise(256, 20, 2, kind="ridged")
    shallows = scenery.mottled(b.mix_colors(p.seaColor, "#55e6c8", 0.65), p.seaColor, "white", ripples, 0.12)
    surf = b.solid(256, "white").masked(b.noise(256, 9, 3).levels(0.42, 0.6))
    return [
        b.Layer(shallows, PATTERN, heights=(-6, -0.3), blend=0.9, ragged=0, opacity=0.88),
        b.Layer(p.seaColor, heights=(None, -2.9), blend=4, ragged=0.08),
        b.Layer(b.mix_colors(p.seaColor, "#062a66", 0.55), heights=(None, -6), blend=5.5, ragged=0.04),
        b.Layer(surf, PATTERN, heights=(-0.72, -0.58), blend=0.12, ragged=0.7, opacity=0.7),
        b.Layer("white", heights=(-0.16, 0.02), blend=0.08, ragged=0.9, opacity=0.9),
    ]


def texture(p: Params) -> dict[str, b.Material]:
    ground = block(p)
    lava = b.noise(128, 8, 2, kind="cracks").ramp({0: "#ffe36a", 0.15: "#ff6a14", 0.5: "#3a1510"})
    vent = [b.Layer(lava, 19, within=b.area(SUMMIT, 1 + 4.5 * p.crater))] if p.crater else []
    colors = ground.paint([*dry_layers(p), *vent, *sea_layers(p)], PIXELS, grain=5, shading=0.4)
    waves = b.noise(128, (4, 9), 3).normal_map(0.016).mapped(repeat=7)
    depths = b.gradient((2, 64)).ramp(
        b.mix_colors(p.seaColor, "#0b4c8c", 0.3), b.mix_colors(p.seaColor, "#03173f", 0.8)
    )
    bed = b.gradient((256, 32)).warp(b.noise((256, 32), (12, 1), 3), 0.12).mapped(address="clamp")
    return {
        "land": b.Material(colors, roughness=0.9, specular=0.3, normal=ground.normal_map(PIXELS).resized(512)),
        "sea": b.Material(colors, roughness=0.3, specular=0.5, normal=waves),
        "depths": b.Material(depths.mapped(address="clamp"), roughness=0.3),
        "bed": b.Material(bed.ramp({0.25: p.sandColor, 0.32: "#a07c50", 0.6: "#7d5d40", 0.68: "#4e413a"}), roughness=1),
        "needles": b.Material(b.mix_colors(p.grassColor, "#14704e", 0.7), roughness=0.9),
        "leaves": b.Material(b.mix_colors(b.mix_colors(p.grassColor, "#58b030"), "#ee7a22", p.autumn), roughness=0.9),
        "fronds": b.Material(b.mix_colors(p.grassColor, "#2fa040", 0.6)),
        "bark": b.Material("#7a5636", roughness=1),
        "stone": b.Material(p.rockColor, roughness=0.9),
        "painted": b.Material("white"),
        "lamp": b.Material("#ffe9a0", emissive="#ffd75e"),
    }


def description(p: Params) -> str:
    top = "a volcano" if p.crater > 0.4 else "a snowy peak" if p.snow > 0.25 else "a bare peak"
    return f"A {'wooded' if p.forest > 0.3 else 'windswept'} island, with {top}."
