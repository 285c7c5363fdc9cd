"""A wooden table with turned legs."""

import math
import random

import builder_api as b
from lib import finishes, joinery

# (radius, height) of a leg's turned length, both as shares of their largest.
PROFILES = {
    "baluster": [
        (0.4, 0), (0.62, 0.03), (0.64, 0.06), (0.42, 0.1), (0.66, 0.13), (0.45, 0.16), (0.56, 0.32), (0.8, 0.52),
        (1, 0.66), (0.9, 0.75), (0.52, 0.82), (0.9, 0.86), (0.56, 0.9), (0.95, 0.95), (0.7, 1),
    ],
    "bobbin": [(0.95 if i % 2 else 0.5, i / 16) for i in range(17)],
    "tapered": [(0.42, 0), (0.65, 0.42), (0.9, 0.84), (0.66, 0.89), (0.95, 0.94), (0.75, 1)],
}  # fmt: skip
TOP, APRON = 0.04, 0.09


class Params(b.Params):
    width = b.slider(1.2, 0.5, 3, group="Size", help="From left to right, in metres")
    depth = b.slider(0.75, 0.5, 1.5, group="Size", help="From front to back, in metres")
    height = b.slider(0.75, 0.35, 1.1, group="Size", help="To the top, in metres")
    legs = b.integer(4, 3, 8, group="Legs", help="An odd number makes a round table")
    legStyle = b.choice("baluster", "bobbin", "tapered", label="Style", group="Legs")
    legThickness = b.slider(0.085, 0.04, 0.12, label="Thickness", group="Legs")
    stretchers = b.toggle(False, group="Legs", help="Rails between the legs, near the floor")
    color = b.color("#a8703f", group="Finish")
    polish = b.slider(0.5, 0, 1, group="Finish")
    wear = b.slider(0.35, 0, 1, group="Finish", help="Scratches, and patches rubbed bare")
    seed = b.seed(1, group="Finish", help="Picks the grain and the shade of each piece")


def randomize(roll: b.Roll) -> None:
    legs = roll.pick(Params.legs, {3: 2, 4: 6, 5: 1, 6: 2})
    width = roll.bell(Params.width, 0.3 * legs, 0.15)
    if legs % 2:
        roll.set(Params.depth, width)
    else:
        roll.bell(Params.depth, 0.45 + 0.25 * width, 0.08)
    roll.bell(Params.height, 0.72, 0.1)
    roll.color(Params.color, {"#a8703f": 3, "#cfa46c": 2, "#5e3822": 2, "#7c3426": 1}, spread=0.15)
    wear = roll.value(Params.wear)
    roll.between(Params.polish, 0, 1 - wear)


def leg(p: Params, chance: random.Random) -> b.Mesh:
    block = APRON + 0.03
    length = p.height - TOP - block
    outline = b.curve(PROFILES[p.legStyle], 4).clip(0, 1) * (p.legThickness / 2, length)
    turned = b.lathe([(0, 0), *outline, (0, length)], segments=20, sharp=70)
    square = joinery.plank(block, p.legThickness, p.legThickness, chance).translate(length + block / 2)
    return b.combine([joinery.grained(turned.rotate(z=-90), chance), square]).rotate(z=90)


def feet(p: Params) -> list[tuple[float, float]]:
    """The (x, z) of each leg, in order around the table."""
    if p.legs % 2:
        angles = [math.tau * i / p.legs for i in range(p.legs)]
        return [((p.width / 2 - 0.12) * math.sin(a), (p.depth / 2 - 0.12) * math.cos(a)) for a in angles]
    pairs, z = p.legs // 2, p.depth / 2 - 0.1
    xs = [(p.width - 0.22) * (i / (pairs - 1) - 0.5) for i in range(pairs)]
    return [(x, z) for x in xs] + [(x, -z) for x in reversed(xs)]


def top(p: Params, chance: random.Random) -> b.Mesh:
    if p.legs % 2:
        edge = [(0, 0), (0.485, 0), (0.497, 0.25), (0.5, 0.5), (0.497, 0.8), (0.488, 1), (0, 1)]
        disc = b.lathe([(radius, y * TOP) for radius, y in edge], segments=64, sharp=25)
        return joinery.grained(disc.scale(p.width, 1, p.depth), chance)
    count = round(p.depth / 0.14)
    return b.combine(
        joinery.plank(p.width, TOP, p.depth / count, chance).translate(0, TOP / 2, p.depth * ((i + 0.5) / count - 0.5))
        for i in range(count)
    )


def ironwork(p: Params) -> b.Mesh:
    """A shoe on each foot, and a plate on each leg."""
    radius = p.legThickness / 2 * max(share for share, y in PROFILES[p.legStyle] if y < 0.1) + 0.002
    shoe = b.lathe([(0, 0), (radius * 0.85, 0), (radius, 0.008), (radius, 0.035), (0, 0.04)], 20, sharp=30)
    plate = b.extrude(b.star(p.legThickness * 0.34, p.legThickness * 0.2, 4), 0.006)
    boss = b.combine([plate, b.sphere(p.legThickness / 9, 10, 4)]).ring(4, p.legThickness / 2)
    fittings = b.combine([shoe, boss.translate(y=p.height - TOP - 0.06)]).project_box(0.3)
    return b.combine(fittings.translate(x, 0, z) for x, z in feet(p)).slot("iron")


def mesh(p: Params) -> b.Mesh:
    places, chance = feet(p), random.Random(p.seed)
    sides = list(zip(places, places[1:] + places[:1], strict=True))
    boards = top(p, chance).translate(0, p.height - TOP, 0).named("top")
    one_leg = leg(p, chance)
    frame = [one_leg.rotate(y=90 * i).translate(x, 0, z) for i, (x, z) in enumerate(places)]
    frame += [joinery.rail(*side, APRON, 0.025, chance).translate(0, p.height - TOP - APRON / 2, 0) for side in sides]
    if p.stretchers:
        frame += [joinery.rail(*side, 0.03, p.legThickness / 4, chance).translate(y=p.height * 0.2) for side in sides]
    return b.combine([b.combine([boards, b.combine(frame).named("frame")]).slot("wood"), ironwork(p).named("ironwork")])


def texture(p: Params) -> dict[str, b.Material]:
    return {"wood": finishes.wood(p.color, p.wear, p.polish), "iron": finishes.metal("#6d7076", "#7a4524", p.wear)}


def description(p: Params) -> str:
    return f"A {'round' if p.legs % 2 else 'plank'} table on {p.legs} {p.legStyle} legs."
