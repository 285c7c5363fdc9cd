"""A plain crate, which stands in for an object that has no script of its own."""

from itertools import product

import builder_api as b


class Params(b.Params):
    size = b.slider(0.5, 0.05, 2, soft=True, help="The length of an edge, in metres")
    color = b.color("#b8a27e")


def mesh(p: Params) -> b.Mesh:
    edge = 0.445
    bars = [b.box(0.11, 0.78, 0.11).translate(x, 0, z) for x, z in product((-edge, edge), repeat=2)]
    corners = [b.box(0.11, 0.11, 0.11).translate(*at) for at in product((-edge, edge), repeat=3)]
    braces = [b.box(0.1, 1.14, 0.03).rotate(z=45).translate(0, 0, 0.47).rotate(y=90 * side) for side in range(4)]
    uprights = b.combine(bars)
    frame = b.combine([uprights, uprights.rotate(x=90), uprights.rotate(z=90), *corners, *braces])
    planks = b.combine([b.box(0.92, 0.19, 0.92).translate(0, (row - 1.5) * 0.2, 0) for row in range(4)])
    crate = b.combine([frame.slot("frame"), planks.slot("planks"), b.box(0.88, 0.92, 0.88).slot("planks")])
    return crate.translate(0, 0.5, 0).scale(p.size)


def texture(p: Params) -> dict[str, b.Material]:
    return {"frame": b.Material(color=p.color), "planks": b.Material(color=b.mix_colors(p.color, "black", 0.25))}
