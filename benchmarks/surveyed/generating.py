"""Creatures, morphs, trees and terrain."""

import numpy as np

import builder_api as b
from benchmarks.surveyed.inputs import Table, helix, side, times


def crawler(pairs: int, k: float) -> b.Creature:
    def pair(i: int) -> b.BodyPart:
        shin = b.body_part(f"shin{i}", b.rod((0, 0, 0), (0, -0.2, -0.05), 0.05), foot=True)
        z = 0.15 * (i - pairs / 2)
        return b.body_part(f"leg{i}", b.rod((0.17, -0.1, z), (0.24, -0.27, z + 0.06), 0.06), shin).mirrored()

    trunk = b.ellipsoid((0, 0.5 * k, 0), (0.22, 0.2, 0.1 + 0.09 * pairs))
    rules = b.growth_rules(children=200, distance=90, turn=180, relative_size=(0.01, 9), size=(0.001, 50))
    return b.creature(b.body_part("body", trunk, [pair(i) for i in range(pairs)]), rules=rules)


INPUTS: Table = {
    "balls": lambda n, k: [b.ball(at, 0.2) for at in helix(times(60, n), k).tolist()],
    "beast": lambda n, k: crawler(times(4, n), k),
    "wart": lambda k: b.body_part("wart", b.ball((0, 0.1, 0), 0.05 * k)),
    "spots": lambda rock: rock.positions,
    "targets": lambda rock: {f"t{i}": rock.scale(1, 1 + i / 50, 1) for i in range(1, 9)},
    "other_rock": lambda rock: rock.translate(0.01),
    "shaper": lambda rock, targets: b.morpher(rock, targets),
    "oak": lambda: b.species("oak"),
    "places": lambda spots: spots[:, :2] * 30,
    "route": lambda k: helix(100, k)[:, :2] * (25, 30),
    "highway": lambda n, k: b.area(helix(times(100, n, 2), k)[:, :2] * (25, 30), 1.2),
    "verges": lambda places, n: places * (1, n) + (0, 30 * n),
    "road": lambda route: b.area(route, 1.2, ragged=1),
    "meadow": lambda k: b.patches(20 * k),
    "peaks": lambda n, k: [(30 * np.sin(7 * i), k * (i % 9), 30 * np.cos(3 * i)) for i in range(times(30, n, 3))],
    "land": lambda peaks, road: b.terrain(peaks[:30]).roughened(2, 12).levelled(1, road),
    "plot": lambda land, n: land.segment(cells=side(100, n)),
    "layers": lambda badge, road: [b.Layer(badge), b.Layer("gray", slopes=(35, 90)), b.Layer("tan", within=road)],
    "peg": lambda k: b.cone(k, 1, 6),
    "tiles": lambda k: b.Tiles(k),
}

CASES: Table = {
    "ball": lambda k: b.ball((0, 0, 0), k),
    "rod": lambda k: b.rod((0, 0, 0), (0, 1, 0), k),
    "claw": lambda k: b.claw((0, 0, 0), (0, 1, 0), k),
    "ellipsoid": lambda k: b.ellipsoid((0, 0, 0), (1, 2, k)),
    "metaballs": lambda balls: b.metaballs(balls),
    "tissue": lambda: b.tissue("horn", "shell"),
    "growth_rules": lambda k: b.growth_rules(distance=k),
    "body_part": lambda wart: b.body_part("nose", wart.shape, wart),
    "BodyPart.mirrored": lambda wart: wart.mirrored(),
    "BodyPart.ring": lambda wart: wart.ring(5),
    "creature": lambda n, k: crawler(times(4, n), k + 0.1),
    "Creature.mesh": lambda beast: beast.mesh(),
    "Creature.density": lambda beast, spots: beast.density(spots),
    "Creature.skeleton": lambda beast: beast.skeleton,
    "Creature.feet": lambda beast: beast.feet,
    "Creature.names": lambda beast: beast.names,
    "Creature.place": lambda beast: beast.place("body"),
    "Creature.grown": lambda beast, wart: beast.grown("body", wart),
    "Creature.without": lambda beast: beast.without("shin0"),
    "Creature.moved": lambda beast: beast.moved("leg0", 0.01),
    "Creature.rotated": lambda beast: beast.rotated("leg0", 5),
    "Creature.to_json": lambda beast: beast.to_json(),
    "morpher": lambda other_rock, targets: b.morpher(other_rock, targets),
    "Morpher.apply": lambda shaper: shaper.apply(dict.fromkeys(shaper.names, 0.1)),
    "Morpher.live": lambda shaper: shaper.live({"t1": 0.5}),
    "Morpher.masked": lambda shaper, spots: shaper.masked(spots[:, 1].clip(0, 1)),
    "Morpher.base": lambda shaper: shaper.base,
    "Morpher.names": lambda shaper: shaper.names,
    "species": lambda: b.species("pine"),
    "Species.but": lambda oak, k: oak.but(height=9 * k),
    "Branching.but": lambda oak, k: oak.levels[1].but(angle=40 * k),
    "tree": lambda n, k: b.tree(height=9 * k, detail=min(0.1 + 0.3 * n, 1), materials=False),
    "tree_materials": lambda n, k: b.tree_materials(season=0.3 * k, size=side(512, n, 16)),
    "area": lambda route: b.area(route, 2),
    "patches": lambda k: b.patches(9 * k),
    "Area.at": lambda road, places: road.at(places),
    "Area.at along a longer road": lambda highway, verges: highway.at(verges),
    "Area.__or__": lambda road, meadow: road | meadow,
    "Area.__and__": lambda road, meadow: road & meadow,
    "terrain": lambda peaks: b.terrain(peaks, base=1),
    "Terrain.cratered": lambda land: land.cratered((0, 0), 9, 2),
    "Terrain.levelled": lambda land, meadow: land.levelled(2, meadow),
    "Terrain.raised": lambda land: land.raised(2),
    "Terrain.roughened": lambda land: land.roughened(1, 4),
    "Terrain.heights": lambda land, places: land.heights(places),
    "Terrain.slopes": lambda land, places: land.slopes(places),
    "Terrain.segment": lambda land: land.segment(1, 1),
    "Segment.mesh": lambda plot: plot.mesh(),
    "Segment.normal_map": lambda plot, n: plot.normal_map(side(512, n)),
    "Segment.paint": lambda plot, layers, n: plot.paint(layers, side(500, n)),
    "Segment.rim": lambda plot: plot.rim(),
    "Segment.walls": lambda plot: plot.walls(-5),
    "Segment.spots": lambda plot, n: plot.spots(2 / n**0.5, slopes=(0, 30)),
    "Segment.scatter": lambda plot, peg, n: plot.scatter(peg, 2.1 / n**0.5),
    "Segment.origin": lambda plot: plot.origin,
    "Segment.width": lambda plot: plot.width,
    "Tiles.tile": lambda tiles: tiles.tile(3, 4),
    "Tiles.paths": lambda tiles, places: tiles.paths(0.2).at(places / 4),
}
