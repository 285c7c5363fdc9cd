"""A treasure chest with a domed lid."""

import math
import random
from itertools import pairwise, product

import builder_api as b
from lib import finishes, foley, joinery

WALL, STRAP, STAVES = 0.03, 0.06, 7
# Each metal's own colour, and what it turns to.
METALS = {"brass": ("#d9b25f", "#4d7a63"), "iron": ("#7b8086", "#85461f"), "silver": ("#d5dae0", "#3a3634")}


class Params(b.Params):
    width = b.slider(0.9, 0.5, 1.5, group="Size", help="From left to right, in metres")
    depth = b.slider(0.54, 0.35, 0.8, group="Size", help="From front to back, in metres")
    height = b.slider(0.36, 0.2, 0.6, group="Size", help="Up to the lid, in metres")
    dome = b.slider(0.7, 0.25, 1, group="Size", help="How high the lid arches")
    woodColor = b.color("#96592f", label="Wood", group="Finish")
    metal = b.choice("brass", "iron", "silver", group="Finish")
    wear = b.slider(0.4, 0, 1, group="Finish", help="Scratches, bare wood and tarnish")
    straps = b.integer(2, 0, 4, group="Finish", help="Bands around the chest, besides those at its ends")
    hasLock = b.toggle(True, label="Lock", group="Finish")
    treasure = b.slider(0.8, 0, 1, group="Contents", help="How full of gold it is")
    seed = b.seed(7, group="Contents", help="Picks the heap of coins and the grain of each plank")
    owner = b.text("", group="Contents", help="Named in the description")


def randomize(roll: b.Roll) -> None:
    width = roll.bell(Params.width, 0.9, 0.2)
    roll.bell(Params.depth, 0.25 + 0.3 * width, 0.04)
    roll.bell(Params.height, 0.18 + 0.2 * width, 0.05)
    roll.between(Params.straps, 0, round(2.5 * width))
    roll.color(Params.woodColor, {"#96592f": 3, "#b98a52": 2, "#5a3420": 2, "#7c2f24": 1}, spread=0.15)


def strap_places(p: Params) -> list[float]:
    span = p.width - STRAP + 0.016
    return [span * (i / (p.straps + 1) - 0.5) for i in range(p.straps + 2)]


def rivet() -> b.Mesh:
    return b.sphere(0.011, segments=8, rings=4)


def body(p: Params, chance: random.Random) -> b.Mesh:
    rows = max(2, round(p.height / 0.1))
    corners = [(x * (p.width - WALL) / 2, z * (p.depth - WALL) / 2) for x, z in ((-1, 1), (1, 1), (1, -1), (-1, -1))]
    sides = list(pairwise([*corners, corners[0]]))
    wood = [joinery.plank(p.width - WALL, WALL, p.depth - WALL, chance).translate(0, WALL, 0)]
    for side, row in product(sides, range(rows)):
        board = joinery.rail(*side, p.height / rows, WALL, chance)
        wood.append(board.translate(0, (row + 0.5) * p.height / rows, 0))
    bands = [joinery.between(b.box(math.dist(*side), 0.04, WALL + 0.01, bevel=0.003), *side) for side in sides]
    metal = [b.combine(bands).translate(y=0.021).row(2, (0, p.height - 0.04, 0))]
    for x, z in product(strap_places(p), (-1, 1)):
        thickness = STRAP if abs(x) > p.width / 2 - STRAP else 0.016
        face = z * (p.depth / 2 + 0.008)
        strap = b.box(STRAP, p.height + 0.004, thickness, bevel=0.003, segments=1)
        metal.append(strap.translate(x, p.height / 2 + 0.002, face - z * thickness / 2))
        metal.append(rivet().translate(x, p.height / rows / 2, face).row(rows, (0, p.height / rows, 0)))
    return b.combine([b.combine(wood).slot("wood"), forged(metal)])


def forged(pieces: list[b.Mesh]) -> b.Mesh:
    return b.combine(pieces).project_box(0.45).slot("metal")


def bar(outline: list[tuple[float, float]], length: float, bevel: float = 0) -> b.Mesh:
    """An outline of (z, y) points, drawn out along X."""
    return b.extrude(outline, length, bevel=bevel, sharp=20).rotate(y=-90)


def arch(p: Params, offset: float) -> list[tuple[float, float]]:
    """The lid's curve from front to back, at a distance from its surface."""
    angles = [math.pi * step / STAVES for step in range(STAVES + 1)]
    return [((p.depth / 2 + offset) * math.cos(a), (p.dome * p.depth / 2 + offset) * math.sin(a)) for a in angles]


def lid(p: Params, chance: random.Random) -> b.Mesh:
    gable = joinery.grained(b.extrude(arch(p, -0.004), WALL, sharp=20), chance).rotate(y=-90)
    wood = [gable.translate((p.width - WALL) / 2).mirror()]
    studs = []
    for (z0, y0), (z1, y1) in pairwise(arch(p, 0)):
        tilt, y, z = math.degrees(math.atan2(y1 - y0, z0 - z1)), (y0 + y1) / 2, (z0 + z1) / 2
        stave = joinery.plank(p.width - WALL, WALL * 0.8, math.hypot(y1 - y0, z1 - z0), chance)
        wood.append(stave.translate(y=-WALL * 0.4).rotate(x=tilt).translate(0, y, z))
        studs.append(rivet().translate(y=0.007).rotate(x=tilt).translate(0, y, z))
    strap = b.combine([bar([*arch(p, 0.008), *reversed(arch(p, -WALL))], STRAP, 0.002), *studs])
    metal = [strap.translate(x, -0.002, 0) for x in strap_places(p)]
    metal.append(b.box(WALL, 0.03, p.depth, bevel=0.003).translate(p.width / 2 - 0.01, 0.014, 0).mirror())
    if p.hasLock:
        metal.append(b.box(0.05, 0.09, 0.04, bevel=0.012).translate(0, 0.012, p.depth / 2 + 0.012))
    return b.combine([b.combine(wood).slot("wood"), forged(metal)]).translate(0, p.height + 0.004, 0)


def lock() -> b.Mesh:
    plate = b.lathe([(0, 0), (0.06, 0), (0.06, 0.016), (0.05, 0.024), (0, 0.024)], segments=24, sharp=30).rotate(x=90)
    key = b.cylinder(0.011, 0.02, 12).rotate(x=90) | b.box(0.009, 0.028, 0.02).translate(0, -0.015, 0)
    return forged([plate]) - key.translate(z=0.024).slot("keyhole")


def gold(p: Params, chance: random.Random) -> b.Mesh:
    width, depth, level = p.width - 2 * WALL, p.depth - 2 * WALL, 2 * WALL + (p.height - 3 * WALL) * p.treasure
    heap = [b.box(width, level - WALL, depth).translate(0, (level + WALL) / 2, 0).with_colors("#909090")]
    coin = b.cylinder(0.027, 0.007, segments=10)
    for _ in range(round(520 * width * depth)):
        x, z = chance.uniform(-1, 1), chance.uniform(-1, 1)
        rise = 0.006 + 0.05 * p.dome * (1 - x * x) * (1 - z * z) * chance.uniform(0.5, 1)
        tilted = coin.rotate(chance.uniform(-30, 30), 0, chance.uniform(-30, 30))
        heap.append(tilted.translate(x * (width / 2 - 0.03), level + rise, z * (depth / 2 - 0.03)))
    return b.combine(heap).slot("gold")


def mesh(p: Params) -> b.Mesh:
    chance = random.Random(p.seed)
    rig = b.skeleton([b.joint("base"), b.joint("lid", at=(0, p.height, -p.depth / 2), parent="base")])
    base = [body(p, chance).named("body")]
    top = lid(p, chance).named("lid").bind(rig, "lid")
    if p.hasLock:
        base.append(lock().translate(0, p.height - 0.075, p.depth / 2).named("lock"))
    if p.treasure:
        base.append(gold(p, chance).named("gold"))
    return b.combine([b.combine(base).with_attachment("hoard", (0, p.height, 0)).bind(rig, "base"), top])


def texture(p: Params) -> dict[str, b.Material]:
    return {
        "wood": finishes.wood(p.woodColor, p.wear),
        "metal": finishes.metal(*METALS[p.metal], p.wear),
        "gold": b.Material(color="#ffc93c", metal=1, roughness=0.35, emissive="#4a3000"),
        "keyhole": b.Material(color="#120d0a", roughness=1),
    }


def animations() -> dict[str, b.Clip]:
    shut, wide = (0, 0, 0), (-100, 0, 0)
    return {
        "open": b.keys("lid", rotate={0: shut, 0.55: (-108, 0, 0), 0.8: wide}, ease="smooth"),
        "close": b.keys("lid", rotate={0: wide, 0.4: shut, 0.48: (-4, 0, 0), 0.56: shut}, ease="in").with_event(
            0.4, "slam", "thud"
        ),
    }


def sounds(p: Params) -> dict[str, b.Sound]:
    pitch = (0.9 / p.width) ** 0.5  # a larger lid groans lower
    return {"creak": foley.creak(0.7, pitch), "squeak": foley.creak(0.35, 1.3 * pitch, seed=1), "thud": foley.thud()}


def particles(p: Params) -> dict[str, b.Emitter]:
    area = (p.width * 0.8, 0, p.depth * 0.6)
    sparkles = b.emitter(
        count=90, rate=25, life=2, attach="hoard", area=area, speed=0.9, drag=1.6, gravity=-0.12,
        size=(0.05, 0.015), color=("#ffd977", "#ff9a2e"),
    )  # fmt: skip
    return {"sparkles": sparkles}


def triggers() -> dict[str, b.Trigger]:
    return {
        "open": b.state(animation="open", sound="creak", particles="sparkles", loop=False, group="lid"),
        "close": b.state(animation="close", sound="squeak", loop=False, group="lid", initial=True),
    }


def description(p: Params) -> str:
    whose = f"{p.owner}'s" if p.owner else "A"
    return f"{whose} chest bound in {p.metal}, {'heavy with gold' if p.treasure > 0.5 else 'rather light'}."
