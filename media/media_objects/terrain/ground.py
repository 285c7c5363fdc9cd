"""The nine cubes of ground around a position. Step along X or Z, and the same land slides by."""

import itertools

import numpy as np

import builder_api as b
from lib import scenery

HEIGHT = 0.9  # of a cube, which is a metre wide
PIXELS = 768


class Params(b.Params):
    x = b.integer(0, -1_000_000, 1_000_000, group="Place", help="Of the middle cube, in cubes")
    z = b.integer(0, -1_000_000, 1_000_000, group="Place")
    seed = b.seed(3, group="Place", help="Which world")
    paths = b.slider(0.5, 0, 1, group="Shape", help="The share of edges that a path crosses")
    pathWidth = b.slider(0.24, 0.1, 0.4, group="Shape", help="In metres", when=paths > 0)
    bumps = b.slider(0.5, 0, 1, group="Shape", help="From flat to rolling")
    plants = b.slider(0.6, 0, 1, group="Shape", help="How thickly they grow")
    gap = b.slider(0.05, 0, 0.12, group="Shape", help="Between cubes, in metres")
    grassColor = b.color("#64a53a", label="Grass", group="Surface")
    pathColor = b.color("#d9b97e", label="Path", group="Surface", when=paths > 0)
    earthColor = b.color("#8a5c39", label="Earth", group="Surface")
    flowerColor = b.color("#f06fa4", label="Flowers", group="Surface", when=plants > 0)
    autumn = b.slider(0, 0, 1, group="Surface", help="Yellows the grass and reddens the leaves")


def randomize(roll: b.Roll) -> None:
    roll.keep(Params.x, Params.z, Params.gap)
    for color, usual in ((Params.grassColor, "#64a53a"), (Params.pathColor, "#d9b97e"), (Params.earthColor, "#8a5c39")):
        roll.color(color, [usual], spread=0.15)
    roll.color(Params.flowerColor, ["#f06fa4", "#f8e050", "#ffffff", "#8c78f0"])


def trodden(p: Params, wider: float = 0, edge: float = 0.02, ragged: float = 0.018) -> b.Area:
    return b.Tiles(1, p.paths, p.seed).paths(max(p.pathWidth + wider, 0), edge=edge, ragged=ragged)


def land(p: Params) -> b.Terrain:
    rolling = b.terrain(base=HEIGHT).roughened(0.16 * p.bumps, 1.7, 3, p.seed)
    return rolling.raised(-0.035, trodden(p, -0.05, 0.09, 0))


def around(p: Params) -> b.Segment:
    return land(p).segment(p.x, p.z, 1, cells=72, span=3)


def turf(square: b.Segment, worn: b.Area) -> b.Mesh:
    """The top of a cube, with a fringe that hangs over its sides, but for where it is worn away."""
    rim, up = square.rim(), np.array((0, 1, 0))
    outward = np.sign(rim) * (np.abs(rim) > 0.499) * (1, 0, 1)
    wave = b.noise_at((rim + np.remainder(square.origin, 4096)) * (1, 0, 1), 4, 2)
    hanging = (0.12 * wave + 0.045 * (np.arange(len(rim)) % 2)) * (1 - 0.8 * worn.at((rim + square.origin)[:, ::2]))
    hem = rim - (0.02 + hanging[:, None]) * up
    rings = np.vstack([rim, rim + 0.018 * (outward - up), hem + 0.02 * outward, hem - 0.012 * up])
    here = np.arange(3 * len(rim))
    onward = here - here % len(rim) + (here + 1) % len(rim)
    quads = np.column_stack([here, here + len(rim), onward + len(rim), here, onward + len(rim), onward])
    normals = np.vstack([0.2 * outward + up, outward + up, outward + 0.2 * up, outward - up])
    return b.combine([square.mesh(), b.Mesh.from_arrays(rings, quads.reshape(-1, 3), normals=normals)])


def cubes(p: Params) -> list[b.Mesh]:
    """Each is a segment of its own. Their tops share one picture."""
    ground, tiles, floor = land(p), b.Tiles(seed=p.seed), b.plane(1, 1).flip()
    tops, sides = [], []
    for across, down in itertools.product((-1, 0, 1), repeat=2):
        square = ground.segment(p.x + across, p.z + down, 1, cells=24)
        placing = [(1 - p.gap, 0, 0, across), (0, 1, 0, 0), (0, 0, 1 - p.gap, down)]
        top, walls = turf(square, trodden(p, ragged=0)), b.combine([square.walls(0), floor])
        tops.append(top.with_uvs(np.add(top.positions[:, ::2], (across, down)) / 3 + 0.5).transform(placing))
        shift = tiles.tile(square.column, square.row).seed % 16 / 16  # so that no two show the same stones
        sides.append(walls.with_uvs(np.add(walls.uvs, (shift, 0))).transform(placing))
    return [b.combine(tops).named("turf").slot("turf"), b.combine(sides).named("earth").slot("earth")]


def off_the_gaps(p: Params, margin: float) -> b.Area:
    """All but a line that runs to and fro along the edges of the cubes."""
    rows = [(side * (-1) ** i, i - 1.5) for i in range(4) for side in (-1.5, 1.5)]
    line = [*rows, *((z, x) for x, z in rows)]
    return ~b.area(np.add(line, (p.x, p.z)), p.gap / 2 + margin, edge=0.001)


def props(p: Params) -> list[b.Mesh]:
    ground, firm = around(p), off_the_gaps(p, 0)
    verge, clear = ~trodden(p, 0.06, ragged=0) & firm, ~trodden(p, 0.3, ragged=0) & off_the_gaps(p, 0.04)
    beds, share, seed = b.patches(0.9, 0.35, seed=p.seed + 1) & verge, p.plants, 10 * p.seed
    return [
        ground.scatter(scenery.tuft(), 0.13, seed, share=share, within=verge, size=(0.06, 0.14), variety=0.3),
        ground.scatter(scenery.flower("petals"), 0.17, seed + 1, share=share, within=beds, size=(0.1, 0.16)),
        ground.scatter(scenery.flower("painted"), 0.3, seed + 2, share=0.5 * share, within=verge, size=(0.08, 0.13)),
        ground.scatter(scenery.toadstool(), 0.6, seed + 3, share=0.5 * share, within=verge, size=(0.08, 0.15)),
        ground.scatter(scenery.bush(), 0.8, seed + 4, share=0.7 * share, within=clear, size=(0.15, 0.25), variety=0.3),
        ground.scatter(
            scenery.pine(16, 5, 0.25), 0.9, seed + 5, share=0.7 * share, within=clear, size=(0.6, 0.95), variety=0.3
        ),
        ground.scatter(scenery.boulder(1), 0.7, seed + 6, share=0.4, within=clear, size=(0.1, 0.24), variety=0.3),
        ground.scatter(
            scenery.boulder(), 0.11, seed + 7, share=0.3, within=trodden(p) & firm, size=(0.02, 0.05), variety=0.4
        ),
    ]


def mesh(p: Params) -> b.Mesh:
    return b.combine([*cubes(p), *props(p)])


def earth(p: Params) -> b.Material:
    wobble = b.noise(256, 3, 3, 1)
    strata = b.noise(256, (1, 7), 3, 4).warp(wobble, 0.05) * 0.7 + b.noise(256, 40, 2) * 0.3
    stones = (b.noise(256, (6, 7), 1, 2, kind="cellular").warp(wobble, 0.04) + b.noise(256, 5, 1, 3) * 0.6).levels(
        0.52, 0.3
    )
    soil = scenery.mottled(p.earthColor, "#24130b", "#e8b672", strata, 0.42)
    rock = stones.ramp(b.mix_colors(p.earthColor, "#57504c", 0.6), "#b5aa9c")
    shade = b.gradient(256).ramp({0.05: "#6a6a6a", 0.28: "white", 0.7: "white", 1: "#b8b0ac"})
    colors = soil.mix(rock, stones.levels(0.02, 0.14)) * shade
    return b.Material(colors, roughness=1, normal=(strata * 0.4 + stones**0.5 * 0.6).normal_map(0.035))


def texture(p: Params) -> dict[str, b.Material]:
    grass, flecks = b.mix_colors(p.grassColor, "#c0a03c", 0.75 * p.autumn), b.noise(256, 24, 3)
    layers = [
        b.Layer(scenery.mottled(grass, "#1d5a28", "#d9e868", flecks, 0.17), 1),
        b.Layer(
            b.mix_colors(grass, "#e2ec6c", 0.5), within=b.patches(0.7, 0.35, softness=0.7, seed=p.seed), opacity=0.5
        ),
        b.Layer(b.mix_colors(grass, "#174a22", 0.6), within=trodden(p, 0.01, 0.05), opacity=0.6),
        b.Layer(b.mix_colors(p.pathColor, p.earthColor, 0.55), within=trodden(p, 0, 0.008)),
        b.Layer(scenery.mottled(p.pathColor, p.earthColor, "ivory", flecks, 0.22), 1, within=trodden(p, -0.11, 0.06)),
    ]
    return {
        "turf": b.Material(around(p).paint(layers, PIXELS, shading=0.3), roughness=0.95, specular=0.3),
        "earth": earth(p),
        "grass": b.Material(b.mix_colors(grass, "#c4e65a", 0.25), roughness=0.9, specular=0.3),
        "leaves": b.Material(b.mix_colors(b.mix_colors(p.grassColor, "#3fa53c"), "#e2642a", p.autumn), roughness=0.9),
        "needles": b.Material(b.mix_colors(p.grassColor, "#177a55", 0.7), roughness=0.9, double_sided=True),
        "petals": b.Material(p.flowerColor),
        "bark": b.Material("#7a5636", roughness=1),
        "stone": b.Material("#aaa59c", roughness=0.9),
        "painted": b.Material("white"),
    }


def description(p: Params) -> str:
    sides = list(b.Tiles(1, p.paths, p.seed).tile(p.x, p.z).exits)
    return f"A meadow, with a path to the {' and the '.join(sides)}." if sides else "A meadow, off the beaten track."
