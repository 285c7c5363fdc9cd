"""A treasure chest with a domed lid."""

import math
import random
from itertools import pairwise, product

import builder_api as b
from lib import joinery

WALL, STRAP, STAVES = 0.03, 0.06, 7


class Params(b.Params):
    width = b.slider(0.9, 0.5, 1.5, group="Size", help="From left to right, in metres")
    depth = b.slider(0.54, 0.35, 0.8, group="Size", help="From front to back, in metres")
    height = b.slider(0.36, 0.2, 0.6, group="Size", help="Up to the lid, in metres")
    dome = b.slider(0.7, 0.25, 1, group="Size", help="How high the lid arches")
    woodColor = b.color("#8a5330", label="Wood", group="Finish")
    metal = b.choice("brass", "iron", "silver", group="Finish")
    straps = b.integer(2, 0, 4, group="Finish", help="Bands around the chest, besides those at its ends")
    hasLock = b.toggle(True, label="Lock", group="Finish")
    treasure = b.slider(0.8, 0, 1, group="Contents", help="How full of gold it is")
    seed = b.seed(7, group="Contents", help="Picks the heap of coins and the shade of each plank")
    owner = b.text("", group="Contents", help="Named in the description")


def strap_places(p: Params) -> list[float]:
    span = p.width - STRAP + 0.016
    return [span * (i / (p.straps + 1) - 0.5) for i in range(p.straps + 2)]


def rivet() -> b.Mesh:
    return b.sphere(0.011, segments=8, rings=4)


def body(p: Params, chance: random.Random) -> b.Mesh:
    rows = max(2, round(p.height / 0.1))
    corners = [(x * (p.width - WALL) / 2, z * (p.depth - WALL) / 2) for x, z in ((-1, 1), (1, 1), (1, -1), (-1, -1))]
    sides = list(pairwise([*corners, corners[0]]))
    wood = [b.box(p.width - WALL, WALL, p.depth - WALL).translate(0, WALL, 0)]
    for side, row in product(sides, range(rows)):
        board = joinery.shaded(joinery.rail(*side, p.height / rows, WALL), chance)
        wood.append(board.translate(0, (row + 0.5) * p.height / rows, 0))
    metal = [
        joinery.rail(*side, 0.04, WALL + 0.01).translate(0, y, 0) for side in sides for y in (0.021, p.height - 0.019)
    ]
    for x, z in product(strap_places(p), (-1, 1)):
        thickness = STRAP if abs(x) > p.width / 2 - STRAP else 0.016
        face = z * (p.depth / 2 + 0.008)
        metal.append(
            b.box(STRAP, p.height + 0.004, thickness).translate(x, p.height / 2 + 0.002, face - z * thickness / 2)
        )
        metal += [rivet().translate(x, (row + 0.5) * p.height / rows, face) for row in range(rows)]
    return b.combine([b.combine(wood).slot("wood"), b.combine(metal).slot("metal")])


def arch(p: Params, length: float, outside: float, inside: float) -> list[b.Mesh]:
    """The lid's curve as separate staves, between two distances from its surface."""

    def point(step: int, offset: float) -> tuple[float, float]:
        angle = math.pi * step / STAVES
        return (p.depth / 2 + offset) * math.cos(angle), (p.dome * p.depth / 2 + offset) * math.sin(angle)

    quads = [(point(i, inside), point(i, outside), point(i + 1, outside), point(i + 1, inside)) for i in range(STAVES)]
    return [joinery.bar(quad, length) for quad in quads]


def lid(p: Params, chance: random.Random) -> b.Mesh:
    angles = [math.pi * step / STAVES for step in range(STAVES + 1)]
    outline = [(p.depth / 2 * math.cos(angle), p.dome * p.depth / 2 * math.sin(angle)) for angle in angles]
    gable = joinery.bar(outline, WALL).with_colors("#d8d8d8")
    wood = [joinery.shaded(stave, chance) for stave in arch(p, p.width - WALL, 0, -WALL)]
    wood += [gable.translate(side * (p.width - WALL) / 2, 0, 0) for side in (-1, 1)]
    studs = [rivet().translate(0, (y0 + y1) / 2 + 0.005, (z0 + z1) * 0.513) for (z0, y0), (z1, y1) in pairwise(outline)]
    strap = b.combine([*arch(p, STRAP, 0.008, -WALL - 0.003), *studs])
    metal = [strap.translate(x, -0.002, 0) for x in strap_places(p)]
    metal += [b.box(WALL, 0.03, p.depth).translate(side * (p.width / 2 - 0.01), 0.014, 0) for side in (-1, 1)]
    if p.hasLock:
        metal.append(joinery.plank(0.05, 0.09, 0.04, bevel=0.012).translate(0, 0.012, p.depth / 2 + 0.012))
    return b.combine([b.combine(wood).slot("wood"), b.combine(metal).slot("metal")]).translate(0, p.height + 0.004, 0)


def lock() -> b.Mesh:
    plate = b.lathe([(0.06, 0), (0.06, 0.016), (0.05, 0.024), (0, 0.024)], segments=24, sharp=30).rotate(x=90)
    keyhole = b.combine([b.cylinder(0.011, 0.05, 12).rotate(x=90), b.box(0.009, 0.028, 0.05).translate(0, -0.015, 0)])
    return b.combine([plate.slot("metal"), keyhole.slot("keyhole")])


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
    shine = {"brass": "#d9b25f", "iron": "#74797f", "silver": "#d5dae0"}[p.metal]
    return {
        "wood": b.Material(color=p.woodColor, roughness=0.7),
        "metal": b.Material(color=shine, metal=1, roughness=0.45),
        "gold": b.Material(color="#ffc93c", metal=1, roughness=0.35, emissive="#4a3000"),
        "keyhole": b.Material(color="#120d0a", roughness=1),
    }


def animations() -> dict[str, b.Clip]:
    shut, wide = (0, 0, 0), (-100, 0, 0)
    return {
        "open": b.keys("lid", rotate={0: shut, 0.55: (-108, 0, 0), 0.8: wide}, ease="smooth"),
        "close": b.keys("lid", rotate={0: wide, 0.4: shut, 0.48: (-4, 0, 0), 0.56: shut}, ease="in"),
    }


def particles(p: Params) -> dict[str, b.Emitter]:
    area = (p.width * 0.8, 0, p.depth * 0.6)
    sparkles = b.emitter(
        count=90, rate=25, life=2, attach="hoard", area=area, speed=0.9, drag=1.6, gravity=-0.12,
        size=0.05, end_size=0.015, color="#ffd977", end_color="#ff9a2e",
    )  # fmt: skip
    return {"sparkles": sparkles}


def triggers() -> dict[str, b.Trigger]:
    return {
        "open": b.state(animation="open", particles="sparkles", loop=False, group="lid"),
        "close": b.state(animation="close", loop=False, group="lid", initial=True),
    }


def description(p: Params) -> str:
    whose = f"{p.owner}'s" if p.owner else "A"
    return f"{whose} chest bound in {p.metal}, {'heavy with gold' if p.treasure > 0.5 else 'rather light'}."
